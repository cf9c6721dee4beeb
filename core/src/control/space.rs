//! The spaces that a control's points, directions and rotations can be given in.

use super::Call;
use crate::asset::Skeleton;
use crate::bake::Motion;
use crate::kernel::Columns;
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

/// Three axes at right angles: those of `rotation`, times `handedness`. Of scales, only the signs count.
#[derive(Clone, Copy)]
pub(crate) struct Axes<L> {
    pub rotation: Quat<L>,
    /// -1 where they are mirrored, and otherwise 1.
    pub handedness: L,
}

impl<L: Lanes> Axes<L> {
    #[inline(always)]
    fn scaled(self, pose: &Columns<L>, joint: usize) -> Self {
        let Some(scale) = pose.scale(joint) else { return self };
        let handedness = self.handedness.flip_by(scale.x).flip_by(scale.y).flip_by(scale.z);
        Self { rotation: self.rotation * Quat::of_scale_signs(scale), handedness }
    }

    /// The pair `(a, b)` for which a rotation `r` in these axes is `a * r * b` in the `other` ones.
    ///
    /// If only one of the two is mirrored, no rotation matches all three axes. Y and Z then do, and X is reversed.
    #[inline(always)]
    pub(crate) fn within(self, other: Self) -> (Quat<L>, Quat<L>) {
        let differs = (self.handedness * other.handedness).less(L::splat(0.0));
        let flip = Quat::select(differs, Quat::splat([1.0, 0.0, 0.0, 0.0]), Quat::identity());
        (other.rotation.conjugate() * self.rotation, flip)
    }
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
    pub(crate) fn is_world(&self) -> bool {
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

    /// Its axes in model space.
    #[inline(always)]
    pub(crate) fn axes<L: Lanes>(&self, pose: &Columns<L>, call: &Call<L>) -> Axes<L> {
        let axes = self.orientation(pose, call);
        if let Some(&last) = self.path.last() { axes.scaled(pose, last) } else { axes }
    }

    /// As [`Space::axes`], but before its own joint's scale.
    #[inline(always)]
    pub(crate) fn orientation<L: Lanes>(&self, pose: &Columns<L>, call: &Call<L>) -> Axes<L> {
        let rotation = if self.is_world { call.rotation.conjugate() } else { Quat::identity() };
        let mut axes = Axes { rotation, handedness: L::splat(1.0) };
        if let Some(offset) = &self.offset {
            axes.rotation = Quat::splat(offset.rotation.conjugate().to_array()) * rotation;
        }
        let Some((&last, above)) = self.path.split_last() else { return axes };
        for &joint in above {
            axes = Axes { rotation: axes.rotation * pose.rotation(joint), ..axes }.scaled(pose, joint);
        }
        Axes { rotation: axes.rotation * pose.rotation(last), ..axes }
    }

    /// The axes that a rotation for `joint` is given in. A joint's rotation comes before its own scale.
    #[inline(always)]
    pub(crate) fn axes_for<L: Lanes>(&self, pose: &Columns<L>, call: &Call<L>, joint: usize) -> Axes<L> {
        let axes = self.orientation(pose, call);
        match self.path.last() {
            Some(&last) if last != joint => axes.scaled(pose, last),
            _ => axes,
        }
    }

    /// The rotation of [`Space::orientation`].
    #[inline(always)]
    pub(crate) fn rotation<L: Lanes>(&self, pose: &Columns<L>, call: &Call<L>) -> Quat<L> {
        self.orientation(pose, call).rotation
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
