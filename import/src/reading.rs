//! What every reader shares while it works on one asset: options, limits and warnings.

use crate::Options;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use throng_core::asset::Asset;
use throng_core::{Error, Result};

/// One day.
const MAX_SECONDS: f64 = 86_400.0;
const MAX_WARNINGS: usize = 100;
/// What any file may decode to, however small it is.
const FREE_BYTES: u64 = 64 << 20;

pub(crate) struct Reading<'a> {
    pub options: &'a Options,
    /// `None` for an asset that came as bytes.
    pub path: Option<&'a Path>,
    files_read: RefCell<BTreeSet<PathBuf>>,
    bytes_read: Cell<u64>,
    bytes_decoded: Cell<u64>,
    warnings: RefCell<Vec<String>>,
    warnings_dropped: Cell<usize>,
}

impl<'a> Reading<'a> {
    pub fn new(path: Option<&'a Path>, options: &'a Options) -> Self {
        let (files_read, bytes_read, bytes_decoded, warnings, warnings_dropped) = Default::default();
        Self { options, path, files_read, bytes_read, bytes_decoded, warnings, warnings_dropped }
    }

    pub fn read_file(&self, path: &Path) -> Result<Vec<u8>> {
        let io = |cause| Error::io(path, &cause);
        let file = File::open(path).map_err(io)?;
        let stated = file.metadata().map_err(io)?.len();
        // A file that is named again makes the asset no larger, so it must not earn it more room.
        if self.files_read.borrow_mut().insert(path.canonicalize().unwrap_or_else(|_| path.into())) {
            self.count_input(stated)?;
        } else {
            self.reserve(stated.try_into().unwrap_or(usize::MAX), 1)?;
        }
        // A pipe states no length, so the read itself is capped too.
        let room = self.options.max_bytes.saturating_sub(self.bytes_read.get()).saturating_add(stated + 1);
        let mut bytes = Vec::with_capacity(stated as usize);
        file.take(room).read_to_end(&mut bytes).map_err(io)?;
        self.count_input((bytes.len() as u64).saturating_sub(stated))?;
        Ok(bytes)
    }

    pub fn count_input(&self, bytes: u64) -> Result<()> {
        self.bytes_read.set(self.bytes_read.get().saturating_add(bytes));
        let limit = self.options.max_bytes;
        if self.bytes_read.get() > limit {
            return Err(Error::limit(format!("the asset is larger than the {limit} bytes that `max_bytes` allows")));
        }
        Ok(())
    }

    /// How many more bytes the asset may decode to.
    pub fn room(&self) -> usize {
        let earned = self.bytes_read.get().saturating_mul(self.options.max_expansion.into());
        let room = earned.saturating_add(FREE_BYTES).saturating_sub(self.bytes_decoded.get());
        room.min(isize::MAX as u64) as usize
    }

    /// Call before allocating `count` items of `size` bytes on a file's word.
    pub fn reserve(&self, count: usize, size: usize) -> Result<()> {
        let bytes = count.saturating_mul(size);
        if bytes > self.room() {
            return Err(self.too_large());
        }
        self.bytes_decoded.set(self.bytes_decoded.get() + bytes as u64);
        Ok(())
    }

    pub fn too_large(&self) -> Error {
        let times = self.options.max_expansion;
        Error::limit(format!(
            "the asset decodes to over 64 MiB plus {times} times its size, which `max_expansion` forbids"
        ))
    }

    pub fn warn(&self, warning: String) {
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() == MAX_WARNINGS {
            self.warnings_dropped.update(|dropped| dropped + 1);
        } else if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub fn take_warnings(&self) -> Vec<String> {
        let (mut warnings, dropped) = (self.warnings.take(), self.warnings_dropped.take());
        warnings.extend((dropped > 0).then(|| format!("{dropped} more warnings are left out")));
        warnings
    }
}

/// Checks a number of clips or curves.
pub(crate) fn check_count(what: &str, count: usize) -> Result<()> {
    if count > Asset::MAX_NAMES {
        return Err(Error::limit(format!("the file has {count} {what}; the limit is {}", Asset::MAX_NAMES)));
    }
    Ok(())
}

pub(crate) fn check_duration(seconds: f64) -> Result<()> {
    if seconds > MAX_SECONDS {
        return Err(Error::limit(format!("it lasts {seconds} s; the limit is {MAX_SECONDS} s")));
    }
    Ok(())
}
