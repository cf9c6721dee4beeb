//! Two-bone IK, without trigonometry.
//!
//! The middle joint turns about its hinge until the end is as far from the start as the goal is, or as near to that
//! as the limb allows. The start joint then takes the shortest turn that points the limb at the goal and, given a
//! pole, turns about that line until the bend faces the pole. Joints below the middle one keep their local rotations,
//! unless the end is given one.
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

/// What the bend of a limb faces.
#[derive(Clone, Debug, PartialEq)]
pub enum Pole {
    /// A direction in some space.
    Direction(Space),
    /// A point in some space.
    Point(Space),
}

/// How the end joint is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EndTurn {
    /// It keeps its local rotation.
    #[default]
    Local,
    /// It keeps its rotation in model space.
    Model,
    /// It takes a rotation in the goal's space.
    Given,
}

/// What a limb does beside reaching its goal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LimbOptions {
    /// What the bend faces, if not what it is animated to.
    pub pole: Option<Pole>,
    /// Whether it turns about the line to the goal.
    pub twists: bool,
    /// Whether it falls behind a goal near its full reach.
    pub softens: bool,
    /// Whether the middle joint bends from its rest rotation, and not from its animated one.
    pub aligns: bool,
    /// How the end joint is turned.
    pub end: EndTurn,
}

/// Operands: the weight; the goal; and those that it has of the pole, the twist in degrees, the share of the full
/// reach at which softening begins, and the end's rotation.
#[derive(Clone, Debug, PartialEq)]
pub struct TwoBoneIk {
    limb: Limb,
    goal: Goal,
    space: Space,
    options: LimbOptions,
    /// The middle joint's rest rotation.
    rest: [f32; 4],
    /// The middle joint's space and the end's.
    own: [Space; 2],
}

/// Three joints, and the hinge of the middle one.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Limb {
    pub start: usize,
    pub middle: usize,
    pub end: usize,
    /// The joints above the start, between start and middle, and between middle and end, each from the top down.
    pub above: Vec<usize>,
    pub upper: Vec<usize>,
    pub lower: Vec<usize>,
    hinge: [f32; 3],
}

/// What shapes one solution beside its goal.
pub(super) struct Shape<L> {
    /// A direction in the space of the start's parent.
    pole: Option<Vec3<L>>,
    /// Radians.
    twist: Option<L>,
    soften: Option<L>,
    /// The rotation that the middle joint bends from, in place of its own.
    unbent: Option<Quat<L>>,
}

impl<L> Shape<L> {
    /// The bend faces as it is animated.
    pub(super) const PLAIN: Self = Self { pole: None, twist: None, soften: None, unbent: None };
}

impl TwoBoneIk {
    /// A solver for a start, middle and end joint.
    ///
    /// The `hinge` is in the middle joint's space, and bending is a right-handed turn about it. Without one, it is
    /// taken from the rest pose or, if the limb is nearly straight there, from where `clips` bend it most.
    pub fn new<'a>(
        skeleton: &Skeleton,
        joints: [usize; 3],
        hinge: Option<[f32; 3]>,
        (goal, space): (Goal, Space),
        options: LimbOptions,
        clips: impl Iterator<Item = &'a Clip>,
    ) -> Result<Self> {
        let limb = Limb::new(skeleton, joints, hinge, clips)?;
        let own = [limb.middle, limb.end].map(|joint| Space::joint(skeleton, Some(joint)));
        let rest = skeleton.joints()[limb.middle].rest.to_quat().as_quat().to_array();
        Ok(Self { limb, goal, space, options, rest, own })
    }

    fn pole_space(&self) -> Option<&Space> {
        self.options.pole.as_ref().map(|(Pole::Direction(space) | Pole::Point(space))| space)
    }

    #[inline(always)]
    fn draw<L: Lanes>(&self, pose: &Columns<L>, call: &mut Call<L>, goal: Vec3<L>, pole: Vec3<L>) {
        let origin = Vec3::splat([0.0; 3]);
        let (middle, end) = (self.own[0].point(pose, call, origin), self.own[1].point(pose, call, origin));
        call.draw(LineKind::Target, end, if self.goal == Goal::Target { goal } else { end + goal });
        match self.options.pole {
            Some(Pole::Direction(_)) => {
                call.draw(LineKind::Pole, middle, middle + pole.normalize_or(origin) * (end - middle).length());
            }
            Some(Pole::Point(_)) => call.draw(LineKind::Pole, middle, pole),
            None => {}
        }
    }
}

