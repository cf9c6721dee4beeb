//! `pos(joint)` and `rot(joint)`: what deciding can know of the pose.
//!
//! Deciding makes no pose, so these are words of the state that each evaluation fills in. They hold the rest pose
//! until the first. A graph that reads no joint has none of this.

use super::resolve::Resolver;
use crate::Compiled;
use crate::expr::Expr;
use crate::model::ParameterType;
use glam::{DMat3, DQuat};
use throng_core::Result;
use throng_core::asset::Matrix3x4;

/// A joint's position or rotation in model space, and where in the state it is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct JointRead {
    pub joint: usize,
    kind: ParameterType,
    address: usize,
}

fn value(kind: ParameterType, matrix: &Matrix3x4) -> [f32; 4] {
    let affine = matrix.to_affine();
    if kind == ParameterType::Vec3 {
        return affine.translation.extend(0.0).as_vec4().to_array().map(|x| if x.is_finite() { x } else { 0.0 });
    }
    // Scale may have stretched, sheared or mirrored the axes. Z, which is forward, keeps its direction.
    let z = affine.z_axis.normalize_or_zero();
    let x = affine.y_axis.cross(z).try_normalize();
    x.map_or(DQuat::IDENTITY, |x| DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z))).as_quat().to_array()
}

impl Resolver<'_> {
    /// The expression for `pos` or `rot` of the joint with this name.
    pub(super) fn read_joint(&mut self, function: &str, name: &str) -> Result<Expr> {
        let (skeleton, kind) =
            (self.asset.skeleton(), if function == "pos" { ParameterType::Vec3 } else { ParameterType::Quat });
        let joint = skeleton.find(name)?;
        let known = self.tree.joint_reads.iter().find(|read| read.joint == joint && read.kind == kind);
        let address = known.map(|read| read.address).unwrap_or_else(|| {
            let rest = Matrix3x4::from_affine(skeleton.to_model(|joint| skeleton.joints()[joint].rest)[joint]);
            let address = self.declare(format!("{function}({name})"), kind, false, value(kind, &rest));
            self.tree.joint_reads.push(JointRead { joint, kind, address });
            address
        });
        Ok(Expr::global(kind.value_type(), address))
    }
}

impl Compiled {
    /// Keeps the matrices that the program's [readback](throng_core::program::Program::readback) gave a character.
    pub fn remember_joints(&self, state: &mut [u32], matrices: &[Matrix3x4]) {
        for (&JointRead { kind, address, .. }, matrix) in self.joint_reads.iter().zip(matrices) {
            state[address..][..kind.words()]
                .copy_from_slice(bytemuck::cast_slice(&value(kind, matrix)[..kind.words()]));
        }
        self.place_sweeps(state, &matrices[self.joint_reads.len()..]);
    }
}
