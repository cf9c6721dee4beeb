//! The rays that wait in a character's pose memory, for a host that answers them between frames.

use super::Program;
use crate::control::probe::{FLOATS, Probe};
use crate::ground::{Hit, Ray};
use crate::{Error, Result};
use throng_simd::Line;

impl Program {
    /// The rays in one character's pose memory that wait for an answer.
    pub fn rays<'a>(&'a self, character: usize, memory: &'a [Line]) -> impl Iterator<Item = Ray> + 'a {
        let floats: &[f32] = bytemuck::cast_slice(memory);
        self.probes.iter().enumerate().filter(|(_, place)| floats[place.control] != 0.0).filter_map(
            move |(index, place)| {
                bytemuck::cast_slice::<_, Probe<f32>>(&floats[place.first..][..FLOATS])[0].ray(
                    character,
                    place.joint,
                    index,
                )
            },
        )
    }

    /// Checks that a ray is one that [`Program::rays`] can have given.
    pub fn check_ray(&self, ray: &Ray) -> Result<()> {
        let is_own = self.probes.get(ray.probe).is_some_and(|place| Some(place.joint) == ray.joint);
        is_own.then_some(()).ok_or_else(|| Error::argument("it is not one that this crowd listed"))
    }

    /// Keeps the answer to a checked ray in its character's pose memory.
    pub fn answer(&self, memory: &mut [Line], ray: &Ray, hit: Option<Hit>) {
        let floats: &mut [f32] = bytemuck::cast_slice_mut(memory);
        Probe::among(&mut floats[self.probes[ray.probe].first..][..FLOATS], 0).answer(ray, hit);
    }
}
