//! The importers, through their public functions.

mod bvh;
mod cut;
mod damage;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
mod meshes;
mod reference;
mod support;
