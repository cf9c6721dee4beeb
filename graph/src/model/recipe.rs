//! Reusable pieces of graph.

use super::prelude::*;
use super::{Control, Emit, GraphDef, Mask, Node, Origin};
use crate::document::Document;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use std::fmt;

/// Nodes, controls and expressions with named arguments, which a `recipe` node or control inlines.
///
/// Within it, an argument's name stands for whatever the caller gave: a value, a joint, a clip, a mask, a pose,
/// or a list of values or poses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Recipe {
    /// The version of the file format, as a graph's. Default: 1 in a file of its own, and otherwise the graph's.
    pub version: Option<u32>,
    /// The pose that it gives. A recipe without one is used as a control.
    pub output: Option<Pose>,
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
    /// The host knows them as `user/name`, after the node that uses the recipe.
    #[serde(default)]
    pub nodes: IndexMap<String, Node>,
    /// Run in order: on the output, or in the chain that uses the recipe.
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
        Self { output: Some(output.into()), ..Self::default() }
    }

    pub(crate) fn from_document(document: Document) -> throng_core::Result<Self> {
        Ok(Self {
            origin: Origin(Some(document.clone())),
            ..document.deserialize_versioned("recipe", GraphDef::VERSION)?
        })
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
    /// A list of poses, of which some are written in place.
    Poses(Vec<Pose>),
}

shorthand!(Argument, |Brief(argument)| argument, Argument::Node);

/// An argument that is not a table.
struct Brief(Argument);

impl<'de> Deserialize<'de> for Brief {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        struct Any;
        impl<'de> Visitor<'de> for Any {
            type Value = Argument;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a value or a list")
            }

            fn visit_bool<E: de::Error>(self, value: bool) -> Result<Argument, E> {
                Ok(value.into())
            }

            fn visit_i64<E: de::Error>(self, value: i64) -> Result<Argument, E> {
                Ok((value as f64).into())
            }

            fn visit_u64<E: de::Error>(self, value: u64) -> Result<Argument, E> {
                Ok((value as f64).into())
            }

            fn visit_f64<E: de::Error>(self, value: f64) -> Result<Argument, E> {
                Ok(value.into())
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Argument, E> {
                Ok(text.into())
            }

            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Argument, A::Error> {
                let items = Vec::deserialize(SeqAccessDeserializer::new(items))?;
                Argument::list(items).ok_or_else(|| de::Error::custom("a list holds values or poses, not both"))
            }
        }
        reader.deserialize_any(Any).map(Self)
    }
}

impl Argument {
    fn list(items: Vec<Self>) -> Option<Self> {
        let value = |item: &Self| if let Self::Value(value) = item { Some(value.clone()) } else { None };
        let pose = |item| match item {
            Self::Value(Input::Text(name)) => Some(Pose::Name(name)),
            Self::Node(node) => Some(Pose::Node(node)),
            _ => None,
        };
        match items.iter().map(value).collect() {
            Some(values) => Some(Self::Value(Input::List(values))),
            None => items.into_iter().map(pose).collect::<Option<_>>().map(Self::Poses),
        }
    }
}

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
