//! Elements as differences from the one before, stored in blocks with one plane for each byte of the element.

use super::{Bytes, unzigzag};
use std::array::from_fn;

const GROUP: usize = 16;
const MAX_BLOCK: usize = 256;

pub fn decode(mut bytes: Bytes, count: usize, stride: usize) -> Option<Vec<u8>> {
    let words = stride / 4;
    // Version 1 adds a byte for each word of the element, both to the tail and to each block.
    let (extra, least_tail) = match bytes.byte()? {
        0xa0 => (0, 32),
        0xa1 => (words, 24),
        _ => return None,
    };
    let tail = bytes.take_last(least_tail.max(stride + extra))?;
    let (baseline, modes) = tail[tail.len() - stride - extra..].split_at(stride);
    let mut previous: Vec<[u8; 4]> = baseline.as_chunks().0.to_vec();

    let mut output = vec![[0; 4]; count * words];
    for block in output.chunks_mut((8192 / stride / GROUP * GROUP).min(MAX_BLOCK) * words) {
        let (controls, elements) = (bytes.take(extra)?, block.len() / words);
        for word in 0..words {
            let mut planes = [[0; MAX_BLOCK]; 4];
            for (byte, plane) in planes.iter_mut().enumerate() {
                match controls.get(word).map(|control| (control >> (2 * byte)) & 3) {
                    None => read_plane(&mut bytes, [0, 2, 4, 8], elements, plane)?,
                    Some(0) => read_plane(&mut bytes, [0, 1, 2, 4], elements, plane)?,
                    Some(1) => read_plane(&mut bytes, [1, 2, 4, 8], elements, plane)?,
                    Some(2) => {}
                    Some(_) => plane[..elements].copy_from_slice(bytes.take(elements)?),
                }
            }
            let mode = modes.get(word).copied().unwrap_or(0);
            for (index, element) in block.chunks_mut(words).enumerate() {
                previous[word] = apply(mode, previous[word], from_fn(|byte| planes[byte][index]))?;
                element[word] = previous[word];
            }
        }
    }
    bytes.0.is_empty().then(|| output.into_flattened())
}

/// Each group of differences is packed at one of four widths, in bits.
fn read_plane(bytes: &mut Bytes, widths: [usize; 4], elements: usize, plane: &mut [u8]) -> Option<()> {
    let groups = elements.div_ceil(GROUP);
    let choices = bytes.take(groups.div_ceil(4))?;
    for (index, group) in plane.chunks_mut(GROUP).take(groups).enumerate() {
        let width = widths[usize::from((choices[index / 4] >> (2 * (index % 4))) & 3)];
        let packed = bytes.take(GROUP * width / 8)?;
        match width {
            0 => {}
            8 => group.copy_from_slice(packed),
            _ => {
                // All ones means that the difference follows as a whole byte.
                let escape = (1 << width) - 1;
                for (difference, bit) in group.iter_mut().zip((0..).step_by(width)) {
                    let shift = if width == 1 { bit % 8 } else { 8 - width - bit % 8 };
                    let value = (packed[bit / 8] >> shift) & escape;
                    *difference = if value == escape { bytes.byte()? } else { value };
                }
            }
        }
    }
    Some(())
}

fn apply(mode: u8, previous: [u8; 4], difference: [u8; 4]) -> Option<[u8; 4]> {
    let (previous, difference) = (u32::from_le_bytes(previous), u32::from_le_bytes(difference));
    let add_in_parts = |bits: usize| {
        let mask = (1 << bits) - 1;
        let part =
            |shift: usize| ((previous >> shift).wrapping_add(unzigzag((difference >> shift) & mask)) & mask) << shift;
        (0..32).step_by(bits).map(part).sum()
    };
    let word: u32 = match mode {
        0 => add_in_parts(8),
        1 => add_in_parts(16),
        _ if mode & 15 == 2 => previous ^ difference.rotate_right((mode >> 4).into()),
        _ => return None,
    };
    Some(word.to_le_bytes())
}
