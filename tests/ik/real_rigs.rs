//! Rigs with turned and scaled parents, with no axis given.

use crate::common::*;
use crate::support::*;
use glam::{DVec3, Quat, Vec3};
use throng::asset::Asset;

fn load(path: &str) -> Option<Asset> {
    shared(&format!("assets/{path}")).map(|path| throng::import::load(path, &Default::default()).unwrap().asset)
}

#[test]
fn heads_face_their_targets_and_chains_reach_theirs() {
    let rigs = [
        ("gltf/RobotExpressive.glb", "Walking", "Head", ["ShoulderL", "Palm2L"]),
        ("gltf/Fox.glb", "Walk", "b_Head_05", ["b_LeftLeg01_015", "b_LeftFoot02_018"]),
    ];
    for (path, clip, head, [start, end]) in rigs {
        let Some(asset) = load(path) else { return };
        let skeleton = asset.skeleton();
        let play = |keys: &str| Actor::new(&asset, &graph(&[keys]).replace("'pose'", &format!("'{clip}'")));
        let mut actor = play(&format!("type = 'aim', joint = '{head}', target = 't', chain = 2, upright = true"));
        let head = skeleton.find_joint(head).unwrap();
        let rest = skeleton.to_model(|joint| skeleton.joints()[joint].rest)[head];
        let [left, forward] = [DVec3::X, DVec3::Z].map(|axis| rest.inverse().transform_vector3(axis).as_vec3());
        let target = toward(35.0, 20.0) * rest.translation.length() as f32 * 4.0;
        actor.step(0.3).at(target);
        assert!(degrees_between(actor.axis(head, forward), target - actor.position(head)) < 0.01, "{path}");
        assert_near(actor.axis(head, left).y, 0.0);

        let mut actor =
            play(&format!("type = 'chain_ik', start = '{start}', end = '{end}', target = 't', weight = 'w'"));
        actor.set("w", 0.0).step(0.3);
        let [start, end] = [start, end].map(|name| skeleton.find_joint(name).unwrap());
        let span: Vec3 = actor.position(end) - actor.position(start);
        let target = actor.position(start) + x_turn(-30.0) * span * 0.8;
        let missed = actor.set("w", 1.0).at(target).position(end).distance(target);
        assert!(missed < 1e-4, "{path}: {missed}");
    }
}

#[test]
fn limbs_reach_their_targets_and_bend_the_way_that_they_are_animated() {
    let rigs = [
        ("gltf/RobotExpressive.glb", "Walking", ["UpperArmL", "LowerArmL", "Palm2L"]),
        ("gltf/Fox.glb", "Walk", ["b_LeftLeg01_015", "b_LeftLeg02_016", "b_LeftFoot01_017"]),
        ("gltf/Fox.glb", "Walk", ["b_RightUpperArm_06", "b_RightForeArm_07", "b_RightHand_08"]),
    ];
    for (path, clip, names @ [start, middle, end]) in rigs {
        let Some(asset) = load(path) else { return };
        let limb = format!("type = 'two_bone_ik', start = '{start}', middle = '{middle}', end = '{end}', target = 't'");
        let text = graph(&[&format!("{limb}, weight = 'w'")])
            .replace("'pose'", &format!("{{ clip = '{clip}', rate = 0, start_phase = 0.3 }}"));
        let (mut actor, joints) =
            (Actor::new(&asset, &text), names.map(|name| asset.skeleton().find_joint(name).unwrap()));
        let places = |actor: &Actor| joints.map(|joint| actor.position(joint));
        let before = places(actor.set("w", 0.0).step(0.1));
        let target = before[0].lerp(before[2], 0.7);
        let after = places(actor.set("w", 1.0).at(target));
        assert_at(after[2], target);
        (0..2).for_each(|bone| {
            assert_near(after[bone].distance(after[bone + 1]), before[bone].distance(before[bone + 1]))
        });
        let [was, is] = [before, after].map(|[top, bend, tip]| (bend - top).reject_from(tip - top));
        assert!(degrees_between(was, is) < 45.0, "{middle}: {was} became {is}");
    }
}

#[test]
fn a_forearm_twists_about_its_own_length() {
    for (path, [arm, hand]) in [
        ("gltf/RobotExpressive.glb", ["LowerArmL", "Palm2L"]),
        ("gltf/Fox.glb", ["b_RightForeArm_07", "b_RightHand_08"]),
    ] {
        let Some(mut asset) = load(path) else { return };
        let joints = [arm, hand].map(|name| asset.skeleton().find_joint(name).unwrap());
        let [upper, lower] = joints.map(|joint| asset.skeleton().joints()[joint].rest);
        let roll =
            |degrees: f32| Quat::from_axis_angle(Vec3::from(lower.translation).normalize(), degrees.to_radians());
        asset.add_clip(turned("pose", &[(joints[1], roll(80.0) * Quat::from_array(lower.rotation))])).unwrap();
        let mut actor = controlled(&asset, &format!("type = 'twist', joint = '{arm}', source = '{hand}'"));
        assert_turned(actor.step(0.1).rotation(joints[0]), Quat::from_array(upper.rotation) * roll(40.0));
    }
}

#[test]
fn the_manuals_examples_run() {
    let names = ["Spine", "Neck", "Head", "Aerial", "Tail1", "Tail2", "TailTip"];
    let joints: Vec<_> = names.iter().enumerate().map(|(k, &name)| (name, k.checked_sub(1), [0.0, 0.2, 0.0])).collect();
    let asset = rig(&joints, [throng::asset::Clip::new("pose", 1.0)]);
    let examples = toml_blocks(include_str!("../../docs/ik.md"));
    assert_eq!(examples.len(), 3);
    for text in examples {
        Actor::new(&asset, &format!("output = 'pose'\nparameters.interest = [1, 1, 1]\n{text}")).step(0.1);
    }
}
