//! The `MOTION` section: a line of numbers for each frame, turned into keys as it is read.

use super::hierarchy::{Bone, Channel, Kind};
use super::words::Words;
use crate::BvhPositions;
use crate::math::{floats, xyzw};
use crate::reading::{Reading, check_duration};
use crate::tracks::sampled;
use glam::{DQuat, DVec3};
use throng_core::asset::{Clip, JointTracks, Track};
use throng_core::{Error, MinMax, Result};

/// `None` if there are no frames. Memory follows the frames that are there, never the count that is stated.
pub fn read(words: &mut Words, name: &str, bones: &[Bone], reading: &Reading) -> Result<Option<Clip>> {
    words.expect("Frames")?;
    words.accept(":");
    let stated = words.count()?;
    if !words.accept("FrameTime") {
        words.expect("Frame")?;
        words.expect("Time")?;
    }
    words.accept(":");
    let frame_time = words.number()?;
    let at_frame_time = words.clone();

    let mut frame = vec![0.0; bones.iter().map(|bone| bone.channels.len()).sum()];
    let mut keys: Vec<Keys> = bones.iter().map(|_| Keys::default()).collect();
    let (mut count, mut positions, mut wrapping) = (0, reading.options.bvh_positions, None);
    while !words.at_end() {
        let short_line = read_frame(words, &mut frame, count == 0 || wrapping.is_some())?;
        wrapping = wrapping.or(short_line);
        let positions = *positions.get_or_insert_with(|| guess_positions(bones, &frame, reading));
        let mut values = frame.iter().copied();
        bones.iter().zip(&mut keys).for_each(|(bone, keys)| keys.push(bone, &mut values, positions));
        count += 1;
    }
    if count != stated && !frame.is_empty() {
        // Only the count can vouch for frames that run over several lines.
        if let Some((place, found)) = wrapping {
            return Err(miscount(&place, found, frame.len()));
        }
        if count == 0 {
            return Err(at_frame_time.fault(format!("the file is cut off before the first of its {stated} frames")));
        }
        let doubt = if count < stated { ", so it may be cut off" } else { "" };
        reading.warn(format!("the file states {stated} frames but holds {count}{doubt}"));
    }
    if count == 0 {
        return Ok(None);
    }
    if count > 1 && frame_time <= 0.0 {
        return Err(at_frame_time.unexpected("a frame time above zero"));
    }
    if count > 1 && frame_time > 1.0 {
        reading.warn(format!("a frame lasts {frame_time} s; the file may state a rate where seconds are due"));
    }
    check_duration((count - 1) as f64 * frame_time).map_err(|error| error.within("the motion"))?;

    let times: Vec<f32> = (0..count).map(|frame| (frame as f64 * frame_time.abs()) as f32).collect();
    let mut clip = Clip::new(name, times[count - 1]);
    for (joint, keys) in keys.into_iter().enumerate().filter(|&(joint, _)| !bones[joint].channels.is_empty()) {
        let tracks =
            keys.into_tracks(&times).map_err(|error| error.within(format_args!("joint `{}`", bones[joint].name)));
        clip.joints.insert(joint, tracks?);
    }
    Ok(Some(clip))
}

/// Where a frame's first line ended, and after how many numbers.
type ShortLine<'a> = (Words<'a>, usize);

fn miscount(words: &Words, found: usize, needed: usize) -> Error {
    words.fault(format!("this frame has {found} numbers, but the joints have {needed} channels"))
}

/// Fills `frame`, from several lines if it `may_wrap`.
fn read_frame<'a>(words: &mut Words<'a>, frame: &mut [f64], may_wrap: bool) -> Result<Option<ShortLine<'a>>> {
    let (needed, mut short_line) = (frame.len(), None);
    for (index, value) in frame.iter_mut().enumerate() {
        if index > 0 && words.at_line_end() {
            if words.at_end() {
                return Err(words.fault(format!("the file is cut off after {index} of a frame's {needed} numbers")));
            }
            if !may_wrap {
                return Err(miscount(words, index, needed));
            }
            short_line = short_line.or_else(|| Some((words.clone(), index)));
        }
        *value = words.number()?;
    }
    if needed == 0 || !words.at_line_end() {
        words.next();
        let (first_extra, mut found) = (words.clone(), needed + 1);
        while !words.at_line_end() {
            words.next();
            found += 1;
        }
        let (place, found) = short_line.unwrap_or((first_extra, found));
        return Err(miscount(&place, found, needed));
    }
    Ok(short_line)
}

/// Positions that replace the offsets start near them, and those that are added start near zero.
fn guess_positions(bones: &[Bone], frame: &[f64], reading: &Reading) -> BvhPositions {
    let channels = bones.iter().flat_map(|bone| bone.channels.iter().map(move |channel| (bone, channel)));
    // A root may start anywhere on the stage, so it decides only where no other joint can.
    let mut distances = [(0.0, 0.0); 2];
    for ((bone, channel), value) in channels.zip(frame) {
        let offset = bone.offset[channel.axis];
        if channel.kind == Kind::Position && offset != 0.0 {
            let (to_offsets, to_zero) = &mut distances[usize::from(bone.parent.is_none())];
            *to_offsets += (value - offset).abs();
            *to_zero += value.abs();
        }
    }
    let (to_offsets, to_zero) = distances.into_iter().find(|&sums| sums != (0.0, 0.0)).unwrap_or_default();
    let (guess, meaning) =
        if to_offsets <= to_zero { (BvhPositions::Replace, "replace") } else { (BvhPositions::Add, "add to") };
    if 2.0 * to_offsets.smaller(to_zero) > to_offsets.larger(to_zero) {
        reading
            .warn(format!("position channels are taken to {meaning} the offsets; if they do not, set `bvh_positions`"));
    }
    guess
}

/// One joint's values, frame by frame. A part without channels stays empty.
#[derive(Default)]
struct Keys {
    translations: Vec<[f32; 3]>,
    rotations: Vec<[f32; 4]>,
    scales: Vec<[f32; 3]>,
}

impl Keys {
    fn push(&mut self, bone: &Bone, values: impl Iterator<Item = f64>, positions: BvhPositions) {
        let (mut translation, mut rotation, mut scale) = (None, None, None);
        let base = if positions == BvhPositions::Add { bone.offset } else { DVec3::ZERO };
        for (&Channel { kind, axis }, value) in bone.channels.iter().zip(values) {
            match kind {
                Kind::Position => translation.get_or_insert(bone.offset)[axis] = base[axis] + value,
                Kind::Scale => scale.get_or_insert(DVec3::ONE)[axis] = value,
                Kind::Rotation => {
                    let turn = DQuat::from_axis_angle(DVec3::AXES[axis], value.to_radians());
                    *rotation.get_or_insert(DQuat::IDENTITY) *= turn;
                }
            }
        }
        self.translations.extend(translation.map(floats));
        self.rotations.extend(rotation.map(xyzw));
        self.scales.extend(scale.map(floats));
    }

    fn into_tracks(self, times: &[f32]) -> Result<JointTracks> {
        fn track<const N: usize>(times: &[f32], values: Vec<[f32; N]>) -> Result<Option<Track<N>>> {
            (!values.is_empty()).then(|| sampled(times, values)).transpose()
        }
        Ok(JointTracks::new(
            track(times, self.translations)?,
            track(times, self.rotations)?,
            track(times, self.scales)?,
        ))
    }
}
