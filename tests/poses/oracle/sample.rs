//! Sampling as the glTF specification defines it, with the errors that baking is allowed.

use super::estimate::{apart, padded};
use super::{Estimate, Joint, Pose};
use glam::DVec4;
use throng::asset::{Asset, Clip, Interpolation, Track};
use throng::model::{Reference, ReferencePose};

/// A channel whose components all stay within 1e-5 of a value is replaced by it. Four of them make twice that.
const CONSTANT_ERROR: f64 = 2e-5;
/// What baking allows between frames: a distance between quaternions, and a share of another value's range.
const ROTATION_ERROR: f64 = 6e-5;
const RELATIVE_ERROR: f64 = 1e-4;
/// Baking checks at a quarter and three quarters of a gap. A cubic that is 0 at both ends exceeds those by less.
const BETWEEN_CHECKS: f64 = 1.5;

/// A clip at the middle one of three phases. The engine's clock may be anywhere between the other two.
pub fn clip(asset: &Asset, clip: &Clip, phases: [f64; 3]) -> Pose {
    at_times(asset, clip, phases.map(|phase| phase * f64::from(clip.duration)))
}

/// The pose that an additive `clip` is a difference from.
pub fn reference(asset: &Asset, clip: &Clip, reference: Option<&Reference>) -> Pose {
    match reference {
        None | Some(Reference::Pose(ReferencePose::FirstFrame)) => at_times(asset, clip, [0.0; 3]),
        Some(Reference::Pose(ReferencePose::Rest)) => Pose::rest(asset),
        Some(Reference::Frame(frame)) => {
            at_times(asset, &asset.clips()[asset.find_clip(&frame.clip).unwrap()], [frame.time.into(); 3])
        }
        Some(other) => unimplemented!("{other:?}"),
    }
}

fn at_times(asset: &Asset, clip: &Clip, times: [f64; 3]) -> Pose {
    let joints = asset.skeleton().joints().iter().enumerate().map(|(index, joint)| {
        let tracks = clip.joints.get(&index);
        Joint {
            translation: channel(tracks.and_then(|own| own.translation.as_ref()), joint.rest.translation, times),
            rotation: channel(tracks.and_then(|own| own.rotation.as_ref()), joint.rest.rotation, times),
            scale: channel(tracks.and_then(|own| own.scale.as_ref()), joint.rest.scale, times),
        }
    });
    let curves = asset.curves().iter().enumerate();
    let curves = curves.map(|(index, curve)| channel(clip.curves.get(&index), [curve.rest], times));
    Pose { joints: joints.collect(), curves: curves.collect() }
}

fn channel<const N: usize>(track: Option<&Track<N>>, rest: [f32; N], [early, time, late]: [f64; 3]) -> Estimate {
    let Some(track) = track else { return Estimate::new(key(rest), CONSTANT_ERROR) };
    let value = value_at(track, time);
    let distance = |other: DVec4| if N == 4 { apart(value, other) } else { value.distance(other) };
    let timing = distance(value_at(track, early)).max(distance(value_at(track, late)));
    Estimate::new(value, CONSTANT_ERROR.max(BETWEEN_CHECKS * baking_error(track)) + timing)
}

fn baking_error<const N: usize>(track: &Track<N>) -> f64 {
    match track.interpolation() {
        _ if track.times().len() == 1 => 0.0,
        Interpolation::Step => 0.0,
        _ if N == 4 => ROTATION_ERROR,
        Interpolation::Linear => 0.0,
        _ => {
            // A spline strays from between its keys by a quarter of its tangent times the gap at most.
            let seconds = f64::from(track.times()[track.times().len() - 1] - track.times()[0]);
            let first = padded(track.values()[1]);
            let reach = |key: &[[f32; N]]| {
                let steepest = padded(key[0]).length().max(padded(key[2]).length());
                padded(key[1]).distance(first) + steepest * seconds / 4.0
            };
            RELATIVE_ERROR * 2.0 * track.values().chunks(3).map(reach).fold(0.0, f64::max)
        }
    }
}

fn key<const N: usize>(value: [f32; N]) -> DVec4 {
    if N == 4 { padded(value).normalize() } else { padded(value) }
}

fn value_at<const N: usize>(track: &Track<N>, time: f64) -> DVec4 {
    let (times, values, interpolation) = (track.times(), track.values(), track.interpolation());
    let value = |index: usize| values[if interpolation == Interpolation::Cubic { 3 * index + 1 } else { index }];
    let Some(last) = times.iter().rposition(|&key| f64::from(key) <= time) else { return key(value(0)) };
    if last + 1 == times.len() || interpolation == Interpolation::Step {
        return key(value(last));
    }
    let gap = f64::from(times[last + 1]) - f64::from(times[last]);
    let t = (time - f64::from(times[last])) / gap;
    match interpolation {
        Interpolation::Linear if N == 4 => slerp(key(value(last)), key(value(last + 1)), t),
        Interpolation::Linear => (1.0 - t) * key(value(last)) + t * key(value(last + 1)),
        _ => {
            let (t2, t3) = (t * t, t * t * t);
            let spline = (2.0 * t3 - 3.0 * t2 + 1.0) * padded(value(last))
                + gap * (t3 - 2.0 * t2 + t) * padded(values[3 * last + 2])
                + (3.0 * t2 - 2.0 * t3) * padded(value(last + 1))
                + gap * (t3 - t2) * padded(values[3 * last + 3]);
            if N == 4 { spline.normalize() } else { spline }
        }
    }
}

fn slerp(from: DVec4, to: DVec4, t: f64) -> DVec4 {
    let angle = from.dot(to).abs().min(1.0).acos().max(1e-9);
    (((1.0 - t) * angle).sin() * from + from.dot(to).signum() * (t * angle).sin() * to).normalize()
}
