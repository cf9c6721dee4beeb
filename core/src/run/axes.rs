//! The host's axes, handedness and unit of length.
//!
//! A change of axes only reorders components and flips signs, so it is exact. Only the unit rounds.

use crate::asset::{Matrix3x4, Transform};
use crate::{Error, Result};
use std::array::from_fn;

/// A direction along one of three axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Axis {
    X,
    Y,
    Z,
    MinusX,
    MinusY,
    MinusZ,
}

/// A change from throng's coordinates to the host's. The default changes nothing.
///
/// throng's are those of glTF: right-handed and in metres, with a character's right along -X, up along Y and forward
/// along Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    /// For each of the host's axes, which of ours lies along it, and whether that points the other way.
    sources: [u8; 3],
    flips: [bool; 3],
    units_per_metre: f32,
}

impl Default for Axes {
    fn default() -> Self {
        Self { sources: [0, 1, 2], flips: [false; 3], units_per_metre: 1.0 }
    }
}

/// One float of a converted value: one of the original's, times a factor.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub from: usize,
    pub factor: f32,
}

impl Pick {
    pub(super) fn plain(from: usize) -> Self {
        Self { from, factor: 1.0 }
    }

    /// The same, where the original starts at `offset`.
    pub(super) fn after(self, offset: usize) -> Self {
        Self { from: self.from + offset, ..self }
    }

    pub(super) fn times(self, factor: f32) -> Self {
        Self { factor: self.factor * factor, ..self }
    }

    fn of(self, original: &[f32]) -> f32 {
        original[self.from] * self.factor
    }
}

impl Axes {
    /// From the host's axes that point to a character's `right`, `up` and `forward`. Its handedness follows from those.
    ///
    /// Unity has `X`, `Y`, `Z` and 1 unit a metre. Unreal has `Y`, `Z`, `X` and 100.
    pub fn new(right: Axis, up: Axis, forward: Axis, units_per_metre: f32) -> Result<Self> {
        const UNITS: std::ops::RangeInclusive<f32> = 1e-9..=1e9;
        let [x, y, z] = [right, up, forward].map(|axis| axis as usize % 3);
        if x == y || y == z || z == x {
            let message =
                format!("right, up and forward must be at right angles, not {right:?}, {up:?} and {forward:?}");
            return Err(Error::argument(message));
        }
        if !UNITS.contains(&units_per_metre) {
            return Err(Error::argument(format!("a metre must be from 1e-9 to 1e9 units, not {units_per_metre}")));
        }
        let mut axes = Self { units_per_metre, ..Self::default() };
        for (ours, theirs) in [(Axis::MinusX, right), (Axis::Y, up), (Axis::Z, forward)] {
            let (ours, theirs) = (ours as usize, theirs as usize);
            (axes.sources[theirs % 3], axes.flips[theirs % 3]) = (ours as u8 % 3, ours / 3 != theirs / 3);
        }
        Ok(axes)
    }

    /// The change back, for what the host gives: parameters, hits and poses.
    pub fn inverse(self) -> Self {
        let mut back = Self { units_per_metre: 1.0 / self.units_per_metre, ..self };
        for (axis, source) in self.sources.map(usize::from).into_iter().enumerate() {
            (back.sources[source], back.flips[source]) = (axis as u8, self.flips[axis]);
        }
        back
    }

    /// Converts a distance or a speed.
    pub fn length(self, length: f32) -> f32 {
        length * self.units_per_metre
    }

    /// Converts a position, a translation or a velocity.
    pub fn point(self, point: [f32; 3]) -> [f32; 3] {
        from_fn(|axis| self.of_point(axis).of(&point))
    }

    /// Converts a direction or a normal, which keeps its length.
    pub fn direction(self, direction: [f32; 3]) -> [f32; 3] {
        from_fn(|axis| self.of_direction(axis).of(&direction))
    }

    /// Converts a quaternion, as x, y, z, w.
    pub fn rotation(self, rotation: [f32; 4]) -> [f32; 4] {
        from_fn(|index| self.of_rotation(index).of(&rotation))
    }

    /// Converts a transform, to one that takes converted points to converted points.
    pub fn transform(self, transform: Transform) -> Transform {
        let floats: [f32; 10] = bytemuck::cast(transform);
        bytemuck::cast::<[f32; 10], _>(from_fn(|index| self.of_transform(index).of(&floats)))
    }

    /// Converts a matrix, to one that takes converted points to converted points.
    pub fn matrix(self, matrix: Matrix3x4) -> Matrix3x4 {
        Matrix3x4(from_fn(|index| self.of_matrix(index / 4, index % 4).of(&matrix.0)))
    }

    /// -1 if the handedness changes, and otherwise 1.
    fn handedness(self) -> f32 {
        let is_cyclic = (self.sources[0] + 1) % 3 == self.sources[1];
        if self.flips.into_iter().fold(is_cyclic, |keeps, flips| keeps != flips) { 1.0 } else { -1.0 }
    }

    fn of_direction(self, axis: usize) -> Pick {
        Pick { from: self.sources[axis].into(), factor: if self.flips[axis] { -1.0 } else { 1.0 } }
    }

    pub(super) fn of_point(self, axis: usize) -> Pick {
        self.of_direction(axis).times(self.units_per_metre)
    }

    /// In a mirror, a turn about the mirrored axis goes the other way.
    fn of_rotation(self, index: usize) -> Pick {
        if index < 3 { self.of_direction(index).times(self.handedness()) } else { Pick::plain(3) }
    }

    pub(super) fn of_transform(self, index: usize) -> Pick {
        match index {
            0..3 => self.of_point(index),
            3..7 => self.of_rotation(index - 3).after(3),
            _ => Pick::plain(self.sources[index - 7].into()).after(7),
        }
    }

    /// The dual part is half of the translation times the rotation, so it takes the factors of both.
    pub(super) fn of_dual_quaternion(self, index: usize) -> Pick {
        match index {
            0..4 => self.of_rotation(index),
            _ => self.of_rotation(index - 4).times(self.handedness() * self.units_per_metre).after(4),
        }
    }

    /// From a 3x4 matrix that is stored row by row.
    pub(super) fn of_matrix(self, row: usize, column: usize) -> Pick {
        let within = if column < 3 { self.of_direction(column) } else { Pick::plain(3).times(self.units_per_metre) };
        let Pick { from, factor } = self.of_direction(row);
        within.after(4 * from).times(factor)
    }
}
