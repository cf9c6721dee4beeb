//! The files that a graph takes its rig and clips from.

use super::GraphDef;
use super::prelude::*;
use crate::document::Document;
use std::path::Path;

/// The file with the rig. In a graph file, its path alone will do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct AssetFile {
    /// A glTF, GLB, FBX or BVH file, relative to the graph's.
    pub file: String,
    /// Metres in one of the file's units. Default: what the file says, or 1.
    pub unit: Option<f64>,
    /// The axis that points up in the file. Default: what the file says, or Y.
    pub up: Option<Up>,
    /// What a BVH file's position channels mean. Default: the first frame decides.
    pub bvh_positions: Option<BvhPositions>,
    /// Lets a glTF file name buffers outside its own folder.
    #[serde(default)]
    pub allow_outside_folder: bool,
}

impl From<String> for AssetFile {
    fn from(file: String) -> Self {
        Self { file, ..Self::default() }
    }
}

impl From<&str> for AssetFile {
    fn from(file: &str) -> Self {
        file.to_owned().into()
    }
}

pub(super) fn path_or_table<'de, D: serde::Deserializer<'de>>(reader: D) -> Result<Option<AssetFile>, D::Error> {
    Ok(Option::deserialize(reader)?.map(|asset| match asset {
        NameOr::Name(file) => file.into(),
        NameOr::Table(asset) => asset,
    }))
}

/// A file's up axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Up {
    /// As in throng.
    Y,
    /// As in Blender and 3ds Max.
    Z,
}

/// How a BVH joint's position channels combine with its offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BvhPositions {
    /// They are the whole translation.
    Replace,
    /// They are added to it.
    Add,
}

/// Clips to add to the asset.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(default)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Import {
    /// The file that has them, relative to the graph's. Without it, they are copied or cut from the asset's own.
    pub file: Option<String>,
    /// Metres in one of the file's units. Default: what the file says, or 1.
    pub unit: Option<f64>,
    /// The axis that points up in the file. Default: what the file says, or Y.
    pub up: Option<Up>,
    /// What a BVH file's position channels mean. Default: the first frame decides.
    pub bvh_positions: Option<BvhPositions>,
    /// Lets a glTF file name buffers outside its own folder.
    pub allow_outside_folder: bool,
    /// What to call the file's only clip.
    pub name: Option<String>,
    /// The clips to take, by the names to give them. Default: all, under their own names.
    pub clips: IndexMap<String, Excerpt>,
    /// Pairs of the file's joint and the asset's, which overrule and complete the automatic map.
    pub joints: Option<JointMap>,
    /// The file has another rig, whose motion is to be fitted to the asset's.
    pub retarget: bool,
    /// In retargeting: the asset's left and right ankle, where neither rig's names tell.
    pub feet: Option<[String; 2]>,
    /// In retargeting: bend the legs so that planted feet stay put. Default: true.
    pub plant_feet: Option<bool>,
    /// In retargeting: the file's first frame is its T-pose, and its skeleton alone is no pose.
    pub rest_in_first_frame: bool,
}

/// What to take from a file.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Excerpt {
    /// The clip of this name.
    Whole(String),
    /// A stretch of a clip.
    Part(ClipPart),
}

shorthand!(Excerpt, Excerpt::Whole, Excerpt::Part);

/// A stretch of a clip.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(default)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct ClipPart {
    /// Default: the file's only clip.
    pub clip: Option<String>,
    /// Seconds. Default: the start.
    pub from: Option<f32>,
    /// Seconds. Default: the end.
    pub to: Option<f32>,
}

/// Which of the asset's joints follows each of a file's.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum JointMap {
    /// A TOML or JSON file that has such pairs under `joints`, relative to the graph's.
    File(String),
    /// From the file's joint to the asset's.
    Pairs(IndexMap<String, String>),
}

shorthand!(JointMap, JointMap::File, JointMap::Pairs);

impl JointMap {
    /// The pairs in a file.
    #[doc(hidden)]
    pub fn read_pairs(path: &Path) -> throng_core::Result<IndexMap<String, String>> {
        #[derive(Deserialize)]
        struct File {
            #[serde(rename = "version")]
            _version: Option<u32>,
            joints: IndexMap<String, String>,
        }
        Ok(Document::read(path)?.deserialize_versioned::<File>("joint map", GraphDef::VERSION)?.joints)
    }
}

/// The feet whose landings are a sync group's markers.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Feet {
    /// Whether to use a humanoid's, which are found by their names.
    Humanoid(bool),
    /// The left and the right ankle.
    Ankles([String; 2]),
}

impl<'de> Deserialize<'de> for Feet {
    fn deserialize<D: serde::Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        match Input::deserialize(reader)? {
            Input::Bool(is_used) => Some(Self::Humanoid(is_used)),
            Input::List(names) => match &names[..] {
                [Input::Text(left), Input::Text(right)] => Some(Self::Ankles([left.clone(), right.clone()])),
                _ => None,
            },
            _ => None,
        }
        .ok_or_else(|| serde::de::Error::custom("expected true, or the names of the left and the right ankle"))
    }
}
