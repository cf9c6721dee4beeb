//! Advances that step only as many characters as the host can afford.
//!
//! A time is turned into a count before the advance begins, by what steps have cost lately. So the clock decides that
//! one number and nothing else, and a replica that is given the number gets the same bits.

use super::no_levels;
use crate::crowd::{Crowd, HAS_CLOCK, Work, advance};
use crate::{Error, Result};
use std::cmp::Reverse;
use std::time::{Duration, Instant};

/// What a step is taken to cost until one has been timed.
const FIRST_GUESS: f64 = 1e-6;

/// What one advance may spend.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Budget {
    /// So many steps.
    Steps(usize),
    /// As many steps as have lately fitted in this time, with the evaluations that followed them.
    Time(Duration),
}

impl Crowd {
    /// As [`Crowd::advance`], but of the characters that are due it steps only those with the strongest claims. The
    /// others lose no time, and their claims grow until they are met.
    ///
    /// New and [woken](Crowd::wake) characters are stepped even beyond the budget, and so is one of the others.
    /// Returns the count that the budget came to.
    pub fn advance_within(&mut self, dt: f32, budget: Budget) -> Result<usize> {
        let count = self.allow(dt, budget)?;
        self.run(Work::advance(dt)).map(|()| count)
    }

    /// As [`Crowd::update`], with [such an advance](Crowd::advance_within).
    pub fn update_within(&mut self, dt: f32, budget: Budget) -> Result<usize> {
        let count = self.allow(dt, budget)?;
        self.run(Work::update(dt)).map(|()| count)
    }

    fn allow(&mut self, dt: f32, budget: Budget) -> Result<usize> {
        advance::check_dt(dt)?;
        let pacing = self.pacing.as_mut().ok_or_else(no_levels)?;
        let count = match budget {
            Budget::Steps(count) => count,
            Budget::Time(_) if !HAS_CLOCK => {
                return Err(Error::unsupported("this target has no clock; give a number of steps"));
            }
            Budget::Time(time) => pacing.meter.steps_in(time),
        };
        Ok(*pacing.limit.insert(count))
    }
}

/// The claims of those who are due, each with its place.
#[derive(Default)]
pub(super) struct Claims(Vec<(Reverse<u32>, u32)>);

impl Claims {
    pub(super) fn grow(&mut self, places: usize) {
        self.0.clear();
        self.0.reserve(places);
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Positive floats are in the order of their bits.
    pub(super) fn add(&mut self, place: usize, claim: f32) {
        self.0.push((Reverse(claim.to_bits()), place as u32));
    }

    /// The places of all but the `count` strongest.
    pub(super) fn beyond(&mut self, count: usize) -> impl Iterator<Item = usize> {
        if count < self.0.len() {
            self.0.select_nth_unstable(count);
        }
        self.0.iter().skip(count).map(|&(_, place)| place as usize)
    }
}

/// Times the frames that have a budget of time. A frame is an advance and the evaluations until the next.
#[derive(Default)]
pub(super) struct Meter {
    /// Whether the coming frame is to be timed, and whether the present one is.
    is_asked: bool,
    is_on: bool,
    began: Option<Instant>,
    spent: Duration,
    steps: usize,
    /// Seconds.
    each: Option<f64>,
}

impl Meter {
    /// Ends the present frame, and says how many steps the next can take.
    fn steps_in(&mut self, time: Duration) -> usize {
        if self.is_on && self.steps > 0 {
            let each = self.spent.as_secs_f64() / self.steps as f64;
            self.each = Some(self.each.map_or(each, |before| before + (each - before) / 4.0));
        }
        self.is_asked = true;
        ((time.as_secs_f64() / self.each.unwrap_or(FIRST_GUESS)) as usize).max(1)
    }

    pub(super) fn start(&mut self, is_new_frame: bool) {
        if is_new_frame {
            (self.is_on, self.spent, self.steps) = (std::mem::take(&mut self.is_asked), Duration::ZERO, 0);
        }
        self.began = self.is_on.then(Instant::now);
    }

    pub(super) fn count(&mut self, steps: usize) {
        self.steps += steps;
    }

    pub(super) fn stop(&mut self) {
        self.spent += self.began.take().map_or(Duration::ZERO, |began| began.elapsed());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_settles_where_a_frame_takes_its_budget() {
        // A frame costs 500 µs and 4 µs a step, so 375 steps fit in 2 ms.
        let (mut meter, mut steps) = (Meter::default(), 0);
        for _ in 0..60 {
            steps = meter.steps_in(Duration::from_millis(2));
            meter.start(true);
            meter.count(steps);
            meter.spent = Duration::from_micros(500 + 4 * steps as u64);
        }
        assert!((374..=376).contains(&steps), "{steps}");
    }
}
