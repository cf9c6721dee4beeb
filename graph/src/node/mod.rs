//! The kinds of node. Each has a file with its model, how that is resolved, and its [`Behavior`].
//!
//! To add one, write that file, and name it in each of the four lists in this one.

pub(crate) mod aim_offset;
mod blend;
mod blend_1d;
mod blend_2d;
mod clip;
pub(crate) mod controlled;
mod host_pose;
mod layers;
mod mirror;
pub(crate) mod modifier;
mod random;
mod recipe;
mod select;
pub(crate) mod shared;
pub(crate) mod slot;
mod space;
mod state_machine;

/// The public parts of the files above.
pub(crate) mod definitions {
    pub use super::NodeKind;
    pub use super::aim_offset::{AimOffset, AimProfile, AimProfileChoice, JointOffset};
    pub use super::blend::{Blend, BlendInput};
    pub use super::blend_1d::{Blend1d, Point1d};
    pub use super::blend_2d::{Blend2d, Point2d};
    pub use super::clip::Clip;
    pub use super::host_pose::HostPose;
    pub use super::layers::{Layer, LayerMode, Layers, RotationSpace};
    pub use super::mirror::{Axis, Mirror};
    pub use super::random::{Choice, Random, Repick};
    pub use super::recipe::NodeRecipe;
    pub use super::select::Select;
    pub use super::slot::{Action, EndEvent, Slot};
    pub use super::state_machine::{StateMachine, Transition};
}

use crate::NameId;
use crate::decide::Command;
use crate::decide::probe::Progress;
use crate::decide::turns::Turns;
use crate::inputs::NodeInput;
use crate::model;
use crate::prelude::*;

/// An index into a graph's nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct NodeId(u32);

impl NodeId {
    /// The node that wraps the output in the graph's own controls. It is made first.
    const WHOLE: Self = Self(0);

    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// One row of the table that decides.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Node {
    pub id: NodeId,
    pub kind: Kind,
    pub children: Vec<NodeId>,
    /// Of its own words, within its frame.
    pub address: u32,
    /// It makes its pose in a register, once the other inputs of its fold are known.
    pub waits: bool,
    /// An expression reads its weight or its time, and one reads its time.
    pub watched: bool,
    pub timed: bool,

    pub name: String,
    /// The graph's author gave it the name, so the host may well command it.
    pub is_named: bool,
    /// What tells each child from the others.
    pub labels: Vec<String>,
    pub inputs: Vec<NodeInput>,
    /// The node that the host knows it as.
    pub handle: NodeId,
    /// The node that it only wraps.
    pub inner: Option<NodeId>,
    /// The nearest state machine or random node above, and which of its children this is in.
    pub home: Option<(NodeId, usize)>,
    /// The output depends on it. The others are only checked.
    pub is_used: bool,
}

impl Node {
    #[inline(always)]
    pub(crate) fn site(&self, visit: &Visit) -> Site {
        Site { base: (visit.frame + self.address) as usize, snap: visit.snap }
    }

    /// Whether the host can name it.
    pub(crate) fn is_handle(&self) -> bool {
        self.is_used && self.handle == self.id && self.id != NodeId::WHOLE
    }

    pub(crate) fn slot(&self) -> Option<&slot::SlotNode> {
        if let Kind::Slot(slot) = &self.kind { Some(slot) } else { None }
    }

    pub(crate) fn slot_mut(&mut self) -> Option<&mut slot::SlotNode> {
        if let Kind::Slot(slot) = &mut self.kind { Some(slot) } else { None }
    }

    pub(crate) fn host_pose(&self) -> Option<&host_pose::HostPoseNode> {
        if let Kind::HostPose(input) = &self.kind { Some(input) } else { None }
    }
}

/// What a resolved node does.
pub(crate) trait Behavior {
    /// Its `type` in a file.
    const NAME: &str;
    /// Whether it makes its pose in a register. Otherwise it only hands out weights, and is folded.
    const ENDS_FOLD: bool = false;

    /// Lowers its children, and emits its instructions.
    fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context) -> Result<Needs>;

    /// Takes part in one step of one character.
    fn step(&self, step: &mut Step, node: &Node, visit: &Visit);

    /// Hears how far the clip that it listened for has got. Its words are at `base`.
    fn hear(&self, _step: &mut Step, _base: usize, _progress: Option<Progress>) {}

    /// Obeys the host. Its words are in `frame`. Returns the seconds that an action will take, or 0.
    fn command(&self, _step: &mut Step, node: &Node, _frame: usize, command: &Command) -> Result<f32> {
        Err(command.refused_by(node))
    }

    /// Lists the words that it keeps from step to step, but for its inputs' filters. Snapshots are checked by this list,
    /// and saves are made from it, so the shapes must allow only what [`Behavior::step`] can run.
    fn describe(&self, _out: &mut Description) {}

    /// Its frames, if its children take turns in some.
    fn turns(&self) -> Option<&Turns> {
        None
    }

    /// The name of its current state, if it has states.
    fn state_name(&self, _state: &mut [u32], _base: usize) -> Option<NameId> {
        None
    }
}

