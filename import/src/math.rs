//! Between the assets' plain arrays and the f64 types that importing computes in.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use throng_core::asset::Transform;

pub(crate) fn vector(floats: [f32; 3]) -> DVec3 {
    floats.map(f64::from).into()
}

/// Not normalised, so that it serves for a spline's tangents too.
pub(crate) fn quat(xyzw: [f32; 4]) -> DQuat {
    DQuat::from_array(xyzw.map(f64::from))
}

pub(crate) fn floats(vector: DVec3) -> [f32; 3] {
    vector.as_vec3().to_array()
}

pub(crate) fn xyzw(rotation: DQuat) -> [f32; 4] {
    rotation.to_array().map(|component| component as f32)
}

/// The rotation and scale nearest a matrix, which may mirror or have axes of zero length.
pub(crate) fn rotation_and_scale(matrix: DMat3) -> (DQuat, DVec3) {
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

pub(crate) fn rotation_of(affine: DAffine3) -> DQuat {
    rotation_and_scale(affine.matrix3).0
}

/// The least turn from one direction to another, or none if either has no length.
pub(crate) fn swing(from: DVec3, to: DVec3) -> DQuat {
    let directions = from.try_normalize().zip(to.try_normalize());
    directions.map_or(DQuat::IDENTITY, |(from, to)| DQuat::from_rotation_arc(from, to))
}

/// The value that a share of `values` lies below, or 0 if there are none.
pub(crate) fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let place = (share * values.len() as f64) as usize;
    if place < values.len() { *values.select_nth_unstable_by(place, f64::total_cmp).1 } else { 0.0 }
}

/// The transform nearest a matrix. Shear is lost.
pub(crate) fn decompose(affine: DAffine3) -> Transform {
    let (rotation, scale) = rotation_and_scale(affine.matrix3);
    Transform { translation: floats(affine.translation), rotation: xyzw(rotation), scale: floats(scale) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mirrored_and_flattened_matrices_decompose_to_themselves() {
        let rotation = DQuat::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 2.0);
        for index in 0..27 {
            let scale = [1, 3, 9].map(|digit| [-2.0, 0.0, 3.0][index / digit % 3]);
            let affine = DAffine3::from_scale_rotation_translation(scale.into(), rotation, DVec3::X);
            assert!(decompose(affine).to_affine().abs_diff_eq(affine, 1e-5), "{scale:?}");
        }
    }
}
