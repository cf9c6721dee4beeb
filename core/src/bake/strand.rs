//! A clip's tracks, whatever their kind, each with the size of the steps in which it may be stored.

use super::Part;
use super::channels::stretches;
use crate::Result;
use crate::asset::{Clip, Interpolation, Skeleton, Track};
use std::array::from_fn;
use throng_simd::MinMax;

/// How far from a joint its skin is taken to be, in metres.
pub(crate) const SHELL: f32 = 0.03;

/// What a track animates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Joint(usize, Part),
    Curve(usize),
}

/// A value of any track. The components that it lacks are zero.
pub(crate) type Value = [f32; 4];

impl Target {
    pub(crate) fn components(self) -> usize {
        match self {
            Self::Curve(_) => 1,
            Self::Joint(_, Part::Rotation) => 4,
            Self::Joint(..) => 3,
        }
    }

    pub(crate) fn is_rotation(self) -> bool {
        self.components() == 4
    }

    /// Gives `clip` a linear track for this target. `value` gives a component at a key.
    pub(crate) fn set(self, clip: &mut Clip, times: &[f32], value: impl Fn(usize, usize) -> f32) -> Result<()> {
        fn track<const N: usize>(times: &[f32], value: impl Fn(usize, usize) -> f32) -> Result<Track<N>> {
            let values = (0..times.len()).map(|key| from_fn(|k| value(k, key))).collect();
            Track::new(Interpolation::Linear, times.to_vec(), values)
        }
        match self {
            Self::Joint(joint, Part::Translation) => clip.joint_mut(joint).translation = Some(track(times, value)?),
            Self::Joint(joint, Part::Rotation) => clip.joint_mut(joint).rotation = Some(track(times, value)?),
            Self::Joint(joint, Part::Scale) => clip.joint_mut(joint).scale = Some(track(times, value)?),
            Self::Curve(curve) => _ = clip.curves.insert(curve, track(times, value)?),
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(super) enum AnyTrack<'a> {
    Curve(&'a Track<1>),
    Vector(&'a Track<3>),
    Rotation(&'a Track<4>),
}

/// Evaluates an expression on a strand's track, whatever its width.
macro_rules! with_track {
    ($strand:expr, |$track:ident| $body:expr) => {
        match $strand.track {
            $crate::bake::strand::AnyTrack::Curve($track) => $body,
            $crate::bake::strand::AnyTrack::Vector($track) => $body,
            $crate::bake::strand::AnyTrack::Rotation($track) => $body,
        }
    };
}
pub(super) use with_track;

/// One track of a clip.
#[derive(Clone, Copy)]
pub(crate) struct Strand<'a> {
    pub target: Target,
    pub(super) track: AnyTrack<'a>,
}

impl<'a> Strand<'a> {
    /// All of a clip's tracks.
    pub(crate) fn all(clip: &'a Clip) -> impl Iterator<Item = Self> {
        let joints = clip.joints.iter().flat_map(|(&joint, tracks)| {
            let strand = move |part, track| Self { target: Target::Joint(joint, part), track };
            [
                tracks.translation.as_ref().map(|track| strand(Part::Translation, AnyTrack::Vector(track))),
                tracks.rotation.as_ref().map(|track| strand(Part::Rotation, AnyTrack::Rotation(track))),
                tracks.scale.as_ref().map(|track| strand(Part::Scale, AnyTrack::Vector(track))),
            ]
        });
        let curve = |(&curve, track)| Self { target: Target::Curve(curve), track: AnyTrack::Curve(track) };
        joints.flatten().chain(clip.curves.iter().map(curve))
    }

    pub(crate) fn times(&self) -> &'a [f32] {
        with_track!(self, |track| track.times())
    }

    pub(crate) fn interpolation(&self) -> Interpolation {
        with_track!(self, |track| track.interpolation())
    }

    pub(crate) fn sample(&self, time: f64) -> Value {
        with_track!(self, |track| padded(track.sample(time)))
    }

    /// The values as they are stored.
    pub(super) fn keys(&self) -> Vec<Value> {
        with_track!(self, |track| track.values().iter().map(|&value| padded(value)).collect())
    }

    /// Whether no component ever strays from `value` by more than `tolerance`.
    pub(crate) fn stays_at(&self, value: Value, tolerance: f32) -> bool {
        with_track!(self, |track| track.stays_at(from_fn(|k| value[k]), tolerance))
    }
}

pub(crate) fn padded<const N: usize>(value: [f32; N]) -> Value {
    from_fn(|k| if k < N { value[k] } else { 0.0 })
}

/// For each part of each joint, about how many metres the farthest skin moves when a component changes by 1.
pub(crate) struct Leverage(Vec<[f32; 3]>);

impl Leverage {
    pub(crate) fn new(skeleton: &Skeleton) -> Self {
        let (joints, stretches) = (skeleton.joints(), stretches(skeleton));
        let mut reach = vec![SHELL; joints.len()];
        for &joint in skeleton.depth_first().iter().rev() {
            if let Some(parent) = joints[joint].parent {
                let length = joints[joint].rest.translation.iter().map(|x| x * x).sum::<f32>().sqrt();
                reach[parent] = reach[parent].larger(reach[joint] + length * stretches[joint]);
            }
        }
        let parts = |joint: usize| {
            let scale = joints[joint].rest.scale.into_iter().map(f32::abs).fold(1e-2, f32::larger);
            // A quaternion holds half of the angle.
            [stretches[joint], 2.0 * reach[joint], reach[joint] / scale]
        };
        Self((0..joints.len()).map(parts).collect())
    }

    /// The change in a component of `target` that moves the skin by `grain` metres.
    pub(crate) fn step(&self, target: Target, grain: f32) -> f32 {
        /// However much error is allowed, a rounded quaternion must stay well away from zero.
        const COARSEST: f32 = 1.0 / 64.0;
        let step = match target {
            Target::Joint(joint, part) => grain / self.0[joint][part as usize],
            // A power of two, so that 0, 0.5 and 1 stay exactly that.
            Target::Curve(_) => f32::from_bits(grain.to_bits() & f32::INFINITY.to_bits()),
        };
        step.clamp(f32::MIN_POSITIVE, COARSEST)
    }
}
