//! The spaces that a control's points, directions and rotations can be given in.

use super::Call;
use super::descent::frame;
use crate::asset::Skeleton;
use crate::bake::Motion;
use crate::run::Columns;
use throng_simd::{Lanes, Quat, Vec3};

/// A space, with the way from it to the model's and back.
#[derive(Clone, Debug, PartialEq)]
pub struct Space {
    /// The joint whose space it is, after its ancestors. Empty for the others.
    path: Vec<usize>,
    /// Where the model is on the actor, if the space is the actor's or the world's.
    offset: Option<Motion>,
    is_world: bool,
}

impl Space {
    /// The space that outputs are in.
    pub const MODEL: Self = Self { path: Vec::new(), offset: None, is_world: false };

    /// A joint's space as the pose has it when it is used, scale included. `None` is above the roots: the model's.
    pub fn joint(skeleton: &Skeleton, joint: Option<usize>) -> Self {
        let mut path: Vec<usize> =
            joint.into_iter().flat_map(|joint| [joint].into_iter().chain(skeleton.ancestors(joint))).collect();
        path.reverse();
        Self { path, ..Self::MODEL }
    }

    /// The space of the host's object, on which the model sits at `offset`.
    pub fn actor(offset: Motion) -> Self {
        Self { offset: Some(offset).filter(|offset| *offset != Motion::NONE), ..Self::MODEL }
    }

    /// The space in which the host places that object.
    pub fn world(offset: Motion) -> Self {
        Self { is_world: true, ..Self::actor(offset) }
    }

    /// Whether it needs the character's place in the world.
    pub fn is_world(&self) -> bool {
        self.is_world
    }

    /// The joints that it reads.
    pub(crate) fn joints(&self) -> &[usize] {
        &self.path
    }

    /// For a disassembly.
    pub(crate) fn describe(&self, names: &[String]) -> String {
        match self.path.last() {
            Some(&joint) => format!("{:?}", names[joint]),
            None => if self.is_world {
                "world"
            } else if self.offset.is_some() {
                "actor"
            } else {
                "model"
            }
            .into(),
        }
    }

    /// Its orientation in model space: what takes a rotation from it to the model's.
    #[inline(always)]
    pub(crate) fn rotation<L: Lanes>(&self, pose: &Columns<L>, call: &Call<L>) -> Quat<L> {
        let mut rotation = if self.is_world { call.rotation.conjugate() } else { Quat::identity() };
        if let Some(offset) = &self.offset {
            rotation = Quat::splat(offset.rotation.conjugate().to_array()) * rotation;
        }
        let Some((&last, above)) = self.path.split_last() else { return rotation };
        for &joint in above {
            rotation = frame(pose, joint, rotation * pose.rotation(joint));
        }
        rotation * pose.rotation(last)
    }

    /// Takes a point or, without `POINT`, a vector from this space to the model's.
    #[inline(always)]
    pub(crate) fn to_model<L: Lanes, const POINT: bool>(
        &self,
        pose: &Columns<L>,
        call: &Call<L>,
        mut value: Vec3<L>,
    ) -> Vec3<L> {
        for &joint in self.path.iter().rev() {
            value = pose.vector_to_parent(joint, value);
            value = if POINT { value + pose.translation(joint) } else { value };
        }
        if self.is_world {
            // Subtracting first keeps the precision that is left far from the origin.
            value = call.rotation.conjugate().rotate(if POINT { value - call.position } else { value });
        }
        let Some(offset) = &self.offset else { return value };
        let undo = Quat::splat(offset.rotation.conjugate().to_array());
        undo.rotate(if POINT { value - Vec3::splat(offset.translation.to_array()) } else { value })
    }

    /// Takes a point or, without `POINT`, a vector from the model's space to this one.
    #[inline(always)]
    pub(crate) fn out_of_model<L: Lanes, const POINT: bool>(
        &self,
        pose: &Columns<L>,
        call: &Call<L>,
        mut value: Vec3<L>,
    ) -> Vec3<L> {
        if let Some(offset) = &self.offset {
            value = Quat::splat(offset.rotation.to_array()).rotate(value);
            value = if POINT { value + Vec3::splat(offset.translation.to_array()) } else { value };
        }
        if self.is_world {
            value = call.rotation.rotate(value);
            value = if POINT { value + call.position } else { value };
        }
        if POINT { pose.point_down(&self.path, value) } else { pose.vector_down(&self.path, value) }
    }

    /// A point of this space, in model space.
    #[inline(always)]
    pub(crate) fn point<L: Lanes>(&self, pose: &Columns<L>, call: &Call<L>, point: Vec3<L>) -> Vec3<L> {
        self.to_model::<L, true>(pose, call, point)
    }

    /// A vector of this space, in model space.
    #[inline(always)]
    pub(crate) fn vector<L: Lanes>(&self, pose: &Columns<L>, call: &Call<L>, vector: Vec3<L>) -> Vec3<L> {
        self.to_model::<L, false>(pose, call, vector)
    }
}
