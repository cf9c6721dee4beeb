//! Model and skinning matrices, as products of matrices.

use super::{Joint, ROUNDING};
use glam::{DAffine3, DVec3};
use throng::Matrix3x4;
use throng::asset::{Skeleton, Skin};

/// A matrix, and how far the engine may be from it.
#[derive(Clone, Copy, Debug)]
pub struct Matrix {
    pub value: DAffine3,
    /// No unit vector comes out longer than this.
    pub stretch: f64,
    /// Of the image of any unit vector, and of the origin.
    pub axis_error: f64,
    pub origin_error: f64,
}

impl Matrix {
    fn exact(value: DAffine3) -> Self {
        Self { value, stretch: frobenius(value), axis_error: 0.0, origin_error: 0.0 }
    }

    fn of(joint: &Joint) -> Self {
        let (stretch, origin_error) = (joint.scale.size(), joint.translation.error);
        let axis_error = 2.0 * joint.rotation.error * stretch + joint.scale.error;
        Self { value: joint.matrix(), stretch, axis_error, origin_error }
    }

    fn times(&self, inner: &Self) -> Self {
        let (value, own_error) = (self.value * inner.value, self.axis_error + ROUNDING * self.stretch);
        let moved = own_error * inner.value.translation.length() + self.stretch * inner.origin_error;
        Self {
            value,
            stretch: frobenius(value).min(self.stretch * inner.stretch),
            axis_error: own_error * inner.stretch + self.stretch * inner.axis_error,
            origin_error: self.origin_error + moved + ROUNDING * value.translation.length(),
        }
    }
}

fn frobenius(matrix: DAffine3) -> f64 {
    matrix.matrix3.to_cols_array().iter().map(|x| x * x).sum::<f64>().sqrt()
}

pub fn affine(matrix: &Matrix3x4) -> DAffine3 {
    let column = |k: usize| DVec3::from([k, 4 + k, 8 + k].map(|index| f64::from(matrix.0[index])));
    DAffine3::from_cols(column(0), column(1), column(2), column(3))
}

pub fn model(skeleton: &Skeleton, local: &[Joint]) -> Vec<Matrix> {
    fn of(joint: usize, skeleton: &Skeleton, local: &[Joint], known: &mut [Option<Matrix>]) -> Matrix {
        if known[joint].is_none() {
            let own = Matrix::of(&local[joint]);
            let parent = skeleton.joints()[joint].parent;
            known[joint] = Some(parent.map_or(own, |parent| of(parent, skeleton, local, known).times(&own)));
        }
        known[joint].unwrap()
    }
    let mut known = vec![None; local.len()];
    (0..local.len()).map(|joint| of(joint, skeleton, local, &mut known)).collect()
}

pub fn skinning(skin: &Skin, model: &[Matrix]) -> Vec<Matrix> {
    let pairs = skin.joints.iter().zip(&skin.inverse_binds);
    pairs.map(|(&joint, inverse_bind)| model[joint].times(&Matrix::exact(affine(inverse_bind)))).collect()
}
