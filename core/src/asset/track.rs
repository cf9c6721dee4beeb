//! Keys over time, and what glTF says lies between them.

use super::transform::has_no_length;
use super::{FAR, all_finite, check_near};
use crate::{Error, Result};
use glam::DQuat;
use std::array::from_fn;

/// How a track gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// It holds each key until the next.
    Step,
    /// Along a straight line, or for rotations the shorter arc.
    Linear,
    /// Along a Hermite spline. Each key has three values: in-tangent, value and out-tangent, per second.
    Cubic,
}

/// Keys of `N` floats: a curve (1), a translation or scale (3), or a rotation (4).
///
/// Before its first key and after its last, a track holds that key's value.
#[derive(Clone, Debug, PartialEq)]
pub struct Track<const N: usize> {
    interpolation: Interpolation,
    times: Vec<f32>,
    values: Vec<[f32; N]>,
}

impl<const N: usize> Track<N> {
    /// A track with keys at `times`, in seconds. Two keys at one time make a jump. Rotations need not be unit.
    pub fn new(interpolation: Interpolation, times: Vec<f32>, values: Vec<[f32; N]>) -> Result<Self> {
        let track = Self { interpolation, times, values };
        let (keys, values, per_key) = (track.times.len(), track.values.len(), track.values_per_key());
        let fault = |cause: String| Err(Error::invalid(cause));
        if keys == 0 {
            return fault("a track needs at least one key".into());
        }
        if values != keys * per_key {
            return fault(format!("{keys} keys need {} values, but there are {values}", keys * per_key));
        }
        if per_key == 1 && track.is_sound() {
            return Ok(track);
        }
        for key in 0..keys {
            let numbers = track.values[key * per_key..][..per_key].as_flattened();
            if !track.times[key].is_finite() || !all_finite(numbers) {
                return fault(format!("key {key} is not finite"));
            }
            check_near(numbers, format_args!("key {key}"))?;
            if key > 0 && track.times[key] < track.times[key - 1] {
                return fault(format!("key {key} is earlier than the key before it"));
            }
            if N == 4 && has_no_length(&track.values[key * per_key + per_key / 2]) {
                return fault(format!("key {key} is a rotation of zero length"));
            }
        }
        Ok(track)
    }

    /// Whether [`Track::new`] would find no key at fault. With no early way out, it checks many keys at a time.
    fn is_sound(&self) -> bool {
        let within = |most: f32, values: &[f32]| values.iter().fold(true, |all, value| all & (value.abs() <= most));
        within(f32::MAX, &self.times)
            && within(FAR, self.values.as_flattened())
            && self.times.iter().zip(&self.times[1..]).fold(true, |all, (time, next)| all & (time <= next))
            && (N != 4 || !self.values.iter().any(|value| has_no_length(value)))
    }

    /// A linear track from pairs of seconds and value.
    pub fn linear(keys: impl IntoIterator<Item = (f32, [f32; N])>) -> Result<Self> {
        let (times, values) = keys.into_iter().unzip();
        Self::new(Interpolation::Linear, times, values)
    }

    /// How it gets from one key to the next.
    pub fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    /// The keys' times in seconds, in order.
    pub fn times(&self) -> &[f32] {
        &self.times
    }

    /// The keys' values, with their tangents in a cubic track.
    pub fn values(&self) -> &[[f32; N]] {
        &self.values
    }

    /// The value at a time in seconds, computed in f64. For load time: it is slow.
    pub fn sample(&self, time: f64) -> [f32; N] {
        self.between(self.times.partition_point(|&key| f64::from(key) <= time), time)
    }

    /// This track with `value` applied to each key and `tangent` to each tangent.
    pub(crate) fn map(&self, value: impl Fn([f32; N]) -> [f32; N], tangent: impl Fn([f32; N]) -> [f32; N]) -> Self {
        let per_key = self.values_per_key();
        let mapped =
            |(index, &x): (usize, &[f32; N])| if index % per_key == per_key / 2 { value(x) } else { tangent(x) };
        Self { values: self.values.iter().enumerate().map(mapped).collect(), ..self.clone() }
    }

    /// A track that holds one value.
    pub(crate) fn constant(value: [f32; N]) -> Self {
        Self { interpolation: Interpolation::Linear, times: vec![0.0], values: vec![value] }
    }

    /// Whether no component ever strays from `value` by more than `tolerance`. A rotation may have either sign.
    pub(crate) fn stays_at(&self, value: [f32; N], tolerance: f32) -> bool {
        let near = |a: [f32; N], sign: f32| (0..N).all(|k| (a[k] * sign - value[k]).abs() <= tolerance);
        let at = |time: f64| Some(self.sample(time)).is_some_and(|x| near(x, 1.0) || N == 4 && near(x, -1.0));
        let at_key = |key: usize| at(self.times[key].into()) && at(f64::from(self.times[key]).next_down());
        // A cubic that meets a value at four points is that value throughout.
        let thirds = |pair: &[f32]| [1.0, 2.0].map(|k| f64::from(pair[0]) + f64::from(pair[1] - pair[0]) * k / 3.0);
        (0..self.times.len()).all(at_key)
            && (self.interpolation != Interpolation::Cubic || self.times.windows(2).flat_map(thirds).all(at))
    }

    fn values_per_key(&self) -> usize {
        if self.interpolation == Interpolation::Cubic { 3 } else { 1 }
    }

    fn key(&self, index: usize) -> [f64; N] {
        let per_key = self.values_per_key();
        self.values[index * per_key + per_key / 2].map(f64::from)
    }

    /// The value at `time`, which lies between key `next` and the one before.
    fn between(&self, next: usize, time: f64) -> [f32; N] {
        let from = self.key(next.saturating_sub(1));
        let value = if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            from
        } else {
            let (start, to) = (f64::from(self.times[next - 1]), self.key(next));
            let gap = f64::from(self.times[next]) - start;
            let t = (time - start) / gap;
            if self.interpolation == Interpolation::Cubic {
                let (leaving, arriving) = (self.values[3 * next - 1], self.values[3 * next]);
                let (s, ease) = (1.0 - t, t * t * (3.0 - 2.0 * t));
                let bulge = |k: usize| gap * t * s * (s * f64::from(leaving[k]) - t * f64::from(arriving[k]));
                from_fn(|k| from[k] + (to[k] - from[k]) * ease + bulge(k))
            } else if N == 4 {
                let arc = unit(&from).slerp(unit(&to), t).to_array();
                from_fn(|k| arc[k])
            } else {
                from_fn(|k| from[k] + (to[k] - from[k]) * t)
            }
        };
        if N == 4 {
            // A spline between opposite quaternions passes through zero.
            let rotation = Some(unit(&value)).filter(|q| q.is_finite()).unwrap_or_else(|| unit(&from)).to_array();
            return from_fn(|k| rotation[k] as f32);
        }
        value.map(|x| x as f32)
    }
}

fn unit(components: &[f64]) -> DQuat {
    DQuat::from_slice(components).normalize()
}
