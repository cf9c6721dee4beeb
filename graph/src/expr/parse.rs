//! From text to a tree of names and calls. Operators become calls named by their symbols.

use super::tree::{MAX_DEPTH, MAX_SIZE, Type, too_deep, too_large};
use throng_core::{Error, Result};

/// Words that mean something in every expression, so that nothing else can be named by them.
pub const RESERVED: &[&str] = &["and", "dt", "false", "not", "or", "time", "true"];

/// The functions whose arguments are names in the graph, and not values.
pub const READS: &[&str] = &[
    "weight",
    "playing",
    "phase",
    "time",
    "time_left",
    "curve",
    "given",
    "pos",
    "rot",
    "strength",
    "yaw",
    "pitch",
    "roll",
    "min_pitch",
    "max_pitch",
    "limited",
    "moving",
];

const COMPARISON: u8 = 3;
const PREFIX: u8 = 6;

/// Spelling, function and precedence. A spelling comes before any that it starts with.
#[rustfmt::skip]
const OPERATORS: &[(&str, &str, u8)] = &[
    ("or", "or", 1), ("||", "or", 1),
    ("and", "and", 2), ("&&", "and", 2),
    ("==", "==", COMPARISON), ("!=", "!=", COMPARISON), ("<=", "<=", COMPARISON), (">=", ">=", COMPARISON),
    ("<", "<", COMPARISON), (">", ">", COMPARISON),
    ("+", "+", 4), ("-", "-", 4),
    ("*", "*", 5), ("/", "/", 5), ("%", "%", 5),
];

/// The same for operators that come before their value.
const PREFIXES: [(&str, &str, u8); 4] =
    [("-", "-", PREFIX), ("+", "+", PREFIX), ("!", "not", PREFIX), ("not", "not", COMPARISON - 1)];

/// Whether `text` is spelled as a name: a letter or `_`, then letters, digits and `_`. See also [`RESERVED`].
pub fn is_identifier(text: &str) -> bool {
    !text.is_empty() && !text.starts_with(char::is_numeric) && text.chars().all(is_word_character)
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub struct Syntax<'a> {
    /// The byte of the text that an error about this should point at.
    pub offset: usize,
    pub form: Form<'a>,
    depth: usize,
}

impl<'a> Syntax<'a> {
    /// A long chain of operators is parsed by a loop, but the later stages recurse down it.
    fn new(offset: usize, form: Form<'a>) -> Result<Self> {
        let below = match &form {
            Form::Number(..) | Form::Name(_) | Form::Read(..) => 0,
            Form::Member(owner, _) => owner.depth,
            Form::List(items) | Form::Call(_, items) => items.iter().map(|item| item.depth).max().unwrap_or(0),
        };
        if below < MAX_DEPTH { Ok(Self { offset, form, depth: below + 1 }) } else { Err(too_deep()) }
    }
}

pub enum Form<'a> {
    Number(Type, f64),
    Name(&'a str),
    Member(Box<Syntax<'a>>, &'a str),
    List(Vec<Syntax<'a>>),
    Call(&'a str, Vec<Syntax<'a>>),
    Read(&'a str, Vec<&'a str>),
}

pub fn parse(text: &str) -> Result<Syntax<'_>> {
    let mut parser = Parser { text, rest: text.trim_start(), depth: 0, size: 0 };
    let parsed = parser.expression(0).and_then(|syntax| match parser.rest {
        "" => Ok(syntax),
        _ => Err(parser.expected("an operator")),
    });
    parsed.map_err(|error| point_at(text, parser.offset(), error))
}

/// Says where in `text` the error is, quoting as much around it as suits one line.
pub fn point_at(text: &str, offset: usize, error: Error) -> Error {
    const AROUND: usize = 40;
    // A fault that has a place is in another expression, which this one only names.
    if error.is_placed() || is_identifier(text) {
        return error;
    }
    let index = text[..offset].chars().count();
    let skipped = index.saturating_sub(AROUND);
    let mut characters = text.chars().skip(skipped).map(|c| if c.is_whitespace() { ' ' } else { c });
    let excerpt: String = characters.by_ref().take(2 * AROUND).collect();
    let cut = |is_cut| if is_cut { "…" } else { "" };
    let (before, after) = (cut(skipped > 0), cut(characters.next().is_some()));
    error.within(format!("at character {} of `{before}{excerpt}{after}`", index + 1))
}

/// When a method fails, `rest` starts at the fault.
struct Parser<'a> {
    text: &'a str,
    /// Never starts with white space.
    rest: &'a str,
    depth: usize,
    size: usize,
}

