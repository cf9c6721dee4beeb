//! Aims in the world, at part strength, and after other controls.

use crate::common::*;
use crate::support::*;
use glam::Vec3;
use throng::LineKind;

/// Where the first line of a kind starts, and its direction.
fn line(actor: &Actor, kind: LineKind) -> (Vec3, Vec3) {
    let line = actor.crowd.debug_lines(actor.id).unwrap().into_iter().find(|line| line.kind == kind).unwrap();
    (line.from.into(), (Vec3::from(line.to) - Vec3::from(line.from)).normalize())
}

#[test]
fn an_eye_follows_a_point_of_the_world_and_stays_level_there_while_the_character_leans() {
    let keys = "type = 'aim', joint = 'j2', target = 't', space = 'world', up_space = 'world', offset = [0.05, 0.1, 0.1], chain = 2";
    let mut actor = controlled(&straight(3, Vec3::Y * 0.5, &[]), keys);
    let (place, lean) = (Vec3::new(10.0, 2.0, -5.0), y_turn(70.0) * z_turn(25.0));
    actor.set("position", place.to_array()).set("rotation", lean.to_array());
    for away in [Vec3::new(3.0, 1.0, 1.0), Vec3::new(-1.0, 0.0, 2.0)] {
        assert_near(actor.at(place + away).miss(2, Vec3::new(0.05, 0.1, 0.1), Vec3::Z, lean.inverse() * away), 0.0);
        assert_near((lean * actor.axis(2, Vec3::X)).y, 0.0);
        assert!((lean * actor.axis(2, Vec3::Y)).y > 0.0);
    }
}

#[test]
fn weight_scales_the_share_of_every_joint_of_an_aiming_chain() {
    let keys = "type = 'aim', joint = 'j2', direction = 't', chain = 3, share = 0.5, weight = 0.5";
    let mut actor = controlled(&straight(3, Vec3::Y * 0.1, &[]), keys);
    actor.at(toward(80.0, 0.0));
    for (joint, degrees) in [10.0, 10.0, 20.0].into_iter().enumerate() {
        assert_turned(actor.rotation(joint), y_turn(-degrees));
    }
}

#[test]
fn the_axes_are_drawn_from_the_joint_that_aims_where_earlier_controls_left_it() {
    let limb = "type = 'two_bone_ik', start = 'j0', middle = 'j1', end = 'j2', target = 't', pole = [0, 0, 1]";
    let aim = "type = 'aim', joint = 'j2', direction = [-1, 0, 0], upright = true";
    let mut actor = Actor::new(&straight(3, Vec3::X, &[]), &graph(&[limb, aim]));
    actor.at([1.2, 0.0, 0.0]);
    for (kind, along) in [(LineKind::Forward, Vec3::NEG_X), (LineKind::Up, Vec3::Y)] {
        assert_at(line(&actor, kind).0, [1.2, 0.0, 0.0]);
        assert_at(line(&actor, kind).1, along);
    }
    assert_at(line(&actor, LineKind::Pole).0, [0.6, 0.0, 0.8]);
}
