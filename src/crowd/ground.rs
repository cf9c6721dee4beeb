//! Answering the rays that controls and expressions send to the ground.

use super::Crowd;
use crate::{Error, Ground, Hit, Ray, Result};
use std::sync::Arc;
use throng_core::ground::sensor_of;
use throng_graph::Compiled;

/// The most rays that [`Crowd::cast_rays`] gives a ground at once.
const BLOCK: usize = 64;

impl Crowd {
    /// Has a ground answer rays while characters are evaluated, so that they stand on it in the same frame.
    ///
    /// It also answers the rays of expressions, as characters advance.
    pub fn set_ground(&mut self, ground: Arc<dyn Ground>) {
        self.ground = Some(ground);
    }

    /// Takes the ground away. Rays then wait in [`Crowd::rays`], as in a new crowd.
    pub fn take_ground(&mut self) -> Option<Arc<dyn Ground>> {
        self.ground.take()
    }

    /// The rays that were left unanswered for want of a ground: the latest one of each foot and each expression.
    pub fn rays(&self) -> impl Iterator<Item = Ray> {
        self.roster.living().flat_map(|id| self.rays_of(id.index()))
    }

    /// The waiting rays of one character's controls and expressions.
    fn rays_of(&self, index: usize) -> impl Iterator<Item = Ray> {
        let (compiled, (words, lines)) = (&self.graph.compiled, self.place_ranges(index));
        compiled.program().rays(index, &self.memory[lines]).chain(compiled.sensor_rays(index, &self.states[words]))
    }

    /// Answers some of the [rays](Crowd::rays), one hit or miss each, for the frames that follow.
    ///
    /// Answers for characters that have since been despawned are dropped. If a ray is refused, none is answered.
    pub fn answer_rays(&mut self, rays: &[Ray], hits: &[Option<Hit>]) -> Result<()> {
        if rays.len() != hits.len() {
            return Err(Error::argument(format!("there are {} rays, but {} answers", rays.len(), hits.len())));
        }
        let compiled = &self.graph.compiled;
        for (index, ray) in rays.iter().enumerate() {
            if sensor_of(ray).is_none_or(|sensor| sensor >= compiled.sensors()) {
                compiled.program().check_ray(ray).map_err(|error| error.within(format_args!("ray {index}")))?;
            }
        }
        self.keep_answers(rays, hits);
        Ok(())
    }

    /// Answers all the [rays](Crowd::rays) from a ground that is only borrowed, on the calling thread.
    pub fn cast_rays(&mut self, ground: &dyn Ground) {
        let mut rays = [Ray::new([0.0; 3], [0.0; 3], 0.0); BLOCK];
        let (places, mut index) = (self.roster.generations.len(), 0);
        while index < places {
            let mut count = 0;
            // A character whose rays do not all fit is met again, with those that still wait.
            while index < places && count < BLOCK {
                if super::CharacterId::at(index, self.roster.generations[index]).is_some() {
                    let own = self.rays_of(index);
                    count += rays[count..].iter_mut().zip(own).map(|(slot, ray)| *slot = ray).count();
                }
                index += usize::from(count < BLOCK);
            }
            if count > 0 {
                let mut hits = [None; BLOCK];
                ground.cast(&rays[..count], &mut hits[..count]);
                self.keep_answers(&rays[..count], &hits[..count]);
            }
        }
    }

    /// A place without a character may take an answer, since spawning clears it.
    fn keep_answers(&mut self, rays: &[Ray], hits: &[Option<Hit>]) {
        for (ray, &hit) in rays.iter().zip(hits) {
            if let Some(place) = ray.character.filter(|&place| place < self.roster.generations.len()) {
                let (compiled, (words, lines)) = (&self.graph.compiled, self.place_ranges(place));
                match sensor_of(ray) {
                    Some(sensor) => compiled.answer_sensor(&mut self.states[words], sensor, ray, hit),
                    None => compiled.program().answer(&mut self.memory[lines], ray, hit),
                }
            }
        }
    }
}

/// Has a ground answer what the expressions of some characters have just asked.
pub(super) fn sense<'a>(
    compiled: &Compiled,
    ground: &dyn Ground,
    states: impl Iterator<Item = (usize, &'a mut [u32])>,
) {
    let (mut states, mut rays, mut owners) =
        (states.peekable(), [Ray::new([0.0; 3], [0.0; 3], 0.0); BLOCK], [0; BLOCK]);
    while states.peek().is_some() {
        let mut group: [_; BLOCK] = std::array::from_fn(|_| states.next());
        // An answered ray waits no longer, so each round takes up where the last left off.
        loop {
            let waiting =
                group.iter().flatten().enumerate().flat_map(|(owner, (index, state))| {
                    compiled.sensor_rays(*index, state).map(move |ray| (ray, owner))
                });
            let count = (0..BLOCK).zip(waiting).map(|(slot, found)| (rays[slot], owners[slot]) = found).count();
            if count == 0 {
                break;
            }
            let mut hits = [None; BLOCK];
            ground.cast(&rays[..count], &mut hits[..count]);
            for ((ray, owner), hit) in rays[..count].iter().zip(owners).zip(hits) {
                if let (Some((_, state)), Some(sensor)) = (&mut group[owner], sensor_of(ray)) {
                    compiled.answer_sensor(state, sensor, ray, hit);
                }
            }
        }
    }
}
