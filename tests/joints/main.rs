//! The controls that edit joints, turrets, and recipes that are used as controls.

#[path = "../common/mod.rs"]
mod common;

mod chains;
mod defaults;
mod every_control;
mod joint;
mod properties;
mod recipes;
mod strength;
mod turret;
mod turret_limits;
mod twist;
mod vehicle;

use common::*;
use glam::Quat;
use throng::asset::{Asset, Clip};

const SPINE: usize = 1;
const ARM: usize = 2;
const HAND: usize = 3;
const PROP: usize = 4;

/// A straight arm along +X at a height of 1, and a prop beside it. The clip `pose` holds these rotations.
fn body(pose: &[(usize, Quat)]) -> Asset {
    let joints = [
        ("root", None, [0.0; 3]),
        ("spine", Some(0), [0.0, 1.0, 0.0]),
        ("arm", Some(SPINE), [1.0, 0.0, 0.0]),
        ("hand", Some(ARM), [1.0, 0.0, 0.0]),
        ("prop", Some(0), [3.0, 0.0, 0.0]),
    ];
    rig(&joints, [turned("pose", pose), Clip::new("rest", 1.0)])
}

/// The text of a graph that plays `pose`. Its parameters and controls are the insides of a table and of a list.
fn graph(parameters: &str, controls: &str) -> String {
    format!("output = 'pose'\nparameters = {{ {parameters} }}\ncontrols = [{controls}]")
}

fn actor(pose: &[(usize, Quat)], parameters: &str, controls: &str) -> Actor {
    Actor::new(&body(pose), &graph(parameters, controls))
}

/// An error's text after its place.
#[track_caller]
fn cause(controls: &str) -> String {
    refusal(&body(&[]), &graph("", controls)).split_once(": ").unwrap().1.into()
}

impl Actor {
    /// Steps at 100 Hz.
    fn wait(&mut self, seconds: f32) -> &mut Self {
        self.steps((seconds * 100.0).round() as usize, 0.01);
        self
    }
}
