//! Bends a limb of two bones to a goal, without trigonometry.
//!
//! The middle joint turns about its hinge until the end is as far from the start as the goal is, or as near to that
//! as the limb allows. The start joint then takes the shortest turn that points the limb at the goal and, given a
//! pole, turns about that line until the bend faces the pole. Joints below the middle one keep their local rotations.
//!
//! It works in the space of the start's parent, so any scale above the limb, and uniform scale within it, is exact.

use super::hinge::bend;
use super::{Space, chain};
use crate::asset::{Clip, Skeleton};
use crate::bake::{Part, Varying};
use crate::kernel::Columns;
use crate::{Error, Result};
use glam::DVec3;
use throng_simd::{Lanes, Quat, Vec3};

/// How the goal is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// As a point.
    Target,
    /// As a displacement from where the end joint is.
    Offset,
}

/// Three joints, and the hinge of the middle one.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Limb {
    pub start: usize,
    pub middle: usize,
    pub end: usize,
    /// The joints above the start, between start and middle, and between middle and end, each from the top down.
    pub above: Vec<usize>,
    upper: Vec<usize>,
    lower: Vec<usize>,
    pub hinge: [f32; 3],
}

/// What shapes one solution beside its goal.
pub(super) struct Shape<L> {
    /// A direction in the space of the start's parent.
    pub pole: Option<Vec3<L>>,
    /// Radians.
    pub twist: Option<L>,
    pub soften: Option<L>,
    /// The rotation that the middle joint bends from, in place of its own.
    pub unbent: Option<Quat<L>>,
}

impl<L> Shape<L> {
    /// The bend faces as it is animated.
    pub(super) const PLAIN: Self = Self { pole: None, twist: None, soften: None, unbent: None };
}

