//! Seeded rigs and targets.

use crate::common::dice::Dice;
use crate::common::*;
use crate::support::*;
use glam::{Quat, Vec3};
use throng::model::GraphDef;
use throng::{Backend, Crowd, CrowdOptions, Graph, Output, Transform};

const SCALES: [[f32; 3]; 4] = [[1.0; 3], [2.0; 3], [1.5, 0.7, 1.1], [-1.0, 1.0, 1.0]];

#[test]
fn an_aim_meets_its_target_under_any_scale() {
    let mut dice = Dice::new(5);
    for round in 0..48 {
        let (forward, offset) = (dice.direction(), dice.direction() * 0.1);
        let options = ["upright = true", "chain = 3", "chain = 2, upright = true, smooth = 1e-4, max_angle = 180"];
        let keys = format!("type = 'aim', joint = 'j3', target = 't', forward = {forward}, offset = {offset}");
        let mut actor =
            controlled(&random_rig(&mut dice, 4, SCALES[round % 4]), &format!("{keys}, {}", options[round % 3]));
        for _ in 0..10 {
            let target = dice.direction() * dice.between(4.0, 6.0);
            assert_near(actor.at(target).miss(3, offset, forward, target), 0.0);
        }
    }
}

#[test]
fn a_limb_and_a_chain_reach_what_some_pose_of_theirs_reaches() {
    let mut dice = Dice::new(6);
    for round in 0..80 {
        let asset = random_rig(&mut dice, 6, SCALES[round % 4]);
        let mut plain = Actor::new(&asset, "output = 'pose'");
        let base = plain.step(0.1).matrix(0);
        let limb = "type = 'two_bone_ik', start = 'j1', middle = 'j2', end = 'j3', pole_target = [1, 2, 3], twist = 40, \
            end_rotation = 'model'";
        for (keys, end) in [(limb, 3), ("type = 'chain_ik', start = 'j1', end = 'j5'", 5)] {
            let mut actor = controlled(&asset, &format!("{keys}, target = 't'"));
            // As far from the start as the end is, in the space above the start.
            let [start, tip] = [1, end].map(|joint| base.inverse().transform_point3(plain.matrix(joint).translation));
            let target = start + dice.direction().as_dvec3() * start.distance(tip);
            let target = base.transform_point3(target).as_vec3();
            assert_at(actor.at(target).position(end), target);
        }
    }
}

#[test]
fn a_chain_reaches_what_some_pose_within_its_limits_reaches() {
    let mut dice = Dice::new(11);
    for round in 0..120 {
        let (asset, limit) = (random_rig(&mut dice, 7, SCALES[round % 4]), [15.0, 30.0, 60.0][round % 3]);
        let rests: Vec<Transform> = asset.skeleton().joints().iter().map(|joint| joint.rest).collect();
        let pose: Vec<_> = (1..6)
            .map(|joint| (joint, Quat::from_array(rests[joint].rotation) * dice.turn(f32::to_radians(limit))))
            .collect();
        let target = Actor::new(&string(rests.clone(), &pose), "output = 'pose'").step(0.1).position(6);
        let keys = format!("type = 'chain_ik', start = 'j1', end = 'j6', target = 't', max_angle = {limit}");
        assert_at(controlled(&string(rests, &[]), &keys).at(target).position(6), target);
    }
}

#[test]
fn an_aim_never_passes_its_limits() {
    let mut dice = Dice::new(7);
    for round in 0..60 {
        let [cone, left, right, pitch, roll] = [170.0, 170.0, 170.0, 80.0, 40.0].map(|most| dice.between(0.0, most));
        let limits = format!(
            "max_angle = {cone}, yaw_limits = [{}, {right}], pitch_limits = {pitch}, roll_limits = {roll}",
            -left
        );
        let options =
            ["upright = true", "chain = 3, offset = [0.1, 0.1, 0.1]", "chain = 2, smooth = 0.02, dead_zone = 4"];
        let asset = straight(
            3,
            Vec3::Y * 0.2,
            &[0, 1, 2]
                .map(|joint| (joint, dice.turn(if round % 3 == 1 || joint == 2 { 40_f32.to_radians() } else { 0.0 }))),
        );
        let mut actor =
            controlled(&asset, &format!("type = 'aim', joint = 'j2', target = 't', {limits}, {}", options[round % 3]));
        for _ in 0..30 {
            actor.at(dice.direction() * dice.between(0.0, 3.0));
            let (y, x, z) = actor.model_rotation(2).to_euler(glam::EulerRot::YXZ);
            let ([y, x, z], slack) = ([y, x, z].map(f32::to_degrees), 0.01);
            assert!(degrees_between(actor.axis(2, Vec3::Z), Vec3::Z) < cone + slack, "{limits}");
            assert!(y < left + slack && -y < right + slack, "{limits}: yaw {}", -y);
            assert!(x.abs() < pitch + slack && z.abs() < roll + slack, "{limits}: pitch {x}, roll {z}");
        }
    }
}

#[test]
fn a_single_joint_keeps_to_ranges_that_end_at_nothing_or_at_half_a_turn() {
    for (range, asked, expected) in
        [("[0, 180]", 0.0, 0.0), ("[0, 180]", 179.0, 179.0), ("[0, 180]", -20.0, 0.0), ("0", 180.0, 0.0)]
    {
        let keys = format!("type = 'aim', joint = 'j0', target = 't', yaw_limits = {range}");
        let mut actor = controlled(&straight(1, Vec3::ZERO, &[(0, y_turn(50.0))]), &keys);
        assert_at(actor.at(toward(asked, 0.0)).axis(0, Vec3::Z), toward(expected, 0.0));
    }
}

