//! The Rust types that parameters are set with.

use throng_core::{Error, Result};
use throng_graph::model::ParameterType;
use throng_simd::Quat;

/// The largest int: state holds ints as floats, which count exactly up to here.
const MAX_INT: u32 = 1 << 24;

/// A value of any type, for a program that does not know its graph's parameters beforehand.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// For a bool or a trigger.
    Bool(bool),
    /// For an int or a float.
    Int(i32),
    /// For a float.
    Float(f32),
    /// For a vec3.
    Vec3([f32; 3]),
    /// For a quat, as x, y, z, w. It need not be of unit length.
    Quat([f32; 4]),
}

impl Value {
    pub(crate) fn decode(kind: ParameterType, [x, y, z, w]: [f32; 4]) -> Self {
        match kind {
            ParameterType::Bool | ParameterType::Trigger => Self::Bool(x != 0.0),
            ParameterType::Int => Self::Int(x as i32),
            ParameterType::Vec3 => Self::Vec3([x, y, z]),
            ParameterType::Quat => Self::Quat([x, y, z, w]),
            _ => Self::Float(x),
        }
    }

    /// The floats that a parameter of this type holds for it.
    #[inline(always)]
    pub(crate) fn encode(self, kind: ParameterType) -> Result<[f32; 4]> {
        let floats = match (self, kind) {
            (Self::Float(x), ParameterType::Float) => [x, 0.0, 0.0, 0.0],
            (Self::Bool(x), ParameterType::Bool | ParameterType::Trigger) => [f32::from(x), 0.0, 0.0, 0.0],
            (Self::Int(x), ParameterType::Int) if x.unsigned_abs() > MAX_INT => return Err(too_large(x)),
            (Self::Int(x), ParameterType::Int | ParameterType::Float) => [x as f32, 0.0, 0.0, 0.0],
            (Self::Vec3([x, y, z]), ParameterType::Vec3) => [x, y, z, 0.0],
            (Self::Quat(rotation), ParameterType::Quat) => {
                Quat::from(rotation).normalize_or(Quat::splat([f32::NAN; 4])).to_array()
            }
            _ => return Err(self.mismatch(kind)),
        };
        if !floats.iter().all(|x| x.is_finite()) {
            return Err(self.not_finite(kind));
        }
        // Hosts differ in whether they flush denormals, so none may get in.
        Ok(floats.map(|x| if x.abs() < f32::MIN_POSITIVE { 0.0 } else { x }))
    }

    #[cold]
    fn mismatch(self, kind: ParameterType) -> Error {
        Error::argument(format!("it is of type {}, which {self:?} is not", kind.name()))
    }

    #[cold]
    fn not_finite(self, kind: ParameterType) -> Error {
        let wanted = if kind == ParameterType::Quat { "a rotation" } else { "finite" };
        Error::argument(format!("{self:?} is not {wanted}"))
    }
}

#[cold]
fn too_large(int: i32) -> Error {
    Error::argument(format!("{int} is over {MAX_INT} from zero"))
}

mod sealed {
    pub trait Sealed: Copy + Into<super::Value> {
        /// `None` if the value is of another type.
        fn from_value(value: super::Value) -> Option<Self>;
    }
}

/// A type that a parameter can be set with: `f32`, `i32`, `bool` (for triggers too), `[f32; 3]`, `[f32; 4]`, their
/// `mint` forms with the feature of that name, or [`Value`].
pub trait ParameterValue: sealed::Sealed {}

impl ParameterValue for Value {}

impl sealed::Sealed for Value {
    fn from_value(value: Value) -> Option<Self> {
        Some(value)
    }
}

macro_rules! values {
    ($($type:ty => $variant:ident),+ $(,)?) => {
        $(impl ParameterValue for $type {}

        impl From<$type> for Value {
            #[inline]
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }

        impl sealed::Sealed for $type {
            #[inline]
            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant(value) = value { Some(value.into()) } else { None }
            }
        })+
    };
}

values! {
    bool => Bool,
    i32 => Int,
    f32 => Float,
    [f32; 3] => Vec3,
    [f32; 4] => Quat,
}

#[cfg(feature = "mint")]
values! {
    mint::Vector3<f32> => Vec3,
    mint::Quaternion<f32> => Quat,
}
