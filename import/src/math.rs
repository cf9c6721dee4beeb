//! Between the assets' plain arrays and the f64 types that importing computes in.

use glam::{DAffine3, DQuat, DVec3};
use throng_core::asset::Transform;
pub(crate) use throng_core::asset::rotation_and_scale;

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
