//! Exact values, each with a bound on how far the engine may be from it.
//!
//! Bounds start from the errors that baking documents, and each operation carries them forward. Where the answer is
//! ill-conditioned (at a step or a wrap, or between rotations half a turn apart) they grow large by themselves.

use glam::{DQuat, DVec4};

/// What a few f32 operations lose, relative to the size of their values.
pub const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// A number, vector or quaternion, padded with zeros.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: DVec4,
    /// A Euclidean distance. Between quaternions that is half the angle in radians.
    pub error: f64,
}

pub fn padded<const N: usize>(values: [f32; N]) -> DVec4 {
    let mut all = [0.0; 4];
    all[..N].copy_from_slice(&values.map(f64::from));
    all.into()
}

/// The distance between two rotations, whatever their signs.
pub fn apart(a: DVec4, b: DVec4) -> f64 {
    if a.dot(b) < 0.0 { a.distance(-b) } else { a.distance(b) }
}

impl Estimate {
    /// A value that may be off by `error`, and then is rounded.
    pub fn new(value: DVec4, error: f64) -> Self {
        Self { value, error: error + ROUNDING * value.length() }
    }

    pub fn of<const N: usize>(values: [f32; N]) -> Self {
        Self::new(padded(values), 0.0)
    }

    pub fn quat(self) -> DQuat {
        DQuat::from_vec4(self.value).normalize()
    }

    /// The largest component's size.
    pub fn size(self) -> f64 {
        self.value.abs().max_element()
    }

    pub fn distance<const N: usize>(self, found: [f32; N]) -> f64 {
        if N == 4 { apart(self.value, padded(found)) } else { self.value.distance(padded(found)) }
    }

    pub fn sum(terms: &[(f64, Self)]) -> Self {
        // The rounding of a weight counts against the whole of its term, however light that is.
        let error = terms.iter().map(|(weight, term)| weight.abs() * term.error + ROUNDING * term.size()).sum();
        Self::new(terms.iter().map(|(weight, term)| *weight * term.value).sum(), error)
    }

    /// The normalised sum of rotations, with signs matched to the heaviest.
    pub fn nlerp(terms: &[(f64, Self)]) -> Self {
        let around = |pivot: &Self| {
            let matched = |&(weight, term): &(f64, Self)| {
                let dot = term.value.dot(pivot.value);
                let either_sign = if dot.abs() <= term.error + pivot.error { 2.0 } else { 0.0 };
                (weight, Self { value: term.value * dot.signum(), error: term.error + either_sign })
            };
            let sum = Self::sum(&terms.iter().map(matched).collect::<Vec<_>>());
            Self::new(sum.value.normalize(), sum.error / sum.value.length())
        };
        // Of weights that differ only by rounding, any may count as the heaviest.
        let most = terms.iter().map(|term| term.0).fold(0.0, f64::max);
        let answers = terms.iter().filter(|term| term.0 >= most - ROUNDING).map(|term| around(&term.1));
        answers.reduce(|a, b| Self { error: a.error.max(b.error + apart(a.value, b.value)), ..a }).unwrap()
    }

    /// The product of two rotations.
    pub fn turn(self, other: Self) -> Self {
        Self::new((self.quat() * other.quat()).into(), self.error + other.error)
    }

    pub fn inverse_turn(self) -> Self {
        Self { value: self.quat().conjugate().into(), ..self }
    }

    /// The product of two scales.
    pub fn scale(self, other: Self) -> Self {
        Self::new(self.value * other.value, self.error * other.size() + other.error * self.size())
    }

    pub fn inverse_scale(self) -> Self {
        let value = self.value.truncate().recip();
        Self::new(value.extend(0.0), self.error * value.abs().max_element().powi(2))
    }
}
