//! Packs, and the keys with which a graph file gathers its clips.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/counting.rs"]
mod counting;

mod compression;
mod format;
#[cfg(feature = "import")]
mod imports;
#[cfg(feature = "import")]
mod library;
#[cfg(feature = "import")]
mod support;
