//! A plain scalar f64 evaluator of the graph model. It shares no code with the compiler or with the engine's sampling.
//!
//! A step has three parts: [`plan`] walks the model and hands out weights, [`clocks`] lets time pass, and
//! [`Oracle::evaluate`] makes the pose. Every number is an [`Estimate`], which says how far from it the engine may be.
//!
//! A new node needs an arm in `Planner::kind` and in `plan::children`, and a variant of [`Plan`] if it ends a fold.
//! A new control needs an arm in [`controls::apply`]; its error bound comes by itself. What the oracle does not know,
//! such as an expression, makes it panic.

mod clocks;
mod controls;
mod estimate;
mod hierarchy;
mod inputs;
mod masks;
mod plan;
mod pose;
mod sample;
mod two_bone_ik;

pub use estimate::{Estimate, ROUNDING};
pub use hierarchy::{Matrix, affine, model, skinning};
pub use pose::{Joint, Pose};
pub use two_bone_ik::rest_hinge;

use clocks::Clocks;
use inputs::Inputs;
use plan::{Meaning, Plan, Planner};
use throng::Value;
use throng::asset::Asset;
use throng::model::GraphDef;

/// One character.
pub struct Oracle<'a> {
    graph: &'a GraphDef,
    asset: &'a Asset,
    inputs: Inputs,
    clocks: Clocks,
    plan: Option<Plan<'a>>,
}

impl<'a> Oracle<'a> {
    pub fn new(graph: &'a GraphDef, asset: &'a Asset) -> Self {
        Self { graph, asset, inputs: Inputs::default(), clocks: Clocks::default(), plan: None }
    }

    /// Every parameter must be set before the first advance.
    pub fn set(&mut self, parameter: &str, value: Value) {
        self.inputs.set(parameter, value);
    }

    pub fn advance(&mut self, dt: f32) {
        self.plan = Some(Planner::new(self.graph, self.asset, &self.inputs, &mut self.clocks).output());
        self.clocks.tick(dt.into());
    }

    /// The local pose as of the last advance.
    pub fn pose(&self) -> Pose {
        self.evaluate(self.plan.as_ref().expect("the oracle has been advanced"))
    }

    fn evaluate(&self, plan: &Plan) -> Pose {
        match plan {
            Plan::Rest(Meaning::Pose) => Pose::rest(self.asset),
            Plan::Rest(Meaning::Difference(_)) => Pose::identity(self.asset),
            Plan::Clip { clip, clock, meaning } => {
                let Some(phases) = self.clocks.phases(*clock) else { return Pose::unknown(self.asset) };
                let pose = sample::clip(self.asset, clip, phases);
                match meaning {
                    Meaning::Pose => pose,
                    Meaning::Difference(reference) => pose.less(&sample::reference(self.asset, clip, *reference)),
                }
            }
            Plan::Sum(_) => {
                let terms = plan.flattened(1.0).into_iter();
                Pose::blend(&terms.map(|(weight, term)| (weight, self.evaluate(term))).collect::<Vec<_>>())
            }
            Plan::Layers { base, layers } => layers.iter().fold(self.evaluate(base), |beneath, layer| {
                let pose = self.evaluate(&layer.plan);
                if layer.is_additive {
                    beneath.plus(&pose, &layer.weights)
                } else {
                    beneath.toward(&pose, &layer.weights)
                }
            }),
            Plan::Controlled { source, controls } => controls.iter().fold(self.evaluate(source), |pose, control| {
                controls::apply(control, self.asset.skeleton(), &self.inputs, pose)
            }),
        }
    }
}
