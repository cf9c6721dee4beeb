//! A take's curves, baked to linear keys.

use super::{allocator, fault, xyz, xyzw};
use crate::cut::crop;
use crate::math::quat;
use crate::reading::{Reading, check_duration};
use crate::tracks::sampled;
use std::collections::BTreeMap;
use throng_core::Result;
use throng_core::asset::{JointTracks, Track};
use ufbx::{AnimStack, BakeOpts, BakeStepHandling, BakedKeyFlags, BakedQuat, BakedVec3, Scene};

/// Keys a second where a curve is not a straight line.
pub const RATE: f64 = 120.0;
/// Seconds between keys, at most, for them to count as baked frame by frame.
const BAKED_GAP: f64 = 1.0 / 20.0;
/// Radians by which the way between two baked keys may exceed the shortest.
const DETOUR: f64 = 0.5;

pub struct Take {
    pub name: String,
    pub duration: f32,
    /// By node. Scales are as the file has them, whatever the node inherits.
    pub nodes: BTreeMap<usize, JointTracks>,
    /// By the element id of a blend channel.
    pub weights: BTreeMap<u32, Track<1>>,
}

impl Take {
    pub fn bake(scene: &Scene, stack: &AnimStack, name: &str, reading: &Reading) -> Result<Self> {
        let options = BakeOpts {
            temp_allocator: allocator(reading),
            result_allocator: allocator(reading),
            trim_start_time: false,
            resample_rate: RATE,
            minimum_sample_rate: RATE,
            max_keyframe_segments: 1024,
            step_handling: BakeStepHandling::IdenticalTime,
            ..BakeOpts::default()
        };
        let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| fault(&error, reading))?;
        // Some exporters state no range for a take.
        let ranges = [(stack.time_begin, stack.time_end), (baked.key_time_min, baked.key_time_max)];
        let (start, end) =
            ranges.into_iter().find(|(start, end)| start < end).unwrap_or((stack.time_begin, stack.time_begin));
        check_duration(end - start)?;

        let span = Span { start, duration: (end - start) as f32, reading };
        let mut take =
            Self { name: name.into(), duration: span.duration, nodes: BTreeMap::new(), weights: BTreeMap::new() };
        for node in &baked.nodes {
            let vectors = |keys: &[BakedVec3]| span.track(keys.iter().map(|key| (key.time, xyz(key.value))));
            let tracks = || {
                let rotation = span.track(without_euler_flips(&node.rotation_keys).into_iter())?;
                Ok(JointTracks::new(vectors(&node.translation_keys)?, rotation, vectors(&node.scale_keys)?))
            };
            let (index, tracks): (_, Result<_>) = (node.typed_id as usize, tracks());
            let name = &scene.nodes[index].element.name;
            take.nodes.insert(index, tracks.map_err(|error| error.within(format_args!("node `{name}`")))?);
        }
        for element in &baked.elements {
            // Keys that we drop took time to bake too, and any number of takes can share their curves.
            reading.reserve(element.props.iter().map(|property| property.keys.len()).sum(), size_of::<[f32; 2]>())?;
            for percent in element.props.iter().filter(|property| property.name == "DeformPercent") {
                let track = span.track(percent.keys.iter().map(|key| (key.time, [(key.value.x / 100.0) as f32])))?;
                take.weights.extend(track.map(|track| (element.element_id, track)));
            }
        }
        Ok(take)
    }
}

/// Where baked angles wrap, say from 179° to -179°, their curve spins the joint within one frame. Nobody means that.
fn without_euler_flips(keys: &[BakedQuat]) -> Vec<(f64, [f32; 4])> {
    let (mut kept, mut authored) = (Vec::with_capacity(keys.len()), 0);
    for key in keys {
        kept.push((key.time, xyzw(key.value)));
        if key.flags.has_any(BakedKeyFlags::KEYFRAME) {
            let (way, last) = (&kept[authored..], kept.len() - 1);
            let angle =
                |from: usize, to: usize| quat(way[from].1).normalize().angle_between(quat(way[to].1).normalize());
            let length = || (1..way.len()).map(|to| angle(to - 1, to)).sum::<f64>();
            if key.time - way[0].0 <= BAKED_GAP && length() > angle(0, way.len() - 1) + DETOUR {
                kept.drain(authored + 1..last);
            }
            authored = kept.len() - 1;
        }
    }
    kept
}

/// The part of the file's time axis that a take covers.
struct Span<'a> {
    start: f64,
    duration: f32,
    reading: &'a Reading<'a>,
}

impl Span<'_> {
    fn track<const N: usize>(&self, keys: impl ExactSizeIterator<Item = (f64, [f32; N])>) -> Result<Option<Track<N>>> {
        self.reading.reserve(keys.len() + 4, size_of::<(f32, [f32; N])>())?;
        let (times, values): (Vec<f32>, Vec<_>) = keys.map(|(time, value)| ((time - self.start) as f32, value)).unzip();
        if times.is_empty() {
            return Ok(None);
        }
        crop(&sampled(&times, values)?, 0.0, self.duration).map(Some)
    }
}
