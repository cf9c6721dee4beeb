//! The way from a document's root to one of its values.

use super::tree::Node;
use std::fmt;
use std::sync::Arc;

/// Keys and list indices, shown as `nodes.body.layers[1].mask`. The default is the root.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyPath(Arc<[Step]>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Step {
    Key(Arc<str>),
    Index(usize),
}

impl KeyPath {
    /// The path to `key` of the table here.
    pub fn key(&self, key: &str) -> Self {
        self.then(Step::Key(key.into()))
    }

    /// The path to item `index` of the list here.
    pub fn index(&self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    /// The path to what `rest` leads to from here.
    pub(crate) fn join(&self, rest: &Self) -> Self {
        Self(self.0.iter().chain(rest.0.iter()).cloned().collect())
    }

    /// What is left of it after `start`, if it begins with that.
    pub(crate) fn after(&self, start: &Self) -> Option<Self> {
        self.0.strip_prefix(&*start.0).map(|rest| Self(rest.into()))
    }

    fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    /// Follows the path from `node` as far as it exists.
    pub(super) fn nearest_in<'a>(&self, mut node: &'a Node) -> &'a Node {
        for step in self.0.iter() {
            let child = match step {
                Step::Key(key) => node.get(key),
                Step::Index(index) => node.item(*index),
            };
            let Some(child) = child else { break };
            node = child;
        }
        node
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let is_bare = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        for (depth, step) in self.0.iter().enumerate() {
            let dot = if depth == 0 { "" } else { "." };
            match step {
                Step::Key(key) if is_bare(key) => write!(formatter, "{dot}{key}")?,
                Step::Key(key) => write!(formatter, "{dot}{key:?}")?,
                Step::Index(index) => write!(formatter, "[{index}]")?,
            }
        }
        Ok(())
    }
}
