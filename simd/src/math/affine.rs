//! Affine transforms, one in each lane.

use crate::{Lanes, Quat, Vec3};
use std::ops::Mul;

/// A 3x4 matrix in each lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine<L> {
    /// The rows of the 3x3 part.
    pub rows: [Vec3<L>; 3],
    /// The last column.
    pub translation: Vec3<L>,
}

impl<L: Lanes> Affine<L> {
    /// Turns, then moves.
    #[inline(always)]
    pub fn rigid(rotation: Quat<L>, translation: Vec3<L>) -> Self {
        Self { rows: rotation.to_rows(), translation }
    }

    /// The same row-major matrix in every lane.
    #[inline(always)]
    pub fn splat(&[a, b, c, x, d, e, f, y, g, h, i, z]: &[f32; 12]) -> Self {
        let rows = [Vec3::splat([a, b, c]), Vec3::splat([d, e, f]), Vec3::splat([g, h, i])];
        Self { rows, translation: Vec3::splat([x, y, z]) }
    }

    /// This transform, applied after a scale along the axes.
    #[inline(always)]
    pub fn scaled(self, factors: Vec3<L>) -> Self {
        let [x, y, z] = self.rows;
        Self { rows: [x.scale(factors), y.scale(factors), z.scale(factors)], ..self }
    }

    /// Transforms a point.
    #[inline(always)]
    pub fn point(&self, point: Vec3<L>) -> Vec3<L> {
        Vec3::new(self.rows[0].dot(point), self.rows[1].dot(point), self.rows[2].dot(point)) + self.translation
    }

    /// The elements in row-major order.
    #[inline(always)]
    pub fn to_array(self) -> [L; 12] {
        let ([x, y, z], last) = (self.rows, self.translation);
        [x.x, x.y, x.z, last.x, y.x, y.y, y.z, last.y, z.x, z.y, z.z, last.z]
    }

    /// A row vector times the 3x3 part.
    #[inline(always)]
    fn combine_rows(&self, row: Vec3<L>) -> Vec3<L> {
        self.rows[0] * row.x + self.rows[1] * row.y + self.rows[2] * row.z
    }
}

impl<L: Lanes> From<[L; 12]> for Affine<L> {
    /// From the elements in row-major order.
    #[inline(always)]
    fn from([a, b, c, x, d, e, f, y, g, h, i, z]: [L; 12]) -> Self {
        Self { rows: [Vec3::new(a, b, c), Vec3::new(d, e, f), Vec3::new(g, h, i)], translation: Vec3::new(x, y, z) }
    }
}

impl<L: Lanes> Mul for Affine<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, inner: Self) -> Self {
        let [x, y, z] = self.rows;
        let rows = [inner.combine_rows(x), inner.combine_rows(y), inner.combine_rows(z)];
        Self { rows, translation: self.point(inner.translation) }
    }
}
