//! The one error type: a cause, and the place to mend it.

use std::fmt;
use std::path::{Path, PathBuf};

/// The result of anything in throng that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for programs that tell failures apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io,
    /// An asset, graph or other stored data is malformed or inconsistent.
    Invalid,
    /// Nothing has the name that was given.
    UnknownName,
    /// An argument is of the wrong type or size, not finite, or belongs to another graph.
    Argument,
    /// The character was despawned.
    StaleCharacter,
    /// A documented limit was passed.
    Limit,
    /// It may be sound, but needs a later release, or a feature or format that this build lacks.
    Unsupported,
}

/// A failure, shown as `file:line:column: cause` with as much of the place as is known.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<PathBuf>,
    position: Option<(usize, usize)>,
    /// The message begins with the path of a key, which stands in for a line where there is no file.
    keyed: bool,
}

impl Error {
    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line and column at fault, counted from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0.position
    }
}

/// How throng's own crates make errors.
#[doc(hidden)]
impl Error {
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), file: None, position: None, keyed: false }))
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub fn argument(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Argument, message)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// The refusal of a file, called `subject`, whose version is not from 1 to `newest`.
    pub fn version(subject: impl fmt::Display, version: i128, newest: i128) -> Self {
        let kind = if version > newest { ErrorKind::Unsupported } else { ErrorKind::Invalid };
        Self::new(kind, format!("{subject} has version {version}, but throng reads version {newest}"))
    }

    pub fn io(file: &Path, cause: &std::io::Error) -> Self {
        Self::new(ErrorKind::Io, cause.to_string()).in_file(file)
    }

    /// "there is no `what` `name`", with the nearest of the `known` names, or else the first few of them.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const LISTED: usize = 12;
        let known: Vec<&str> = known.into_iter().collect();
        let hint = match nearest(name, known.iter().copied()) {
            Some(nearest) => format!("; did you mean `{nearest}`?"),
            None if known.is_empty() => String::new(),
            None if known.len() <= LISTED => format!("; expected one of `{}`", known.join("`, `")),
            None => format!("; expected one of `{}` and {} more", known[..LISTED].join("`, `"), known.len() - LISTED),
        };
        Self::new(ErrorKind::UnknownName, format!("there is no {what} `{name}`{hint}"))
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.0.file.get_or_insert_with(|| file.into());
        self
    }

    /// Names the line and column, unless they are named already.
    pub fn at(mut self, line: usize, column: usize) -> Self {
        self.0.position.get_or_insert((line, column));
        self
    }

    /// Names the path of the key at fault, unless the place is named already.
    pub fn at_key(mut self, path: impl fmt::Display) -> Self {
        let is_placed = std::mem::replace(&mut self.0.keyed, true) || self.0.position.is_some();
        if is_placed { self } else { self.within(path) }
    }

    /// Whether it names a line or a key.
    pub fn is_placed(&self) -> bool {
        self.0.keyed || self.0.position.is_some()
    }

    /// Puts what was being worked on before the cause.
    pub fn within(mut self, subject: impl fmt::Display) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.file(), self.position()) {
            (Some(file), Some((line, column))) => write!(formatter, "{}:{line}:{column}: ", file.display())?,
            (Some(file), None) => write!(formatter, "{}: ", file.display())?,
            (None, Some((line, column))) => write!(formatter, "line {line}, column {column}: ")?,
            (None, None) => {}
        }
        formatter.write_str(self.message())
    }
}

/// The same as `Display`, so that `?` in `main` prints something readable.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}

/// The known name that `name` is most likely a slip for, if any is close.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing costs the product of the lengths, and a file decides those.
    let folded = |text: &str| text.chars().take(100).flat_map(char::to_lowercase).collect::<String>();
    let name = folded(name);
    let likeness = |candidate: &str| {
        let candidate = folded(candidate);
        let edits = strsim::normalized_damerau_levenshtein(&name, &candidate);
        let is_part = name.len() >= 3 && candidate.contains(&name);
        if is_part { 0.5 + edits / 2.0 } else { edits }
    };
    let scored = known.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.filter(|&(score, _)| score >= 0.5).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, candidate)| candidate)
}

/// The position of `name` among `known`, or an error that offers the nearest.
pub fn find<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    known.clone().position(|candidate| candidate == name).ok_or_else(|| Error::unknown(what, name, known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_name_offers_the_nearest_or_lists_the_choices() {
        let message = |name| Error::unknown("joint", name, ["Hips", "DEF-LeftFoot"]).to_string();
        assert_eq!(message("hisp"), "there is no joint `hisp`; did you mean `Hips`?");
        assert_eq!(message("foot"), "there is no joint `foot`; did you mean `DEF-LeftFoot`?");
        assert_eq!(message("tail"), "there is no joint `tail`; expected one of `Hips`, `DEF-LeftFoot`");
    }

    #[test]
    fn the_innermost_place_wins() {
        let error = Error::invalid("bad").in_file("inner.toml").at(3, 7).in_file("outer.toml").at(1, 1);
        assert_eq!(error.to_string(), "inner.toml:3:7: bad");
    }
}
