//! The AVX2 and AVX-512 back ends.
//!
//! Every `unsafe` block here rests on one invariant: these types reach generic code only through
//! [`Backend::run`](crate::Backend::run), which has seen that the processor has their instructions.

#![allow(unsafe_code)]

use crate::lanes::{Lanes, operators};
use bytemuck::{Pod, Zeroable};
use std::arch::x86_64::*;

#[inline(always)]
pub(crate) fn fence() {
    // SAFETY: every x86-64 processor has SSE.
    unsafe { _mm_sfence() }
}

#[inline(always)]
pub(crate) fn prefetch(line: *const crate::Line) {
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address is harmless.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(line.cast()) }
}

/// Calls intrinsics of the back end being defined.
macro_rules! checked {
    ($call:expr) => {
        // SAFETY: the processor has the instruction, by the invariant of this module.
        unsafe { $call }
    };
}

macro_rules! backend {
    (
        $type:ident($register:ty; $width:literal), $features:literal,
        $add:ident, $sub:ident, $mul:ident, $div:ident, $splat:ident, $sqrt:ident, $and:ident, $xor:ident,
        $stream:ident, $($own:item)+
    ) => {
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(transparent)]
        pub(crate) struct $type($register);

        operators!($type, |a, b|
            Add::add => checked!($add(a, b)),
            Sub::sub => checked!($sub(a, b)),
            Mul::mul => checked!($mul(a, b)),
            Div::div => checked!($div(a, b)),
        );

        impl Lanes for $type {
            const WIDTH: usize = $width;

            #[inline(always)]
            fn splat(value: f32) -> Self {
                Self(checked!($splat(value)))
            }

            #[inline(always)]
            fn sqrt(self) -> Self {
                Self(checked!($sqrt(self.0)))
            }

            #[inline(always)]
            fn flip_by(self, sign: Self) -> Self {
                Self(checked!($xor(self.0, $and(sign.0, $splat(-0.0)))))
            }

            #[inline(always)]
            fn outlined<R>(body: impl FnOnce() -> R) -> R {
                #[target_feature(enable = $features)]
                #[inline(never)]
                fn enter<R>(body: impl FnOnce() -> R) -> R {
                    body()
                }
                checked!(enter(body))
            }

            #[inline(always)]
            unsafe fn stream(self, to: *mut Self) {
                // SAFETY: the processor has the instruction, and the caller vouches for the pointer and the fence.
                unsafe { $stream(to.cast(), self.0) }
            }

            #[inline(always)]
            fn fence() {
                fence();
            }

            $($own)+
        }
    };
}

/// Transposes the 4x4 arrangement of elements in four rows. `$shuffle` decides what an element is.
macro_rules! transpose_four {
    ($shuffle:ident, $rows:ident, $first:expr, $stride:expr) => {{
        let at = [$first, $first + $stride, $first + 2 * $stride, $first + 3 * $stride];
        let [a, b, c, d] = [$rows[at[0]].0, $rows[at[1]].0, $rows[at[2]].0, $rows[at[3]].0];
        let (ab_low, ab_high) = checked!(($shuffle::<0x44>(a, b), $shuffle::<0xee>(a, b)));
        let (cd_low, cd_high) = checked!(($shuffle::<0x44>(c, d), $shuffle::<0xee>(c, d)));
        $rows[at[0]].0 = checked!($shuffle::<0x88>(ab_low, cd_low));
        $rows[at[1]].0 = checked!($shuffle::<0xdd>(ab_low, cd_low));
        $rows[at[2]].0 = checked!($shuffle::<0x88>(ab_high, cd_high));
        $rows[at[3]].0 = checked!($shuffle::<0xdd>(ab_high, cd_high));
    }};
}

backend! {
    Avx2(__m256; 8), "avx2",
    _mm256_add_ps, _mm256_sub_ps, _mm256_mul_ps, _mm256_div_ps, _mm256_set1_ps, _mm256_sqrt_ps, _mm256_and_ps,
    _mm256_xor_ps, _mm256_stream_ps,

    type Mask = __m256;

    #[inline(always)]
    fn from_u16(codes: &[u16]) -> Self {
        let codes = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&codes[..8]));
        Self(checked!(_mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(codes))))
    }

    #[inline(always)]
    fn less(self, other: Self) -> __m256 {
        checked!(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0))
    }

    #[inline(always)]
    fn select(mask: __m256, yes: Self, no: Self) -> Self {
        Self(checked!(_mm256_blendv_ps(no.0, yes.0, mask)))
    }

    #[inline(always)]
    fn transpose(rows: &mut [Self]) {
        let rows = &mut rows[..8];
        for row in 0..4 {
            let (upper, lower) = (rows[row].0, rows[row + 4].0);
            rows[row].0 = checked!(_mm256_permute2f128_ps::<0x20>(upper, lower));
            rows[row + 4].0 = checked!(_mm256_permute2f128_ps::<0x31>(upper, lower));
        }
        for group in 0..2 {
            transpose_four!(_mm256_shuffle_ps, rows, 4 * group, 1);
        }
    }
}

backend! {
    Avx512(__m512; 16), "avx512f,avx512dq",
    _mm512_add_ps, _mm512_sub_ps, _mm512_mul_ps, _mm512_div_ps, _mm512_set1_ps, _mm512_sqrt_ps, _mm512_and_ps,
    _mm512_xor_ps, _mm512_stream_ps,

    type Mask = __mmask16;

    #[inline(always)]
    fn from_u16(codes: &[u16]) -> Self {
        let codes = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&codes[..16]));
        Self(checked!(_mm512_cvtepi32_ps(_mm512_cvtepu16_epi32(codes))))
    }

    #[inline(always)]
    fn less(self, other: Self) -> __mmask16 {
        checked!(_mm512_cmp_ps_mask::<_CMP_LT_OQ>(self.0, other.0))
    }

    #[inline(always)]
    fn select(mask: __mmask16, yes: Self, no: Self) -> Self {
        Self(checked!(_mm512_mask_blend_ps(mask, no.0, yes.0)))
    }

    #[inline(always)]
    fn transpose(rows: &mut [Self]) {
        // First the 128-bit tiles trade places, then the floats within each tile.
        let rows = &mut rows[..16];
        for row in 0..4 {
            transpose_four!(_mm512_shuffle_f32x4, rows, row, 4);
        }
        for group in 0..4 {
            transpose_four!(_mm512_shuffle_ps, rows, 4 * group, 1);
        }
    }
}
