//! The files that a script saves to and loads from.

use crate::output;
use indexmap::IndexMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use throng::unstable::is_character_save;
use throng::{Error, Result};

/// The largest save that is read.
const MAX_BYTES: u64 = 64 << 20;
/// The most that a script's saves may take together, and its snapshots.
const MAX_KEPT_BYTES: usize = 256 << 20;

pub enum Saves {
    /// A rehearsal writes nothing, and keeps what it would have written.
    Pretended(IndexMap<PathBuf, String>),
    Written,
}

impl Saves {
    /// Only an earlier save is ever replaced, so that a slip in a name cannot cost a graph.
    pub fn write(&mut self, path: PathBuf, save: String) -> Result<()> {
        let Self::Pretended(files) = self else {
            return output::replace(&path, save.as_bytes());
        };
        let has_folder = path.parent().is_some_and(|folder| folder.join(".").is_dir());
        match read_start(&path) {
            Ok(old) if str::from_utf8(&old).is_ok_and(is_character_save) => {}
            Ok(_) => return Err(Error::invalid("it is not a save, so it is not replaced").in_file(path)),
            Err(cause) if cause.kind() == ErrorKind::NotFound && has_folder => {}
            Err(cause) => return Err(Error::io(&path, &cause)),
        }
        check_kept("saves", files.len(), save.len())?;
        files.insert(path, save);
        Ok(())
    }

    pub fn read(&self, path: &Path) -> Result<String> {
        match self {
            Self::Pretended(files) if files.contains_key(path) => Ok(files[path].clone()),
            _ => {
                let bytes = read_start(path).map_err(|cause| Error::io(path, &cause))?;
                if bytes.len() as u64 > MAX_BYTES {
                    let cause = format!("the save is larger than the limit of {} MiB", MAX_BYTES >> 20);
                    return Err(Error::limit(cause).in_file(path));
                }
                io::read_to_string(&bytes[..]).map_err(|cause| Error::io(path, &cause))
            }
        }
    }
}

/// Refuses one more of `what` where so many are `kept` already, taking each to be as large as this one.
pub fn check_kept(what: &str, kept: usize, bytes: usize) -> Result<()> {
    if kept.saturating_mul(bytes) > MAX_KEPT_BYTES {
        return Err(Error::limit(format!("the script's {what} would take over {} MiB", MAX_KEPT_BYTES >> 20)));
    }
    Ok(())
}

/// A file up to the first byte past [`MAX_BYTES`].
fn read_start(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
}
