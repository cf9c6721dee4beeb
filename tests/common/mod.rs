//! Small rigs and clips for tests, and one character to play a graph with.

#![allow(dead_code, reason = "each test crate uses its own part")]

use glam::{Quat, Vec3};
use throng::asset::{Asset, Clip, Joint, Skeleton, Track};
use throng::model::GraphDef;
use throng::{CharacterId, Crowd, CrowdOptions, Graph, Node, NodeStatus, Output, PlayOptions, Transform, Value};

pub mod dice;
pub mod sample;
mod shared;

#[allow(unused_imports, reason = "each test crate uses its own part")]
pub use shared::shared;

pub fn x_turn(degrees: f32) -> Quat {
    Quat::from_rotation_x(degrees.to_radians())
}

pub fn y_turn(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

pub fn z_turn(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

/// An asset from joints given as name, parent and rest translation.
pub fn rig(joints: &[(&str, Option<usize>, [f32; 3])], clips: impl IntoIterator<Item = Clip>) -> Asset {
    let joint = |&(name, parent, at): &(&str, _, _)| Joint::new(name, parent, Transform::from_translation(at));
    let mut asset = Asset::new(Skeleton::new(joints.iter().map(joint).collect()).unwrap());
    for clip in clips {
        asset.add_clip(clip).unwrap();
    }
    asset
}

/// An asset with one joint, `root`, at the origin.
pub fn point(clips: impl IntoIterator<Item = Clip>) -> Asset {
    rig(&[("root", None, [0.0; 3])], clips)
}

/// A clip in which joint 0's x equals the clip's time.
pub fn ramp(name: &str, seconds: f32) -> Clip {
    let mut clip = Clip::new(name, seconds);
    clip.joint_mut(0).translation = Some(Track::linear([(0.0, [0.0; 3]), (seconds, [seconds, 0.0, 0.0])]).unwrap());
    clip
}

/// A clip of one second that holds joint 0's x.
pub fn held(name: &str, x: f32) -> Clip {
    let mut clip = Clip::new(name, 1.0);
    clip.joint_mut(0).translation = Some(Track::linear([(0.0, [x, 0.0, 0.0])]).unwrap());
    clip
}

/// A clip of one second that holds some joints' rotations.
pub fn turned(name: &str, rotations: &[(usize, Quat)]) -> Clip {
    let mut clip = Clip::new(name, 1.0);
    for &(joint, rotation) in rotations {
        clip.joint_mut(joint).rotation = Some(Track::linear([(0.0, rotation.to_array())]).unwrap());
    }
    clip
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() <= 1e-4, "{found} is not {expected}");
}

#[track_caller]
pub fn assert_at(found: impl Into<Vec3>, expected: impl Into<Vec3>) {
    let (found, expected) = (found.into(), expected.into());
    assert!(found.distance(expected) <= 1e-4, "{found} is not {expected}");
}

/// Within 0.01 degrees.
#[track_caller]
pub fn assert_turned(found: Quat, expected: Quat) {
    let distance = (found - expected).length().min((found + expected).length());
    assert!(distance <= 0.01_f32.to_radians() / 2.0, "{found} is not {expected}");
}

#[track_caller]
pub fn compile(asset: &Asset, text: &str) -> Graph {
    GraphDef::parse(text).and_then(|graph| Graph::compile(&graph, asset)).unwrap_or_else(|error| panic!("{error}"))
}

/// The examples in a page of the manual.
pub fn toml_blocks(page: &str) -> Vec<&str> {
    page.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect()
}

/// The text of the error that a graph gives.
#[track_caller]
pub fn refusal(asset: &Asset, text: &str) -> String {
    GraphDef::parse(text).and_then(|definition| Graph::compile(&definition, asset)).unwrap_err().to_string()
}

/// One character, with everything looked up by name.
pub struct Actor {
    pub graph: Graph,
    pub crowd: Crowd,
    pub id: CharacterId,
}

impl Actor {
    #[track_caller]
    pub fn new(asset: &Asset, text: &str) -> Self {
        Self::of(&compile(asset, text))
    }

    pub fn of(graph: &Graph) -> Self {
        let outputs = [Output::Skinning(0), Output::Model, Output::Local, Output::Curves];
        let mut crowd = Crowd::with_options(graph, CrowdOptions::default().threads(1).outputs(outputs)).unwrap();
        Self { graph: graph.clone(), id: crowd.spawn(), crowd }
    }

    #[track_caller]
    pub fn set(&mut self, parameter: &str, value: impl Into<Value>) -> &mut Self {
        self.crowd.set(self.id, self.graph.parameter(parameter).unwrap(), value.into()).unwrap();
        self
    }

    pub fn step(&mut self, dt: f32) -> &mut Self {
        self.crowd.update(dt).unwrap();
        self
    }

    /// Takes several steps and returns their events, as [`Actor::events`] spells them.
    pub fn steps(&mut self, count: usize, dt: f32) -> Vec<String> {
        (0..count).flat_map(|_| self.step(dt).events()).collect()
    }

    /// The last step's events: a point event as its name, any other as `kind name`.
    pub fn events(&self) -> Vec<String> {
        let spell = |event: &throng::Event| match (event.kind(), self.graph.text(event.name()).unwrap()) {
            (throng::EventKind::Point, name) => name.to_owned(),
            (kind, name) => format!("{} {name}", kind.name()).trim_end().to_owned(),
        };
        self.crowd.events().iter().map(spell).collect()
    }

    #[track_caller]
    pub fn get<T: throng::ParameterValue>(&self, name: &str) -> T {
        self.crowd.get(self.id, self.graph.parameter(name).unwrap()).unwrap()
    }

    #[track_caller]
    pub fn node(&self, name: &str) -> Node {
        self.graph.node(name).unwrap()
    }

    #[track_caller]
    pub fn status(&mut self, node: &str) -> NodeStatus {
        self.crowd.status(self.id, self.node(node)).unwrap()
    }

    #[track_caller]
    pub fn weight(&mut self, node: &str) -> f32 {
        self.status(node).weight
    }

    #[track_caller]
    pub fn state(&mut self, machine: &str) -> String {
        let state = self.status(machine).state.unwrap();
        self.graph.text(state).unwrap().to_owned()
    }

    #[track_caller]
    pub fn play(&mut self, slot: &str, clip: &str, options: PlayOptions) -> f32 {
        self.crowd.play(self.id, self.node(slot), self.graph.name(clip).unwrap(), options).unwrap()
    }

    pub fn local(&self, joint: usize) -> Transform {
        self.crowd.local(self.id).unwrap()[joint]
    }

    /// Joint 0's local x.
    pub fn x(&self) -> f32 {
        self.local(0).translation[0]
    }

    /// A joint's local rotation.
    pub fn rotation(&self, joint: usize) -> Quat {
        Quat::from_array(self.local(joint).rotation)
    }

    /// A joint's position in model space.
    pub fn position(&self, joint: usize) -> Vec3 {
        self.crowd.model(self.id).unwrap()[joint].translation().into()
    }

    /// A joint's rotation in model space, on a rig without scale.
    pub fn model_rotation(&self, joint: usize) -> Quat {
        let matrix = self.crowd.model(self.id).unwrap()[joint];
        Quat::from_mat3(&glam::Mat3::from_cols_array_2d(&[0, 1, 2].map(|index| matrix.column(index))))
    }
}
