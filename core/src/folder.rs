//! Whether a path that a file names stays within that file's folder.

use std::path::{Component, Path};

/// Whether `relative` leads out of `folder`, by its text or through a link. The file need not exist.
///
/// The text is judged first, so that the answer does not reveal which outside files exist.
pub fn leads_outside(folder: &Path, relative: &Path) -> bool {
    let step = |depth: usize, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    if relative.components().try_fold(0, step).is_none() {
        return true;
    }
    let Ok(folder) = Path::new(".").join(folder).canonicalize() else { return true };
    let path = folder.join(relative);
    let existing = path.ancestors().find(|path| path.symlink_metadata().is_ok());
    !existing.and_then(|path| path.canonicalize().ok()).is_some_and(|real| real.starts_with(&folder))
}
