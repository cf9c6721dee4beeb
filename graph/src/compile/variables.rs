//! Named expressions, emitters, and looking up whatever an expression names.

use super::parts::BYTES_PER_PART;
use super::resolve::Resolver;
use super::scope::Binding;
use super::watches::Read;
use crate::Variable;
use crate::compiled::{Assignment, Emitter};
use crate::control::ControlReading;
use crate::decide::status::Watch;
use crate::expr::{Expr, Names, RESERVED, Type, is_identifier};
use crate::model::{Argument, Emit, Input, ParameterType};
use indexmap::IndexMap;
use std::collections::{BTreeMap, BTreeSet};
use throng_core::{Error, Result, find};

/// Parameters that every graph has, as soon as anything reads them.
const BUILT_IN: [(&str, ParameterType, [f32; 4]); 4] = [
    ("position", ParameterType::Vec3, [0.0; 4]),
    ("rotation", ParameterType::Quat, [0.0, 0.0, 0.0, 1.0]),
    ("lod", ParameterType::Int, [0.0; 4]),
    ("visible", ParameterType::Bool, [1.0, 0.0, 0.0, 0.0]),
];

#[derive(Default)]
pub(super) struct Variables {
    /// The parameters, as indices among the tree's variables.
    pub parameters: IndexMap<String, usize>,
    /// The names that those give their values.
    pub values: BTreeMap<String, NamedValue>,
    /// The named expressions and arguments that have been reached, by scope and name; `None` until one is finished.
    known: BTreeMap<(usize, String), Option<Expr>>,
    /// Those of them that are not finished, outermost first.
    open: Vec<(usize, String)>,
    /// The addresses of the named expressions and readings that stay the same all through an advance.
    pub steady: BTreeSet<usize>,
    /// What expressions read of nodes, which may come later in the file.
    pub reads: Vec<Read>,
    /// The point and range of each of the layout's sensors.
    pub sensed: Vec<[Expr; 2]>,
}

/// What the name of a value stands for in the first parameter that has it.
pub(super) struct NamedValue {
    /// An index among the tree's variables.
    pub parameter: usize,
    pub number: usize,
    /// Another parameter has it for another number.
    pub is_ambiguous: bool,
}

pub(super) fn check_name(name: &str) -> Result<()> {
    if !is_identifier(name) {
        return Err(Error::invalid(format!("`{name}` cannot be used in expressions; use letters, digits and `_`")));
    }
    if RESERVED.contains(&name) {
        return Err(Error::invalid(format!("`{name}` has a meaning of its own in expressions; choose another name")));
    }
    Ok(())
}

impl<'m> Resolver<'m> {
    /// Makes sure that every named expression of a scope is evaluated, whether or not anything reads it.
    pub(super) fn start_expressions(&mut self, scope: usize) -> Result<()> {
        for name in self.scopes[scope].expressions.keys() {
            let is_taken = scope == 0 && self.graph.parameters.contains_key(name);
            let checked = if is_taken {
                Err(Error::invalid(format!("`{name}` is a parameter already")))
            } else {
                check_name(name)
            };
            checked.map_err(|error| self.place.key("expressions").key(name).locate(error))?;
            self.defined(scope, name)?;
        }
        self.each("emit", self.scopes[scope].emit, |cx, _, emit| cx.emitter(emit)).map(drop)
    }

    fn emitter(&mut self, emit: &'m Emit) -> Result<()> {
        let when = self.typed("when", &emit.when, Type::Bool)?;
        let is_trigger = self.only_read_by(&when).is_some_and(|own| own.kind == ParameterType::Trigger);
        let when = self.compile_global(&when, &self.place.key("when"));
        let values = self.each("values", &emit.values, |cx, _, value| {
            let expr = cx.expr(value).map_err(|error| cx.place.locate(error))?;
            Ok((expr.ty().words(), cx.compile_global(&expr, &cx.place.clone())))
        })?;
        if values.iter().map(|(words, _)| words).sum::<usize>() > 4 {
            return self.fail("values", "an event carries four numbers at most");
        }
        let name = self.name_of("an event", &emit.event, self.place.clone())?.0;
        let (name, address) = (self.intern(name), self.global(1));
        self.tree.emitters.push(Emitter { name, when, is_trigger, values, address });
        Ok(())
    }

