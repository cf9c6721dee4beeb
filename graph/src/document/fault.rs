//! An error on its way out through serde, put in the words of someone who edits the file.

use serde::de::{self, Expected, Unexpected};
use std::fmt;
use throng_core::{Error, text};

/// An error, and the byte of the text that it is about once that is known.
#[derive(Debug)]
pub struct Fault {
    pub error: Error,
    pub offset: Option<usize>,
}

impl Fault {
    pub fn invalid(message: impl Into<String>) -> Self {
        Error::invalid(message).into()
    }

    pub fn expected(wanted: impl fmt::Display, found: impl fmt::Display) -> Self {
        Self::invalid(format!("expected {wanted}, found {found}"))
    }

    pub fn repeated(key: &str) -> Self {
        Self::invalid(format!("the key `{key}` is given twice"))
    }

    /// Places the fault, unless something further in has.
    pub fn at(mut self, offset: usize) -> Self {
        self.offset.get_or_insert(offset);
        self
    }

    pub fn into_error(self, text: &str) -> Error {
        let (line, column) = text::position(text, self.offset.unwrap_or(0));
        self.error.at(line, column)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { error, offset: None }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.error.fmt(formatter)
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::invalid(message.to_string())
    }

    fn invalid_type(found: Unexpected, wanted: &dyn Expected) -> Self {
        match found {
            Unexpected::Unit => Self::expected(wanted, "`null`"),
            Unexpected::Bool(flag) => Self::expected(wanted, format!("`{flag}`")),
            Unexpected::Signed(_) | Unexpected::Unsigned(_) | Unexpected::Float(_) => {
                Self::expected(wanted, "a number")
            }
            Unexpected::Str(_) => Self::expected(wanted, "text"),
            Unexpected::Seq => Self::expected(wanted, "a list"),
            Unexpected::Map => Self::expected(wanted, "a table"),
            other => Self::expected(wanted, other),
        }
    }

    fn invalid_value(found: Unexpected, wanted: &dyn Expected) -> Self {
        match found {
            Unexpected::Signed(number) => Self::expected(wanted, number),
            Unexpected::Unsigned(number) => Self::expected(wanted, number),
            Unexpected::Float(number) => Self::expected(wanted, number),
            Unexpected::Str(text) => Self::expected(wanted, format!("`{text}`")),
            other => Self::invalid_type(other, wanted),
        }
    }

    fn invalid_length(length: usize, wanted: &dyn Expected) -> Self {
        Self::expected(wanted, format!("a list of {length}"))
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Error::unknown("choice", word, known.iter().copied()).into()
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Error::unknown("key", key, known.iter().copied()).into()
    }

    fn missing_field(key: &'static str) -> Self {
        Self::invalid(format!("the key `{key}` is missing"))
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::repeated(key)
    }
}
