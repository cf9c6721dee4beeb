//! The directions that an aim may take, and how far it may roll.

use glam::DVec3;
use std::f32::consts::{FRAC_PI_2, PI, TAU};
use throng_simd::{Lanes, MinMax, Quat, Vec3, trig};

/// Radians from the rest pose. Each range includes 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AimLimits {
    /// In any direction.
    pub cone: Option<f32>,
    /// Positive to the right.
    pub yaw: Option<[f32; 2]>,
    /// Positive upward.
    pub pitch: Option<[f32; 2]>,
    /// Positive with the right side down.
    pub roll: Option<[f32; 2]>,
}

/// The directions within some angle of an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cone {
    /// Between the axis and the edge. It tells small angles apart, which their cosines do not.
    chord: f32,
    sin: f32,
    cos: f32,
}

impl Cone {
    #[inline(always)]
    pub(super) fn new(radians: f32) -> Self {
        let (half_sin, half_cos) = trig::sin_cos(radians * 0.5);
        let chord = 2.0 * half_sin;
        Self { chord, sin: chord * half_cos, cos: 1.0 - chord * half_sin }
    }

    /// Brings a unit `direction` into the cone about a unit `axis`, the shortest way.
    #[inline(always)]
    pub(super) fn confine<L: Lanes>(self, direction: Vec3<L>, axis: Vec3<L>) -> Vec3<L> {
        let (apart, side) = (direction - axis, axis.cross(direction).cross(axis));
        let side = Vec3::select(L::splat(1e-24).less(side.dot(side)), side, axis.any_perpendicular());
        let edge = axis * L::splat(self.cos) + side * (L::splat(self.sin) / side.length());
        Vec3::select(L::splat(self.chord * self.chord).less(apart.dot(apart)), edge, direction)
    }
}

/// Angles about 0, as the sine and cosine of the least and of the most.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Range([(f32, f32); 2]);

impl Range {
    /// Brings the angle with this sine and cosine into the range.
    #[inline(always)]
    fn confine<L: Lanes>(self, sin: L, cos: L) -> (L, L) {
        let (Self([low, high]), zero) = (self, L::splat(0.0));
        let is_low = sin.less(zero);
        let end_sin = L::select(is_low, L::splat(low.0), L::splat(high.0));
        let end_cos = L::select(is_low, L::splat(low.1), L::splat(high.1));
        // Cosines say which angle is larger unless they are close. Then the sine of the difference does.
        let (fall, past) = (end_cos - cos, sin * end_cos - cos * end_sin);
        let is_beyond = zero.less(L::select(fall.abs().less(L::splat(1e-3)), L::select(is_low, -past, past), fall));
        (L::select(is_beyond, end_sin, sin), L::select(is_beyond, end_cos, cos))
    }
}

/// Limits, with the axes that the aiming joint has at rest in the space above its chain.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Region {
    limits: AimLimits,
    cone: Option<Cone>,
    yaw: Option<Range>,
    pitch: Option<Range>,
    forward: [f32; 3],
    up: [f32; 3],
    right: [f32; 3],
}

impl Region {
    /// `None` if nothing is limited. In a space that `is_mirrored`, right and left change places.
    pub(super) fn new(limits: &AimLimits, forward: DVec3, up: DVec3, is_mirrored: bool) -> Option<Self> {
        let forward = forward.normalize_or(DVec3::Z);
        let right = forward.cross(up).normalize_or(forward.any_orthonormal_vector());
        let [forward, up, right] = [forward, right.cross(forward), right].map(|axis| axis.as_vec3().to_array());
        let sided = |range: Option<[f32; 2]>| if is_mirrored { range.map(|[low, high]| [-high, -low]) } else { range };
        let limits = AimLimits { yaw: sided(limits.yaw), roll: sided(limits.roll), ..*limits };
        let [yaw, pitch] = [limits.yaw, limits.pitch].map(|range| range.map(|ends| Range(ends.map(trig::sin_cos))));
        let cone = limits.cone.map(Cone::new);
        (limits != AimLimits::default()).then_some(Self { limits, cone, yaw, pitch, forward, up, right })
    }

