//! The one model of a graph, whether it is built in code or read from TOML or JSON.
//!
//! Every key of a graph file is a field here, with a setter of the same name.
//!
//! A later release may let a key that takes a constant take an expression too. Its field then becomes an [`Input`], and
//! only its setter is sure to keep compiling.
//!
//! Read and write graphs with [`GraphDef::parse`], [`GraphDef::read`], [`GraphDef::to_json`] and [`GraphDef::schema`].
//! The implementations of serde's and schemars' traits are no part of the API: they are written for throng's own reader,
//! and skip `include` and the check of `version`.

mod clips;
mod definition;
mod files;
mod input;
mod level;
mod mask;
mod parameter;
mod pose;
mod read;
mod recipe;
mod schema;
mod shorthand;
mod socket;

pub use crate::control::definitions::*;
pub use crate::node::definitions::*;
pub use clips::{
    AnimationSet, AxisMode, AxisModes, ClipEvent, ClipNotes, CurveKeys, Pace, Reference, ReferenceFrame, ReferencePose,
    RootMotion, SyncGroup,
};
pub use definition::{Emit, GraphDef, ModelOffset};
pub use files::{AssetFile, BvhPositions, ClipPart, Excerpt, Feet, Import, JointMap, Up};
#[doc(no_inline)]
pub use indexmap::IndexMap;
pub use input::{Ease, Input, OneOrMany};
pub use level::Level;
pub use mask::{Branch, Mask, MaskChoice};
pub use parameter::{Parameter, ParameterType, TypedParameter};
pub use pose::{Control, Node, PhysicsStage, Pose, Syncing};
pub(crate) use read::Origin;
pub use recipe::{Argument, Recipe};
pub(crate) use shorthand::Either;
pub use socket::{Socket, Sweep};

/// What every file that defines a part of the model needs.
pub(crate) mod prelude {
    pub(crate) use super::shorthand::{BriefName, NameOr, NamesOr, names_or_tables, shorthand};
    pub(crate) use super::{Input, Pose};
    pub(crate) use derive_setters::Setters;
    pub(crate) use indexmap::IndexMap;
    pub(crate) use schemars::JsonSchema;
    pub(crate) use serde::{Deserialize, Serialize};
}
