//! The values of parameters and inputs.

use crate::pointers::choice;
use crate::status::Result;
use bytemuck::CheckedBitPattern;
use std::mem::MaybeUninit;
use throng::model::ParameterType;
use throng::{Graph, Parameter, Value};

/// The type of a parameter or a value.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum ThrongType {
    Float,
    /// At most 2^24 from zero.
    Int,
    Bool,
    /// A bool that is true for the one advance after it is set. Its values are bools.
    Trigger,
    Vec3,
    /// A rotation. It need not be of unit length when it is set.
    Quat,
}

/// A value of any type. What its type does not use is zero.
#[repr(C)]
pub struct ThrongValue {
    pub kind: MaybeUninit<ThrongType>,
    /// An int, or a bool as 0 or 1.
    pub integer: i32,
    /// A float, vec3 or quat.
    pub floats: [f32; 4],
}

impl From<ParameterType> for ThrongType {
    fn from(kind: ParameterType) -> Self {
        match kind {
            ParameterType::Int => Self::Int,
            ParameterType::Bool => Self::Bool,
            ParameterType::Trigger => Self::Trigger,
            ParameterType::Vec3 => Self::Vec3,
            ParameterType::Quat => Self::Quat,
            _ => Self::Float,
        }
    }
}

impl From<Value> for ThrongValue {
    fn from(value: Value) -> Self {
        let (kind, integer, floats) = match value {
            Value::Float(x) => (ThrongType::Float, 0, [x, 0.0, 0.0, 0.0]),
            Value::Int(integer) => (ThrongType::Int, integer, [0.0; 4]),
            Value::Bool(flag) => (ThrongType::Bool, flag.into(), [0.0; 4]),
            Value::Vec3([x, y, z]) => (ThrongType::Vec3, 0, [x, y, z, 0.0]),
            Value::Quat(floats) => (ThrongType::Quat, 0, floats),
            _ => unreachable!("{value:?} has no form in C"),
        };
        Self { kind: MaybeUninit::new(kind), integer, floats }
    }
}

impl ThrongValue {
    pub fn read(&self) -> Result<Value> {
        let [x, y, z, _] = self.floats;
        Ok(match choice(self.kind, "kind")? {
            ThrongType::Float => Value::Float(x),
            ThrongType::Int => Value::Int(self.integer),
            ThrongType::Bool | ThrongType::Trigger => Value::Bool(self.integer != 0),
            ThrongType::Vec3 => Value::Vec3([x, y, z]),
            ThrongType::Quat => Value::Quat(self.floats),
        })
    }
}

/// A parameter's handle, which is typed so that setting it is as fast as from Rust.
#[derive(Clone, Copy)]
pub enum Typed {
    Float(Parameter<f32>),
    Int(Parameter<i32>),
    Bool(Parameter<bool>),
    Vec3(Parameter<[f32; 3]>),
    Quat(Parameter<[f32; 4]>),
}

impl Typed {
    pub fn new(graph: &Graph, name: &str, kind: ParameterType) -> throng::Result<Self> {
        match kind.into() {
            ThrongType::Float => graph.parameter(name).map(Self::Float),
            ThrongType::Int => graph.parameter(name).map(Self::Int),
            ThrongType::Bool | ThrongType::Trigger => graph.parameter(name).map(Self::Bool),
            ThrongType::Vec3 => graph.parameter(name).map(Self::Vec3),
            ThrongType::Quat => graph.parameter(name).map(Self::Quat),
        }
    }
}