impl Limb {
    /// Checks that the joints are each below the last. See [`super::TwoBoneIk::new`] for the `hinge`.
    pub(super) fn new<'a>(
        skeleton: &Skeleton,
        [start, middle, end]: [usize; 3],
        hinge: Option<[f32; 3]>,
        clips: impl Iterator<Item = &'a Clip>,
    ) -> Result<Self> {
        let inner = |top, bottom| chain::between(skeleton, top, bottom).map(|all| all[1..all.len() - 1].to_vec());
        let (upper, lower) = (inner(start, middle)?, inner(middle, end)?);
        let above = Space::joint(skeleton, skeleton.joints()[start].parent).joints().to_vec();
        let limb = Self { start, middle, end, above, upper, lower, hinge: [0.0; 3] };
        let hinge = hinge.map_or_else(|| limb.natural_hinge(skeleton, clips), |hinge| hinge.map(f64::from).into());
        let hinge = hinge.try_normalize().ok_or_else(|| Error::invalid("the hinge axis has no length"))?;
        Ok(Self { hinge: hinge.as_vec3().to_array(), ..limb })
    }

    /// Every joint that bending it reads or writes.
    pub(super) fn joints(&self) -> Vec<usize> {
        [&self.above, &self.upper, &self.lower, &[self.start, self.middle, self.end][..]].concat()
    }

    /// Marks the channels that bending it writes.
    pub(super) fn widen(&self, varying: &mut Varying) {
        varying.insert(self.start, Part::Rotation);
        varying.insert(self.middle, Part::Rotation);
    }

    /// Bends it to a goal in model space.
    #[inline(always)]
    pub(super) fn reach<L: Lanes>(
        &self,
        pose: &mut Columns<L>,
        (kind, given): (Goal, Vec3<L>),
        shape: &Shape<L>,
        weight: L,
    ) {
        let (start, middle, hinge) = (pose.rotation(self.start), pose.rotation(self.middle), Vec3::splat(self.hinge));
        let [upper, lower] = self.bones(pose);
        let animated = upper + middle.rotate(lower);
        let goal = match kind {
            Goal::Target => {
                start.conjugate().rotate(pose.point_down(&self.above, given) - pose.translation(self.start))
            }
            Goal::Offset => self.lift(pose, animated) + start.conjugate().rotate(pose.vector_down(&self.above, given)),
        };
        let mut length_squared = goal.dot(goal);
        if pose.scale(self.start).is_some() || self.upper.iter().any(|&joint| pose.scale(joint).is_some()) {
            // Scale within the limb stands between the goal's units and the bones'. The upper bone measures it for a
            // limb that is folded flat; otherwise the whole limb does.
            let (tiny, bone, reach) = (L::splat(1e-6), self.lift(pose, upper), self.lift(pose, animated));
            let lifted = (reach.dot(reach) + bone.dot(bone) * tiny).at_least(L::splat(1e-30));
            length_squared = length_squared * ((animated.dot(animated) + upper.dot(upper) * tiny) / lifted);
        }
        let unbent = shape.unbent.unwrap_or(middle);
        let bent = unbent * bend(unbent.conjugate().rotate(upper), lower, hinge, length_squared, shape.soften);

        let span = upper + bent.rotate(lower);
        let mut swing = Quat::from_arc(self.lift(pose, span), goal);
        if shape.pole.is_some() || shape.twist.is_some() {
            let axis = goal.normalize_or(Vec3::splat([0.0; 3]));
            if let Some(pole) = shape.pole {
                // From the hinge rather than from the middle joint's place, which says nothing of a straight limb.
                let facing = swing.rotate(self.lift(pose, span.cross(bent.rotate(hinge)))).across(axis);
                let pole = start.conjugate().rotate(pole);
                swing = Quat::from_axis_cos_sin(axis, facing.dot(pole), axis.dot(facing.cross(pole))) * swing;
            }
            if let Some(twist) = shape.twist {
                swing = Quat::from_axis_angle(axis, twist).normalize_or(Quat::identity()) * swing;
            }
        }
        pose.set_rotation(self.start, start.nlerp(start * swing, weight));
        pose.set_rotation(self.middle, middle.nlerp(bent, weight));
    }

    fn natural_hinge<'a>(&self, skeleton: &Skeleton, clips: impl Iterator<Item = &'a Clip>) -> DVec3 {
        /// The sine of a bend that leaves no doubt, about 10 degrees, and of one that is only noise.
        const CLEAR: f64 = 0.17;
        const NOISE: f64 = 1e-4;
        const PROBES: u32 = 4;
        let directions = |clip: &Clip, time: f64| {
            let local = |joint: &usize| clip.sample(skeleton, *joint, time);
            let below = self.lower.iter().chain([&self.end]).rev();
            let lower = below.fold(DVec3::ZERO, |point, joint| local(joint).to_affine().transform_point3(point));
            let start =
                self.upper.iter().fold(DVec3::ZERO, |point, j| local(j).to_affine().inverse().transform_point3(point));
            let middle = local(&self.middle);
            let upper = middle.to_quat().conjugate() * (middle.to_affine().translation - start);
            [upper, lower * DVec3::from(middle.scale.map(f64::from))].map(DVec3::normalize_or_zero)
        };
        let bend = |[upper, lower]: [DVec3; 2]| upper.cross(lower);
        let rest = directions(&Clip::new("", 0.0), 0.0);
        if bend(rest).length() >= CLEAR {
            return bend(rest);
        }
        // Summing over poses lets the usual bend outweigh a stray one.
        let times =
            |clip: &'a Clip| (0..PROBES).map(move |k| (clip, f64::from(clip.duration * k as f32) / f64::from(PROBES)));
        let usual = clips.flat_map(times).fold(bend(rest), |sum, (clip, time)| sum + bend(directions(clip, time)));
        if usual.length() > NOISE {
            usual
        } else {
            rest[1].try_normalize().unwrap_or(DVec3::Y).any_orthonormal_vector()
        }
    }

    /// Takes a vector from the space of the middle joint's parent to that of the start, as turned but not yet scaled.
    #[inline(always)]
    fn lift<L: Lanes>(&self, pose: &Columns<L>, mut vector: Vec3<L>) -> Vec3<L> {
        for &joint in self.upper.iter().rev() {
            vector = pose.vector_to_parent(joint, vector);
        }
        pose.scaled(self.start, vector)
    }

    /// The two bones: the upper in the space of the middle joint's parent, the lower before the middle joint turns it.
    #[inline(always)]
    fn bones<L: Lanes>(&self, pose: &Columns<L>) -> [Vec3<L>; 2] {
        let mut lower = pose.translation(self.end);
        for &joint in self.lower.iter().rev() {
            lower = pose.vector_to_parent(joint, lower) + pose.translation(joint);
        }
        let start = pose.point_down(&self.upper, Vec3::splat([0.0; 3]));
        [pose.translation(self.middle) - start, pose.scaled(self.middle, lower)]
    }
}
