//! A character's state: one block of 32-bit words, laid out by the compiler.
//!
//! | Words | Hold |
//! | --- | --- |
//! | [`Header`] | time and counters |
//! | global | parameters, named expressions, slots, sync groups, inertialization, what expressions watch |
//! | the root *frame* | each node's own words |
//! | [`Layout`]'s optional parts | root motion, open events |
//! | the tape | the pose instructions of the last step |
//!
//! A node's address is relative to its frame. A state machine has a few frames of its own, each as large as its
//! largest state, so the size does not grow with the number of states. All zeros means "not started" everywhere, so
//! restarting any part of a graph is a fill.

use crate::words::Wide;
use bytemuck::{Pod, Zeroable};

/// The start of every character's state.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Header {
    /// Seconds since it was spawned.
    pub time: Wide,
    /// Counts its steps, wrapping past 0.
    pub step: u32,
    pub seed: u32,
    /// Counts the random choices that nodes have made.
    pub draws: u32,
    /// Seconds until something is due, or 0 if nothing is.
    pub deadline: f32,
}

/// The step after this one.
#[inline(always)]
pub(crate) fn next_step(step: u32) -> u32 {
    step.wrapping_add(1).max(1)
}

/// Where the parts that belong to no node lie. A graph that does not need one has no words for it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Layout {
    /// The fade between stacks of animation sets.
    pub sets: Option<usize>,
    /// The motion of the last advance.
    pub root_motion: Option<usize>,
    /// The axis of the model that mirrors reverse.
    pub mirror_axis: Option<usize>,
    /// The ranged events that have begun and not ended.
    pub open_events: List,
    /// The last request for inertialization.
    pub inertia: Option<usize>,
    pub triggers: Vec<usize>,
    /// The words that are zero unless a step reaches their control: strengths, and turrets' `moving`.
    pub strengths: Vec<usize>,
    pub turrets: Vec<crate::control::turret::Reports>,
    /// For each host pose, the word that says whether it is given.
    pub host_poses: Vec<usize>,
    /// The parameters `position` and `rotation`, if evaluating needs them.
    pub world: Option<[usize; 2]>,
    /// The rays of expressions.
    pub sensors: Vec<crate::attach::sensor::SensorPlace>,
    pub levels: Option<crate::detail::Levels>,
    pub tape: usize,
    /// The size of the whole.
    pub words: usize,
}

/// Where a list of records begins, and how many fit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct List {
    pub address: usize,
    pub count: usize,
}
