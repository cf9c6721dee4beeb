//! Choosing the frames at which to store a motion, so that plain interpolation between them reproduces it.
//!
//! Every key gets a frame and every jump two. Where nlerp would stray from slerp, or a line from a spline, the gap is
//! halved until it does not.

use crate::asset::{Interpolation, JointTracks, Track};
use crate::{Error, Result};
use std::array::from_fn;
use throng_simd::{Lanes, MinMax, Quat};

/// How far interpolation may stray from a rotation, as the distance between quaternions: under 0.01 degrees.
const ROTATION_ERROR: f32 = 6e-5;
/// How far it may stray from any other value, as a share of how far that value moves in the clip.
const RELATIVE_ERROR: f32 = 1e-4;
/// A gap between keys is halved this many times at most.
const HALVINGS: u32 = 8;
/// The most floats that one clip's frames may hold: 512 MiB.
const MAX_FLOATS: usize = 1 << 27;

/// A motion at one moment.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub rotations: Vec<[f32; 4]>,
    pub values: Vec<f32>,
}

impl Frame {
    /// The memory that it takes, in floats.
    fn floats(&self) -> usize {
        4 * self.rotations.len() + self.values.len() + 16
    }
}

/// The times at which a set of tracks has keys.
#[derive(Default)]
pub(super) struct Keys {
    times: Vec<f32>,
    /// Where those of the last track that was added begin.
    latest: usize,
    /// Those at which some track may jump.
    jumps: Vec<f32>,
}

impl Keys {
    /// Adds the keys of all of a joint's tracks.
    pub(super) fn add_joint(&mut self, tracks: &JointTracks) {
        tracks.rotation.iter().for_each(|track| self.add(track));
        tracks.translation.iter().chain(&tracks.scale).for_each(|track| self.add(track));
    }

    pub(super) fn add<const N: usize>(&mut self, track: &Track<N>) {
        let times = track.times();
        // Most tracks of a clip have the same times.
        if !same_bits(&self.times[self.latest..], times) {
            self.latest = self.times.len();
            self.times.extend(times);
            self.jumps.extend(times.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]));
        }
        if track.interpolation() == Interpolation::Step {
            self.jumps.extend(times);
        }
    }

    /// The times of the keys, in order from 0 to `duration`, and twice where there is a jump.
    pub(super) fn frame_times(mut self, duration: f32) -> Vec<f32> {
        self.times.retain(|&time| 0.0 < time && time < duration);
        self.times.extend([0.0, duration]);
        self.jumps.retain(|&time| 0.0 < time && time <= duration);
        for list in [&mut self.times, &mut self.jumps] {
            list.sort_by(f32::total_cmp);
            list.dedup();
        }
        self.times.append(&mut self.jumps);
        self.times.sort_by(f32::total_cmp);
        self.times
    }
}

/// Much quicker than comparing floats.
pub(super) fn same_bits(a: &[f32], b: &[f32]) -> bool {
    bytemuck::cast_slice::<f32, u32>(a) == bytemuck::cast_slice::<f32, u32>(b)
}

/// Frames in order of time. Each rotation has the sign nearer to the frame before, so sampling needs no sign test.
#[derive(Default)]
pub(super) struct Frames {
    pub times: Vec<f64>,
    pub frames: Vec<Frame>,
}

impl Frames {
    /// Frames for the `motion` that tracks with these `keys` drive, from 0 to `duration` seconds.
    pub(super) fn new(keys: Keys, duration: f32, motion: impl Fn(f64) -> Frame) -> Result<Self> {
        let (times, mut at_keys) = (keys.frame_times(duration), Self::default());
        check_size(times.len(), motion(0.0).floats())?;
        for (frame, &key) in times.iter().enumerate() {
            let (time, is_before_jump) = (f64::from(key), times.get(frame + 1) == Some(&key));
            at_keys.push(time, motion(if is_before_jump { time.next_down() } else { time }))?;
        }
        let tolerances = at_keys.tolerances();
        let mut refined = Self::default();
        for (time, frame) in at_keys.times.into_iter().zip(at_keys.frames) {
            refined.extend_to(time, frame, HALVINGS, &motion, &tolerances)?;
        }
        Ok(refined)
    }

