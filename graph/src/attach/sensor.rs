//! A sensor holds the ray of one `ground(point, range)`, and the last answer to it, in a character's state.
//!
//! It needs no pose, so a character that is only advanced feels the ground too.

use crate::Compiled;
use crate::words::{view, words};
use bytemuck::{Pod, Zeroable};
use std::mem::offset_of;
use throng_core::ground::{self, Hit, Ray};
use throng_simd::MinMax;

/// In world space. Flags are 0 or 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sensor {
    /// The ray goes from `range` over this point to as far under it.
    pub at: [f32; 3],
    pub range: f32,
    pub is_waiting: f32,
    pub is_hit: f32,
    /// The point that was hit, and the normal there.
    pub found: [f32; 3],
    pub facing: [f32; 3],
}

impl Sensor {
    pub(crate) const WORDS: usize = words::<Self>();
}

/// Where a sensor is, and what a save calls it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SensorPlace {
    pub address: usize,
    pub label: String,
}

impl SensorPlace {
    /// The addresses that each step writes: the point's, the range's and the flag's that it waits.
    pub(crate) fn inputs(&self) -> [usize; 3] {
        [offset_of!(Sensor, at), offset_of!(Sensor, range), offset_of!(Sensor, is_waiting)]
            .map(|bytes| self.address + bytes / size_of::<f32>())
    }
}

impl Compiled {
    /// How many rays a character's expressions have.
    pub fn sensors(&self) -> usize {
        self.layout.sensors.len()
    }

    /// Those of them that wait for an answer.
    pub fn sensor_rays<'a>(&'a self, character: usize, state: &'a [u32]) -> impl Iterator<Item = Ray> + 'a {
        self.layout.sensors.iter().enumerate().filter_map(move |(index, place)| {
            let Sensor { at: [x, y, z], range, is_waiting, .. } =
                *bytemuck::from_bytes(bytemuck::cast_slice(&state[place.address..][..Sensor::WORDS]));
            let (origin, length) = ([x, y + range.larger(0.0), z], 2.0 * range.larger(0.0));
            let is_sound = origin[1].is_finite() && length.is_finite();
            (is_waiting != 0.0 && is_sound).then(|| ground::sensor_ray(origin, length, character, index))
        })
    }

    /// Keeps the answer to the ray of the sensor with this index.
    pub fn answer_sensor(&self, state: &mut [u32], index: usize, ray: &Ray, hit: Option<Hit>) {
        let (sensor, plane) = (view::<Sensor>(state, self.layout.sensors[index].address), ground::plane_of(ray, hit));
        // Hosts differ in whether they flush denormals, so none may get in.
        let flushed = |vector: [f32; 3]| vector.map(|x| if x.abs() < f32::MIN_POSITIVE { 0.0 } else { x });
        (sensor.is_waiting, sensor.is_hit) = (0.0, f32::from(plane.is_some()));
        [sensor.found, sensor.facing] = plane.unwrap_or_default().map(flushed);
    }
}
