//! Reading, moving and turning one joint in model space.

use super::{Call, Space};
use crate::asset::Skeleton;
use crate::kernel::Columns;
use throng_simd::{Lanes, Quat, Vec3};

/// A joint that a control moves or turns in model space.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelJoint {
    pub(super) joint: usize,
    own: Space,
    parent: Space,
}

impl ModelJoint {
    /// The joint with this index.
    pub fn new(skeleton: &Skeleton, joint: usize) -> Self {
        let parent = Space::joint(skeleton, skeleton.joints()[joint].parent);
        Self { joint, own: Space::joint(skeleton, Some(joint)), parent }
    }

    /// It and its ancestors.
    pub(super) fn joints(&self) -> &[usize] {
        self.own.joints()
    }

    #[inline(always)]
    pub(super) fn position<L: Lanes>(&self, pose: &Columns<L>, call: &Call<L>) -> Vec3<L> {
        L::outlined(
            #[inline(always)]
            || self.parent.point(pose, call, pose.translation(self.joint)),
        )
    }

    #[inline(always)]
    pub(super) fn rotation<L: Lanes>(&self, pose: &Columns<L>, call: &Call<L>) -> Quat<L> {
        L::outlined(
            #[inline(always)]
            || self.own.rotation(pose, call),
        )
    }

    /// A direction in its space, with the signs of all scales applied, so that its rotation takes it to the model's.
    #[inline(always)]
    pub(super) fn axis<L: Lanes>(&self, pose: &Columns<L>, axis: [f32; 3]) -> Vec3<L> {
        let mut sign = L::splat(1.0);
        for &joint in self.joints().iter().filter(|&&joint| joint != self.joint) {
            let scale = pose.scaled(joint, Vec3::splat([1.0; 3]));
            sign = sign.flip_by(scale.x).flip_by(scale.y).flip_by(scale.z);
        }
        let own = pose.scaled(self.joint, Vec3::splat([1.0; 3]));
        Vec3::splat(axis).scale(Vec3::new(sign.flip_by(own.x), sign.flip_by(own.y), sign.flip_by(own.z)))
    }

    #[inline(always)]
    pub(super) fn shift<L: Lanes>(&self, pose: &mut Columns<L>, call: &Call<L>, by: Vec3<L>) {
        let by = self.parent.out_of_model::<L, false>(pose, call, by);
        pose.set_translation(self.joint, pose.translation(self.joint) + by);
    }

    /// Keeps the joint where it is, while its local transform changes from the `other` one's parent to this one's.
    #[inline(always)]
    pub(super) fn take_over<L: Lanes>(&self, pose: &mut Columns<L>, call: &Call<L>, other: &Self) {
        L::outlined(
            #[inline(always)]
            || {
                let (position, rotation) = (other.position(pose, call), other.rotation(pose, call));
                pose.set_translation(self.joint, self.parent.out_of_model::<L, true>(pose, call, position));
                self.turn_to(pose, call, rotation, L::splat(1.0));
            },
        );
    }

    #[inline(always)]
    pub(super) fn turn_to<L: Lanes>(&self, pose: &mut Columns<L>, call: &Call<L>, rotation: Quat<L>, weight: L) {
        let (local, turn) = (pose.rotation(self.joint), self.rotation(pose, call).conjugate() * rotation);
        pose.set_rotation(self.joint, local.nlerp(local * turn, weight));
    }
}
