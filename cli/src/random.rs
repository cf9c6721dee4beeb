//! Differences between characters that are the same in every run.

/// A number in `0..1` that looks random, for trait `stream` (under 16) of a character.
pub fn variation(character: usize, stream: u32) -> f32 {
    let mut x = (character as u32).wrapping_mul(16).wrapping_add(stream + 1);
    x = (x ^ x >> 16).wrapping_mul(0x7feb_352d);
    x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
    ((x ^ x >> 16) >> 8) as f32 / (1 << 24) as f32
}
