//! Parameters, named expressions, and everything else that an expression can name.

use super::resolve::Resolver;
use super::scope::{Binding, Place};
use crate::Variable;
use crate::compiled::Emitter;
use crate::control::TURRET_READINGS;
use crate::decide::probe::{Reading, Watch};
use crate::expr::{Expr, Names, Operand, RESERVED, Type, is_identifier};
use crate::model::{Argument, Emit, Input, Parameter, ParameterType, TypedParameter};
use crate::node::NodeId;
use indexmap::IndexMap;
use std::collections::{BTreeMap, BTreeSet};
use throng_core::asset::find;
use throng_core::{Error, Result};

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
    parameters: IndexMap<String, usize>,
    /// The named expressions and arguments that have been reached, by scope and name; `None` until one is finished.
    known: BTreeMap<(usize, String), Option<Expr>>,
    /// Those of them that are not finished, outermost first.
    open: Vec<(usize, String)>,
    /// What expressions read of nodes, which may come later in the file.
    reads: Vec<Read>,
}

struct Read {
    function: String,
    names: Vec<String>,
    place: Place,
    address: usize,
}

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
    /// Compiles one of the current node's inputs. A missing one has its `default` in every component.
    pub(crate) fn input(
        &mut self,
        key: &str,
        input: impl Into<Option<&'m Input>>,
        ty: Type,
        default: f32,
    ) -> Result<Operand> {
        let expr = match input.into() {
            Some(input) => self.typed(key, input, ty)?,
            None if self.graph.overridable => Expr::constant(ty, [default; 4]),
            None => return Ok(self.tree.code.compile(&Expr::constant(ty, [default; 4]), &mut 0)),
        };
        let expr = self.overridable(expr).map_err(|error| self.locate(key, error))?;
        let draft = &mut self.tree.drafts[self.current.index()];
        let operand = self.tree.code.compile(&expr, &mut draft.words);
        let path = self.place.key(key).path.to_string();
        let key = path.strip_prefix(&draft.place.path.to_string()).unwrap_or(key).trim_start_matches('.');
        let earlier = draft.node.inputs.iter().filter(|(other, ..)| other == key).count();
        self.tree.code.name_streams(operand, &format!("{} {key} {earlier}", draft.node.name));
        draft.node.inputs.push((key.into(), ty, operand));
        Ok(operand)
    }

    /// Compiles an input that is a number.
    pub(crate) fn number(&mut self, key: &str, input: impl Into<Option<&'m Input>>, default: f32) -> Result<Operand> {
        self.input(key, input, Type::Float, default)
    }

    /// Compiles an input that may be missing.
    pub(crate) fn optional(&mut self, key: &str, input: &'m Option<Input>, ty: Type) -> Result<Option<Operand>> {
        input.as_ref().map(|input| self.input(key, input, ty, 0.0)).transpose()
    }

    /// Compiles an input that belongs to no frame.
    pub(crate) fn global_input(&mut self, key: &str, input: &Input, ty: Type) -> Result<Operand> {
        let expr = self.typed(key, input, ty)?;
        Ok(self.compile_global(&expr, &self.place.key(key)))
    }

    fn compile_global(&mut self, expr: &Expr, place: &Place) -> Operand {
        let operand = self.tree.code.compile(expr, &mut self.tree.layout.words);
        self.tree.code.name_streams(operand, &format!("{}{}", self.scopes[place.scope].prefix, place.path));
        operand
    }

    /// The value of an input that must be the same for every character.
    pub(crate) fn constant(&mut self, key: &str, input: &Input, ty: Type) -> Result<[f32; 4]> {
        let value = self.typed(key, input, ty)?.as_constant();
        value.map_or_else(|| self.fail(key, format!("`{key}` must be a constant")), Ok)
    }

    /// As [`Resolver::constant`], for a number or flag that may be missing.
    pub(crate) fn constant_or(&mut self, key: &str, input: &Option<Input>, ty: Type, default: f32) -> Result<f32> {
        input.as_ref().map_or(Ok(default), |input| Ok(self.constant(key, input, ty)?[0]))
    }

    fn typed(&mut self, key: &str, input: &Input, ty: Type) -> Result<Expr> {
        let expr = self.within(key, |cx| cx.expr(input));
        let expr = expr.map_err(|error| self.locate(key, error))?;
        // If the input is only an argument's name, its type is the caller's doing.
        let place = match input {
            Input::Text(text) => {
                self.argument(text).map_or_else(|| self.follow(text, self.place.key(key)).1, |binding| binding.place)
            }
            _ => self.place.key(key),
        };
        expr.coerce(ty).map_err(|error| place.locate(error))
    }

    fn expr(&mut self, input: &Input) -> Result<Expr> {
        self.spend(1)?;
        match input {
            Input::Bool(value) => Ok(Expr::constant(Type::Bool, [f32::from(*value); 4])),
            Input::Number(value) if !(*value as f32).is_finite() => {
                Err(Error::invalid(format!("{value} is not finite")))
            }
            Input::Number(value) => {
                let is_whole = value.abs() <= 16_777_216.0 && *value == f64::from(*value as i32);
                Ok(Expr::constant(if is_whole { Type::Int } else { Type::Float }, [*value as f32; 4]))
            }
            Input::Text(text) => {
                let expr = Expr::parse(text, self)?;
                self.spend(text.len() + expr.size()).map(|()| expr)
            }
            Input::List(items) if matches!(items.len(), 3 | 4) => {
                let components = items.iter().map(|item| self.expr(item)).collect::<Result<_>>()?;
                Expr::call(if items.len() == 3 { "vec3" } else { "quat" }, components)
            }
            Input::List(items) => {
                Err(Error::invalid(format!("a vector has 3 numbers and a quaternion 4, not {}", items.len())))
            }
        }
    }

    pub(super) fn declare(
        &mut self,
        name: String,
        kind: ParameterType,
        is_parameter: bool,
        default: [f32; 4],
    ) -> usize {
        let address = self.global(kind.words());
        self.tree.layout.triggers.extend((kind == ParameterType::Trigger).then_some(address));
        self.variables.parameters.extend(is_parameter.then(|| (name.clone(), self.tree.variables.len())));
        self.tree.variables.push(Variable { name, kind, is_parameter, address, default, values: Vec::new() });
        address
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
        self.declare(name.into(), kind, true, default);
        self.tree.variables.last_mut().into_iter().for_each(|variable| variable.values = values.clone());
        Ok(())
    }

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
        let is_trigger = self.tree.layout.triggers.iter().any(|&address| when == Expr::global(Type::Bool, address));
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
            let address = self.declare(full_name, ParameterType::of(ty), false, constant.unwrap_or_default());
            if constant.is_none() {
                let operand = self.compile_global(&expr, &place);
                self.tree.assignments.push((address, ty.words(), operand));
                expr = Expr::global(ty, address);
            }
        }
        self.variables.known.insert(key, Some(expr.clone()));
        Ok(Some(expr))
    }

    fn parameter(&self, name: &str) -> Option<&Variable> {
        self.variables.parameters.get(name).map(|&index| &self.tree.variables[index])
    }

    fn parameters(&self) -> impl Iterator<Item = &Variable> {
        self.variables.parameters.values().map(|&index| &self.tree.variables[index])
    }

    /// Ties what expressions read to the nodes that they name, now that all are known.
    pub(super) fn link_watches(&mut self) -> Result<()> {
        let nodes = self.tree.drafts.iter().map(|draft| &draft.node);
        let mut handles = IndexMap::new();
        for node in nodes.filter(|node| node.handle == node.id && !node.name.is_empty()) {
            handles.entry(node.name.clone()).or_insert(node.id);
        }
        for read in std::mem::take(&mut self.variables.reads) {
            self.link(&read, &handles).map_err(|error| read.place.locate(error))?;
        }
        Ok(())
    }

    fn link(
        &mut self,
        Read { function, names, place, address }: &Read,
        handles: &IndexMap<String, NodeId>,
    ) -> Result<()> {
        let (name, place) = self.follow_text(&names[0], place);
        let drafts = &self.tree.drafts;
        let node = handles.get(&format!("{}{name}", self.scopes[place.scope].prefix)).or_else(|| handles.get(&name));
        let node =
            *node.ok_or_else(|| place.locate(Error::unknown("node", &name, handles.keys().map(String::as_str))))?;
        let inner = std::iter::successors(Some(node), |id| drafts[id.index()].node.inner).last().unwrap_or(node);
        let reading = match (function.as_str(), names.get(1)) {
            ("playing", _) => {
                let slot = self.tree.drafts[inner.index()].node.slot_mut();
                slot.ok_or_else(|| Error::invalid(format!("`playing` needs a slot, which `{name}` is not")))?
                    .watchers
                    .push(*address);
                return Ok(());
            }
            ("weight", Some(label)) => {
                let labels = &drafts[inner.index()].node.labels;
                let by_number = label.parse().ok().filter(|&index: &usize| index < labels.len());
                Reading::Child(by_number.map_or_else(|| find("child", label, labels.iter().map(String::as_str)), Ok)?)
            }
            ("weight", None) => Reading::Weight,
            ("phase", _) => Reading::Phase,
            ("time", _) => Reading::Time,
            _ => Reading::TimeLeft,
        };
        let node: NodeId = if matches!(reading, Reading::Child(_)) { inner } else { node };
        self.tree.watches.push(Watch::Node { node, reading, address: *address });
        Ok(())
    }

    /// As [`Resolver::follow`], for a name from within an expression.
    pub(super) fn follow_text(&self, name: &str, place: &Place) -> (String, Place) {
        let (name, place) = self.follow(name, place.clone());
        (name.into(), place)
    }
}

