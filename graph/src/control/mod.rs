//! The kinds of control. Each has a file with its model, and how that becomes a solver of core's and its inputs.

mod two_bone_ik;

/// The public parts of the files above.
pub(crate) mod definitions {
    pub use super::ControlKind;
    pub use super::two_bone_ik::TwoBoneIk;
}

use crate::model;
use crate::node::prelude::*;
use throng_core::control::Control;

/// A control with its names looked up.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Resolved {
    pub solver: Box<Control>,
    /// The solver's operands after the weight, each with its number of floats.
    pub inputs: Vec<(usize, Operand)>,
}

macro_rules! definitions {
    ($($(#[$doc:meta])* $variant:ident = $name:literal),+ $(,)?) => {
        /// The kinds of control, each with its settings.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[non_exhaustive]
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
    /// Bends a limb to reach a point.
    TwoBoneIk = "two_bone_ik",
}
