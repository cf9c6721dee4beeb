//! Letting time pass.

use super::workers::{Job, Worker};
use super::{CharacterId, Crowd};
use crate::{Error, Event, Graph, Result};
use throng_graph::decide::{EventRecord, Workspace};

/// The longest advance, in seconds: over a year.
const MAX_DT: f32 = 4e7;

impl Crowd {
    /// Lets `dt` seconds pass for every character: transitions, clocks, events and root motion, but no pose.
    ///
    /// Parameters and commands take effect here, so `advance(0.0)` shows them without letting time pass. To play
    /// backward, give clips a negative rate: `dt` must not be negative.
    pub fn advance(&mut self, dt: f32) -> Result<()> {
        if !(0.0..=MAX_DT).contains(&dt) {
            return Err(Error::argument(format!("dt must be from 0 to {MAX_DT} seconds, not {dt}")));
        }
        self.workers.all.iter_mut().for_each(|worker| worker.events.clear());
        self.workers.all[0].events.append(&mut self.pending);
        // A denormal is zero on some hosts, so it is on all.
        let (graph, dt) = (&self.graph, if dt < f32::MIN_POSITIVE { 0.0 } else { dt });
        self.workers.run(Advance {
            graph,
            dt,
            first: 0,
            generations: &self.roster.generations,
            states: &mut self.states,
        });
        if let [first, others @ ..] = &mut self.workers.all[..] {
            others.iter_mut().for_each(|worker| first.events.append(&mut worker.events));
        }
        Ok(())
    }

    /// The events of the last advance: those that commands caused before it, and then each character's, in the order
    /// of their places and in order of time.
    pub fn events(&self) -> &[Event] {
        &self.workers.all[0].events
    }
}

/// Adds the events that a character has just had to a list.
#[inline]
pub(super) fn collect(events: &mut Vec<Event>, graph: &Graph, character: CharacterId, workspace: &Workspace) {
    for record in workspace.events() {
        let node = record.node.map(|node| graph.compiled.handle_of(node));
        events.push(Event { character, graph: graph.id, record: EventRecord { node, ..*record } });
    }
}

struct Advance<'a> {
    graph: &'a Graph,
    dt: f32,
    /// The first of its places.
    first: usize,
    generations: &'a [u32],
    states: &'a mut [u32],
}

impl Job for Advance<'_> {
    fn characters(&self) -> usize {
        self.generations.len()
    }

    fn split_at(self, count: usize) -> (Self, Self) {
        let (generations, other_generations) = self.generations.split_at(count);
        let (states, other_states) = self.states.split_at_mut(count * self.graph.compiled.state_words());
        let other = Self { first: self.first + count, generations: other_generations, states: other_states, ..self };
        (Self { generations, states, ..self }, other)
    }

    fn run(self, worker: &mut Worker) {
        let compiled = &*self.graph.compiled;
        for (offset, state) in self.states.chunks_exact_mut(compiled.state_words()).enumerate() {
            if let Some(character) = CharacterId::at(self.first + offset, self.generations[offset]) {
                compiled.advance(state, self.dt, &mut worker.workspace);
                collect(&mut worker.events, self.graph, character, &worker.workspace);
            }
        }
    }
}
