//! `two_bone_ik` bends an arm or a leg to reach a point.

use super::{Resolved, constants};
use crate::prelude::*;
use throng_core::control::{self, EndTurn, Goal, LimbOptions, Pole};

/// Bends a limb so that its end reaches a point, or comes as near as its bones allow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct TwoBoneIk {
    /// The hip or shoulder.
    pub start: String,
    /// The knee or elbow, somewhere below `start`.
    pub middle: String,
    /// The ankle or wrist, somewhere below `middle`.
    pub end: String,
    /// The point to reach. Give this or `offset`.
    pub target: Option<Input>,
    /// How far to move the end from where the animation has it.
    pub offset: Option<Input>,
    /// Where either is given: `world`, `actor`, `model`, the end's `parent` or `self`, or a joint. Default: `model`.
    pub space: Option<String>,
    /// The axis in the middle joint's space that bending is a right-handed turn about. Default: as the rig bends.
    pub hinge: Option<Input>,
    /// The direction for the bend to face. Default: as it is animated.
    pub pole: Option<Input>,
    /// In place of `pole`: a point for the bend to face.
    pub pole_target: Option<Input>,
    /// Where either is given. `parent` and `self` are the middle joint's. Default: `model`.
    pub pole_space: Option<String>,
    /// Degrees that the limb then turns about the line from its start to its goal, right-handed.
    pub twist: Option<Input>,
    /// The share of its full reach from which the end falls behind, so that the limb does not snap straight.
    pub soften: Option<Input>,
    /// Bends the middle joint from its rest rotation, which drops any turn that is animated off its hinge.
    #[serde(default)]
    pub align: bool,
    /// How the end is turned. Default: `target` if there is a `rotation`, and otherwise `local`.
    pub end_rotation: Option<EndRotation>,
    /// The end's rotation in `space`. Default: that of the space itself.
    pub rotation: Option<Input>,
}

/// How the end of a limb is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EndRotation {
    /// It keeps its rotation relative to its parent.
    Local,
    /// It keeps its rotation in model space.
    Model,
    /// It takes `rotation`, in the target's space.
    Target,
}

impl TwoBoneIk {
    /// A limb that still needs its `target` or `offset`.
    pub fn new(start: impl Into<String>, middle: impl Into<String>, end: impl Into<String>) -> Self {
        Self {
            start: start.into(),
            middle: middle.into(),
            end: end.into(),
            target: None,
            offset: None,
            space: None,
            hinge: None,
            pole: None,
            pole_target: None,
            pole_space: None,
            twist: None,
            soften: None,
            align: false,
            end_rotation: None,
            rotation: None,
        }
    }

    pub(super) fn controlled<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Vec<usize>> {
        Ok(vec![cx.joint("end", &self.end)?])
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Resolved> {
        let joints = [cx.joint("start", &self.start)?, cx.joint("middle", &self.middle)?, cx.joint("end", &self.end)?];
        let (goal, input) = match (
            cx.optional("target", &self.target, Type::Vec3)?,
            cx.optional("offset", &self.offset, Type::Vec3)?,
        ) {
            (Some(target), None) => (Goal::Target, target),
            (None, Some(offset)) => (Goal::Offset, offset),
            _ => return cx.fail("offset", "two-bone IK needs either a `target` or an `offset`"),
        };
        let hinge = constants::axis(cx, "hinge", &self.hinge)?;
        let misplaced = if cx.asset.skeleton().is_below(joints[1], joints[0]) { "end" } else { "middle" };
        let space = cx.space("space", &self.space, "model", joints[2])?;
        let mut inputs = vec![(3, input)];
        let options = self.options(cx, joints[1], &mut inputs)?;
        cx.spend_on_limb(joints[1])?;
        let clips = cx.asset.clips().iter().map(|clip| &**clip);
        let solver = control::TwoBoneIk::new(cx.asset.skeleton(), joints, hinge, (goal, space), options, clips);
        Ok(Resolved { solvers: vec![solver.map_err(|error| cx.locate(misplaced, error))?.into()], inputs })
    }

    /// Resolves the optional keys, and adds their inputs in the solver's order.
    fn options<'m>(
        &'m self,
        cx: &mut Resolver<'m>,
        middle: usize,
        inputs: &mut Vec<(usize, Operand)>,
    ) -> Result<LimbOptions> {
        let space = cx.space("pole_space", &self.pole_space, "model", middle)?;
        let direction = cx.optional("pole", &self.pole, Type::Vec3)?;
        let point = cx.optional("pole_target", &self.pole_target, Type::Vec3)?;
        let pole = match (direction, point) {
            (Some(_), Some(_)) => return cx.fail("pole_target", "give a `pole` or a `pole_target`, not both"),
            (Some(_), None) => Some(Pole::Direction(space)),
            (None, Some(_)) => Some(Pole::Point(space)),
            (None, None) if self.pole_space.is_some() => {
                return cx.fail("pole_space", "`pole_space` needs a `pole` or a `pole_target`");
            }
            (None, None) => None,
        };
        inputs.extend(direction.or(point).map(|input| (3, input)));
        let twist = cx.optional("twist", &self.twist, Type::Float)?;
        let soften = cx.optional("soften", &self.soften, Type::Float)?;
        inputs.extend(twist.into_iter().chain(soften).map(|input| (1, input)));
        let end = match (self.end_rotation, self.rotation.is_some()) {
            (Some(EndRotation::Target), _) | (None, true) => EndTurn::Given,
            (Some(_), true) => return cx.fail("rotation", "`rotation` needs `end_rotation` to be `target`"),
            (Some(EndRotation::Model), false) => EndTurn::Model,
            (Some(EndRotation::Local) | None, false) => EndTurn::Local,
        };
        if end == EndTurn::Given {
            // The solver reads a rotation of no length as none.
            inputs.push((4, cx.input("rotation", &self.rotation, Type::Quat, 0.0)?));
        }
        Ok(LimbOptions { pole, twists: twist.is_some(), softens: soften.is_some(), aligns: self.align, end })
    }
}