#[test]
fn a_target_that_moves_smoothly_moves_an_aim_smoothly_across_its_limits() {
    let keys = "type = 'aim', joint = 'j2', target = 't', chain = 3, upright = true, offset = [0.03, 0.1, 0.1]";
    let mut actor = controlled(&straight(3, Vec3::Y * 0.1, &[]), &format!("{keys}, max_angle = 60, pitch_limits = 25"));
    let path = |step: i32| toward(step as f32 * 0.25, 40.0 * (step as f32 * 0.005).sin()) * 3.0;
    let mut last = actor.at(path(-400)).model_rotation(2);
    for step in -399..400 {
        let next = actor.at(path(step)).model_rotation(2);
        assert!(degrees_apart(last, next) < 0.5, "step {step}");
        last = next;
    }
}

/// Every option of every control. `w` and `x` say which run.
fn everything() -> String {
    graph(&[
        "type = 'aim', joint = 'j4', target = 't', chain = 3, upright = true, offset = [0.1, 0.1, 0], max_angle = 100, \
         yaw_limits = 70, pitch_limits = 30, roll_limits = 5, smooth = 0.1, dead_zone = 2, beyond_limit = 'fade', spring = {}, weight = 'w'",
        "type = 'aim', joint = ['j1', 'j5'], direction = 't', weight = 'x'",
        "type = 'chain_ik', start = 'j1', end = 'j5', target = 't', max_angle = 90, weight = '1 - x'",
        "type = 'chain_ik', start = 'j2', end = 'j5', target = 't', from_tip = false, max_step = 9, weight = 'w'",
        "type = 'two_bone_ik', start = 'j1', middle = 'j2', end = 'j4', target = 't', twist = 't.x', \
         pole_target = 'vec3(t.z, t.y, t.x)', soften = 't.y', align = true, rotation = 'euler(t)', weight = 'x'",
        "type = 'joint', joint = 'j2', copy_rotation = 'j5', amplify = 2, add_rotation = 'euler(t)', space = 'j3', \
         axes = 'xy', max_angle = 40, weight = 'x'",
        "type = 'twist', joint = 'j3', source = 'j5', weight = 'x'",
    ])
}

#[test]
fn degenerate_rigs_and_targets_give_whole_rotations() {
    let flat = string([Transform { scale: [0.0; 3], ..Transform::from_translation([0.0, 1.0, 0.0]) }; 6], &[]);
    for asset in
        [straight(6, Vec3::ZERO, &[]), straight(6, Vec3::Y, &[]), flat, random_rig(&mut Dice::new(8), 6, [1e-4; 3])]
    {
        let mut actor = Actor::new(&asset, &everything());
        for target in [Vec3::ZERO, Vec3::Y, Vec3::Y * 4.0, -Vec3::Y, -Vec3::Z, Vec3::splat(3e30), Vec3::splat(1e-30)] {
            actor.set("x", 0.5).at(target);
            (0..6).for_each(|joint| assert_near(actor.rotation(joint).length(), 1.0));
        }
    }
}

#[test]
fn a_character_has_the_same_bits_alone_and_in_mixed_batches_on_every_back_end() {
    let graph =
        Graph::compile(&GraphDef::parse(&everything()).unwrap(), &random_rig(&mut Dice::new(9), 6, SCALES[2])).unwrap();
    let bits = |backend: Backend, characters: &[u8]| -> Vec<Vec<u32>> {
        let options = CrowdOptions::default().backend(backend).threads(1).outputs([Output::Model]);
        let mut crowd = Crowd::with_options(&graph, options).unwrap();
        let ids: Vec<_> = characters.iter().map(|_| crowd.spawn()).collect();
        for frame in 0..3 {
            for (&id, &number) in ids.iter().zip(characters) {
                let target = Dice::new(u64::from(number) * 7919 + frame).direction() * 0.7;
                crowd.set(id, graph.parameter("t").unwrap(), target.to_array()).unwrap();
                crowd.set(id, graph.parameter("w").unwrap(), f32::from(number % 2)).unwrap();
                crowd.set(id, graph.parameter("x").unwrap(), f32::from(number % 3) / 2.0).unwrap();
            }
            crowd.update(0.03).unwrap();
        }
        ids.iter().map(|&id| crowd.model(id).unwrap().iter().flat_map(|m| m.0.map(f32::to_bits)).collect()).collect()
    };
    let (all, portable): (Vec<u8>, _) = ((0..35).collect(), Backend::from_name("portable").unwrap());
    let alone: Vec<_> = all.iter().flat_map(|&number| bits(portable, &[number])).collect();
    for backend in Backend::available() {
        assert!(bits(backend, &all) == alone, "{}", backend.name());
    }
}

#[test]
fn controls_inside_the_graph_do_what_they_do_after_it() {
    let (asset, after) = (random_rig(&mut Dice::new(10), 6, SCALES[1]), everything());
    let inside = after.replace("output = 'pose'", "output = { type = 'blend', inputs = [{ pose = 'inner' }] }");
    let inside = inside.replace("controls =", "nodes.inner.clip = 'pose'\nnodes.inner.controls =");
    let [mut after, mut inside] = [after, inside].map(|text| Actor::new(&asset, &text));
    for actor in [&mut after, &mut inside] {
        actor.set("x", 0.5).at([0.4, 0.9, 2.0]);
    }
    (0..6).for_each(|joint| assert_turned(inside.rotation(joint), after.rotation(joint)));
}
