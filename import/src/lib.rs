//! Internal to [throng](https://docs.rs/throng): readers of rigs and clips.

#![forbid(unsafe_code)]

mod gltf;
mod load;
mod math;
mod names;
mod options;
mod reading;

pub use load::{Imported, from_bytes, load};
pub use options::Options;