impl Limb {
    /// Checks that the joints are each below the last. See [`TwoBoneIk::new`] for the `hinge`.
    pub(super) fn new<'a>(
        skeleton: &Skeleton,
        [start, middle, end]: [usize; 3],
        hinge: Option<[f32; 3]>,
        clips: impl Iterator<Item = &'a Clip>,
    ) -> Result<Self> {
        let path = |top, bottom| between(skeleton, top, bottom);
        let (above, upper, lower) = (path(None, start)?, path(Some(start), middle)?, path(Some(middle), end)?);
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
        let span = upper + middle.rotate(lower);
        let reach = self.lift(pose, span);
        let goal = match kind {
            Goal::Target => {
                start.conjugate().rotate(pose.point_down(&self.above, given) - pose.translation(self.start))
            }
            Goal::Offset => reach + start.conjugate().rotate(pose.vector_down(&self.above, given)),
        };
        // Scale within the limb stands between the goal's units and the bones'. The upper bone measures it for a limb
        // that is folded flat; otherwise the whole limb does.
        let (tiny, bone) = (L::splat(1e-6), self.lift(pose, upper));
        let units = (span.dot(span) + upper.dot(upper) * tiny)
            / (reach.dot(reach) + bone.dot(bone) * tiny).at_least(L::splat(1e-30));
        let unbent = shape.unbent.unwrap_or(middle);
        let bent = unbent * bend(unbent.conjugate().rotate(upper), lower, hinge, goal.dot(goal) * units, shape.soften);

        let span = upper + bent.rotate(lower);
        let mut swing = Quat::from_arc(self.lift(pose, span), goal);
        if let Some(pole) = shape.pole {
            let (pole, axis) = (start.conjugate().rotate(pole), goal.normalize_or(Vec3::splat([0.0; 3])));
            // From the hinge rather than from the middle joint's place, which says nothing when the limb is straight.
            let facing = swing.rotate(self.lift(pose, span.cross(bent.rotate(hinge)))).across(axis);
            let turn = Quat::from_axis_cos_sin(axis, facing.dot(pole), axis.dot(facing.cross(pole)));
            swing = turn * swing;
        }
        if let Some(twist) = shape.twist {
            let turn = Quat::from_axis_angle(goal.normalize_or(Vec3::splat([0.0; 3])), twist);
            swing = turn.normalize_or(Quat::identity()) * swing;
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

/// The joints between two, from the top down. Without a `top`, all those above `bottom`.
pub(super) fn between(skeleton: &Skeleton, top: Option<usize>, bottom: usize) -> Result<Vec<usize>> {
    let name = |joint: usize| &skeleton.joints()[joint].name;
    let mut path: Vec<usize> = skeleton.ancestors(bottom).take_while(|&joint| Some(joint) != top).collect();
    path.reverse();
    match top.filter(|top| !skeleton.ancestors(bottom).any(|joint| joint == *top)) {
        Some(top) => Err(Error::invalid(format!("joint `{}` is not below `{}`", name(bottom), name(top)))),
        None => Ok(path),
    }
}

/// The turn about `hinge` that makes `upper + lower` as long as the root of `length_squared`, or comes nearest.
#[inline(always)]
pub(super) fn bend<L: Lanes>(
    upper: Vec3<L>,
    lower: Vec3<L>,
    hinge: Vec3<L>,
    mut length_squared: L,
    soften: Option<L>,
) -> Quat<L> {
    // Only the parts of the bones that lie across the hinge turn.
    let along = upper.dot(hinge) * lower.dot(hinge);
    let (cos, sin) = (upper.dot(lower) - along, hinge.dot(upper.cross(lower)));
    let (one, size) = (L::splat(1.0), (cos * cos + sin * sin).sqrt());
    if let Some(soften) = soften {
        let longest = (upper.dot(upper) + lower.dot(lower) + (along + size) * L::splat(2.0)).abs().sqrt();
        let length = softened(length_squared.sqrt(), longest, soften);
        length_squared = length * length;
    }
    let per_size = one / size.at_least(L::splat(1e-18));
    let (cos, sin) = (cos * per_size, sin * per_size);
    let wanted = (length_squared - upper.dot(upper) - lower.dot(lower)) * L::splat(0.5) - along;
    let wanted_cos = (wanted * per_size).at_most(one).at_least(-one);
    let wanted_sin = ((one - wanted_cos) * (one + wanted_cos)).sqrt();
    Quat::from_axis_cos_sin(hinge, wanted_cos * cos + wanted_sin * sin, wanted_sin * cos - wanted_cos * sin)
}

/// `length` up to the share `from` of `longest`. From there it nears `longest`, with no corner and without arriving.
#[inline(always)]
fn softened<L: Lanes>(length: L, longest: L, from: L) -> L {
    let (zero, one) = (L::splat(0.0), L::splat(1.0));
    let slack = longest * (one - from.at_most(one).at_least(zero));
    let (beyond, scale) = (length - (longest - slack), slack * L::splat(4.0));
    let left = (scale / (scale + beyond)).at_least(L::splat(1e-3));
    L::select(zero.less(beyond), longest - slack * (left * left) * (left * left), length)
}

impl Solver for TwoBoneIk {
    const MNEMONIC: &str = "two_bone_ik";

    fn operands(&self) -> usize {
        let LimbOptions { pole, twists, softens, end, .. } = &self.options;
        let parts = [(pole.is_some(), 3), (*twists, 1), (*softens, 1), (*end == EndTurn::Given, 4)];
        4 + parts.iter().map(|&(has, floats)| if has { floats } else { 0 }).sum::<usize>()
    }

    fn joints(&self) -> Vec<usize> {
        [&self.limb.joints()[..], self.space.joints(), self.pole_space().map_or(&[][..], Space::joints)].concat()
    }

    fn needs_world(&self) -> bool {
        self.space.is_world() || self.pole_space().is_some_and(Space::is_world)
    }

    fn widen(&self, varying: &mut Varying) {
        self.limb.widen(varying);
        if self.options.end != EndTurn::Local {
            varying.insert(self.limb.end, Part::Rotation);
        }
    }

    fn describe(&self, names: &[String]) -> String {
        let joints = [self.limb.start, self.limb.middle, self.limb.end].map(|joint| &names[joint]);
        let goal = if self.goal == Goal::Target { "target" } else { "offset" };
        let LimbOptions { pole, twists, softens, aligns, end } = &self.options;
        let options = [
            (pole.is_some(), ", pole"),
            (*twists, ", twist"),
            (*softens, ", soften"),
            (*aligns, ", align"),
            (*end != EndTurn::Local, ", end rotation"),
        ];
        let options: String = options.iter().filter(|(has, _)| *has).map(|(_, text)| *text).collect();
        format!("{joints:?}, hinge {:.3?}, {goal} in {}{options}", self.limb.hinge, self.space.describe(names))
    }

    #[inline(always)]
    fn solve<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>) {
        let (limb, options, operands) = (&self.limb, &self.options, call.operands);
        let given = Vec3::new(operands[1], operands[2], operands[3]);
        let given = if self.goal == Goal::Target {
            self.space.point(pose, call, given)
        } else {
            self.space.vector(pose, call, given)
        };

        let mut shape = Shape::PLAIN;
        let (mut pole, mut next) = (Vec3::new(operands[4], operands[5], operands[6]), 7);
        match &options.pole {
            Some(Pole::Direction(space)) => {
                pole = space.vector(pose, call, pole);
                shape.pole = Some(pose.vector_down(&limb.above, pole));
            }
            Some(Pole::Point(space)) => {
                pole = space.point(pose, call, pole);
                shape.pole = Some(pose.point_down(&limb.above, pole) - pose.translation(limb.start));
            }
            None => next = 4,
        }
        if options.twists {
            (shape.twist, next) = (Some(operands[next] * L::splat(1.0_f32.to_radians())), next + 1);
        }
        if options.softens {
            (shape.soften, next) = (Some(operands[next]), next + 1);
        }
        if options.aligns {
            shape.unbent = Some(Quat::splat(self.rest));
        }
        if call.is_drawing() {
            self.draw(pose, call, given, pole);
        }

        // The end's rotation in model space. An end that keeps it does so at any weight.
        let end = match options.end {
            EndTurn::Local => None,
            EndTurn::Model => Some((self.own[1].rotation(pose, call), L::splat(1.0))),
            EndTurn::Given => {
                let rotation = Quat::new(operands[next], operands[next + 1], operands[next + 2], operands[next + 3]);
                Some((self.space.rotation(pose, call) * rotation.normalize_or(Quat::identity()), operands[0]))
            }
        };
        limb.reach(pose, (self.goal, given), &shape, operands[0]);
        if let Some((wanted, weight)) = end {
            let (local, found) = (pose.rotation(limb.end), self.own[1].rotation(pose, call));
            pose.set_rotation(limb.end, local.nlerp(local * (found.conjugate() * wanted), weight));
        }
    }
}
