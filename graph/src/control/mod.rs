//! The kinds of control. Each has a file with its model, and how that becomes a solver of core's and its inputs.

mod aim;
mod chain_ik;
mod constants;
mod effect;
mod foot_placement;
mod hug_ground;
mod joint;
mod link;
mod reading;
mod recipe;
mod spline;
mod switch;
mod trail;
pub(crate) mod turret;
mod twist;
mod two_bone_ik;

/// The public parts of the files above.
pub(crate) mod definitions {
    pub use super::ControlKind;
    pub use super::aim::{Aim, AimSpring, BeyondLimit};
    pub use super::chain_ik::ChainIk;
    pub use super::foot_placement::{Conform, FootBody, FootFloor, FootLock, FootMode, FootPlacement, FootRay, Leg};
    pub use super::hug_ground::HugGround;
    pub use super::joint::Joint;
    pub use super::recipe::ControlRecipe;
    pub use super::spline::{Spline, SplineRotation};
    pub use super::trail::Trail;
    pub use super::turret::{Turret, TurretSector};
    pub use super::twist::Twist;
    pub use super::two_bone_ik::{EndRotation, TwoBoneIk};
}

pub(crate) use link::Link;
pub(crate) use reading::ControlReading;

use crate::model;
use crate::prelude::*;
use effect::Effect;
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

macro_rules! conversions {
    ($($variant:ident($settings:ident)),+) => {
        $(impl From<model::$settings> for ControlKind {
            fn from(settings: model::$settings) -> Self {
                Self::$variant(settings)
            }
        }

        impl From<model::$settings> for model::Control {
            fn from(settings: model::$settings) -> Self {
                Self::new(settings)
            }
        })+
    };
}

macro_rules! definitions {
    ($($(#[$doc:meta])* $variant:ident = $name:literal),+ $(,)?) => {
        /// The kinds of control, each with its settings.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "a graph has few, and only until it is compiled")]
        pub enum ControlKind {
            $($(#[$doc])* #[serde(rename = $name)] $variant(model::$variant),)+
            /// Turns at a limited speed and within limits.
            #[serde(rename = "turret")]
            Turret(model::Turret),
            /// The controls of a recipe.
            #[serde(rename = "recipe")]
            Recipe(model::ControlRecipe),
        }

        conversions!($($variant($variant),)+ Turret(Turret), Recipe(ControlRecipe));

        impl ControlKind {
            /// Its `type` in a file, or the name of its recipe.
            pub(crate) fn name(&self) -> &str {
                match self {
                    $(Self::$variant(_) => $name,)+
                    Self::Turret(_) => "turret",
                    Self::Recipe(used) => &used.recipe,
                }
            }

            /// Resolves the control that has this name, and this index in its chain.
            fn resolve<'m>(&'m self, cx: &mut Resolver<'m>, name: Option<&str>, index: usize) -> Result<Effect> {
                match self {
                    $(Self::$variant(settings) => settings.resolve(cx).map(Effect::from),)+
                    Self::Turret(turret) => Ok(Effect::Turret(Box::new(turret.resolve(cx, name)?), Vec::new())),
                    Self::Recipe(used) => cx.inline_controls(used, name, index).map(Effect::Chain),
                }
            }

            /// The joints that `joint_scale` scales: for a limb or a chain, the end.
            fn controlled<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Vec<usize>> {
                match self {
                    $(Self::$variant(settings) => settings.controlled(cx),)+
                    Self::Turret(turret) => turret.controlled(cx),
                    Self::Recipe(_) => Ok(Vec::new()),
                }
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
    /// Moves, turns and scales joints.
    Joint = "joint",
    /// Turns a joint by a share of another's twist.
    Twist = "twist",
    /// Bends a limb to reach a point.
    TwoBoneIk = "two_bone_ik",
}
