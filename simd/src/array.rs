//! Sixteen lanes in a plain array: the width of AVX-512, for tests on processors that lack it.
//!
//! Nothing here is inlined: sixteen scalars for every value would make the kernels take minutes to compile.

use crate::lanes::{LINE, Lanes, operators};
use bytemuck::{Pod, Zeroable};
use std::array::from_fn;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Array([f32; LINE]);

#[inline(never)]
fn each(a: &[f32; LINE], b: &[f32; LINE], operation: impl Fn(f32, f32) -> f32) -> [f32; LINE] {
    from_fn(|lane| operation(a[lane], b[lane]))
}

operators!(Array, |a, b|
    Add::add => each(&a, &b, |a, b| a + b),
    Sub::sub => each(&a, &b, |a, b| a - b),
    Mul::mul => each(&a, &b, |a, b| a * b),
    Div::div => each(&a, &b, |a, b| a / b),
);

impl Lanes for Array {
    const WIDTH: usize = LINE;
    type Mask = [bool; LINE];

    #[inline(never)]
    fn splat(value: f32) -> Self {
        Self([value; LINE])
    }

    #[inline(never)]
    fn sqrt(self) -> Self {
        Self(self.0.map(f32::sqrt))
    }

    fn flip_by(self, sign: Self) -> Self {
        Self(each(&self.0, &sign.0, f32::flip_by))
    }

    #[inline(never)]
    fn less(self, other: Self) -> Self::Mask {
        from_fn(|lane| self.0[lane] < other.0[lane])
    }

    #[inline(never)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(from_fn(|lane| f32::select(mask[lane], yes.0[lane], no.0[lane])))
    }
}
