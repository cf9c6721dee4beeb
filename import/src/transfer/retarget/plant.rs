//! Keeping planted feet in place on legs of other proportions.
//!
//! While a foot is planted, it should move exactly as the source's does, scaled: not at all, or with the ground of a
//! clip that walks on the spot. The shift that this takes fades out while the foot swings, and two-bone IK applies it.

use super::follow::{Follower, Wish};
use crate::body::roles::Role;
use crate::body::{Body, Footing, Footwork, Leg, Timeline};
use crate::math::swing;
use glam::{DAffine3, DQuat, DVec3};
use throng_core::MinMax;
use throng_core::asset::Clip;

/// Seconds over which a shift fades after a foot lifts, and before it lands.
const FADE: f64 = 0.25;
/// Seconds to each side over which a lowering of the hips is spread.
const SPREAD: f64 = 0.1;
/// The most that the hips come down for a foot out of reach, in leg lengths.
const MAX_DROP: f64 = 0.15;
/// The share of its length to which a leg is stretched. At the very end, the knee would snap.
const MAX_STRETCH: f64 = 0.998;

/// How much longer than the source's a foot may be, for its leg, and still roll as far.
const LONG_FOOT: f64 = 1.5;
/// The height, in leg lengths, by which a foot is clear of the ground.
const AIRBORNE: f64 = 0.4;

pub struct Planting {
    /// For each leg and frame, how far the foot must move from where it follows to.
    shifts: Vec<Vec<DVec3>>,
    /// For each frame, how far the hips come down.
    drops: Vec<f64>,
    /// For each leg, the joints that turn with its thigh, and those that turn with its shin.
    carried: Vec<[Vec<usize>; 2]>,
}

impl Planting {
    /// Source and target have the same number of legs, which is not zero.
    pub fn new(follower: &Follower, clip: &Clip, timeline: &Timeline) -> Self {
        let Follower { source, target, .. } = follower;
        let (mut theirs, mut ours, mut sockets) = (Vec::new(), Vec::new(), Vec::new());
        for time in timeline.times() {
            let led = source.pose(clip, time);
            let (_, followed) = follower.grant(&with_eased_roll(follower, &led));
            theirs.push(Footing::new(source, &led));
            ours.push(Footing::new(target, &followed));
            sockets.extend(target.legs.iter().map(|leg| followed[leg.joints[0]].translation));
        }
        let footwork = Footwork::new(source, theirs, timeline, Timeline::loops(clip, source.skeleton));
        let legs = target.legs.len();
        let shifts = Vec::from_iter((0..legs).map(|leg| shifts(follower, leg, &footwork, &ours, timeline)));

        let drop = |frame: usize, leg: usize| {
            let (reach, length) = (ours[frame].feet[leg][0] - sockets[frame * legs + leg], target.legs[leg].length);
            let (wanted, most) = (reach + shifts[leg][frame], reach.length().larger(MAX_STRETCH * length));
            let lowest = (most * most - wanted.with_y(0.0).length_squared()).larger(0.0).sqrt();
            (-wanted.y - lowest).clamp(0.0, MAX_DROP * length)
        };
        let drops =
            Vec::from_iter((0..ours.len()).map(|frame| (0..legs).map(|leg| drop(frame, leg)).fold(0.0, f64::larger)));
        let drops = spread(&drops, timeline.steps_in(SPREAD), footwork.loops);

        let skeleton = target.skeleton;
        let is_within = |joint: usize, top: usize| joint == top || skeleton.is_below(joint, top);
        let between =
            |top, end| (0..target.rest.len()).filter(|&it| is_within(it, top) && !is_within(it, end)).collect();
        let carried =
            target.legs.iter().map(|leg| [0, 1].map(|at| between(leg.joints[at], leg.joints[at + 1]))).collect();
        Self { shifts, drops, carried }
    }

