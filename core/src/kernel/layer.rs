//! A masked override layer, in local space.

use super::row::{Shape, Source};
use crate::bake::BakedMask;
use throng_simd::{Lanes, Line, Quat};

/// How a layer meets the pose beneath it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerMode {
    /// The pose moves toward the layer's.
    Override,
    /// The layer holds a difference, which is applied: `base * delta`.
    Additive,
}

/// Moves each joint of `base` toward `pose` by `weight` times its mask. Where that is zero, the bits stay.
#[inline(always)]
pub(crate) fn apply<L: Lanes>(shape: Shape, base: &mut [Line], pose: &impl Source<L>, mask: &BakedMask, weight: L) {
    let (mut base, weights) = (shape.write::<L>(base), shape.read::<L>(&mask.row));
    let zero = L::splat(0.0);
    for group in shape.groups_in::<L>(mask) {
        let (under, weight) = (base.rotation(group), weight * weights.rotation(group).x);
        // Bringing the layer to the base's length takes no division.
        let (over, to_unit) = pose.measured(group);
        let share = (weight * to_unit).flip_by(under.dot(over)) * under.length();
        let blended = under * (L::splat(1.0) - weight) + over * share;
        base.set_rotation(group, Quat::select(zero.less(weight), blended, under));
    }
    for group in 0..shape.values {
        let (under, weight) = (base.values[group], weight * weights.value(group));
        base.values[group] = L::select(zero.less(weight), under.lerp(pose.value(group), weight), under);
    }
}
