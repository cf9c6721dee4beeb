//! Nodes' inputs, for debugging.

use super::change::Change;
use super::{CharacterId, Crowd};
use crate::{Node, Result, Value};
use throng_graph::NodeId;

impl Crowd {
    /// Puts a value in place of one of a node's inputs on one character or, with `None`, gives the input back.
    ///
    /// The graph must have `overridable = true`. The keys are those that [`Crowd::inspect`] lists.
    pub fn override_input(&mut self, id: CharacterId, node: Node, key: &str, value: Option<Value>) -> Result<()> {
        self.roster.index(id)?;
        let node = self.graph.id.accept(node.0, node.1)?;
        let outcome = self.graph.compiled.find_input(node, key).and_then(|(input, kind)| {
            let floats = value.map(|value| value.encode(kind)).transpose();
            self.set_override(id, node, input, floats.map_err(|error| error.within(format_args!("input `{key}`")))?)
        });
        outcome.map_err(|error| error.within(format_args!("node `{}`", self.graph.compiled.node_name(node))))
    }

    pub(super) fn set_override(
        &mut self,
        id: CharacterId,
        node: NodeId,
        input: usize,
        value: Option<[f32; 4]>,
    ) -> Result<()> {
        let words = self.words(id)?;
        self.graph.compiled.set_override(&mut self.states[words], node, input, value)?;
        self.replication.record(|| Change::Override { place: id.index(), node, input, value });
        Ok(())
    }
}
