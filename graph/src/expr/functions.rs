//! The operators and pure functions. A call takes the first row that fits it.
//!
//! Bodies are given finite values and may return anything: the caller makes the result finite.

use super::math::{self, stored};
use super::signature::{Body, Function, Shape};
use glam::{DQuat, DVec3};
use throng_simd::MinMax;

/// What a body sees of each [`Shape`].
mod seen {
    pub type Bool = bool;
    pub type Int = f64;
    pub type Float = f64;
    pub type Number = f64;
    pub type Vec3 = glam::DVec3;
    pub type Quat = glam::DQuat;
}

/// A row whose body is written over typed arguments.
macro_rules! pure {
    ($name:literal ($($argument:ident: $shape:ident),*) -> $result:ident = $body:expr) => {
        row($name, &[$(Shape::$shape),*], Shape::$result, Body::Pure(|registers, _| {
            let mut unread = &*registers;
            $(let $argument = <seen::$shape>::take(&mut unread);)*
            <seen::$result>::put($body, registers);
        }))
    };
}

/// The same for two scalars and a scalar result.
macro_rules! binary {
    ($name:literal ($a:ident, $b:ident: $shape:ident) -> $result:ident = $body:expr) => {
        row($name, &[Shape::$shape; 2], Shape::$result, Body::Binary(|$a, $b| f64::from($body)))
    };
}

