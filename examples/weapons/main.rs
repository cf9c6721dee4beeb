//! A knight tries each weapon of `weapons.toml`. A server decides, without ever making a pose, and a client follows.
//!
//! `cargo run --example weapons -- path/to/Knight.glb`, with the knight of KayKit's Adventurers pack.

use throng::model::GraphDef;
use throng::{Crowd, CrowdOptions, EventKind, Graph, Output};

const FRAME: f32 = 1.0 / 60.0;
const FRAMES_PER_WEAPON: usize = 150;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: weapons path/to/Knight.glb")?;
    let asset = throng::import::load(path, &Default::default())?.asset;
    let graph = Graph::compile(&GraphDef::parse(include_str!("weapons.toml"))?, &asset)?;
    let (action, forward, yaw) = (graph.parameter("action")?, graph.parameter("forward")?, graph.parameter("yaw")?);
    let (idle, attack) = (graph.value(action, "idle")?, graph.value(action, "attack")?);
    let hand = asset.skeleton().find_joint("handslot.r")?;

    let mut server = Crowd::with_options(&graph, CrowdOptions::default().outputs([]))?;
    let mut client = Crowd::with_options(&graph, CrowdOptions::default().outputs([Output::Model]))?;
    server.record_deltas(true);
    let knight = server.spawn();
    server.set(knight, forward, 0.5)?;
    let (mut packet, mut bytes_sent) = (Vec::new(), 0);

    for weapon in graph.animation_set_names() {
        println!("{weapon}");
        server.use_sets(knight, &[graph.animation_set(weapon)?], 0.2)?;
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

            // Between `begin damage` and `end damage`, a game would sweep the blade from where the hand is.
            for event in client.events() {
                let ([x, y, z], name) = (client.model(knight)?[hand].translation(), graph.text(event.name())?);
                println!("  frame {frame:3}: {} {name}, the hand at ({x:.2}, {y:.2}, {z:.2})", event.kind().name());
            }
            if server.events().iter().any(|event| event.kind() == EventKind::Finished) {
                server.set(knight, action, idle)?;
            }
        }
    }
    println!("the client kept in step, on {bytes_sent} bytes");
    Ok(())
}
