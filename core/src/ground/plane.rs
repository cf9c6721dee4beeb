//! A flat floor.

use super::{Ground, Hit, Ray};
use crate::{Error, Result};
use throng_simd::Vec3;

/// A floor without edges, at any height and tilt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroundPlane {
    /// Any point on it.
    pub point: [f32; 3],
    /// Its upward side, at any length.
    pub normal: [f32; 3],
}

impl GroundPlane {
    /// A level floor.
    pub const fn level(height: f32) -> Self {
        Self { point: [0.0, height, 0.0], normal: [0.0, 1.0, 0.0] }
    }

    /// Refuses one that no ray could hit.
    #[doc(hidden)]
    pub fn checked(self) -> Result<Self> {
        if self.normal == [0.0; 3] || !self.point.iter().chain(&self.normal).all(|number| number.is_finite()) {
            return Err(Error::argument("a plane needs a finite point, and a finite normal that is not zero"));
        }
        Ok(self)
    }
}

impl Ground for GroundPlane {
    fn cast(&self, rays: &[Ray], hits: &mut [Option<Hit>]) {
        let (point, normal) = (Vec3::from(self.point), Vec3::from(self.normal));
        for (hit, ray) in hits.iter_mut().zip(rays) {
            let distance = (point - ray.origin.into()).dot(normal) / normal.dot(ray.direction.into());
            *hit = (0.0..=ray.length).contains(&distance).then_some(Hit { distance, normal: self.normal });
        }
    }
}
