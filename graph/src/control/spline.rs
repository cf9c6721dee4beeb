//! `spline` lays a chain of joints on a smooth curve between its ends.

use super::{Resolved, constants};
use crate::prelude::*;
use throng_core::control::{self, SplineTurn};

/// Moves the joints between `start` and `end` onto a curve that leaves and arrives along their axes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Spline {
    /// Where the curve begins. It stays as it is.
    pub start: String,
    /// Where it ends, two joints or more below `start`. It stays as it is too.
    pub end: String,
    /// The direction of the chain in each joint's own space. Default: as it runs in the rest pose.
    pub axis: Option<Input>,
    /// How far the curve follows the start's axis, as a multiple of the distance between the ends. Default: 1.
    pub start_tension: Option<Input>,
    /// The same for the end. Default: 1.
    pub end_tension: Option<Input>,
    /// How the joints on the curve turn.
    #[serde(default)]
    pub rotation: SplineRotation,
}

/// How the joints on a spline turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SplineRotation {
    /// They only move.
    Keep,
    /// Their axes point along the curve.
    #[default]
    Along,
    /// They blend between the turns of the two ends, twist included.
    Interpolate,
}

impl Spline {
    /// A curve along which the joints point.
    pub fn new(start: impl Into<String>, end: impl Into<String>) -> Self {
        let (start, end) = (start.into(), end.into());
        Self { start, end, axis: None, start_tension: None, end_tension: None, rotation: SplineRotation::Along }
    }

    pub(super) fn controlled<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Vec<usize>> {
        Ok(vec![cx.joint("end", &self.end)?])
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Resolved> {
        let ends = [cx.joint("start", &self.start)?, cx.joint("end", &self.end)?];
        let axis = constants::axis(cx, "axis", &self.axis)?;
        let turn = match self.rotation {
            SplineRotation::Keep => SplineTurn::Keep,
            SplineRotation::Along => SplineTurn::Along,
            SplineRotation::Interpolate => SplineTurn::Interpolate,
        };
        let inputs = vec![
            (1, cx.number("start_tension", &self.start_tension, 1.0)?),
            (1, cx.number("end_tension", &self.end_tension, 1.0)?),
        ];
        let solver = control::Spline::new(cx.asset.skeleton(), ends, axis, turn);
        Ok(Resolved { solvers: vec![solver.map_err(|error| cx.locate("end", error))?.into()], inputs })
    }
}
