//! A small biped with a tail, and clips of random keys.

use crate::Result;
use crate::dice::Dice;
use glam::DQuat;
use throng::Transform;
use throng::asset::{Asset, Clip, Curve, Interpolation, Joint, Skeleton, Track};

const ROOT: usize = 0;
const HIPS: usize = 1;
pub(crate) const CHEST: usize = 3;
/// A foot that is not below its shin.
const GOAL: usize = 22;

/// Each with its parent and its rest translation. They fill more than one line of 16.
const JOINTS: [(&str, Option<usize>, [f32; 3]); 23] = [
    ("root", None, [0.0; 3]),
    ("hips", Some(0), [0.0, 0.95, 0.0]),
    ("spine", Some(1), [0.0, 0.15, 0.01]),
    ("chest", Some(2), [0.0, 0.2, -0.01]),
    ("neck", Some(3), [0.0, 0.2, 0.0]),
    ("head", Some(4), [0.0, 0.1, 0.02]),
    ("arm_l", Some(3), [0.18, 0.15, 0.0]),
    ("forearm_l", Some(6), [0.28, 0.0, -0.02]),
    ("hand_l", Some(7), [0.25, 0.0, 0.02]),
    ("arm_r", Some(3), [-0.18, 0.15, 0.0]),
    ("forearm_r", Some(9), [-0.28, 0.0, -0.02]),
    ("hand_r", Some(10), [-0.25, 0.0, 0.02]),
    ("thigh_l", Some(1), [0.1, -0.05, 0.0]),
    ("shin_l", Some(12), [0.0, -0.42, 0.04]),
    ("foot_l", Some(13), [0.0, -0.4, -0.04]),
    ("thigh_r", Some(1), [-0.1, -0.05, 0.0]),
    ("shin_r", Some(15), [0.0, -0.42, 0.04]),
    ("foot_r", Some(16), [0.0, -0.4, -0.04]),
    ("tail_1", Some(1), [0.0, 0.0, -0.1]),
    ("tail_2", Some(18), [0.0, 0.0, -0.2]),
    ("tail_3", Some(19), [0.0, 0.0, -0.2]),
    ("tail_4", Some(20), [0.0, 0.0, -0.2]),
    ("goal", Some(0), [-0.1, 0.08, 0.0]),
];

/// Each with its seconds, how its chest and curve move between keys, and its root's metres to the left and forward.
const CLIPS: [(&str, f32, Interpolation, [f32; 2]); 7] = [
    ("idle", 2.0, Interpolation::Linear, [0.0, 0.0]),
    ("walk", 1.0, Interpolation::Linear, [0.0, 1.4]),
    ("run", 0.7, Interpolation::Linear, [0.0, 2.8]),
    ("left", 0.9, Interpolation::Linear, [1.2, 0.8]),
    ("right", 0.8, Interpolation::Linear, [-1.1, 0.9]),
    ("strike", 0.6, Interpolation::Step, [0.0, 0.5]),
    ("wave", 1.2, Interpolation::Cubic, [0.0, 0.0]),
];

/// The rotation whose quaternion is in the ratio `x : y : z : 1`.
pub(crate) fn turn(vector: [f32; 3]) -> [f32; 4] {
    let [x, y, z] = vector.map(f64::from);
    DQuat::from_xyzw(x, y, z, 1.0).normalize().to_array().map(|part| part as f32)
}

/// If it `is_scaled`, the hips have an uneven scale at rest, and clips scale the chest.
pub(crate) fn asset(is_scaled: bool) -> Result<Asset> {
    let mut joints = JOINTS.map(|(name, parent, at)| Joint::new(name, parent, Transform::from_translation(at)));
    joints[CHEST].rest.rotation = turn([0.05, 0.0, 0.0]);
    if is_scaled {
        joints[HIPS].rest.scale = [1.2, 1.0, 0.9];
    }
    let mut asset = Asset::new(Skeleton::new(joints.into())?);
    let blink = asset.add_curve(Curve::new("blink", 0.25))?;
    for (seed, (name, seconds, between, [left, forward])) in (0..).zip(CLIPS) {
        let mut clip = Clip::new(name, seconds);
        let keys = |joint: usize, between| Keys { seed: seed << 8 | joint as u32, seconds, between };
        let linear = |joint| keys(joint, Interpolation::Linear);
        // Some joints are left at rest.
        for joint in (HIPS..GOAL).filter(|joint| !(joint + seed as usize).is_multiple_of(6)) {
            clip.joint_mut(joint).rotation = Some(linear(joint).track(0.12, turn)?);
        }
        clip.joint_mut(CHEST).rotation = Some(keys(CHEST, between).track(0.2, turn)?);
        for joint in [HIPS, GOAL] {
            let moved = |by: [f32; 3]| [0, 1, 2].map(|axis| JOINTS[joint].2[axis] + by[axis]);
            clip.joint_mut(joint).translation = Some(linear(joint).track(0.05, moved)?);
        }
        if is_scaled {
            clip.joint_mut(CHEST).scale = Some(linear(CHEST).track(0.3, |by| by.map(|by| 1.0 + by))?);
        }
        let root = clip.joint_mut(ROOT);
        root.translation = Some(Track::linear([(0.0, [0.0; 3]), (seconds, [left, 0.0, forward])])?);
        root.rotation = Some(Track::linear([(0.0, turn([0.0; 3])), (seconds, turn([0.0, 0.2 * left, 0.0]))])?);
        clip.curves.insert(blink, keys(ROOT, between).track(0.5, |[by, ..]| [0.5 + by])?);
        asset.add_clip(clip)?;
    }
    Ok(asset)
}

/// Four keys, of which the last repeats the first.
struct Keys {
    seed: u32,
    seconds: f32,
    between: Interpolation,
}

impl Keys {
    /// Each value is made from three random numbers within `±size`.
    fn track<const N: usize>(&self, size: f32, value: impl Fn([f32; 3]) -> [f32; N]) -> Result<Track<N>> {
        let times = [0.0, 0.3, 0.7, 1.0].map(|share| share * self.seconds);
        let random = |frame| [0, 1, 2].map(|axis| size * (2.0 * Dice { seed: self.seed, frame }.draw(axis) - 1.0));
        let values = [0, 1, 2, 0].into_iter().flat_map(|key| match self.between {
            Interpolation::Cubic => vec![[0.0; N], value(random(key)), [0.1; N]],
            _ => vec![value(random(key))],
        });
        Ok(Track::new(self.between, times.into(), values.collect())?)
    }
}
