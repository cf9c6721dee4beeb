//! What a caller may choose about reading a file.

use derive_setters::Setters;

/// How to read a file. Start from `Options::default()` and chain the methods that are named after its fields.
#[derive(Clone, Debug, PartialEq, Setters)]
#[setters(strip_option)]
#[must_use]
#[non_exhaustive]
pub struct Options {
    /// Keeps the file's own units and axes, where the default converts to metres with Y up.
    pub file_space: bool,
    /// Metres in one of the file's units. BVH states none and is otherwise taken as metres; for glTF and FBX this
    /// overrides what the format or file says.
    pub unit: Option<f64>,
    /// The axis that points up in the file. BVH states none and is otherwise taken as Y up; for glTF and FBX this
    /// overrides what the format or file says.
    pub up: Option<Up>,
    /// What a BVH file's position channels mean. By default the first frame decides.
    pub bvh_positions: Option<BvhPositions>,
    /// Reads the meshes too, for drawing. Off by default.
    pub meshes: bool,
    /// Lets a glTF file name buffers outside its own folder. Off by default.
    pub allow_outside_folder: bool,
    /// The most bytes to read for one asset, its buffers included. The default is 2 GiB.
    pub max_bytes: u64,
    /// An asset may decode to 64 MiB plus this many times the bytes read. The default is 64.
    pub max_expansion: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            file_space: false,
            unit: None,
            up: None,
            bvh_positions: None,
            meshes: false,
            allow_outside_folder: false,
            max_bytes: 2 << 30,
            max_expansion: 64,
        }
    }
}

/// A file's up axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Up {
    /// As in throng.
    Y,
    /// As in Blender and 3ds Max, where characters face -Y. They come to face +Z.
    Z,
}

/// How a BVH joint's position channels combine with its `OFFSET`. The format does not say, and both occur.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BvhPositions {
    /// They are the whole translation.
    Replace,
    /// They are added to it.
    Add,
}
