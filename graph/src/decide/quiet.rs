//! Loops that nothing listens to.
//!
//! Clips are listed, and their clocks ticked after the walk, so that sync, events, root motion and probes can see
//! them all. A loop that has no part in any of those skips the lists: it advances where the walk meets it, and goes
//! straight onto the tape. So a graph does not pay for what it does not use.

use super::clock::ClockState;
use super::probe::ProbeId;
use super::span::Position;
use super::state::{Wide, view};
use super::walk::{Step, Visit};
use crate::compile::library::Playable;
use throng_core::bake::Phase;
use throng_core::program::tape::Term;

/// A clip with a length, and without events, root motion or curves that expressions read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quiet {
    clip: u32,
    seconds: f64,
}

impl Quiet {
    /// `None` if the clip with this index in the library is not quiet.
    pub(crate) fn new(library: &[Playable], clip: u32) -> Option<Self> {
        let Playable { duration, marks, root, curves, .. } = &library[clip as usize];
        let is_quiet = *duration > 0.0 && marks.is_empty() && root.is_none() && curves.iter().all(Option::is_none);
        is_quiet.then_some(Self { clip, seconds: *duration })
    }
}

impl Step<'_> {
    /// Advances the clock at `address`, which only these loops follow, and writes them with their weights.
    ///
    /// Returns false, having done nothing, if this step must go the general way.
    #[inline(always)]
    pub(crate) fn play_quietly<const N: usize>(
        &mut self,
        address: usize,
        visit: &Visit,
        loops: [(Quiet, f32); N],
    ) -> bool {
        let clock = view::<ClockState>(self.state, address);
        let is_running = clock.flags & !ClockState::SOUGHT == ClockState::STARTED | ClockState::MOVED;
        if !(is_running && self.takes_terms && visit.probe == ProbeId::NONE && visit.hold < 0.0) {
            return false;
        }
        let seconds = loops.iter().fold(0.0, |sum, (quiet, weight)| sum + quiet.seconds * f64::from(*weight));
        let from = Position { lap: clock.lap.into(), phase: clock.phase.get() };
        let to = if self.dt == 0.0 { from } else { from.plus(f64::from(visit.rate) * self.dt / seconds) };
        (clock.phase, clock.lap) = (Wide::new(to.phase), to.lap as i32);
        let phase = Phase::new(to.phase).0;
        for (Quiet { clip, .. }, weight) in loops {
            if weight > 0.0 && visit.posed() {
                self.write_term(Term { clip, phase, weight: visit.share * weight });
            }
        }
        true
    }
}
