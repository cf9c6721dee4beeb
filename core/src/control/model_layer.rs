//! The rotations of a layer, mixed in model space. A masked layer instruction sees to its other channels.
//!
//! A joint that the mask leaves out keeps its local rotation, and so follows its parent.

use super::descent::{self, SLOTS, Step, frame};
use super::{Call, Solver};
use crate::asset::Skeleton;
use crate::bake::{Part, Varying};
use crate::kernel::Columns;
use crate::kernel::layer::LayerMode;
use throng_simd::{Lanes, Quat};

/// Operand: the weight. The other pose is the layer's or, for an additive one, its turns in model space.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelLayer {
    steps: Vec<Step>,
    /// For each joint of the skeleton.
    mask: Vec<f32>,
    mode: LayerMode,
}

impl ModelLayer {
    /// A layer with a weight in `0..=1` for each joint.
    pub fn new(skeleton: &Skeleton, mask: Vec<f32>, mode: LayerMode) -> Self {
        Self { steps: descent::plan(skeleton, |joint| mask[joint] > 0.0), mask, mode }
    }
}

impl Solver for ModelLayer {
    const MNEMONIC: &str = "model_layer";
    const READS_OTHER: bool = true;

    fn operands(&self) -> usize {
        1
    }

    fn joints(&self) -> Vec<usize> {
        self.steps.iter().map(|step| step.joint).collect()
    }

    fn widen(&self, varying: &mut Varying) {
        // For each slot: the joint's weight, and whether the two poses can differ there in model space.
        let mut slots = [(0.0, false); SLOTS];
        for &Step { joint, above, own } in &self.steps {
            let (weight, (weight_above, differs)) = (self.mask[joint], slots[above]);
            // Mixing a parent and its rigid child alike leaves the child as it is.
            let keeps_up = self.mode == LayerMode::Override && weight == weight_above;
            if weight > 0.0 && differs && !keeps_up {
                varying.insert(joint, Part::Rotation);
            }
            slots[own] = (weight, differs || varying.contains(joint, Part::Rotation));
        }
    }

    fn describe(&self, _: &[String]) -> String {
        let mode = if self.mode == LayerMode::Override { "override" } else { "additive" };
        format!("{mode}, {} joints", self.mask.iter().filter(|&&weight| weight > 0.0).count())
    }

    #[inline(always)]
    fn solve<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>) {
        let (layer, operands) = (call.other, call.operands);
        let mut slots = [[Quat::<L>::identity(); 3]; SLOTS];
        for &Step { joint, above, own } in &self.steps {
            let ([above_base, above_layer, above_result], local) = (slots[above], pose.rotation(joint));
            let (base, weight) = (above_base * local, operands[0] * L::splat(self.mask[joint]));
            let over = match self.mode {
                LayerMode::Override => above_layer * layer.rotation(joint),
                // Where a channel is constant, it holds the poses' value, and no difference has a turn.
                LayerMode::Additive if !layer.channels(joint).rotation.varies() => base,
                LayerMode::Additive => layer.rotation(joint) * base,
            };
            let result = if self.mask[joint] > 0.0 {
                let result = base.nlerp(over, weight);
                pose.set_rotation(joint, (above_result.conjugate() * result).normalize());
                result
            } else {
                above_result * local
            };
            slots[own] = [frame(pose, joint, base), frame(layer, joint, over), frame(pose, joint, result)];
        }
    }
}
