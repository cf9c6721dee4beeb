//! The streams of `EXT_meshopt_compression` and `KHR_meshopt_compression`.
//!
//! Decoding them here keeps glTF free of a C++ compiler and of `unsafe`, and gives the same bits on every processor,
//! which the reference library's filters do not promise.

mod attributes;
mod filters;
mod indices;

use super::schema::Meshopt;
use throng_core::{Error, Result};

/// The caller has checked that `count * byte_stride` bytes are affordable.
pub fn decode(stream: &Meshopt, bytes: &[u8]) -> Result<Vec<u8>> {
    let Meshopt { count, byte_stride: stride, .. } = *stream;
    let narrow =
        |indices: Vec<u32>| indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect();
    let decoded = match (stream.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => attributes::decode(Bytes(bytes), count, stride),
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => indices::triangles(Bytes(bytes), count / 3).map(narrow),
        ("INDICES", 2 | 4) => indices::sequence(Bytes(bytes), count).map(narrow),
        (mode, _) => {
            return Err(Error::invalid(format!("meshopt has no mode `{mode}` for {count} elements of {stride} bytes")));
        }
    };
    let mut decoded = decoded.ok_or_else(|| Error::invalid("its meshopt data is damaged"))?;
    // The only other filter is for the colours of vertices, which are never read.
    match (stream.filter.as_deref().unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4 | 8) => decoded.chunks_exact_mut(stride).for_each(filters::octahedral),
        ("QUATERNION", 8) => decoded.as_chunks_mut().0.iter_mut().for_each(filters::quaternion),
        ("EXPONENTIAL", _) => decoded.as_chunks_mut().0.iter_mut().for_each(filters::exponential),
        (filter, _) => return Err(Error::invalid(format!("meshopt filter `{filter}` does not suit this data"))),
    }
    Ok(decoded)
}

/// What is left of a stream. Every read gives `None` past its end.
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn take_last(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(self.0.len().checked_sub(count)?..)
    }

    /// Unsigned LEB128.
    fn varint(&mut self) -> Option<u32> {
        let mut value = 0;
        for shift in (0..32).step_by(7) {
            let byte = self.byte()?;
            value |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }
}

/// A signed step from its zigzag form, to be added with wrapping.
fn unzigzag(value: u32) -> u32 {
    (value >> 1) ^ (value & 1).wrapping_neg()
}
