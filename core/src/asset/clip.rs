//! One animation: tracks for joints and curves, and named moments.

use super::{Skeleton, Track, Transform};
use crate::{Error, Result};
use std::collections::BTreeMap;

/// What a clip does to one joint. A part without a track keeps its rest value.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct JointTracks {
    /// Metres, in the space of its parent.
    pub translation: Option<Track<3>>,
    /// As x, y, z, w.
    pub rotation: Option<Track<4>>,
    /// A factor for each axis.
    pub scale: Option<Track<3>>,
}

impl JointTracks {
    /// Any of the three parts.
    pub fn new(translation: Option<Track<3>>, rotation: Option<Track<4>>, scale: Option<Track<3>>) -> Self {
        Self { translation, rotation, scale }
    }

    pub(crate) fn sample(&self, default: Transform, time: f64) -> Transform {
        Transform {
            translation: self.translation.as_ref().map_or(default.translation, |track| track.sample(time)),
            rotation: self.rotation.as_ref().map_or(default.rotation, |track| track.sample(time)),
            scale: self.scale.as_ref().map_or(default.scale, |track| track.sample(time)),
        }
    }
}

/// A named moment or stretch of a clip, such as a footstep or the dangerous part of a swing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipEvent {
    /// What the host is told.
    pub name: String,
    /// Seconds from the clip's start.
    pub time: f32,
    /// When a ranged event ends, in seconds from the clip's start.
    pub end: Option<f32>,
}

impl ClipEvent {
    /// A point event, or a ranged one if it has an `end`.
    pub fn new(name: impl Into<String>, time: f32, end: Option<f32>) -> Self {
        Self { name: name.into(), time, end }
    }
}

/// What is known of a clip that came from a pack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Packing {
    /// How far one step of any of its tracks may move the skin, in metres.
    pub(crate) grain: f32,
    /// That of the clip as it was authored.
    pub(crate) frame_rate: f32,
    /// False in a compiled graph, which keeps only the quantised form.
    pub(crate) has_keys: bool,
}

/// An animation, from time 0 to its duration.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// Unique within an asset.
    pub name: String,
    /// Seconds. It is zero for a still pose.
    pub duration: f32,
    /// By index into the skeleton.
    pub joints: BTreeMap<usize, JointTracks>,
    /// By index into the asset's curves.
    pub curves: BTreeMap<usize, Track<1>>,
    /// In any order.
    pub events: Vec<ClipEvent>,
    pub(crate) packing: Option<Packing>,
}

impl Clip {
    /// A clip without tracks, which holds the rest pose.
    pub fn new(name: impl Into<String>, duration: f32) -> Self {
        let (joints, curves) = (BTreeMap::new(), BTreeMap::new());
        Self { name: name.into(), duration, joints, curves, events: Vec::new(), packing: None }
    }

    pub(crate) fn without_tracks(&self) -> Self {
        Self { events: self.events.clone(), packing: self.packing, ..Self::new(&self.name, self.duration) }
    }

    /// About how much memory its tracks and events take.
    #[doc(hidden)]
    pub fn key_bytes(&self) -> usize {
        fn bytes<const N: usize>(track: &Track<N>) -> usize {
            size_of_val(track) + size_of_val(track.times()) + size_of_val(track.values())
        }
        let vectors = self.joints.values().flat_map(|tracks| [&tracks.translation, &tracks.scale]).flatten();
        let rotations = self.joints.values().filter_map(|tracks| tracks.rotation.as_ref());
        let tracks = vectors.map(bytes).chain(rotations.map(bytes)).chain(self.curves.values().map(bytes));
        let events = self.events.iter().map(|event| size_of_val(event) + event.name.len());
        self.name.len() + self.joints.len() * size_of::<JointTracks>() + tracks.chain(events).sum::<usize>()
    }

    /// Keys a second, in its densest track as it was authored.
    pub fn frame_rate(&self) -> f32 {
        let vectors = self.joints.values().flat_map(|tracks| [&tracks.translation, &tracks.scale]).flatten();
        let rotations = self.joints.values().filter_map(|tracks| tracks.rotation.as_ref()).map(Track::times);
        let all = vectors.map(Track::times).chain(rotations).chain(self.curves.values().map(Track::times));
        match (self.packing, all.max_by_key(|times| times.len())) {
            (Some(packing), _) => packing.frame_rate,
            (None, Some(times @ [first, .., last])) if first < last => (times.len() - 1) as f32 / (last - first),
            _ => 1.0,
        }
    }

    /// A joint's tracks, to be filled in.
    pub fn joint_mut(&mut self, joint: usize) -> &mut JointTracks {
        self.joints.entry(joint).or_default()
    }

    /// A joint's local transform at a time in seconds. For load time: it is slow.
    ///
    /// # Panics
    /// If the skeleton has no such joint.
    pub fn sample(&self, skeleton: &Skeleton, joint: usize, time: f64) -> Transform {
        let rest = skeleton.joints()[joint].rest;
        self.joints.get(&joint).map_or(rest, |tracks| tracks.sample(rest, time))
    }

    /// Checks that the clip fits a skeleton and a number of curves.
    #[doc(hidden)]
    pub fn check(&self, skeleton: &Skeleton, curves: usize) -> Result<()> {
        let fault = |cause: String| Err(Error::invalid(cause));
        let (joints, duration) = (skeleton.joints().len(), self.duration);
        if !(duration.is_finite() && duration >= 0.0) {
            return fault(format!("its duration is {duration}, not a number of seconds from 0 up"));
        }
        if let Some((joint, _)) = self.joints.range(joints..).next() {
            return fault(format!("it animates joint {joint}, but the skeleton has {joints} joints"));
        }
        if let Some((curve, _)) = self.curves.range(curves..).next() {
            return fault(format!("it animates curve {curve}, but the asset has {curves} curves"));
        }
        for ClipEvent { name, time, end } in &self.events {
            if !(0.0..=duration).contains(time) || end.is_some_and(|end| !(0.0..=duration).contains(&end)) {
                return fault(format!("event `{name}` lies outside the clip, which lasts {duration} s"));
            }
            if end.is_some_and(|end| end <= *time) {
                return fault(format!("event `{name}` must end after it begins"));
            }
        }
        Ok(())
    }
}
