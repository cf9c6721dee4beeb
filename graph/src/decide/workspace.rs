//! The lists that a step fills, allocated once to the sizes that the compiler worked out.

use super::EventRecord;
use super::clock::{Clock, Player};
use super::probe::Probe;
use super::walk::Visit;
use crate::Compiled;
use crate::node::NodeId;
use crate::node::shared::Request;
use throng_core::program::tape::Term;

/// One thread's working memory for one graph.
#[derive(Debug)]
pub struct Workspace {
    pub(crate) players: Vec<Player>,
    pub(crate) clocks: Vec<Clock>,
    pub(crate) probes: Vec<Probe>,
    /// The nodes that ended the folds now being walked, and are still to run.
    pub(crate) pending: Vec<(NodeId, Visit)>,
    /// Their clips, each with its player if it is listed.
    pub(crate) terms: Vec<(Term, Option<usize>)>,
    /// The visits to watched nodes, with their final weights.
    pub(crate) weighed: Vec<(NodeId, f32)>,
    /// The slots that have something to do, and the addresses of the channels that have played.
    pub(crate) busy_slots: Vec<NodeId>,
    pub(crate) played: Vec<usize>,
    /// The uses of shared nodes.
    pub(crate) requests: Vec<Request>,
    /// Where on the tape each shared node's instructions begin.
    pub(crate) segments: Vec<usize>,
    /// A stack for nodes that need all their weights before they visit a child.
    pub(crate) numbers: Vec<f32>,
    /// The addresses of the named controls' strengths that this step has set.
    pub(crate) strengths: Vec<usize>,
    /// For each named turret, whether the host was last told that it moves.
    pub(crate) were_moving: Vec<bool>,
    /// For the expression interpreter.
    pub(crate) registers: Vec<f64>,
    /// The seconds of the whole advance, while it is being cut into steps.
    pub(crate) cut_advance: Option<f64>,
    pub(crate) events: Vec<EventRecord>,
    pub(crate) lost_events: u32,
    /// Room for a copy of one character's state.
    pub(crate) spare: Vec<u32>,
}

impl Workspace {
    /// Allocates what `graph` needs.
    pub fn new(graph: &Compiled) -> Self {
        let visits = graph.max_visits;
        Self {
            players: Vec::with_capacity(visits),
            clocks: Vec::with_capacity(visits),
            probes: Vec::with_capacity(2 * visits),
            pending: Vec::with_capacity(visits),
            terms: Vec::with_capacity(visits),
            weighed: Vec::with_capacity(visits),
            busy_slots: Vec::with_capacity(graph.slots.len()),
            played: Vec::with_capacity(visits),
            requests: Vec::with_capacity(visits),
            segments: Vec::with_capacity(visits),
            numbers: Vec::with_capacity(4 * graph.nodes.len() + visits),
            strengths: Vec::with_capacity(graph.layout.strengths.len()),
            were_moving: Vec::with_capacity(graph.layout.turrets.len()),
            registers: vec![0.0; graph.code.registers()],
            cut_advance: None,
            events: Vec::with_capacity(graph.max_events + graph.layout.open_events.count + 1),
            lost_events: 0,
            spare: vec![0; graph.layout.words],
        }
    }

    /// The events of the character that was last advanced or commanded, in order of time.
    #[inline]
    pub fn events(&self) -> &[EventRecord] {
        &self.events
    }
}
