//! The ray that an aiming joint carries.

use crate::kernel::Columns;
use throng_simd::{Lanes, Quat, Vec3};

/// Parts that an aim has no use for are left out, and so cost nothing.
#[derive(Clone, Copy)]
pub(super) struct Ray<L> {
    /// `None` if it starts at whichever joint turns.
    pub origin: Option<Vec3<L>>,
    pub forward: Vec3<L>,
    pub up: Option<Vec3<L>>,
}

impl<L: Lanes> Ray<L> {
    #[inline(always)]
    pub(super) fn turn(&mut self, turn: Quat<L>) {
        self.forward = turn.rotate(self.forward);
        if let Some(origin) = &mut self.origin {
            *origin = turn.rotate(*origin);
        }
        if let Some(up) = &mut self.up {
            *up = turn.rotate(*up);
        }
    }

    /// Takes it from a joint's space to its parent's, but still measured from the joint.
    #[inline(always)]
    pub(super) fn lift(&mut self, pose: &Columns<L>, joint: usize) {
        if let Some(scale) = pose.scale(joint) {
            self.forward = self.forward.scale(scale);
            if let Some(origin) = &mut self.origin {
                *origin = origin.scale(scale);
            }
            if let Some(up) = &mut self.up {
                *up = up.scale(scale);
            }
        }
        self.turn(pose.rotation(joint));
    }

    /// Measures a lifted ray from the joint's parent.
    #[inline(always)]
    pub(super) fn shift(&mut self, pose: &Columns<L>, joint: usize) {
        if let Some(origin) = &mut self.origin {
            *origin = *origin + pose.translation(joint);
        }
    }

    /// The shortest turn about the joint that takes it through `target`, or nearest to that.
    #[inline(always)]
    pub(super) fn turn_toward(&self, target: Vec3<L>) -> Quat<L> {
        let mut abreast = self.forward;
        if let Some(origin) = self.origin {
            let forward = self.forward.normalize_or(Vec3::splat([0.0; 3]));
            let nearest = origin.across(forward);
            abreast = nearest + forward * (target.dot(target) - nearest.dot(nearest)).at_least(L::splat(0.0)).sqrt();
        }
        Quat::from_arc(abreast, target)
    }

    /// The roll about the line to `target` that, after `turn`, puts its forward and up axes in one plane with `sky`.
    #[inline(always)]
    pub(super) fn levelling(&self, turn: Quat<L>, target: Vec3<L>, sky: Vec3<L>) -> Quat<L> {
        let (one, none) = (L::splat(1.0), Vec3::splat([0.0; 3]));
        let (axis, mut left) = (target.normalize_or(none), turn.rotate(self.up.unwrap_or(none).cross(self.forward)));
        let mut wanted = sky.cross(axis);
        if self.origin.is_some() {
            // An eye to one side leaves part of `left` along the axis. The rest must lean to make up for its height.
            let (height, flat) = (left.dot(axis) * sky.dot(axis), left.across(axis));
            let lean = -height / (flat.length() * wanted.length()).at_least(L::splat(1e-30));
            let lean = lean.at_most(one).at_least(-one);
            (left, wanted) = (flat, axis.cross(wanted) * lean + wanted * (one - lean * lean).sqrt());
        }
        Quat::from_axis_cos_sin(axis, left.dot(wanted), axis.dot(left.cross(wanted)))
    }
}
