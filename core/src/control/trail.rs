//! A chain that lags behind its head, as a ribbon, a tail or an aerial does.
//!
//! Each joint below the head is a particle in the world. It is pulled to where the animation would have it, counted
//! from the particle before, and is then put back at its bone's length. A frame is cut into short steps through which
//! the head and the animation move evenly, so that the frame rate hardly shows.
//!
//! A particle is kept as an offset from the one before, which stays precise far from the origin.

use super::{Call, LineKind, Solver, Space, chain};
use crate::asset::{Matrix3x4, Skeleton};
use crate::bake::{Part, Varying};
use crate::kernel::Columns;
use crate::{Error, Result};
use throng_simd::{Affine, Lanes, MinMax, Quat, Vec3, trig};

const MAX_LINKS: usize = 32;
/// The fewest steps in a second.
const STEP_RATE: f32 = 240.0;
/// Per second squared. Anything stiffer would swing faster than the steps can follow.
const MAX_STIFFNESS: f32 = 5e4;

/// The vectors that are kept for each link, in world axes, after one for the head's place.
const OFFSET: usize = 0;
const VELOCITY: usize = 1;
const ANIMATED: usize = 2;
const PER_LINK: usize = 3;

/// How a [`Trail`] moves.
#[derive(Clone, Debug, PartialEq)]
pub struct TrailSettings {
    /// Its particles have mass, and so swing. Otherwise the pull sets their speed.
    pub swings: bool,
    /// Its bones may change their length.
    pub stretches: bool,
    /// A head that moves more metres than this in one frame takes the chain along as it is.
    pub teleport: f32,
    /// The world's space.
    pub world: Space,
    /// The space that the wind is given in.
    pub wind: Space,
}

/// Operands: the weight; the pull; the drag; the most stretch; the wind; gravity.
#[derive(Clone, Debug, PartialEq)]
pub struct Trail {
    /// From the head down.
    joints: Vec<usize>,
    /// The space of the head's parent.
    above: Space,
    settings: TrailSettings,
}

#[inline(always)]
fn load<L: Lanes>(floats: &[L], vector: usize) -> Vec3<L> {
    Vec3::from(floats.as_chunks::<3>().0[vector])
}

#[inline(always)]
fn store<L: Lanes>(floats: &mut [L], vector: usize, lanes: L::Mask, value: Vec3<L>) {
    floats.as_chunks_mut::<3>().0[vector] = Vec3::select(lanes, value, load(floats, vector)).to_array();
}

/// `offset` with a length within `slack` of the `animated` one's.
#[inline(always)]
fn tether<L: Lanes>(offset: Vec3<L>, animated: Vec3<L>, length: L, slack: L) -> Vec3<L> {
    let found = offset.length();
    let allowed = found.at_most(length + slack).at_least(length - slack);
    Vec3::select(L::splat(1e-12).less(found), offset * (allowed / found), animated)
}

impl Trail {
    /// A chain from its head at `start` down to `end`.
    pub fn new(skeleton: &Skeleton, start: usize, end: usize, settings: TrailSettings) -> Result<Self> {
        let joints = chain::between(skeleton, start, end)?;
        if joints.len() - 1 > MAX_LINKS {
            return Err(Error::limit(format!("a trail has {MAX_LINKS} bones at most, not {}", joints.len() - 1)));
        }
        Ok(Self { joints, above: Space::joint(skeleton, skeleton.joints()[start].parent), settings })
    }

    /// Moves the particles on to now, when the head is at `head` and the links are `animated` so.
    #[inline(always)]
    fn simulate<L: Lanes>(&self, call: &mut Call<L>, head: Vec3<L>, animated: &[Vec3<L>], wind: Vec3<L>) {
        let (zero, one, still) = (L::splat(0.0), L::splat(1.0), Vec3::splat([0.0; 3]));
        let (operands, memory) = (call.operands, &mut *call.memory);
        store(memory, 0, call.is_new, head);
        for link in 0..animated.len() {
            store(memory, 1 + PER_LINK * link + OFFSET, call.is_new, animated[link]);
            store(memory, 1 + PER_LINK * link + ANIMATED, call.is_new, animated[link]);
        }

        // Rounded up, but not for a frame that is a whole number of steps and some rounding.
        let has_time = L::splat(1e-9).less(call.dt);
        let steps = trig::round(call.dt * L::splat(STEP_RATE) + L::splat(0.49)).at_least(one);
        let (dt, per_step, steps) = (call.dt / steps, one / steps, L::select(has_time, steps, zero));
        let travel = head - load(memory, 0);
        let travel = Vec3::select(travel.length().less(L::splat(self.settings.teleport)), travel * per_step, still);

        let (pull, drag) = (operands[1].at_least(zero).at_most(L::splat(MAX_STIFFNESS)), operands[2].at_least(zero));
        let (slack, push) = (operands[3].at_least(zero), wind * drag + load(&operands[7..], 0));
        // Drag is taken at the end of a step, and so is the pull on a particle without mass: neither can overshoot.
        let gain = if self.settings.swings { one / (one + dt * drag) } else { one / (one + dt * pull) };
        let per_second = one / dt;
        for step in 0..steps.lanes().iter().fold(0.0, |most: f32, &own| most.larger(own)) as usize {
            let (runs, mut carried) = (L::splat(step as f32).less(steps), travel);
            let (from, to) = (L::splat(step as f32) * per_step, L::splat(step as f32 + 1.0) * per_step);
            for link in 0..animated.len() {
                let own = &mut memory[3 * (1 + PER_LINK * link)..];
                let (offset, before) = (load(own, OFFSET), load(own, ANIMATED));
                let (target, left_behind) = (before.lerp(animated[link], to), offset - carried);
                let velocity = if self.settings.swings {
                    load(own, VELOCITY) + ((before.lerp(animated[link], from) - offset) * pull + push) * dt
                } else {
                    (target - left_behind) * pull + wind
                };
                let length = before.length().lerp(animated[link].length(), to);
                let moved = tether(left_behind + velocity * (gain * dt), target, length, slack);
                carried = moved - left_behind;
                store(own, OFFSET, runs, moved);
                store(own, VELOCITY, runs, carried * per_second);
            }
        }

        store(memory, 0, has_time, head);
        for link in 0..animated.len() {
            store(memory, 1 + PER_LINK * link + ANIMATED, has_time, animated[link]);
        }
    }
}

