//! What the keys of limbs, aims and chains are when they are left out. Released graphs rely on these.

use crate::aim::head;
use crate::common::*;
use crate::support::*;
use glam::{Quat, Vec3};
use throng::Transform;

#[test]
fn targets_poles_and_upward_are_the_models_wherever_it_is_placed() {
    let placed = |keys: &str| {
        let text = graph(&[keys])
            + "\nmodel_offset = { translation = [1, 2, 3], rotation = 'euler(20, 30, 40)' }
            expressions = { place = 'position', turn = 'rotation' }";
        let mut actor = Actor::new(&straight(4, Vec3::X, &[(0, x_turn(50.0))]), &text);
        actor.set("position", [4.0, 5.0, 6.0]).set("rotation", z_turn(70.0).to_array()).at([2.2, 0.0, 0.0]);
        actor
    };
    let limb = "type = 'two_bone_ik', start = 'j1', middle = 'j2', end = 'j3', target = 't', pole = [0, 1, 0]";
    assert_at(placed(limb).position(2), [1.6, 0.8, 0.0]);
    assert_at(placed(limb).position(3), [2.2, 0.0, 0.0]);
    assert_at(placed("type = 'chain_ik', start = 'j1', end = 'j3', target = 't'").position(3), [2.2, 0.0, 0.0]);
    assert_turned(placed("type = 'aim', joint = 'j1', target = 't', upright = true").model_rotation(1), y_turn(90.0));
}

#[test]
fn a_limb_bends_as_it_rests_or_else_as_its_clips_do_and_its_end_keeps_its_local_rotation() {
    let limb = "type = 'two_bone_ik', start = 'j0', middle = 'j1', end = 'j2', target = [1, 1, 0]";
    for bend in [y_turn, z_turn] {
        for sign in [1.0, -1.0] {
            let rests = [Vec3::ZERO, Vec3::X, bend(30.0 * sign) * Vec3::X];
            let bent = string(rests.map(|at| Transform::from_translation(at.into())), &[(2, x_turn(25.0))]);
            let animated = straight(3, Vec3::X, &[(1, bend(30.0 * sign)), (2, x_turn(25.0))]);
            // The target is a right angle's span away.
            for (asset, degrees) in [(bent, 60.0), (animated, 90.0)] {
                let mut actor = controlled(&asset, limb);
                assert_turned(actor.step(0.1).rotation(1), bend(degrees * sign));
                assert_turned(actor.rotation(2), x_turn(25.0));
            }
        }
    }
}

#[test]
fn an_aim_takes_the_least_turn_unless_it_is_told_what_is_up() {
    let (asset, target) = (straight(1, Vec3::ZERO, &[(0, z_turn(30.0))]), toward(60.0, 40.0));
    let (least, level) = (Quat::from_rotation_arc(Vec3::Z, target) * z_turn(30.0), y_turn(-60.0) * x_turn(-40.0));
    for (keys, expected) in [("", least), (", up = [0, 1, 0]", level), (", up_space = 'model'", level)] {
        let mut actor = controlled(&asset, &format!("type = 'aim', joint = 'j0', target = 't'{keys}"));
        assert_turned(actor.at(target).rotation(0), expected);
    }
}

#[test]
fn an_aim_fades_beyond_its_limit_in_a_fifth_of_a_second() {
    let mut actor = head("max_angle = 40, beyond_limit = 'fade'");
    actor.at(toward(30.0, 0.0)).set("t", toward(70.0, 0.0).to_array());
    assert_turned(actor.step(0.1).rotation(1), y_turn(-20.0));
}

#[test]
fn an_aims_spring_has_a_stiffness_of_100_a_damping_of_10_and_no_transfer() {
    let mut actor = head("spring = {}");
    actor.at(Vec3::Z).set("position", [0.2, 0.0, 0.0]).step(1e-5);
    // The mass is let go 0.2 m from its place, and x'' = -100 x - 10 x'.
    let rate = 75.0_f32.sqrt();
    for time in [0.1_f32, 0.2, 0.3] {
        let behind = -0.2 * (-5.0 * time).exp() * ((rate * time).cos() + 5.0 / rate * (rate * time).sin());
        assert_at(actor.step(0.1).axis(1, Vec3::Z), Vec3::new(behind, 0.0, 1.0).normalize());
    }
}

/// Bones of one metre along +Y.
fn chain(bones: usize, keys: &str) -> Actor {
    let keys = format!("type = 'chain_ik', start = 'j0', end = 'j{bones}', target = 't', {keys}");
    controlled(&straight(bones + 1, Vec3::Y, &[]), &keys)
}

#[test]
fn a_chain_takes_64_steps_of_10_degrees_at_most() {
    assert_turned(chain(1, "iterations = 1").at(Vec3::X).rotation(0), z_turn(-10.0));
    assert_turned(chain(1, "max_step = 0.5").at(Vec3::X).rotation(0), z_turn(-32.0));
}

#[test]
fn a_chain_turns_its_tip_first() {
    for (keys, degrees) in [("", [0.0, -90.0]), (", from_tip = false", [-45.0, 0.0])] {
        let mut actor = chain(2, &format!("iterations = 1, max_step = 180{keys}"));
        actor.at([1.0, 1.0, 0.0]);
        (0..2).for_each(|joint| assert_turned(actor.rotation(joint), z_turn(degrees[joint])));
    }
}

#[test]
fn a_chain_stops_within_a_twentieth_of_a_millimetre() {
    // The first step leaves a gap of so many metres, which a second one would close.
    for (keys, gap, left) in [("", 4.8e-5, 4.8e-5), ("", 5.2e-5, 0.0), (", tolerance = 0.01", 9e-3, 9e-3)] {
        let target = Quat::from_rotation_z(1.0_f32.to_radians() + gap) * Vec3::Y;
        let found = chain(1, &format!("max_step = 1{keys}")).at(target).position(1).distance(target);
        assert!((found - left).abs() < 1e-6, "{gap} became {found}");
    }
}
