//! Little-endian bytes with a checksum, as snapshots and deltas are made of.

use crate::{Error, Result};

pub(super) struct Writer<'a>(pub &'a mut Vec<u8>);

impl Writer<'_> {
    pub(super) fn word(&mut self, word: u32) {
        self.0.extend(word.to_le_bytes());
    }

    pub(super) fn words(&mut self, words: &[u32]) {
        self.0.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }

    pub(super) fn long(&mut self, long: u64) {
        self.0.extend(long.to_le_bytes());
    }

    pub(super) fn floats(&mut self, floats: &[f32]) {
        self.words(bytemuck::cast_slice(floats));
    }

    /// Seven bits to a byte, the lowest first; the high bit says that more follow.
    pub(super) fn varint(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    pub(super) fn indices(&mut self, indices: &[usize]) {
        indices.iter().for_each(|&index| self.varint(index as u64));
    }

    /// Ends the bytes with their CRC-32, begun from `seed`.
    pub(super) fn seal(&mut self, seed: u32) {
        self.word(checksum(seed, self.0));
    }
}

fn checksum(seed: u32, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(seed);
    hasher.update(bytes);
    hasher.finalize()
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// What comes before the checksum, if that is right.
    pub(super) fn unseal(bytes: &'a [u8], seed: u32) -> Option<Self> {
        let (body, seal) = bytes.split_last_chunk()?;
        (u32::from_le_bytes(*seal) == checksum(seed, body)).then_some(Self(body))
    }

    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| Error::invalid("it ends too soon"))
    }

    pub(super) fn word(&mut self) -> Result<u32> {
        let mut word = [0];
        self.fill(&mut word).map(|()| word[0])
    }

    pub(super) fn long(&mut self) -> Result<u64> {
        Ok(u64::from(self.word()?) | u64::from(self.word()?) << 32)
    }

    pub(super) fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut words = [0; N];
        self.fill(&mut words).map(|()| words.map(f32::from_bits))
    }

    pub(super) fn varint(&mut self) -> Result<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.bytes(1)?[0];
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(too_large())
    }

    /// A varint that fits a word.
    pub(super) fn index(&mut self) -> Result<usize> {
        u32::try_from(self.varint()?).map(|index| index as usize).map_err(|_| too_large())
    }

    /// The next `count` words.
    pub(super) fn words(&mut self, count: usize) -> Result<impl ExactSizeIterator<Item = u32> + Clone + use<'a>> {
        Ok(self.bytes(count.saturating_mul(4))?.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)))
    }

    pub(super) fn fill(&mut self, words: &mut [u32]) -> Result<()> {
        self.words(words.len())?.zip(words).for_each(|(read, word)| *word = read);
        Ok(())
    }

    pub(super) fn finish(self) -> Result<()> {
        if self.0.is_empty() { Ok(()) } else { Err(Error::invalid("it goes on past its end")) }
    }
}

fn too_large() -> Error {
    Error::invalid("a number is too large")
}
