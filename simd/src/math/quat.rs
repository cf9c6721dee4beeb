//! Rotations, one in each lane.

use crate::{Lanes, Vec3, trig};
use std::ops::Mul;

/// A quaternion in each lane. Products are Hamilton's, as in glTF: `a * b` turns by `b` first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Quat<L> {
    pub x: L,
    pub y: L,
    pub z: L,
    pub w: L,
}

super::componentwise!(Quat[4]: x, y, z, w);

impl<L: Lanes> Quat<L> {
    /// No rotation.
    #[inline(always)]
    pub fn identity() -> Self {
        Self::splat([0.0, 0.0, 0.0, 1.0])
    }

    /// From the vector part and the scalar part.
    #[inline(always)]
    pub fn from_parts(vector: Vec3<L>, w: L) -> Self {
        Self::new(vector.x, vector.y, vector.z, w)
    }

    /// A turn about a unit `axis`.
    #[inline(always)]
    pub fn from_axis_angle(axis: Vec3<L>, radians: L) -> Self {
        let (sin, cos) = trig::sin_cos(radians * L::splat(0.5));
        Self::from_parts(axis * sin, cos)
    }

    /// The turn about a unit `axis` whose cosine and sine are in the ratio `cos : sin`. No turn if both are zero.
    #[inline(always)]
    pub fn from_axis_cos_sin(axis: Vec3<L>, cos: L, sin: L) -> Self {
        // The half angle's tangent is both sin / (r + cos) and (r - cos) / sin. Take the one that does not cancel.
        let long = (cos * cos + sin * sin).sqrt() + cos.abs();
        let obtuse = cos.less(L::splat(0.0));
        let (half_sin, half_cos) = (L::select(obtuse, long.flip_by(sin), sin), L::select(obtuse, sin.abs(), long));
        Self::from_parts(axis * half_sin, half_cos).normalize_or(Self::identity())
    }

    /// The shortest turn that points `from` along `to`. Neither need be of unit length; a zero gives no turn.
    #[inline(always)]
    pub fn from_arc(from: Vec3<L>, to: Vec3<L>) -> Self {
        let (one, to_squared) = (L::splat(1.0), to.dot(to));
        let per_size = one / (from.dot(from) * to_squared).sqrt();
        let (normal, cos) = (from.cross(to) * per_size, from.dot(to) * per_size);
        // Between nearly opposite vectors, rounding tilts the short normal toward them, and the turn would miss.
        let upright = normal - from * (normal.dot(from) * (to_squared * per_size * per_size));
        let sin_squared = upright.dot(upright);
        // The half angle's tangent is both sin / (1 + cos) and (1 - cos) / sin. Take the one that does not cancel.
        let obtuse = Self::select(
            sin_squared.less(L::splat(1e-12)),
            Self::from_parts(from.any_perpendicular(), L::splat(0.0)),
            Self::from_parts(upright * (one - cos), sin_squared),
        );
        let turn = Self::select(cos.less(L::splat(0.0)), obtuse, Self::from_parts(normal, one + cos));
        turn.normalize_or(Self::identity())
    }

    /// The vector part.
    #[inline(always)]
    pub fn vector(self) -> Vec3<L> {
        Vec3::new(self.x, self.y, self.z)
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        (self.x * other.x + self.y * other.y) + (self.z * other.z + self.w * other.w)
    }

    /// The inverse of a unit quaternion.
    #[inline(always)]
    pub fn conjugate(self) -> Self {
        Self::from_parts(-self.vector(), self.w)
    }

    /// Turns a vector by a unit quaternion.
    #[inline(always)]
    pub fn rotate(self, vector: Vec3<L>) -> Vec3<L> {
        let half = self.vector().cross(vector);
        let twice = half + half;
        vector + twice * self.w + self.vector().cross(twice)
    }

    /// Turns a unit quaternion toward another along the shorter arc, with `weight` in `0..=1`.
    #[inline(always)]
    pub fn nlerp(self, other: Self, weight: L) -> Self {
        // Taking the nearer of `other` and `-other` keeps the squared length of the sum at 0.5 or more.
        (self * (L::splat(1.0) - weight) + other * weight.flip_by(self.dot(other))).normalize()
    }

    /// The rows of a unit quaternion's matrix.
    #[inline(always)]
    pub fn to_rows(self) -> [Vec3<L>; 3] {
        let Self { x, y, z, w } = self;
        let (one, x2, y2, z2) = (L::splat(1.0), x + x, y + y, z + z);
        let (xx, yy, zz) = (x * x2, y * y2, z * z2);
        let (xy, yz, zx) = (x * y2, y * z2, z * x2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        let not_xx = one - xx;
        [
            Vec3::new(one - yy - zz, xy - wz, zx + wy),
            Vec3::new(xy + wz, not_xx - zz, yz - wx),
            Vec3::new(zx - wy, yz + wx, not_xx - yy),
        ]
    }

    /// What the signs of a scale do to the rotations below it: nothing if they agree, and otherwise the same as half a
    /// turn about the odd axis.
    #[inline(always)]
    pub fn of_scale_signs(scale: Vec3<L>) -> Self {
        let (x_y_differ, x_z_differ) =
            ((scale.x * scale.y).less(L::splat(0.0)), (scale.x * scale.z).less(L::splat(0.0)));
        Self::select(
            x_y_differ,
            Self::select(x_z_differ, Self::splat([1.0, 0.0, 0.0, 0.0]), Self::splat([0.0, 1.0, 0.0, 0.0])),
            Self::select(x_z_differ, Self::splat([0.0, 0.0, 1.0, 0.0]), Self::identity()),
        )
    }
}

impl<L: Lanes> Mul for Quat<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self, other);
        let vector = (b.vector() * a.w + a.vector() * b.w) + a.vector().cross(b.vector());
        Self::from_parts(vector, (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z))
    }
}
