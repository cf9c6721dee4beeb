//! What all nodes, and all controls, have in common.

use super::prelude::*;
use super::{ControlKind, Ease, NodeKind};

/// Where a node gets a pose from.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Pose {
    /// The node of this name or, if there is none, the clip of this name, looping.
    Name(String),
    /// A node written in place.
    Node(Box<Node>),
}

shorthand!(Pose, |BriefName(name)| Pose::Name(name), Pose::Node);

impl Pose {
    pub(crate) fn as_name(&self) -> Option<&str> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    /// What it goes by in a list: its name, or that of the clip which it plays with some options.
    pub(crate) fn label(&self) -> Option<&str> {
        match self {
            Self::Name(name) => Some(name),
            Self::Node(node) => match &node.kind {
                NodeKind::Clip(clip) => Some(&clip.clip),
                _ => None,
            },
        }
    }
}

impl From<&str> for Pose {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<String> for Pose {
    fn from(name: String) -> Self {
        Self::Name(name)
    }
}

impl<T: Into<Node>> From<T> for Pose {
    fn from(node: T) -> Self {
        Self::Node(Box::new(node.into()))
    }
}

/// Something that makes a pose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Node {
    /// What it does. Without a `type` it is a clip.
    #[serde(rename = "type")]
    #[setters(skip)]
    pub kind: NodeKind,
    /// Multiplies the play rate of every clip at or below it.
    pub rate: Option<Input>,
    /// Keeps the clips at or below it in step. Blend spaces do so unless this is false.
    pub sync: Option<Syncing>,
    /// While the character is not visible, fades and filters at or below it finish at once.
    #[serde(default)]
    pub snap_when_hidden: bool,
    /// Run on its pose, in order.
    #[serde(default)]
    pub controls: Vec<Control>,
}

impl Node {
    /// A node of some kind, such as a [`Clip`](super::Clip).
    pub fn new(kind: impl Into<NodeKind>) -> Self {
        Self { kind: kind.into(), rate: None, sync: None, snap_when_hidden: false, controls: Vec::new() }
    }
}

/// Whose clock the clips below a node follow.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Syncing {
    /// One that they share among themselves, or else each its own.
    Own(bool),
    /// That of a named group, which any number of nodes can join.
    Group(String),
}

impl From<bool> for Syncing {
    fn from(shared: bool) -> Self {
        Self::Own(shared)
    }
}

impl From<&str> for Syncing {
    fn from(group: &str) -> Self {
        Self::Group(group.into())
    }
}

impl<'de> Deserialize<'de> for Syncing {
    fn deserialize<D: serde::Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        match Input::deserialize(reader)? {
            Input::Bool(shared) => Ok(Self::Own(shared)),
            Input::Text(group) => Ok(Self::Group(group)),
            _ => Err(serde::de::Error::custom("expected true, false or the name of a sync group")),
        }
    }
}

/// Something that changes a finished pose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Control {
    /// What it does.
    #[serde(rename = "type")]
    #[setters(skip)]
    pub kind: ControlKind,
    /// How much of its effect shows, from 0 to 1. At 0 it costs nothing. Default: 1.
    pub weight: Option<Input>,
    /// Expressions and the host can then read its strength, as `strength(name)`.
    pub name: Option<String>,
    /// It fades in when this becomes true, and out when it becomes false.
    pub active: Option<Input>,
    /// Seconds that it takes to fade in. Default: 0.2.
    pub blend_in: Option<Input>,
    /// Seconds that it takes to fade out. Default: 0.2.
    pub blend_out: Option<Input>,
    /// How its strength rises and falls.
    #[serde(default)]
    pub ease: Ease,
    /// It does nothing while the parameter `lod` is this or more.
    pub off_at_lod: Option<u16>,
    /// It does nothing while the parameter `visible` is false.
    #[serde(default)]
    pub skip_when_hidden: bool,
    /// Which of a frame's two evaluations runs it.
    #[serde(default)]
    pub stage: PhysicsStage,
    /// Multiplies the scale of the joint that it controls, and so the size of all below that.
    pub joint_scale: Option<Input>,
    /// Names that stand in for joints, each with a list of them. The control runs once for each place in the lists.
    #[serde(default)]
    pub for_each: IndexMap<String, Vec<String>>,
    /// An int or a bool: it runs only for that place in the lists of `for_each`, and fades between them.
    pub pick: Option<Input>,
}

/// When a control runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PhysicsStage {
    /// With the rest of the graph.
    #[default]
    BeforePhysics,
    /// In a second call, on the pose that the host's physics has made of the first.
    AfterPhysics,
}

impl Control {
    /// A control of some kind, such as a [`TwoBoneIk`](super::TwoBoneIk).
    pub fn new(kind: impl Into<ControlKind>) -> Self {
        Self {
            kind: kind.into(),
            weight: None,
            name: None,
            active: None,
            blend_in: None,
            blend_out: None,
            ease: Ease::Linear,
            off_at_lod: None,
            skip_when_hidden: false,
            stage: PhysicsStage::BeforePhysics,
            joint_scale: None,
            for_each: IndexMap::new(),
            pick: None,
        }
    }
}
