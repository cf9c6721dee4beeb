//! Deciding: all of a frame that touches no pose.
//!
//! One step of one character has four stages:
//!
//! 1. Named expressions, animation sets and slots are brought up to date (`services`).
//! 2. The *walk* visits the active nodes from the output down. It takes transitions, hands out weights, and
//!    writes the character's tape of pose instructions (`walk`, `fold`). It advances the clocks that have an
//!    uneventful step (`direct`), and lists the clips of the others.
//! 3. The *tick* advances those clocks, now that their members' weights are known. It fills in the tape's times and
//!    collects events and root motion (`clock`, `events`, `root_motion`).
//! 4. Nodes that wait for a clip to end learn how far it got (`probe`), and what expressions read of nodes is
//!    updated (`status`).
//!
//! An advance is one step, unless something is due within it, such as the end of a state's clip. It is then cut at
//! that moment, so that no time is lost and a long advance does what many short ones would.

pub(crate) mod clock;
pub(crate) mod command;
pub(crate) mod direct;
pub(crate) mod events;
pub(crate) mod fade;
pub(crate) mod fold;
pub(crate) mod inertia;
mod operands;
pub(crate) mod pen;
pub(crate) mod playable;
pub(crate) mod probe;
pub(crate) mod root_motion;
mod services;
pub(crate) mod sets;
pub(crate) mod span;
pub(crate) mod state;
pub(crate) mod status;
pub(crate) mod sync;
pub(crate) mod turns;
pub(crate) mod walk;
mod workspace;

pub use command::{Command, Driven, PlayOptions};
pub use events::{EventKind, EventRecord};
pub use fade::MAX_CHANNELS;
pub use status::NodeStatus;
pub use workspace::Workspace;

use crate::Compiled;
use crate::words::view;
use state::Header;
use walk::Step;

/// How many times one advance may be cut. What is left after that is one step.
const MAX_CUTS: usize = 256;
/// An advance longer than this many seconds, which may hold a whole state, first looks for what is due in it.
const LONG_ADVANCE: f64 = 1.0 / 16.0;

impl Compiled {
    /// Advances one character by `dt` seconds, which is finite and not negative. Its events are then in `work`.
    #[inline]
    pub fn advance(&self, state: &mut [u32], dt: f32, work: &mut Workspace) {
        work.events.clear();
        work.lost_events = 0;
        root_motion::reset(self, state);
        let (seconds, deadline) = (f64::from(dt), view::<Header>(state, 0).deadline);
        if self.has_deadlines && seconds > LONG_ADVANCE || 0.0 < deadline && deadline < dt {
            self.advance_in_cuts(state, seconds, work);
        } else {
            self.step(state, work, seconds, 0.0);
        }
        if !work.events.is_empty() || work.lost_events > 0 {
            events::finish(work, dt);
            self.note_swings(state, &work.events, dt);
        }
    }

    #[inline(never)]
    fn advance_in_cuts(&self, state: &mut [u32], dt: f64, work: &mut Workspace) {
        let (mut left, mut cuts) = (dt, 0);
        work.cut_advance = Some(dt);
        while left > 0.0 {
            if self.has_deadlines && left > LONG_ADVANCE {
                self.step(state, work, 0.0, dt - left);
            }
            let deadline = f64::from(view::<Header>(state, 0).deadline);
            let length = if 0.0 < deadline && deadline < left && cuts < MAX_CUTS { deadline } else { left };
            self.step(state, work, length, dt - left);
            (left, cuts) = (left - length, cuts + 1);
        }
        work.cut_advance = None;
    }

    #[inline(never)]
    fn step(&self, state: &mut [u32], work: &mut Workspace, dt: f64, elapsed: f64) {
        Step::new(self, state, work, dt, elapsed).run_all();
    }

    /// Rewrites a character's tape to match the rest of its state, changing nothing else.
    pub(crate) fn replan(&self, state: &mut [u32], work: &mut Workspace) {
        let tape = self.layout.tape;
        self.rehearse(state, work, false, |_| ());
        state[tape..].copy_from_slice(&work.spare[tape..]);
    }

    /// Runs a step of no length on a copy of the state, in which nothing is decided anew, and looks at the outcome.
    pub(crate) fn rehearse<T>(
        &self,
        state: &[u32],
        work: &mut Workspace,
        tracing: bool,
        look: impl FnOnce(&mut Step) -> T,
    ) -> T {
        let mut copy = std::mem::take(&mut work.spare);
        copy.copy_from_slice(state);
        work.events.clear();
        let mut step = Step::new(self, &mut copy, work, 0.0, 0.0);
        (step.frozen, step.tracing) = (true, tracing);
        step.run_all();
        let seen = look(&mut step);
        work.spare = copy;
        seen
    }
}
