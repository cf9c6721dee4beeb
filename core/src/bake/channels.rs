//! Which parts of a pose ever change, and where each lies in a register.
//!
//! A register, like a frame of a baked clip, is a row of cache lines with joints in the lanes:
//!
//! | Lines | Hold |
//! | --- | --- |
//! | rotations | for each 16 joints, a line each of x, y, z and w |
//! | sums | translations and curves, packed; an additive layer adds to these |
//! | factors | scales, packed; an additive layer multiplies these |
//!
//! After the transposition each float is a *column* with characters in the lanes. Columns are in the same order,
//! except that a rotation's four components are adjacent.

use super::{JointSets, Role, Take};
use crate::asset::{Asset, JointTracks, Skeleton, Track, Transform};
use throng_simd::{LINE, Line, MinMax};

/// A channel that stays this close to one value counts as constant: metres in model space for a translation, and a
/// plain difference for a quaternion's component, a scale or a curve. Exporters leave noise of about a tenth of it.
pub(crate) const TOLERANCE: f32 = 1e-5;

/// One of the three parts of a transform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Part {
    Translation,
    Rotation,
    Scale,
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Channel<const N: usize> {
    /// It is the same in every pose of the program.
    Constant([f32; N]),
    /// It is in this column and the next `N - 1`.
    Varying(u32),
}

impl<const N: usize> Channel<N> {
    #[inline(always)]
    pub(crate) fn varies(&self) -> bool {
        matches!(self, Self::Varying(_))
    }

    /// Its first column, unless it is constant.
    pub(crate) fn column(self) -> Option<u32> {
        if let Self::Varying(column) = self { Some(column) } else { None }
    }
}

/// Where a joint's local transform comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct JointChannels {
    pub translation: Channel<3>,
    pub rotation: Channel<4>,
    pub scale: Channel<3>,
}

/// The channels that need a place in the registers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Varying {
    joints: Vec<[bool; 3]>,
    curves: Vec<bool>,
    /// What each joint's other channels hold, and how far from that a translation may be.
    constants: Vec<Transform>,
    tolerances: Vec<f32>,
}

impl Varying {
    /// The channels in which `takes` differ from moment to moment or from each other.
    pub(crate) fn of(asset: &Asset, takes: &[Take]) -> Self {
        let tolerances = translation_tolerances(asset);
        let joint = |joint: usize| {
            let constant = first_pose(asset, takes, joint);
            let mut varies = [false; 3];
            for take in takes {
                let (default, none) = (take.joint_default(asset, joint), JointTracks::default());
                let value = if take.role == Role::Pose { constant } else { Transform::IDENTITY };
                let tracks = take.clip.joints.get(&joint).unwrap_or(&none);
                varies = [
                    varies[0] || strays(&tracks.translation, default.translation, value.translation, tolerances[joint]),
                    varies[1] || strays(&tracks.rotation, default.rotation, value.rotation, TOLERANCE),
                    varies[2] || strays(&tracks.scale, default.scale, value.scale, TOLERANCE),
                ];
            }
            varies
        };
        let curve = |curve: usize| {
            let moves = |take: &Take| {
                let default = [take.curve_default(asset, curve)];
                take.clip.curves.get(&curve).is_some_and(|track| !track.stays_at(default, TOLERANCE))
            };
            takes.iter().any(moves)
        };
        Self {
            joints: (0..tolerances.len()).map(joint).collect(),
            curves: (0..asset.curves().len()).map(curve).collect(),
            constants: (0..tolerances.len()).map(|joint| first_pose(asset, takes, joint)).collect(),
            tolerances,
        }
    }

    /// Whether this part of a joint has a place.
    pub(crate) fn contains(&self, joint: usize, part: Part) -> bool {
        self.joints[joint][part as usize]
    }

    /// Gives this part of a joint a place, because something other than a clip writes it.
    pub(crate) fn insert(&mut self, joint: usize, part: Part) {
        self.joints[joint][part as usize] = true;
    }

    /// What a joint holds in the parts that have no place.
    pub(crate) fn constant(&self, joint: usize) -> Transform {
        self.constants[joint]
    }

