//! A knight tries each weapon of `weapons.toml` on a foe. A server decides, without ever making a pose. A client follows,
//! and tells it what the blade has touched.
//!
//! `cargo run --example weapons -- path/to/Knight.glb`, with the knight of KayKit's Adventurers pack.

use glam::Vec3;
use throng::model::GraphDef;
use throng::{Crowd, CrowdOptions, EventKind, Graph, Output, Segment};

const FRAME: f32 = 1.0 / 60.0;
const FRAMES_PER_WEAPON: usize = 150;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: weapons path/to/Knight.glb")?;
    let asset = throng::import::load(path, &Default::default())?.asset;
    let graph = Graph::compile(&GraphDef::parse(include_str!("weapons.toml"))?, &asset)?;
    let (action, forward, yaw) = (graph.parameter("action")?, graph.parameter("forward")?, graph.parameter("yaw")?);
    let (idle, attack) = (graph.value(action, "idle")?, graph.value(action, "attack")?);
    let (blade, maimed) = (graph.sweep("blade")?, graph.parameter("maimed")?);
    let hit_boxes: Vec<_> = graph.sockets().filter(|socket| socket.tag == "hit_box").collect();

    let mut server = Crowd::with_options(&graph, CrowdOptions::default().outputs([]))?;
    let mut client = Crowd::with_options(&graph, CrowdOptions::default().outputs([Output::Sockets]))?;
    server.record_deltas(true);
    let (knight, foe) = (server.spawn(), server.spawn());
    server.set(foe, graph.parameter("position")?, [-0.3, 0.0, 1.3])?;
    server.set(knight, forward, 0.5)?;
    let (mut packet, mut bytes_sent) = (Vec::new(), 0);

    for weapon in graph.animation_set_names() {
        println!("{weapon}");
        server.use_sets(knight, &[graph.animation_set(weapon)?], 0.2)?;
        server.set(foe, maimed, false)?;
        for frame in 0..FRAMES_PER_WEAPON {
            if frame == 20 {
                server.set(knight, action, attack)?;
                server.set(knight, yaw, 30.0)?;
            }

            // The packet holds what was done to the server since the last one. A game would send it here.
            server.take_delta(&mut packet);
            server.advance(FRAME)?;
            client.apply_delta(&packet)?;
            client.update(FRAME)?;
            bytes_sent += packet.len();
            assert_eq!(client.status(knight, graph.node("arms")?)?, server.status(knight, graph.node("arms")?)?);

            for event in client.events() {
                println!("  frame {frame:3}: {} {}", event.kind().name(), graph.text(event.name())?);
            }
            // Many segments may touch the foe, but each swing counts once.
            for segment in client.sweep(knight, blade)? {
                for part in &hit_boxes {
                    let centre = client.socket(foe, part.socket)?.translation().into();
                    if distance(&segment, centre) < part.radius && server.hit(knight, blade, foe.index() as u64)? {
                        println!("  frame {frame:3}: the blade hits the foe's {}", part.name);
                        server.set(foe, maimed, true)?;
                    }
                }
            }
            if server.events().iter().any(|event| event.kind() == EventKind::Finished) {
                server.set(knight, action, idle)?;
            }
        }
    }
    println!("the client kept in step, on {bytes_sent} bytes");
    Ok(())
}

/// Metres from a point to the nearest one of a segment.
fn distance(segment: &Segment, point: Vec3) -> f32 {
    let (from, way) = (Vec3::from(segment.from), Vec3::from(segment.to) - Vec3::from(segment.from));
    let share = (point - from).dot(way) / way.length_squared().max(f32::MIN_POSITIVE);
    point.distance(from + way * share.clamp(0.0, 1.0))
}
