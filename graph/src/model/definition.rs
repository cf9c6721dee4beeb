//! A whole graph, and reading one.

use super::prelude::*;
use super::{
    AimProfile, AimProfileChoice, AnimationSet, AssetFile, ClipNotes, Control, Import, JointMap, Level, Mask, Node,
    Parameter, Recipe, RootMotion, Socket, Sweep, SyncGroup,
};
use crate::document::{self, Document, KeyPath};
use std::path::{Path, PathBuf};
use throng_core::{Error, Result};

/// The most that the recipes and aim profiles which a graph takes from other files may come to.
const MAX_INCLUDED_BYTES: u64 = 64 << 20;

/// A graph as its author wrote it, before it is checked against an asset and compiled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct GraphDef {
    /// The version of the file format. Without it, a file has version 1 in every release.
    #[serde(default = "first_version")]
    pub version: u32,
    /// The file with the rig and the clips, relative to this one.
    #[serde(default, deserialize_with = "super::files::path_or_table")]
    #[schemars(with = "Option<NameOr<AssetFile>>")]
    pub asset: Option<AssetFile>,
    /// Further clips: from other files, or cut from long takes.
    #[serde(default)]
    pub import: Vec<Import>,
    /// Files that each hold a recipe, which goes by the file's name without its extension.
    #[serde(default)]
    pub include: Vec<String>,
    /// The pose that the graph gives.
    pub output: Pose,
    /// The joint that carries root motion. Default: the topmost joint of the first skin.
    pub root_joint: Option<String>,
    /// What becomes of the root joint's movement, unless a clip says otherwise.
    #[serde(default)]
    pub root_motion: RootMotion,
    /// Where the model sits on the host's object, which `actor` and `world` spaces are about.
    #[serde(default)]
    pub model_offset: ModelOffset,
    /// The host can override any node's inputs, for debugging. That costs time and memory.
    #[serde(default)]
    pub overridable: bool,
    /// How many events one character can have in one advance, from 1 to 16,384. The rest are dropped. Default: 256.
    pub max_events: Option<usize>,
    /// What the host sets on each character.
    #[serde(default)]
    pub parameters: IndexMap<String, Parameter>,
    /// Named values, worked out once a step. Other expressions and the host can read them.
    #[serde(default)]
    pub expressions: IndexMap<String, Input>,
    /// Events and curves for the asset's clips, by clip.
    #[serde(default)]
    pub clips: IndexMap<String, ClipNotes>,
    /// The animation sets that the host can give a character.
    #[serde(default)]
    pub sets: IndexMap<String, AnimationSet>,
    /// The named sync groups.
    #[serde(default)]
    pub groups: IndexMap<String, SyncGroup>,
    /// The masks that layers name.
    #[serde(default)]
    pub masks: IndexMap<String, Mask>,
    /// The profiles that aim offsets name: each a table, or the path of a file that holds one.
    #[serde(default)]
    pub aim_profiles: IndexMap<String, AimProfileChoice>,
    /// Recipes, beside those that are included and those that come with throng.
    #[serde(default)]
    pub recipes: IndexMap<String, Recipe>,
    /// The nodes that have names.
    #[serde(default)]
    pub nodes: IndexMap<String, Node>,
    /// Run on the output, in order.
    #[serde(default)]
    pub controls: Vec<Control>,
    /// Frames on joints or on the actor, which the host reads in the world.
    #[serde(default)]
    pub sockets: IndexMap<String, Socket>,
    /// Points on sockets whose paths the host is given during a swing.
    #[serde(default)]
    pub sweeps: IndexMap<String, Sweep>,
    /// Events that expressions fire.
    #[serde(default)]
    pub emit: Vec<Emit>,
    /// The levels of detail, the finest first.
    #[serde(default)]
    pub levels: Vec<Level>,
    #[serde(skip)]
    #[setters(skip)]
    pub(crate) origin: Origin,
}

fn first_version() -> u32 {
    1
}

/// Where a model sits on the host's object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(default)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct ModelOffset {
    /// Metres.
    pub translation: [f32; 3],
    /// A constant, such as `euler(0, 180, 0)` or x, y, z, w. Default: none.
    pub rotation: Option<Input>,
}

