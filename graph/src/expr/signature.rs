//! What a row of the function tables says, and whether a call fits it.

use super::filters::Filter;
use super::math::finite;
use super::tree::Type;
use std::fmt;

/// One overload of a function or operator.
pub struct Function {
    pub name: &'static str,
    pub parameters: &'static [Shape],
    pub result: Shape,
    pub body: Body,
}

/// Bodies find their arguments' components side by side in a run of registers, and leave the result at its start.
pub enum Body {
    /// The arguments are the result's components already.
    Gather,
    /// Two scalars to one. These are most of any expression, so they can read their arguments from anywhere.
    Binary(fn(f64, f64) -> f64),
    /// Takes the registers and the number of the result's components.
    Pure(fn(&mut [f64], usize)),
    Filter(Filter),
}

/// The types that a parameter takes. The open shapes of one function all stand for one type: the widest given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Bool,
    Int,
    Float,
    Vec3,
    Quat,
    /// Open: an int or a float.
    Number,
    /// Open: a float or a vec3.
    Linear,
    /// Open: a float, a vec3 or a quat.
    Continuous,
    /// Open: any type.
    Any,
    List(&'static Shape),
}

impl Shape {
    /// The narrowest and the widest type of this shape.
    fn range(self) -> (Type, Type) {
        match self {
            Self::Bool => (Type::Bool, Type::Bool),
            Self::Int => (Type::Int, Type::Int),
            Self::Float => (Type::Float, Type::Float),
            Self::Vec3 => (Type::Vec3, Type::Vec3),
            Self::Quat => (Type::Quat, Type::Quat),
            Self::Number => (Type::Int, Type::Float),
            Self::Linear => (Type::Float, Type::Vec3),
            Self::Continuous => (Type::Float, Type::Quat),
            Self::Any => (Type::Bool, Type::Quat),
            Self::List(item) => item.range(),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number => formatter.write_str("number"),
            Self::Linear => formatter.write_str("float|vec3"),
            Self::Continuous => formatter.write_str("float|vec3|quat"),
            Self::Any => formatter.write_str("T"),
            Self::List(item) => write!(formatter, "[{item}, …]"),
            exact => exact.range().0.fmt(formatter),
        }
    }
}

impl Function {
    /// Runs a [`Body::Binary`].
    #[inline(always)]
    pub fn binary(&self, left: f64, right: f64) -> f64 {
        let Body::Binary(body) = self.body else { unreachable!("`{}` is not binary", self.name) };
        finite(body(left, right))
    }

    /// The result's type, if each of the `arguments` fits its shape.
    pub fn result_for(&self, arguments: impl IntoIterator<Item = (Shape, Type)>) -> Option<Type> {
        let mut open: Option<Type> = None;
        for (shape, given) in arguments {
            let (narrowest, widest) = shape.range();
            let ty = if given.widens_to(narrowest) { narrowest } else { given };
            if !(narrowest..=widest).contains(&ty) {
                return None;
            }
            if narrowest != widest {
                let other = open.unwrap_or(ty);
                open = Some(Some(ty.max(other)).filter(|&wider| ty.min(other).widens_to(wider))?);
            }
        }
        let (narrowest, widest) = self.result.range();
        if narrowest == widest { Some(narrowest) } else { open }
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        (self.name, self.parameters) == (other.name, other.parameters)
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name)
    }
}
