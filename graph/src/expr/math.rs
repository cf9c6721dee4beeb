//! The arithmetic behind the functions: total, in degrees, and the same bits on every processor.

use glam::{DQuat, DVec3};
use throng_simd::{MinMax, trig};

/// The nearest value that is safe to keep: NaN and what an `f32` holds only as a denormal are 0, and overflow stops
/// at the largest `f32`. Products of several such values cannot overflow an `f64`.
#[inline(always)]
pub fn finite(x: f64) -> f64 {
    // One branch that is almost never taken, which unlike a clamp adds nothing to the wait for the value.
    let size = |x: f64| x.to_bits() << 1;
    let is_zero_or_normal = size(x).wrapping_sub(1) >= size(f32::MIN_POSITIVE.into()) - 1;
    if is_zero_or_normal & (size(x) <= size(f32::MAX.into())) { x } else { mended(x) }
}

/// A word of state, or the nearest value that is finite.
#[inline(always)]
pub fn finite_word(x: f32) -> f32 {
    if x.is_finite() { x } else { mended(x.into()) as f32 }
}

#[cold]
#[inline(never)]
fn mended(x: f64) -> f64 {
    let largest = f64::from(f32::MAX);
    if x.abs() >= f64::from(f32::MIN_POSITIVE) { x.clamp(-largest, largest) } else { 0.0 }
}

/// Rounds as state does, so that a parameter set to 0.1 equals the literal `0.1`.
#[inline(always)]
pub fn stored(x: f64) -> f32 {
    x as f32
}

pub fn same(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(&a, &b)| stored(a) == stored(b))
}

pub fn divide(a: f64, b: f64) -> f64 {
    if b == 0.0 { 0.0 } else { a / b }
}

/// The remainder with the sign of `period`, or 0 if that is 0.
pub fn modulo(x: f64, period: f64) -> f64 {
    if period == 0.0 {
        return 0.0;
    }
    let rest = libm::fmod(x, period);
    if rest * period < 0.0 { rest + period } else { rest }
}

/// The value in `-period / 2..=period / 2` that is a whole number of periods from `x`. A period of 0 leaves `x`.
pub fn wrap(x: f64, period: f64) -> f64 {
    let half = period.abs() / 2.0;
    if x.abs() <= half || period == 0.0 { x } else { modulo(x + half, period.abs()) - half }
}

/// Unlike `f64::clamp` it takes bounds that cross; the upper one wins.
pub fn clamp(x: f64, low: f64, high: f64) -> f64 {
    x.larger(low).smaller(high)
}

/// Exact at both ends.
pub fn lerp(a: f64, b: f64, t: f64) -> f64 {
    a * (1.0 - t) + b * t
}

/// How far `x` is from `a` to `b`, in `0..=1`. If those are equal it is a step.
pub fn progress(x: f64, a: f64, b: f64) -> f64 {
    if a == b { f64::from(x >= a) } else { clamp((x - a) / (b - a), 0.0, 1.0) }
}

pub fn smoothstep(t: f64) -> f64 {
    let t = clamp(t, 0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

pub fn ease(t: f64, power: f64) -> f64 {
    let half = |t: f64| libm::pow(clamp(2.0 * t, 0.0, 1.0), power.larger(f64::EPSILON)) / 2.0;
    if t < 0.5 { half(t) } else { 1.0 - half(1.0 - t) }
}

/// Rounds without the library call that `f64::round` is on baseline x86-64. Ties go to even.
fn nearest_whole(x: f64) -> f64 {
    const NO_FRACTION: f64 = (1_u64 << 52) as f64;
    if x.abs() < NO_FRACTION { ((x.abs() + NO_FRACTION) - NO_FRACTION).copysign(x) } else { x }
}

/// Exact at right angles, and as precise after many turns as in the first.
pub fn sin_cos(degrees: f64) -> (f64, f64) {
    let turns = degrees / 360.0;
    let quarters = 4.0 * (turns - nearest_whole(turns));
    let quadrant = nearest_whole(quarters);
    let (sin, cos) = trig::sin_cos(finite((quarters - quadrant) * std::f64::consts::FRAC_PI_2) as f32);
    let (sin, cos) = (f64::from(sin), f64::from(cos));
    match quadrant as i32 & 3 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

pub fn atan2(y: f64, x: f64) -> f64 {
    let scale = x.abs().larger(y.abs());
    // Adding 0 drops the sign of a zero, which would make 180 into -180.
    let radians = trig::atan2(finite(divide(y, scale)) as f32 + 0.0, finite(divide(x, scale)) as f32);
    // Dividing by the same rounded pi makes right angles exact.
    f64::from(radians) / f64::from(std::f32::consts::PI) * 180.0
}

pub fn asin(x: f64) -> f64 {
    atan2(x, (1.0 - x * x).larger(0.0).sqrt())
}

/// The rotation that these components stand for. All zeros are no rotation.
pub fn rotation(components: &[f64]) -> DQuat {
    let quat = DQuat::from_slice(components);
    let length = quat.length();
    if length > 0.0 { quat / length } else { DQuat::IDENTITY }
}

pub fn axis_angle(axis: DVec3, degrees: f64) -> DQuat {
    let Some(axis) = axis.try_normalize() else { return DQuat::IDENTITY };
    let (sin, cos) = sin_cos(degrees / 2.0);
    rotation(&(axis * sin).extend(cos).to_array())
}

/// The axis and angle of the shorter turn from `a` to `b`, in the frame of `a`.
pub fn turn_between(a: DQuat, b: DQuat) -> (DVec3, f64) {
    let turn = a.conjugate() * b;
    let axis = if turn.w < 0.0 { -turn.xyz() } else { turn.xyz() };
    (axis, 2.0 * atan2(axis.length(), turn.w.abs()))
}

pub fn slerp(a: DQuat, b: DQuat, t: f64) -> DQuat {
    let (axis, degrees) = turn_between(a, b);
    a * axis_angle(axis, degrees * t)
}

/// Rolls about Z, then pitches about X, then yaws about Y, all fixed axes.
pub fn euler(degrees: DVec3) -> DQuat {
    axis_angle(DVec3::Y, degrees.y) * axis_angle(DVec3::X, degrees.x) * axis_angle(DVec3::Z, degrees.z)
}

/// The inverse of [`euler`].
pub fn angles(rotation: DQuat) -> DVec3 {
    let [left, up, forward] = DVec3::AXES.map(|axis| rotation * axis);
    let level = forward.with_y(0.0).length();
    let pitch = atan2(-forward.y, level);
    // Facing straight up or down, yaw and roll are one turn. Call it yaw.
    if level < 1e-5 {
        DVec3::new(pitch, atan2(-left.z, left.x), 0.0)
    } else {
        DVec3::new(pitch, atan2(forward.x, forward.z), atan2(left.y, up.y))
    }
}
