//! A masked additive layer, in local space.

use super::row::{Shape, Source};
use crate::bake::BakedMask;
use throng_simd::{Lanes, Line, Quat};

/// Applies `weight` times its mask of `delta` to each joint of `base`. Where that is zero, the bits stay.
#[inline(always)]
pub(crate) fn apply<L: Lanes>(shape: Shape, base: &mut [Line], delta: &impl Source<L>, mask: &BakedMask, weight: L) {
    let (mut base, weights) = (shape.write::<L>(base), shape.read::<L>(&mask.row));
    let (zero, one) = (L::splat(0.0), L::splat(1.0));
    for group in shape.groups_in::<L>(mask) {
        let (under, weight) = (base.rotation(group), weight * weights.rotation(group).x);
        // The nlerp from the identity.
        let (full, to_unit) = delta.measured(group);
        let part = full * (weight * to_unit).flip_by(full.w);
        let part = Quat { w: part.w + (one - weight), ..part };
        base.set_rotation(group, Quat::select(zero.less(weight), under * part, under));
    }
    for group in 0..shape.values {
        let (under, full, weight) = (base.values[group], delta.value(group), weight * weights.value(group));
        let applied = if group < shape.first_factor { under + full * weight } else { under * one.lerp(full, weight) };
        base.values[group] = L::select(zero.less(weight), applied, under);
    }
}
