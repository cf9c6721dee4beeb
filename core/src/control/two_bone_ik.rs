//! Two-bone IK, without trigonometry.
//!
//! The middle joint turns about its hinge until the end is as far from the start as the goal is, or as near to that
//! as the limb allows. The start joint then takes the shortest turn that points the limb at the goal and, given a
//! pole, turns about that line until the bend faces the pole. Joints below the middle one keep their local rotations.
//!
//! It works in the space of the start's parent, so any scale above the limb, and uniform scale within it, is exact.

use super::{Call, LineKind, Solver, Space};
use crate::asset::{Clip, Skeleton};
use crate::bake::{Part, Varying};
use crate::run::Columns;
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

/// Operands: the weight; the goal; and with a pole, its direction in model space.
#[derive(Clone, Debug, PartialEq)]
pub struct TwoBoneIk {
    limb: Limb,
    hinge: [f32; 3],
    goal: Goal,
    space: Space,
    has_pole: bool,
    /// The middle joint's space and the end's, for drawing.
    drawn: [Space; 2],
}

#[derive(Clone, Debug, PartialEq)]
struct Limb {
    start: usize,
    middle: usize,
    end: usize,
    /// The joints above the start, between start and middle, and between middle and end, each from the top down.
    above: Vec<usize>,
    upper: Vec<usize>,
    lower: Vec<usize>,
}

impl TwoBoneIk {
    /// A solver for a start, middle and end joint.
    ///
    /// The `hinge` is in the middle joint's space, and bending is a right-handed turn about it. Without one, it is
    /// taken from the rest pose or, if the limb is nearly straight there, from where `clips` bend it most.
    pub fn new<'a>(
        skeleton: &Skeleton,
        [start, middle, end]: [usize; 3],
        hinge: Option<[f32; 3]>,
        (goal, space): (Goal, Space),
        has_pole: bool,
        clips: impl Iterator<Item = &'a Clip>,
    ) -> Result<Self> {
        let name = |joint: usize| &skeleton.joints()[joint].name;
        let path = |top: Option<usize>, bottom: usize| {
            let mut path: Vec<usize> = skeleton.ancestors(bottom).take_while(|&joint| Some(joint) != top).collect();
            path.reverse();
            match top.filter(|top| !skeleton.ancestors(bottom).any(|joint| joint == *top)) {
                Some(top) => Err(Error::invalid(format!("joint `{}` is not below `{}`", name(bottom), name(top)))),
                None => Ok(path),
            }
        };
        let (above, upper, lower) = (path(None, start)?, path(Some(start), middle)?, path(Some(middle), end)?);
        let limb = Limb { start, middle, end, above, upper, lower };
        let hinge = hinge.map_or_else(|| limb.natural_hinge(skeleton, clips), |hinge| hinge.map(f64::from).into());
        let hinge = hinge.try_normalize().ok_or_else(|| Error::invalid("the hinge axis has no length"))?;
        let drawn = [middle, end].map(|joint| Space::joint(skeleton, Some(joint)));
        Ok(Self { limb, hinge: hinge.as_vec3().to_array(), goal, space, has_pole, drawn })
    }
}

impl Limb {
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

/// The turn about `hinge` that makes `upper + lower` as long as the root of `length_squared`, or comes nearest.
#[inline(always)]
fn bend<L: Lanes>(upper: Vec3<L>, lower: Vec3<L>, hinge: Vec3<L>, length_squared: L) -> Quat<L> {
    // Only the parts of the bones that lie across the hinge turn.
    let along = upper.dot(hinge) * lower.dot(hinge);
    let (cos, sin) = (upper.dot(lower) - along, hinge.dot(upper.cross(lower)));
    let (one, per_size) = (L::splat(1.0), L::splat(1.0) / (cos * cos + sin * sin).sqrt().at_least(L::splat(1e-18)));
    let (cos, sin) = (cos * per_size, sin * per_size);
    let wanted = (length_squared - upper.dot(upper) - lower.dot(lower)) * L::splat(0.5) - along;
    let wanted_cos = (wanted * per_size).at_most(one).at_least(-one);
    let wanted_sin = ((one - wanted_cos) * (one + wanted_cos)).sqrt();
    Quat::from_axis_cos_sin(hinge, wanted_cos * cos + wanted_sin * sin, wanted_sin * cos - wanted_cos * sin)
}

impl Solver for TwoBoneIk {
    const MNEMONIC: &str = "two_bone_ik";

