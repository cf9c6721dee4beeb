//! The values of nodes' inputs: constants and parameters.

use glam::{DAffine3, DQuat, DVec3};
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

    pub fn or(&self, input: &Option<Input>, default: f64) -> f64 {
        self.optional(input).unwrap_or(default)
    }

    /// One of a list of numbers, or the number that stands for them all.
    pub fn each(&self, input: &Option<Input>, index: usize) -> Option<f64> {
        input.as_ref().map(|input| self.number(if let Input::List(all) = input { &all[index] } else { input }))
    }

    /// The least and the most, from a pair or from the most either way.
    pub fn range(&self, input: &Option<Input>) -> Option<[f64; 2]> {
        Some(match input.as_ref()? {
            Input::List(ends) => [0, 1].map(|end| self.number(&ends[end])),
            most => [-1.0, 1.0].map(|sign| sign * self.number(most)),
        })
    }

    pub fn rotation(&self, input: &Option<Input>) -> Option<DQuat> {
        input.as_ref().map(|_| DQuat::from_array([0, 1, 2, 3].map(|k| self.each(input, k).unwrap())).normalize())
    }

    /// From the actor's space to the world's.
    pub fn placement(&self) -> DAffine3 {
        let (Some(Value::Vec3(position)), Some(Value::Quat(turn))) = (self.0.get("position"), self.0.get("rotation"))
        else {
            return DAffine3::IDENTITY;
        };
        DAffine3::from_rotation_translation(
            DQuat::from_array(turn.map(f64::from)).normalize(),
            position.map(f64::from).into(),
        )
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
