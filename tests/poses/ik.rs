//! Two-bone IK on limbs whose answers are known.

use crate::common::*;
use glam::{Quat, Vec3};
use throng::Transform;
use throng::asset::{Asset, Clip, Joint, Skeleton};

const REACH: &str = "output = 'still'
    parameters = { target = [0, 0, 0], w = 1.0 }
    [[controls]]
    type = 'two_bone_ik'
    start = 'shoulder'
    middle = 'elbow'
    end = 'hand'
    target = 'target'
    pole = [0, 0, 1]
    weight = 'w'";

/// A straight chain along +X, from each joint's name, x and rotation in model space.
fn chain(joints: &[(&str, f32, Quat)]) -> Asset {
    let joint = |(index, &(name, x, rotation)): (usize, &(&str, f32, Quat))| {
        let parent = index.checked_sub(1);
        let (from, undo) =
            parent.map_or((0.0, Quat::IDENTITY), |parent| (joints[parent].1, joints[parent].2.inverse()));
        let (translation, rotation) = ((undo * Vec3::X * (x - from)).into(), (undo * rotation).into());
        Joint::new(name, parent, Transform { translation, rotation, ..Transform::IDENTITY })
    };
    let mut asset = Asset::new(Skeleton::new(joints.iter().enumerate().map(joint).collect()).unwrap());
    asset.add_clip(Clip::new("still", 1.0)).unwrap();
    asset
}

fn arms() -> [Asset; 2] {
    let odd = [z_turn(-90.0) * y_turn(25.0), x_turn(130.0) * z_turn(40.0), y_turn(70.0)];
    [[Quat::IDENTITY; 3], odd].map(|[a, b, c]| chain(&[("shoulder", 0.0, a), ("elbow", 1.0, b), ("hand", 2.0, c)]))
}

#[test]
fn a_limb_bends_toward_the_pole_whatever_its_joints_axes() {
    for arm in arms() {
        let mut actor = Actor::new(&arm, REACH);
        assert_at(actor.set("target", [1.2, 0.0, 0.0]).step(0.1).position(1), [0.6, 0.0, 0.8]);
        assert_at(actor.position(2), [1.2, 0.0, 0.0]);
        assert_at(actor.set("target", [5.0, 0.0, 0.0]).step(0.1).position(1), [1.0, 0.0, 0.0]);
        assert_at(actor.position(2), [2.0, 0.0, 0.0]);
    }
}

#[test]
fn targets_at_the_start_along_the_pole_or_straight_behind_are_reached_with_whole_bones() {
    for arm in arms() {
        let mut actor = Actor::new(&arm, REACH);
        for target in [[0.0, 0.0, 0.0], [0.0, 0.0, 1.2], [-1.2, 0.0, 0.0]] {
            assert_near(actor.set("target", target).step(0.1).position(1).length(), 1.0);
            assert_near(actor.position(1).distance(actor.position(2)), 1.0);
            assert_at(actor.position(2), target);
        }
    }
}

#[test]
fn targets_nearly_at_the_start_or_nearly_straight_behind_are_reached() {
    for arm in arms() {
        let mut actor = Actor::new(&arm, REACH);
        for gap in (0..60).map(|step| 1e-6 * 1.2_f32.powi(step)) {
            for target in
                [[gap, 0.0, 0.0], [0.3 * gap, -gap, gap], (Vec3::new(-2.0, gap, gap).normalize() * 1.9999).into()]
            {
                assert_at(actor.set("target", target).step(0.1).position(2), target);
            }
        }
    }
}

#[test]
fn joints_in_between_ride_on_the_two_bones() {
    let joints = [("shoulder", 0.0, 10.0), ("upper", 0.4, 50.0), ("elbow", 1.0, 0.0), ("lower", 1.5, 80.0)];
    let joints = joints.into_iter().chain([("hand", 2.0, 0.0)]).map(|(name, x, degrees)| (name, x, y_turn(degrees)));
    let (between, half) = (chain(&joints.collect::<Vec<_>>()), 0.5_f32.sqrt());
    for (asset, [elbow, hand]) in [(&arms()[0], [1, 2]), (&between, [2, 4])] {
        let mut actor = Actor::new(asset, REACH);
        assert_at(actor.set("target", [2.0 * half, 0.0, 0.0]).step(0.1).position(elbow), [half, 0.0, half]);
        assert_at(actor.position(hand), [2.0 * half, 0.0, 0.0]);
    }
}