    /// The error allowed in each of the values. Never less than their rounding, which no halving would mend.
    fn tolerances(&self) -> Vec<f32> {
        let tolerance = |index: usize| {
            let values = self.frames.iter().map(|frame| frame.values[index]);
            let (low, high) = values.fold((f32::MAX, f32::MIN), |(low, high), x| (low.smaller(x), high.larger(x)));
            ((high - low) * RELATIVE_ERROR).larger(4.0 * f32::EPSILON * high.larger(-low)).larger(1e-6)
        };
        (0..self.frames[0].values.len()).map(tolerance).collect()
    }

    fn extend_to(
        &mut self,
        end: f64,
        frame: Frame,
        halvings: u32,
        motion: &impl Fn(f64) -> Frame,
        tolerances: &[f32],
    ) -> Result<()> {
        if let (Some(&start), Some(first)) = (self.times.last(), self.frames.last()) {
            // Not the middle: nlerp and symmetric splines are exact there.
            let fits_at = |share: f32| {
                let exact = motion(start + (end - start) * f64::from(share));
                fits([first, &frame], share, &exact, tolerances)
            };
            if halvings > 0 && start < end && !(fits_at(0.25) && fits_at(0.75)) {
                let middle = (start + end) / 2.0;
                self.extend_to(middle, motion(middle), halvings - 1, motion, tolerances)?;
                return self.extend_to(end, frame, halvings - 1, motion, tolerances);
            }
        }
        self.push(end, frame)
    }

    fn push(&mut self, time: f64, mut frame: Frame) -> Result<()> {
        check_size(self.frames.len() + 1, frame.floats())?;
        if !frame.values.iter().chain(frame.rotations.as_flattened()).all(|value| value.is_finite()) {
            return Err(Error::invalid(format!("its values at {time} s are too large for an f32")));
        }
        for (rotation, &before) in frame.rotations.iter_mut().zip(self.frames.last().map_or(&[][..], |f| &f.rotations))
        {
            let sign = Quat::from(*rotation).dot(before.into());
            *rotation = rotation.map(|component| component.flip_by(sign));
        }
        self.times.push(time);
        self.frames.push(frame);
        Ok(())
    }

    /// One of the rotations, as a track.
    pub(super) fn rotation_track(&self, index: usize) -> Result<Track<4>> {
        self.track(|frame| frame.rotations[index])
    }

    /// Three of the values, as a track.
    pub(super) fn vector_track(&self, first: usize) -> Result<Track<3>> {
        self.track(|frame| from_fn(|k| frame.values[first + k]))
    }

    fn track<const N: usize>(&self, value: impl Fn(&Frame) -> [f32; N]) -> Result<Track<N>> {
        Track::linear(self.times.iter().zip(&self.frames).map(|(&time, frame)| (time as f32, value(frame))))
    }
}

/// Refuses a clip of so many frames of so many floats if it would be too large.
pub(super) fn check_size(frames: usize, floats: usize) -> Result<()> {
    if frames.saturating_mul(floats) > MAX_FLOATS {
        return Err(Error::limit("its frames would take over 512 MiB; cut it into shorter clips"));
    }
    Ok(())
}

/// Whether interpolating between two frames comes close enough to the `exact` one.
fn fits([from, to]: [&Frame; 2], share: f32, exact: &Frame, tolerances: &[f32]) -> bool {
    let rotation_fits = |index: usize| {
        let [from, to, exact] = [from, to, exact].map(|frame| Quat::from(frame.rotations[index]));
        let found = from.nlerp(to, share);
        (found * 1.0.flip_by(found.dot(exact)) - exact).length() <= ROTATION_ERROR
    };
    let value_fits = |index: usize| {
        (from.values[index].lerp(to.values[index], share) - exact.values[index]).abs() <= tolerances[index]
    };
    (0..exact.rotations.len()).all(rotation_fits) && (0..exact.values.len()).all(value_fits)
}
