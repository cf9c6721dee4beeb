//! What holds for any rig and any input.

use crate::*;
use glam::Vec3;
use proptest::test_runner::{Config, RngSeed};
use throng::asset::Skeleton;
use throng::{Backend, Crowd, CrowdOptions, Output};

pub fn config() -> Config {
    Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The arm with a scale on each of some joints.
fn scaled(scales: &[(usize, [f32; 3])], pose: &[(usize, Quat)]) -> Asset {
    let mut joints = body(&[]).skeleton().joints().to_vec();
    scales.iter().for_each(|&(joint, scale)| joints[joint].rest.scale = scale);
    joints[SPINE].rest.rotation = z_turn(30.0).into();
    let mut asset = Asset::new(Skeleton::new(joints).unwrap());
    asset.add_clip(turned("pose", pose)).unwrap();
    asset
}

fn axis(actor: &Actor, joint: usize, index: usize) -> Vec3 {
    Vec3::from(actor.crowd.model(actor.id).unwrap()[joint].column(index)).normalize()
}

#[test]
fn under_a_mirror_a_joint_takes_the_up_and_forward_axes_that_it_is_given() {
    for scale in [[-1.0, 1.0, 1.0], [1.0, -1.0, 1.0], [1.0, 1.0, -1.0], [-2.0; 3], [-1.0, -1.0, 1.0]] {
        let (turn, asset) = (x_turn(40.0), scaled(&[(SPINE, scale)], &[(PROP, x_turn(40.0))]));
        for keys in ["set_rotation = 'euler(40, 0, 0)', space = 'model'", "copy_rotation = 'prop'"] {
            let mut actor = Actor::new(&asset, &graph("", &format!("{{ type = 'joint', joint = 'hand', {keys} }}")));
            assert_at(axis(actor.step(0.1), HAND, 1), turn * Vec3::Y);
            assert_at(axis(&actor, HAND, 2), turn * Vec3::Z);
        }
        for space in ["parent", "spine"] {
            let control =
                format!("{{ type = 'joint', joint = 'arm', set_rotation = 'euler(0, 25, 0)', space = '{space}' }}");
            assert_turned(Actor::new(&asset, &graph("", &control)).step(0.1).rotation(ARM), y_turn(25.0));
        }
    }
}

#[test]
fn a_twist_stays_on_the_bone_and_leaves_its_source_under_mirrors_and_stretches() {
    for scales in [(0, [1.5, 0.7, 1.1]), (0, [-1.0, 1.0, 1.0]), (ARM, [1.0, -1.0, 1.0]), (ARM, [-2.0, 1.0, 1.0])] {
        let asset = scaled(&[scales], &[(HAND, x_turn(80.0))]);
        let [mut plain, mut actor] = ["", "{ type = 'twist', joint = 'arm', source = 'hand' }"]
            .map(|control| Actor::new(&asset, &graph("", control)));
        assert_at(actor.step(0.1).position(HAND), plain.step(0.1).position(HAND));
        (0..3).for_each(|index| assert_at(axis(&actor, HAND, index), axis(&plain, HAND, index)));
        assert_turned(actor.rotation(HAND), x_turn(40.0));
    }
}

#[test]
fn the_models_axes_hold_on_every_joint_of_real_rigs() {
    for file in ["assets/gltf/RobotExpressive.glb", "assets/gltf/Fox.glb"] {
        let Some(path) = shared(file) else { return };
        let asset = throng::import::load(path, &Default::default()).unwrap().asset;
        let skeleton = asset.skeleton();
        let rest = skeleton.to_model(|joint| skeleton.joints()[joint].rest);
        for (child, joint) in skeleton.joints().iter().enumerate().step_by(3) {
            let Some(parent) = joint.parent else { continue };
            let name = &skeleton.joints()[parent].name;
            if skeleton.find_joint(name).unwrap() != parent {
                continue;
            }
            let text = format!(
                "output = {{ type = 'blend', inputs = [] }}
                controls = [{{ type = 'turret', joint = '{name}', yaw = 90 }}, {{ type = 'joint', joint = '{name}', add_translation = [0, 0.5, 0] }}]"
            );
            let [pivot, place] = [parent, child].map(|joint| rest[joint].translation.as_vec3());
            let expected = pivot + Vec3::Y * 0.5 + y_turn(-90.0) * (place - pivot);
            let found = Actor::new(&asset, &text).step(1.0).position(child);
            assert!(found.distance(expected) < 1e-4 * expected.length().max(1.0), "{name}: {found} is not {expected}");
        }
    }
}

#[test]
fn a_character_has_the_same_bits_alone_and_in_mixed_batches_on_every_back_end() {
    let controls = "
        { type = 'joint', joint = ['spine', 'arm'], amplify = '1 + a', add_rotation = 'euler(40 * a, 9, 70 * a)', max_angle = 50, weight = 'a' },
        { type = 'joint', joint = 'prop', copy_translation = 'hand', copy_rotation = 'hand', axes = 'xy', max_distance = 1, scale = 'b', weight = 'b' },
        { type = 'twist', joint = 'arm', source = 'hand', weight = 'c' },
        { type = 'turret', joint = 'root', yaw = '99 * a', pitch = '20 * b' }";
    let graph = actor(&[(HAND, x_turn(70.0)), (ARM, y_turn(30.0))], "a = 0.0, b = 0.0, c = 0.0", controls).graph;
    let bits = |backend, characters: &[u8]| -> Vec<Vec<u32>> {
        let options = CrowdOptions::default().backend(backend).threads(1).outputs([Output::Model]);
        let mut crowd = Crowd::with_options(&graph, options).unwrap();
        let ids: Vec<_> = characters.iter().map(|_| crowd.spawn()).collect();
        for (&id, &number) in ids.iter().zip(characters) {
            for (bit, name) in [(1, "a"), (2, "b"), (4, "c")] {
                let value = if number & bit == 0 { 0.0 } else { f32::from(number) / 37.0 };
                crowd.set(id, graph.parameter(name).unwrap(), value).unwrap();
            }
        }
        crowd.update(0.7).unwrap();
        ids.iter()
            .map(|&id| crowd.model(id).unwrap().iter().flat_map(|matrix| matrix.0.map(f32::to_bits)).collect())
            .collect()
    };
    let (all, portable): (Vec<u8>, _) = ((0..37).collect(), Backend::from_name("portable").unwrap());
    let alone: Vec<_> = all.iter().flat_map(|&number| bits(portable, &[number])).collect();
    for backend in Backend::available() {
        assert!(bits(backend, &all) == alone, "{}", backend.name());
    }
}
