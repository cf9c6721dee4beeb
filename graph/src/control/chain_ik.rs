//! `chain_ik` curls a tail, a tentacle or a spine to reach a point.

use super::Resolved;
use super::constants::{bounded, one_or_each};
use crate::prelude::*;
use throng_core::control::{self, ChainSettings};

const DEFAULT_ITERATIONS: usize = 64;
const MAX_ITERATIONS: usize = 1000;
/// Metres.
const DEFAULT_TOLERANCE: f32 = 5e-5;
/// Degrees. With much larger steps, a joint that the target is behind can flip from one side to the other.
const DEFAULT_STEP: f32 = 10.0;

/// Turns each joint of a chain, again and again, until its end reaches a point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct ChainIk {
    /// The first joint that turns.
    pub start: String,
    /// The joint that reaches, somewhere below `start`. It keeps its local rotation.
    pub end: String,
    /// The point to reach.
    pub target: Input,
    /// Where it is given: `world`, `actor`, `model`, the end's `parent` or `self`, or a joint. Default: `model`.
    pub space: Option<String>,
    /// The most times that each joint is turned. Default: 64.
    pub iterations: Option<usize>,
    /// The metres from the target at which it stops. Default: 0.00005.
    pub tolerance: Option<Input>,
    /// Whether each iteration begins at the end, and not at the start. Default: true.
    pub from_tip: Option<bool>,
    /// The most degrees that a joint may be from its rest rotation, or a list from `start` down.
    pub max_angle: Option<Input>,
    /// The most degrees that a joint turns in one iteration. A small step spreads the bend along the chain. Default: 10.
    pub max_step: Option<Input>,
}

impl ChainIk {
    /// A chain without limits.
    pub fn new(start: impl Into<String>, end: impl Into<String>, target: impl Into<Input>) -> Self {
        Self {
            start: start.into(),
            end: end.into(),
            target: target.into(),
            space: None,
            iterations: None,
            tolerance: None,
            from_tip: None,
            max_angle: None,
            max_step: None,
        }
    }

    pub(super) fn controlled<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Vec<usize>> {
        Ok(vec![cx.joint("end", &self.end)?])
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Resolved> {
        let (start, end) = (cx.joint("start", &self.start)?, cx.joint("end", &self.end)?);
        let iterations = self.iterations.unwrap_or(DEFAULT_ITERATIONS);
        if !(1..=MAX_ITERATIONS).contains(&iterations) {
            return cx.fail("iterations", format!("`iterations` must be from 1 to {MAX_ITERATIONS}"));
        }
        // The solver reports an end that is not below the start.
        let between = cx.asset.skeleton().ancestors(end).position(|joint| joint == start);
        let max_angles = match self.max_angle.as_ref().zip(between) {
            Some((input, between)) => {
                one_or_each(cx, "max_angle", input, (between + 1, "joint that turns"), 0.0..=180.0)?
            }
            None => Vec::new(),
        };
        let settings = ChainSettings {
            space: cx.space("space", &self.space, "model", end)?,
            iterations,
            tolerance: bounded(cx, "tolerance", &self.tolerance, 0.0..=1000.0)?.unwrap_or(DEFAULT_TOLERANCE),
            from_tip: self.from_tip.unwrap_or(true),
            max_angles: max_angles.into_iter().map(f32::to_radians).collect(),
            max_step: bounded(cx, "max_step", &self.max_step, 0.0..=180.0)?.unwrap_or(DEFAULT_STEP).to_radians(),
        };
        let solver = control::ChainIk::new(cx.asset.skeleton(), [start, end], settings);
        let solvers = vec![solver.map_err(|error| cx.locate("end", error))?.into()];
        Ok(Resolved { solvers, inputs: vec![(3, cx.input("target", &self.target, Type::Vec3, 0.0)?)] })
    }
}