    fn operands(&self) -> usize {
        if self.has_pole { 7 } else { 4 }
    }

    fn joints(&self) -> Vec<usize> {
        let Limb { start, middle, end, above, upper, lower } = &self.limb;
        [above, upper, lower, &[*start, *middle, *end][..], self.space.joints()].concat()
    }

    fn needs_world(&self) -> bool {
        self.space.is_world()
    }

    fn widen(&self, varying: &mut Varying) {
        varying.insert(self.limb.start, Part::Rotation);
        varying.insert(self.limb.middle, Part::Rotation);
    }

    fn describe(&self, names: &[String]) -> String {
        let joints = [self.limb.start, self.limb.middle, self.limb.end].map(|joint| &names[joint]);
        let goal = if self.goal == Goal::Target { "target" } else { "offset" };
        format!(
            "{joints:?}, hinge {:.3?}, {goal} in {}{}",
            self.hinge,
            self.space.describe(names),
            if self.has_pole { ", pole" } else { "" }
        )
    }

    #[inline(always)]
    fn solve<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>) {
        let operands = call.operands;
        let (limb, weight, hinge) = (&self.limb, operands[0], Vec3::splat(self.hinge));
        let (start, middle) = (pose.rotation(limb.start), pose.rotation(limb.middle));
        let [upper, lower] = limb.bones(pose);
        let span = upper + middle.rotate(lower);
        let reach = limb.lift(pose, span);

        let given = Vec3::new(operands[1], operands[2], operands[3]);
        let given = if self.goal == Goal::Target {
            self.space.point(pose, call, given)
        } else {
            self.space.vector(pose, call, given)
        };
        if call.is_drawing() {
            let origin = Vec3::splat([0.0; 3]);
            let (middle, end) = (self.drawn[0].point(pose, call, origin), self.drawn[1].point(pose, call, origin));
            call.draw(LineKind::Target, end, if self.goal == Goal::Target { given } else { end + given });
            if self.has_pole {
                let pole = Vec3::new(operands[4], operands[5], operands[6]).normalize_or(origin);
                call.draw(LineKind::Pole, middle, middle + pole * (end - middle).length());
            }
        }
        let goal = match self.goal {
            Goal::Target => {
                start.conjugate().rotate(pose.point_down(&limb.above, given) - pose.translation(limb.start))
            }
            Goal::Offset => reach + start.conjugate().rotate(pose.vector_down(&limb.above, given)),
        };
        // Scale within the limb stands between the goal's units and the bones'. The upper bone measures it for a limb
        // that is folded flat; otherwise the whole limb does.
        let (tiny, bone) = (L::splat(1e-6), limb.lift(pose, upper));
        let units = (span.dot(span) + upper.dot(upper) * tiny)
            / (reach.dot(reach) + bone.dot(bone) * tiny).at_least(L::splat(1e-30));
        let bent = middle * bend(middle.conjugate().rotate(upper), lower, hinge, goal.dot(goal) * units);

        let span = upper + bent.rotate(lower);
        let mut swing = Quat::from_arc(limb.lift(pose, span), goal);
        if self.has_pole {
            let pole = pose.vector_down(&limb.above, Vec3::new(operands[4], operands[5], operands[6]));
            let (pole, axis) = (start.conjugate().rotate(pole), goal.normalize_or(Vec3::splat([0.0; 3])));
            // From the hinge rather than from the middle joint's place, which says nothing when the limb is straight.
            let facing = swing.rotate(limb.lift(pose, span.cross(bent.rotate(hinge)))).across(axis);
            let turn = Quat::from_axis_cos_sin(axis, facing.dot(pole), axis.dot(facing.cross(pole)));
            swing = turn * swing;
        }
        pose.set_rotation(limb.start, start.nlerp(start * swing, weight));
        pose.set_rotation(limb.middle, middle.nlerp(bent, weight));
    }
}
