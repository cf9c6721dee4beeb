//! The files that a script saves to and loads from.

use indexmap::IndexMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use throng::{Error, Result};

pub enum Saves {
    /// A rehearsal writes nothing, and keeps what it would have written.
    Pretended(IndexMap<PathBuf, String>),
    Written,
}

impl Saves {
    /// Only an earlier save is ever replaced, so that a slip in a name cannot cost a graph.
    pub fn write(&mut self, path: PathBuf, save: String) -> Result<()> {
        let Self::Pretended(files) = self else {
            return std::fs::write(&path, save).map_err(|cause| Error::io(&path, &cause));
        };
        let has_folder = path.parent().is_some_and(|folder| folder.join(".").is_dir());
        match std::fs::read(&path) {
            Ok(old) if is_save(&old) => {}
            Ok(_) => return Err(Error::invalid("it is not a save, so it is not replaced").in_file(path)),
            Err(cause) if cause.kind() == ErrorKind::NotFound && has_folder => {}
            Err(cause) => return Err(Error::io(&path, &cause)),
        }
        files.insert(path, save);
        Ok(())
    }

    pub fn read(&self, path: &Path) -> Result<String> {
        match self {
            Self::Pretended(files) if files.contains_key(path) => Ok(files[path].clone()),
            _ => std::fs::read_to_string(path).map_err(|cause| Error::io(path, &cause)),
        }
    }
}

fn is_save(bytes: &[u8]) -> bool {
    type Keys = IndexMap<String, serde::de::IgnoredAny>;
    serde_json::from_slice::<Keys>(bytes).is_ok_and(|keys| keys.contains_key("character"))
}