    /// The variable that an expression is, if it is no more than that.
    fn only_read_by(&self, expr: &Expr) -> Option<&Variable> {
        self.tree.variable_at(expr.as_global()?).filter(|own| own.kind.value_type() == expr.ty())
    }

    /// A scope's argument or named expression, resolved on its first use.
    fn defined(&mut self, scope: usize, name: &str) -> Result<Option<Expr>> {
        let key = (scope, name.to_owned());
        match self.variables.known.get(&key) {
            Some(None) => {
                let open = self.variables.open.iter().skip_while(|&open| *open != key);
                let cycle = open.map(|(_, name)| name.as_str()).collect::<Vec<_>>().join("` uses `");
                return Err(Error::invalid(format!("expressions form a cycle: `{cycle}` uses `{name}`")));
            }
            Some(finished) => return Ok(finished.clone()),
            None => {}
        }
        let within = &self.scopes[scope];
        let (input, place, is_argument): (&Input, _, _) =
            match (within.arguments.get(name), within.expressions.get(name)) {
                (Some(Binding { value: Argument::Value(input), place, .. }), _) => (input, place.clone(), true),
                (Some(binding), _) => return Err(binding.refuse(name, "a value, not a pose")),
                (None, Some(input)) => (input, within.place.key("expressions").key(name), false),
                (None, None) => return Ok(None),
            };
        self.variables.known.insert(key.clone(), None);
        self.variables.open.push(key.clone());
        let expr = self.at(place.clone(), |cx| cx.deeper(|cx| cx.expr(input)));
        let mut expr = expr.map_err(|error| place.locate(error))?;
        self.variables.open.pop();
        if !is_argument {
            let (ty, constant) = (expr.ty(), expr.as_constant());
            let full_name = format!("{}{name}", self.scopes[scope].prefix);
            // Another name for a parameter has that one's named values.
            let values = self.only_read_by(&expr).map(|known| known.values.clone()).unwrap_or_default();
            self.spend(values.iter().map(|value| 1 + value.len() / BYTES_PER_PART).sum())?;
            let variable = self.declare(full_name, ParameterType::of(ty), false, constant.unwrap_or_default());
            variable.values = values;
            let address = variable.address;
            if constant.is_none() {
                if expr.is_steady(&|address| self.is_steady(address)) {
                    self.variables.steady.insert(address);
                }
                let operand = self.compile_global(&expr, &place);
                self.tree.assignments.push(Assignment { address, words: ty.words(), value: operand });
                expr = Expr::global(ty, address);
            }
        }
        self.variables.known.insert(key, Some(expr.clone()));
        Ok(Some(expr))
    }

    /// The argument, named expression or declared parameter of this name, if the present scope sees one.
    pub(super) fn known_variable(&mut self, name: &str) -> Result<Option<Expr>> {
        for scope in [self.place.scope, 0] {
            if let Some(expr) = self.defined(scope, name)? {
                return Ok(Some(expr));
            }
        }
        Ok(self.read_parameter(name).filter(|_| self.graph.parameters.contains_key(name)))
    }

    fn read_parameter(&self, name: &str) -> Option<Expr> {
        self.parameter(name).map(|parameter| Expr::global(parameter.kind.value_type(), parameter.address))
    }
}

