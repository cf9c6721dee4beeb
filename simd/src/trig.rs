//! Trigonometry from exactly rounded operations, since the platforms' own differs in the last bits.
//!
//! Each function reduces its argument until a short Taylor series is as good as an `f32`. Angles are radians.
//!
//! The sign of a NaN differs between processors, so `at_most(1)` replaces one before a sign is taken from it.

use crate::Lanes;
use std::f32::consts::{FRAC_1_PI, FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

/// The nearest whole number, ties to even.
#[inline(always)]
pub fn round<L: Lanes>(x: L) -> L {
    // From 2^23 up an f32 has no fraction, so adding that much rounds it away.
    let whole = L::splat(8_388_608.0);
    L::select(x.abs().less(whole), ((x.abs() + whole) - whole).flip_by(x), x)
}

/// The polynomial with these coefficients, lowest power first.
#[inline(always)]
fn polynomial<L: Lanes, const N: usize>(x: L, coefficients: [f32; N]) -> L {
    let mut sum = L::splat(coefficients[N - 1]);
    for power in (0..N - 1).rev() {
        sum = sum * x + L::splat(coefficients[power]);
    }
    sum
}

/// The sine and cosine, within 3e-7 for angles up to 1,000. They stay within -1..=1, to rounding, for any angle.
#[inline(always)]
pub fn sin_cos<L: Lanes>(angle: L) -> (L, L) {
    // Pi in two parts. The first has 8 bits, so that its multiples are exact.
    const PI_HIGH: f32 = 3.140625;
    const PI_LOW: f32 = (std::f64::consts::PI - PI_HIGH as f64) as f32;
    let half_turns = round(angle * L::splat(FRAC_1_PI));
    let x = (angle - half_turns * L::splat(PI_HIGH)) - half_turns * L::splat(PI_LOW);
    let x = x.at_most(L::splat(1.6)).at_least(L::splat(-1.6));
    let turns = half_turns * L::splat(0.5);
    let sign = L::splat(0.25) - (turns - round(turns)).abs().at_most(L::splat(1.0));

    let sin = [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0];
    let cos = [1.0, -0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0, 1.0 / 479_001_600.0];
    ((x * polynomial(x * x, sin)).flip_by(sign), polynomial(x * x, cos).flip_by(sign))
}

/// The angle of the point `(x, y)`, in `-PI..=PI` and within 4e-7. It is 0 at the origin.
#[inline(always)]
pub fn atan2<L: Lanes>(y: L, x: L) -> L {
    let (zero, one) = (L::splat(0.0), L::splat(1.0));
    let (small, large) = (x.abs().at_most(y.abs()), x.abs().at_least(y.abs()));
    let ratio = L::select(zero.less(large), small / large, zero);
    // Past 22.5 degrees, measure from the diagonal.
    let steep = L::splat(SQRT_2 - 1.0).less(ratio);
    let t = L::select(steep, (ratio - one) / (ratio + one), ratio);
    let series = [1.0, -1.0 / 3.0, 1.0 / 5.0, -1.0 / 7.0, 1.0 / 9.0, -1.0 / 11.0, 1.0 / 13.0, -1.0 / 15.0];
    let octant = t * polynomial(t * t, series) + L::select(steep, L::splat(FRAC_PI_4), zero);
    let quadrant = L::select(x.abs().less(y.abs()), L::splat(FRAC_PI_2) - octant, octant);
    L::select(x.less(zero), L::splat(PI) - quadrant, quadrant).flip_by(y.at_most(one))
}
