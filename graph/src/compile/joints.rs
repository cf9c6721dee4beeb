//! `pos(joint)` and `rot(joint)`: what deciding can know of the pose.
//!
//! Deciding makes no pose, so these are words of the state that each evaluation fills in. They hold the rest pose
//! until the first. A graph that reads no joint has none of this.

use super::resolve::Resolver;
use crate::Compiled;
use crate::expr::{Expr, Names, Type};
use glam::{DAffine3, DMat3, DQuat};
use throng_core::asset::Matrix3x4;
use throng_core::{Error, Result};

/// A joint's position or rotation, and where in the state it is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct JointRead {
    pub joint: usize,
    /// The joint whose space it is in, or else the model's.
    base: Option<usize>,
    ty: Type,
    address: usize,
}

impl JointRead {
    /// The joints whose matrices it needs.
    pub(crate) fn joints(self) -> impl Iterator<Item = usize> {
        [self.joint].into_iter().chain(self.base)
    }
}

/// The position or the rotation of a matrix in model space, as seen from a `base` if there is one.
fn value(ty: Type, own: DAffine3, base: Option<DAffine3>) -> [f32; 4] {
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

impl Resolver<'_> {
    /// The expression for the position or the rotation, whichever has this type, of a joint in a space.
    pub(super) fn read_joint(&mut self, ty: Type, name: &str, space: &str) -> Result<Expr> {
        let (skeleton, spaces) = (self.asset.skeleton(), ["model", "actor", "world", "parent"]);
        let joint = skeleton.find_joint(name)?;
        let known = spaces.into_iter().chain(skeleton.joints().iter().map(|joint| joint.name.as_str()));
        let base = match space {
            "model" | "actor" | "world" => None,
            "parent" => skeleton.joints()[joint].parent,
            _ => Some(skeleton.find_joint(space).map_err(|_| Error::unknown("space or joint", space, known))?),
        };
        self.count_search(skeleton.joints().len() + self.tree.joint_reads.len());
        let mut read = self.watch_joint(ty, joint, base);
        if matches!(space, "actor" | "world") {
            let offset = self.model_offset();
            let [x, y, z] = offset.translation.to_array();
            let turn = Expr::constant(Type::Quat, offset.rotation.to_array());
            read = carried(read, turn, Expr::constant(Type::Vec3, [x, y, z, 0.0]))?;
        }
        if space == "world" {
            read = carried(read, self.built_in("rotation")?, self.built_in("position")?)?;
        }
        Ok(read)
    }

    fn watch_joint(&mut self, ty: Type, joint: usize, base: Option<usize>) -> Expr {
        let known = self.tree.joint_reads.iter().find(|read| (read.joint, read.base, read.ty) == (joint, base, ty));
        let address = known.map(|read| read.address).unwrap_or_else(|| {
            let joints = self.asset.skeleton().joints();
            self.count(joints.len() / 16);
            let rest = self.asset.skeleton().to_model(|joint| joints[joint].rest);
            let names: Vec<_> = [joint].into_iter().chain(base).map(|joint| joints[joint].name.as_str()).collect();
            let name = format!("{}({})", if ty == Type::Quat { "rot" } else { "pos" }, names.join(", "));
            let address = self.declare_reading(name, ty, value(ty, rest[joint], base.map(|base| rest[base])));
            self.tree.joint_reads.push(JointRead { joint, base, ty, address });
            address
        });
        Expr::global(ty, address)
    }
}

/// A point or a rotation of a space that is turned and then moved, as seen from outside it.
fn carried(inner: Expr, turn: Expr, shift: Expr) -> Result<Expr> {
    let turned = Expr::call("*", vec![turn, inner])?;
    if turned.ty() == Type::Quat { Ok(turned) } else { Expr::call("+", vec![shift, turned]) }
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
