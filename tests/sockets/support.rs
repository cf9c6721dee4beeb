use crate::common::*;
use glam::{Affine3A, Quat, Vec3};
use proptest::test_runner::{Config, RngSeed};
use throng::asset::{Asset, Clip, ClipEvent, Track};
use throng::model::GraphDef;
use throng::{Crowd, CrowdOptions, Graph, Matrix3x4, Output, Value};

pub const OUTPUTS: [Output; 5] = [Output::Model, Output::Local, Output::Sockets, Output::Bounds, Output::Curves];

pub fn seeded() -> Config {
    Config { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// The cause that a graph is refused for, without its place.
#[track_caller]
pub fn cause(asset: &Asset, text: &str) -> String {
    Graph::compile(&GraphDef::parse(text).unwrap(), asset).unwrap_err().message().to_owned()
}

/// A character that keeps its sockets and bounds.
#[track_caller]
pub fn actor(asset: &Asset, text: &str) -> Actor {
    let graph = compile(asset, text);
    let mut crowd = Crowd::with_options(&graph, CrowdOptions::default().threads(1).outputs(OUTPUTS)).unwrap();
    Actor { id: crowd.spawn(), graph, crowd }
}

pub fn vector(value: impl Into<Vec3>) -> Value {
    Value::Vec3(value.into().to_array())
}

pub fn quat(value: Quat) -> Value {
    Value::Quat(value.to_array())
}

pub fn affine(matrix: Matrix3x4) -> Affine3A {
    Affine3A::from_cols_array_2d(&[0, 1, 2, 3].map(|index| matrix.column(index)))
}

pub fn socket(actor: &Actor, name: &str) -> Affine3A {
    affine(actor.crowd.socket(actor.id, actor.graph.socket(name).unwrap()).unwrap())
}

/// Joints `j0` and on, each at `bone` from the one before, and a clip `pose` that holds some turned.
pub fn rope(bones: usize, bone: [f32; 3], turns: &[(usize, Quat)]) -> Asset {
    let names: Vec<String> = (0..=bones).map(|joint| format!("j{joint}")).collect();
    let joint = |joint: usize| (&*names[joint], joint.checked_sub(1), if joint == 0 { [0.0; 3] } else { bone });
    rig(&(0..=bones).map(joint).collect::<Vec<_>>(), [turned("pose", turns)])
}

/// An arm along X from a shoulder 1.5 m up. In the second that `slash` takes, it turns evenly once about Y. The
/// event `cut` lasts from 0.25 to 0.75.
pub fn fencer() -> Asset {
    let mut slash = Clip::new("slash", 1.0);
    let keys = (0..=120).map(|key| (key as f32 / 120.0, y_turn(3.0 * key as f32).to_array()));
    slash.joint_mut(1).rotation = Some(Track::linear(keys).unwrap());
    slash.events = vec![ClipEvent::new("cut", 0.25, Some(0.75)), ClipEvent::new("grunt", 0.3, None)];
    let joints = [("root", None, [0.0; 3]), ("shoulder", Some(0), [0.0, 1.5, 0.0]), ("hand", Some(1), [0.5, 0.0, 0.0])];
    rig(&joints, [slash, turned("idle", &[])])
}

pub const SWORD: &str = "
sockets.sword = { joint = 'hand', translation = [0.1, 0, 0] }
sweeps.blade = { socket = 'sword', event = 'cut', points = [[0.1, 0, 0], [0.3, 0, 0], [0.5, 0, 0], [0.7, 0, 0]] }
";
