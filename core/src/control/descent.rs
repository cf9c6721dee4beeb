//! Walks down to some joints, carrying rotations in model space, in a fixed amount of memory.

use crate::asset::Skeleton;
use crate::kernel::Columns;
use throng_simd::{Lanes, Quat};

/// The frames that a walk keeps at once. The first is the model's own, and stays as it is.
///
/// A joint's largest branch comes last and takes over its slot. Any other has under half of its joints, so the slots
/// needed grow as the logarithm of the joints.
pub(super) const SLOTS: usize = Skeleton::MAX_JOINTS.ilog2() as usize + 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Step {
    pub joint: usize,
    /// The slot with its parent's frame, and the slot for its own.
    pub above: usize,
    pub own: usize,
}

/// The steps to the `wanted` joints and their ancestors, parents first.
pub(super) fn plan(skeleton: &Skeleton, wanted: impl Fn(usize) -> bool) -> Vec<Step> {
    let count = skeleton.joints().len();
    // The model stands after the joints, as the parent of the roots.
    let (mut sizes, mut children) = (vec![0; count + 1], vec![Vec::new(); count + 1]);
    for &joint in skeleton.depth_first().iter().rev() {
        if wanted(joint) || sizes[joint] > 0 {
            let parent = skeleton.joints()[joint].parent.unwrap_or(count);
            sizes[joint] += 1;
            sizes[parent] += sizes[joint];
            children[parent].push(joint);
        }
    }
    let mut pending: Vec<Step> = children[count].iter().map(|&joint| Step { joint, above: 0, own: 1 }).collect();
    let mut steps = Vec::new();
    while let Some(step @ Step { joint, own: above, .. }) = pending.pop() {
        steps.push(step);
        children[joint].sort_by_key(|&child| std::cmp::Reverse(sizes[child]));
        let branches = children[joint].iter().enumerate();
        pending.extend(branches.map(|(rank, &joint)| Step { joint, above, own: above + usize::from(rank > 0) }));
    }
    steps
}

/// The frame that a joint's children turn in, given the joint's `rotation` in model space.
#[inline(always)]
pub(super) fn frame<L: Lanes>(pose: &Columns<L>, joint: usize, rotation: Quat<L>) -> Quat<L> {
    if let Some(scale) = pose.scale(joint) { rotation * Quat::of_scale_signs(scale) } else { rotation }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::asset::{Joint, Transform};

    #[test]
    fn the_largest_skeletons_fit_the_slots() {
        let parents: [fn(usize) -> usize; 3] = [|before| before, |before| before / 2, |before| before & !1];
        for parent in parents {
            let joint = |joint: usize| Joint::new("", joint.checked_sub(1).map(parent), Transform::IDENTITY);
            let skeleton = Skeleton::new((0..Skeleton::MAX_JOINTS).map(joint).collect()).unwrap();
            let (steps, mut slots) = (plan(&skeleton, |_| true), [None; SLOTS]);
            assert_eq!(steps.len(), Skeleton::MAX_JOINTS);
            for Step { joint, above, own } in steps {
                assert_eq!(slots[above], skeleton.joints()[joint].parent);
                slots[own] = Some(joint);
            }
        }
    }
}
