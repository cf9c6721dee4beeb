//! A made-up rig the size of a game's humanoid, and timing that checks what it timed.

#![allow(dead_code, reason = "each benchmark uses its own part")]

use criterion::BenchmarkGroup;
use criterion::measurement::WallTime;
use glam::{Quat, Vec3};
use throng::asset::{Asset, Clip, Joint, Skeleton, Track};
use throng::{Backend, Crowd, CrowdOptions, Transform};

pub const JOINTS: usize = 53;
pub const DT: f32 = 1.0 / 60.0;

/// Joints `j0` to `j52` in chains of four, and clips `c0` up, of about a second, that turn them all.
/// The clip `breathe` scales one joint instead.
pub fn rig(clips: usize) -> Asset {
    let parent =
        |joint: usize| joint.checked_sub(1).map(|previous| if previous % 4 == 0 { previous / 16 } else { previous });
    let joint = |joint| Joint::new(format!("j{joint}"), parent(joint), Transform::from_translation([0.02, 0.2, 0.01]));
    let mut asset = Asset::new(Skeleton::new((0..JOINTS).map(joint).collect()).unwrap());
    for index in 0..clips {
        let keys = 24 + index % 8;
        let mut clip = Clip::new(format!("c{index}"), keys as f32 / 24.0);
        for joint in 0..JOINTS {
            let axis = Vec3::new(1.0, (joint % 3) as f32, (index % 5) as f32).normalize();
            let angle =
                |key: usize| 0.5 + 0.4 * (std::f32::consts::TAU * key as f32 / keys as f32 + joint as f32).sin();
            let key = |key| (key as f32 / 24.0, Quat::from_axis_angle(axis, angle(key)).to_array());
            clip.joint_mut(joint).rotation = Some(Track::linear((0..=keys).map(key)).unwrap());
        }
        asset.add_clip(clip).unwrap();
    }
    let mut breathe = Clip::new("breathe", 1.0);
    breathe.joint_mut(2).scale = Some(Track::linear([(0.0, [1.0; 3]), (1.0, [1.1, 1.0, 1.2])]).unwrap());
    asset.add_clip(breathe).unwrap();
    asset
}

/// A number in `0..1` that differs from character to character.
pub fn scatter(character: usize) -> f32 {
    let mixed = (character as u32 + 1).wrapping_mul(0x9e37_79b9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 8) as f32 / (1 << 24) as f32
}

/// A crowd on one thread that has run ten frames, and given the portable back end's matrices.
pub fn checked(backend: Backend, make: impl Fn(CrowdOptions) -> Crowd) -> Crowd {
    let [crowd, portable] = [backend, Backend::from_name("portable").unwrap()].map(|backend| {
        let mut crowd = make(CrowdOptions::default().threads(1).backend(backend));
        (0..10).for_each(|_| crowd.update(DT).unwrap());
        crowd
    });
    assert!(crowd.characters().all(|id| crowd.skinning(id, 0) == portable.skinning(id, 0)), "{backend} differs");
    crowd
}

/// Times `frame` on a [`checked`] crowd, which is made only if the benchmark is run.
pub fn time(
    group: &mut BenchmarkGroup<WallTime>,
    name: &str,
    backend: Backend,
    make: impl Fn(CrowdOptions) -> Crowd,
    frame: impl Fn(&mut Crowd),
) {
    let mut crowd = None;
    group.bench_function(name, |bencher| {
        let crowd = crowd.get_or_insert_with(|| checked(backend, &make));
        bencher.iter(|| frame(crowd));
    });
}

/// The back ends that users get.
pub fn backends() -> impl Iterator<Item = Backend> {
    Backend::NAMES.iter().filter_map(|name| Backend::from_name(name))
}
