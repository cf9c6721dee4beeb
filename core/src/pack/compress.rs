//! Rounding a clip's keys as coarsely as an error allows.
//!
//! One number for each clip, its *grain*, is how far a single step of any track may move the skin. So a finger gets
//! coarse steps and the hips fine ones. Errors add up along a limb in ways that are not worth predicting: we play the
//! result through the real kernel, measure it, and shrink the grain until it is close enough.

use super::measure::{Deviation, measure};
use crate::asset::{Asset, Clip, ClipEvent, Packing};
use crate::bake::{Grid, Leverage, Part, Strand, Target, Value, padded};
use crate::{Error, Result};
use throng_simd::MinMax;

/// The share of the allowed error that is spent. The rest is for the moments and points that were not measured.
const AIM: f32 = 0.85;
/// The first grain to try and the last, as shares of the allowed error.
const COARSEST: f32 = 0.35;
const FINEST: f32 = 1e-4;
/// Codes stay within this, where an `f32` holds every whole number.
const MAX_CODE: f32 = (1 << 24) as f32;

/// A track as a pack holds it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum PackedTrack {
    Constant(Value),
    /// For one component after another, a whole number of steps at each frame.
    Moving {
        step: f32,
        codes: Vec<i32>,
    },
}

/// A clip as a pack holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct PackedClip {
    pub(super) name: String,
    pub(super) duration: f32,
    pub(super) frame_rate: f32,
    pub(super) grain: f32,
    pub(super) events: Vec<ClipEvent>,
    pub(super) times: Vec<f32>,
    pub(super) tracks: Vec<(Target, PackedTrack)>,
}

/// Compresses a clip of `asset` to within `error` metres, and says where it is furthest off.
///
/// `frame_rate` is kept for graphs that count in frames, since the keys no longer tell it.
pub fn compress(asset: &Asset, clip: &Clip, frame_rate: f32, error: f32) -> Result<(PackedClip, Deviation)> {
    let (leverage, mut grain) = (Leverage::new(asset.skeleton()), COARSEST * error);
    loop {
        let packed = PackedClip { frame_rate, ..PackedClip::new(asset, clip, &leverage, grain)? };
        let worst = measure(asset, clip, packed.unpack()?, &packed.times, &leverage, grain)?;
        if worst.distance <= AIM * error {
            return Ok((packed, worst));
        }
        if grain < FINEST * error {
            let Deviation { distance, joint, time } = worst;
            let (joint, millimetres) = (&asset.skeleton().joints()[joint].name, distance * 1e3);
            return Err(Error::limit(format!(
                "joint `{joint}` stays {millimetres:.4} mm off at {time:.3} s however fine the steps; allow more error"
            )));
        }
        // `max` and `min` pass over a distance that is not a number.
        grain *= 0.85_f32.smaller(0.25_f32.larger(0.95 * AIM * error / worst.distance));
    }
}

impl PackedClip {
    fn new(asset: &Asset, clip: &Clip, leverage: &Leverage, grain: f32) -> Result<Self> {
        let (mut tracks, mut moving) = (Vec::new(), Vec::new());
        for strand in Strand::all(clip) {
            let (step, first) = (leverage.step(strand.target, grain), strand.sample(0.0));
            if rest(asset, strand.target).is_some_and(|rest| strand.stays_at(rest, step / 4.0)) {
                continue;
            }
            if strand.stays_at(first, step / 2.0) {
                tracks.push((strand.target, PackedTrack::Constant(first)));
            } else {
                moving.push((strand, step / 2.0));
            }
        }
        let Grid { times, values } = Grid::new(&moving, clip.duration)?;
        for ((strand, _), values) in moving.iter().zip(&values) {
            let largest = values.as_flattened().iter().fold(0.0, |largest: f32, value| largest.larger(value.abs()));
            let step = leverage.step(strand.target, grain).larger(largest / MAX_CODE);
            let code = move |value: f32| libm::round(f64::from(value) / f64::from(step)) as i32;
            let component = |k: usize| values.iter().map(move |value| code(value[k]));
            let codes = (0..strand.target.components()).flat_map(component).collect();
            tracks.push((strand.target, PackedTrack::Moving { step, codes }));
        }
        let (name, events) = (clip.name.clone(), clip.events.clone());
        Ok(Self { name, duration: clip.duration, frame_rate: 1.0, grain, events, times, tracks })
    }

    /// The clip that it stands for.
    pub(super) fn unpack(&self) -> Result<Clip> {
        let packing = Some(Packing { grain: self.grain, frame_rate: self.frame_rate, has_keys: true });
        let mut clip = Clip { events: self.events.clone(), packing, ..Clip::new(&self.name, self.duration) };
        let frames = self.times.len();
        for (target, track) in &self.tracks {
            match track {
                PackedTrack::Constant(value) => target.set(&mut clip, &[0.0], |k, _| value[k])?,
                PackedTrack::Moving { step, codes } => {
                    target.set(&mut clip, &self.times, |k, frame| codes[k * frames + frame] as f32 * step)?;
                }
            }
        }
        Ok(clip)
    }
}

/// The value at which a track can be left out. A curve's never is, since graphs ask which curves a clip has.
fn rest(asset: &Asset, target: Target) -> Option<Value> {
    let Target::Joint(joint, part) = target else { return None };
    let rest = asset.skeleton().joints()[joint].rest;
    Some(match part {
        Part::Translation => padded(rest.translation),
        Part::Rotation => rest.unit_rotation(),
        Part::Scale => padded(rest.scale),
    })
}