impl Names for Resolver<'_> {
    fn variable(&mut self, name: &str) -> Result<Expr> {
        if let Some(expr) = self.known_variable(name)? {
            return Ok(expr);
        }
        if let Some(&NamedValue { parameter, number, is_ambiguous }) = self.variables.values.get(name) {
            if is_ambiguous {
                let first = &self.tree.variables[parameter].name;
                return Err(Error::invalid(format!(
                    "several parameters have a value `{name}`; write `{first}.{name}`"
                )));
            }
            return Ok(Expr::constant(Type::Int, [number as f32; 4]));
        }
        // Last, so that a later release can add one without changing what a graph's names mean.
        if BUILT_IN.iter().any(|(known, ..)| *known == name) {
            return self.built_in(name);
        }
        let scope = &self.scopes[self.place.scope];
        let own = scope
            .arguments
            .keys()
            .copied()
            .chain(scope.expressions.keys().chain(self.graph.expressions.keys()).map(String::as_str));
        let parameters = self.parameters().flat_map(|v| [&v.name].into_iter().chain(&v.values));
        Err(Error::unknown("parameter", name, parameters.map(String::as_str).chain(own)))
    }

    fn built_in(&mut self, name: &str) -> Result<Expr> {
        if let Some(expr) = self.defined(0, name)?.or_else(|| self.read_parameter(name)) {
            return Ok(expr);
        }
        let (_, kind, default) = BUILT_IN[find("built-in parameter", name, BUILT_IN.iter().map(|own| own.0))?];
        Ok(Expr::global(kind.value_type(), self.declare(name.into(), kind, true, default).address))
    }

    fn member(&mut self, name: &str, member: &str) -> Result<Option<Expr>> {
        let (name, place) = self.follow_text(name, &self.place);
        let is_argument = self.scopes[place.scope].arguments.contains_key(name.as_str());
        let owner = if is_argument { None } else { self.at(place, |cx| cx.known_variable(&name))? };
        let variable = owner.and_then(|owner| self.only_read_by(&owner)).filter(|own| !own.values.is_empty());
        let Some(variable) = variable else { return Ok(None) };
        let value = find("value", member, variable.values.iter().map(String::as_str))?;
        self.count_search(value);
        Ok(Some(Expr::constant(Type::Int, [value as f32; 4])))
    }

    fn list(&mut self, name: &str) -> Result<Option<Vec<Expr>>> {
        let Some(Binding { value: Argument::Value(Input::List(items)), place, .. }) = self.argument(name) else {
            return Ok(None);
        };
        let item = |(index, item)| {
            let expr = self.at(place.index(index), |cx| cx.deeper(|cx| cx.expr(item)));
            expr.map_err(|error| place.index(index).locate(error))
        };
        items.iter().enumerate().map(item).collect::<Result<_>>().map(Some)
    }

    fn is_steady(&self, address: usize) -> bool {
        let before = &self.tree.variables[..self.tree.variables.partition_point(|own| own.address <= address)];
        before.last().filter(|own| address < own.address + own.kind.words()).is_some_and(|own| {
            // A trigger is cleared after the first step.
            own.is_parameter && own.kind != ParameterType::Trigger || self.variables.steady.contains(&own.address)
        })
    }

    fn ground(&mut self, point: Expr, range: Expr, member: &str) -> Result<Expr> {
        self.read_ground(point, range, member)
    }

    fn read(&mut self, function: &str, names: &[&str]) -> Result<Expr> {
        let takes_two = matches!(function, "weight" | "pos" | "rot");
        if names.len() != 1 && !(takes_two && names.len() == 2) {
            return Err(Error::invalid(format!(
                "`{function}` takes one name{}",
                if takes_two { " or two" } else { "" }
            )));
        }
        if function == "given" {
            let arguments = &self.scopes[self.place.scope].arguments;
            self.count_search(arguments.len());
            let is_given = arguments[find("argument", names[0], arguments.keys().copied())?].is_given;
            return Ok(Expr::constant(Type::Bool, [f32::from(is_given); 4]));
        }
        if let Some(reading) = ControlReading::of(function) {
            return Ok(self.read_control(reading, names[0]));
        }
        if matches!(function, "pos" | "rot") {
            let joint = self.follow_text(names[0], &self.place).0;
            let space = names.get(1).map_or("model".into(), |space| self.follow_text(space, &self.place).0);
            return self.read_joint(if function == "pos" { Type::Vec3 } else { Type::Quat }, &joint, &space);
        }
        let (address, place) = (self.global(1), self.place.clone());
        match function {
            "curve" => {
                let curve = self.asset.find_curve(&self.follow_text(names[0], &place).0)?;
                self.count_search(curve);
                let curve = self.tree.watched_curves.insert_full(curve).0;
                self.tree.watches.push(Watch::Curve { curve, address });
            }
            "weight" | "playing" | "phase" | "time" | "time_left" => {
                let names = names.iter().map(|&name| name.into()).collect();
                self.variables.reads.push(Read { function: function.into(), names, place, address });
            }
            _ => return Err(Error::invalid(format!("there is no function `{function}`"))),
        }
        Ok(Expr::global(if function == "playing" { Type::Bool } else { Type::Float }, address))
    }
}
