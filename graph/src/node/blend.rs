//! `blend` mixes any number of poses by weights of their own.

use crate::decide::clock::Player;
use crate::decide::walk::NEGLIGIBLE;
use crate::prelude::*;

/// A weighted sum of poses. The weights are scaled to sum to 1; if all are 0, it gives the rest pose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Blend {
    /// The poses, in any order.
    pub inputs: Vec<BlendInput>,
}

/// A pose and its weight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BlendInput {
    /// What plays.
    pub pose: Pose,
    /// A negative weight counts as 0. Default: 1.
    pub weight: Option<Input>,
}

impl Blend {
    /// Adds a pose.
    pub fn input(mut self, pose: impl Into<Pose>, weight: impl Into<Input>) -> Self {
        self.inputs.push(BlendInput { pose: pose.into(), weight: Some(weight.into()) });
        self
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Kind> {
        let weights = cx.each("inputs", &self.inputs, |cx, index, input| {
            cx.listed_child(Some("pose"), index, &input.pose)?;
            cx.number("weight", &input.weight, 1.0)
        })?;
        Ok(Kind::Blend(BlendNode { weights, rest: None }))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BlendNode {
    weights: Vec<Operand>,
    /// The rest pose in the library, unless a constant weight rules it out.
    rest: Option<u32>,
}

impl Behavior for BlendNode {
    const NAME: &str = "blend";

    fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context) -> Result<Needs> {
        let all = cx.all_children(id, context)?;
        let always_has_weight =
            self.weights.iter().any(|weight| weight.as_constant().is_some_and(|weight| weight >= NEGLIGIBLE));
        self.rest = (!always_has_weight).then(|| cx.rest(&context.treatment)).transpose()?;
        Ok(Needs::of_any(&[Needs::of_any(&all, all.len()), Needs::clips(1)], 1))
    }

    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let (site, first, mut total) = (node.site(visit), step.work.numbers.len(), 0.0);
        for &weight in &self.weights {
            let weight = step.scalar(weight, site).larger(0.0);
            step.work.numbers.push(weight);
            total += f64::from(weight);
        }
        if let Some(rest) = self.rest.filter(|_| total < f64::from(NEGLIGIBLE)) {
            step.play(Player::new(rest, node.id, visit));
        } else {
            for (index, &child) in node.children.iter().enumerate() {
                let weight = (f64::from(step.work.numbers[first + index]) / total) as f32;
                if weight >= NEGLIGIBLE {
                    step.visit_blended(child, visit, weight);
                }
            }
        }
        step.work.numbers.truncate(first);
    }
}
