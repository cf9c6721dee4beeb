//! `min` and `max` that give the same bits everywhere.

/// The standard `min` and `max` may give either of `0.0` and `-0.0`, and x86 and ARM choose differently. These give
/// `other` for a tie. Like the standard ones, they give NaN only if both are.
pub trait MinMax {
    /// In place of `min`.
    fn smaller(self, other: Self) -> Self;

    /// In place of `max`.
    fn larger(self, other: Self) -> Self;
}

macro_rules! floats {
    ($($type:ty),+) => {
        $(impl MinMax for $type {
            #[inline(always)]
            fn smaller(self, other: Self) -> Self {
                if (self < other) | other.is_nan() { self } else { other }
            }

            #[inline(always)]
            fn larger(self, other: Self) -> Self {
                if (self > other) | other.is_nan() { self } else { other }
            }
        })+
    };
}
floats!(f32, f64);
