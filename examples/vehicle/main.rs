//! Drives the armoured car of `vehicle.toml` through a few scenes, and prints what its turret does.
//!
//! `cargo run --example vehicle -- vehicle.svg` also draws the end of each scene.

mod drawing;
mod rig;

use throng::model::GraphDef;
use throng::{Crowd, CrowdOptions, Graph, Output, Value};

const FRAME: f32 = 1.0 / 60.0;

/// A caption, a number of frames, and the parameters that the game sets before them.
type Scene = (&'static str, usize, &'static [(&'static str, Value)]);

const SCENES: [Scene; 5] = [
    ("stands", 30, &[]),
    (
        "turns right over a rock",
        90,
        &[
            ("velocity", Value::Vec3([0.0, 0.0, 8.0])),
            ("steer", Value::Float(30.0)),
            ("turn", Value::Float(40.0)),
            ("front_left", Value::Float(0.2)),
            ("enemy", Value::Vec3([-10.0, 8.0, 10.0])),
        ],
    ),
    (
        "aims behind, and is hit",
        120,
        &[
            ("steer", Value::Float(0.0)),
            ("turn", Value::Float(0.0)),
            ("front_left", Value::Float(0.0)),
            ("enemy", Value::Vec3([-2.0, 0.0, -20.0])),
            ("damage", Value::Float(80.0)),
        ],
    ),
    ("fires", 8, &[("fire", Value::Bool(true))]),
    ("stops, and loses its bumper", 90, &[("velocity", Value::Vec3([0.0; 3])), ("damage", Value::Float(100.0))]),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let graph = Graph::compile(&GraphDef::parse(include_str!("vehicle.toml"))?, &rig::vehicle()?)?;
    let mut crowd = Crowd::with_options(&graph, CrowdOptions::default().outputs([Output::Model]))?;
    let (car, mut poses) = (crowd.spawn(), Vec::new());

    for (caption, frames, inputs) in SCENES {
        println!("{caption}");
        for &(name, value) in inputs {
            crowd.set(car, graph.parameter(name)?, value)?;
        }
        for _ in 0..frames {
            crowd.update(FRAME)?;
            for event in crowd.events() {
                println!("  event {}", graph.text(event.name())?);
            }
        }
        let yaw: f32 = crowd.get(car, graph.parameter("yaw(gun)")?)?;
        let pitch: f32 = crowd.get(car, graph.parameter("pitch(gun)")?)?;
        let is_limited: bool = crowd.get(car, graph.parameter("limited(gun)")?)?;
        println!("  yaw {yaw:.0}, pitch {pitch:.0}{}", if is_limited { ", at a limit" } else { "" });
        poses.push((caption, crowd.model(car)?.to_vec()));
    }
    if let Some(path) = std::env::args_os().nth(1) {
        std::fs::write(path, drawing::strip(&poses))?;
    }
    Ok(())
}
