//! A leg's measurements, and how its foot lies when flat on the ground.

use super::Body;
use super::roles::Role;
use crate::math::{quantile, rotation_of};
use glam::{DAffine3, DVec3};
use throng_core::MinMax;
use throng_core::asset::Asset;

/// How many poses to look at where only the motion shows the ground.
const SURVEY: usize = 400;

pub(crate) struct Leg {
    /// Thigh, shin, foot and toes. Without toes, the foot twice.
    pub joints: [usize; 4],
    /// From the hip socket to the ankle, when straight.
    pub length: f64,
    /// Whether the rest pose stands on the plane y = 0, as a game character's does and a BVH skeleton's does not.
    pub stands_at_rest: bool,
    /// Of the ankle and the toes, when the foot is flat on the ground.
    pub heights: [f64; 2],
    /// For the foot and the toes, the direction in the rest pose that is up when they are flat.
    pub sole_up: [DVec3; 2],
}

impl Leg {
    pub fn new(body: &Body, side: usize, asset: &Asset) -> Option<Self> {
        let [thigh, shin, foot, toes] = [0, 1, 2, 3].map(|at| body.roles.get(&Role::Leg(side, at)).copied());
        let (thigh, shin, foot) = (thigh?, shin?, foot?);
        let lengths = [body.reach(thigh, shin).length(), body.reach(shin, foot).length()];
        if !body.skeleton.is_below(shin, thigh) || !body.skeleton.is_below(foot, shin) || lengths.contains(&0.0) {
            return None;
        }
        let (joints, length) = ([thigh, shin, foot, toes.unwrap_or(foot)], lengths[0] + lengths[1]);
        let heights = [2, 3].map(|at| body.rest[joints[at]].translation.y);
        let (lowest, upwards) = (heights[0].smaller(heights[1]), body.reach(foot, thigh));
        let stands_at_rest = (-0.05..0.45).contains(&(lowest / length)) && upwards.y > 0.8 * length;
        let mut leg = Self { joints, length, stands_at_rest, heights, sole_up: [DVec3::Y; 2] };
        if !stands_at_rest {
            (leg.heights, leg.sole_up) = (heights.map(|height| height - lowest), [upwards.normalize_or(DVec3::Y); 2]);
            leg.survey(body, asset);
        }
        Some(leg)
    }

    /// The ankle and the toes.
    pub fn points(&self, pose: &[DAffine3]) -> [DVec3; 2] {
        [2, 3].map(|at| pose[self.joints[at]].translation)
    }

    /// How far the lower of [`Leg::points`] is off the ground.
    pub fn clearance(&self, [ankle, toes]: [DVec3; 2]) -> f64 {
        (ankle.y - self.heights[0]).smaller(toes.y - self.heights[1])
    }

    /// Takes the foot to be flat in the fifth of the asset's poses where its ankle and toes together are lowest.
    fn survey(&mut self, body: &Body, asset: &Asset) {
        let clips = asset.clips();
        if clips.is_empty() {
            return;
        }

        let look = |at: usize| {
            let along = (at as f64 + 0.5) / SURVEY as f64 * clips.len() as f64;
            let clip = &clips[along as usize];
            let pose = body.pose(clip, along.fract() * f64::from(clip.duration));
            let up = |joint: usize| rotation_of(body.rest[joint]) * rotation_of(pose[joint]).inverse() * DVec3::Y;
            (self.points(&pose).map(|point| point.y), [2, 3].map(|at| up(self.joints[at])))
        };
        let mut looks: Vec<_> = (0..SURVEY).map(look).collect();
        looks.sort_by(|(a, _), (b, _)| (a[0] + a[1]).total_cmp(&(b[0] + b[1])));
        looks.truncate(SURVEY / 5);
        self.heights = [0, 1].map(|at| quantile(looks.iter().map(|(heights, _)| heights[at]), 0.5));
        self.sole_up =
            [0, 1].map(|at| looks.iter().map(|(_, up)| up[at]).sum::<DVec3>().normalize_or(self.sole_up[at]));
    }
}
