//! What a caller may choose about reading a file.

use derive_setters::Setters;

/// How to read a file. Start from `Options::default()` and chain the `with_` methods.
#[derive(Clone, Debug, PartialEq, Setters)]
#[setters(prefix = "with_")]
#[non_exhaustive]
pub struct Options {
    /// Keeps the file's own units and axes, where the default converts to metres with Y up.
    pub file_space: bool,
    /// Lets a glTF file name buffers outside its own folder. Off by default.
    pub allow_outside_folder: bool,
    /// The most bytes to read for one asset, its buffers included. The default is 2 GiB.
    pub max_bytes: u64,
    /// An asset may decode to 64 MiB plus this many times the bytes read. The default is 64.
    pub max_expansion: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { file_space: false, allow_outside_folder: false, max_bytes: 2 << 30, max_expansion: 64 }
    }
}
