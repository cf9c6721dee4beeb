//! Compiling `pos(joint)` and `rot(joint)`.

use super::resolve::Resolver;
use crate::attach::joint_read::{JointRead, value};
use crate::expr::{Expr, Names, Type};
use throng_core::{Error, Result};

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
            let rest = self.asset.skeleton().rest_model();
            let names: Vec<_> = [joint].into_iter().chain(base).map(|joint| joints[joint].name.as_str()).collect();
            let name = format!("{}({})", if ty == Type::Quat { "rot" } else { "pos" }, names.join(", "));
            let address = self.declare_reading(name, ty, value(ty, rest[joint], base.map(|base| rest[base])));
            self.variables.steady.insert(address);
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
