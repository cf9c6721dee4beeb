//! Seeded rigs and targets.

use crate::common::*;
use crate::support::*;
use glam::{DAffine3, DQuat, DVec3, Vec3};
use throng::asset::Asset;
use throng::model::GraphDef;
use throng::{Backend, Crowd, CrowdOptions, Graph, Output, Transform};

const SCALES: [[f32; 3]; 4] = [[1.0; 3], [2.0; 3], [1.5, 0.7, 1.1], [-1.0, 1.0, 1.0]];

/// A string of joints in f64, which is turned in model space.
struct Reference(Vec<DAffine3>);

impl Reference {
    fn of(asset: &Asset) -> Self {
        let mut actor = Actor::new(asset, "output = 'pose'");
        actor.step(0.1);
        Self((0..asset.skeleton().joints().len()).map(|joint| actor.matrix(joint)).collect())
    }

    fn place(&self, joint: usize) -> DVec3 {
        self.0[joint].translation
    }

    fn turn(&mut self, joint: usize, turn: DQuat) {
        let about = DAffine3::from_rotation_translation(turn, self.place(joint) - turn * self.place(joint));
        self.0[joint..].iter_mut().for_each(|matrix| *matrix = about * *matrix);
    }

    #[track_caller]
    fn assert_is(&self, actor: &Actor) {
        for (joint, expected) in self.0.iter().enumerate() {
            assert!(actor.matrix(joint).abs_diff_eq(*expected, 2e-4), "{} is not {expected}", actor.matrix(joint));
        }
    }
}

#[test]
fn an_aim_agrees_with_turns_in_model_space() {
    let (mut dice, eye) = (Dice(3), DVec3::new(0.05, 0.02, 0.1));
    for round in 0..40 {
        let asset = dice.rig(5, SCALES[round % 2]);
        let keys = "type = 'aim', joint = 'j4', target = 't', forward = [0, 1, 0], offset = [0.05, 0.02, 0.1]";
        let mut actor = controlled(&asset, &format!("{keys}, chain = 3, share = [0.3, 0.6]"));
        let (mut reference, target) = (Reference::of(&asset), dice.direction() * 8.0);
        for (joint, share) in [(4, 0.3), (3, 0.6), (2, 1.0)] {
            let (pivot, head) = (reference.place(joint), reference.0[4]);
            let (from, along, to) =
                (head.transform_point3(eye) - pivot, head.y_axis.normalize(), target.as_dvec3() - pivot);
            let ahead =
                (from.dot(along).powi(2) + to.length_squared() - from.length_squared()).sqrt() - from.dot(along);
            reference.turn(joint, DQuat::IDENTITY.lerp(arc(from + along * ahead, to), share));
        }
        reference.assert_is(actor.at(target));
    }
}

#[test]
fn a_chain_agrees_with_turns_in_model_space() {
    let mut dice = Dice(4);
    for round in 0..40 {
        let (asset, from_tip) = (dice.rig(6, SCALES[round % 2]), round % 4 < 2);
        let keys = "type = 'chain_ik', start = 'j1', end = 'j5', target = 't', iterations = 3, max_step = 15";
        let mut actor = controlled(&asset, &format!("{keys}, tolerance = 0, from_tip = {from_tip}"));
        let (mut reference, target) = (Reference::of(&asset), dice.direction());
        for joint in [if from_tip { [4, 3, 2, 1] } else { [1, 2, 3, 4] }; 3].concat() {
            let pivot = reference.place(joint);
            let turn = arc(reference.place(5) - pivot, target.as_dvec3() - pivot).to_scaled_axis();
            reference.turn(joint, DQuat::from_scaled_axis(turn.clamp_length_max(15.0_f64.to_radians())));
        }
        reference.assert_is(actor.at(target));
    }
}

#[test]
fn an_aim_meets_its_target_under_any_scale() {
    let mut dice = Dice(5);
    for round in 0..48 {
        let (forward, offset) = (dice.direction(), dice.direction() * 0.1);
        let options = ["upright = true", "chain = 3", "chain = 2, upright = true, smooth = 1e-4, max_angle = 180"];
        let keys = format!("type = 'aim', joint = 'j3', target = 't', forward = {forward}, offset = {offset}");
        let mut actor = controlled(&dice.rig(4, SCALES[round % 4]), &format!("{keys}, {}", options[round % 3]));
        for _ in 0..10 {
            let target = dice.direction() * dice.between(4.0, 6.0);
            assert_near(actor.at(target).miss(3, offset, forward, target), 0.0);
        }
    }
}

#[test]
fn a_limb_and_a_chain_reach_what_some_pose_of_theirs_reaches() {
    let mut dice = Dice(6);
    for round in 0..80 {
        let asset = dice.rig(6, SCALES[round % 4]);
        let reference = Reference::of(&asset);
        let limb = "type = 'two_bone_ik', start = 'j1', middle = 'j2', end = 'j3', pole_target = [1, 2, 3], twist = 40, \
            end_rotation = 'model'";
        for (keys, end) in [(limb, 3), ("type = 'chain_ik', start = 'j1', end = 'j5'", 5)] {
            let mut actor = controlled(&asset, &format!("{keys}, target = 't'"));
            // As far from the start as the end is, in the space above the start.
            let [start, tip] = [1, end].map(|joint| reference.0[0].inverse().transform_point3(reference.place(joint)));
            let target = start + dice.direction().as_dvec3() * start.distance(tip);
            let target = reference.0[0].transform_point3(target).as_vec3();
            assert_at(actor.at(target).position(end), target);
        }
    }
}

