//! Writing the files that commands make, without costing the user one.

use crate::failure::{Failure, Result};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

/// Refuses a path that is taken, unless the user has said `force`. No flag replaces one of the command's `inputs`.
pub fn check_free<'a>(path: &Path, force: bool, inputs: impl IntoIterator<Item = &'a Path>) -> Result {
    let is_same =
        |input: &Path| input.canonicalize().is_ok_and(|input| path.canonicalize().is_ok_and(|own| own == input));
    match path.symlink_metadata() {
        Err(_) => Ok(()),
        Ok(_) if inputs.into_iter().any(is_same) => {
            Err(Failure::about(path.display(), "this command reads it, so it is left alone"))
        }
        Ok(_) if !force => Err(Failure::about(path.display(), "it exists; `--force` replaces it")),
        Ok(_) if !path.is_file() => Err(Failure::about(path.display(), "it is no plain file, so it is left alone")),
        Ok(_) => Ok(()),
    }
}

/// Refuses a path that holds anything but an earlier `what`, which begins with `signature`, or that has no folder.
pub fn check_replaceable(path: &Path, what: &str, signature: &[u8]) -> Result {
    let fault = |cause: io::Error| Failure::about(path.display(), cause);
    let mut start = Vec::new();
    match path.metadata() {
        Err(_) => return folder_of(path).join(".").metadata().map(drop).map_err(fault),
        Ok(found) if found.is_file() => {
            File::open(path)
                .and_then(|file| file.take(signature.len() as u64).read_to_end(&mut start))
                .map_err(fault)?;
            if start.is_empty() || start == signature {
                return Ok(());
            }
        }
        Ok(_) => {}
    }
    Err(Failure::about(path.display(), format_args!("it exists and is no {what}, so it is left alone")))
}

/// Writes a file beside `path` and renames it, so that a reader finds the old content or the new, and never a part.
pub fn replace(path: &Path, bytes: &[u8]) -> throng::Result<()> {
    let write = || -> io::Result<()> {
        // Through a link, rather than over it.
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        // `create_new` gives the usual permissions, where a plain temporary file is its owner's alone.
        let mut file = tempfile::Builder::new().make_in(folder_of(&path), |path| File::create_new(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
        Ok(())
    };
    write().map_err(|cause| throng::Error::io(path, &cause))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
