//! Additive clips: what a clip does, less a reference pose.

use super::frames::{Frame, Frames, Keys};
use crate::Result;
use crate::asset::{Asset, Clip, JointTracks, Skeleton, Track};
use glam::DQuat;
use std::array::from_fn;
use std::collections::BTreeSet;
use throng_simd::Quat;

/// The pose that a difference is taken against: a moment of a clip. A clip without tracks gives the rest pose.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    /// The clip.
    pub clip: &'a Clip,
    /// Seconds.
    pub time: f64,
}

/// The clip for which `reference * delta` is `clip`, in each joint's local space.
///
/// Taking the difference is linear, so it is done key by key and is exact between the keys too.
pub fn local(asset: &Asset, clip: &Clip, reference: Reference) -> Clip {
    let skeleton = asset.skeleton();
    let mut delta = clip.without_tracks();
    let joints: BTreeSet<usize> = clip.joints.keys().chain(reference.clip.joints.keys()).copied().collect();
    for joint in joints {
        let (rest, base) = (skeleton.joints()[joint].rest, reference.clip.sample(skeleton, joint, reference.time));
        let JointTracks { translation, rotation, scale } = clip.joints.get(&joint).cloned().unwrap_or_default();
        let undo = Quat::from(base.rotation).normalize().conjugate();
        let turned = |rotation: [f32; 4]| (undo * Quat::from(rotation)).to_array();
        let moved = |translation: [f32; 3]| from_fn(|k| translation[k] - base.translation[k]);
        // No factor leads away from a scale of zero, so there the delta changes nothing.
        let ratio = |scale: [f32; 3], at_zero: f32| {
            from_fn(|k| if base.scale[k].abs() > 1e-12 { scale[k] / base.scale[k] } else { at_zero })
        };
        *delta.joint_mut(joint) = JointTracks {
            translation: Some(translation.unwrap_or(Track::constant(rest.translation)).map(moved, |tangent| tangent)),
            rotation: Some(rotation.unwrap_or(Track::constant(rest.rotation)).map(turned, turned)),
            scale: Some(scale.unwrap_or(Track::constant(rest.scale)).map(|s| ratio(s, 1.0), |s| ratio(s, 0.0))),
        };
    }
    for &curve in clip.curves.keys().chain(reference.clip.curves.keys()) {
        let rest = Track::constant([asset.curves()[curve].rest]);
        let [base] = reference.clip.curves.get(&curve).unwrap_or(&rest).sample(reference.time);
        let track = clip.curves.get(&curve).unwrap_or(&rest);
        delta.curves.insert(curve, track.map(|[value]| [value - base], |tangent| tangent));
    }
    delta
}

/// As [`local`], but with rotations for which `delta * reference` is `clip` in model space.
pub fn model(asset: &Asset, clip: &Clip, reference: Reference) -> Result<Clip> {
    let skeleton = asset.skeleton();
    let base = model_rotations(skeleton, reference.clip, reference.time);
    let mut keys = Keys::default();
    clip.joints.values().filter_map(|tracks| tracks.rotation.as_ref()).for_each(|track| keys.add(track));
    let motion = |time| {
        let pairs = model_rotations(skeleton, clip, time).into_iter().zip(&base);
        Frame {
            rotations: pairs.map(|(now, base)| (now * base.conjugate()).as_quat().to_array()).collect(),
            values: vec![],
        }
    };
    let frames = Frames::new(keys, clip.duration, motion)?;
    let mut delta = local(asset, clip, reference);
    for joint in 0..base.len() {
        delta.joint_mut(joint).rotation = Some(frames.rotation_track(joint)?);
    }
    Ok(delta)
}

/// The product of each joint's rotation with its ancestors'. Of their scales, only the signs count.
pub fn model_rotations(skeleton: &Skeleton, clip: &Clip, time: f64) -> Vec<DQuat> {
    let mut rotations = vec![DQuat::IDENTITY; skeleton.joints().len()];
    let mut frames = rotations.clone();
    for &joint in skeleton.depth_first() {
        let above = skeleton.joints()[joint].parent.map_or(DQuat::IDENTITY, |parent| frames[parent]);
        let local = clip.sample(skeleton, joint, time);
        rotations[joint] = above * local.to_quat();
        frames[joint] = rotations[joint] * local.sign_turn();
    }
    rotations
}
