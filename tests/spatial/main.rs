//! Planes of poses, mirrors, aim offsets, masks and layers in model space.

#[path = "../common/mod.rs"]
mod common;

mod aim_offset;
mod batches;
mod blend_2d;
mod body;
mod layers;
mod limbs;
mod mirror;
#[cfg(feature = "import")]
mod real_rigs;
