//! From parsed text to an [`Expr`]: resolves names and picks each call's overload.

use super::filters::{FILTERS, STEADY_DERIV};
use super::functions::FUNCTIONS;
use super::parse::{self, Form, READS, Syntax};
use super::signature::{Function, Shape};
use super::tree::{Expr, Term, Type};
use throng_core::{Error, Result};

/// The one function whose result has members of its own.
const GROUND: &str = "ground";

/// What the names in an expression stand for.
pub trait Names {
    /// A parameter, a named expression or int value, or one of `position`, `rotation`, `lod` and `visible`.
    fn variable(&mut self, name: &str) -> Result<Expr>;

    /// One of those four, which no named value and no argument of a recipe can stand in for.
    fn built_in(&mut self, name: &str) -> Result<Expr> {
        self.variable(name)
    }

    /// `name.member`, where that is not a component of a variable.
    fn member(&mut self, name: &str, member: &str) -> Result<Option<Expr>>;

    /// The items of the list that `name` stands for, if it stands for one.
    fn list(&mut self, _name: &str) -> Result<Option<Vec<Expr>>> {
        Ok(None)
    }

    /// Whether the word of state at this address stays the same all through an advance.
    fn is_steady(&self, _address: usize) -> bool {
        false
    }

    /// A member of `ground(point, range)`.
    fn ground(&mut self, _point: Expr, _range: Expr, _member: &str) -> Result<Expr> {
        Err(Error::invalid("there is no ground here"))
    }

    /// A function of names in the graph, such as `weight(node)`. Their number is not checked yet.
    fn read(&mut self, function: &str, names: &[&str]) -> Result<Expr>;
}

impl Expr {
    /// Parses and checks `text`. An error says where in it the fault is.
    pub fn parse(text: &str, names: &mut dyn Names) -> Result<Self> {
        Checker { text, names }.check(&parse::parse(text)?)
    }

    /// Calls a function or operator that takes no list.
    pub fn call(function: &str, arguments: Vec<Self>) -> Result<Self> {
        call(function, arguments.into_iter().map(Argument::One).collect())
    }
}

struct Checker<'a> {
    text: &'a str,
    names: &'a mut dyn Names,
}

impl Checker<'_> {
    fn check(&mut self, syntax: &Syntax) -> Result<Expr> {
        let checked = match &syntax.form {
            Form::Number(ty, number) => Ok(Expr::exact(*ty, &[*number])),
            Form::Name(name) => self.name(name),
            Form::Read(function, names) => self.names.read(function, names),
            Form::List(items) => vector(self.check_all(items)?),
            Form::Member(owner, member) => match &owner.form {
                Form::Call(GROUND, arguments) => {
                    let arguments = self.check_all(arguments)?;
                    self.ground(arguments, member)
                }
                Form::Name(name) => match self.names.member(name, member).transpose() {
                    Some(value) => value,
                    None => component(self.check(owner)?, member),
                },
                _ => component(self.check(owner)?, member),
            },
            Form::Call(GROUND, _) => Err(Error::invalid("`ground` needs `.hit`, `.point` or `.normal` after it")),
            Form::Call(function @ ("==" | "!="), sides) => {
                let [left, right] = &sides[..] else { unreachable!("the parser gives an operator two sides") };
                Expr::call(function, vec![self.compared(left, right)?, self.compared(right, left)?])
            }
            Form::Call(function, arguments) => {
                let arguments = self.arguments(function, arguments)?;
                let called = self.with_rotation(function, arguments).and_then(|arguments| call(function, arguments));
                called.map(|called| self.over_the_advance(called))
            }
        };
        checked.map_err(|error| parse::point_at(self.text, syntax.offset, error))
    }

    fn check_all(&mut self, items: &[Syntax]) -> Result<Vec<Expr>> {
        items.iter().map(|item| self.check(item)).collect()
    }

    fn name(&mut self, name: &str) -> Result<Expr> {
        match name {
            "true" => Ok(Expr::exact(Type::Bool, &[1.0])),
            "false" => Ok(Expr::exact(Type::Bool, &[0.0])),
            "dt" => Ok(Expr::leaf(Type::Float, Term::Dt)),
            "time" => Ok(Expr::leaf(Type::Float, Term::Time)),
            _ => self.names.variable(name),
        }
    }

    /// One side of a comparison. A named value that several parameters have is that of the `other` side.
    fn compared(&mut self, side: &Syntax, other: &Syntax) -> Result<Expr> {
        self.check(side).or_else(|error| match (&other.form, &side.form) {
            (Form::Name(owner), Form::Name(value)) => self.names.member(owner, value).ok().flatten().ok_or(error),
            _ => Err(error),
        })
    }

    fn ground(&mut self, arguments: Vec<Expr>, member: &str) -> Result<Expr> {
        let [point, range]: [Expr; 2] =
            arguments.try_into().map_err(|_| Error::invalid("`ground` takes a point and a range"))?;
        self.names.ground(point.coerce(Type::Vec3)?, range.coerce(Type::Float)?, member)
    }

    /// Brackets are a list where `function` takes one, and a vector anywhere else.
    fn arguments(&mut self, function: &str, arguments: &[Syntax]) -> Result<Vec<Argument>> {
        let takes_list =
            |index| overloads(function).any(|row| matches!(row.parameters.get(index), Some(Shape::List(_))));
        let argument = |(index, argument): (usize, &Syntax)| match &argument.form {
            Form::List(items) if takes_list(index) => self.check_all(items).map(Argument::List),
            Form::Name(name) if takes_list(index) => match self.names.list(name)? {
                Some(items) => Ok(Argument::List(items)),
                None => self.check(argument).map(Argument::One),
            },
            _ => self.check(argument).map(Argument::One),
        };
        arguments.iter().enumerate().map(argument).collect()
    }

    /// Has a `deriv` of a steady value share its change among the steps of an advance. That of a bool or an int is left
    /// to show in one step, as an edge.
    fn over_the_advance(&self, mut called: Expr) -> Expr {
        if let Term::Call(function @ Function { name: "deriv", .. }, arguments) = &mut called.term
            && arguments[0].ty() >= Type::Float
            && arguments[0].is_steady(&|address| self.names.is_steady(address))
        {
            *function = &STEADY_DERIV;
        }
        called
    }

    /// `local` and `heading` measure from the character's rotation unless they are given another.
    fn with_rotation(&mut self, function: &str, mut arguments: Vec<Argument>) -> Result<Vec<Argument>> {
        if let ("local" | "heading", [Argument::One(direction)]) = (function, arguments.as_slice()) {
            direction.clone().coerce(Type::Vec3)?;
            arguments.push(Argument::One(self.names.built_in("rotation")?));
        }
        Ok(arguments)
    }
}