    /// As [`Follower::wishes`], with the feet corrected.
    pub fn wishes(&self, follower: &Follower, frame: usize, led: &[DAffine3]) -> Vec<Option<Wish>> {
        let mut wishes = with_eased_roll(follower, led);
        let (_, pose) = follower.grant(&wishes);
        let down = DVec3::NEG_Y * self.drops[frame];
        if let Some(Wish { place: Some(place), .. }) = &mut wishes[follower.target.roles[&Role::Hips]] {
            *place += down;
        }
        for ((leg, shifts), carried) in follower.target.legs.iter().zip(&self.shifts).zip(&self.carried) {
            let forwards = wishes[leg.joints[0]].map_or(DVec3::Z, |wish| wish.turn * DVec3::Z);
            let bones = bend(leg, &pose, shifts[frame] - down, forwards);
            for ((before, after), joints) in bones.into_iter().zip(carried) {
                for &joint in joints {
                    wishes[joint].iter_mut().for_each(|wish| wish.turn = swing(before, after) * wish.turn);
                }
            }
        }
        wishes
    }
}

/// A long foot that tilted as far as the source's would lever its ankle about and dig its toes in. So near the ground
/// it tilts less. A foot that is on end, as when kneeling or lying, is left alone.
fn with_eased_roll(follower: &Follower, led: &[DAffine3]) -> Vec<Option<Wish>> {
    let Follower { source, target, scale, .. } = follower;
    let mut wishes = follower.wishes(led);
    for (theirs, ours) in source.legs.iter().zip(&target.legs) {
        let foot_length = |body: &Body, leg: &Leg| body.reach(leg.joints[2], leg.joints[3]).length();
        let share = LONG_FOOT * scale * foot_length(source, theirs) / foot_length(target, ours);
        let height = theirs.clearance(theirs.points(led)) / (AIRBORNE * theirs.length);
        for (&joint, sole_up) in ours.joints[2..].iter().zip(ours.sole_up).filter(|_| share < 1.0) {
            let Some(Wish { turn, .. }) = &mut wishes[joint] else { continue };
            let up = *turn * sole_up;
            let strength = (1.0 - share) * ease(1.0 - height) * ease(up.y + 0.3);
            *turn = DQuat::IDENTITY.slerp(swing(up, DVec3::Y), strength) * *turn;
        }
    }
    wishes
}

