//! The small values that nodes take.

use super::prelude::*;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use std::fmt;

/// A constant, or the text of an expression. A parameter's name is an expression.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Input {
    /// True or false.
    Bool(bool),
    /// A number.
    Number(f64),
    /// An expression.
    Text(String),
    /// The three components of a vector, or the four of a quaternion.
    List(Vec<Input>),
}

impl From<bool> for Input {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

macro_rules! from_numbers {
    ($($type:ty),+) => {
        $(impl From<$type> for Input {
            fn from(value: $type) -> Self {
                Self::Number(value.into())
            }
        })+
    };
}
from_numbers!(f32, f64, i32);

impl From<&str> for Input {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Input {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Input>, const N: usize> From<[T; N]> for Input {
    fn from(components: [T; N]) -> Self {
        Self::List(components.map(Into::into).into())
    }
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        struct Any;
        impl<'de> Visitor<'de> for Any {
            type Value = Input;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a number, true or false, a list, or an expression in quotes")
            }

            fn visit_bool<E: de::Error>(self, value: bool) -> Result<Input, E> {
                Ok(value.into())
            }

            fn visit_i64<E: de::Error>(self, value: i64) -> Result<Input, E> {
                Ok(Input::Number(value as f64))
            }

            fn visit_u64<E: de::Error>(self, value: u64) -> Result<Input, E> {
                Ok(Input::Number(value as f64))
            }

            fn visit_f64<E: de::Error>(self, value: f64) -> Result<Input, E> {
                Ok(value.into())
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Input, E> {
                Ok(text.into())
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Input, A::Error> {
                std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Input::List)
            }
        }
        reader.deserialize_any(Any)
    }
}

/// A list of names, of which a single one needs no brackets.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct OneOrMany(pub Vec<String>);

impl From<&str> for OneOrMany {
    fn from(name: &str) -> Self {
        Self(vec![name.into()])
    }
}

impl From<&String> for OneOrMany {
    fn from(name: &String) -> Self {
        name.as_str().into()
    }
}

impl From<String> for OneOrMany {
    fn from(name: String) -> Self {
        Self(vec![name])
    }
}

impl<const N: usize> From<[&str; N]> for OneOrMany {
    fn from(names: [&str; N]) -> Self {
        Self(names.map(Into::into).into())
    }
}

impl<'de> Deserialize<'de> for OneOrMany {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        let name = |input| match input {
            Input::Text(name) => Ok(name),
            _ => Err(de::Error::custom("expected a name or a list of names")),
        };
        match Input::deserialize(reader)? {
            Input::List(items) => items.into_iter().map(name).collect::<Result<_, _>>().map(Self),
            single => Ok(Self(vec![name(single)?])),
        }
    }
}

impl JsonSchema for OneOrMany {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "OneOrMany".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": ["string", "array"], "items": { "type": "string" } })
    }
}

/// How a fade's weight rises with time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ease {
    /// Evenly.
    #[default]
    Linear,
    /// Smoothstep.
    Cubic,
    /// Half a cosine wave.
    Sine,
    /// In and out, as the square.
    Ease2,
    /// In and out, as the cube.
    Ease3,
    /// In and out, as the fourth power.
    Ease4,
    /// In and out, as the fifth power.
    Ease5,
}
