//! A graph as a file: reading and writing one, the files that it names, and the places in its errors.

use super::{AimProfile, AimProfileChoice, GraphDef, JointMap, Recipe};
use crate::document::{self, Document, KeyPath};
use std::path::{Path, PathBuf};
use throng_core::{Error, Result};

/// The most that the recipes and aim profiles which a graph takes from other files may come to.
const MAX_INCLUDED_BYTES: u64 = 64 << 20;

/// The text that a definition was read from, for the places in errors. It is no part of the definition's value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin(pub Option<Document>);

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Origin {
    /// Adds the line of the value at `path` to an error, or the path itself for a graph that was built in code.
    pub(crate) fn locate(&self, path: &KeyPath, error: Error) -> Error {
        match &self.0 {
            Some(document) => document.locate(path, error),
            None if *path == KeyPath::default() => error,
            None => error.at_key(path),
        }
    }
}

impl GraphDef {
    /// Reads a TOML or JSON file, and the recipes that it includes.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_document(Document::read(path.as_ref())?)
    }

    /// As [`GraphDef::read`], for a graph that you do not trust: every file that it names must be in its own folder.
    pub fn read_confined(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_document(Document::read(path.as_ref())?.confined(true))
    }

    /// Parses TOML or JSON. Paths in it are relative to the working directory.
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_document(Document::parse(text)?)
    }

    /// As JSON that [`GraphDef::parse`] reads back, with included recipes written out and defaults left out.
    pub fn to_json(&self) -> String {
        document::to_json_without(self, &super::schema::is_implied)
    }

    /// The JSON Schema of graph files, by which editors complete and check both JSON and TOML.
    pub fn schema() -> String {
        format!("{:#}\n", super::schema::generate())
    }

    /// The path of the asset, from the working directory.
    #[doc(hidden)]
    pub fn asset_path(&self) -> Option<PathBuf> {
        self.asset.as_ref().map(|asset| self.beside(&asset.file))
    }

    /// The files that the graph file at `path` names, whether or not they can be read.
    ///
    /// One that `is_confined` names none outside its folder.
    #[doc(hidden)]
    pub fn files_named_by(path: &Path, is_confined: bool) -> Result<Vec<PathBuf>> {
        let document = Document::read(path)?;
        let graph = Self::as_written(&document)?;
        let mut named = Vec::from_iter(graph.asset.iter().map(|asset| &asset.file).chain(&graph.include));
        for import in &graph.import {
            named.extend(&import.file);
            if let Some(JointMap::File(file)) = &import.joints {
                named.push(file);
            }
        }
        for profile in graph.aim_profiles.values() {
            if let AimProfileChoice::Name(file) = profile {
                named.push(file);
            }
        }
        named.retain(|file| !(is_confined && document.leads_outside(file)));
        Ok(named.into_iter().map(|file| graph.beside(file)).collect())
    }

    /// Adds the line of one of this graph's top-level keys to an error.
    #[doc(hidden)]
    pub fn locate(&self, key: &str, error: Error) -> Error {
        self.origin.locate(&KeyPath::default().key(key), error)
    }

    /// Adds the line of any of this graph's values to an error.
    #[doc(hidden)]
    pub fn locate_at(&self, path: &KeyPath, error: Error) -> Error {
        self.origin.locate(path, error)
    }

    /// Parses a text that is part of another file. It opens no file, and later errors name keys rather than lines.
    #[doc(hidden)]
    pub fn embedded(text: &str) -> Result<Self> {
        Document::parse(text)?.deserialize_versioned("graph", Self::VERSION)
    }

    /// Backslashes count as separators everywhere, so that a file saved on Windows opens elsewhere.
    #[doc(hidden)]
    pub fn beside(&self, relative: &str) -> PathBuf {
        self.origin.0.as_ref().map_or(Path::new(""), Document::folder).join(relative.replace('\\', "/"))
    }

    /// As [`GraphDef::beside`], for a file that is to be opened: see [`Document::named_file`].
    #[doc(hidden)]
    pub fn named_file(&self, relative: &str) -> Result<PathBuf> {
        self.origin.0.as_ref().map_or_else(|| Ok(self.beside(relative)), |document| document.named_file(relative))
    }

    /// Whether it came from [`GraphDef::read_confined`].
    #[doc(hidden)]
    pub fn is_confined(&self) -> bool {
        self.origin.0.as_ref().is_some_and(Document::is_confined)
    }

    /// Without what it takes from other files.
    fn as_written(document: &Document) -> Result<Self> {
        Ok(Self { origin: Origin(Some(document.clone())), ..document.deserialize_versioned("graph", Self::VERSION)? })
    }

    fn from_document(document: Document) -> Result<Self> {
        let mut graph = Self::as_written(&document)?;
        let mut included = 0_u64;
        let mut include = |file: &str| {
            let path = document.named_file(file)?;
            included = included.saturating_add(path.metadata().map_or(0, |found| found.len()));
            if included > MAX_INCLUDED_BYTES {
                let limit = MAX_INCLUDED_BYTES >> 20;
                return Err(Error::limit(format!("the files that the graph includes come to over {limit} MiB")));
            }
            Ok(path)
        };
        for (index, file) in std::mem::take(&mut graph.include).iter().enumerate() {
            let place = KeyPath::default().key("include").index(index);
            let path = include(file).map_err(|error| document.locate(&place, error))?;
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let recipe =
                Document::read(&path).and_then(Recipe::from_document).map_err(|e| document.locate(&place, e))?;
            if graph.recipes.insert(name.clone(), recipe).is_some() {
                return Err(document.locate(&place, Error::invalid(format!("there are two recipes named `{name}`"))));
            }
        }
        for index in 0..graph.aim_profiles.len() {
            if let Some((name, AimProfileChoice::Name(file))) = graph.aim_profiles.get_index(index) {
                let place = KeyPath::default().key("aim_profiles").key(name);
                let profile =
                    include(file).and_then(AimProfile::read).map_err(|error| document.locate(&place, error))?;
                graph.aim_profiles[index] = profile.into();
            }
        }
        Ok(graph)
    }
}