impl<'a> Parser<'a> {
    /// Parses operators that bind tighter than `above`.
    fn expression(&mut self, above: u8) -> Result<Syntax<'a>> {
        if self.depth == MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let mut left = self.prefixed()?;
        let mut last = 0;
        while let Some(&(spelling, function, precedence)) =
            OPERATORS.iter().find(|(spelling, ..)| self.sees(spelling)).filter(|operator| operator.2 > above)
        {
            if precedence == COMPARISON && last == COMPARISON {
                return Err(Error::invalid("comparisons do not chain; join them with `and`"));
            }
            let offset = self.offset();
            self.take(spelling.len());
            left = Syntax::new(offset, Form::Call(function, vec![left, self.expression(precedence)?]))?;
            last = precedence;
        }
        self.depth -= 1;
        Ok(left)
    }

    fn prefixed(&mut self) -> Result<Syntax<'a>> {
        let offset = self.offset();
        for (spelling, function, above) in PREFIXES {
            if self.eat(spelling) {
                return Syntax::new(offset, Form::Call(function, vec![self.expression(above)?]));
            }
        }
        let mut value = self.value()?;
        while self.eat(".") {
            let offset = self.offset();
            value = Syntax::new(offset, Form::Member(Box::new(value), self.name("a name")?))?;
        }
        Ok(value)
    }

    fn value(&mut self) -> Result<Syntax<'a>> {
        self.size += 1;
        if self.size > MAX_SIZE {
            return Err(too_large());
        }
        let offset = self.offset();
        if self.eat("(") {
            let inner = self.expression(0)?;
            return if self.eat(")") { Ok(inner) } else { Err(self.expected("`)`")) };
        }
        let form = if self.eat("[") {
            Form::List(self.sequence("]", |parser| parser.expression(0))?)
        } else if self.rest.strip_prefix('.').unwrap_or(self.rest).starts_with(|c: char| c.is_ascii_digit()) {
            self.number()?
        } else if self.sees("and") || self.sees("or") {
            return Err(self.expected("a value"));
        } else {
            let name = self.name("a value")?;
            match self.eat("(") {
                false => Form::Name(name),
                true if READS.contains(&name) => Form::Read(name, self.sequence(")", Self::graph_name)?),
                true => Form::Call(name, self.sequence(")", |parser| parser.expression(0))?),
            }
        };
        Syntax::new(offset, form)
    }

    fn sequence<T>(&mut self, close: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.sees(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    fn number(&mut self) -> Result<Form<'a>> {
        let is_part = |index: usize, character: char| match character {
            '+' | '-' => self.rest[..index].ends_with(['e', 'E']),
            _ => character == '.' || is_word_character(character),
        };
        let end = self.rest.char_indices().find(|&(index, c)| !is_part(index, c)).map_or(self.rest.len(), |end| end.0);
        let digits = &self.rest[..end];
        let number: f64 = digits.parse().map_err(|_| Error::invalid(format!("`{digits}` is not a number")))?;
        if !(number as f32).is_finite() {
            return Err(Error::invalid(format!("`{digits}` is too large; numbers end at 3.4e38")));
        }
        self.take(end);
        Ok(Form::Number(if digits.bytes().all(|byte| byte.is_ascii_digit()) { Type::Int } else { Type::Float }, number))
    }

    fn name(&mut self, wanted: &str) -> Result<&'a str> {
        let word = self.word();
        if is_identifier(word) { Ok(self.take(word.len())) } else { Err(self.expected(wanted)) }
    }

    /// The name of a node, bone or the like. Those have spaces, dots and colons, so it runs to the next delimiter.
    fn graph_name(&mut self) -> Result<&'a str> {
        if let Some(quote) = self.rest.chars().next().filter(|first| ['\'', '"'].contains(first)) {
            let length = self.rest[1..].find(quote).ok_or_else(|| Error::invalid("this quote is never closed"))?;
            return Ok(&self.take(length + 2)[1..=length]);
        }
        match self.rest.find([',', '(', ')', '\'', '"']).unwrap_or(self.rest.len()) {
            0 => Err(self.expected("a name")),
            length => Ok(self.take(length).trim_end()),
        }
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn word(&self) -> &'a str {
        &self.rest[..self.rest.find(|c| !is_word_character(c)).unwrap_or(self.rest.len())]
    }

    fn sees(&self, token: &str) -> bool {
        if is_identifier(token) { self.word() == token } else { self.rest.starts_with(token) }
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_seen = self.sees(token);
        if is_seen {
            self.take(token.len());
        }
        is_seen
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        taken
    }

    fn expected(&self, wanted: &str) -> Error {
        let found = match (self.word(), self.rest.chars().next()) {
            (_, None) => "the end".to_owned(),
            (_, Some('=')) if !self.sees("==") => "`=`; compare with `==`".to_owned(),
            (_, Some('?')) => "`?`; choose with `if(condition, yes, no)`".to_owned(),
            (_, Some('^')) => "`^`; raise with `pow(x, power)`".to_owned(),
            ("", Some(symbol)) => format!("`{symbol}`"),
            (word, _) => format!("`{word}`"),
        };
        Error::invalid(format!("expected {wanted}, found {found}"))
    }
}
