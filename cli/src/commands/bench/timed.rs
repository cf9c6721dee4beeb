//! One crowd that is being timed.

use super::scatter::scatter;
use crate::failure::Result;
use crate::random::variation;
use crate::script::{Script, Troupe};
use crate::source::Loaded;
use std::sync::Arc;
use std::time::{Duration, Instant};
use throng::{CharacterId, Crowd, CrowdOptions, GroundPlane};

/// Characters start over this many frames without a script, so that their clips are not in step.
const SPREAD: u64 = 60;
/// And over a script's length, up to this many.
const MAX_SPREAD: u64 = 600;

/// What every crowd of a run does.
pub struct Workload<'a> {
    pub loaded: &'a Loaded,
    pub script: &'a Script,
    pub is_scripted: bool,
    pub characters: usize,
}

#[derive(Clone, Copy)]
pub struct FrameTime {
    pub advance: Duration,
    pub evaluate: Duration,
}

pub struct TimedCrowd<'a> {
    work: &'a Workload<'a>,
    troupe: Troupe<'a>,
    pub times: Vec<FrameTime>,
}

impl<'a> TimedCrowd<'a> {
    /// A crowd on level ground, whose characters have all started at different times.
    pub fn new(work: &'a Workload<'a>, options: CrowdOptions) -> Result<Self> {
        let mut crowd = Crowd::with_options(&work.loaded.graph, options)?;
        crowd.set_ground(Arc::new(GroundPlane::level(0.0)));
        let mut troupe = Troupe::new(work.script, work.loaded, crowd, work.characters)?;
        let spread = if work.is_scripted { work.script.frames.min(MAX_SPREAD) } else { SPREAD };
        for frame in 0..spread {
            for member in (0..work.characters).filter(|&member| (variation(member, 0) * spread as f32) as u64 == frame)
            {
                let id = troupe.restart(member)?;
                if !work.is_scripted {
                    scatter(troupe.crowd(), id)?;
                }
            }
            troupe.prompt(work.is_scripted)?;
            troupe.crowd().advance(work.script.dt as f32)?;
        }
        Ok(Self { work, troupe, times: Vec::new() })
    }

    pub fn crowd(&mut self) -> &mut Crowd {
        self.troupe.crowd()
    }

    /// Times some frames, after one that brings the crowd back into the caches.
    pub fn take_turn(&mut self, frames: usize) -> Result {
        self.frame()?;
        for _ in 0..frames {
            let time = self.frame()?;
            self.times.push(time);
        }
        Ok(())
    }

    pub fn advance(&mut self) -> Result<Duration> {
        self.troupe.prompt(self.work.is_scripted)?;
        let (dt, start) = (self.work.script.dt as f32, Instant::now());
        self.crowd().advance(dt)?;
        Ok(start.elapsed())
    }

    fn frame(&mut self) -> Result<FrameTime> {
        let (advance, mut evaluate) = (self.advance()?, self.evaluate());
        if self.crowd().graph().waits_for_physics() {
            let everyone: Vec<CharacterId> = self.crowd().characters().collect();
            let (poses, start) = (vec![None; everyone.len()], Instant::now());
            self.crowd().evaluate_after_physics(&everyone, &poses)?;
            evaluate += start.elapsed();
        }
        Ok(FrameTime { advance, evaluate })
    }

    pub fn evaluate(&mut self) -> Duration {
        let start = Instant::now();
        self.crowd().evaluate_all();
        start.elapsed()
    }
}