impl Solver for Trail {
    const MNEMONIC: &str = "trail";

    fn operands(&self) -> usize {
        10
    }

    fn joints(&self) -> Vec<usize> {
        [self.above.joints(), &self.joints, self.settings.wind.joints()].concat()
    }

    fn needs_world(&self) -> bool {
        true
    }

    fn memory(&self) -> usize {
        3 * (1 + PER_LINK * (self.joints.len() - 1))
    }

    fn widen(&self, varying: &mut Varying) {
        for link in self.joints.windows(2) {
            varying.insert(link[0], Part::Rotation);
            if self.settings.stretches {
                varying.insert(link[1], Part::Translation);
            }
        }
    }

    fn describe(&self, names: &[String]) -> String {
        let joints: Vec<_> = self.joints.iter().map(|&joint| &names[joint]).collect();
        let manner = if self.settings.swings { "swings" } else { "relaxes" };
        format!("{joints:?}, {manner}, wind in {}", self.settings.wind.describe(names))
    }

    #[inline(always)]
    fn solve<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>) {
        let (world, links, weight) = (&self.settings.world, self.joints.len() - 1, call.operands[0]);
        let (still, turn) = (Vec3::splat([0.0; 3]), world.rotation(pose, call));
        let mut above = Affine::splat(&Matrix3x4::IDENTITY.0);
        for &joint in self.above.joints() {
            above = above * chain::local(pose, joint, pose.rotation(joint), pose.translation(joint));
        }
        let mut place = above.point(pose.translation(self.joints[0]));

        let (mut frame, mut animated) = (above, [still; MAX_LINKS]);
        for link in 0..links {
            let (joint, child) = (self.joints[link], self.joints[link + 1]);
            frame = frame * chain::local(pose, joint, pose.rotation(joint), still);
            animated[link] = turn.conjugate().rotate(chain::out_of(frame, pose.translation(child)));
        }
        let head = world.out_of_model::<L, true>(pose, call, place);
        let wind = turn.conjugate().rotate(self.settings.wind.vector(pose, call, load(&call.operands[4..], 0)));
        self.simulate(call, head, &animated[..links], wind);

        // The frame that is carried down is the one at full strength, so that each joint's turn is scaled alone.
        let (slack, mut drawn) = (call.operands[3].at_least(L::splat(0.0)), place);
        for link in 0..links {
            let (joint, child) = (self.joints[link], self.joints[link + 1]);
            let (rotation, bone) = (pose.rotation(joint), pose.translation(child));
            let offset = load(call.memory, 1 + PER_LINK * link + OFFSET);
            let offset = turn.rotate(tether(offset, animated[link], animated[link].length(), slack));
            let own = pose.vector_to_parent(joint, bone);
            let wanted = chain::into(above, offset, own);
            let turned = (Quat::from_arc(own, wanted) * rotation).normalize_or(rotation);
            pose.set_rotation(joint, rotation.nlerp(turned, weight));
            if self.settings.stretches {
                let stretched = bone * (wanted.length() / own.length());
                let stretched = Vec3::select(L::splat(1e-12).less(own.length()), stretched, bone);
                pose.set_translation(child, bone.lerp(stretched, weight));
            }
            above = above * chain::local(pose, joint, turned, still);
            if call.is_drawing() {
                (place, drawn) = (place + offset, drawn + turn.rotate(animated[link]));
                call.draw(LineKind::Target, place, drawn);
            }
        }
    }
}
