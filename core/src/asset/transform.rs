//! The two forms of a joint's transform.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DMat3, DQuat, DVec3};

/// A joint's place in its parent's space: scaled, then turned, then moved.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    /// Metres.
    pub translation: [f32; 3],
    /// A unit quaternion, as x, y, z, w.
    pub rotation: [f32; 4],
    /// A factor for each axis.
    pub scale: [f32; 3],
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };

    /// Only moves.
    pub const fn from_translation(translation: [f32; 3]) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// Only turns.
    pub const fn from_rotation(rotation: [f32; 4]) -> Self {
        Self { rotation, ..Self::IDENTITY }
    }

    #[doc(hidden)]
    pub fn to_affine(&self) -> DAffine3 {
        let vector = |values: [f32; 3]| DVec3::from(values.map(f64::from));
        DAffine3::from_scale_rotation_translation(vector(self.scale), self.to_quat(), vector(self.translation))
    }

    #[doc(hidden)]
    pub fn to_quat(&self) -> DQuat {
        DQuat::from_array(self.rotation.map(f64::from)).normalize()
    }

    /// Its rotation, normalised in `f64`.
    #[doc(hidden)]
    pub fn unit_rotation(&self) -> [f32; 4] {
        self.to_quat().as_quat().to_array()
    }

    /// What the signs of its scale do to the rotations below it.
    pub(crate) fn sign_turn(&self) -> DQuat {
        DQuat::from_array(throng_simd::Quat::of_scale_signs(self.scale.into()).to_array().map(f64::from))
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The rotation and scale nearest a matrix, which may mirror or have axes of zero length.
#[doc(hidden)]
pub fn rotation_and_scale(matrix: DMat3) -> (DQuat, DVec3) {
    let mut columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    let mut scale = columns.map(DVec3::length);
    if matrix.determinant() < 0.0 {
        (columns[0], scale[0]) = (-columns[0], -scale[0]);
    }
    let first = (0..3).find(|&axis| scale[axis] != 0.0).unwrap_or(0);
    let (second, third) = ((first + 1) % 3, (first + 2) % 3);
    let mut axes = DVec3::AXES;
    axes[first] = columns[first].normalize_or(axes[first]);
    let across = |vector: DVec3| vector.reject_from_normalized(axes[first]).try_normalize();
    let beside = across(columns[second]).or(across(columns[third].cross(axes[first]))).or(across(axes[second]));
    axes[second] = beside.unwrap_or_else(|| axes[first].any_orthonormal_vector());
    axes[third] = axes[first].cross(axes[second]);
    (DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).normalize(), scale.into())
}

/// An affine matrix, row by row. Its last column is the translation.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Matrix3x4(pub [f32; 12]);

impl Matrix3x4 {
    /// Changes nothing.
    pub const IDENTITY: Self = Self([1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0]);

    /// The image of the X, Y or Z axis for 0, 1 or 2, and the translation for 3.
    ///
    /// # Panics
    /// If `index` is over 3.
    pub fn column(&self, index: usize) -> [f32; 3] {
        [self.0[index], self.0[4 + index], self.0[8 + index]]
    }

    /// The image of the origin.
    pub fn translation(&self) -> [f32; 3] {
        self.column(3)
    }

    #[doc(hidden)]
    pub fn from_affine(affine: DAffine3) -> Self {
        let columns = affine.to_cols_array_2d();
        Self(std::array::from_fn(|index| columns[index % 4][index / 4] as f32))
    }

    #[doc(hidden)]
    pub fn to_affine(&self) -> DAffine3 {
        DAffine3::from_cols_array_2d(&[0, 1, 2, 3].map(|index| self.column(index).map(f64::from)))
    }
}

impl Default for Matrix3x4 {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[cfg(feature = "mint")]
impl From<Matrix3x4> for mint::RowMatrix3x4<f32> {
    fn from(matrix: Matrix3x4) -> Self {
        matrix.0.into()
    }
}

#[cfg(feature = "mint")]
impl From<Matrix3x4> for mint::ColumnMatrix4<f32> {
    fn from(matrix: Matrix3x4) -> Self {
        let column = |index| {
            let [x, y, z] = matrix.column(index);
            [x, y, z, if index == 3 { 1.0 } else { 0.0 }]
        };
        [0, 1, 2, 3].map(column).into()
    }
}

/// Whether a quaternion is too short to say which way it turns. Scaling it up in `f32` could divide by zero.
pub(super) fn has_no_length(rotation: &[f32]) -> bool {
    rotation.iter().fold(true, |all, part| all & (part.abs() < 1e-6))
}

/// Whether a quaternion is of unit length, but for rounding.
pub fn is_unit(rotation: [f32; 4]) -> bool {
    (rotation.iter().map(|part| part * part).sum::<f32>() - 1.0).abs() <= 1e-3
}
