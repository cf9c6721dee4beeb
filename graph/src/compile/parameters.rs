//! Declaring what the host sets.

use super::resolve::Resolver;
use super::variables::{NamedValue, check_name};
use crate::Variable;
use crate::expr::{Expr, Type};
use crate::model::{Input, Parameter, ParameterType, TypedParameter};
use std::collections::BTreeSet;
use throng_core::{Error, Result, find};

impl ParameterType {
    pub(crate) fn value_type(self) -> Type {
        match self {
            Self::Float => Type::Float,
            Self::Int => Type::Int,
            Self::Bool | Self::Trigger => Type::Bool,
            Self::Vec3 => Type::Vec3,
            Self::Quat => Type::Quat,
        }
    }

    pub(crate) fn of(value: Type) -> Self {
        Self::ALL.into_iter().find(|kind| kind.value_type() == value).unwrap_or(Self::Float)
    }

    /// The floats that a value of this type has.
    pub fn words(self) -> usize {
        self.value_type().words()
    }
}

impl<'m> Resolver<'m> {
    pub(super) fn declare(
        &mut self,
        name: String,
        kind: ParameterType,
        is_parameter: bool,
        default: [f32; 4],
    ) -> &mut Variable {
        self.count_copy(&name);
        let address = self.global(kind.words());
        self.tree.layout.triggers.extend((kind == ParameterType::Trigger).then_some(address));
        self.variables.parameters.extend(is_parameter.then(|| (name.clone(), self.tree.variables.len())));
        let (is_reading, values) = (false, Vec::new());
        self.tree.variables.push(Variable { name, kind, is_parameter, is_reading, address, default, values });
        self.tree.variables.last_mut().expect("one was just added")
    }

    /// Declares what a call such as `pos(joint)` reads, which the engine keeps up to date.
    pub(super) fn declare_reading(&mut self, name: String, ty: Type, default: [f32; 4]) -> usize {
        let variable = self.declare(name, ParameterType::of(ty), false, default);
        variable.is_reading = true;
        variable.address
    }

    pub(super) fn declare_parameters(&mut self) -> Result<()> {
        for (name, parameter) in &self.graph.parameters {
            let place = self.place.key("parameters").key(name);
            self.declare_parameter(name, parameter).map_err(|error| place.locate(error))?;
        }
        Ok(())
    }

    fn declare_parameter(&mut self, name: &str, parameter: &Parameter) -> Result<()> {
        let TypedParameter { kind, default, values } = match parameter {
            Parameter::Typed(typed) => typed.clone(),
            Parameter::Brief(Input::Text(kind)) => {
                let kind = find("type", &kind.to_lowercase(), ParameterType::ALL.iter().map(|kind| kind.name()))?;
                TypedParameter::new(ParameterType::ALL[kind])
            }
            Parameter::Brief(default) => TypedParameter { default: Some(default.clone()), ..Default::default() },
        };
        values.iter().map(String::as_str).chain([name]).try_for_each(check_name)?;
        let mut seen = BTreeSet::new();
        if let Some(twice) = values.iter().find(|&value| !seen.insert(value)) {
            return Err(Error::invalid(format!("there are two values named `{twice}`")));
        }
        let default = match default {
            Some(Input::Text(value)) if !values.is_empty() => {
                Some(Expr::constant(Type::Int, [find("value", &value, values.iter().map(String::as_str))? as f32; 4]))
            }
            other => other.map(|default| self.expr(&default)).transpose()?,
        };
        // `speed = 0` is meant as a float far more often than as an int.
        let implied = default
            .as_ref()
            .map(Expr::ty)
            .filter(|&ty| ty != Type::Int)
            .map_or(ParameterType::Float, ParameterType::of);
        let kind = kind.unwrap_or(if values.is_empty() { implied } else { ParameterType::Int });
        if kind != ParameterType::Int && !values.is_empty() {
            return Err(Error::invalid("only an int can have named `values`"));
        }
        let default = match default {
            Some(_) if kind == ParameterType::Trigger => return Err(Error::invalid("a trigger has no default")),
            Some(expr) => expr
                .coerce(kind.value_type())?
                .as_constant()
                .ok_or_else(|| Error::invalid("the default must be a constant"))?,
            None => [0.0, 0.0, 0.0, f32::from(kind == ParameterType::Quat)],
        };
        for (number, value) in values.iter().enumerate() {
            let first = NamedValue { parameter: self.tree.variables.len(), number, is_ambiguous: false };
            let known = self.variables.values.entry(value.clone()).or_insert(first);
            known.is_ambiguous |= known.number != number;
        }
        self.declare(name.into(), kind, true, default).values = values;
        Ok(())
    }

    pub(super) fn parameter(&self, name: &str) -> Option<&Variable> {
        self.variables.parameters.get(name).map(|&index| &self.tree.variables[index])
    }

    pub(super) fn parameters(&self) -> impl Iterator<Item = &Variable> {
        self.variables.parameters.values().map(|&index| &self.tree.variables[index])
    }
}
