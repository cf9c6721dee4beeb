//! Clocks that advance where the walk meets them.
//!
//! Clips are listed, and their clocks ticked after the walk, so that sync, events and root motion can see them all.
//! But most clocks belong to one node, and in most steps pass no event and no end. Such a step needs no list: the
//! clock moves at once, and its clips go straight onto the tape. Any other step of the same clock goes the listed way.

use super::clock::{ClockState, ROUNDING};
use super::playable::Playable;
use super::probe::{ProbeId, Progress};
use super::span::{Mode, Position};
use super::walk::{INSTANT, Step};
use crate::words::{Wide, view};
use std::sync::Arc;
use throng_core::bake::Phase;

/// A clip with a length, and without root motion, ranged events or curves that expressions read.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DirectClip {
    /// An index into the graph's library.
    pub clip: u32,
    pub seconds: f64,
    /// The phases of its events.
    pub marks: Arc<[f64]>,
}

impl DirectClip {
    /// `None` if the clip with this index in the library must always be listed.
    pub(crate) fn new(library: &[Playable], clip: u32, fires_events: bool) -> Option<Self> {
        let Playable { duration, points, root, curves, .. } = &library[clip as usize];
        let marks = if fires_events { points.clone()? } else { Arc::default() };
        let is_direct = *duration > 0.0 && root.is_none() && curves.iter().all(Option::is_none);
        is_direct.then_some(Self { clip, seconds: *duration, marks })
    }
}

/// How a clock runs in this step.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    /// Of the clock.
    pub address: usize,
    /// Laps a second.
    pub speed: f64,
    pub mode: Mode,
    /// Those of its heaviest clip.
    pub marks: &'a [f64],
    /// Who waits to hear how far it gets, and the final weight of that clip.
    pub probe: ProbeId,
    pub weight: f32,
}

impl ClockState {
    /// Counts the laps that a loop finishes on its way to a phase outside `0..1`, and gives what is left of that.
    #[cold]
    fn wrap(&mut self, phase: f64) -> f64 {
        if phase == self.phase.get() {
            return phase;
        }
        let wrapped = Position { lap: self.lap.into(), phase: 0.0 }.plus(phase);
        self.lap = wrapped.lap as i32;
        wrapped.phase
    }
}

impl Step<'_> {
    /// Advances a clock that no other node follows, and gives its phase. It must loop or play once.
    ///
    /// Returns `None`, having done nothing, if this step must go the listed way.
    #[inline(always)]
    pub(crate) fn run_directly(&mut self, Run { address, speed, mode, marks, probe, weight }: Run) -> Option<Phase> {
        let clock = view::<ClockState>(self.state, address);
        if !clock.is_under_way() {
            return None;
        }
        let from = clock.phase.get();
        let mut to = from + speed * self.dt;
        if mode == Mode::Loop && marks.is_empty() && probe == ProbeId::NONE {
            // One comparison for `0..1`, since the bits of a negative number are the higher.
            if to.to_bits() >= 1.0_f64.to_bits() {
                to = clock.wrap(to);
            }
        } else {
            if (to - 0.5).abs() + speed.abs() * f64::from(INSTANT) >= 0.5 - ROUNDING {
                let is_over = mode == Mode::Once && from == 1.0 && speed > 0.0;
                to = is_over.then_some(from)?;
            } else if marks.iter().any(|&mark| (mark - from) * (mark - to) <= 0.0) {
                return None;
            }
            if probe != ProbeId::NONE {
                let played = if speed >= 0.0 { to } else { 1.0 - to } as f32;
                let progress = Progress { played, wraps: 0.0, speed: speed.abs() as f32, loops: mode == Mode::Loop };
                self.work.tell(probe, progress, weight).then_some(())?;
            }
        }
        clock.phase = Wide::new(to);
        Some(Phase::new(to))
    }
}
