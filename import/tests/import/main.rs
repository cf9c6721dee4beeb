//! The importers, through their public functions.

#[path = "../../../tests/common/shared.rs"]
mod shared;

mod bvh;
mod by_name;
mod cut;
mod damage;
#[cfg(feature = "fbx")]
mod fbx;
mod feet;
mod gltf;
mod meshes;
mod reference;
mod retarget;
mod retarget_real;
mod rigs;
mod support;
