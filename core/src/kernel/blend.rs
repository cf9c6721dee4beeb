//! Weighted sums of poses: each rotation normalised, its sign matched to the heaviest input's, and the sum normalised.

use super::row::{Shape, Source};
use throng_simd::{Lanes, Line, Quat};

/// The blend of two poses. With only two, it makes no difference whose signs are matched to whose.
pub(crate) struct Pair<S, L> {
    pub poses: [S; 2],
    /// Of the second pose.
    pub weight: L,
}

impl<L: Lanes, S: Source<L>> Source<L> for Pair<S, L> {
    #[inline(always)]
    fn rotation(&self, group: usize) -> Quat<L> {
        let ((a, a_to_unit), (b, b_to_unit)) = (self.poses[0].measured(group), self.poses[1].measured(group));
        a * ((L::splat(1.0) - self.weight) * a_to_unit) + b * (self.weight * b_to_unit).flip_by(a.dot(b))
    }

    #[inline(always)]
    fn value(&self, group: usize) -> L {
        self.poses[0].value(group).lerp(self.poses[1].value(group), self.weight)
    }
}

/// Gives a register's rotations unit length. Blends leave that to the end, since they do not depend on it.
#[inline(always)]
pub(crate) fn normalize<L: Lanes>(shape: Shape, pose: &mut [Line]) {
    let mut pose = shape.write::<L>(pose);
    for group in 0..shape.rotations {
        pose.set_rotation(group, pose.rotation(group).normalize());
    }
}

/// Writes a pose to a register.
#[inline(always)]
pub(crate) fn store<L: Lanes>(shape: Shape, to: &mut [Line], pose: &impl Source<L>) {
    let mut to = shape.write(to);
    for group in 0..shape.rotations {
        to.set_rotation(group, pose.rotation(group));
    }
    for group in 0..shape.values {
        to.values[group] = pose.value(group);
    }
}

/// Adds one input to a sum of any number. The first must be the heaviest; `pivot` keeps it for the others.
#[inline(always)]
pub(crate) fn mix<L: Lanes>(
    shape: Shape,
    [sum, pivot]: [&mut [Line]; 2],
    pose: &impl Source<L>,
    weight: f32,
    is_first: bool,
) {
    let (mut sum, mut pivot, weight) = (shape.write(sum), shape.write(pivot), L::splat(weight));
    for group in 0..shape.rotations {
        let (rotation, to_unit) = pose.measured(group);
        let share = weight * to_unit;
        if is_first {
            pivot.set_rotation(group, rotation);
            sum.set_rotation(group, rotation * share);
        } else {
            // Every term leans toward the pivot, so the sum is at least as long as the pivot's weight.
            let total = sum.rotation(group) + rotation * share.flip_by(rotation.dot(pivot.rotation(group)));
            sum.set_rotation(group, total);
        }
    }
    for group in 0..shape.values {
        let value = pose.value(group);
        if is_first {
            (pivot.values[group], sum.values[group]) = (value, value);
        } else {
            // Summing differences keeps a value on which all inputs agree exact, however the weights were rounded.
            sum.values[group] = sum.values[group] + (value - pivot.values[group]) * weight;
        }
    }
}
