//! Internal to [throng](https://docs.rs/throng): SIMD back ends and the math written over them.
//!
//! A kernel is safe code, generic over [`Lanes`], and [`Backend::run`] picks the type it runs with. The types of the
//! AVX2 and AVX-512 back ends are private, so no code can name one before the processor has been asked.
//!
//! Everything a kernel calls must be `#[inline(always)]`, closures included: inlining is what gives a body the
//! instruction set of the function that entered the back end.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::disallowed_types))]

#[cfg(any(test, feature = "array-backend"))]
mod array;
mod backend;
mod lanes;
mod math;
mod min_max;
mod portable;
mod scalar;
#[cfg(test)]
mod tests;
pub mod trig;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use backend::{Backend, Kernel};
pub use lanes::{LINE, Lanes, Line, prefetch, prefetch_line};
pub use math::{Affine, Quat, Vec3};
pub use min_max::MinMax;
