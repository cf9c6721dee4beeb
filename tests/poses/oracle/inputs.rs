//! The values of nodes' inputs: constants and parameters.

use glam::DVec3;
use std::collections::BTreeMap;
use throng::Value;
use throng::model::Input;

#[derive(Default)]
pub struct Inputs(BTreeMap<String, Value>);

impl Inputs {
    pub fn set(&mut self, parameter: &str, value: Value) {
        self.0.insert(parameter.into(), value);
    }

    pub fn number(&self, input: &Input) -> f64 {
        match input {
            Input::Bool(value) => f64::from(*value),
            Input::Number(value) => *value,
            Input::Text(name) => match self.0[name] {
                Value::Bool(value) => value.into(),
                Value::Int(value) => value.into(),
                Value::Float(value) => value.into(),
                other => panic!("{other:?} is no number"),
            },
            other => panic!("{other:?} is no number"),
        }
    }

    pub fn optional(&self, input: &Option<Input>) -> Option<f64> {
        input.as_ref().map(|input| self.number(input))
    }

    /// From 0 to 1, and 1 unless it is given.
    pub fn weight(&self, input: &Option<Input>) -> f64 {
        self.optional(input).unwrap_or(1.0).clamp(0.0, 1.0)
    }

    pub fn vector(&self, input: &Option<Input>) -> Option<DVec3> {
        input.as_ref().map(|input| match input {
            Input::List(components) => [0, 1, 2].map(|k| self.number(&components[k])).into(),
            Input::Text(name) => match self.0[name] {
                Value::Vec3(components) => components.map(f64::from).into(),
                other => panic!("{other:?} is no vector"),
            },
            other => panic!("{other:?} is no vector"),
        })
    }
}
