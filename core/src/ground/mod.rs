//! Rays to the host's ground, and two grounds for simple worlds.

mod height_field;
mod plane;

pub use height_field::HeightField;
pub use plane::GroundPlane;

use throng_simd::Vec3;

/// A question for the ground, in world space. Its numbers are finite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts.
    pub origin: [f32; 3],
    /// Of unit length.
    pub direction: [f32; 3],
    /// Metres.
    pub length: f32,
    /// The index of the character that asks, whose own body it should not hit. A ray of the host's has none.
    pub character: Option<usize>,
    /// The joint that it is for, as an index into the skeleton. An expression's ray has none.
    pub joint: Option<usize>,
    /// Which of the program's probes, or of the graph's sensors, waits for the answer, if it was listed.
    #[doc(hidden)]
    pub probe: usize,
}

impl Ray {
    /// A ray of the host's own, which is no character's.
    pub const fn new(origin: [f32; 3], direction: [f32; 3], length: f32) -> Self {
        Self { origin, direction, length, character: None, joint: None, probe: usize::MAX }
    }

    /// The point so many metres along it.
    pub fn at(&self, distance: f32) -> [f32; 3] {
        [0, 1, 2].map(|axis| self.origin[axis] + self.direction[axis] * distance)
    }
}

/// The ray straight down of the graph's sensor with this index.
pub fn sensor_ray(origin: [f32; 3], length: f32, character: usize, sensor: usize) -> Ray {
    Ray { character: Some(character), probe: sensor, ..Ray::new(origin, [0.0, -1.0, 0.0], length) }
}

/// The index of the sensor that a ray is for, unless it is a joint's.
pub fn sensor_of(ray: &Ray) -> Option<usize> {
    ray.joint.is_none().then_some(ray.probe)
}

/// The point that was hit and a unit normal that faces the ray, unless the answer counts as a miss.
pub fn plane_of(ray: &Ray, hit: Option<Hit>) -> Option<[[f32; 3]; 2]> {
    let hit = hit.filter(|hit| (0.0..=ray.length).contains(&hit.distance))?;
    let (point, normal) = (ray.at(hit.distance), Vec3::from(hit.normal).normalize());
    let normal = normal * -normal.dot(ray.direction.into()).signum();
    let is_sound = point.iter().all(|value| value.is_finite()) && normal.dot(normal) > 0.5;
    (is_sound && normal.length().is_finite()).then_some([point, normal.to_array()])
}

/// Where a ray meets the ground. One that is off the ray, is not finite or has no normal counts as a miss.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Metres from the ray's origin.
    pub distance: f32,
    /// In world space. It may have any length, and face either way.
    pub normal: [f32; 3],
}

impl Hit {
    /// A hit so many metres along its ray.
    pub const fn new(distance: f32, normal: [f32; 3]) -> Self {
        Self { distance, normal }
    }
}

/// What characters stand on. A closure from a `&Ray` to an `Option<Hit>` is one.
pub trait Ground: Send + Sync {
    /// Answers a block of rays. There are as many `hits`, which start as `None`.
    ///
    /// Several threads may call it at once. Results stay the same on any number of them if an answer depends on its
    /// ray alone.
    fn cast(&self, rays: &[Ray], hits: &mut [Option<Hit>]);
}

impl<F: Fn(&Ray) -> Option<Hit> + Send + Sync> Ground for F {
    fn cast(&self, rays: &[Ray], hits: &mut [Option<Hit>]) {
        hits.iter_mut().zip(rays).for_each(|(hit, ray)| *hit = self(ray));
    }
}
