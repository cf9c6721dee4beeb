//! Clips with events and travel, and commands by name.

pub use crate::common::*;
pub use glam::{Quat, Vec3};
pub use throng::PlayOptions;
pub use throng::asset::{Asset, Clip, ClipEvent, Track};

/// A [`ramp`] with point events.
pub fn marked(name: &str, seconds: f32, points: &[(&str, f32)]) -> Clip {
    let mut clip = ramp(name, seconds);
    clip.events.extend(points.iter().map(|&(name, time)| ClipEvent::new(name, time, None)));
    clip
}

/// Adds ranged events.
pub fn ranged(mut clip: Clip, ranges: &[(&str, f32, f32)]) -> Clip {
    clip.events.extend(ranges.iter().map(|&(name, time, end)| ClipEvent::new(name, time, Some(end))));
    clip
}

/// Makes joint 0 go steadily from the origin to a place, turning about Y between two angles.
pub fn travelling(mut clip: Clip, to: [f32; 3], [from_degrees, to_degrees]: [f32; 2]) -> Clip {
    let end = clip.duration;
    let turns = [(0.0, y_turn(from_degrees).to_array()), (end, y_turn(to_degrees).to_array())];
    clip.joint_mut(0).translation = Some(Track::linear([(0.0, [0.0; 3]), (end, to)]).unwrap());
    clip.joint_mut(0).rotation = Some(Track::linear(turns).unwrap());
    clip
}

/// Top-level keys that extract all root motion.
pub const EXTRACT: &str = "root_motion = { translation = 'extract', rotation = 'extract' }";

/// A character whose graph is one node, `n`, with these keys.
#[track_caller]
pub fn solo(asset: &Asset, keys: &str) -> Actor {
    Actor::new(asset, &format!("output = 'n'\n[nodes.n]\n{keys}"))
}

impl Actor {
    pub fn seek_to(&mut self, node: &str, time: f32) -> &mut Self {
        self.crowd.seek(self.id, self.node(node), time).unwrap();
        self
    }

    pub fn scrub_to(&mut self, node: &str, time: f32) -> &mut Self {
        self.crowd.scrub(self.id, self.node(node), time).unwrap();
        self
    }

    pub fn restart(&mut self, node: &str) -> &mut Self {
        self.crowd.replay(self.id, self.node(node)).unwrap();
        self
    }

    pub fn equip(&mut self, sets: &[&str], blend: f32) -> &mut Self {
        let sets: Vec<_> = sets.iter().map(|name| self.graph.animation_set(name).unwrap()).collect();
        self.crowd.use_sets(self.id, &sets, blend).unwrap();
        self
    }

    /// A float parameter or named expression.
    pub fn number(&self, name: &str) -> f32 {
        self.crowd.get(self.id, self.graph.parameter(name).unwrap()).unwrap()
    }

    /// The last step's root motion.
    pub fn moved(&self) -> (Vec3, Quat) {
        let motion = self.crowd.root_motion(self.id).unwrap();
        (motion.translation.into(), Quat::from_array(motion.rotation))
    }

    /// Takes several steps, and gives their events and where their root motion leads.
    pub fn journey(&mut self, count: usize, dt: f32) -> (Vec<String>, Vec3, Quat) {
        let (mut events, mut at, mut facing) = (Vec::new(), Vec3::ZERO, Quat::IDENTITY);
        for _ in 0..count {
            events.extend(self.step(dt).events());
            (at, facing) = (at + facing * self.moved().0, (facing * self.moved().1).normalize());
        }
        (events, at, facing)
    }
}
