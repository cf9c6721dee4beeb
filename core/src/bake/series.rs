//! One curve of one clip, for the code that decides and so has no pose to read it from.

use super::Phase;
use super::frames::{Frame, Frames, Keys};
use super::timeline::Timeline;
use crate::Result;
use crate::asset::Track;
use throng_simd::Lanes;

/// A curve's values over a clip.
#[derive(Clone, Debug, PartialEq)]
pub struct CurveTrack {
    timeline: Timeline,
    values: Vec<f32>,
}

impl CurveTrack {
    /// Bakes a track of a clip that lasts `duration` seconds.
    pub fn new(track: &Track<1>, duration: f32) -> Result<Self> {
        let mut keys = Keys::default();
        keys.add(track);
        let motion = |time| Frame { rotations: Vec::new(), values: track.sample(time).to_vec() };
        let Frames { times, frames } = Frames::new(keys, duration, motion)?;
        Ok(Self { timeline: Timeline::new(&times), values: frames.iter().map(|frame| frame.values[0]).collect() })
    }

    /// The value at a phase of the clip.
    pub fn sample(&self, phase: Phase) -> f32 {
        let ([before, after], fraction) = self.timeline.locate(phase);
        self.values[before].lerp(self.values[after], fraction)
    }
}
