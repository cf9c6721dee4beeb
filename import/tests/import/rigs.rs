//! Rigs and clips built in code.

use glam::{Quat, Vec3};
use throng_core::asset::{Asset, Clip, Joint, Skeleton, Track, Transform};

pub fn turn(axis: Vec3, degrees: f32) -> [f32; 4] {
    Quat::from_axis_angle(axis, degrees.to_radians()).to_array()
}

/// From each joint's name, its parent's name and its rest transform.
pub fn rig(joints: &[(&str, &str, Transform)]) -> Asset {
    let index = |name| joints.iter().position(|joint| joint.0 == name);
    Asset::new(
        Skeleton::new(joints.iter().map(|&(name, parent, rest)| Joint::new(name, index(parent), rest)).collect())
            .unwrap(),
    )
}

pub fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_translation([x, y, z])
}

pub fn edited(asset: &Asset, edit: impl Fn(&mut Joint)) -> Asset {
    let mut joints = asset.skeleton().joints().to_vec();
    joints.iter_mut().for_each(edit);
    Asset::new(Skeleton::new(joints).unwrap())
}

/// Hips, spine, head, then thigh, shin, foot, toes, upper arm, forearm and hand, where `{S}` is `L` or `R` and
/// `{Side}` is `Left` or `Right`.
pub const MIXAMO: &str =
    "Hips Spine Head {Side}UpLeg {Side}Leg {Side}Foot {Side}ToeBase {Side}Arm {Side}ForeArm {Side}Hand";

/// A humanoid in a T-pose, standing on the ground and facing +Z.
pub fn humanoid(names: &str, [thigh, shin, ankle]: [f32; 3]) -> Asset {
    let mut joints: Vec<Joint> = Vec::new();
    for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
        let names = names.replace("{Side}", side).replace("{S}", &side[..1]).replace("{s}", &side[..1].to_lowercase());
        let names: Vec<&str> = names.split(' ').collect();
        let trunk =
            [(None, at(0.0, thigh + shin + ankle, 0.0)), (Some(0), at(0.0, 0.3, 0.0)), (Some(1), at(0.0, 0.3, 0.0))];
        let leg = [
            (0, at(0.1 * x, 0.0, 0.0)),
            (3, at(0.0, -thigh, 0.0)),
            (4, at(0.0, -shin, 0.0)),
            (5, at(0.0, -ankle, 0.15)),
        ];
        let arm = [(1, at(0.2 * x, 0.2, 0.0)), (7, at(0.3 * x, 0.0, 0.0)), (8, at(0.3 * x, 0.0, 0.0))];
        let limbs = leg.into_iter().chain(arm).map(|(parent, rest)| (Some(parent), rest));
        for (name, (parent, rest)) in names.iter().zip(trunk.into_iter().chain(limbs)) {
            let index = |name: &str| joints.iter().position(|joint| joint.name == name);
            if index(name).is_none() {
                joints.push(Joint::new(*name, parent.and_then(|parent: usize| index(names[parent])), rest));
            }
        }
    }
    Asset::new(Skeleton::new(joints).unwrap())
}

/// Adds a clip from each named joint's local transform over time, with 60 keys a second on every joint.
pub fn animate(asset: &mut Asset, duration: f32, local: impl Fn(&str, Transform, f32) -> Transform) {
    let mut clip = Clip::new("take", duration);
    for (index, joint) in asset.skeleton().joints().iter().enumerate() {
        let times = (0..=(duration * 60.0).round() as usize).map(|key| key as f32 / 60.0);
        let keys = times.map(|time| (time, local(&joint.name, joint.rest, time)));
        let tracks = clip.joint_mut(index);
        tracks.translation = Some(Track::linear(keys.clone().map(|(time, key)| (time, key.translation))).unwrap());
        tracks.rotation = Some(Track::linear(keys.map(|(time, key)| (time, key.rotation))).unwrap());
    }
    asset.add_clip(clip).unwrap();
}

/// A humanoid with legs of 0.9 m that walks one second at 1 m/s, or on the spot. Its left foot lands at 0.25 s and
/// its right at 0.75 s, and each stays down for 0.6 s.
pub fn walker(travels: bool) -> Asset {
    let mut asset = humanoid(MIXAMO, [0.45, 0.45, 0.1]);
    animate(&mut asset, 1.0, |name, rest, time| {
        let phase = (time - if name.starts_with("Left") { 0.25 } else { 0.75 }).rem_euclid(1.0);
        let swing = ((phase - 0.6) / 0.4).max(0.0);
        let (ahead, below) = (0.3 - phase + swing, 0.8 - 0.6 * swing * (1.0 - swing));
        let (lean, bend) = (-ahead.atan2(below).to_degrees(), (ahead.hypot(below) / 0.9).acos().to_degrees());
        let pitch = |degrees| Transform { rotation: turn(Vec3::X, degrees), ..rest };
        match name.trim_start_matches("Left").trim_start_matches("Right") {
            "Hips" => at(0.0, 0.9, if travels { time } else { 0.0 }),
            "UpLeg" => pitch(lean - bend),
            "Leg" => pitch(2.0 * bend),
            "Foot" => pitch(-lean - bend),
            _ => rest,
        }
    });
    asset
}

pub fn pairs(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|&(from, to)| (from.into(), to.into())).collect()
}
