//! The model's axes as the rest pose has them, carried along by a joint's parent.
//!
//! In this frame up is +Y, forward is +Z and a unit is a metre, whatever axes and scales the rig was made with.

use crate::asset::Skeleton;
use glam::{DMat3, DQuat, DVec3, Mat3};
use throng_simd::{Lanes, Quat, Vec3};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct RestFrame {
    /// The joint's own rest translation and rotation.
    pub translation: [f32; 3],
    pub rotation: [f32; 4],
    /// The frame's orientation in the parent's space.
    pub orientation: [f32; 4],
    /// The columns of the matrix that takes a vector to the parent's space, and of the one that takes it back.
    to_parent: [[f32; 3]; 3],
    from_parent: [[f32; 3]; 3],
}

impl RestFrame {
    pub(super) fn new(skeleton: &Skeleton, joint: usize) -> Self {
        let (mut turn, mut matrix) = (DQuat::IDENTITY, DMat3::IDENTITY);
        for above in skeleton.ancestors(joint) {
            let rest = skeleton.joints()[above].rest;
            let flip = rest.sign_turn();
            (turn, matrix) = (rest.to_quat() * flip * turn, rest.to_affine().matrix3 * matrix);
        }
        // Below a joint that rests at scale 0 there are no metres to go by.
        let matrix = if matrix.inverse().as_mat3().is_finite() { matrix } else { DMat3::from_quat(turn) };
        let rest = skeleton.joints()[joint].rest;
        Self {
            translation: rest.translation,
            rotation: rest.unit_rotation(),
            orientation: turn.conjugate().as_quat().to_array(),
            to_parent: matrix.inverse().as_mat3().to_cols_array_2d(),
            from_parent: matrix.as_mat3().to_cols_array_2d(),
        }
    }

    /// A direction as a unit vector in the parent's space.
    pub(super) fn direction(&self, direction: DVec3) -> [f32; 3] {
        let to_parent = Mat3::from_cols_array_2d(&self.to_parent).as_dmat3();
        (to_parent * direction).normalize_or_zero().as_vec3().to_array()
    }

    /// The same for an axis to turn about, which a mirror reverses.
    pub(super) fn axis(&self, axis: DVec3) -> [f32; 3] {
        self.direction(axis * Mat3::from_cols_array_2d(&self.to_parent).as_dmat3().determinant().signum())
    }

    /// Takes either from the parent's space to the joint's, before its scale.
    pub(super) fn in_joint(&self, vector: [f32; 3]) -> [f32; 3] {
        Quat::from(self.rotation).conjugate().rotate(vector.into()).to_array()
    }

    #[inline(always)]
    pub(super) fn vector_to_parent<L: Lanes>(&self, vector: Vec3<L>) -> Vec3<L> {
        times(&self.to_parent, vector)
    }

    #[inline(always)]
    pub(super) fn vector_from_parent<L: Lanes>(&self, vector: Vec3<L>) -> Vec3<L> {
        times(&self.from_parent, vector)
    }
}

#[inline(always)]
fn times<L: Lanes>(&[x, y, z]: &[[f32; 3]; 3], vector: Vec3<L>) -> Vec3<L> {
    Vec3::splat(x) * vector.x + Vec3::splat(y) * vector.y + Vec3::splat(z) * vector.z
}
