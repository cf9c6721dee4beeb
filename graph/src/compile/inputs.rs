//! Compiling the inputs of nodes and controls.

use super::resolve::Resolver;
use super::scope::Place;
use super::tree::KeyUses;
use crate::expr::{Expr, Names, Operand, Type};
use crate::inputs::NodeInput;
use crate::model::{Control, Input};
use throng_core::{Error, Result};

impl<'m> Resolver<'m> {
    /// Compiles one of the current node's inputs. A missing one has its `default` in every component.
    pub(crate) fn input(
        &mut self,
        key: &str,
        input: impl Into<Option<&'m Input>>,
        ty: Type,
        default: f32,
    ) -> Result<Operand> {
        self.input_at(key, &self.place.key(key), input.into(), ty, default)
    }

    /// Compiles one of the list of numbers at `key`. The host knows it as `key[index]`.
    pub(crate) fn number_in(&mut self, key: &str, index: usize, input: Option<&'m Input>) -> Result<Operand> {
        self.input_at(&format!("{key}[{index}]"), &self.place.key(key).index(index), input, Type::Float, 0.0)
    }

    fn input_at(&mut self, key: &str, at: &Place, input: Option<&'m Input>, ty: Type, default: f32) -> Result<Operand> {
        let expr = match input {
            Some(input) => self.typed_at(at, input, ty)?,
            None if self.graph.overridable => Expr::constant(ty, [default; 4]),
            None => return Ok(self.tree.code.compile(&Expr::constant(ty, [default; 4]), &mut 0)),
        };
        self.compile_input(key, at, input, expr, ty)
    }

    /// Compiles the input `weight`, which is 1 by default, and 0 from a level of detail on.
    pub(crate) fn weight_until(&mut self, weight: &'m Option<Input>, off_at_lod: Option<u16>) -> Result<Operand> {
        let Some(level) = off_at_lod else { return self.number("weight", weight, 1.0) };
        let is_off = self.is_off_at(level)?;
        let near = self.typed("weight", weight.as_ref().unwrap_or(&Input::Number(1.0)), Type::Float)?;
        let expr = Expr::call("if", vec![is_off, Expr::constant(Type::Float, [0.0; 4]), near]);
        let at = self.place.key("weight");
        self.compile_input("weight", &at, weight.as_ref(), expr.map_err(|error| at.locate(error))?, Type::Float)
    }

    /// Whether the level of detail is this one or coarser.
    fn is_off_at(&mut self, level: u16) -> Result<Expr> {
        let lod = self.built_in_for("off_at_lod", "lod", Type::Float)?;
        Expr::call(">=", vec![lod, Expr::constant(Type::Float, [level.into(); 4])])
    }

    /// Compiles whether the character is visible, which `key` asks.
    pub(crate) fn is_visible(&mut self, key: &str) -> Result<Operand> {
        let visible = self.built_in_for(key, "visible", Type::Bool)?;
        Ok(self.compile_global(&visible, &self.place.key(key)))
    }

    /// Compiles whether a control is skipped, if it ever is.
    pub(crate) fn is_skipped(&mut self, control: &Control) -> Result<Option<Operand>> {
        let mut skipped = control.off_at_lod.map(|level| self.is_off_at(level)).transpose()?;
        if control.skip_when_hidden {
            let hidden = Expr::call("not", vec![self.built_in_for("skip_when_hidden", "visible", Type::Bool)?])?;
            skipped = Some(match skipped {
                Some(far) => Expr::call("or", vec![far, hidden])?,
                None => hidden,
            });
        }
        Ok(skipped.map(|skipped| self.compile_global(&skipped, &self.place.key("off_at_lod"))))
    }

    /// The built-in parameter that `key` reads. The graph may have declared it with another type.
    fn built_in_for(&mut self, key: &str, name: &str, ty: Type) -> Result<Expr> {
        let expr = self.built_in(name).and_then(|expr| expr.coerce(ty));
        expr.map_err(|error| self.locate(key, error.within(format_args!("`{name}`"))))
    }

