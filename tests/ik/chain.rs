//! Chains of eight bones.

use crate::common::dice::Dice;
use crate::common::*;
use crate::support::*;
use glam::{Quat, Vec3};
use throng::asset::Clip;

/// Two metres along +Y.
fn tentacle(keys: &str) -> Actor {
    let keys = format!("type = 'chain_ik', start = 'j0', end = 'j8', target = 't', {keys}");
    controlled(&straight(9, Vec3::Y * 0.25, &[]), &keys)
}

#[test]
fn a_chain_reaches_from_either_end_with_its_lengths_kept() {
    for from_tip in [true, false] {
        let (mut actor, mut dice) = (tentacle(&format!("from_tip = {from_tip}")), Dice::new(1));
        let along = [0.0, 0.3, 1.0, 1.5, 1.9, 1.99, 2.0, -1.0].map(|y| Vec3::Y * y);
        for target in along.into_iter().chain((0..200).map(|_| dice.direction() * dice.between(0.0, 2.0))) {
            assert_at(actor.at(target).position(8), target);
            (0..8).for_each(|joint| assert_near(actor.position(joint).distance(actor.position(joint + 1)), 0.25));
        }
    }
}

#[test]
fn no_joint_passes_its_limit() {
    let mut dice = Dice::new(2);
    for (given, limits) in
        [("20", [20.0; 8]), ("[0, 5, 10, 20, 40, 80, 120, 180]", [0., 5., 10., 20., 40., 80., 120., 180.])]
    {
        let mut actor = tentacle(&format!("max_angle = {given}"));
        for _ in 0..50 {
            actor.at(dice.direction() * dice.between(0.0, 3.0));
            (0..8).for_each(|k| assert!(degrees_apart(actor.rotation(k), Quat::IDENTITY) < limits[k] + 0.01));
        }
        for target in [[0.9, 1.5, 0.0], [0.0, 1.9, 0.0], [0.0, 1.999, 0.0], [0.3, 1.965, 0.1]] {
            assert_at(actor.at(target).position(8), target);
        }
    }
}

#[test]
fn one_iteration_turns_each_joint_by_one_step_at_most() {
    let mut actor = tentacle("iterations = 1, max_step = 5");
    actor.at([3.0, 0.0, 0.0]);
    (0..8).for_each(|joint| assert_turned(actor.rotation(joint), z_turn(-5.0)));
}

#[test]
fn weight_scales_each_joints_turn() {
    let mut actor = tentacle("iterations = 1, max_step = 6, weight = 0.5");
    actor.at([3.0, 0.0, 0.0]);
    (0..8).for_each(|joint| assert_turned(actor.rotation(joint), z_turn(-3.0)));
}

#[test]
fn two_chains_reach_one_target_or_point_at_it() {
    let names: Vec<String> = ["l", "r"].iter().flat_map(|side| (0..5).map(move |k| format!("{side}{k}"))).collect();
    let joint = |k: usize| {
        (names[k].as_str(), (!k.is_multiple_of(5)).then(|| k - 1), [if k < 5 { 0.3 } else { -0.3 }, 0.0, 0.0])
    };
    let asset = rig(&(0..10).map(joint).collect::<Vec<_>>(), [Clip::new("pose", 1.0)]);
    let [left, right] = ["l", "r"].map(|s| format!("type = 'chain_ik', start = '{s}0', end = '{s}4', target = 't'"));
    let (mut actor, near, far) =
        (Actor::new(&asset, &graph(&[&left, &right])), [0.1, 0.3, 0.8], Vec3::new(1.0, 2.0, 5.0));
    for start in [0, 5] {
        assert_at(actor.at(near).position(start + 4), near);
        let root = actor.at(far).position(start);
        assert!(actor.position(start + 4).distance(root + (far - root).normalize() * 1.2) < 1e-3);
    }
}

#[test]
fn a_target_that_moves_smoothly_moves_the_chain_smoothly() {
    ["from_tip = true", "max_angle = 25"].into_iter().for_each(moves_smoothly);
}

fn moves_smoothly(keys: &str) {
    let mut actor = tentacle(keys);
    let mut pose = |distance: f32| {
        actor.at(toward(20.0, 50.0) * distance);
        (0..9).map(|joint| actor.position(joint)).collect::<Vec<_>>()
    };
    let mut last = pose(1.0);
    for step in 1..1200 {
        let next = pose(1.0 + step as f32 * 0.001);
        // Two bones of a metre would move their elbow by 0.032 in the last millimetre.
        assert!(next.iter().zip(&last).all(|(a, b)| a.distance(*b) < 0.035), "{keys}: step {step}");
        last = next;
    }
}