macro_rules! definitions {
    ($($(#[$doc:meta])* $variant:ident($settings:ident) = $name:literal),+ $(,)?) => {
        /// The kinds of node, each with its settings.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "a model is read once, and boxes would clutter building one")]
        pub enum NodeKind {
            $($(#[$doc])* #[serde(rename = $name)] $variant(model::$settings)),+
        }

        $(impl From<model::$settings> for NodeKind {
            fn from(settings: model::$settings) -> Self {
                Self::$variant(settings)
            }
        }

        impl From<model::$settings> for model::Node {
            fn from(settings: model::$settings) -> Self {
                Self::new(settings)
            }
        })+

        impl NodeKind {
            pub(crate) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Kind> {
                match self { $(Self::$variant(settings) => settings.resolve(cx)),+ }
            }
        }
    };
}

macro_rules! behaviors {
    ($($variant:ident($type:ty)),+ $(,)?) => {
        /// A resolved node.
        #[derive(Clone, Debug, PartialEq)]
        #[allow(clippy::large_enum_variant, reason = "the walk reads a node without a further pointer to follow")]
        #[repr(u8)]
        pub(crate) enum Kind {
            $($variant($type)),+
        }

        impl Kind {
            pub(crate) fn name(&self) -> &'static str {
                match self { $(Self::$variant(_) => <$type>::NAME),+ }
            }

            pub(crate) fn ends_fold(&self) -> bool {
                match self { $(Self::$variant(_) => <$type>::ENDS_FOLD),+ }
            }

            pub(crate) fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context) -> Result<Needs> {
                match self { $(Self::$variant(own) => own.lower(cx, id, context)),+ }
            }

            #[inline(always)]
            pub(crate) fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
                match self { $(Self::$variant(own) => own.step(step, node, visit)),+ }
            }

            pub(crate) fn hear(&self, step: &mut Step, base: usize, progress: Option<Progress>) {
                match self { $(Self::$variant(own) => own.hear(step, base, progress)),+ }
            }

            pub(crate) fn command(&self, step: &mut Step, node: &Node, frame: usize, command: &Command) -> Result<f32> {
                match self { $(Self::$variant(own) => own.command(step, node, frame, command)),+ }
            }

            pub(crate) fn describe(&self, out: &mut Description) {
                match self { $(Self::$variant(own) => own.describe(out)),+ }
            }

            pub(crate) fn turns(&self) -> Option<&Turns> {
                match self { $(Self::$variant(own) => own.turns()),+ }
            }

            pub(crate) fn state_name(&self, state: &mut [u32], base: usize) -> Option<NameId> {
                match self { $(Self::$variant(own) => own.state_name(state, base)),+ }
            }
        }
    };
}

impl Default for Kind {
    fn default() -> Self {
        Self::Modifier(modifier::Modifier::default())
    }
}

definitions! {
    /// Plays one clip.
    Clip(Clip) = "clip",
    /// Mixes any number of poses by their weights.
    Blend(Blend) = "blend",
    /// Mixes the two poses on either side of a number.
    Blend1d(Blend1d) = "blend_1d",
    /// Mixes the poses around a point of a plane.
    Blend2d(Blend2d) = "blend_2d",
    /// Puts poses over a base, in order.
    Layers(Layers) = "layers",
    /// Turns and moves joints toward an aim, by nine offsets.
    AimOffset(AimOffset) = "aim_offset",
    /// Swaps left and right.
    Mirror(Mirror) = "mirror",
    /// Cross-fades to the pose that an index names.
    Select(Select) = "select",
    /// Plays one state, and moves between states by transitions.
    StateMachine(StateMachine) = "state_machine",
    /// Plays a pose picked by chance.
    Random(Random) = "random",
    /// Plays actions over a pose when it is told to.
    Slot(Slot) = "slot",
    /// A pose that the host writes.
    HostPose(HostPose) = "host_pose",
    /// Inlines a recipe.
    Recipe(NodeRecipe) = "recipe",
}

behaviors! {
    Clip(clip::ClipNode),
    Blend(blend::BlendNode),
    Blend1d(blend_1d::Blend1dNode),
    Blend2d(blend_2d::Blend2dNode),
    Layers(layers::LayersNode),
    AimOffset(aim_offset::AimOffsetNode),
    Mirror(mirror::MirrorNode),
    Select(select::SelectNode),
    StateMachine(state_machine::MachineNode),
    Random(random::RandomNode),
    Slot(slot::SlotNode),
    SlotLayer(slot::SlotLayer),
    HostPose(host_pose::HostPoseNode),
    Modifier(modifier::Modifier),
    Controlled(controlled::Controlled),
    SharedUse(shared::SharedUse),
}
