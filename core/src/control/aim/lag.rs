//! How an aim falls behind its target: a dead zone, smoothing, and fading out beyond the limits.
//!
//! Directions are remembered in model space, so that a gaze stays steady on a body that sways.

use super::limits::{Cone, Region};
use super::{keep, recall};
use crate::control::{Call, Space};
use crate::kernel::Columns;
use std::f32::consts::LN_2;
use throng_simd::{Lanes, MinMax, Vec3, trig};

/// Where in memory the direction held by the dead zone is, the smoothed one, and the level of the fade.
const HELD: usize = 0;
const SMOOTHED: usize = 3;
const LEVEL: usize = 6;

/// How an aim falls behind its target.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AimLag {
    /// Radians that the target can stray before the aim follows.
    pub dead_zone: Option<f32>,
    /// Seconds in which the aim makes half of the turn that is left.
    pub half_life: Option<f32>,
    /// Seconds in which the aim fades out when the target leaves the limits, and in when it returns.
    pub fade: Option<f32>,
}

impl AimLag {
    pub(super) fn memory(&self) -> usize {
        if self.dead_zone.is_some() || self.half_life.is_some() || self.fade.is_some() { LEVEL + 1 } else { 0 }
    }

    /// The direction to aim in, given the unit one to the target, and how strongly. Both are in the space `base`.
    #[inline(always)]
    pub(super) fn follow<L: Lanes>(
        &self,
        pose: &Columns<L>,
        call: &mut Call<L>,
        base: &Space,
        region: Option<&Region>,
        mut direction: Vec3<L>,
    ) -> (Vec3<L>, L) {
        let (zero, one, mut level) = (L::splat(0.0), L::splat(1.0), L::splat(1.0));
        if let Some(radians) = self.dead_zone {
            let held = out_of_memory(pose, base, recall(call, HELD), direction);
            let dragged = base.vector(pose, call, Cone::new(radians).confine(held, direction));
            direction = out_of_memory(pose, base, keep(call, HELD, dragged), direction);
        }
        if let Some(region) = region {
            let allowed = region.confine(direction);
            if let Some(seconds) = self.fade {
                let is_inside = (allowed - direction).length().less(L::splat(1e-4));
                let step = L::select(call.is_new, one, call.dt / L::splat(seconds.larger(1e-9)));
                level = (call.memory[LEVEL] + L::select(is_inside, step, -step)).at_most(one).at_least(zero);
                call.memory[LEVEL] = level;
            }
            direction = allowed;
        }
        if let Some(half_life) = self.half_life {
            let last = out_of_memory(pose, base, recall(call, SMOOTHED), direction);
            let center = if let Some(front) = region.and_then(Region::front) { Vec3::splat(front) } else { direction };
            let share = decayed(call.dt * L::splat(LN_2 / half_life));
            let eased = unflatten(flatten(last, center).lerp(flatten(direction, center), share), center);
            let eased = base.vector(pose, call, eased);
            direction = out_of_memory(pose, base, keep(call, SMOOTHED, eased), direction);
        }
        (direction, level)
    }
}

/// A remembered direction in the space `base`, or `fresh` where there is none.
#[inline(always)]
fn out_of_memory<L: Lanes>(pose: &Columns<L>, base: &Space, kept: Vec3<L>, fresh: Vec3<L>) -> Vec3<L> {
    pose.vector_down(base.joints(), kept).normalize_or(fresh)
}

/// A direction on a flat map around `center`, on which its distance is its angle from there.
#[inline(always)]
fn flatten<L: Lanes>(direction: Vec3<L>, center: Vec3<L>) -> Vec3<L> {
    let side = center.cross(direction).cross(center);
    side.normalize_or(center.any_perpendicular().normalize()) * trig::atan2(side.length(), direction.dot(center))
}

#[inline(always)]
fn unflatten<L: Lanes>(place: Vec3<L>, center: Vec3<L>) -> Vec3<L> {
    let (sin, cos) = trig::sin_cos(place.length());
    center * cos + place.normalize_or(Vec3::splat([0.0; 3])) * sin
}

/// `1 - exp(-x)`, from a series for a small part of `x` and doubling.
#[inline(always)]
fn decayed<L: Lanes>(x: L) -> L {
    const DOUBLINGS: u32 = 10;
    let x = x.at_most(L::splat(20.0)) * L::splat(1.0 / (1 << DOUBLINGS) as f32);
    let mut gone = x * (L::splat(1.0) - x * L::splat(0.5));
    for _ in 0..DOUBLINGS {
        gone = gone * (L::splat(2.0) - gone);
    }
    gone
}
