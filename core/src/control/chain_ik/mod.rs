//! IK for a chain of any length, by cyclic coordinate descent.
//!
//! In each sweep, every joint in turn takes the shortest turn that points the chain's end at the target, as far as its
//! limits allow. Each works in its parent's space, so scale is no obstacle. Every frame starts from the animated pose.
//!
//! Such sweeps crawl when the chain points at the target and only its span is wrong, as near full reach. So after a
//! few, it closes the gap directly: its joints bend to make the span right, and the start points it. Limits may keep
//! the start from that, so a chain that has them does this once, which bends a straight one, and goes on by [`newton`].

mod newton;

use super::hinge::bend;
use super::{Call, LineKind, Solver, Space, chain};
use crate::asset::Skeleton;
use crate::bake::{Part, Varying};
use crate::kernel::Columns;
use crate::{Error, Result};
use throng_simd::{Lanes, Quat, Vec3, trig};

/// The sweeps that shape a chain before it closes the gap.
const SHAPING: usize = 8;

/// How a chain reaches.
#[derive(Clone, Debug, PartialEq)]
pub struct ChainSettings {
    /// Where the target is given.
    pub space: Space,
    /// The most sweeps.
    pub iterations: usize,
    /// The metres from the target at which it stops.
    pub tolerance: f32,
    /// Whether a sweep begins at the end, and not at the start.
    pub from_tip: bool,
    /// The radians that each joint may be from its rest rotation, from the start down. Any further ones are free.
    pub max_angles: Vec<f32>,
    /// The radians that a joint may turn in one sweep.
    pub max_step: f32,
}

/// Operands: the weight and the target.
#[derive(Clone, Debug, PartialEq)]
pub struct ChainIk {
    settings: ChainSettings,
    /// The joints above the start, and those that turn, each from the top down.
    above: Vec<usize>,
    links: Vec<Link>,
    end: usize,
    /// The end's space.
    own: Space,
    /// The sine and cosine of half the largest step.
    step: (f32, f32),
}

#[derive(Clone, Debug, PartialEq)]
struct Link {
    joint: usize,
    rest: [f32; 4],
    /// The sine and cosine of half the largest angle from there.
    limit: Option<(f32, f32)>,
}

impl ChainIk {
    /// The most joints that can turn.
    pub const MAX_JOINTS: usize = 64;

    /// A solver that turns `start`, and every joint between that and `end`.
    pub fn new(skeleton: &Skeleton, [start, end]: [usize; 2], settings: ChainSettings) -> Result<Self> {
        let mut joints = chain::between(skeleton, start, end)?;
        joints.pop();
        if joints.len() > Self::MAX_JOINTS {
            let message = format!("the chain has {} joints that turn; the most is {}", joints.len(), Self::MAX_JOINTS);
            return Err(Error::limit(message));
        }
        let halved = |radians: f32| trig::sin_cos(radians * 0.5);
        let link = |(index, &joint): (usize, &usize)| Link {
            joint,
            rest: skeleton.joints()[joint].rest.unit_rotation(),
            limit: settings.max_angles.get(index).copied().map(halved),
        };
        let (links, step) = (joints.iter().enumerate().map(link).collect(), halved(settings.max_step));
        let above = Space::joint(skeleton, skeleton.joints()[start].parent).joints().to_vec();
        let own = Space::joint(skeleton, Some(end));
        Ok(Self { settings, above, links, end, own, step })
    }

    /// The end, in the space of the start's parent.
    #[inline(always)]
    fn tip<L: Lanes>(&self, pose: &Columns<L>) -> Vec3<L> {
        let mut tip = pose.translation(self.end);
        for link in self.links.iter().rev() {
            tip = pose.vector_to_parent(link.joint, tip) + pose.translation(link.joint);
        }
        tip
    }

    /// Gives a joint as much of a turn in its parent's space as it may take, in the lanes that `go_on`.
    #[inline(always)]
    fn turn<L: Lanes>(&self, pose: &mut Columns<L>, link: &Link, turn: Quat<L>, go_on: L::Mask) {
        let before = pose.rotation(link.joint);
        let mut rotation = capped(turn, self.step) * before;
        if let Some(limit) = link.limit {
            let rest = Quat::splat(link.rest);
            rotation = rest * capped(rest.conjugate() * rotation, limit);
        }
        pose.set_rotation(link.joint, Quat::select(go_on, rotation.normalize(), before));
    }

    /// Turns each joint once, from the start down. The `tip` and the `target` are in the space of the start's parent.
    #[inline(always)]
    fn sweep_down<L: Lanes>(&self, pose: &mut Columns<L>, mut tip: Vec3<L>, mut target: Vec3<L>, go_on: L::Mask) {
        for link in &self.links {
            let shift = pose.translation(link.joint);
            let below = pose.vector_from_parent(link.joint, tip - shift);
            self.turn(pose, link, Quat::from_arc(tip - shift, target - shift), go_on);
            (tip, target) = (below, pose.vector_from_parent(link.joint, target - shift));
        }
    }

