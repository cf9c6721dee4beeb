//! A walker whose pose tells its time, and levels of every kind.

pub use crate::common::*;
pub use glam::{Quat, Vec3};
pub use throng::asset::{Asset, Clip, ClipEvent, Track};
pub use throng::{Backend, Budget, CharacterId, Crowd, CrowdOptions, Graph, Output, PlayOptions, Skipped};

/// A power of two, so that sums of frames are exact.
pub const DT: f32 = 1.0 / 64.0;

pub const LEVELS: &str = "levels = [
    {},
    { from = 10, every = 2 },
    { from = 20, every = 4 },
    { from = 40, every = 8 },
    { every = 8, smooth_motion = true },
    { every = 4, interpolate = true },
    { every = 7, interpolate = true, drop = 'hand' },
]";
pub const SMOOTH: usize = 4;
pub const INTERPOLATED: usize = 5;

/// In `walk` and `wave` the arm's x is the clip's time. `walk` goes along Z at 2 m/s, and `circle` turns as well.
pub fn walker() -> Asset {
    let clip = |name, seconds: f32, speed: f32, degrees: f32| {
        let mut clip = Clip::new(name, seconds);
        let line = |to: [f32; 3]| Some(Track::linear([(0.0, [0.0; 3]), (seconds, to)]).unwrap());
        let turn =
            |to: Quat| Some(Track::linear([(0.0, Quat::IDENTITY.to_array()), (seconds, to.to_array())]).unwrap());
        clip.joint_mut(0).translation = line([0.0, 0.0, speed * seconds]);
        clip.joint_mut(0).rotation = turn(y_turn(degrees));
        clip.joint_mut(1).translation = line([seconds, 0.0, 0.0]);
        clip.joint_mut(2).rotation = turn(z_turn(80.0));
        clip
    };
    let mut walk = clip("walk", 16.0, 2.0, 0.0);
    walk.events.extend((0..160).map(|tenth| ClipEvent::new("tick", 0.05 + tenth as f32 / 10.0, None)));
    walk.events.push(ClipEvent::new("glow", 0.07, Some(0.09)));
    let clips = [walk, clip("wave", 1.0, 0.0, 0.0), clip("circle", 1.0, 2.0, 90.0)];
    rig(&[("root", None, [0.0; 3]), ("arm", Some(0), [0.0; 3]), ("hand", Some(1), [0.0, 1.0, 0.0])], clips)
}

/// A graph of the [`walker`] with all [`LEVELS`], that extracts root motion.
#[track_caller]
pub fn graph(keys: &str) -> Graph {
    let extract = "root_motion = { translation = 'extract', rotation = 'extract' }";
    compile(&walker(), &format!("{LEVELS}\n{extract}\n{keys}"))
}

pub fn walking(level: usize) -> Actor {
    let mut actor = Actor::of(&graph("output = 'walk'"));
    actor.level(level);
    actor
}

/// Walkers at these levels, that keep their local poses.
pub fn walkers(levels: impl IntoIterator<Item = usize>, options: CrowdOptions) -> (Crowd, Vec<CharacterId>) {
    let mut crowd = Crowd::with_options(&graph("output = 'walk'"), options).unwrap();
    let spawn = |level| {
        let id = crowd.spawn();
        crowd.set_lod(id, level).map(|()| id).unwrap()
    };
    let ids = levels.into_iter().map(spawn).collect();
    (crowd, ids)
}

pub fn keeping(outputs: impl IntoIterator<Item = Output>) -> CrowdOptions {
    CrowdOptions::default().threads(1).outputs(outputs)
}

pub fn stepped(crowd: &Crowd) -> Vec<usize> {
    crowd.characters().filter(|&id| crowd.detail(id).unwrap().stepped).map(CharacterId::index).collect()
}

impl Actor {
    pub fn level(&mut self, level: usize) -> &mut Self {
        self.crowd.set_lod(self.id, level).unwrap();
        self
    }

    pub fn detail(&self) -> throng::Detail {
        self.crowd.detail(self.id).unwrap()
    }

    /// The time that the walker's pose shows.
    pub fn shown(&self) -> f32 {
        self.local(1).translation[0]
    }

    pub fn moved(&self) -> (Vec3, Quat) {
        let motion = self.crowd.root_motion(self.id).unwrap();
        (motion.translation.into(), Quat::from_array(motion.rotation))
    }

    /// Takes steps until its state is so many frames behind.
    pub fn fall_behind(&mut self, frames: usize) -> usize {
        (1..20).find(|_| self.step(DT).detail().behind == frames as f32 * DT).unwrap()
    }
}