/// An event that fires when a condition becomes true.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Emit {
    /// What the host is told.
    pub event: String,
    /// The condition.
    pub when: Input,
    /// Up to four numbers for the event to carry. A vector counts as three.
    #[serde(default)]
    pub values: Vec<Input>,
}

impl Emit {
    /// An event without values.
    pub fn new(event: impl Into<String>, when: impl Into<Input>) -> Self {
        Self { event: event.into(), when: when.into(), values: Vec::new() }
    }
}

/// The text that a definition was read from, for the places in errors. It is no part of the definition's value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin(pub Option<Document>);

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Origin {
    /// Adds the line of the value at `path` to an error, or the path itself for a graph that was built in code.
    pub(crate) fn locate(&self, path: &KeyPath, error: Error) -> Error {
        match &self.0 {
            Some(document) => document.locate(path, error),
            None if *path == KeyPath::default() => error,
            None => error.at_key(path),
        }
    }
}

impl GraphDef {
    /// The newest version of graph files, and of the recipes, aim profiles and joint maps that they name.
    pub const VERSION: u32 = 1;

    /// A graph with only an output.
    pub fn new(output: impl Into<Pose>) -> Self {
        Self {
            version: Self::VERSION,
            asset: None,
            import: Vec::new(),
            include: Vec::new(),
            output: output.into(),
            root_joint: None,
            root_motion: RootMotion::default(),
            model_offset: ModelOffset::default(),
            overridable: false,
            max_events: None,
            parameters: IndexMap::new(),
            expressions: IndexMap::new(),
            clips: IndexMap::new(),
            sets: IndexMap::new(),
            groups: IndexMap::new(),
            masks: IndexMap::new(),
            aim_profiles: IndexMap::new(),
            recipes: IndexMap::new(),
            nodes: IndexMap::new(),
            controls: Vec::new(),
            sockets: IndexMap::new(),
            sweeps: IndexMap::new(),
            emit: Vec::new(),
            levels: Vec::new(),
            origin: Origin::default(),
        }
    }

    /// Adds a parameter.
    pub fn parameter(mut self, name: impl Into<String>, parameter: impl Into<Parameter>) -> Self {
        self.parameters.insert(name.into(), parameter.into());
        self
    }

    /// Adds a named expression.
    pub fn expression(mut self, name: impl Into<String>, expression: impl Into<Input>) -> Self {
        self.expressions.insert(name.into(), expression.into());
        self
    }

    /// Adds a mask.
    pub fn mask(mut self, name: impl Into<String>, mask: Mask) -> Self {
        self.masks.insert(name.into(), mask);
        self
    }

    /// Adds a named node.
    pub fn node(mut self, name: impl Into<String>, node: impl Into<Node>) -> Self {
        self.nodes.insert(name.into(), node.into());
        self
    }

    /// Adds a control after the others.
    pub fn control(mut self, control: impl Into<Control>) -> Self {
        self.controls.push(control.into());
        self
    }

    /// Adds a socket after the others.
    pub fn socket(mut self, name: impl Into<String>, socket: Socket) -> Self {
        self.sockets.insert(name.into(), socket);
        self
    }

    /// Adds a sweep.
    pub fn sweep(mut self, name: impl Into<String>, sweep: Sweep) -> Self {
        self.sweeps.insert(name.into(), sweep);
        self
    }