    /// Turns each joint once, from the end up. If it `closes` the gap, only the start points at the target.
    #[inline(always)]
    fn sweep_up<L: Lanes>(&self, pose: &mut Columns<L>, mut target: Vec3<L>, closes: bool, go_on: L::Mask) {
        let (mut start, mut tip) = (pose.translation(self.links[0].joint), pose.translation(self.end));
        for link in &self.links {
            target = pose.vector_from_parent(link.joint, target - pose.translation(link.joint));
            if closes {
                start = pose.vector_from_parent(link.joint, start - pose.translation(link.joint));
            }
        }
        for (index, link) in self.links.iter().enumerate().rev() {
            let (lower, shift) = (pose.vector_to_parent(link.joint, tip), pose.translation(link.joint));
            target = pose.vector_to_parent(link.joint, target);
            let turn = if closes && index > 0 {
                let upper = -pose.vector_to_parent(link.joint, start);
                start = shift - upper;
                // Each joint that is left makes an equal part of the change.
                let span = (upper + lower).length().lerp((upper + target).length(), L::splat(1.0 / index as f32));
                let any = upper.any_perpendicular().normalize_or(Vec3::splat([1.0, 0.0, 0.0]));
                bend(upper, lower, upper.cross(lower).normalize_or(any), span * span, None)
            } else {
                Quat::from_arc(lower, target)
            };
            self.turn(pose, link, turn, go_on);
            (tip, target) = (pose.vector_to_parent(link.joint, tip) + shift, target + shift);
        }
    }
}

/// A rotation, cut short at the angle whose half has this sine and cosine.
#[inline(always)]
fn capped<L: Lanes>(rotation: Quat<L>, (sin, cos): (f32, f32)) -> Quat<L> {
    let (sin, cos, length) = (L::splat(sin), L::splat(cos), rotation.vector().length());
    let edge = Quat::from_parts(rotation.vector() * (sin / length.at_least(L::splat(1e-18))), cos.flip_by(rotation.w));
    Quat::select((sin * rotation.w.abs()).less(cos * length), edge, rotation)
}

impl Solver for ChainIk {
    const MNEMONIC: &str = "chain_ik";

    fn operands(&self) -> usize {
        4
    }

    fn joints(&self) -> Vec<usize> {
        [self.own.joints(), self.settings.space.joints()].concat()
    }

    fn needs_world(&self) -> bool {
        self.settings.space.is_world()
    }

    fn widen(&self, varying: &mut Varying) {
        self.links.iter().for_each(|link| varying.insert(link.joint, Part::Rotation));
    }

    fn describe(&self, names: &[String]) -> String {
        let ChainSettings { space, iterations, .. } = &self.settings;
        let (start, end) = (&names[self.links[0].joint], &names[self.end]);
        format!("{start:?} to {end:?}, target in {}, {iterations} iterations", space.describe(names))
    }

    #[inline(always)]
    fn solve<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>) {
        let (operands, zero) = (call.operands, L::splat(0.0));
        let given = self.settings.space.point(pose, call, Vec3::new(operands[1], operands[2], operands[3]));
        if call.is_drawing() {
            let end = self.own.point(pose, call, Vec3::splat([0.0; 3]));
            call.draw(LineKind::Target, end, given);
        }
        let target = pose.point_down(&self.above, given);
        let tolerance = Vec3::splat([self.settings.tolerance / 3.0_f32.sqrt(); 3]);
        let tolerance = pose.vector_down(&self.above, tolerance).length();
        let mut animated = [Quat::identity(); Self::MAX_JOINTS];
        for (link, rotation) in self.links.iter().zip(&mut animated) {
            *rotation = pose.rotation(link.joint);
        }

        // Above zero in the lanes that have yet to arrive. The first sweep always runs, since it applies the limits.
        let (mut pending, mut pull) = (operands[0], Vec3::splat([0.0; 3]));
        for sweep in 0..self.settings.iterations {
            let tip = self.tip(pose);
            if sweep > 0 {
                pending = L::select(tolerance.less((target - tip).length()), pending, zero);
            }
            if pending.lanes().iter().all(|&lane| lane <= 0.0) {
                break;
            }
            if sweep > SHAPING && !self.settings.max_angles.is_empty() {
                pull = L::outlined(
                    #[inline(always)]
                    || newton::step(self, pose, tip, target, pull, zero.less(pending)),
                );
            } else if sweep >= SHAPING || self.settings.from_tip {
                self.sweep_up(pose, target, sweep >= SHAPING, zero.less(pending));
            } else {
                self.sweep_down(pose, tip, target, zero.less(pending));
            }
        }
        for (link, rotation) in self.links.iter().zip(&animated) {
            pose.set_rotation(link.joint, rotation.nlerp(pose.rotation(link.joint), operands[0]));
        }
    }
}