/// From 0 to 1 with no slope at either end, and level beyond them.
fn ease(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// One foot's shift in each frame.
fn shifts(follower: &Follower, leg: usize, footwork: &Footwork, ours: &[Footing], timeline: &Timeline) -> Vec<DVec3> {
    let (theirs, holds, steps) = (&footwork.footings, &footwork.holds[leg], timeline.steps);
    let lift = |frame: usize| {
        let clearance = follower.source.legs[leg].clearance(theirs[frame].feet[leg]) * follower.scale;
        DVec3::Y * (clearance - follower.target.legs[leg].clearance(ours[frame].feet[leg]))
    };
    if steps == 0 {
        return vec![lift(0)];
    }
    let slip = |step: usize, point: f64| {
        let place = |footing: &Footing| footing.feet[leg][0].lerp(footing.feet[leg][1], point);
        let travel = |footings: &[Footing]| place(&footings[step + 1]) - place(&footings[step]);
        (travel(theirs) * follower.scale - travel(ours)).with_y(0.0)
    };
    // A loop is worked out over three laps, so that the middle one knows what comes before and after it.
    let laps = if footwork.loops { 3 } else { 1 };
    let mut pinned: Vec<Option<DVec3>> = vec![None; laps * steps + 1];
    let mut start = 0;
    for run in holds.repeat(laps).chunk_by(|a, b| a.is_some() == b.is_some()) {
        let mut path = vec![DVec3::ZERO];
        for (step, &point) in run.iter().flatten().enumerate() {
            path.push(path[step] + slip((start + step) % steps, point));
        }
        let middle = path.iter().sum::<DVec3>() / path.len() as f64;
        for (frame, shift) in (start..).zip(path).filter(|_| run[0].is_some()) {
            pinned[frame] = Some(shift - middle + lift(if frame == laps * steps { steps } else { frame % steps }));
        }
        start += run.len();
    }
    let mut shifts = fade_between(&pinned, timeline.steps_in(FADE))[laps / 2 * steps..][..=steps].to_vec();
    if footwork.loops {
        let gap = shifts[steps] - shifts[0];
        shifts.iter_mut().enumerate().for_each(|(frame, shift)| *shift -= gap * (frame as f64 / steps as f64 - 0.5));
    }
    // A long foot on a short leg would swing through the ground.
    for (frame, shift) in shifts.iter_mut().enumerate() {
        let depth = -follower.target.legs[leg].clearance(ours[frame].feet[leg]);
        shift.y = shift.y.larger(depth.smaller(lift(frame).y));
    }
    shifts
}

/// Fills each gap by easing out of the value before it and into the one after, over at most `fade` steps.
fn fade_between(pinned: &[Option<DVec3>], fade: usize) -> Vec<DVec3> {
    let mut filled = Vec::with_capacity(pinned.len());
    for run in pinned.chunk_by(|a, b| a.is_some() == b.is_some()) {
        let before = filled.last().copied().unwrap_or(DVec3::ZERO);
        let after = pinned.get(filled.len() + run.len()).copied().flatten().unwrap_or_default();
        let is_enclosed = !filled.is_empty() && filled.len() + run.len() < pinned.len();
        let span = if is_enclosed { fade.min(run.len() + 1) } else { fade };
        let weight = |distance: usize| ease(1.0 - distance as f64 / span as f64);
        let eased = |at: usize| before * weight(at + 1) + after * weight(run.len() - at);
        filled.extend(run.iter().enumerate().map(|(at, value)| value.unwrap_or_else(|| eased(at))));
    }
    filled
}

/// A smooth line that is nowhere below `values`: the mean over a window of the greatest over a window.
fn spread(values: &[f64], radius: usize, loops: bool) -> Vec<f64> {
    let last = values.len() - 1;
    let window = |frame: usize| {
        let wrap =
            move |at: isize| if loops && last > 0 { at.rem_euclid(last as isize) } else { at.clamp(0, last as isize) };
        (0..=2 * radius).map(move |at| wrap((frame + at) as isize - radius as isize) as usize)
    };
    let peaks = Vec::from_iter((0..=last).map(|frame| window(frame).map(|at| values[at]).fold(0.0, f64::larger)));
    (0..=last).map(|frame| window(frame).map(|at| peaks[at]).sum::<f64>() / (2 * radius + 1) as f64).collect()
}

/// The thigh's and the shin's direction, before and after the ankle moves by `shift`.
fn bend(leg: &Leg, pose: &[DAffine3], shift: DVec3, forwards: DVec3) -> [(DVec3, DVec3); 2] {
    let [socket, knee, ankle, _] = leg.joints.map(|joint| pose[joint].translation);
    let (thigh, shin, reach) = (knee - socket, ankle - knee, ankle - socket);
    let (upper, lower) = (thigh.length(), shin.length());
    let Some((old_axis, axis)) = reach.try_normalize().zip((reach + shift).try_normalize()) else {
        return [(thigh, thigh), (shin, shin)];
    };
    // A knee that is almost straight does not show which way it bends, so there `forwards` has a say.
    let bent = thigh.reject_from_normalized(old_axis);
    let hint = forwards * (0.05 * leg.length - bent.length()).larger(0.0) * 2.0;
    let outwards = swing(old_axis, axis) * (bent + hint).reject_from_normalized(old_axis).normalize_or_zero();

    let distance = (reach + shift).length().smaller(upper + lower).larger((upper - lower).abs());
    let along = (upper * upper - lower * lower + distance * distance) / (2.0 * distance);
    let knee = axis * along + outwards * (upper * upper - along * along).larger(0.0).sqrt();
    [(thigh, knee), (shin, axis * distance - knee)]
}