#[rustfmt::skip]
pub static FUNCTIONS: &[Function] = &[
    binary!("+" (a, b: Number) -> Number = a + b),
    pure!("+" (a: Vec3, b: Vec3) -> Vec3 = a + b),
    pure!("+" (a: Number) -> Number = a),
    binary!("-" (a, b: Number) -> Number = a - b),
    pure!("-" (a: Vec3, b: Vec3) -> Vec3 = a - b),
    pure!("-" (a: Number) -> Number = -a),
    pure!("-" (a: Vec3) -> Vec3 = -a),
    binary!("*" (a, b: Number) -> Number = a * b),
    pure!("*" (a: Vec3, b: Float) -> Vec3 = a * b),
    pure!("*" (a: Float, b: Vec3) -> Vec3 = a * b),
    pure!("*" (a: Vec3, b: Vec3) -> Vec3 = a * b),
    pure!("*" (a: Quat, b: Vec3) -> Vec3 = a * b),
    pure!("*" (a: Quat, b: Quat) -> Quat = a * b),
    binary!("/" (a, b: Float) -> Float = math::divide(a, b)),
    pure!("/" (a: Vec3, b: Float) -> Vec3 = a.map(|a| math::divide(a, b))),
    pure!("/" (a: Vec3, b: Vec3) -> Vec3 = DVec3::from_array([0, 1, 2].map(|axis| math::divide(a[axis], b[axis])))),
    binary!("%" (a, b: Number) -> Number = math::modulo(a, b)),

    binary!("<" (a, b: Float) -> Bool = stored(a) < stored(b)),
    binary!("<=" (a, b: Float) -> Bool = stored(a) <= stored(b)),
    binary!(">" (a, b: Float) -> Bool = stored(a) > stored(b)),
    binary!(">=" (a, b: Float) -> Bool = stored(a) >= stored(b)),
    binary!("==" (a, b: Float) -> Bool = stored(a) == stored(b)),
    pure!("==" (a: Vec3, b: Vec3) -> Bool = a.as_vec3() == b.as_vec3()),
    binary!("!=" (a, b: Float) -> Bool = stored(a) != stored(b)),
    pure!("!=" (a: Vec3, b: Vec3) -> Bool = a.as_vec3() != b.as_vec3()),
    binary!("and" (a, b: Bool) -> Bool = (a != 0.0) & (b != 0.0)),
    binary!("or" (a, b: Bool) -> Bool = (a != 0.0) | (b != 0.0)),
    pure!("not" (a: Bool) -> Bool = !a),
    row("if", &[Shape::Bool, Shape::Any, Shape::Any], Shape::Any, Body::Pure(choose)),
    row("table", &[Shape::Float, Shape::List(&Shape::Any)], Shape::Any, Body::Pure(table)),
    row("nearest", &[Shape::Vec3, Shape::List(&Shape::Vec3)], Shape::Int, Body::Pure(nearest)),

    pure!("abs" (x: Number) -> Number = x.abs()),
    pure!("abs" (v: Vec3) -> Vec3 = v.abs()),
    pure!("sign" (x: Float) -> Int = f64::from(x > 0.0) - f64::from(x < 0.0)),
    pure!("floor" (x: Float) -> Int = x.floor()),
    pure!("ceil" (x: Float) -> Int = x.ceil()),
    pure!("round" (x: Float) -> Int = x.round()),
    pure!("sqrt" (x: Float) -> Float = x.sqrt()),
    binary!("pow" (x, power: Float) -> Float = libm::pow(x, power)),
    binary!("min" (a, b: Number) -> Number = a.smaller(b)),
    pure!("min" (a: Vec3, b: Vec3) -> Vec3 = a.min(b)),
    binary!("max" (a, b: Number) -> Number = a.larger(b)),
    pure!("max" (a: Vec3, b: Vec3) -> Vec3 = a.max(b)),
    pure!("clamp" (x: Number, low: Number, high: Number) -> Number = math::clamp(x, low, high)),
    pure!("clamp" (v: Vec3, low: Float, high: Float) -> Vec3 = v.map(|x| math::clamp(x, low, high))),
    pure!("clamp" (v: Vec3, low: Vec3, high: Vec3) -> Vec3 = v.max(low).min(high)),
    pure!("lerp" (a: Float, b: Float, t: Float) -> Float = math::lerp(a, b, t)),
    pure!("lerp" (a: Vec3, b: Vec3, t: Float) -> Vec3 = a * (1.0 - t) + b * t),
    pure!("lerp" (a: Quat, b: Quat, t: Float) -> Quat = math::slerp(a, b, t)),
    pure!("remap" (x: Float, a: Float, b: Float, c: Float, d: Float) -> Float = {
        math::lerp(c, d, math::progress(x, a, b))
    }),
    pure!("ease" (t: Float) -> Float = math::smoothstep(t)),
    binary!("ease" (t, power: Float) -> Float = math::ease(t, power)),
    pure!("tri" (cycles: Float) -> Float = 1.0 - 4.0 * math::wrap(cycles - 0.25, 1.0).abs()),

    pure!("sin" (degrees: Float) -> Float = math::sin_cos(degrees).0),
    pure!("cos" (degrees: Float) -> Float = math::sin_cos(degrees).1),
    pure!("tan" (degrees: Float) -> Float = { let (sin, cos) = math::sin_cos(degrees); math::divide(sin, cos) }),
    pure!("asin" (x: Float) -> Float = math::asin(x)),
    pure!("acos" (x: Float) -> Float = 90.0 - math::asin(x)),
    binary!("atan2" (y, x: Float) -> Float = math::atan2(y, x)),
    pure!("wrap" (degrees: Float) -> Float = math::wrap(degrees, 360.0)),

    row("vec3", &[Shape::Float; 3], Shape::Vec3, Body::Gather),
    pure!(".x" (v: Vec3) -> Float = v.x),
    pure!(".y" (v: Vec3) -> Float = v.y),
    pure!(".z" (v: Vec3) -> Float = v.z),
    pure!("len" (v: Vec3) -> Float = v.length()),
    pure!("dot" (a: Vec3, b: Vec3) -> Float = a.dot(b)),
    pure!("cross" (a: Vec3, b: Vec3) -> Vec3 = a.cross(b)),
    pure!("normalize" (v: Vec3) -> Vec3 = v.normalize_or_zero()),
    pure!("angle" (a: Vec3, b: Vec3) -> Float = math::atan2(a.cross(b).length(), a.dot(b))),
    pure!("local" (v: Vec3, frame: Quat) -> Vec3 = frame.conjugate() * v),
    pure!("heading" (v: Vec3, frame: Quat) -> Float = heading(frame.conjugate() * v)),

    pure!("quat" (x: Float, y: Float, z: Float, w: Float) -> Quat = math::rotation(&[x, y, z, w])),
    pure!(".x" (q: Quat) -> Float = q.x),
    pure!(".y" (q: Quat) -> Float = q.y),
    pure!(".z" (q: Quat) -> Float = q.z),
    pure!(".w" (q: Quat) -> Float = q.w),
    pure!("euler" (x: Float, y: Float, z: Float) -> Quat = math::euler(DVec3::new(x, y, z))),
    pure!("euler" (degrees: Vec3) -> Quat = math::euler(degrees)),
    pure!("angles" (q: Quat) -> Vec3 = math::angles(q)),
    pure!("axis_angle" (axis: Vec3, degrees: Float) -> Quat = math::axis_angle(axis, degrees)),
    pure!("inverse" (q: Quat) -> Quat = q.conjugate()),
    pure!("angle" (a: Quat, b: Quat) -> Float = math::turn_between(a, b).1),
];

