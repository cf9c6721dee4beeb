//! What happened to characters during an advance.

use crate::handle::GraphId;
use crate::{CharacterId, EventKind, Name, Node};
use throng_graph::decide::EventRecord;

/// Something that happened to one character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub(crate) character: CharacterId,
    pub(crate) graph: GraphId,
    pub(crate) record: EventRecord,
}

impl Event {
    /// Who it happened to.
    pub fn character(&self) -> CharacterId {
        self.character
    }

    /// What happened.
    pub fn kind(&self) -> EventKind {
        self.record.kind
    }

    /// The event's name, or that of the clip or state that it is about.
    pub fn name(&self) -> Name {
        Name(self.graph, self.record.name)
    }

    /// The node that fired it. An emitted event and an overflow have none.
    pub fn node(&self) -> Option<Node> {
        self.record.node.map(|node| Node(self.graph, node))
    }

    /// The final weight of the clip or state machine that fired it.
    pub fn weight(&self) -> f32 {
        self.record.weight
    }

    /// Seconds from the start of the advance. At a level of detail that skips frames, it may lie outside the advance.
    pub fn time(&self) -> f32 {
        self.record.time
    }

    /// The `values` of an emitted event, then zeros.
    pub fn values(&self) -> [f32; 4] {
        self.record.values
    }
}
