//! The directions that an aim may take, and how far it may roll.

use glam::DVec3;
use std::f32::consts::{FRAC_PI_2, PI, TAU};
use throng_simd::{Lanes, Quat, Vec3, trig};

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

/// Brings a unit `direction` to within `radians` of a unit `axis`, the shortest way.
#[inline(always)]
pub(super) fn within_cone<L: Lanes>(direction: Vec3<L>, axis: Vec3<L>, radians: f32) -> Vec3<L> {
    // The chord tells small angles apart, which their cosines do not.
    let (half_sin, half_cos) = trig::sin_cos(radians * 0.5);
    let (chord, apart) = (2.0 * half_sin, direction - axis);
    let side = axis.cross(direction).cross(axis).normalize_or(axis.any_perpendicular().normalize());
    let edge = axis * L::splat(1.0 - chord * half_sin) + side * L::splat(chord * half_cos);
    Vec3::select(L::splat(chord * chord).less(apart.dot(apart)), edge, direction)
}

/// Limits, with the axes that the aiming joint has at rest in the space above its chain.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Region {
    limits: AimLimits,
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
        (limits != AimLimits::default()).then_some(Self { limits, forward, up, right })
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
        let AimLimits { cone, yaw, pitch, .. } = self.limits;
        let (forward, up, right) = (Vec3::splat(self.forward), Vec3::splat(self.up), Vec3::splat(self.right));
        if let Some(cone) = cone {
            direction = within_cone(direction, forward, cone);
        }
        if yaw.is_none() && pitch.is_none() {
            return direction;
        }
        let (ahead, aside) = (direction.dot(forward), direction.dot(right));
        let pitch = clamp(trig::atan2(direction.dot(up), (ahead * ahead + aside * aside).sqrt()), pitch);
        let (mut yaw, (rise, run)) = (clamp(trig::atan2(aside, ahead), yaw), trig::sin_cos(pitch));
        if let Some(cone) = cone.filter(|&cone| cone > FRAC_PI_2) {
            // Behind the joint, less pitch is further from the front.
            let widest = trig::acos(L::splat(trig::sin_cos(cone).1) / run.at_least(L::splat(1e-9)));
            yaw = yaw.at_most(widest).at_least(-widest);
        }
        let (aside, ahead) = trig::sin_cos(yaw);
        (forward * ahead + right * aside) * run + up * rise
    }

    /// The turn that brings a joint with these axes within the limits.
    #[inline(always)]
    pub(super) fn correction<L: Lanes>(&self, forward: Vec3<L>, up: Vec3<L>) -> Quat<L> {
        let forward = forward.normalize_or(Vec3::splat(self.forward));
        let allowed = self.confine(forward);
        let swing = Quat::from_arc(forward, allowed);
        if self.limits.roll.is_none() {
            return swing;
        }
        let (up, right) = (swing.rotate(up), allowed.cross(Vec3::splat(self.up)));
        let roll = trig::atan2(up.dot(right), up.dot(right.cross(allowed)));
        Quat::from_axis_angle(allowed, clamp(roll, self.limits.roll) - roll).normalize_or(Quat::identity()) * swing
    }

    /// A direction on the region's edge, some share of the way around it.
    #[inline(always)]
    pub(super) fn edge<L: Lanes>(&self, share: f32) -> Vec3<L> {
        let widest = |range: Option<[f32; 2]>| range.map_or(FRAC_PI_2, |[low, high]| high.max(-low));
        let outside = (widest(self.limits.yaw) + widest(self.limits.pitch)).min(PI - 0.01);
        let is_round = self.limits.yaw.is_none() && self.limits.pitch.is_none();
        let (sin, cos) = trig::sin_cos(if is_round { PI - 0.01 } else { outside });
        let (rise, run) = trig::sin_cos(share * TAU);
        let side = Vec3::splat(self.right) * L::splat(run * sin) + Vec3::splat(self.up) * L::splat(rise * sin);
        self.confine(Vec3::splat(self.forward) * L::splat(cos) + side)
    }
}

#[inline(always)]
fn clamp<L: Lanes>(angle: L, range: Option<[f32; 2]>) -> L {
    if let Some([low, high]) = range { angle.at_most(L::splat(high)).at_least(L::splat(low)) } else { angle }
}
