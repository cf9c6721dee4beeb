//! Four lanes on `wide`, which picks SSE2 or NEON when it is compiled, or wasm SIMD if `simd128` is enabled.

#![allow(unsafe_code)]

use crate::lanes::{Lanes, operators};
use bytemuck::{Pod, Zeroable};
use wide::{f32x4, i32x4, i32x8};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Portable(f32x4);

operators!(Portable, |a, b| Add::add => a + b, Sub::sub => a - b, Mul::mul => a * b, Div::div => a / b);

impl Lanes for Portable {
    const WIDTH: usize = 4;
    type Mask = f32x4;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(f32x4::splat(value))
    }

    #[inline(always)]
    fn from_u16(codes: &[u16]) -> Self {
        let four: u64 = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&codes[..4]));
        let [widened, _]: [i32x4; 2] = bytemuck::cast(i32x8::from_u16x8(bytemuck::cast([four, 0])));
        Self(f32x4::from_i32x4(widened))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn flip_by(self, sign: Self) -> Self {
        Self(self.0 ^ (sign.0 & f32x4::splat(-0.0)))
    }

    #[inline(always)]
    fn less(self, other: Self) -> f32x4 {
        self.0.simd_lt(other.0)
    }

    #[inline(always)]
    fn select(mask: f32x4, yes: Self, no: Self) -> Self {
        Self(no.0 ^ (mask & (yes.0 ^ no.0)))
    }

    #[inline(always)]
    fn transpose(rows: &mut [Self]) {
        let square = f32x4::transpose([rows[0].0, rows[1].0, rows[2].0, rows[3].0]);
        rows[..4].copy_from_slice(bytemuck::cast_slice(&square));
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    unsafe fn stream(self, to: *mut Self) {
        // SAFETY: every x86-64 processor has SSE, and the caller vouches for the pointer and the fence.
        unsafe { std::arch::x86_64::_mm_stream_ps(to.cast(), bytemuck::cast(self)) }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn fence() {
        crate::x86::fence();
    }
}