#[test]
fn ik_without_weight_keeps_the_bits_beside_a_neighbour_with_weight() {
    let [_, mut asset] = arms();
    let mut wave = turned("still", &[(0, x_turn(33.0)), (1, y_turn(71.0))]);
    for tracks in wave.joints.values_mut() {
        let from = tracks.rotation.as_ref().unwrap().values()[0];
        tracks.rotation = throng::asset::Track::linear([(0.0, from), (1.0, z_turn(50.0).into())]).ok();
    }
    asset.replace_clip(0, wave).unwrap();
    let inside =
        REACH.replace("'still'", "'arm'\nnodes.arm.clip = 'still'").replace("[[controls", "[[nodes.arm.controls");
    for text in [REACH, &inside] {
        let (mut bare, mut actor) = (Actor::new(&asset, "output = 'still'"), Actor::new(&asset, text));
        let neighbour = actor.set("w", 0.0).crowd.spawn();
        for _ in 0..20 {
            let bytes = |actor: &Actor, id| bytemuck::cast_slice::<_, u32>(actor.crowd.local(id).unwrap()).to_vec();
            [&mut bare, &mut actor].into_iter().for_each(|actor| _ = actor.step(0.043));
            assert_eq!(bytes(&actor, actor.id), bytes(&bare, bare.id));
            assert_ne!(bytes(&actor, neighbour), bytes(&bare, bare.id));
        }
    }
}

#[test]
fn one_characters_wild_input_reaches_neither_the_others_nor_its_own_later_frames() {
    let [_, mut asset] = arms();
    asset.add_clip(ramp("slide", 1.0)).and(asset.add_clip(ramp("glide", 0.7))).unwrap();
    let space = "{ type = 'blend_1d', x = 'mix', rate = 'speed', points = [{ at = 0, pose = 'slide' }, { at = 1, pose = 'glide' }] }";
    let text = REACH.replace("'still'", space).replace("w = 1.0", "w = 1.0, mix = 0.5, speed = 1.0");
    for name in ["mix", "speed", "target", "w"] {
        let value = |x: f32| if name == "target" { throng::Value::Vec3([x, 0.3, -x]) } else { x.into() };
        let [mut clean, mut wild] = [(); 2].map(|()| Actor::new(&asset, &text));
        let parameter = wild.graph.parameter(name).unwrap();
        for actor in [&mut clean, &mut wild] {
            for character in 1..17 {
                actor.id = actor.crowd.spawn();
                actor.set(name, value(character as f32 / 17.0));
            }
        }
        let (ids, mut last) = (Vec::from_iter(wild.crowd.characters()), Vec::new());
        for x in [f32::NAN, 0.5, f32::INFINITY, 0.5, 3e30, 0.5, -3e30, 0.5, 0.5] {
            assert_eq!(wild.crowd.set(ids[3], parameter, value(x)).is_ok(), x.is_finite());
            [&mut clean, &mut wild].into_iter().for_each(|actor| _ = actor.step(0.05));
            let bits = |actor: &Actor, place| {
                let id = actor.crowd.characters().nth(place).unwrap();
                bytemuck::cast_slice::<_, u32>(actor.crowd.skinning(id, 0).unwrap()).to_vec()
            };
            assert!((0..17).all(|place| place == 3 || bits(&clean, place) == bits(&wild, place)), "{name} = {x}");
            let own = bits(&wild, 3);
            assert!(own.iter().all(|&bits| f32::from_bits(bits).is_finite()), "{name} = {x}");
            assert!(x != 0.5 || own != last, "it stands still after {name} was wild");
            last = own;
        }
    }
}