    /// Gives a place to those parts of a joint that could not otherwise hold `value`.
    pub(crate) fn admit(&mut self, joint: usize, value: Transform) {
        let (constant, [moves, turns, scales]) = (self.constants[joint], &mut self.joints[joint]);
        *moves |= strays(&None, value.translation, constant.translation, self.tolerances[joint]);
        *turns |= strays(&None, value.rotation, constant.rotation, TOLERANCE);
        *scales |= strays(&None, value.scale, constant.scale, TOLERANCE);
    }

    /// Whether a curve has a place.
    pub(crate) fn curve_mut(&mut self, curve: usize) -> &mut bool {
        &mut self.curves[curve]
    }

    fn joints(&self, part: Part) -> Vec<usize> {
        (0..self.joints.len()).filter(|&joint| self.contains(joint, part)).collect()
    }
}

fn strays<const N: usize>(track: &Option<Track<N>>, default: [f32; N], value: [f32; N], tolerance: f32) -> bool {
    match track {
        Some(track) => !track.stays_at(value, tolerance),
        None => default != value && !Track::constant(default).stays_at(value, tolerance),
    }
}

/// [`TOLERANCE`] in the units of each joint's translation, which its ancestors' scales stretch.
pub(super) fn translation_tolerances(asset: &Asset) -> Vec<f32> {
    stretches(asset.skeleton()).into_iter().map(|stretch| TOLERANCE / stretch).collect()
}

/// The metres in one unit of each joint's translation, at rest. Never under a hundredth, since a clip may grow it.
pub(super) fn stretches(skeleton: &Skeleton) -> Vec<f32> {
    let joints = skeleton.joints();
    let mut stretch = vec![1.0; joints.len()];
    for &joint in skeleton.depth_first() {
        if let Some(parent) = joints[joint].parent {
            stretch[joint] =
                stretch[parent] * joints[parent].rest.scale.into_iter().map(f32::abs).fold(0.0, f32::larger);
        }
    }
    stretch.into_iter().map(|stretch: f32| stretch.larger(1e-2)).collect()
}

/// The values that a joint's constant channels have.
fn first_pose(asset: &Asset, takes: &[Take], joint: usize) -> Transform {
    let first = takes.iter().find(|take| take.role == Role::Pose);
    let rest = asset.skeleton().joints()[joint].rest;
    let pose = first.map_or(rest, |take| take.clip.sample(asset.skeleton(), joint, 0.0));
    Transform { rotation: pose.unit_rotation(), ..pose }
}

/// A scale within the tolerance of 1, or of being uniform, made exactly so. That allows the rigid hierarchy.
pub(super) fn without_noise(scale: [f32; 3]) -> [f32; 3] {
    let near = |value: f32| scale.iter().all(|factor| (factor - value).abs() <= TOLERANCE * value.abs());
    [1.0, scale[0]].into_iter().find(|&value| near(value)).map_or(scale, |value| [value; 3])
}

/// The layout of a program's registers.
#[derive(Clone, Debug, PartialEq)]
pub struct Channels {
    /// For each joint of the skeleton.
    pub joints: Vec<JointChannels>,
    /// For each curve of the asset.
    pub curves: Vec<Channel<1>>,
    /// The numbers of varying rotations, of floats among the sums, and of floats among the factors.
    pub(crate) rotations: usize,
    pub(crate) sums: usize,
    pub(crate) factors: usize,
    /// The rotations that a row has room for. A reduced joint set uses only the first of them.
    room: usize,
    /// For each joint, whether a reduced joint set lacks it. Empty for the whole set.
    pub(super) dropped: Vec<bool>,
}

