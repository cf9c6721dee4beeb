//! Checked expressions: every name resolved, every type known, every constant folded.

use super::filters::{Gaps, STEADY_DERIV};
use super::math::finite;
use super::signature::{Body, Function};
use std::fmt;
use std::sync::Arc;
use throng_core::{Error, Result};

/// Bounds the stack that the stages need.
pub const MAX_DEPTH: usize = 128;
/// Bounds the code, which named expressions that use each other twice would otherwise double at every level.
pub const MAX_SIZE: usize = 4096;

pub fn too_deep() -> Error {
    Error::limit(format!("the expression is nested more than {MAX_DEPTH} deep"))
}

pub fn too_large() -> Error {
    Error::limit(format!("the expression has more than {MAX_SIZE} parts"))
}

/// The type of a value. In a character's state each component is the bits of an `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    /// 0 or 1.
    Bool,
    /// A whole number.
    Int,
    /// Any finite number.
    Float,
    /// x, y and z.
    Vec3,
    /// A rotation: x, y, z and w, of length 1.
    Quat,
}

impl Type {
    /// The number of components.
    pub const fn words(self) -> usize {
        match self {
            Self::Bool | Self::Int | Self::Float => 1,
            Self::Vec3 => 3,
            Self::Quat => 4,
        }
    }

    pub(super) fn widens_to(self, wider: Self) -> bool {
        self == wider || (self < wider && wider <= Self::Float)
    }

    pub(super) fn with_article(self) -> String {
        format!("{} {self}", if self == Self::Int { "an" } else { "a" })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::Vec3 => "vec3",
            Self::Quat => "quat",
        })
    }
}

/// A checked expression. Clones share their parts, but each one that is compiled has filters of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    ty: Type,
    size: usize,
    depth: usize,
    pub(super) term: Term,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Term {
    Constant([f64; 4]),
    Global(usize),
    Dt,
    Time,
    /// The items of a list stand among the other arguments.
    Call(&'static Function, Arc<[Expr]>),
}

impl Expr {
    /// The first `ty.words()` of `components`.
    pub fn constant(ty: Type, components: [f32; 4]) -> Self {
        Self::exact(ty, &components.map(f64::from))
    }

    /// The value in the character's state from word `address` on.
    pub fn global(ty: Type, address: usize) -> Self {
        Self::leaf(ty, Term::Global(address))
    }

    /// The type of the result.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// The number of its parts.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Widens a bool to an int or a float, or an int to a float.
    pub fn coerce(self, ty: Type) -> Result<Self> {
        if !self.ty.widens_to(ty) {
            return Err(Error::invalid(format!("expected {}, found {}", ty.with_article(), self.ty.with_article())));
        }
        Ok(Self { ty, ..self })
    }

    /// The value, padded with zeros, if it is always the same.
    pub fn as_constant(&self) -> Option<[f32; 4]> {
        match self.term {
            Term::Constant(components) => Some(components.map(|component| component as f32)),
            _ => None,
        }
    }

    /// The address of the variable that it only reads.
    pub fn as_global(&self) -> Option<usize> {
        if let Term::Global(address) = self.term { Some(address) } else { None }
    }

    /// What it settles at, if it is a filter that smooths.
    pub fn smoothed(&self) -> Option<&Self> {
        let Term::Call(Function { body: Body::Filter(filter), .. }, arguments) = &self.term else { return None };
        arguments.first().filter(|_| filter.gaps == Gaps::Smooths)
    }

    /// Calls `found` with what each `band` in it sorts, and its lowest and highest bound, where those are constants.
    pub fn find_bands(&self, found: &mut impl FnMut(&Self, [f32; 2])) {
        let Term::Call(function, arguments) = &self.term else { return };
        if let ("band", [x, lowest, .., highest, _slack]) = (function.name, &arguments[..])
            && let Some((lowest, highest)) = lowest.as_constant().zip(highest.as_constant())
        {
            found(x, [lowest[0], highest[0]]);
        }
        arguments.iter().for_each(|argument| argument.find_bands(found));
    }

    /// Whether it stays the same all through an advance, given the words of state that do.
    pub fn is_steady(&self, is_steady: &impl Fn(usize) -> bool) -> bool {
        match &self.term {
            Term::Constant(_) => true,
            &Term::Global(address) => is_steady(address),
            Term::Dt | Term::Time => false,
            Term::Call(function, arguments) => {
                let follows_time = matches!(function.body, Body::Filter(_))
                    && !matches!(function.name, "band" | "hold" | "rand")
                    && !std::ptr::eq(*function, &STEADY_DERIV);
                !follows_time && arguments.iter().all(|argument| argument.is_steady(is_steady))
            }
        }
    }

    pub(super) fn leaf(ty: Type, term: Term) -> Self {
        Self { ty, size: 1, depth: 1, term }
    }

    pub(super) fn exact(ty: Type, components: &[f64]) -> Self {
        let component = |index| if index < ty.words() { finite(components[index]) } else { 0.0 };
        Self::leaf(ty, Term::Constant(std::array::from_fn(component)))
    }

    /// Calls `function` with arguments that fit it, at once if their values are known.
    pub(super) fn apply(function: &'static Function, ty: Type, arguments: Vec<Self>) -> Result<Self> {
        if let Some(folded) = Self::fold(function, ty, &arguments) {
            return Ok(folded);
        }
        let size = 1 + arguments.iter().map(|argument| argument.size).sum::<usize>();
        let depth = 1 + arguments.iter().map(|argument| argument.depth).max().unwrap_or(0);
        if size > MAX_SIZE {
            return Err(too_large());
        }
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        Ok(Self { ty, size, depth, term: Term::Call(function, arguments.into()) })
    }

    fn fold(function: &Function, ty: Type, arguments: &[Self]) -> Option<Self> {
        if let ("if", [Self { term: Term::Constant([condition, ..]), .. }, yes, no]) = (function.name, arguments) {
            return Some(Self { ty, ..(if *condition != 0.0 { yes } else { no }).clone() });
        }
        let mut registers = Vec::new();
        for argument in arguments {
            let Term::Constant(components) = &argument.term else { return None };
            registers.extend(&components[..argument.ty.words()]);
        }
        registers.resize(registers.len().max(ty.words()), 0.0);
        match function.body {
            Body::Gather => {}
            Body::Binary(body) => registers[0] = body(registers[0], registers[1]),
            Body::Pure(body) => body(&mut registers, ty.words()),
            Body::Filter(_) => return None,
        }
        Some(Self::exact(ty, &registers))
    }
}
