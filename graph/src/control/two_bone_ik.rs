//! `two_bone_ik` bends an arm or a leg to reach a point.

use super::Resolved;
use crate::node::prelude::*;
use throng_core::control::{self, Goal};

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
    /// The direction in model space for the bend to face. Default: as it is animated.
    pub pole: Option<Input>,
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
        }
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
        let hinge = self.hinge.as_ref().map(|hinge| cx.constant("hinge", hinge, Type::Vec3)).transpose()?;
        let (hinge, pole) = (hinge.map(|[x, y, z, _]| [x, y, z]), cx.optional("pole", &self.pole, Type::Vec3)?);
        if hinge == Some([0.0; 3]) {
            return cx.fail("hinge", "the hinge axis has no length");
        }
        let is_below = |top: usize, joint: usize| cx.asset.skeleton().ancestors(joint).any(|above| above == top);
        let misplaced = if is_below(joints[0], joints[1]) { "end" } else { "middle" };
        let space = cx.space("space", &self.space, "model", joints[2])?;
        let clips = cx.asset.clips().iter().map(|clip| &**clip);
        let solver = control::TwoBoneIk::new(cx.asset.skeleton(), joints, hinge, (goal, space), pole.is_some(), clips);
        let inputs = [input].into_iter().chain(pole).map(|input| (3, input)).collect();
        Ok(Resolved { solvers: vec![solver.map_err(|error| cx.locate(misplaced, error))?.into()], inputs })
    }
}
