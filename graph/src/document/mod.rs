//! TOML and JSON files, read into one tree that remembers where each value was written.
//!
//! Types are read from the tree through serde, by its usual rules and these:
//!
//! - A key that a struct does not list is an error, with or without `deny_unknown_fields`.
//! - Enum words match in any letter case, and every number is finite as an `f32`.
//! - A struct's field named `type` is an enum. The table's `type` picks the variant, and the keys that the struct does
//!   not list are the variant's content. A key with the first variant's name picks that one too.
//! - A shorthand ("a name, or else this struct") is a visitor given to `deserialize_any`, whose `visit_map` calls
//!   [`tagged`].
//!
//! Avoid serde's `flatten`, `tag` and `untagged`: they read from a copy, which has no places.

mod fault;
mod key_path;
mod reader;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod writer;

pub use key_path::KeyPath;
pub use table::tagged;
pub use writer::to_json;
pub(crate) use writer::{shortest, to_json_without};

use fault::Fault;
use reader::Reader;
use serde::de::DeserializeOwned;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use syntax::Syntax;
use throng_core::folder::leads_outside;
use throng_core::{Error, Result, text};
use tree::{Node, Value};

const MAX_BYTES: usize = 16 << 20;

/// A parsed TOML or JSON text. Clones share it.
#[derive(Clone, Debug)]
pub struct Document {
    file: Option<PathBuf>,
    text: Arc<str>,
    root: Arc<Node>,
    /// It may name only files in its own folder.
    is_confined: bool,
}

impl Document {
    /// Reads a file, whose extension or else content tells its syntax.
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::io(path, &cause))?;
        check_size(bytes.len())
            .and_then(|()| text::decode(&bytes))
            .and_then(|text| Self::new(&text, Some(path)))
            .map_err(|error| error.in_file(path))
    }

    /// Parses JSON if the text starts with `{` or a JSON comment, and TOML otherwise.
    pub fn parse(text: &str) -> Result<Self> {
        check_size(text.len())?;
        Self::new(&text::normalize(text), None)
    }

    fn new(text: &str, file: Option<&Path>) -> Result<Self> {
        let syntax = file.and_then(Syntax::of_file).unwrap_or_else(|| Syntax::of_text(text));
        let mut root = syntax.parse(text).map_err(|fault| fault.into_error(text))?;
        if let Value::Table(entries) = &mut root.value {
            entries.retain(|entry| entry.key != "$schema");
        }
        Ok(Self { file: file.map(Path::to_owned), text: text.into(), root: Arc::new(root), is_confined: false })
    }

    /// The file that was read, if any.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Keeps [`Document::named_file`] to the document's own folder, if `is_confined`.
    pub fn confined(self, is_confined: bool) -> Self {
        Self { is_confined, ..self }
    }

    /// Whether it may name only files in its own folder.
    pub fn is_confined(&self) -> bool {
        self.is_confined
    }

    /// The folder that its paths start from.
    pub fn folder(&self) -> &Path {
        self.file().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Whether a path in it leads out of its folder, by its text or through a link.
    pub fn leads_outside(&self, relative: &str) -> bool {
        leads_outside(self.folder(), Path::new(&relative.replace('\\', "/")))
    }

    /// The file that a path in it stands for. It may be missing, but not a pipe or a device, which may never end.
    ///
    /// Backslashes count as separators everywhere, so that a file saved on Windows opens elsewhere.
    pub fn named_file(&self, relative: &str) -> Result<PathBuf> {
        if self.is_confined && self.leads_outside(relative) {
            return Err(Error::limit(format!("`{relative}` lies outside the folder to which this file is confined")));
        }
        let path = self.folder().join(relative.replace('\\', "/"));
        if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return Err(Error::invalid(format!("`{relative}` is not a plain file")));
        }
        Ok(path)
    }

    /// The whole document as a `T`.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        Reader::new(&self.root).read(std::marker::PhantomData).map_err(|fault| self.report(fault))
    }

    /// Whether it has a top-level `version`.
    pub fn has_version(&self) -> bool {
        self.version().is_some()
    }

    fn version(&self) -> Option<&Value> {
        self.root.get("version").map(|node| &node.value).filter(|value| !matches!(value, Value::Null))
    }

    /// As [`Document::deserialize`], for a `what` whose `version` may be up to `newest`.
    ///
    /// The version is checked before the keys, of which a newer file may have unknown ones.
    pub fn deserialize_versioned<T: DeserializeOwned>(&self, what: &str, newest: u32) -> Result<T> {
        let checked = match self.version().map(Value::whole) {
            None => Ok(()),
            Some(None) => Err(Error::invalid("`version` must be a whole number without quotes, such as 1")),
            Some(Some(version)) => check_version(what, version, newest),
        };
        checked.map_err(|error| self.locate(&KeyPath::default().key("version"), error))?;
        self.deserialize()
    }

    /// Places `error` at the value that `path` leads to, or at its nearest ancestor that exists.
    ///
    /// An error that has a line keeps its place. One about another file as a whole keeps that name in its message.
    pub fn locate(&self, path: &KeyPath, error: Error) -> Error {
        if error.position().is_some() {
            return error;
        }
        let is_foreign = error.file().is_some() && error.file() != self.file();
        let error = if is_foreign { Error::new(error.kind(), error.to_string()) } else { error };
        self.report(Fault::from(error).at(path.nearest_in(&self.root).offset))
    }

    fn report(&self, fault: Fault) -> Error {
        let error = fault.into_error(&self.text);
        match self.file() {
            Some(file) => error.in_file(file),
            None => error,
        }
    }
}

/// Refuses a `what` whose version is not from 1 to `newest`.
pub(crate) fn check_version(what: &str, version: impl Into<i128>, newest: u32) -> Result<()> {
    let version = version.into();
    if (1..=newest.into()).contains(&version) {
        return Ok(());
    }
    Err(Error::version(format_args!("this {what}"), version, newest.into()))
}

fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_BYTES {
        return Err(Error::limit(format!("the text is larger than the limit of {} MiB", MAX_BYTES >> 20)));
    }
    Ok(())
}
