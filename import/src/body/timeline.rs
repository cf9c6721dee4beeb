//! The frames at which a clip is studied.

use crate::math::quantile;
use crate::tracks::key_times;
use throng_core::asset::{Clip, Skeleton};
use throng_core::{Error, MinMax, Result};

/// Frames a second.
const RATES: [f64; 2] = [30.0, 240.0];
/// How many joint poses resampling may cost: this many, and more in proportion to the keys.
const FREE_POSES: usize = 4 << 20;
const POSES_PER_KEY: usize = 8;

/// Evenly spaced frames from a clip's start to its end. They land on its keys where those are evenly spaced too.
pub(crate) struct Timeline {
    /// One fewer than the frames.
    pub steps: usize,
    duration: f64,
}

impl Timeline {
    pub fn new(clip: &Clip) -> Self {
        let densest = clip.joints.values().flat_map(key_times).max_by_key(|times| times.len()).unwrap_or_default();
        let gaps = || densest.windows(2).map(|pair| f64::from(pair[1] - pair[0]));
        // Late keys have coarse times, so the usual gap is a mean over those near the median.
        let median = quantile(gaps(), 0.5);
        let (count, sum) = gaps()
            .filter(|gap| (gap - median).abs() < 0.3 * median)
            .fold((0.0, 0.0), |(count, sum), gap| (count + 1.0, sum + gap));
        let key_rate = if sum > 0.0 { count / sum } else { RATES[0] };
        let rate = (key_rate * (0.99 * RATES[0] / key_rate).ceil()).smaller(RATES[1]);

        let duration = f64::from(clip.duration);
        let steps = ((duration * rate).round() as usize).max(usize::from(duration > 0.0));
        Self { steps, duration }
    }

    /// Refuses clips whose few keys would become very many poses of `joints` joints.
    pub fn check_cost<'a>(clips: impl Iterator<Item = &'a Clip> + Clone, joints: usize) -> Result<()> {
        let keys: usize =
            clips.clone().flat_map(|clip| clip.joints.values()).flat_map(key_times).map(<[f32]>::len).sum();
        let steps = clips.clone().map(|clip| Self::new(clip).steps).fold(0, usize::saturating_add);
        if steps.saturating_mul(joints) > keys.saturating_mul(POSES_PER_KEY).saturating_add(FREE_POSES) {
            let seconds: f32 = clips.map(|clip| clip.duration).sum();
            return Err(Error::limit(format!(
                "{keys} keys span {seconds} s, which is too long to resample; cut out a part"
            )));
        }
        Ok(())
    }

    pub fn time(&self, frame: usize) -> f64 {
        self.duration * frame as f64 / self.steps.max(1) as f64
    }

    pub fn times(&self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(|frame| self.time(frame))
    }

    /// How many steps last about this long, and at least one.
    pub fn steps_in(&self, seconds: f64) -> usize {
        ((seconds / self.time(1)).round() as usize).clamp(1, self.steps.max(1))
    }

    /// Whether a clip ends with its joints turned as they began, so that it can be taken to loop.
    pub fn loops(clip: &Clip, skeleton: &Skeleton) -> bool {
        let turn = |joint: usize, time: f32| clip.sample(skeleton, joint, time.into()).to_quat();
        clip.joints.keys().all(|&joint| turn(joint, 0.0).angle_between(turn(joint, clip.duration)) < 5_f64.to_radians())
    }
}
