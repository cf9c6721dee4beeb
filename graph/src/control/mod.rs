//! The kinds of control. Each has a file with its model, and how that becomes a solver of core's and its inputs.

mod aim;
mod bounded;
mod chain_ik;
mod foot_placement;
mod hug_ground;
mod spline;
mod stage;
mod trail;
mod two_bone_ik;

/// The public parts of the files above.
pub(crate) mod definitions {
    pub use super::ControlKind;
    pub use super::aim::{Aim, AimSpring, BeyondLimit};
    pub use super::chain_ik::ChainIk;
    pub use super::foot_placement::{Conform, FloorBase, FootBody, FootLock, FootMode, FootPlacement, Leg};
    pub use super::hug_ground::HugGround;
    pub use super::spline::{Spline, SplineRotation};
    pub use super::trail::Trail;
    pub use super::two_bone_ik::{EndRotation, TwoBoneIk};
}

pub(crate) use stage::ControlStage;

use crate::model;
use crate::node::prelude::*;
use throng_core::control::Control;

/// A control with its names looked up.
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::vec_box, reason = "instructions hold them boxed")]
pub(crate) struct Resolved {
    /// Run in order, all with the same operands: one for each joint of a control that serves several.
    pub solvers: Vec<Box<Control>>,
    /// Their operands after the strength, each with its number of floats.
    pub inputs: Vec<(usize, Operand)>,
}

macro_rules! definitions {
    ($($(#[$doc:meta])* $variant:ident = $name:literal),+ $(,)?) => {
        /// The kinds of control, each with its settings.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "a graph has few, and only until it is compiled")]
        pub enum ControlKind {
            $($(#[$doc])* #[serde(rename = $name)] $variant(model::$variant)),+
        }

        $(impl From<model::$variant> for ControlKind {
            fn from(settings: model::$variant) -> Self {
                Self::$variant(settings)
            }
        }

        impl From<model::$variant> for model::Control {
            fn from(settings: model::$variant) -> Self {
                Self::new(settings)
            }
        })+

        impl ControlKind {
            pub(crate) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Resolved> {
                match self { $(Self::$variant(settings) => settings.resolve(cx)),+ }
            }
        }
    };
}

definitions! {
    /// Puts legs on the ground.
    FootPlacement = "foot_placement",
    /// Keeps a joint at a height over the ground.
    HugGround = "hug_ground",
    /// Lays a chain on a curve between its ends.
    Spline = "spline",
    /// Makes a chain lag or swing behind its head.
    Trail = "trail",
    /// Turns a joint, or a chain, toward a point.
    Aim = "aim",
    /// Curls a chain of any length to reach a point.
    ChainIk = "chain_ik",
    /// Bends a limb to reach a point.
    TwoBoneIk = "two_bone_ik",
}
