//! A symmetric body whose joints all have different axes.

use crate::common::*;
use glam::{Affine3A, Mat3, Quat, Vec3};
use throng::Transform;
use throng::asset::{Asset, Clip, Joint, Skeleton, Track};

pub const HIPS: usize = 1;
pub const CHEST: usize = 2;
pub const HANDS: [usize; 2] = [4, 6];
/// Each joint's mirror image.
pub const PARTNERS: [usize; 7] = [0, 1, 2, 5, 6, 3, 4];

/// An A-pose, in model space.
const JOINTS: [(&str, Option<usize>, [f32; 3]); 7] = [
    ("root", None, [0.0; 3]),
    ("hips", Some(0), [0.0, 1.0, 0.0]),
    ("chest", Some(1), [0.0, 1.3, 0.1]),
    ("arm.L", Some(2), [0.2, 1.5, 0.0]),
    ("hand.L", Some(3), [0.6, 1.1, 0.1]),
    ("arm.R", Some(2), [-0.2, 1.5, 0.0]),
    ("hand.R", Some(5), [-0.6, 1.1, 0.1]),
];

/// A rotation that is like no other seed's.
fn scrambled(seed: usize) -> Quat {
    x_turn(37.0 * seed as f32) * y_turn(71.0 * seed as f32) * z_turn(113.0 * seed as f32)
}

/// The body, with rest scales on some joints. Its clips `a`, `b` and `c` turn and move every joint.
pub fn body(scales: &[(usize, [f32; 3])]) -> Asset {
    let mut model: Vec<Affine3A> = Vec::new();
    let joints = JOINTS.iter().enumerate().map(|(index, &(name, parent, at))| {
        let above = parent.map_or(Affine3A::IDENTITY, |parent| model[parent]);
        let scale = scales.iter().find(|scale| scale.0 == index).map_or([1.0; 3], |scale| scale.1);
        let (rotation, translation) = (scrambled(index + 1), above.inverse().transform_point3(at.into()));
        model.push(above * Affine3A::from_scale_rotation_translation(scale.into(), rotation, translation));
        Joint::new(name, parent, Transform { translation: translation.into(), rotation: rotation.into(), scale })
    });
    let mut asset = Asset::new(Skeleton::new(joints.collect()).unwrap());
    asset.add_clip(Clip::new("still", 1.0)).unwrap();
    for (seed, name) in ["a", "b", "c"].into_iter().enumerate() {
        let mut clip = Clip::new(name, 1.0);
        for (index, Joint { rest, .. }) in asset.skeleton().joints().iter().enumerate() {
            let axis = scrambled(10 * seed + index) * Vec3::X;
            let rotation = Quat::from_array(rest.rotation) * Quat::from_axis_angle(axis, 0.4);
            let translation = Vec3::from(rest.translation) + axis * 0.05;
            clip.joint_mut(index).rotation = Some(Track::linear([(0.0, rotation.into())]).unwrap());
            clip.joint_mut(index).translation = Some(Track::linear([(0.0, translation.into())]).unwrap());
        }
        asset.add_clip(clip).unwrap();
    }
    asset
}

/// A chain of three joints up the Y axis, and a leg.
pub fn spine(clips: impl IntoIterator<Item = Clip>) -> Asset {
    let up = [0.0, 1.0, 0.0];
    rig(&[("hips", None, up), ("chest", Some(0), up), ("head", Some(1), up), ("leg", Some(0), [0.1, 0.0, 0.0])], clips)
}

/// The matrices in model space that a graph's output gives at time 0.
#[track_caller]
pub fn model(asset: &Asset, output: &str) -> Vec<Affine3A> {
    matrices(Actor::new(asset, &format!("output = {output}")).step(0.0))
}

pub fn matrices(actor: &Actor) -> Vec<Affine3A> {
    let all = actor.crowd.model(actor.id).unwrap();
    all.iter().map(|matrix| Affine3A::from_cols_array_2d(&[0, 1, 2, 3].map(|index| matrix.column(index)))).collect()
}

/// What `pose` does to the skin of one joint, which is bound as `rest`.
pub fn deformation(pose: &[Affine3A], rest: &[Affine3A], joint: usize) -> Affine3A {
    pose[joint] * rest[joint].inverse()
}

pub fn reflected(motion: Affine3A) -> Affine3A {
    let flip = Affine3A::from_mat3(Mat3::from_diagonal(Vec3::new(-1.0, 1.0, 1.0)));
    flip * motion * flip
}

#[track_caller]
pub fn assert_same(found: &[Affine3A], expected: &[Affine3A]) {
    assert_eq!(found.len(), expected.len());
    for (joint, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(found.abs_diff_eq(*expected, 1e-4), "joint {joint}: {found} is not {expected}");
    }
}
