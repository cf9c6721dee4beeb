//! A host that gives ordinary inputs, and what it means for a character to be sound.

use crate::subjects::Subject;
use glam::Quat;
use std::sync::Arc;
use throng::{CharacterId, Crowd, CrowdOptions, Graph, GroundPlane, Output, Value};

/// A power of two, so that sums of frames are exact.
pub const DT: f32 = 1.0 / 64.0;
/// The frames for which a subject has commands.
pub const FRAMES: usize = 72;

/// A crowd on a level floor, for a [`Subject`].
pub struct Host<'a> {
    subject: &'a Subject,
    pub crowd: Crowd,
}

impl<'a> Host<'a> {
    pub fn new(subject: &'a Subject, graph: &Graph) -> Self {
        let outputs = [Output::Local, Output::Model, Output::Sockets, Output::Bounds];
        let mut crowd = Crowd::with_options(graph, CrowdOptions::default().threads(1).outputs(outputs)).unwrap();
        crowd.set_ground(Arc::new(GroundPlane::level(0.05)));
        Self { subject, crowd }
    }

    pub fn spawn(&mut self, seed: u32) -> CharacterId {
        let id = self.crowd.spawn_seeded(seed);
        self.subject.level.into_iter().for_each(|level| self.crowd.set_lod(id, level).unwrap());
        id
    }

    #[track_caller]
    pub fn set(&mut self, id: CharacterId, name: &str, value: impl Into<Value>) {
        let parameter = self.crowd.graph().parameter(name).unwrap();
        self.crowd.set(id, parameter, value.into()).unwrap();
    }

    /// Gives a character the switches and commands of a frame.
    pub fn direct(&mut self, id: CharacterId, frame: usize) {
        self.set(id, "i", i32::from(frame >= 6) + i32::from(frame >= 16));
        self.set(id, "on", (2..16).contains(&frame));
        self.subject.timeline.get(frame).map(|orders| orders.give(&mut self.crowd, id));
    }

    /// Gives a character all the ordinary inputs of a frame. Its numbers are exact even 100 km from the origin.
    pub fn feed(&mut self, id: CharacterId, frame: usize) {
        self.direct(id, frame);
        self.set(id, "x", 0.5);
        self.set(id, "y", 0.25);
        self.set(id, "v", [0.25, 0.375, 0.5]);
        self.set(id, "position", [0.0, 0.0, frame as f32 * DT]);
    }

    /// Gives everyone those, and lets time pass.
    pub fn play(&mut self, frame: usize, dt: f32) {
        self.crowd.characters().collect::<Vec<_>>().into_iter().for_each(|id| self.feed(id, frame));
        self.crowd.update(dt).unwrap();
    }

    /// Every number that the host reads of a character after a frame.
    fn numbers(&self, id: CharacterId) -> Vec<f32> {
        let (crowd, motion) = (&self.crowd, self.crowd.root_motion(id).unwrap());
        let mut numbers = [
            bytemuck::cast_slice(crowd.local(id).unwrap()),
            bytemuck::cast_slice(crowd.model(id).unwrap()),
            bytemuck::cast_slice(crowd.sockets(id).unwrap()),
            bytemuck::cast_slice(&[crowd.bounds(id).unwrap()]),
            &motion.translation[..],
            &motion.rotation[..],
        ]
        .concat();
        for event in crowd.events().iter().filter(|event| event.character() == id) {
            numbers.extend([event.time(), event.weight()]);
        }
        for segment in crowd.sweep(id, crowd.graph().sweep("kick").unwrap()).unwrap() {
            numbers.extend([segment.from, segment.to].as_flattened());
        }
        numbers
    }

    pub fn bits(&self, id: CharacterId) -> Vec<u32> {
        bytemuck::cast_slice(&self.numbers(id)).to_vec()
    }

    /// What is wrong with a character, unless its numbers are finite and its rotations of unit length.
    pub fn flaw(&self, id: CharacterId) -> Option<String> {
        let numbers = self.numbers(id);
        if let Some(index) = numbers.iter().position(|number| !number.is_finite()) {
            return Some(format!("number {index} is {}", numbers[index]));
        }
        let rotations = self.crowd.local(id).unwrap().iter().map(|local| local.rotation);
        let mut rotations = rotations.chain([self.crowd.root_motion(id).unwrap().rotation]).enumerate();
        rotations
            .find(|&(_, rotation)| !is_unit(rotation))
            .map(|(index, found)| format!("rotation {index} is {found:?}"))
    }

    /// The same for its state, which must be fit to restore, and finite to inspect.
    pub fn flaw_of_state(&self, id: CharacterId) -> Option<String> {
        let mut other = Host::new(self.subject, self.crowd.graph());
        let (copy, mut snapshot) = (other.spawn(0), Vec::new());
        self.crowd.snapshot_character(id, &mut snapshot).unwrap();
        let restored = other.crowd.restore_character(copy, &snapshot);
        if let Err(error) = restored {
            return Some(error.to_string());
        }
        let statuses = self.crowd.inspect(id).unwrap().into_iter().map(|node| node.status);
        statuses
            .filter(|own| ![own.weight, own.time, own.rate, own.duration, own.time_left].iter().all(|x| x.is_finite()))
            .map(|status| format!("{status:?}"))
            .next()
    }

    #[track_caller]
    pub fn assert_sound(&self, id: CharacterId, when: impl std::fmt::Display) {
        assert_eq!(self.flaw(id).or_else(|| self.flaw_of_state(id)), None, "{when}");
    }

    /// The most metres between a joint of one character and that of another, from some joint on.
    pub fn distance(&self, id: CharacterId, (other, twin): (&Self, CharacterId), first: usize) -> f32 {
        let pairs = self.crowd.model(id).unwrap().iter().zip(other.crowd.model(twin).unwrap()).skip(first);
        // The columns of the matrices are the tips of axes a metre long.
        pairs.flat_map(|(a, b)| a.0.into_iter().zip(b.0)).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
    }
}

pub fn is_unit(rotation: [f32; 4]) -> bool {
    (Quat::from_array(rotation).length() - 1.0).abs() < 1e-5
}
