//! `pos(joint)` and `rot(joint)`: what deciding can know of the pose.
//!
//! Deciding makes no pose, so these are words of the state that each evaluation fills in. They hold the rest pose
//! until the first. A graph that reads no joint has none of this.

use crate::Compiled;
use crate::expr::Type;
use glam::{DAffine3, DMat3, DQuat};
use throng_core::asset::Matrix3x4;

/// A joint's position or rotation, and where in the state it is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct JointRead {
    pub joint: usize,
    /// The joint whose space it is in, or else the model's.
    pub base: Option<usize>,
    pub ty: Type,
    pub address: usize,
}

impl JointRead {
    /// The joints whose matrices it needs.
    pub(crate) fn joints(self) -> impl Iterator<Item = usize> {
        [self.joint].into_iter().chain(self.base)
    }
}

/// The position or the rotation of a matrix in model space, as seen from a `base` if there is one.
pub(crate) fn value(ty: Type, own: DAffine3, base: Option<DAffine3>) -> [f32; 4] {
    if ty == Type::Quat {
        return base
            .map_or(orientation(own), |base| orientation(base).inverse() * orientation(own))
            .as_quat()
            .to_array();
    }
    let at = base.map_or(own.translation, |base| base.inverse().transform_point3(own.translation));
    at.extend(0.0).as_vec4().to_array().map(|x| if x.is_finite() { x } else { 0.0 })
}

/// Scale may have stretched, sheared or mirrored the axes. Z, which is forward, keeps its direction.
fn orientation(affine: DAffine3) -> DQuat {
    let z = affine.z_axis.normalize_or_zero();
    let x = affine.y_axis.cross(z).try_normalize();
    x.map_or(DQuat::IDENTITY, |x| DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)))
}

impl Compiled {
    /// Keeps the matrices that the program's [readback](throng_core::program::Program::readback) gave a character.
    pub fn remember_joints(&self, state: &mut [u32], mut matrices: &[Matrix3x4]) {
        for read @ &JointRead { base, ty, address, .. } in &self.joint_reads {
            let value = value(ty, matrices[0].to_affine(), base.map(|_| matrices[1].to_affine()));
            state[address..][..ty.words()].copy_from_slice(bytemuck::cast_slice(&value[..ty.words()]));
            matrices = &matrices[read.joints().count()..];
        }
        self.place_sweeps(state, matrices);
    }
}
