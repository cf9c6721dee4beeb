//! Rigs and readings.

use crate::common::dice::Dice;
use crate::common::*;
use glam::{DAffine3, Quat, Vec3};
use std::f32::consts::PI;
use throng::Transform;
use throng::asset::{Asset, Clip, Joint, Skeleton};

/// Joints `j0`, `j1` and so on, each below the last, with a clip `pose` that holds some rotations.
pub fn string(rests: impl IntoIterator<Item = Transform>, pose: &[(usize, Quat)]) -> Asset {
    let joint = |(index, rest): (usize, Transform)| Joint::new(format!("j{index}"), index.checked_sub(1), rest);
    let mut asset = Asset::new(Skeleton::new(rests.into_iter().enumerate().map(joint).collect()).unwrap());
    asset.add_clip(if pose.is_empty() { Clip::new("pose", 1.0) } else { turned("pose", pose) }).unwrap();
    asset
}

/// Such joints from the origin on, one `bone` apart.
pub fn straight(joints: usize, bone: Vec3, pose: &[(usize, Quat)]) -> Asset {
    let rest = |index| Transform::from_translation(if index == 0 { [0.0; 3] } else { bone.to_array() });
    string((0..joints).map(rest), pose)
}

/// A graph that plays `pose` under some controls, each given as its keys. It has the parameters `t`, `w` and `x`.
pub fn graph(controls: &[&str]) -> String {
    let controls: Vec<_> = controls.iter().map(|keys| format!("{{ {keys} }}")).collect();
    format!("output = 'pose'\nparameters = {{ t = [0, 0, 1], w = 1.0, x = 0.0 }}\ncontrols = [{}]", controls.join(", "))
}

#[track_caller]
pub fn controlled(asset: &Asset, keys: &str) -> Actor {
    Actor::new(asset, &graph(&[keys]))
}

/// The direction that is so many degrees to the right of +Z, and then up.
pub fn toward(yaw: f32, pitch: f32) -> Vec3 {
    y_turn(-yaw) * x_turn(-pitch) * Vec3::Z
}

pub fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

pub fn degrees_apart(a: Quat, b: Quat) -> f32 {
    let turn = a.inverse() * b;
    2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees()
}

impl Actor {
    /// Sets `t`, and takes a step.
    pub fn at(&mut self, target: impl Into<Vec3>) -> &mut Self {
        self.set("t", target.into().to_array()).step(0.01)
    }

    pub fn matrix(&self, joint: usize) -> DAffine3 {
        self.crowd.model(self.id).unwrap()[joint].to_affine()
    }

    /// Where one of a joint's axes points in model space.
    pub fn axis(&self, joint: usize, axis: Vec3) -> Vec3 {
        self.matrix(joint).transform_vector3(axis.as_dvec3()).normalize().as_vec3()
    }

    /// How far a ray in a joint's space passes from a point.
    pub fn miss(&self, joint: usize, offset: Vec3, forward: Vec3, target: Vec3) -> f32 {
        let to = target - self.matrix(joint).transform_point3(offset.as_dvec3()).as_vec3();
        to.distance(self.axis(joint, forward) * to.length())
    }
}

/// Joints turned every way, with bones of 0.2 to 0.4 m before the first one's `scale`, posed up to 30° from rest.
pub fn random_rig(dice: &mut Dice, joints: usize, scale: [f32; 3]) -> Asset {
    let rest = |index| Transform {
        translation: (dice.direction() * dice.between(0.2, 0.4)).into(),
        rotation: dice.turn(PI).into(),
        scale: if index == 0 { scale } else { [1.0; 3] },
    };
    let rests: Vec<Transform> = (0..joints).map(rest).collect();
    let pose = rests.iter().map(|rest| Quat::from_array(rest.rotation) * dice.turn(PI / 6.0)).enumerate();
    let pose: Vec<_> = pose.collect();
    string(rests, &pose)
}
