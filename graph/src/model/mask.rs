//! Which joints a layer affects.

use super::prelude::*;

/// A weight for each joint, zero unless it is given. Later entries replace earlier ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(default)]
#[setters(into)]
#[non_exhaustive]
pub struct Mask {
    /// Joints with all their descendants.
    #[serde(deserialize_with = "names_or_tables")]
    #[schemars(with = "NamesOr<Branch>")]
    pub branches: Vec<Branch>,
    /// Single joints, by name.
    pub joints: IndexMap<String, f32>,
}

impl Mask {
    /// The mask of a joint and all its descendants.
    pub fn branch(joint: impl Into<String>) -> Self {
        Self::default().branches([Branch::new(joint)])
    }
}

/// A joint and its descendants. In a file, the joint's name alone will do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Branch {
    /// The topmost joint.
    pub from: String,
    /// From 0 to 1. Default: 1.
    pub weight: Option<f32>,
    /// The share of `weight` that the topmost joint gets, and that each level below adds. Default: 1.
    pub ramp: Option<f32>,
}

impl Branch {
    /// A branch at full weight.
    pub fn new(from: impl Into<String>) -> Self {
        Self { from: from.into(), weight: None, ramp: None }
    }
}

impl From<String> for Branch {
    fn from(from: String) -> Self {
        Self::new(from)
    }
}

/// A layer's mask.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum MaskChoice {
    /// The mask of this name or, if there is none, the joint of this name with its descendants.
    Name(String),
    /// A mask written in place.
    Table(Mask),
}

shorthand!(MaskChoice, |BriefName(name)| MaskChoice::Name(name), MaskChoice::Table);

impl From<&str> for MaskChoice {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<Mask> for MaskChoice {
    fn from(mask: Mask) -> Self {
        Self::Table(mask)
    }
}