const fn row(name: &'static str, parameters: &'static [Shape], result: Shape, body: Body) -> Function {
    Function { name, parameters, result, body }
}

fn choose(registers: &mut [f64], width: usize) {
    pick(registers, width, usize::from(registers[0] == 0.0));
}

fn table(registers: &mut [f64], width: usize) {
    let last = (registers.len() - 1) / width - 1;
    pick(registers, width, (stored(registers[0]) as usize).min(last));
}

/// Moves one of the values that follow the first register to the start.
fn pick(registers: &mut [f64], width: usize, index: usize) {
    for component in 0..width {
        registers[component] = registers[1 + index * width + component];
    }
}

fn nearest(registers: &mut [f64], _: usize) {
    let direction = DVec3::from_slice(registers);
    let alignments =
        registers[3..].chunks_exact(3).map(|item| DVec3::from_slice(item).normalize_or_zero().dot(direction));
    let best = alignments.enumerate().reduce(|best, next| if next.1 > best.1 { next } else { best });
    registers[0] = best.map_or(0.0, |(index, _)| index as f64);
}

fn heading(local: DVec3) -> f64 {
    // Turning a vertical vector into the frame leaves rounding in x and z, which has no direction.
    let is_vertical = local.x.abs().larger(local.z.abs()) <= 1e-6 * local.y.abs();
    if is_vertical { 0.0 } else { math::atan2(-local.x, local.z) }
}

/// A value as it lies in registers.
trait Components {
    fn take(unread: &mut &[f64]) -> Self;
    fn put(self, registers: &mut [f64]);
}

impl Components for f64 {
    #[inline(always)]
    fn take(unread: &mut &[f64]) -> Self {
        let first = unread[0];
        *unread = &unread[1..];
        first
    }

    #[inline(always)]
    fn put(self, registers: &mut [f64]) {
        registers[0] = self;
    }
}

impl Components for bool {
    #[inline(always)]
    fn take(unread: &mut &[f64]) -> Self {
        f64::take(unread) != 0.0
    }

    #[inline(always)]
    fn put(self, registers: &mut [f64]) {
        registers[0] = self.into();
    }
}

impl Components for DVec3 {
    #[inline(always)]
    fn take(unread: &mut &[f64]) -> Self {
        Self::from_array(std::array::from_fn(|_| f64::take(unread)))
    }

    #[inline(always)]
    fn put(self, registers: &mut [f64]) {
        self.write_to_slice(registers);
    }
}

impl Components for DQuat {
    #[inline(always)]
    fn take(unread: &mut &[f64]) -> Self {
        math::rotation(&std::array::from_fn::<_, 4, _>(|_| f64::take(unread)))
    }

    #[inline(always)]
    fn put(self, registers: &mut [f64]) {
        self.write_to_slice(registers);
    }
}
