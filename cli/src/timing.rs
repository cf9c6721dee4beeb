//! What the commands that time a crowd share.

use crate::failure::{Failure, Result};
use std::num::NonZero;
use throng::Crowd;

pub const MAX_CHARACTERS: u32 = 1_000_000;
pub const MAX_THREADS: u32 = 256;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// FNV-1a over the little-endian bytes of every character's skinning matrices, in hexadecimal.
pub fn hash(crowd: &Crowd) -> Result<String> {
    let hash = crowd.characters().try_fold(0xcbf2_9ce4_8422_2325, |hash, id| {
        let bytes = crowd.skinning(id, 0)?.iter().flat_map(|matrix| matrix.0).flat_map(f32::to_le_bytes);
        Ok::<_, Failure>(bytes.fold(hash, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)))
    })?;
    Ok(format!("{hash:016x}"))
}
