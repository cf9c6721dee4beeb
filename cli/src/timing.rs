//! What the commands that time a crowd share.

use crate::failure::Result;
use fnv::FnvHasher;
use std::hash::Hasher;
use std::num::NonZero;
use throng::Crowd;

pub const MAX_CHARACTERS: u32 = 1_000_000;
pub const MAX_THREADS: u32 = 256;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// FNV-1a over the little-endian bytes of every character's skinning matrices, in hexadecimal.
pub fn hash(crowd: &Crowd) -> Result<String> {
    let mut hash = FnvHasher::default();
    for id in crowd.characters() {
        crowd.skinning(id, 0)?.iter().flat_map(|matrix| matrix.0).for_each(|float| hash.write(&float.to_le_bytes()));
    }
    Ok(format!("{:016x}", hash.finish()))
}
