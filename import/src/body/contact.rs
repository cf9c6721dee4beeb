//! When feet are planted: low, and still against the ground. In a clip that walks on the spot, the ground moves.

use super::roles;
use super::{Body, Timeline};
use crate::math::quantile;
use glam::{DAffine3, DVec3};
use std::ops::Range;
use throng_core::asset::{Asset, Clip};
use throng_core::{Error, MinMax, Result};

/// How far above its lowest a foot may be, in leg lengths, to be planted and to show how the ground moves.
const LOW: f64 = 0.08;
const GROUNDED: f64 = 0.03;
/// How fast a planted foot may creep: leg lengths a second, plus a share of the body's speed. A swinging foot
/// overtakes the body, so it is well past that.
const CREEP: f64 = 0.3;
const CREEP_SHARE: f64 = 0.5;
/// A foot takes a step only if it is free for this many seconds, and either lifts or covers this many leg lengths.
/// Anything less is a skid, as keyframed walks often have.
const SHORTEST_SWING: f64 = 0.1;
const SHORTEST_SHUFFLE: f64 = 0.4;

/// The times at which each foot lands, in seconds from a clip's start and in order.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FootPlants {
    /// Of the left foot.
    pub left: Vec<f32>,
    /// Of the right foot.
    pub right: Vec<f32>,
    /// The metres a second at which the body covers the ground, on average.
    pub speed: f32,
}

/// Finds when the feet land in a clip for `asset`, whether it travels or walks on the spot.
///
/// `feet` names the left and right ankle. A humanoid's are found without it. A foot that is down from the start lands
/// at 0 only if the clip loops and ends with it in the air.
pub fn foot_plants(asset: &Asset, clip: &Clip, feet: Option<[&str; 2]>) -> Result<FootPlants> {
    let skeleton = asset.skeleton();
    let within = |error: Error| error.within(format_args!("clip `{}`", clip.name));
    clip.check(skeleton, asset.curves().len()).map_err(within)?;
    let mut roles = roles::find(asset);
    for (side, name) in feet.into_iter().flatten().enumerate() {
        roles::set_leg(&mut roles, side, skeleton, skeleton.find_joint(name)?, |_| true);
    }
    let body = Body::new(asset, roles, None);
    if body.legs.len() < 2 {
        let cause = if feet.is_some() {
            "a foot needs a shin and a thigh above it"
        } else {
            "the feet were not recognised; name them"
        };
        return Err(Error::invalid(cause));
    }
    Timeline::check_cost(std::iter::once(clip), skeleton.joints().len()).map_err(within)?;
    let timeline = Timeline::new(clip);
    let footings = timeline.times().map(|time| Footing::new(&body, &body.pose(clip, time))).collect();
    let footwork = Footwork::new(&body, footings, &timeline, Timeline::loops(clip, skeleton));
    let [left, right] = [0, 1].map(|leg| footwork.landings(leg).map(|step| timeline.time(step) as f32).collect());
    let travel = footwork.footings[timeline.steps].pelvis - footwork.footings[0].pelvis;
    let velocity = travel / f64::from(clip.duration).larger(f64::MIN_POSITIVE) - footwork.ground;
    Ok(FootPlants { left, right, speed: velocity.with_y(0.0).length() as f32 })
}

/// Where the pelvis, and each leg's ankle and toes, are in one frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Footing {
    pub pelvis: DVec3,
    pub feet: [[DVec3; 2]; 2],
}

impl Footing {
    pub fn new(body: &Body, pose: &[DAffine3]) -> Self {
        let feet = [0, 1].map(|leg| body.legs.get(leg).map(|leg| leg.points(pose)).unwrap_or_default());
        Self { pelvis: body.pelvis(pose), feet }
    }
}

pub(crate) struct Footwork {
    pub footings: Vec<Footing>,
    /// For each leg and each step from one frame to the next: the point that holds the ground, if one does, from 0
    /// at the ankle to 1 at the toes.
    pub holds: Vec<Vec<Option<f64>>>,
    pub loops: bool,
    /// The ground's velocity, which is zero unless the clip walks on the spot.
    ground: DVec3,
}

