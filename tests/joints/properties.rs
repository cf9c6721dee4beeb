//! What holds for any rig and any input.

use crate::*;
use glam::{DAffine3, DQuat, DVec3, EulerRot, Vec3};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use throng::asset::{Joint, Skeleton};
use throng::{Backend, Crowd, CrowdOptions, Output, Transform};

pub fn config() -> Config {
    Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn vector(most: f64) -> impl Strategy<Value = DVec3> {
    [-most..most, -most..most, -most..most].prop_map(DVec3::from)
}

fn rotation() -> impl Strategy<Value = DQuat> {
    vector(1.7).prop_map(DQuat::from_scaled_axis)
}

/// A chain `a`, `b`, `c` with turned and scaled joints, and how the clip `pose` turns them.
fn chain() -> impl Strategy<Value = (Asset, Vec<Transform>)> {
    prop::collection::vec((vector(1.0), rotation(), 0.5..2.0_f32, rotation()), 3).prop_map(|links| {
        let (mut joints, mut posed) = (Vec::new(), Vec::new());
        for (index, (place, rest, scale, turn)) in links.into_iter().enumerate() {
            let (translation, rotation) = (place.as_vec3().into(), rest.as_quat().to_array());
            let rest = Transform { translation, rotation, scale: [scale; 3] };
            joints.push(Joint::new(["a", "b", "c"][index], index.checked_sub(1), rest));
            posed.push(Transform { rotation: turn.as_quat().to_array(), ..rest });
        }
        let mut asset = Asset::new(Skeleton::new(joints).unwrap());
        let turns: Vec<_> = posed.iter().map(|local| Quat::from_array(local.rotation)).enumerate().collect();
        asset.add_clip(turned("pose", &turns)).unwrap();
        (asset, posed)
    })
}

fn turn_of(matrix: DAffine3) -> DQuat {
    matrix.to_scale_rotation_translation().1.normalize()
}

/// A share of the way from one rotation to another, at an even speed.
fn toward(from: DQuat, to: DQuat, share: f64) -> Quat {
    let turn = to * from.inverse();
    (DQuat::from_scaled_axis(if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis() * share) * from).as_quat()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_edit_in_any_space_agrees_with_matrices(
        (asset, posed) in chain(), point in vector(2.0), turn in rotation(), weight in 0.01..1.0_f64, adds: bool,
    ) {
        let skeleton = asset.skeleton();
        let (rest, now) = (skeleton.to_model(|joint| skeleton.joints()[joint].rest), skeleton.to_model(|joint| posed[joint]));
        let carried = now[1] * rest[1].inverse() * DAffine3::from_translation(rest[2].translation);
        for (name, space) in [("rest", carried), ("model", DAffine3::IDENTITY), ("a", now[0]), ("parent", now[1]), ("self", now[2])] {
            let verb = if adds { "add" } else { "set" };
            let values = format!("{verb}_translation = {point}, {verb}_rotation = {turn}, weight = {weight}");
            let mut actor = Actor::new(&asset, &graph("", &format!("{{ type = 'joint', joint = 'c', space = '{name}', {values} }}")));
            let (place, frame) = (now[2].translation, turn_of(space));
            let wanted = if adds { place + space.transform_vector3(point) } else { space.transform_point3(point) };
            assert_at(actor.step(0.1).position(2), place.lerp(wanted, weight).as_vec3());
            let zero = if name == "rest" { turn_of(rest[2]) } else { DQuat::IDENTITY };
            let wanted = frame * turn * if adds { frame.inverse() * turn_of(now[2]) } else { zero };
            assert_turned(actor.rotation(2), toward(posed[2].to_quat(), turn_of(now[1]).inverse() * wanted, weight));
        }
    }

    #[test]
    fn chosen_angles_agree_with_euler_angles((asset, posed) in chain(), turn in rotation(), chosen in 1..7_usize) {
        let axes: String = "yxz".chars().enumerate().filter(|(bit, _)| chosen >> bit & 1 == 1).map(|axis| axis.1).collect();
        let control = format!("{{ type = 'joint', joint = 'c', space = 'model', set_rotation = {turn}, axes = '{axes}' }}");
        let now = asset.skeleton().to_model(|joint| posed[joint]);
        let both = [turn_of(now[2]), turn].map(|turn| <[f64; 3]>::from(turn.to_euler(EulerRot::YXZ)));
        prop_assume!(both.iter().all(|angles| angles[1].abs() < 1.5));
        let [y, x, z] = [0, 1, 2].map(|bit| both[chosen >> bit & 1][bit]);
        let expected = turn_of(now[1]).inverse() * DQuat::from_euler(EulerRot::YXZ, y, x, z);
        assert_turned(Actor::new(&asset, &graph("", &control)).step(0.1).rotation(2), expected.as_quat());
    }

    #[test]
    fn a_twist_agrees_with_the_swing_and_twist_of_its_source((asset, posed) in chain(), factor in -1.0..1.0_f64) {
        let (rest, control) = (asset.skeleton().joints()[2].rest, format!("{{ type = 'twist', joint = 'b', source = 'c', factor = {factor} }}"));
        let (bone, departure) = (rest.to_affine().translation.normalize(), posed[2].to_quat() * rest.to_quat().inverse());
        let twist = DQuat::from_rotation_arc(bone, departure * bone).inverse() * departure;
        prop_assume!(twist.w.abs() > 0.05 && (departure * bone).dot(bone) > -0.95);
        let mut actor = Actor::new(&asset, &graph("", &control));
        assert_turned(actor.step(0.1).rotation(1), posed[1].to_quat().as_quat() * toward(DQuat::IDENTITY, twist, factor));
        assert_at(actor.position(2), asset.skeleton().to_model(|joint| posed[joint])[2].translation.as_vec3());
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
            if skeleton.find(name).unwrap() != parent {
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
    let (all, portable): (Vec<u8>, _) = ((0..37).collect(), Backend::named("portable").unwrap());
    let alone: Vec<_> = all.iter().flat_map(|&number| bits(portable, &[number])).collect();
    for backend in Backend::available() {
        assert!(bits(backend, &all) == alone, "{}", backend.name());
    }
}
