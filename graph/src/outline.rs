//! A graph's structure as its author wrote it, for tools that draw it or offer controls for it.

use serde::Serialize;
use std::collections::BTreeMap;

/// The nodes that the output depends on, with recipes inlined. Nodes refer to one another by index.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outline {
    /// In the order of the graph's handles.
    pub nodes: Vec<Node>,
    /// The node whose pose the graph gives.
    pub output: usize,
    /// The graph's own controls, which run on that pose.
    pub controls: Vec<Control>,
    /// The least and the most that matter of each parameter that a blend space, a select, a `band`, a weight or a
    /// phase follows. They take in its default.
    pub ranges: BTreeMap<String, [f32; 2]>,
}

/// One node.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Node {
    /// What the host knows it by.
    pub name: String,
    /// Its `type`. A `recipe` node has that of its recipe's output, or `recipe` if that is a named node.
    pub kind: &'static str,
    /// A clip and its alternatives, or a slot's actions.
    pub clips: Vec<String>,
    /// Those that were written. The output node also has those of the graph's own controls.
    pub inputs: Vec<Input>,
    /// What it takes poses from. A state machine's are its states.
    pub children: Vec<Child>,
    /// The child that a state machine starts in.
    pub initial: Option<usize>,
    /// A state machine's, as they were listed.
    pub transitions: Vec<Transition>,
    /// Those that run on its pose.
    pub controls: Vec<Control>,
}

/// One input of a node.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Input {
    /// Such as `x`, `layers[0].weight` or `graph.controls[1].target`.
    pub key: String,
    /// The constant or expression.
    pub text: String,
    /// The parameter whose value it takes, at once or through filters that smooth it.
    pub parameter: Option<String>,
}

/// One use of a node by another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Child {
    /// An index into [`Outline::nodes`].
    pub node: usize,
    /// What tells it from its siblings: a state's name, a key such as `base`, its own name, or its index.
    pub label: String,
    /// Its place in a blend space: one number or two. Otherwise none.
    pub at: Vec<f32>,
}

/// A way between states, which are indices into the machine's children.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Transition {
    /// `None` is every state but `to`.
    pub from: Option<Vec<usize>>,
    /// The state that it enters.
    pub to: usize,
    /// What must hold, as in `speed > 0.2, exit 1, after 0.5`. Empty if it is always allowed.
    pub condition: String,
}

/// One control.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Control {
    /// Its `type`, or the name of its recipe.
    pub kind: String,
    /// Its `name`.
    pub name: Option<String>,
}
