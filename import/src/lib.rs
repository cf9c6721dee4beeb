//! Internal to [throng](https://docs.rs/throng): readers of rigs and clips.

#![forbid(unsafe_code)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::disallowed_types))]

mod body;
mod bvh;
mod cut;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
mod load;
mod math;
mod mesh;
mod morphs;
mod names;
mod options;
mod reading;
mod space;
mod spelling;
mod tracks;
mod transfer;

pub use body::{Anatomy, FootPlants, anatomy, foot_plants};
pub use cut::cut;
pub use gltf::scene::GltfScene;
pub use load::{Imported, from_bytes, gltf_scene, load};
pub use mesh::{Mesh, Surface};
pub use options::{BvhPositions, Options, Up};
pub use transfer::{Report, TransferOptions, retarget, transfer_clips};
