//! Finds the real rigs and reference poses, for the tests of every crate.

use std::path::{Path, PathBuf};

/// A path in the `shared` folder beside the workspace, or `None` with a message if that folder is absent.
pub fn shared(path: &str) -> Option<PathBuf> {
    let mut above = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let folder = above.find(|folder| folder.join("Cargo.lock").is_file()).unwrap().join("../shared");
    if !folder.is_dir() {
        assert!(std::env::var_os("THRONG_REQUIRE_SHARED").is_none(), "{} is missing", folder.display());
        eprintln!("skipped: {} is missing", folder.display());
        return None;
    }
    Some(folder.join(path))
}
