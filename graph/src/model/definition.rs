//! A whole graph.

use super::prelude::*;
use super::{
    AimProfileChoice, AnimationSet, AssetFile, ClipNotes, Control, Import, Level, Mask, Node, Origin, Parameter,
    Recipe, RootMotion, Socket, Sweep, SyncGroup,
};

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
}