    fn compile_input(
        &mut self,
        key: &str,
        at: &Place,
        input: Option<&'m Input>,
        mut expr: Expr,
        ty: Type,
    ) -> Result<Operand> {
        let (followed, key) = (super::outline::followed(&expr), self.input_key(at).unwrap_or_else(|| key.into()));
        self.note_bands(&expr);
        let KeyUses { count, mut flag } = self.draft().keys.get(&key).copied().unwrap_or_default();
        if self.graph.overridable {
            // The input itself is still evaluated, so its filters keep running.
            let flag = *flag.get_or_insert_with(|| self.global(1 + ty.words()));
            let choices = vec![Expr::global(Type::Bool, flag), Expr::global(ty, flag + 1), expr];
            expr = Expr::call("if", choices).map_err(|error| at.locate(error))?;
        }
        let draft = &mut self.tree.drafts[self.current.index()];
        let operand = self.tree.code.compile(&expr, &mut draft.words);
        let stream = format!("{} {key} {count}", draft.node.name);
        self.tree.code.name_streams(operand, &stream);
        draft.keys.insert(key.clone(), KeyUses { count: count + 1, flag });
        draft.node.inputs.push(NodeInput { key: key.clone(), ty, operand, flag, is_repeat: count > 0 });
        self.count_search(key.len() + stream.len());
        self.spend(4)?;
        if let Some(input) = input.filter(|_| count == 0) {
            self.note_input(&key, input, followed);
        }
        Ok(operand)
    }

    /// The way to an input from the current node's table.
    fn input_key(&self, at: &Place) -> Option<String> {
        let draft = &self.tree.drafts[self.current.index()];
        // Both a recipe's output and the node that uses it may be wrapped in a `rate` or in controls.
        let is_wrapper = draft.node.inner.is_some();
        let top = if is_wrapper { &self.tree.drafts[draft.node.handle.index()].made_at } else { &draft.place };
        at.path_from(top).map(|path| path.to_string())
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

    pub(super) fn compile_global(&mut self, expr: &Expr, place: &Place) -> Operand {
        self.note_bands(expr);
        let operand = self.tree.code.compile(expr, &mut self.tree.layout.words);
        let stream = format!("{}{}", self.scopes[place.scope].prefix, place.name());
        self.tree.code.name_streams(operand, &stream);
        self.count_search(stream.len());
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

    /// As [`Resolver::constant`], for a rotation that may be missing.
    pub(super) fn constant_rotation(&mut self, key: &str, input: &Option<Input>) -> Result<[f32; 4]> {
        match input {
            None => Ok([0.0, 0.0, 0.0, 1.0]),
            // An expression would take it for no rotation.
            Some(input) if *input == Input::from([0; 4]) => self.fail(key, "the rotation must be of some length"),
            Some(input) => self.constant(key, input, Type::Quat),
        }
    }

    pub(super) fn typed(&mut self, key: &str, input: &Input, ty: Type) -> Result<Expr> {
        self.typed_at(&self.place.key(key), input, ty)
    }

    fn typed_at(&mut self, at: &Place, input: &Input, ty: Type) -> Result<Expr> {
        // The outline has an argument's text at each use.
        self.count_copy(&self.written(input));
        let expr = self.at(at.clone(), |cx| cx.expr(input)).map_err(|error| at.locate(error))?;
        // If the input is only an argument's name, its type is the caller's doing.
        let place = match input {
            Input::Text(text) => {
                self.argument(text).map_or_else(|| self.follow(text, at.clone()).1, |binding| binding.place)
            }
            _ => at.clone(),
        };
        expr.coerce(ty).map_err(|error| place.locate(error))
    }

    pub(super) fn expr(&mut self, input: &Input) -> Result<Expr> {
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
}