impl Channels {
    pub(crate) fn new(asset: &Asset, takes: &[Take], varying: &Varying, sets: &JointSets) -> Self {
        let constant = |joint| {
            let Transform { translation, rotation, scale } = first_pose(asset, takes, joint);
            JointChannels {
                translation: Channel::Constant(translation),
                rotation: Channel::Constant(rotation),
                scale: Channel::Constant(without_noise(scale)),
            }
        };
        let mut joints: Vec<JointChannels> = (0..varying.joints.len()).map(constant).collect();
        let mut curves: Vec<Channel<1>> = asset.curves().iter().map(|curve| Channel::Constant([curve.rest])).collect();
        let mut next = 0;
        fn place<const N: usize>(channel: &mut Channel<N>, next: &mut usize) {
            *channel = Channel::Varying(*next as u32);
            *next += N;
        }

        let mut turning = varying.joints(Part::Rotation);
        turning.sort_by_key(|&joint| std::cmp::Reverse(sets.keeping(joint)));
        turning.into_iter().for_each(|joint| place(&mut joints[joint].rotation, &mut next));
        let (rotations, first_sum) = (next / 4, next.next_multiple_of(4 * LINE));
        next = first_sum;
        varying
            .joints(Part::Translation)
            .into_iter()
            .for_each(|joint| place(&mut joints[joint].translation, &mut next));
        curves.iter_mut().zip(&varying.curves).filter(|pair| *pair.1).for_each(|(curve, _)| place(curve, &mut next));
        let (sums, first_factor) = (next - first_sum, next.next_multiple_of(LINE));
        next = first_factor;
        varying.joints(Part::Scale).into_iter().for_each(|joint| place(&mut joints[joint].scale, &mut next));
        Self { joints, curves, rotations, sums, factors: next - first_factor, room: rotations, dropped: Vec::new() }
    }

    /// The lines of a row that hold rotations.
    #[inline(always)]
    pub(crate) fn rotation_lines(&self) -> usize {
        4 * self.room.div_ceil(LINE)
    }

    /// The lines of a row.
    #[inline(always)]
    pub fn lines(&self) -> usize {
        self.rotation_lines() + self.sums.div_ceil(LINE) + self.factors.div_ceil(LINE)
    }

    /// The index among a row's floats of what becomes `column`.
    #[inline(always)]
    pub(crate) fn in_row(&self, column: usize) -> usize {
        let (rotation, component) = (column / 4, column % 4);
        let is_rotation = column < self.rotation_lines() * LINE;
        if is_rotation { (rotation / LINE * 4 + component) * LINE + rotation % LINE } else { column }
    }

    /// Fills a row with a pose. Lanes that no joint uses get rotations too, so that they compute nothing odd.
    pub fn write_row(&self, row: &mut [Line], joint: impl Fn(usize) -> Transform, curve: impl Fn(usize) -> f32) {
        self.clear_row(row);
        let row = bytemuck::cast_slice_mut(row);
        for (index, channels) in self.joints.iter().enumerate() {
            let local = joint(index);
            self.write(row, channels.translation, local.translation);
            self.write(row, channels.rotation, local.rotation);
            self.write(row, channels.scale, local.scale);
        }
        self.curves.iter().enumerate().for_each(|(index, &channel)| self.write(row, channel, [curve(index)]));
    }

    fn clear_row(&self, row: &mut [Line]) {
        row.fill(Line::default());
        row[..self.rotation_lines()].iter_mut().skip(3).step_by(4).for_each(|w| w.0 = [1.0; LINE]);
    }

    pub(super) fn write<const N: usize>(&self, row: &mut [f32], channel: Channel<N>, value: [f32; N]) {
        if let Channel::Varying(column) = channel {
            (0..N).for_each(|k| row[self.in_row(column as usize + k)] = value[k]);
        }
    }

    /// A joint's transform in a row that [`Channels::write_row`] wrote.
    pub fn read_joint(&self, row: &[Line], joint: usize) -> Transform {
        let (row, joint) = (bytemuck::cast_slice(row), &self.joints[joint]);
        Transform {
            translation: self.read_channel(row, joint.translation),
            rotation: self.read_channel(row, joint.rotation),
            scale: self.read_channel(row, joint.scale),
        }
    }

    pub(crate) fn read_channel<const N: usize>(&self, row: &[f32], channel: Channel<N>) -> [f32; N] {
        match channel {
            Channel::Constant(value) => value,
            Channel::Varying(column) => std::array::from_fn(|k| row[self.in_row(column as usize + k)]),
        }
    }
}
