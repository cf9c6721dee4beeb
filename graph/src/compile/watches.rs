//! Tying what expressions read of nodes to those nodes.

use super::resolve::Resolver;
use super::scope::Place;
use crate::decide::status::{Reading, Watch};
use crate::node::NodeId;
use indexmap::IndexMap;
use throng_core::{Error, Result, find};

/// A call such as `weight(run)`, and the word that it reads.
pub(super) struct Read {
    pub function: String,
    pub names: Vec<String>,
    pub place: Place,
    pub address: usize,
}

impl<'m> Resolver<'m> {
    /// Ties what expressions read to the nodes that they name, now that all are known.
    pub(super) fn link_watches(&mut self) -> Result<()> {
        let nodes = self.tree.drafts.iter().map(|draft| &draft.node);
        let mut handles = IndexMap::new();
        for node in nodes.filter(|node| node.handle == node.id && !node.name.is_empty()) {
            handles.entry(node.name.clone()).or_insert(node.id);
        }
        for read in std::mem::take(&mut self.variables.reads) {
            self.link(&read, &handles).map_err(|error| read.place.locate(error))?;
        }
        Ok(())
    }

    fn link(
        &mut self,
        Read { function, names, place, address }: &Read,
        handles: &IndexMap<String, NodeId>,
    ) -> Result<()> {
        let (name, place) = self.follow_text(&names[0], place);
        self.count_search(self.scopes[place.scope].prefix.len() + name.len());
        self.spend(1)?;
        let drafts = &self.tree.drafts;
        let node = handles.get(&format!("{}{name}", self.scopes[place.scope].prefix)).or_else(|| handles.get(&name));
        let node =
            *node.ok_or_else(|| place.locate(Error::unknown("node", &name, handles.keys().map(String::as_str))))?;
        let inner = std::iter::successors(Some(node), |id| drafts[id.index()].node.inner).last().unwrap_or(node);
        let reading = match (function.as_str(), names.get(1)) {
            ("playing", _) => {
                let slot = self.tree.drafts[inner.index()].node.slot_mut();
                slot.ok_or_else(|| Error::invalid(format!("`playing` needs a slot, which `{name}` is not")))?
                    .watchers
                    .push(*address);
                return Ok(());
            }
            ("weight", Some(label)) => {
                let labels = &drafts[inner.index()].node.labels;
                self.count_search(labels.len());
                let by_number = label.parse().ok().filter(|&index: &usize| index < labels.len());
                Reading::Child(by_number.map_or_else(|| find("child", label, labels.iter().map(String::as_str)), Ok)?)
            }
            ("weight", None) => Reading::Weight,
            ("phase", _) => Reading::Phase,
            ("time", _) => Reading::Time,
            _ => Reading::TimeLeft,
        };
        let node: NodeId = if matches!(reading, Reading::Child(_)) { inner } else { node };
        self.tree.watches.push(Watch::Node { node, reading, address: *address });
        Ok(())
    }
}
