//! A stretch of a long take as a clip of its own.

use std::array::from_fn;
use std::ops::Range;
use throng_core::asset::{Clip, ClipEvent, Interpolation, JointTracks, Track};
use throng_core::{Error, MinMax, Result};

/// Seconds by which a typed time, such as 0.667, may overshoot a clip's end.
pub(crate) const ROUNDING: f32 = 1e-3;

/// The part of `clip` between two times in seconds, under a new name and starting at 0.
///
/// It plays exactly as that part did. Events in the range stay, and ranged ones are trimmed to it.
pub fn cut(clip: &Clip, name: impl Into<String>, seconds: Range<f32>) -> Result<Clip> {
    let Range { start, end } = seconds;
    if !(0.0 <= start && start <= end && end <= clip.duration + ROUNDING) {
        let Clip { name, duration, .. } = clip;
        return Err(Error::argument(format!(
            "{start} s to {end} s is no part of clip `{name}`, which lasts {duration} s"
        )));
    }
    let (start, end) = (start.smaller(clip.duration), end.smaller(clip.duration));
    let mut part = Clip::new(name, end - start);
    for (&joint, JointTracks { translation, rotation, scale, .. }) in &clip.joints {
        *part.joint_mut(joint) = JointTracks::new(
            translation.as_ref().map(|track| crop(track, start, end)).transpose()?,
            rotation.as_ref().map(|track| crop(track, start, end)).transpose()?,
            scale.as_ref().map(|track| crop(track, start, end)).transpose()?,
        );
    }
    for (&curve, track) in &clip.curves {
        part.curves.insert(curve, crop(track, start, end)?);
    }
    for event in &clip.events {
        let (time, until) = (event.time.larger(start) - start, event.end.map(|until| until.smaller(end) - start));
        if until.map_or((start..=end).contains(&event.time), |until| until > time) {
            part.events.push(ClipEvent::new(&event.name, time, until));
        }
    }
    Ok(part)
}

/// The keys between two times, counted from `start`, with a new key wherever a bound falls between two.
pub(crate) fn crop<const N: usize>(track: &Track<N>, start: f32, end: f32) -> Result<Track<N>> {
    let times = track.times();
    let inside = times.partition_point(|&time| time < start)..times.partition_point(|&time| time <= end);
    let per_key = track.values().len() / times.len();
    let (mut new_times, mut values) = (Vec::new(), Vec::new());
    let mut push = |time: f32, key: &[[f32; N]]| {
        new_times.push(time - start);
        values.extend_from_slice(key);
    };
    let stored = |key: usize| &track.values()[key * per_key..][..per_key];

    if inside.start == times.len() || inside.end == 0 {
        push(start, stored(inside.start.min(times.len() - 1)));
    } else {
        if inside.start > 0 && times[inside.start] > start {
            push(start, &split(track, inside.start, start)[..per_key]);
        }
        inside.clone().for_each(|key| push(times[key], stored(key)));
        if inside.end < times.len() && times[inside.end - 1] < end {
            push(end, &split(track, inside.end, end)[..per_key]);
        }
    }
    Track::new(track.interpolation(), new_times, values)
}

/// The values of a key at `time`, between key `next` and the one before, that leaves the track's shape as it is.
fn split<const N: usize>(track: &Track<N>, next: usize, time: f32) -> [[f32; N]; 3] {
    if track.interpolation() != Interpolation::Cubic {
        return [track.sample(time.into()); 3];
    }
    // `Track::sample` would normalise a rotation, and so bend the rest of the spline.
    let [from, leaving, arriving, to] = from_fn(|at| track.values()[3 * next - 2 + at].map(f64::from));
    let start = f64::from(track.times()[next - 1]);
    let gap = f64::from(track.times()[next]) - start;
    let t = (f64::from(time) - start) / gap;
    let s = 1.0 - t;
    let value = from_fn(|k| {
        from[k] + (to[k] - from[k]) * t * t * (3.0 - 2.0 * t) + gap * t * s * (s * leaving[k] - t * arriving[k])
    });
    let slope = from_fn(|k| {
        (to[k] - from[k]) / gap * 6.0 * t * s + leaving[k] * s * (1.0 - 3.0 * t) + arriving[k] * t * (3.0 * t - 2.0)
    });
    [slope, value, slope].map(|part: [f64; N]| part.map(|component| component as f32))
}
