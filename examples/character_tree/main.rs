//! Takes a character through every branch of `character.toml`, and prints what plays.
//!
//! `cargo run --example character_tree -- path/to/ual.gltf`, with Quaternius's Universal Animation Library.

use throng::model::GraphDef;
use throng::{CharacterId, Crowd, Graph, PlayOptions, Value};

const FRAME: f32 = 1.0 / 60.0;

/// Something that the player does.
enum Input {
    Set(&'static str, Value),
    Play { slot: &'static str, clip: &'static str },
}

const SCENES: [(&str, Input); 11] = [
    ("stands", Input::Set("mode", Value::Int(0))),
    ("runs", Input::Set("velocity", Value::Vec3([0.0, 0.0, 3.0]))),
    ("veers right", Input::Set("velocity", Value::Vec3([-1.0, 0.0, 1.0]))),
    ("reloads", Input::Play { slot: "upper_body", clip: "Pistol_Reload" }),
    ("crouches", Input::Set("crouched", Value::Bool(true))),
    ("rolls", Input::Play { slot: "full_body", clip: "Roll" }),
    ("falls", Input::Set("mode", Value::Int(2))),
    ("swims", Input::Set("mode", Value::Int(1))),
    ("waits", Input::Set("mode", Value::Int(3))),
    ("drives", Input::Set("driving", Value::Bool(true))),
    ("takes the bus", Input::Set("vehicle", Value::Int(1))),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: character_tree path/to/ual.gltf")?;
    let asset = throng::import::load(path, &Default::default())?.asset;
    let graph = Graph::compile(&GraphDef::parse(include_str!("character.toml"))?, &asset)?;
    let mut crowd = Crowd::new(&graph);
    let hero = crowd.spawn();

    for (caption, input) in SCENES {
        match input {
            Input::Set(name, value) => crowd.set(hero, graph.parameter(name)?, value)?,
            Input::Play { slot, clip } => {
                crowd.play(hero, graph.node(slot)?, graph.name(clip)?, PlayOptions::default())?;
            }
        }
        for _ in 0..60 {
            crowd.update(FRAME)?;
            // A game would draw `crowd.skinning(hero, 0)` here.
        }
        println!("{caption:14} {}", playing(&crowd, hero)?.join(", "));
    }
    Ok(())
}

/// The clips and actions that have weight.
fn playing(crowd: &Crowd, id: CharacterId) -> throng::Result<Vec<String>> {
    let (graph, mut clips) = (crowd.graph(), Vec::new());
    for throng::ActiveNode { node, status, .. } in crowd.inspect(id)? {
        if let ("clip" | "slot", Some(clip), true) = (graph.node_kind(node)?, status.clip, status.weight > 0.0) {
            clips.push(format!("{} {:.0}% at rate {:.2}", graph.text(clip)?, 100.0 * status.weight, status.rate));
        }
    }
    Ok(clips)
}
