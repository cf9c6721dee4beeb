//! What the host sets on each character.

use super::prelude::*;

/// A parameter's declaration.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Parameter {
    /// Its default, which makes it a bool, float, vec3 or quat; or the name of its type.
    Brief(Input),
    /// Everything spelled out.
    Typed(TypedParameter),
}

shorthand!(Parameter, Parameter::Brief, Parameter::Typed);

impl<T: Into<Input>> From<T> for Parameter {
    fn from(default: T) -> Self {
        Self::Brief(default.into())
    }
}

impl From<TypedParameter> for Parameter {
    fn from(typed: TypedParameter) -> Self {
        Self::Typed(typed)
    }
}

impl From<ParameterType> for Parameter {
    fn from(kind: ParameterType) -> Self {
        Self::Typed(TypedParameter::new(kind))
    }
}

/// A parameter with its type spelled out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct TypedParameter {
    /// Default: int if it has `values`, else the type of `default`, else float.
    #[serde(rename = "type")]
    pub kind: Option<ParameterType>,
    /// The value until it is set. Default: zero, false or no rotation.
    pub default: Option<Input>,
    /// Names for an int's values from 0 up, which expressions can use.
    #[serde(default)]
    pub values: Vec<String>,
}

impl TypedParameter {
    /// A parameter of this type.
    pub fn new(kind: ParameterType) -> Self {
        Self { kind: Some(kind), default: None, values: Vec::new() }
    }
}

/// The type of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ParameterType {
    /// A number.
    Float,
    /// A whole number, at most 2^24 from zero.
    Int,
    /// True or false.
    Bool,
    /// A bool that is true for the one step after it is set.
    Trigger,
    /// Three numbers.
    Vec3,
    /// A rotation, as x, y, z, w.
    Quat,
}

impl ParameterType {
    pub(crate) const ALL: [Self; 6] = [Self::Float, Self::Int, Self::Bool, Self::Trigger, Self::Vec3, Self::Quat];

    /// As it is written in a file.
    pub fn name(self) -> &'static str {
        ["float", "int", "bool", "trigger", "vec3", "quat"][self as usize]
    }

    /// Whether `floats` begin with a value of this type.
    #[doc(hidden)]
    pub fn holds(self, floats: &[f32]) -> bool {
        match self {
            Self::Bool | Self::Trigger => [0.0, 1.0].contains(&floats[0]),
            Self::Int => floats[0].fract() == 0.0,
            _ => floats[..self.words()].iter().all(|float| float.is_finite()),
        }
    }
}
