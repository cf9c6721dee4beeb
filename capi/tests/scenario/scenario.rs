//! Plays a scenario through the Rust API and prints a hash a frame. `scenario.c` must print the same.

use fnv::FnvHasher;
use std::hash::Hasher;
use std::sync::Arc;
use throng::{Crowd, Graph, GroundPlane, PlayOptions, Result};

fn main() -> Result<()> {
    let graph = Graph::load("capi/tests/scenario/scenario.toml")?;
    let (speed, look) = (graph.parameter("speed")?, graph.parameter("look")?);
    let (upper, wave) = (graph.node("upper")?, graph.name("Wave")?);
    let mut crowd = Crowd::new(&graph);
    crowd.set_ground(Arc::new(GroundPlane { point: [0.0; 3], normal: [0.25, 1.0, 0.125] }));
    let mut characters: Vec<_> = (0..37).map(|_| crowd.spawn()).collect();

    for frame in 0..120 {
        for (index, id) in characters.iter_mut().enumerate() {
            if (index + frame) % 97 == 0 {
                crowd.despawn(*id)?;
                *id = crowd.spawn_seeded(frame as u32);
            }
            crowd.set(*id, speed, ((index + frame / 20) % 7) as f32 / 4.0)?;
            crowd.set(*id, look, [index as f32 - 18.0, 1.5, frame as f32])?;
            if (index + frame) % 50 == 0 {
                crowd.play(*id, upper, wave, PlayOptions::default().rate(2.0).blend_in(0.125))?;
            }
        }
        crowd.update(1.0 / 60.0)?;

        let mut hash = FnvHasher::default();
        for &id in &characters {
            hash.write(bytemuck::cast_slice(crowd.skinning(id, 0)?));
        }
        for event in crowd.events() {
            hash.write(&[event.character().index() as u8, event.kind() as u8]);
            hash.write(graph.text(event.name())?.as_bytes());
            hash.write(bytemuck::cast_slice(&[event.weight(), event.time()]));
        }
        println!("{frame}: {} events, {:016x}", crowd.events().len(), hash.finish());
    }
    Ok(())
}
