//! Planes of poses, mirrors, aim offsets, masks and layers in model space.

#[path = "../common/mod.rs"]
mod common;

mod blend_2d;