    /// Reads a TOML or JSON file, and the recipes that it includes.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_document(Document::read(path.as_ref())?)
    }

    /// As [`GraphDef::read`], for a graph that you do not trust: every file that it names must be in its own folder.
    pub fn read_confined(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_document(Document::read(path.as_ref())?.confined(true))
    }

    /// Parses TOML or JSON. Paths in it are relative to the working directory.
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_document(Document::parse(text)?)
    }

    /// As JSON that [`GraphDef::parse`] reads back, with included recipes written out and defaults left out.
    pub fn to_json(&self) -> String {
        document::to_json_without(self, &super::schema::is_implied)
    }

    /// The JSON Schema of graph files, by which editors complete and check both JSON and TOML.
    pub fn schema() -> String {
        format!("{:#}\n", super::schema::generate())
    }

    /// The path of the asset, from the working directory.
    #[doc(hidden)]
    pub fn asset_path(&self) -> Option<PathBuf> {
        self.asset.as_ref().map(|asset| self.beside(&asset.file))
    }

    /// The files that the graph file at `path` names, whether or not they can be read.
    ///
    /// One that `is_confined` names none outside its folder.
    #[doc(hidden)]
    pub fn files_named_by(path: &Path, is_confined: bool) -> Result<Vec<PathBuf>> {
        let document = Document::read(path)?;
        let graph = Self::as_written(&document)?;
        let mut named = Vec::from_iter(graph.asset.iter().map(|asset| &asset.file).chain(&graph.include));
        for import in &graph.import {
            named.extend(&import.file);
            if let Some(JointMap::File(file)) = &import.joints {
                named.push(file);
            }
        }
        for profile in graph.aim_profiles.values() {
            if let AimProfileChoice::Name(file) = profile {
                named.push(file);
            }
        }
        named.retain(|file| !(is_confined && document.leads_outside(file)));
        Ok(named.into_iter().map(|file| graph.beside(file)).collect())
    }

    /// Adds the line of one of this graph's top-level keys to an error.
    #[doc(hidden)]
    pub fn locate(&self, key: &str, error: Error) -> Error {
        self.origin.locate(&KeyPath::default().key(key), error)
    }

    /// Adds the line of any of this graph's values to an error.
    #[doc(hidden)]
    pub fn locate_at(&self, path: &KeyPath, error: Error) -> Error {
        self.origin.locate(path, error)
    }

    /// Parses a text that is part of another file. It opens no file, and later errors name keys rather than lines.
    #[doc(hidden)]
    pub fn embedded(text: &str) -> Result<Self> {
        Document::parse(text)?.deserialize_versioned("graph", Self::VERSION)
    }

    /// Backslashes count as separators everywhere, so that a file saved on Windows opens elsewhere.
    #[doc(hidden)]
    pub fn beside(&self, relative: &str) -> PathBuf {
        self.origin.0.as_ref().map_or(Path::new(""), Document::folder).join(relative.replace('\\', "/"))
    }

    /// As [`GraphDef::beside`], for a file that is to be opened: see [`Document::named_file`].
    #[doc(hidden)]
    pub fn named_file(&self, relative: &str) -> Result<PathBuf> {
        self.origin.0.as_ref().map_or_else(|| Ok(self.beside(relative)), |document| document.named_file(relative))
    }

    /// Whether it came from [`GraphDef::read_confined`].
    #[doc(hidden)]
    pub fn is_confined(&self) -> bool {
        self.origin.0.as_ref().is_some_and(Document::is_confined)
    }

    /// Without what it takes from other files.
    fn as_written(document: &Document) -> Result<Self> {
        Ok(Self { origin: Origin(Some(document.clone())), ..document.deserialize_versioned("graph", Self::VERSION)? })
    }

    fn from_document(document: Document) -> Result<Self> {
        let mut graph = Self::as_written(&document)?;
        let mut included = 0_u64;
        let mut include = |file: &str| {
            let path = document.named_file(file)?;
            included = included.saturating_add(path.metadata().map_or(0, |found| found.len()));
            if included > MAX_INCLUDED_BYTES {
                let limit = MAX_INCLUDED_BYTES >> 20;
                return Err(Error::limit(format!("the files that the graph includes come to over {limit} MiB")));
            }
            Ok(path)
        };
        for (index, file) in std::mem::take(&mut graph.include).iter().enumerate() {
            let place = KeyPath::default().key("include").index(index);
            let path = include(file).map_err(|error| document.locate(&place, error))?;
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let recipe =
                Document::read(&path).and_then(Recipe::from_document).map_err(|e| document.locate(&place, e))?;
            if graph.recipes.insert(name.clone(), recipe).is_some() {
                return Err(document.locate(&place, Error::invalid(format!("there are two recipes named `{name}`"))));
            }
        }
        for index in 0..graph.aim_profiles.len() {
            if let Some((name, AimProfileChoice::Name(file))) = graph.aim_profiles.get_index(index) {
                let place = KeyPath::default().key("aim_profiles").key(name);
                let profile =
                    include(file).and_then(AimProfile::read).map_err(|error| document.locate(&place, error))?;
                graph.aim_profiles[index] = profile.into();
            }
        }
        Ok(graph)
    }
}

impl Recipe {
    pub(crate) fn from_document(document: Document) -> Result<Self> {
        Ok(Self {
            origin: Origin(Some(document.clone())),
            ..document.deserialize_versioned("recipe", GraphDef::VERSION)?
        })
    }
}
