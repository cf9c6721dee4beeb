//! Tracks on shared frames, between which lines and slerp reproduce them.
//!
//! Unlike [`Frames`](super::frames::Frames) it leaves a steady turn alone, since the quantised sampler follows arcs.

use super::frames::{Keys, check_size, same_bits};
use super::strand::{Strand, Value, with_track};
use crate::asset::Interpolation;
use crate::{Error, Result};
use std::array::from_fn;
use throng_simd::{Lanes, MinMax, Quat};

/// The cosine of half of the widest turn between two frames, 50 degrees. The sampler is within 3e-6 radians up to it.
const WIDEST_TURN: f32 = 0.906;
/// A gap between keys is halved this many times at most.
const HALVINGS: u32 = 10;

/// Some tracks' values at the same times.
pub(crate) struct Grid {
    /// Seconds, from 0 to the clip's duration. Two frames at one time make a jump.
    pub times: Vec<f32>,
    /// For each track and frame. Rotations are of unit length, with the sign nearer to the frame before.
    pub values: Vec<Vec<Value>>,
}

impl Grid {
    /// Frames for tracks, each given with how far a line may stray from it if it is a spline.
    pub(crate) fn new(strands: &[(Strand, f32)], duration: f32) -> Result<Self> {
        let mut keys = Keys::default();
        strands.iter().for_each(|(strand, _)| with_track!(strand, |track| keys.add(track)));
        let mut grid = Self::at(keys.frame_times(duration), strands)?;
        for _ in 0..HALVINGS {
            let mut fits = vec![true; grid.times.len() - 1];
            for (&(strand, tolerance), values) in strands.iter().zip(&grid.values) {
                find_misfits(strand, tolerance, &grid.times, values, &mut fits);
            }
            let mut times = vec![grid.times[0]];
            for (gap, fits) in grid.times.windows(2).zip(fits) {
                times.extend(Some(gap[0].midpoint(gap[1])).filter(|&time| !fits && gap[0] < time && time < gap[1]));
                times.push(gap[1]);
            }
            if times.len() == grid.times.len() {
                break;
            }
            grid = Self::at(times, strands)?;
        }
        Ok(grid)
    }

    fn at(times: Vec<f32>, strands: &[(Strand, f32)]) -> Result<Self> {
        check_size(times.len(), 4 * strands.len())?;
        let values: Vec<_> = strands.iter().map(|&(strand, _)| resample(strand, &times)).collect();
        // No early way out, so that it takes many at a time.
        let fits = |all, value: &f32| all & (value.abs() < f32::MAX / 4.0);
        if !values.iter().all(|track| track.as_flattened().iter().fold(true, fits)) {
            return Err(Error::invalid("its values are too large for an f32"));
        }
        Ok(Self { times, values })
    }
}

fn resample(strand: Strand, times: &[f32]) -> Vec<Value> {
    let sample = |frame: usize| {
        let (time, is_before_jump) = (f64::from(times[frame]), times.get(frame + 1) == Some(&times[frame]));
        strand.sample(if is_before_jump { time.next_down() } else { time })
    };
    let is_on_grid = strand.interpolation() == Interpolation::Linear && same_bits(strand.times(), times);
    let mut values = if is_on_grid { strand.keys() } else { (0..times.len()).map(sample).collect() };
    if strand.target.is_rotation() {
        let (mut before, mut sign) = (Quat::from(values[0]), 1.0_f32);
        for value in &mut values {
            let rotation = Quat::from(*value);
            sign = sign.flip_by(rotation.dot(before));
            (before, *value) = (rotation, (rotation * sign).normalize_or(Quat::identity()).to_array());
        }
    }
    values
}

/// Clears `fits` for the gaps that need a frame in the middle.
fn find_misfits(strand: Strand, tolerance: f32, times: &[f32], values: &[Value], fits: &mut [bool]) {
    let (is_rotation, is_spline) = (strand.target.is_rotation(), strand.interpolation() == Interpolation::Cubic);
    for ((fits, gap), ends) in fits.iter_mut().zip(times.windows(2)).zip(values.windows(2)) {
        let follows_spline = |share: f32| {
            let exact = strand.sample(f64::from(gap[0]) + f64::from(gap[1] - gap[0]) * f64::from(share));
            let mut found: Value = from_fn(|k| ends[0][k].lerp(ends[1][k], share));
            if is_rotation {
                let rotation = Quat::from(found).normalize();
                found = (rotation * 1.0.flip_by(rotation.dot(exact.into()))).to_array();
            }
            // No halving would mend rounding.
            (0..4).all(|k| (found[k] - exact[k]).abs() <= tolerance.larger(4.0 * f32::EPSILON * exact[k].abs()))
        };
        *fits = *fits
            && (!is_rotation || Quat::from(ends[0]).dot(ends[1].into()) >= WIDEST_TURN)
            && (!is_spline || [0.25, 0.5, 0.75].into_iter().all(follows_spline));
    }
}
