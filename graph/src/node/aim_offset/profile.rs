//! An aim profile: plain data, which a graph holds or reads from a file of its own.

use crate::document::{self, Document};
use crate::model::{GraphDef, Origin, ReferenceFrame, RotationSpace};
use crate::prelude::*;
use std::path::Path;

/// The offsets for nine directions: `center`, `left`, `right`, `up`, `down`, and corners such as `left_up`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(default)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct AimProfile {
    /// The version of the file format, as a graph's. Default: 1 in a file of its own, and otherwise the graph's.
    pub version: Option<u32>,
    /// The aims at which the left and the right offsets are reached. Default: -1 and 1.
    pub x_range: Option<[f32; 2]>,
    /// The same for down and up.
    pub y_range: Option<[f32; 2]>,
    /// Poses by direction, whose differences from that of `center` are the offsets.
    #[serde(deserialize_with = "frames")]
    #[schemars(with = "IndexMap<String, NameOr<ReferenceFrame>>")]
    pub clips: IndexMap<String, ReferenceFrame>,
    /// The joints that take offsets from `clips`. Default: all in which the clips differ.
    pub joints: Option<Vec<String>>,
    /// Offsets by joint and then by direction. They come after those of `clips`.
    pub offsets: IndexMap<String, IndexMap<String, JointOffset>>,
    /// The axes of `offsets`. Default: the model's.
    pub space: Option<RotationSpace>,
    #[serde(skip)]
    #[setters(skip)]
    pub(crate) origin: Origin,
}

fn frames<'de, D: serde::Deserializer<'de>>(reader: D) -> Result<IndexMap<String, ReferenceFrame>, D::Error> {
    let frame = |(direction, frame)| match frame {
        NameOr::Name(clip) => (direction, ReferenceFrame::new(clip, 0.0)),
        NameOr::Table(frame) => (direction, frame),
    };
    Ok(IndexMap::<String, _>::deserialize(reader)?.into_iter().map(frame).collect())
}

impl AimProfile {
    /// Reads a TOML or JSON file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let document = Document::read(path.as_ref())?;
        Ok(Self {
            origin: Origin(Some(document.clone())),
            ..document.deserialize_versioned("aim profile", GraphDef::VERSION)?
        })
    }

    /// As JSON that [`AimProfile::read`] reads back.
    pub fn to_json(&self) -> String {
        document::to_json(self)
    }
}

/// What one direction does to one joint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(default)]
#[non_exhaustive]
pub struct JointOffset {
    /// Degrees about X, Y and Z, as the function `euler` takes them.
    pub angles: [f32; 3],
    /// Metres.
    pub translation: [f32; 3],
}

/// An aim profile, or where to find it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum AimProfileChoice {
    /// In a node, a name among the graph's `aim_profiles`. Among those, the path of a file.
    Name(String),
    /// A profile written in place.
    Table(Box<AimProfile>),
}

shorthand!(AimProfileChoice, AimProfileChoice::Name, AimProfileChoice::Table);

impl From<&str> for AimProfileChoice {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<AimProfile> for AimProfileChoice {
    fn from(profile: AimProfile) -> Self {
        Self::Table(profile.into())
    }
}
