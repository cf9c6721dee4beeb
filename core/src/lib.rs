//! Internal to [throng](https://docs.rs/throng): assets, pose bytecode and its interpreter.
//!
//! - [`asset`] holds rigs and clips as they were authored.
//! - [`bake`] lays clips out for sampling, and derives additive clips and root motion.
//! - [`pack`] compresses clips, and stores them with their rig and graph in one file.
//! - [`ground`] is how controls ask the host what they stand on.
//! - [`program`] is the bytecode, and the tape on which each character lists the instructions that it needs.
//! - [`run`] interprets tapes, a batch of characters at a time, with the `kernel` functions (joints in the lanes) and
//!   the [`control`]s (characters in the lanes).

// Counted loops over registers need no closures, which would each have to be inlined by hand.
#![allow(clippy::needless_range_loop)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::disallowed_types))]

pub mod asset;
pub mod bake;
pub mod control;
mod error;
pub mod folder;
pub mod ground;
mod kernel;
pub mod pack;
pub mod program;
pub mod run;
pub mod text;

pub use error::{Error, ErrorKind, Result, nearest};
pub use throng_simd::MinMax;
