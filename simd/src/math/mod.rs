//! Vectors, quaternions and matrices with one [`Lanes`](crate::Lanes) value for each component.
//!
//! A lane is a joint or a character. The order of every sum is fixed here, since it decides the bits.

mod affine;
mod quat;
mod vec3;

pub use affine::Affine;
pub use quat::Quat;
pub use vec3::Vec3;

/// Implements what vectors and quaternions share: whatever treats each component alike.
macro_rules! componentwise {
    ($type:ident[$count:literal]: $($field:ident),+) => {
        impl<L: Lanes> $type<L> {
            /// From its components.
            #[inline(always)]
            pub fn new($($field: L),+) -> Self {
                Self { $($field),+ }
            }

            /// The same value in every lane.
            #[inline(always)]
            pub fn splat([$($field),+]: [f32; $count]) -> Self {
                Self { $($field: L::splat($field)),+ }
            }

            /// The components in order.
            #[inline(always)]
            pub fn to_array(self) -> [L; $count] {
                [$(self.$field),+]
            }

            /// `yes` where `mask` holds, and `no` elsewhere.
            #[inline(always)]
            pub fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
                Self { $($field: L::select(mask, yes.$field, no.$field)),+ }
            }

            /// From `self` at 0 to `other` at 1, along a straight line.
            #[inline(always)]
            pub fn lerp(self, other: Self, weight: L) -> Self {
                Self { $($field: self.$field.lerp(other.$field, weight)),+ }
            }

            /// The Euclidean length.
            #[inline(always)]
            pub fn length(self) -> L {
                self.dot(self).sqrt()
            }

            /// Scaled to unit length. The length must not be zero.
            #[inline(always)]
            pub fn normalize(self) -> Self {
                self * (L::splat(1.0) / self.length())
            }

            /// Scaled to unit length, or `fallback` where it is too short, too long or NaN.
            #[inline(always)]
            pub fn normalize_or(self, fallback: Self) -> Self {
                let scale = L::splat(1.0) / self.length();
                let unit = Self::select(L::splat(0.0).less(scale), self * scale, fallback);
                Self::select(scale.less(L::splat(1e15)), unit, fallback)
            }
        }

        impl<L: Lanes> From<[L; $count]> for $type<L> {
            #[inline(always)]
            fn from([$($field),+]: [L; $count]) -> Self {
                Self { $($field),+ }
            }
        }

        impl<L: Lanes> std::ops::Add for $type<L> {
            type Output = Self;

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self { $($field: self.$field + other.$field),+ }
            }
        }

        impl<L: Lanes> std::ops::Sub for $type<L> {
            type Output = Self;

            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self { $($field: self.$field - other.$field),+ }
            }
        }

        impl<L: Lanes> std::ops::Neg for $type<L> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self { $($field: -self.$field),+ }
            }
        }

        impl<L: Lanes> std::ops::Mul<L> for $type<L> {
            type Output = Self;

            #[inline(always)]
            fn mul(self, factor: L) -> Self {
                Self { $($field: self.$field * factor),+ }
            }
        }
    };
}
use componentwise;