#[test]
fn an_aim_never_passes_its_limits() {
    let mut dice = Dice(7);
    for round in 0..60 {
        let [cone, left, right, pitch, roll] = [170.0, 170.0, 170.0, 80.0, 40.0].map(|most| dice.between(0.0, most));
        let limits = format!("max_angle = {cone}, yaw = [{}, {right}], pitch = {pitch}, roll = {roll}", -left);
        let options =
            ["upright = true", "chain = 3, offset = [0.1, 0.1, 0.1]", "chain = 2, smooth = 0.02, dead_zone = 4"];
        let asset = straight(
            3,
            Vec3::Y * 0.2,
            &[0, 1, 2].map(|joint| (joint, dice.turn(if round % 3 == 1 || joint == 2 { 40.0 } else { 0.0 }))),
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
fn a_target_that_moves_smoothly_moves_an_aim_smoothly_across_its_limits() {
    let keys = "type = 'aim', joint = 'j2', target = 't', chain = 3, upright = true, offset = [0.03, 0.1, 0.1]";
    let mut actor = controlled(&straight(3, Vec3::Y * 0.1, &[]), &format!("{keys}, max_angle = 60, pitch = 25"));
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
         yaw = 70, pitch = 30, roll = 5, smooth = 0.1, dead_zone = 2, beyond_limit = 'fade', spring = {}, weight = 'w'",
        "type = 'aim', joints = ['j1', 'j5'], direction = 't', weight = 'x'",
        "type = 'chain_ik', start = 'j1', end = 'j5', target = 't', max_angle = 90, weight = '1 - x'",
        "type = 'chain_ik', start = 'j2', end = 'j5', target = 't', from_tip = false, max_step = 9, weight = 'w'",
        "type = 'two_bone_ik', start = 'j1', middle = 'j2', end = 'j4', target = 't', twist = 't.x', \
         pole_target = 'vec3(t.z, t.y, t.x)', soften = 't.y', align = true, rotation = 'euler(t)', weight = 'x'",
    ])
}

#[test]
fn degenerate_rigs_and_targets_give_whole_rotations() {
    let flat = string([Transform { scale: [0.0; 3], ..Transform::from_translation([0.0, 1.0, 0.0]) }; 6], &[]);
    for asset in [straight(6, Vec3::ZERO, &[]), straight(6, Vec3::Y, &[]), flat, Dice(8).rig(6, [1e-4; 3])] {
        let mut actor = Actor::new(&asset, &everything());
        for target in [Vec3::ZERO, Vec3::Y, Vec3::Y * 4.0, -Vec3::Y, -Vec3::Z, Vec3::splat(3e30), Vec3::splat(1e-30)] {
            actor.set("x", 0.5).at(target);
            (0..6).for_each(|joint| assert_near(actor.rotation(joint).length(), 1.0));
        }
    }
}

#[test]
fn a_character_has_the_same_bits_alone_and_in_mixed_batches_on_every_back_end() {
    let graph = Graph::compile(&GraphDef::parse(&everything()).unwrap(), &Dice(9).rig(6, SCALES[2])).unwrap();
    let bits = |backend: Backend, characters: &[u8]| -> Vec<Vec<u32>> {
        let options = CrowdOptions::default().backend(backend).threads(1).outputs([Output::Model]);
        let mut crowd = Crowd::with_options(&graph, options).unwrap();
        let ids: Vec<_> = characters.iter().map(|_| crowd.spawn()).collect();
        for frame in 0..3 {
            for (&id, &number) in ids.iter().zip(characters) {
                let target = Dice(u64::from(number) * 7919 + frame).direction() * 0.7;
                crowd.set(id, graph.parameter("t").unwrap(), target.to_array()).unwrap();
                crowd.set(id, graph.parameter("w").unwrap(), f32::from(number % 2)).unwrap();
                crowd.set(id, graph.parameter("x").unwrap(), f32::from(number % 3) / 2.0).unwrap();
            }
            crowd.update(0.03).unwrap();
        }
        ids.iter().map(|&id| crowd.model(id).unwrap().iter().flat_map(|m| m.0.map(f32::to_bits)).collect()).collect()
    };
    let (all, portable): (Vec<u8>, _) = ((0..35).collect(), Backend::named("portable").unwrap());
    let alone: Vec<_> = all.iter().flat_map(|&number| bits(portable, &[number])).collect();
    for backend in Backend::available() {
        assert!(bits(backend, &all) == alone, "{}", backend.name());
    }
}

#[test]
fn controls_inside_the_graph_do_what_they_do_after_it() {
    let (asset, after) = (Dice(10).rig(6, SCALES[1]), everything());
    let inside = after.replace("output = 'pose'", "output = { type = 'blend', inputs = [{ pose = 'inner' }] }");
    let inside = inside.replace("controls =", "nodes.inner.clip = 'pose'\nnodes.inner.controls =");
    let [mut after, mut inside] = [after, inside].map(|text| Actor::new(&asset, &text));
    for actor in [&mut after, &mut inside] {
        actor.set("x", 0.5).at([0.4, 0.9, 2.0]);
    }
    (0..6).for_each(|joint| assert_turned(inside.rotation(joint), after.rotation(joint)));
}
