//! A crowd that walks up a slope. It runs in this folder: `cargo run --example tutorial`.

use std::sync::Arc;
use throng::{Crowd, Graph, GroundPlane, Output, PlayOptions};

const DT: f32 = 1.0 / 60.0;
const SLOPE: f32 = 0.2;

fn main() -> throng::Result<()> {
    // Look names up once. A handle costs no search in a frame.
    let graph = Graph::load("hero.toml")?;
    let speed = graph.parameter::<f32>("speed")?;
    let position = graph.parameter::<[f32; 3]>("position")?;
    let (upper, wave, step) = (graph.node("upper")?, graph.name("Wave")?, graph.name("step")?);

    let mut crowd = Crowd::new(&graph);
    crowd.set_ground(Arc::new(GroundPlane { point: [0.0; 3], normal: [0.0, 1.0, -SLOPE] }));
    let ids: Vec<_> = (0..1000).map(|_| crowd.spawn()).collect();
    crowd.play(ids[0], upper, wave, PlayOptions::default())?;

    // The game's own data, in the order of spawning. Every second character walks.
    let speeds: Vec<f32> = (0..ids.len()).map(|index| [0.0, 1.37][index % 2]).collect();
    let mut positions: Vec<[f32; 3]> = (0..ids.len()).map(|index| [index as f32, 0.0, 0.0]).collect();

    let mut steps = 0;
    for _ in 0..60 {
        for ([_, y, z], speed) in positions.iter_mut().zip(&speeds) {
            *z += speed * DT;
            *y = SLOPE * *z;
        }
        crowd.set_column(speed, &speeds)?;
        crowd.set_column(position, &positions)?;
        crowd.update(DT)?;
        steps += crowd.events().iter().filter(|event| event.name() == step).count();
    }

    // A renderer uploads these in every frame. A character's matrices start at `id.index() * stride`.
    let (matrices, stride) = crowd.buffer(Output::Skinning(0))?;
    println!("{} characters took {steps} steps", matrices.len() / stride);
    Ok(())
}
