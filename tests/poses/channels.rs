//! Which channels the compiler drops, and which hierarchy it picks.

use crate::common::*;
use throng::Transform;
use throng::asset::{Asset, Clip, Joint, Skeleton, Track};

/// An armature of some scale, over hips that turn, and move and grow by these amounts.
fn hips(scale: f32, moves: f32, grows: f32) -> Actor {
    let armature = Joint::new("armature", None, Transform { scale: [scale; 3], ..Transform::IDENTITY });
    let mut asset =
        Asset::new(Skeleton::new(vec![armature, Joint::new("hips", Some(0), Transform::IDENTITY)]).unwrap());
    let mut clip = Clip::new("sway", 1.0);
    let tracks = clip.joint_mut(1);
    tracks.rotation = Track::linear([(0.0, y_turn(0.0).into()), (1.0, y_turn(40.0).into())]).ok();
    tracks.translation = Track::linear([(0.0, [0.0; 3]), (1.0, [moves, 0.0, 0.0])]).ok();
    tracks.scale = Track::linear([(0.0, [1.0, 1.0 + grows, 1.0]), (1.0, [1.0 + grows, 1.0, 1.0])]).ok();
    asset.add_clip(clip).unwrap();
    Actor::new(&asset, "output = { clip = 'sway', loop = false }")
}

#[track_caller]
fn assert_lists(actor: &Actor, parts: [&str; 2]) {
    let listing = actor.graph.disassemble();
    assert!(parts.iter().all(|part| listing.contains(part)), "{listing}");
}

#[test]
fn noise_is_dropped_and_leaves_the_hierarchy_rigid() {
    let mut actor = hips(1.0, 4e-6, 4e-6);
    assert_lists(&actor, ["1 rotations and 0 other floats", "rigid hierarchy"]);
    let hips = actor.step(1.0).local(1);
    assert_eq!((hips.translation, hips.scale), ([0.0; 3], [1.0; 3]));
}

#[test]
fn motion_just_over_the_tolerance_is_kept() {
    let mut actor = hips(1.0, 3e-5, 3e-5);
    assert_lists(&actor, ["1 rotations and 6 other floats", "affine hierarchy"]);
    let hips = actor.step(1.0).local(1);
    assert_eq!((hips.translation, hips.scale), ([3e-5, 0.0, 0.0], [1.0 + 3e-5, 1.0, 1.0]));
}

#[test]
fn small_motion_under_a_large_scale_is_kept() {
    for (moves, metres) in [(5e-4, 0.05), (4e-6, 4e-4)] {
        let mut actor = hips(100.0, moves, 0.0);
        assert_lists(&actor, ["1 rotations and 3 other floats", "rigid hierarchy"]);
        assert_at(actor.step(1.0).position(1), [metres, 0.0, 0.0]);
    }
}