impl Footwork {
    /// The body must have a leg.
    pub fn new(body: &Body, footings: Vec<Footing>, timeline: &Timeline, loops: bool) -> Self {
        let (steps, length) = (timeline.steps, body.leg_length().unwrap_or_default());
        // Motion capture is too noisy to take speeds from one frame to the next.
        let margin = (timeline.steps_in(1.0 / 40.0) - 1) / 2;
        let velocity = |step: usize, point: &dyn Fn(&Footing) -> DVec3| {
            let (from, to) = (step.saturating_sub(margin), (step + 1 + margin).min(steps));
            (point(&footings[to]) - point(&footings[from])) / timeline.time(to - from)
        };
        let foot_velocity = |step, leg: usize, point: usize| velocity(step, &|footing| footing.feet[leg][point]);
        let height = |step: usize, leg: usize, point: usize| {
            let [start, end] = [step, step + 1].map(|frame| footings[frame].feet[leg][point].y);
            (start.midpoint(end) - body.legs[leg].heights[point]) / length
        };
        let lowest = |step: usize| {
            let points =
                (0..body.legs.len()).flat_map(|leg| [0, 1].map(|point| (height(step, leg, point), leg, point)));
            points.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
        };
        let floor = quantile((0..steps).map(|step| lowest(step).0), 0.05);
        let grounded = || (0..steps).map(|step| (step, lowest(step))).filter(|(_, lowest)| lowest.0 < floor + GROUNDED);
        let median = |axis: usize| {
            quantile(grounded().map(|(step, (_, leg, point))| foot_velocity(step, leg, point)[axis]), 0.5)
        };
        let ground = DVec3::new(median(0), 0.0, median(2));

        let hold = |leg: usize, step: usize| {
            let speed = (velocity(step, &|footing| footing.pelvis) - ground).with_y(0.0).length();
            let creep = |point: usize| foot_velocity(step, leg, point).distance(ground);
            let low = (0..2).filter(|&point| height(step, leg, point) < floor + LOW);
            if low.clone().filter(|&point| creep(point) < CREEP * length).count() == 2 {
                return Some(0.5);
            }
            let stillest = low.min_by(|&a, &b| creep(a).total_cmp(&creep(b)))?;
            (creep(stillest) < CREEP * length + CREEP_SHARE * speed).then_some(stillest as f64)
        };
        let mut holds: Vec<Vec<_>> =
            (0..body.legs.len()).map(|leg| (0..steps).map(|step| hold(leg, step)).collect()).collect();
        for (leg, holds) in holds.iter_mut().enumerate() {
            bridge(holds, loops, |gap| {
                let free = gap.map(|step| step % steps);
                let lifts = free.clone().any(|step| (0..2).all(|point| height(step, leg, point) >= floor + LOW));
                let covered: DVec3 =
                    free.clone().map(|step| (foot_velocity(step, leg, 0) - ground) * timeline.time(1)).sum();
                free.len() < timeline.steps_in(SHORTEST_SWING)
                    || !(lifts || covered.length() > SHORTEST_SHUFFLE * length)
            });
        }
        Self { footings, holds, loops, ground }
    }

    /// The steps in which a leg takes hold.
    fn landings(&self, leg: usize) -> impl Iterator<Item = usize> {
        let holds = &self.holds[leg];
        let before = |step: usize| if step == 0 && self.loops { holds.len() - 1 } else { step.saturating_sub(1) };
        (0..holds.len()).filter(move |&step| holds[step].is_some() && holds[before(step)].is_none())
    }
}

/// Fills each gap that `is_skid` with the hold before it. In a loop, a gap may run past the end.
fn bridge(holds: &mut [Option<f64>], loops: bool, is_skid: impl Fn(Range<usize>) -> bool) {
    let count = holds.len();
    let mut last_held = None;
    for step in 0..if loops { 2 * count } else { count } {
        if holds[step % count].is_some()
            && let Some(last) = last_held.replace(step).filter(|last| is_skid(last + 1..step))
        {
            (last + 1..step).for_each(|gap| holds[gap % count] = holds[last % count]);
        }
    }
}