enum Argument {
    One(Expr),
    List(Vec<Expr>),
}

impl Argument {
    fn items(&self) -> &[Expr] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::List(items) => items,
        }
    }

    fn describe(&self) -> String {
        let mut types: Vec<Type> = self.items().iter().map(Expr::ty).collect();
        types.dedup();
        match self {
            Self::One(_) => joined(types),
            Self::List(_) => format!("[{}]", joined(types)),
        }
    }
}

fn joined<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn rows() -> impl Iterator<Item = &'static Function> {
    FUNCTIONS.iter().chain(FILTERS)
}

fn overloads(name: &str) -> impl Iterator<Item = &'static Function> {
    rows().filter(move |row| row.name == name)
}

/// The names of the functions that are called by name.
pub fn function_names() -> Vec<&'static str> {
    let is_named = |name: &&str| parse::is_identifier(name) && !parse::RESERVED.contains(name);
    let mut names: Vec<&str> = rows().map(|row| row.name).filter(is_named).chain(READS.iter().copied()).collect();
    names.push(GROUND);
    names.sort_unstable();
    names.dedup();
    names
}

fn call(name: &str, arguments: Vec<Argument>) -> Result<Expr> {
    if let Some((row, ty)) = overloads(name).find_map(|row| Some((row, fit(row, &arguments)?))) {
        if let ("band", [_, bounds, ..]) = (name, arguments.as_slice()) {
            check_bounds(bounds.items())?;
        }
        return Expr::apply(row, ty, arguments.iter().flat_map(Argument::items).cloned().collect());
    }
    let taken: Vec<String> = overloads(name).map(|row| format!("({})", joined(row.parameters))).collect();
    if taken.is_empty() {
        return Err(Error::unknown("function", name, function_names()));
    }
    let given = joined(arguments.iter().map(Argument::describe));
    Err(Error::invalid(format!("`{name}` cannot take ({given}); it takes {}", taken.join(" or "))))
}

/// The type of the result, if `row` takes these arguments.
fn fit(row: &Function, arguments: &[Argument]) -> Option<Type> {
    let pairs = || row.parameters.iter().copied().zip(arguments);
    let lists_match = pairs().all(|(shape, argument)| match argument {
        Argument::One(_) => !matches!(shape, Shape::List(_)),
        Argument::List(items) => matches!(shape, Shape::List(_)) && !items.is_empty(),
    });
    if row.parameters.len() != arguments.len() || !lists_match {
        return None;
    }
    row.result_for(pairs().flat_map(|(shape, argument)| argument.items().iter().map(move |item| (shape, item.ty()))))
}

fn check_bounds(bounds: &[Expr]) -> Result<()> {
    let known = bounds.iter().filter_map(Expr::as_constant).map(|[bound, ..]| bound);
    if bounds.len() < 2 || !known.is_sorted() {
        return Err(Error::invalid("`band` needs two or more bounds, from lowest to highest"));
    }
    Ok(())
}

fn vector(components: Vec<Expr>) -> Result<Expr> {
    match components.len() {
        3 => Expr::call("vec3", components),
        4 => Expr::call("quat", components),
        count => Err(Error::invalid(format!("expected 3 numbers for a vec3 or 4 for a quat, found {count}"))),
    }
}

fn component(owner: Expr, member: &str) -> Result<Expr> {
    let members = if owner.ty().words() == 1 { &[] } else { &["x", "y", "z", "w"][..owner.ty().words()] };
    let Some(index) = members.iter().position(|name| *name == member) else {
        return Err(Error::invalid(format!("this {} has no member `{member}`", owner.ty())));
    };
    match owner.term {
        Term::Global(address) => Ok(Expr::global(Type::Float, address + index)),
        _ => Expr::call(&format!(".{member}"), vec![owner]),
    }
}
