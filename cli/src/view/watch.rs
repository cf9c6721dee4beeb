//! Noticing that files were saved. Asking for their times works on every file system, and with every way of saving.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const INTERVAL: Duration = Duration::from_millis(100);

/// `None` for a file that is missing.
type Stamp = Option<(SystemTime, u64)>;

pub struct Watch {
    files: Vec<(PathBuf, Stamp)>,
    asked: Instant,
}

impl Watch {
    /// Make it before the files are read, so that a save in between is noticed.
    pub fn new(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let files = files.into_iter().map(|path| (path.clone(), stamp(&path))).collect();
        Self { files, asked: Instant::now() }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self
    }

    pub fn has_changed(&mut self) -> bool {
        if self.asked.elapsed() < INTERVAL {
            return false;
        }
        self.asked = Instant::now();
        self.files.iter().any(|(path, known)| stamp(path) != *known)
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
