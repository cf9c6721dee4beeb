//! Opening the assets and graphs that a command line names.

mod asset;
mod graph;

pub use asset::ImportFlags;
pub use graph::{GraphSource, Loaded, compile};

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Whether a path means the built-in rig or graph. A file of that name comes first.
pub fn is_demo(path: &Path) -> bool {
    path.as_os_str() == "demo" && !path.is_file()
}

/// Whether a file is one that tools save a rig in, by its name or else by its first bytes.
pub fn is_asset(path: &Path) -> bool {
    let (extension, mut start) = (path.extension().unwrap_or_default(), Vec::new());
    // Only a plain file, since a look at a pipe would use up its bytes.
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(16).read_to_end(&mut start));
    }
    ["gltf", "glb", "fbx", "bvh"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        || ["glTF\x02", "Kaydara FBX", "HIERARCHY"].iter().any(|magic| start.starts_with(magic.as_bytes()))
}
