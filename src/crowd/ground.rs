//! Answering the rays that controls send to the ground.

use super::Crowd;
use crate::{Error, Ground, Hit, Ray, Result};
use std::sync::Arc;

/// The most rays that [`Crowd::cast_rays`] gives a ground at once.
const BLOCK: usize = 64;

impl Crowd {
    /// Has a ground answer rays while characters are evaluated, so that they stand on it in the same frame.
    pub fn set_ground(&mut self, ground: Arc<dyn Ground>) {
        self.ground = Some(ground);
    }

    /// Takes the ground away. Rays then wait in [`Crowd::rays`], as in a new crowd.
    pub fn take_ground(&mut self) -> Option<Arc<dyn Ground>> {
        self.ground.take()
    }

    /// The rays that evaluations without a ground have left unanswered: the latest one of each foot.
    pub fn rays(&self) -> impl Iterator<Item = Ray> {
        let program = self.graph.compiled.program();
        self.roster.living().flat_map(move |id| program.rays(id.index(), &self.memory[self.ranges(id.index()).1]))
    }

    /// Answers some of the [rays](Crowd::rays), one hit or miss each, for the evaluations that follow.
    ///
    /// Answers for characters that have since been despawned are dropped. If a ray is refused, none is answered.
    pub fn answer_rays(&mut self, rays: &[Ray], hits: &[Option<Hit>]) -> Result<()> {
        if rays.len() != hits.len() {
            return Err(Error::argument(format!("there are {} rays, but {} answers", rays.len(), hits.len())));
        }
        let program = self.graph.compiled.program();
        for (index, ray) in rays.iter().enumerate() {
            program.check_ray(ray).map_err(|error| error.within(format_args!("ray {index}")))?;
        }
        self.keep_answers(rays, hits);
        Ok(())
    }

    /// Answers all the [rays](Crowd::rays) from a ground that is only borrowed, on the calling thread.
    pub fn cast_rays(&mut self, ground: &dyn Ground) {
        let mut rays = [Ray::new([0.0; 3], [0.0; 3], 0.0); BLOCK];
        let (places, mut index) = (self.roster.generations.len(), 0);
        while index < places {
            let (program, mut count) = (self.graph.compiled.program(), 0);
            // A character whose rays do not all fit is met again, with those that still wait.
            while index < places && count < BLOCK {
                if super::CharacterId::at(index, self.roster.generations[index]).is_some() {
                    let own = program.rays(index, &self.memory[self.ranges(index).1]);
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

    /// A place without a character may take an answer, since spawning clears its memory.
    fn keep_answers(&mut self, rays: &[Ray], hits: &[Option<Hit>]) {
        for (ray, &hit) in rays.iter().zip(hits) {
            if ray.character < self.roster.generations.len() {
                let lines = self.ranges(ray.character).1;
                self.graph.compiled.program().answer(&mut self.memory[lines], ray, hit);
            }
        }
    }
}
