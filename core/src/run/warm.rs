//! Bringing the clips that a crowd plays into the cache before it samples them.
//!
//! Between two frames, other crowds and the host push them out. Characters would fetch them back a row at a time and in
//! no order, waiting for each, whereas memory that is read in order arrives ahead of time.

use crate::bake::Clips;
use crate::program::Program;
use crate::program::tape::Reader;
use throng_simd::{LINE, Line};

/// How many characters are looked at to tell what all of them play.
const SAMPLE: usize = LINE;
/// The most that is read: half of a small second-level cache.
const BUDGET_BYTES: usize = 512 << 10;

/// Reads the clips on the first of some `tapes`, if so many `characters` that play alike would sample most of each.
pub(super) fn clips<'a>(program: &'a Program, tapes: impl Iterator<Item = Reader<'a>>, characters: usize) {
    // Each is a clip, and how often it was seen.
    let (mut seen, mut count) = ([(0, 0); 2 * SAMPLE], 0);
    for mut tape in tapes.take(SAMPLE) {
        while let Some(entry) = tape.next(program) {
            for term in entry.terms {
                let index = seen[..count].iter().position(|&(clip, _)| clip == term.clip).unwrap_or(count);
                if let Some(own) = seen.get_mut(index) {
                    (*own, count) = ((term.clip, own.1 + 1), count.max(index + 1));
                }
            }
        }
    }
    let mut budget = BUDGET_BYTES;
    for &(clip, sightings) in &seen[..count] {
        let (frames, row_bytes): (&[u8], _) = match &*program.clips {
            Clips::Exact(all) => {
                (bytemuck::cast_slice(all[clip as usize].rows()), program.channels.lines() * size_of::<Line>())
            }
            Clips::Quantised(all) => {
                (bytemuck::cast_slice(&all[clip as usize].codes), 2 * all[clip as usize].row_length)
            }
        };
        let samples = characters / SAMPLE * sightings;
        if frames.len() <= budget.min(samples.saturating_mul(row_bytes)) {
            budget -= frames.len();
            std::hint::black_box(frames.iter().step_by(size_of::<Line>()).fold(0_u8, |all, byte| all | byte));
        }
    }
}