impl Names for Resolver<'_> {
    fn variable(&mut self, name: &str) -> Result<Expr> {
        for scope in [self.place.scope, 0] {
            if let Some(expr) = self.defined(scope, name)? {
                return Ok(expr);
            }
        }
        if let Some(parameter) = self.parameter(name) {
            return Ok(Expr::global(parameter.kind.value_type(), parameter.address));
        }
        let position = |variable: &Variable| variable.values.iter().position(|value| value == name);
        let meanings: Vec<(&Variable, usize)> = self.parameters().filter_map(|v| Some((v, position(v)?))).collect();
        if let Some(&(first, value)) = meanings.first() {
            if meanings.iter().any(|&(_, other)| other != value) {
                return Err(Error::invalid(format!(
                    "several parameters have a value `{name}`; write `{}.{name}`",
                    first.name
                )));
            }
            return Ok(Expr::constant(Type::Int, [value as f32; 4]));
        }
        if let Some((_, kind, default)) = BUILT_IN.into_iter().find(|(known, ..)| *known == name) {
            return Ok(Expr::global(kind.value_type(), self.declare(name.into(), kind, true, default)));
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

    fn member(&mut self, name: &str, member: &str) -> Result<Option<Expr>> {
        let (name, place) = self.follow(name, self.place.clone());
        let within = &self.scopes[place.scope];
        let is_hidden = within.arguments.contains_key(name) || within.expressions.contains_key(name);
        let Some(parameter) = self.parameter(name).filter(|found| !is_hidden && !found.values.is_empty()) else {
            return Ok(None);
        };
        let value = find("value", member, parameter.values.iter().map(String::as_str))?;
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

    fn read(&mut self, function: &str, names: &[&str]) -> Result<Expr> {
        if !matches!((function, names.len()), (_, 1) | ("weight", 2)) {
            return Err(Error::invalid(format!(
                "`{function}` takes one name{}",
                if function == "weight" { " or two" } else { "" }
            )));
        }
        if function == "given" {
            let arguments = &self.scopes[self.place.scope].arguments;
            let is_given = arguments[find("argument", names[0], arguments.keys().copied())?].is_given;
            return Ok(Expr::constant(Type::Bool, [f32::from(is_given); 4]));
        }
        if function == "strength" {
            return Ok(self.read_control(function, Type::Float, names[0]));
        }
        if let Some(&(_, ty)) = TURRET_READINGS.iter().find(|(reading, _)| *reading == function) {
            return Ok(self.read_control(function, ty, names[0]));
        }
        if matches!(function, "pos" | "rot") {
            return self.read_joint(function, &self.follow_text(names[0], &self.place).0);
        }
        let (address, place) = (self.global(1), self.place.clone());
        match function {
            "curve" => {
                let curve = self.asset.find_curve(&self.follow_text(names[0], &place).0)?;
                self.tree.watches.push(Watch::Curve { curve: self.tree.watched_curves.len(), address });
                self.tree.watched_curves.push(curve);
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
