//! Transforms, and the host's axes.

use crate::pointers::{array_mut, choice, required};
use crate::status::{Failure, Result, ThrongStatus, guard};
use bytemuck::{CheckedBitPattern, Pod, Zeroable};
use std::mem::MaybeUninit;
use throng::{Axes, Axis};

/// A joint's place in its parent's space: scaled, then turned, then moved.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ThrongTransform {
    /// Metres.
    pub translation: [f32; 3],
    /// A unit quaternion.
    pub rotation: [f32; 4],
    /// A factor for each axis.
    pub scale: [f32; 3],
}

/// An affine matrix, which multiplies column vectors.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ThrongMatrix {
    /// The last column is the translation.
    pub rows: [[f32; 4]; 3],
}

/// One of your axes.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "C makes its values")]
pub enum ThrongAxis {
    X,
    Y,
    Z,
    MinusX,
    MinusY,
    MinusZ,
}

/// Your axes and units. Handedness follows from them. Unity has X, Y, Z and 1; Unreal has Y, Z, X and 100; throng has
/// minus X, Y, Z and 1.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ThrongAxes {
    /// The axis along a character's right.
    pub right: MaybeUninit<ThrongAxis>,
    /// The axis that points up.
    pub up: MaybeUninit<ThrongAxis>,
    /// The axis that a character faces.
    pub forward: MaybeUninit<ThrongAxis>,
    /// Your units in one metre.
    pub units_per_metre: f32,
}

impl Default for ThrongAxes {
    fn default() -> Self {
        let [right, up, forward] = [ThrongAxis::MinusX, ThrongAxis::Y, ThrongAxis::Z].map(MaybeUninit::new);
        Self { right, up, forward, units_per_metre: 1.0 }
    }
}

impl ThrongAxes {
    pub fn read(&self) -> Result<Axes> {
        let axis = |value, name| {
            choice(value, name).map(|axis| match axis {
                ThrongAxis::X => Axis::X,
                ThrongAxis::Y => Axis::Y,
                ThrongAxis::Z => Axis::Z,
                ThrongAxis::MinusX => Axis::MinusX,
                ThrongAxis::MinusY => Axis::MinusY,
                ThrongAxis::MinusZ => Axis::MinusZ,
            })
        };
        let (right, up, forward) = (axis(self.right, "right")?, axis(self.up, "up")?, axis(self.forward, "forward")?);
        Ok(Axes::new(right, up, forward, self.units_per_metre)?)
    }
}

/// What some floats stand for.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "C makes its values")]
pub enum ThrongQuantity {
    /// One float each.
    Length,
    /// Three floats each, which are turned and scaled.
    Point,
    /// Three floats each, which are only turned.
    Direction,
    /// Quaternions.
    Rotation,
    /// As ThrongTransform.
    Transform,
    /// As ThrongMatrix.
    Matrix,
}

/// Converts `count` floats in place from throng's axes to yours: root motion, rays or segments, say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_to_axes(
    axes: Option<&ThrongAxes>,
    quantity: MaybeUninit<ThrongQuantity>,
    floats: *mut f32,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the contract for arrays.
    guard(|| convert(required(axes, "axes")?.read()?, quantity, unsafe { array_mut(floats, count, "floats") }?))
}

/// Converts `count` floats in place from your axes to throng's: parameters, hits or poses, say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_from_axes(
    axes: Option<&ThrongAxes>,
    quantity: MaybeUninit<ThrongQuantity>,
    floats: *mut f32,
    count: usize,
) -> ThrongStatus {
    guard(|| {
        // SAFETY: the contract for arrays.
        let floats = unsafe { array_mut(floats, count, "floats") }?;
        convert(required(axes, "axes")?.read()?.inverse(), quantity, floats)
    })
}

fn convert(axes: Axes, quantity: MaybeUninit<ThrongQuantity>, floats: &mut [f32]) -> Result {
    fn each<T: Pod>(floats: &mut [f32], change: impl Fn(T) -> T) -> Result {
        let (count, each) = (floats.len(), size_of::<T>() / size_of::<f32>());
        let items = bytemuck::try_cast_slice_mut(floats)
            .map_err(|_| Failure::argument(format!("`count` is {count}, but each item takes {each} floats")))?;
        items.iter_mut().for_each(|item| *item = change(*item));
        Ok(())
    }
    if let Some(index) = floats.iter().position(|float| !float.is_finite()) {
        return Err(Failure::argument(format!("float {index} is not finite")));
    }
    match choice(quantity, "quantity")? {
        ThrongQuantity::Length => each(floats, |length| axes.length(length)),
        ThrongQuantity::Point => each(floats, |point| axes.point(point)),
        ThrongQuantity::Direction => each(floats, |direction| axes.direction(direction)),
        ThrongQuantity::Rotation => each(floats, |rotation| axes.rotation(rotation)),
        ThrongQuantity::Transform => each(floats, |transform| axes.transform(transform)),
        ThrongQuantity::Matrix => each(floats, |matrix| axes.matrix(matrix)),
    }
}
