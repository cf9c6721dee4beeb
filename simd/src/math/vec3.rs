//! Vectors, one in each lane.

use crate::Lanes;

/// A point or direction in each lane.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Vec3<L> {
    pub x: L,
    pub y: L,
    pub z: L,
}

super::componentwise!(Vec3[3]: x, y, z);

impl<L: Lanes> Vec3<L> {
    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The right-handed cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let (a, b) = (self, other);
        Self::new(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
    }

    /// The product of each pair of components.
    #[inline(always)]
    pub fn scale(self, factors: Self) -> Self {
        Self::new(self.x * factors.x, self.y * factors.y, self.z * factors.z)
    }

    /// The part at right angles to a unit `axis`.
    #[inline(always)]
    pub fn across(self, axis: Self) -> Self {
        self - axis * self.dot(axis)
    }

    /// Some vector at right angles to this one, of comparable length.
    #[inline(always)]
    pub fn any_perpendicular(self) -> Self {
        let zero = L::splat(0.0);
        Self::select(
            self.z.abs().less(self.x.abs()),
            Self::new(-self.y, self.x, zero),
            Self::new(zero, -self.z, self.y),
        )
    }
}
