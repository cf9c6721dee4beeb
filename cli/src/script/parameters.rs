//! A script's values as a parameter's, and the ramps between two.

use glam::{Quat, Vec3};
use throng::model::{Input, ParameterType};
use throng::{Error, ParameterInfo, Result, Value};

/// What a written value means for a parameter.
pub fn value(input: &Input, parameter: &ParameterInfo) -> Result<Value> {
    let ParameterInfo { name, kind, value_names: values, .. } = *parameter;
    let value = match (kind, input) {
        (ParameterType::Bool | ParameterType::Trigger, &Input::Bool(flag)) => Some(Value::Bool(flag)),
        (ParameterType::Float, &Input::Number(number)) => Some(Value::Float(number as f32)),
        (ParameterType::Int, &Input::Number(number)) if number == f64::from(number as i32) => {
            Some(Value::Int(number as i32))
        }
        (ParameterType::Int, Input::Text(text)) if !values.is_empty() => {
            // Expressions spell it `weapon.rifle`.
            let short = text.strip_prefix(name).and_then(|rest| rest.strip_prefix('.')).unwrap_or(text);
            let unknown = || Error::unknown("value", short, values.iter().map(String::as_str));
            Some(Value::Int(values.iter().position(|value| value == short).ok_or_else(unknown)? as i32))
        }
        (ParameterType::Vec3, Input::List(list)) => numbers(list).map(Value::Vec3),
        (ParameterType::Quat, Input::List(list)) => numbers(list).map(Value::Quat),
        _ => None,
    };
    let wanted = match kind {
        ParameterType::Bool | ParameterType::Trigger => "`true` or `false`",
        ParameterType::Int if values.is_empty() => "a whole number",
        ParameterType::Int => "a whole number or the name of a value",
        ParameterType::Vec3 => "a list of 3 numbers",
        ParameterType::Quat => "a list of 4 numbers",
        _ => "a number",
    };
    value.ok_or_else(|| Error::invalid(format!("parameter `{name}` is of type {}, so it takes {wanted}", kind.name())))
}

/// What a written value means where no type is declared. A float takes an int too.
pub fn untyped(input: &Input) -> Result<Value> {
    let value = match *input {
        Input::Bool(flag) => Some(Value::Bool(flag)),
        Input::Number(number) if number.fract() == 0.0 && number.abs() <= 1e7 => Some(Value::Int(number as i32)),
        Input::Number(number) => Some(Value::Float(number as f32)),
        Input::List(ref list) => numbers(list).map(Value::Vec3).or_else(|| numbers(list).map(Value::Quat)),
        _ => None,
    };
    value.ok_or_else(|| Error::invalid("expected `true`, `false`, a number, or a list of 3 or 4 numbers"))
}

fn numbers<const N: usize>(list: &[Input]) -> Option<[f32; N]> {
    let number = |input: &Input| if let Input::Number(number) = input { Some(*number as f32) } else { None };
    list.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// A parameter's way from one value to another, at an even speed.
#[derive(Clone, Copy)]
pub struct Ramp {
    pub from: Value,
    pub to: Value,
    /// How many frames it takes, which need not be whole, and how many have passed.
    pub frames: f64,
    pub passed: f64,
}

impl Ramp {
    /// `None` for a type that has nothing between two values.
    pub fn value(&self) -> Option<Value> {
        let t = (self.passed / self.frames).min(1.0) as f32;
        Some(match (self.from, self.to) {
            (Value::Float(from), Value::Float(to)) => Value::Float(from * (1.0 - t) + to * t),
            (Value::Vec3(from), Value::Vec3(to)) => Value::Vec3(Vec3::from(from).lerp(to.into(), t).into()),
            (Value::Quat(from), Value::Quat(to)) => {
                // The f64 type has the same bits on every processor.
                let [from, to] = [from, to].map(|rotation| Quat::from_array(rotation).as_dquat());
                Value::Quat(from.slerp(to, t.into()).as_quat().into())
            }
            _ => return None,
        })
    }
}
