//! A plain scalar f64 evaluator of the graph model. It shares no code with the compiler or with the engine's sampling.
//!
//! A step has three parts: [`plan`] walks the model and hands out weights, [`clocks`] lets time pass, and
//! [`Oracle::evaluate`] makes the pose. Every number is an [`Estimate`], which says how far from it the engine may be.
//!
//! A new node needs an arm in `Planner::kind` and in `plan::children`, and a variant of [`Plan`] if it ends a fold.
//! A new control needs an arm in `controls::solve`; its error bound comes by itself. What the oracle does not know,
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

pub use controls::rest_hinge;
pub use estimate::{Estimate, ROUNDING};
pub use hierarchy::{Matrix, affine, model, skinning};
pub use pose::{Joint, Pose};

use clocks::Clocks;
use controls::Controls;
use inputs::Inputs;
use plan::{Meaning, Plan, Planner};
use std::cell::RefCell;
use throng::asset::Asset;
use throng::model::{Control, GraphDef};
use throng::{GroundPlane, Value};

/// One character.
pub struct Oracle<'a> {
    graph: &'a GraphDef,
    asset: &'a Asset,
    inputs: Inputs,
    clocks: Clocks,
    controls: RefCell<Controls>,
    plan: Option<Plan<'a>>,
}

impl<'a> Oracle<'a> {
    pub fn new(graph: &'a GraphDef, asset: &'a Asset) -> Self {
        Self {
            graph,
            asset,
            inputs: Inputs::default(),
            clocks: Clocks::default(),
            controls: RefCell::default(),
            plan: None,
        }
    }

    pub fn set_ground(&mut self, ground: GroundPlane) {
        self.controls.get_mut().ground = Some(ground);
    }

    /// Every parameter must be set before the first advance.
    pub fn set(&mut self, parameter: &str, value: Value) {
        self.inputs.set(parameter, value);
    }

    pub fn advance(&mut self, dt: f32) {
        self.plan = Some(Planner::new(self.graph, self.asset, &self.inputs, &mut self.clocks).output());
        self.clocks.tick(dt.into());
        self.controls.get_mut().time += f64::from(dt);
    }

    /// The local pose as of the last advance. Controls that remember take this as an evaluation.
    pub fn pose(&self) -> Pose {
        self.evaluate(self.plan.as_ref().expect("the oracle has been advanced"))
    }

    pub fn controlled(&self, controls: &[Control], mut pose: Pose) -> Pose {
        for control in controls {
            self.controls.borrow_mut().apply(control, self.graph, self.asset.skeleton(), &self.inputs, &mut pose);
        }
        pose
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
            Plan::Controlled { source, controls } => self.controlled(controls, self.evaluate(source)),
        }
    }
}
