//! Packs: a rig, its compressed clips and a graph's text in one file. `docs/packs.md` gives the format.
//!
//! - `compress` rounds a clip as coarsely as an error allows, and `measure` finds what error that left.
//! - `format` writes and reads the file, with `wire` for its numbers and `residuals` for its keys.
//!
//! A pack reads back as an ordinary [`Asset`](crate::asset::Asset), so it owes nothing to the bytecode or to the
//! layout of clips in memory. Only each clip's [`Packing`](crate::asset::Packing) tells the compiler to quantise it.

mod compress;
mod format;
mod measure;
mod residuals;
mod wire;

pub use compress::{PackedClip, compress};
pub use format::{MAGIC, read, write};
pub use measure::Deviation;