    pub(super) fn bounds_direction(&self) -> bool {
        self.limits.cone.is_some() || self.limits.yaw.is_some() || self.limits.pitch.is_some()
    }

    /// The forward axis, if the way from one side to the other must go by it and not around the back.
    pub(super) fn front(&self) -> Option<[f32; 3]> {
        (self.limits.cone.is_some() || self.limits.yaw.is_some()).then_some(self.forward)
    }

    /// Brings a unit direction within the limits.
    #[inline(always)]
    pub(super) fn confine<L: Lanes>(&self, direction: Vec3<L>) -> Vec3<L> {
        L::outlined(
            #[inline(always)]
            || self.confine_inline(direction),
        )
    }

    #[inline(always)]
    fn confine_inline<L: Lanes>(&self, mut direction: Vec3<L>) -> Vec3<L> {
        let (forward, up, right) = (Vec3::splat(self.forward), Vec3::splat(self.up), Vec3::splat(self.right));
        if let Some(cone) = self.cone {
            direction = cone.confine(direction, forward);
        }
        if self.yaw.is_none() && self.pitch.is_none() {
            return direction;
        }
        let (one, ahead, aside) = (L::splat(1.0), direction.dot(forward), direction.dot(right));
        let (mut rise, mut run) = (direction.dot(up), (ahead * ahead + aside * aside).sqrt());
        let (is_steep, per_run) = (run.less(L::splat(1e-9)), one / run);
        let mut ahead = L::select(is_steep, one, ahead * per_run);
        let mut aside = L::select(is_steep, L::splat(0.0), aside * per_run);
        if let Some(pitch) = self.pitch {
            (rise, run) = pitch.confine(rise, run);
        }
        if let Some(yaw) = self.yaw {
            (aside, ahead) = yaw.confine(aside, ahead);
        }
        if let Some(cone) = self.cone.filter(|cone| cone.cos < 0.0) {
            // Behind the joint, less pitch is further from the front.
            let least = L::splat(cone.cos) / run.at_least(L::splat(1e-9));
            let widest = ((one - least) * (one + least)).at_least(L::splat(0.0)).sqrt();
            (aside, ahead) = (L::select(ahead.less(least), widest.flip_by(aside), aside), ahead.at_least(least));
        }
        (forward * ahead + right * aside) * run + up * rise
    }

    /// The turn that brings a joint with these axes within the limits.
    #[inline(always)]
    pub(super) fn correction<L: Lanes>(&self, forward: Vec3<L>, up: Option<Vec3<L>>) -> Quat<L> {
        let forward = forward.normalize_or(Vec3::splat(self.forward));
        let allowed = self.confine(forward);
        let swing = Quat::from_arc(forward, allowed);
        let Some((up, [low, high])) = up.zip(self.limits.roll) else { return swing };
        let (up, right) = (swing.rotate(up), allowed.cross(Vec3::splat(self.up)));
        let roll = trig::atan2(up.dot(right), up.dot(right.cross(allowed)));
        let excess = roll - roll.at_most(L::splat(high)).at_least(L::splat(low));
        Quat::from_axis_angle(allowed, -excess).normalize_or(Quat::identity()) * swing
    }

    /// A direction on the region's edge, some share of the way around it.
    #[inline(always)]
    pub(super) fn edge<L: Lanes>(&self, share: f32) -> Vec3<L> {
        let widest = |range: Option<[f32; 2]>| range.map_or(FRAC_PI_2, |[low, high]| high.larger(-low));
        let outside = (widest(self.limits.yaw) + widest(self.limits.pitch)).smaller(PI - 0.01);
        let is_round = self.limits.yaw.is_none() && self.limits.pitch.is_none();
        let (sin, cos) = trig::sin_cos(if is_round { PI - 0.01 } else { outside });
        let (rise, run) = trig::sin_cos(share * TAU);
        let side = Vec3::splat(self.right) * L::splat(run * sin) + Vec3::splat(self.up) * L::splat(rise * sin);
        self.confine(Vec3::splat(self.forward) * L::splat(cos) + side)
    }
}
