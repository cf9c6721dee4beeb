//! Two-bone IK: takes a goal and a pole from their spaces to a [`Limb`], and turns the end.

use super::limb::{Goal, Limb, Shape};
use super::{Call, LineKind, Solver, Space};
use crate::Result;
use crate::asset::{Clip, Skeleton};
use crate::bake::{Part, Varying};
use crate::kernel::Columns;
use throng_simd::{Lanes, Quat, Vec3};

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
        let rest = skeleton.joints()[limb.middle].rest.unit_rotation();
        Ok(Self { limb, goal, space, options, rest, own })
    }

    fn pole_space(&self) -> Option<&Space> {
        self.options.pole.as_ref().map(|(Pole::Direction(space) | Pole::Point(space))| space)
    }

    #[inline(always)]
    fn draw_target<L: Lanes>(&self, pose: &Columns<L>, call: &mut Call<L>, goal: Vec3<L>) {
        let end = self.own[1].point(pose, call, Vec3::splat([0.0; 3]));
        call.draw(LineKind::Target, end, if self.goal == Goal::Target { goal } else { end + goal });
    }

    #[inline(always)]
    fn draw_pole<L: Lanes>(&self, pose: &Columns<L>, call: &mut Call<L>, pole: Vec3<L>) {
        let origin = Vec3::splat([0.0; 3]);
        let (middle, end) = (self.own[0].point(pose, call, origin), self.own[1].point(pose, call, origin));
        match self.options.pole {
            Some(Pole::Direction(_)) => {
                call.draw(LineKind::Pole, middle, middle + pole.normalize_or(origin) * (end - middle).length());
            }
            Some(Pole::Point(_)) => call.draw(LineKind::Pole, middle, pole),
            None => {}
        }
    }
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
            self.draw_target(pose, call, given);
        }

        // An end that keeps its rotation in model space does so at any weight.
        let end = match options.end {
            EndTurn::Local => None,
            EndTurn::Model => Some((self.own[1].orientation(pose, call), L::splat(1.0))),
            EndTurn::Given => {
                let given = Quat::new(operands[next], operands[next + 1], operands[next + 2], operands[next + 3]);
                let mut wanted = self.space.axes_for(pose, call, limb.end);
                wanted.rotation = wanted.rotation * given.normalize_or(Quat::identity());
                Some((wanted, operands[0]))
            }
        };
        limb.reach(pose, (self.goal, given), &shape, operands[0]);
        if call.is_drawing() {
            self.draw_pole(pose, call, pole);
        }
        if let Some((wanted, weight)) = end {
            let (local, (turn, flip)) = (pose.rotation(limb.end), wanted.within(self.own[1].orientation(pose, call)));
            pose.set_rotation(limb.end, local.nlerp(local * (turn * flip), weight));
        }
    }
}
