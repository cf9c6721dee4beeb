//! Values and joints as JSON shows them.

use serde::Serialize;
use throng::{Matrix3x4, Value, asset};

/// A parameter's value, as a script would write it.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Shown<'a> {
    Bool(bool),
    Int(i32),
    Name(&'a str),
    Float(f32),
    List(Vec<f32>),
}

impl<'a> Shown<'a> {
    pub fn new(value: Value, names: &'a [String]) -> Option<Self> {
        Some(match value {
            Value::Bool(flag) => Self::Bool(flag),
            Value::Int(index) => names.get(index as usize).map_or(Self::Int(index), |name| Self::Name(name)),
            Value::Float(number) => Self::Float(number),
            Value::Vec3(vector) => Self::List(vector.into()),
            Value::Quat(rotation) => Self::List(rotation.into()),
            _ => return None,
        })
    }
}

#[derive(Serialize)]
pub struct Joint<'a> {
    pub name: &'a str,
    node: Option<usize>,
    matrix: [f32; 12],
}

impl<'a> Joint<'a> {
    pub fn new(joint: &'a asset::Joint, matrix: &Matrix3x4) -> Self {
        Self { name: &joint.name, node: joint.node, matrix: matrix.0 }
    }

    pub fn position(&self) -> [f32; 3] {
        Matrix3x4(self.matrix).translation()
    }
}
