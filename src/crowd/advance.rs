//! Letting time pass.

use super::{CharacterId, Crowd, Work};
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
        self.run(Work::advance(dt))
    }

    /// The events of the last advance: those that commands caused before it, and then each character's, in the order
    /// of their places and in order of time.
    pub fn events(&self) -> &[Event] {
        self.workers.events()
    }
}

pub(super) fn check_dt(dt: f32) -> Result<()> {
    match (0.0..=MAX_DT).contains(&dt) {
        true => Ok(()),
        false => Err(Error::argument(format!("dt must be from 0 to {MAX_DT} seconds, not {dt}"))),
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
