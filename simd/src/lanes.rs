//! The one trait that every back end implements.

#![allow(unsafe_code)]

use bytemuck::{Pod, Zeroable};
use std::ops::{Add, Div, Mul, Neg, Sub};

/// The floats in a [`Line`], and so the widest lanes.
pub const LINE: usize = 16;

/// A cache line of floats. Data is laid out in lines, so that one layout serves every lane width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [f32; LINE]);

/// Asks for some memory to be brought into the cache, where the processor can be asked.
#[inline(always)]
pub fn prefetch<T>(values: &[T]) {
    #[cfg(target_arch = "x86_64")]
    {
        let std::ops::Range { start, end } = values.as_ptr_range();
        let mut line = start.cast::<Line>().map_addr(|address| address & !(size_of::<Line>() - 1));
        while line < end.cast() {
            crate::x86::prefetch(line);
            line = line.wrapping_add(1);
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = values;
}

/// The same for one line.
#[inline(always)]
pub fn prefetch_line(line: &Line) {
    #[cfg(target_arch = "x86_64")]
    crate::x86::prefetch(line);
    #[cfg(not(target_arch = "x86_64"))]
    let _ = line;
}

/// No other crate can name it.
pub trait Sealed {}

impl Sealed for f32 {}

/// `WIDTH` floats that are operated on together. `f32` is the case of one lane.
///
/// Only operations that IEEE 754 rounds exactly are offered: no fused multiply-add and no estimates. That is why
/// every back end gives the same bits.
///
/// Unsafe code relies on a value being exactly `WIDTH` floats, and on the fence, so no other crate can implement it.
pub trait Lanes:
    Sealed + Pod + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Neg<Output = Self>
{
    /// The number of lanes. It divides [`LINE`].
    const WIDTH: usize;

    /// A truth value for each lane.
    type Mask: Copy;

    /// The same value in every lane.
    fn splat(value: f32) -> Self;

    /// The first `WIDTH` of `codes`, each as a float, which holds it exactly.
    #[inline(always)]
    fn from_u16(codes: &[u16]) -> Self {
        let mut all = Self::splat(0.0);
        all.lanes_mut().iter_mut().zip(&codes[..Self::WIDTH]).for_each(|(lane, &code)| *lane = code.into());
        all
    }

    /// The square root.
    fn sqrt(self) -> Self;

    /// Negates the lanes in which `sign` has its sign bit set.
    fn flip_by(self, sign: Self) -> Self;

    /// `self < other`, which is false for NaN.
    fn less(self, other: Self) -> Self::Mask;

    /// The exact bits of `yes` where `mask` holds, and of `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    /// Transposes the square formed by the first `WIDTH` of `rows`.
    #[inline(always)]
    fn transpose(rows: &mut [Self]) {
        let floats: &mut [f32] = bytemuck::cast_slice_mut(&mut rows[..Self::WIDTH]);
        for row in 1..Self::WIDTH {
            for column in 0..row {
                floats.swap(row * Self::WIDTH + column, column * Self::WIDTH + row);
            }
        }
    }

    /// Runs `body` as a function of its own that keeps this back end's instruction set.
    ///
    /// It stops a large kernel from becoming one huge function. Mark the closure `#[inline(always)]`.
    #[inline(never)]
    fn outlined<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    /// Stores past the cache, where the back end can.
    ///
    /// # Safety
    /// `to` must be valid for a write and aligned for `Self`. This thread must call [`Lanes::fence`] before anything
    /// reads or writes that memory again.
    #[inline(always)]
    unsafe fn stream(self, to: *mut Self) {
        // SAFETY: the caller vouches for the pointer.
        unsafe { to.write(self) }
    }

    /// Completes the earlier calls of [`Lanes::stream`].
    #[inline(always)]
    fn fence() {}

    /// The magnitude.
    #[inline(always)]
    fn abs(self) -> Self {
        self.flip_by(self)
    }

    /// The smaller value, or `other` if either is NaN.
    #[inline(always)]
    fn at_most(self, other: Self) -> Self {
        Self::select(self.less(other), self, other)
    }

    /// The larger value, or `other` if either is NaN.
    #[inline(always)]
    fn at_least(self, other: Self) -> Self {
        Self::select(other.less(self), self, other)
    }

    /// From `self` at 0 to `other` at 1.
    #[inline(always)]
    fn lerp(self, other: Self, weight: Self) -> Self {
        self + (other - self) * weight
    }

    /// The lanes as floats.
    #[inline(always)]
    fn lanes(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    /// The lanes as floats, to be changed.
    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

/// Makes a newtype fit to be lanes, with one expression for each arithmetic operator.
macro_rules! operators {
    ($type:ident, |$a:ident, $b:ident| $($trait:ident::$method:ident => $body:expr),+ $(,)?) => {
        impl $crate::lanes::Sealed for $type {}

        const _: () = assert!(size_of::<$type>() == $type::WIDTH * size_of::<f32>() && $crate::LINE.is_multiple_of($type::WIDTH));

        $(impl std::ops::$trait for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($body)
            }
        })+

        impl std::ops::Neg for $type {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                self.flip_by(Self::splat(-0.0))
            }
        }
    };
}
pub(crate) use operators;
