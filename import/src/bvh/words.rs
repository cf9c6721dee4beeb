//! A BVH file as words, each of which knows its place.

use std::str::FromStr;
use throng_core::{Error, Result, text};

#[derive(Clone)]
pub struct Words<'a> {
    text: &'a str,
    /// Byte offsets of the word read last.
    start: usize,
    end: usize,
    pub saw_decimal_comma: bool,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, start: 0, end: 0, saw_decimal_comma: false }
    }

    /// An error at the word read last.
    pub fn fault(&self, cause: impl Into<String>) -> Error {
        let (line, column) = text::position(self.text, self.start);
        Error::invalid(cause).at(line, column)
    }

    pub fn unexpected(&self, expected: &str) -> Error {
        match &self.text[self.start..self.end] {
            "" => self.fault(format!("the file is cut off where {expected} should follow")),
            word => self.fault(format!("expected {expected}, but found `{}`", &word[..word.floor_char_boundary(40)])),
        }
    }

    /// The next word, or an empty one at the end. Braces and colons are words by themselves.
    pub fn next(&mut self) -> &'a str {
        let rest = loop {
            let rest = self.text[self.end..].trim_start_matches(is_blank);
            if !(rest.starts_with('#') || rest.starts_with("//")) {
                break rest;
            }
            self.end = self.text.len() - rest.len() + rest.find('\n').unwrap_or(rest.len());
        };
        let length = rest.find(|c| is_blank(c) || matches!(c, '{' | '}' | ':')).map_or(rest.len(), |at| at.max(1));
        self.start = self.text.len() - rest.len();
        self.end = self.start + length;
        &rest[..length]
    }

    pub fn at_end(&self) -> bool {
        self.clone().next().is_empty()
    }

    pub fn at_line_end(&self) -> bool {
        let rest = self.text[self.end..].trim_start_matches(|c| c != '\n' && is_blank(c));
        rest.is_empty() || rest.starts_with(['\n', '#']) || rest.starts_with("//")
    }

    /// Takes the next word if it is `keyword`, in any letter case.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let found = self.clone().next().eq_ignore_ascii_case(keyword);
        if found {
            self.next();
        }
        found
    }

    pub fn expect(&mut self, keyword: &str) -> Result<()> {
        if self.next().eq_ignore_ascii_case(keyword) { Ok(()) } else { Err(self.unexpected(&format!("`{keyword}`"))) }
    }

    /// The rest of the line up to any brace, since a name may hold spaces and colons.
    pub fn name(&mut self) -> &'a str {
        let rest = &self.text[self.end..];
        let name = &rest[..rest.find(['\n', '{']).unwrap_or(rest.len())];
        self.end += name.len();
        let name = name.trim_matches(is_blank);
        name.strip_prefix('"').and_then(|quoted| quoted.strip_suffix('"')).unwrap_or(name)
    }

    pub fn count(&mut self) -> Result<usize> {
        self.next().parse().map_err(|_| self.unexpected("a whole number"))
    }

    pub fn number(&mut self) -> Result<f64> {
        let word = self.next();
        let number = f64::from_str(word).ok().or_else(|| {
            // Exporters that print in the user's locale write 0,5.
            let (whole, fraction) = word.split_once(',').filter(|(_, fraction)| !fraction.is_empty())?;
            self.saw_decimal_comma = true;
            format!("{whole}.{fraction}").parse().ok()
        });
        number.filter(|&number| (number as f32).is_finite()).ok_or_else(|| self.unexpected("a finite number"))
    }
}

/// Old tools end a file with a zero or Ctrl-Z.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\0' | '\x1a')
}
