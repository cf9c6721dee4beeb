//! `twist` drives roll joints and handlebars from another joint.

use super::Resolved;
use super::constants::axis;
use crate::model::OneOrMany;
use crate::prelude::*;
use glam::DVec3;
use throng_core::control::{self, TwistAxes};

/// Turns a joint by a share of how far another has turned from rest about one axis.
///
/// Axes are directions in the model's space, as the rest pose has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Twist {
    /// The joint to turn, or several.
    pub joint: OneOrMany,
    /// The joint whose turn is measured.
    pub source: String,
    /// The share of that turn. Default: 0.5.
    pub factor: Option<Input>,
    /// What `joint` turns about. Default: `source_axis`.
    pub axis: Option<Input>,
    /// What the source's turn is measured about. Default: along the bone.
    pub source_axis: Option<Input>,
    /// An axis about which the source may spin to no effect, such as a wheel's axle.
    pub ignore_axis: Option<Input>,
}

impl Twist {
    /// Gives `joint` half the twist of `source`.
    pub fn new(joint: impl Into<OneOrMany>, source: impl Into<String>) -> Self {
        let (joint, source) = (joint.into(), source.into());
        Self { joint, source, factor: None, axis: None, source_axis: None, ignore_axis: None }
    }

    pub(super) fn controlled<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Vec<usize>> {
        cx.joint_list("joint", &self.joint)
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Resolved> {
        let (joints, source) = (cx.joint_list("joint", &self.joint)?, cx.joint("source", &self.source)?);
        if joints.is_empty() {
            return cx.fail("joint", "the control needs a `joint`");
        }
        let axes = TwistAxes {
            own: direction(cx, "axis", &self.axis)?,
            source: direction(cx, "source_axis", &self.source_axis)?,
            ignored: direction(cx, "ignore_axis", &self.ignore_axis)?,
        };
        let solver = |joint| control::Twist::new(cx.asset.skeleton(), joint, source, axes).map(Into::into);
        let solvers = joints.into_iter().map(solver).collect::<Result<_>>();
        let solvers = solvers.map_err(|error| cx.locate("ignore_axis", error))?;
        Ok(Resolved { solvers, inputs: vec![(1, cx.number("factor", &self.factor, 0.5)?)] })
    }
}

fn direction(cx: &mut Resolver, key: &str, input: &Option<Input>) -> Result<Option<DVec3>> {
    Ok(axis(cx, key, input)?.map(|axis| DVec3::from(axis.map(f64::from)).normalize()))
}
