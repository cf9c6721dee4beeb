//! Internal to [throng](https://docs.rs/throng): readers of rigs and clips.

#![forbid(unsafe_code)]

mod body;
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
mod transfer;

pub use body::{FootPlants, foot_plants};
pub use cut::cut;
pub use load::{Imported, from_bytes, load};
pub use mesh::Mesh;
pub use options::{BvhPositions, Options, Up};
pub use transfer::{Report, Transfer, add_clips, retarget};
