//! Reusable pieces of graph.

use super::definition::Origin;
use super::prelude::*;
use super::{Control, Emit, Mask, Node};

/// Nodes, controls and expressions with named arguments, which a `subgraph` node inlines.
///
/// Within it, an argument's name stands for whatever the caller gave: a value, a joint, a clip, a mask or a pose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Recipe {
    /// The pose that it gives.
    pub output: Pose,
    /// The arguments that a caller must give.
    #[serde(default)]
    pub arguments: Vec<String>,
    /// The arguments that a caller may leave out, with what they then are.
    #[serde(default)]
    pub defaults: IndexMap<String, Argument>,
    /// Named values, worked out once a step.
    #[serde(default)]
    pub expressions: IndexMap<String, Input>,
    /// Its own masks. It can use the graph's too.
    #[serde(default)]
    pub masks: IndexMap<String, Mask>,
    /// The host knows them as `subgraph/name`.
    #[serde(default)]
    pub nodes: IndexMap<String, Node>,
    /// Run on the output, in order.
    #[serde(default)]
    pub controls: Vec<Control>,
    /// Events that expressions fire.
    #[serde(default)]
    pub emit: Vec<Emit>,
    #[serde(skip)]
    #[setters(skip)]
    pub(crate) origin: Origin,
}

impl Recipe {
    /// A recipe without arguments.
    pub fn new(output: impl Into<Pose>) -> Self {
        Self {
            output: output.into(),
            arguments: Vec::new(),
            defaults: IndexMap::new(),
            expressions: IndexMap::new(),
            masks: IndexMap::new(),
            nodes: IndexMap::new(),
            controls: Vec::new(),
            emit: Vec::new(),
            origin: Origin::default(),
        }
    }
}

/// What a caller gives a recipe.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Argument {
    /// A constant, an expression, or the name of a joint, clip, mask or node, as the caller knows it.
    Value(Input),
    /// A node written in place.
    Node(Box<Node>),
}

shorthand!(Argument, Argument::Value, Argument::Node);

impl<T: Into<Input>> From<T> for Argument {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

impl From<Node> for Argument {
    fn from(node: Node) -> Self {
        Self::Node(Box::new(node))
    }
}
