//! A clip as the sample kernel reads it: one dense row for each frame.
//!
//! Sampling is then two rows and a lerp, with no search in the keys and no state for each character.

use super::channels::{TOLERANCE, translation_tolerances};
use super::frames::{Frame, Frames, Keys, check_size};
use super::timeline::Timeline;
use super::{Channel, Channels, Phase, Take};
use crate::Result;
use crate::asset::{Asset, Track, Transform};
use glam::DVec4;
use throng_simd::{LINE, Line};

/// A clip in the layout of one program's registers.
///
/// Between each two rows is a line for each block of rotations, with their *sags*: a lerp by `t` from the one row to
/// the other has unit length when multiplied by `1 + sag * t * (1 - t)`. That saves blends a root and a division for
/// each clip. Frames are so close that it is right to within 4e-6. The last row is there twice.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BakedClip {
    name: String,
    timeline: Timeline,
    rows: Vec<Line>,
}

/// The tracks that move within a clip and have a place in the row, each with that place.
struct Moving<'a, const N: usize>(Vec<(Channel<N>, &'a Track<N>)>);

impl<'a, const N: usize> Moving<'a, N> {
    fn add(&mut self, channel: Channel<N>, track: Option<&'a Track<N>>, tolerance: f32, keys: &mut Keys) {
        if let (Channel::Varying(_), Some(track)) = (channel, track)
            && !track.stays_at(track.sample(0.0), tolerance)
        {
            keys.add(track);
            self.0.push((channel, track));
        }
    }

    fn sample(&self, time: f64) -> impl Iterator<Item = [f32; N]> {
        self.0.iter().map(move |(_, track)| track.sample(time))
    }

    fn write(&self, channels: &Channels, row: &mut [f32], values: &[[f32; N]]) {
        self.0.iter().zip(values).for_each(|(&(channel, _), &value)| channels.write(row, channel, value));
    }
}

impl BakedClip {
    pub(crate) fn new(asset: &Asset, take: &Take, channels: &Channels) -> Result<Self> {
        let (clip, tolerances, mut keys) = (&take.clip, translation_tolerances(asset), Keys::default());
        let (mut rotations, mut vectors, mut curves) = (Moving(Vec::new()), Moving(Vec::new()), Moving(Vec::new()));
        for (&joint, tracks) in &clip.joints {
            let places = channels.joints[joint];
            rotations.add(places.rotation, tracks.rotation.as_ref(), TOLERANCE, &mut keys);
            vectors.add(places.translation, tracks.translation.as_ref(), tolerances[joint], &mut keys);
            vectors.add(places.scale, tracks.scale.as_ref(), TOLERANCE, &mut keys);
        }
        for (&curve, track) in &clip.curves {
            curves.add(channels.curves[curve], Some(track), TOLERANCE, &mut keys);
        }
        let motion = |time| Frame {
            rotations: rotations.sample(time).collect(),
            values: vectors.sample(time).flatten().chain(curves.sample(time).flatten()).collect(),
        };
        let Frames { times, frames } = Frames::new(keys, clip.duration, motion)?;
        let stride = channels.lines() + channels.rotation_lines() / 4;
        check_size(frames.len(), stride * LINE)?;

        let mut row = first_row(asset, take, channels);
        let mut rows = Vec::with_capacity(frames.len() * stride + row.len());
        for frame in frames.iter().chain(frames.last()) {
            let floats = bytemuck::cast_slice_mut(&mut row);
            let (vector_values, curve_values) = frame.values.split_at(3 * vectors.0.len());
            rotations.write(channels, floats, &frame.rotations);
            vectors.write(channels, floats, vector_values.as_chunks().0);
            curves.write(channels, floats, curve_values.as_chunks().0);
            if let Some(before) = rows.len().checked_sub(row.len()) {
                for block in (0..channels.rotation_lines()).step_by(4) {
                    rows.push(sags(&rows[before + block..], &row[block..]));
                }
            }
            rows.extend_from_slice(&row);
        }
        Ok(Self { name: clip.name.clone(), timeline: Timeline::new(&times), rows })
    }

    /// The row before `phase`, the sags and the row after, and how far it is from the one row to the other.
    #[inline(always)]
    pub(crate) fn rows_around(&self, phase: Phase, lines: usize, blocks: usize) -> ([&[Line]; 3], f32) {
        let ([frame, _], fraction) = self.timeline.locate(phase);
        let (first, stride) = (frame * (lines + blocks), lines + blocks);
        let both = &self.rows[first..first + stride + lines];
        ([&both[..lines], &both[lines..stride], &both[stride..]], fraction)
    }

    pub(crate) fn rows(&self) -> &[Line] {
        &self.rows
    }

    /// The name of the clip that it was baked from.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.rows[..]) + self.timeline.bytes()
    }
}

/// The sags between two blocks of rotations.
fn sags(before: &[Line], after: &[Line]) -> Line {
    Line(std::array::from_fn(|lane| {
        let middle = DVec4::from_array(std::array::from_fn(|k| f64::from(before[k].0[lane] + after[k].0[lane]) / 2.0));
        (4.0 * (middle.length_recip() - 1.0)) as f32
    }))
}

/// The take at time 0.
pub(super) fn first_row(asset: &Asset, take: &Take, channels: &Channels) -> Vec<Line> {
    let joint = |joint| {
        let default: Transform = take.joint_default(asset, joint);
        // Tracks give unit rotations, but a rest pose need not.
        let default = Transform { rotation: default.to_quat().as_quat().to_array(), ..default };
        take.clip.joints.get(&joint).map_or(default, |tracks| tracks.sample(default, 0.0))
    };
    let curve =
        |curve| take.clip.curves.get(&curve).map_or(take.curve_default(asset, curve), |track| track.sample(0.0)[0]);
    let mut row = vec![Line::default(); channels.lines()];
    channels.write_row(&mut row, joint, curve);
    row
}
