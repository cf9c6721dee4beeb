//! Names, looked up once. A handle belongs to the graph that gave it, and other graphs' crowds refuse it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, Ordering};
use throng_core::{Error, Result};
use throng_graph::model::ParameterType;
use throng_graph::{NameId, NodeId};

/// Tells one compiled graph from all others in the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GraphId(u32);

impl GraphId {
    pub(crate) fn next() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        Self(COUNT.fetch_add(1, Ordering::Relaxed))
    }

    /// What a handle of graph `owner` holds, if that is this graph.
    #[inline]
    pub(crate) fn accept<T>(self, owner: Self, held: T) -> Result<T> {
        if self == owner { Ok(held) } else { Err(Error::argument("the handle belongs to another graph")) }
    }
}

/// A parameter, or a named expression, whose values are `T`s.
pub struct Parameter<T> {
    pub(crate) graph: GraphId,
    pub(crate) index: u32,
    pub(crate) address: u32,
    pub(crate) kind: ParameterType,
    pub(crate) is_settable: bool,
    pub(crate) value: PhantomData<fn() -> T>,
}

impl<T> Clone for Parameter<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Parameter<T> {}

impl<T> PartialEq for Parameter<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.graph, self.index) == (other.graph, other.index)
    }
}

impl<T> Eq for Parameter<T> {}

impl<T> Hash for Parameter<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.graph, self.index).hash(state);
    }
}

impl<T> fmt::Debug for Parameter<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Parameter").field("index", &self.index).field("kind", &self.kind).finish()
    }
}

/// One of a graph's nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node(pub(crate) GraphId, pub(crate) NodeId);

/// The name of a clip, an event or a state. Comparing two is comparing two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(pub(crate) GraphId, pub(crate) NameId);

impl Name {
    /// Its position in [`Graph::names`](crate::Graph::names), for a table of your own.
    pub fn index(self) -> usize {
        self.1.0 as usize
    }
}

/// One of a graph's animation sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AnimationSet(pub(crate) GraphId, pub(crate) usize);
