//! A running hash in which any one changed word shows.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Hash(pub u64);

impl Hash {
    pub fn words(&mut self, words: &[u32]) {
        // Without an iterator, since it runs unoptimised under an emulator.
        let (mut hash, mut rest) = (self.0, words);
        while let [word, others @ ..] = rest {
            (hash, rest) = ((hash ^ hash >> 29 ^ *word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ 1, others);
        }
        self.0 = hash;
    }

    pub fn floats(&mut self, floats: &[f32]) {
        self.words(bytemuck::cast_slice(floats));
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.words(&[byte.into()]));
    }
}

impl fmt::Write for Hash {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.bytes(text.as_bytes());
        Ok(())
    }
}

/// SplitMix64's last step, after which every bit depends on all.
pub(crate) fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
