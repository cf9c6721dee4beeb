//! Internal to [throng](https://docs.rs/throng): assets, pose bytecode and its interpreter.
//!
//! Each module uses only those above it:
//!
//! - [`asset`] holds rigs and clips as they were authored.
//! - [`bake`] lays clips and masks out for sampling, and derives additive clips and root motion.
//! - `kernel` samples and blends with joints in the lanes, and walks the hierarchy.
//! - [`pack`] compresses clips, and stores them with their rig and graph in one file.
//! - [`ground`] has the rays by which controls ask the host what they stand on.
//! - [`control`] has the solvers, with characters in the lanes.
//! - [`program`] is the bytecode, and the tape on which each character lists the instructions that it needs.
//! - [`run`] interprets tapes, a batch of characters at a time.

// Counted loops over registers need no closures, which would each have to be inlined by hand.
#![allow(clippy::needless_range_loop)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::disallowed_types))]

pub mod asset;
pub mod bake;
pub mod control;
mod debug_line;
mod error;
pub mod folder;
pub mod ground;
mod kernel;
pub mod limits;
pub mod pack;
pub mod program;
pub mod run;
pub mod text;

pub use error::{Error, ErrorKind, Result, find, nearest};
pub use throng_simd::MinMax;
