//! Offsets for some joints in nine directions, mixed bilinearly and added to a pose.

use super::descent::{self, SLOTS, Step, frame};
use super::{Call, Solver};
use crate::asset::{Skeleton, Transform};
use crate::bake::{Part, Varying};
use crate::kernel::Columns;
use std::collections::BTreeMap;
use throng_simd::{Lanes, Quat, Vec3};

/// A joint's offset in each direction: rows from down to up, each from left to right. Scale is not used.
pub type JointOffsets = [Transform; 9];

/// What offsets are measured against. A joint without any follows its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OffsetSpace {
    /// The joint's own axes.
    Local,
    /// The model's axes. A joint's offset adds to those above it.
    Model,
    /// A turn is about the model's axes, and is all that the joint turns. A translation is along its parent's axes.
    Baked,
}

/// Operands: the weight, then x and y in `-1..=1`.
#[derive(Clone, Debug, PartialEq)]
pub struct AimOffset {
    space: OffsetSpace,
    steps: Vec<(Step, Option<Offsets>)>,
}

/// Only the directions that have one, each with its index.
#[derive(Clone, Debug, PartialEq)]
struct Offsets {
    /// Less the identity, so that whatever weight they do not take turns nothing.
    turns: Vec<(usize, [f32; 4])>,
    moves: Vec<(usize, [f32; 3])>,
    /// The joint's ancestors from the top down, if it moves along the model's axes.
    path: Vec<usize>,
}

impl AimOffset {
    /// From offsets by joint.
    pub fn new(skeleton: &Skeleton, space: OffsetSpace, joints: &BTreeMap<usize, JointOffsets>) -> Self {
        let offsets = |joint: usize| {
            let all = joints.get(&joint)?.iter().enumerate();
            let turn = |turn: Quat<f32>| (turn * 1.0.flip_by(turn.w) - Quat::identity()).to_array();
            let turns = all.clone().map(|(index, offset)| (index, turn(offset.rotation.into())));
            let moves: Vec<_> =
                all.map(|(index, offset)| (index, offset.translation)).filter(|m| m.1 != [0.0; 3]).collect();
            let needs_path = space == OffsetSpace::Model && !moves.is_empty();
            let mut path: Vec<usize> = skeleton.ancestors(joint).take_while(|_| needs_path).collect();
            path.reverse();
            Some(Offsets { turns: turns.filter(|turn| turn.1 != [0.0; 4]).collect(), moves, path })
        };
        let steps = descent::plan(skeleton, |joint| joints.contains_key(&joint));
        Self { space, steps: steps.into_iter().map(|step| (step, offsets(step.joint))).collect() }
    }

    /// Whether a joint's local rotation can change. A baked joint without turns undoes those above it.
    #[inline(always)]
    fn turns(&self, offsets: &Offsets) -> bool {
        !offsets.turns.is_empty() || self.space == OffsetSpace::Baked
    }
}

/// The weights of the negative side, the middle and the positive side.
#[inline(always)]
fn sides<L: Lanes>(at: L) -> [L; 3] {
    let zero = L::splat(0.0);
    [(-at).at_least(zero), L::splat(1.0) - at.abs(), at.at_least(zero)]
}

impl Solver for AimOffset {
    const MNEMONIC: &str = "aim_offset";

    fn operands(&self) -> usize {
        3
    }

    fn joints(&self) -> Vec<usize> {
        self.steps.iter().map(|(step, _)| step.joint).collect()
    }

    fn widen(&self, varying: &mut Varying) {
        for (step, offsets) in &self.steps {
            if offsets.as_ref().is_some_and(|offsets| self.turns(offsets)) {
                varying.insert(step.joint, Part::Rotation);
            }
            if offsets.as_ref().is_some_and(|offsets| !offsets.moves.is_empty()) {
                varying.insert(step.joint, Part::Translation);
            }
        }
    }

    fn describe(&self, _: &[String]) -> String {
        format!("{:?}, {} joints", self.space, self.steps.iter().filter(|step| step.1.is_some()).count()).to_lowercase()
    }

    #[inline(always)]
    fn solve<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>) {
        let operands = call.operands;
        let (across, upward, mut weights) = (sides(operands[1]), sides(operands[2]), [operands[0]; 9]);
        for direction in 0..9 {
            weights[direction] = weights[direction] * (across[direction % 3] * upward[direction / 3]);
        }
        let mut slots = [[Quat::<L>::identity(); 2]; SLOTS];
        for &(Step { joint, above, own }, ref offsets) in &self.steps {
            let ([above_before, above_after], mut local) = (slots[above], pose.rotation(joint));
            let before = above_before * local;
            if let Some(offsets) = offsets.as_ref().filter(|offsets| !offsets.moves.is_empty()) {
                let mut sum = Vec3::splat([0.0; 3]);
                for &(direction, offset) in &offsets.moves {
                    sum = sum + Vec3::splat(offset) * weights[direction];
                }
                let is_local = self.space == OffsetSpace::Local;
                let moved = if is_local { local.rotate(sum) } else { pose.vector_down(&offsets.path, sum) };
                pose.set_translation(joint, pose.translation(joint) + moved);
            }
            if let Some(offsets) = offsets.as_ref().filter(|offsets| self.turns(offsets)) {
                let mut turn = Quat::identity();
                for &(direction, offset) in &offsets.turns {
                    turn = turn + Quat::splat(offset) * weights[direction];
                }
                let turned = match self.space {
                    OffsetSpace::Local => local * turn,
                    OffsetSpace::Model => above_after.conjugate() * turn * above_after * local,
                    OffsetSpace::Baked => above_after.conjugate() * turn * before,
                };
                local = turned.normalize_or(local);
                pose.set_rotation(joint, local);
            }
            slots[own] = [frame(pose, joint, before), frame(pose, joint, above_after * local)];
        }
    }
}
