//! Internal to [throng](https://docs.rs/throng): readers of rigs and clips.

#![forbid(unsafe_code)]

mod bvh;
mod cut;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
mod load;
mod math;
mod mesh;
mod names;
mod options;
mod reading;
mod space;
mod tracks;

pub use cut::cut;
pub use load::{Imported, from_bytes, load};
pub use mesh::Mesh;
pub use options::{BvhPositions, Options, Up};
