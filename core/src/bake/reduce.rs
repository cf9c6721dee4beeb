//! Reduced joint sets: the same rows, of which fewer channels are used.
//!
//! Rotations are ordered by how long they are kept, so each set is the start of a row and kernels stop early. A dropped
//! joint is constant, so its matrix is its nearest kept ancestor's times one that is known beforehand.

use super::channels::without_noise;
use super::{Channel, Channels};
use crate::asset::{Matrix3x4, Skeleton, Skin, Transform};
use throng_simd::LINE;

/// Which joints each set keeps. Set 0 has them all, and each further one fewer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JointSets {
    /// For each joint, the first set that lacks it, if any does. It is never later than its parent's.
    pub dropped_from: Vec<Option<u8>>,
}

impl JointSets {
    /// The number of the smallest set.
    pub(crate) fn last(&self) -> u8 {
        self.dropped_from.iter().flatten().copied().max().unwrap_or(0)
    }

    /// How many sets have a joint, or more than there are if all do.
    pub(super) fn keeping(&self, joint: usize) -> usize {
        self.dropped_from.get(joint).copied().flatten().map_or(usize::MAX, usize::from)
    }
}

impl Channels {
    /// These channels with the joints that a set lacks at rest.
    ///
    /// With `whole_blocks`, which rotations a kernel visits does not depend on the width of the lanes. That matters
    /// where rows are remembered for a fuller set to read.
    pub(crate) fn reduced(&self, skeleton: &Skeleton, sets: &JointSets, set: u8, whole_blocks: bool) -> Self {
        fn hold<const N: usize>(channel: &mut Channel<N>, rest: [f32; N]) {
            if channel.varies() {
                *channel = Channel::Constant(rest);
            }
        }
        let mut reduced = self.clone();
        reduced.dropped = (0..self.joints.len()).map(|joint| sets.keeping(joint) <= set.into()).collect();
        for (index, joint) in reduced.joints.iter_mut().enumerate().filter(|(index, _)| reduced.dropped[*index]) {
            let rest = skeleton.joints()[index].rest;
            hold(&mut joint.translation, rest.translation);
            hold(&mut joint.rotation, rest.unit_rotation());
            hold(&mut joint.scale, without_noise(rest.scale));
        }
        let kept = reduced.joints.iter().filter(|joint| joint.rotation.varies()).count();
        reduced.rotations = if whole_blocks { kept.next_multiple_of(LINE).min(self.rotations) } else { kept };
        reduced
    }

    /// A skin with the same matrices, in which an ancestor that is kept stands in for each dropped joint.
    pub(crate) fn without_dropped(&self, skeleton: &Skeleton, skin: &Skin) -> Skin {
        let mut skin = skin.clone();
        for (joint, bind) in skin.joints.iter_mut().zip(&mut skin.inverse_binds) {
            let mut below = bind.to_affine();
            while let Some((local, parent)) = self.dropped_local(*joint).zip(skeleton.joints()[*joint].parent) {
                (*joint, below) = (parent, local.to_affine() * below);
                *bind = Matrix3x4::from_affine(below);
            }
        }
        skin
    }

    fn dropped_local(&self, joint: usize) -> Option<Transform> {
        (self.dropped.get(joint) == Some(&true)).then(|| self.read_joint(&[], joint))
    }
}
