//! What several test files share.

use glam::DAffine3;
use std::path::{Path, PathBuf};
use throng_core::asset::Asset;

/// The folder of real assets beside the workspace, if it is there.
pub fn shared() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    if folder.is_dir() {
        return Some(folder);
    }
    assert!(std::env::var_os("THRONG_REQUIRE_SHARED").is_none(), "{} is missing", folder.display());
    eprintln!("skipped: {} is missing", folder.display());
    None
}

/// Each joint's matrix in model space.
pub fn pose(asset: &Asset, clip: usize, time: f64) -> Vec<DAffine3> {
    asset.skeleton().to_model(|joint| asset.clips()[clip].sample(asset.skeleton(), joint, time))
}
