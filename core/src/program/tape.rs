//! What one character runs in one frame: which instructions, with which operands.
//!
//! A tape is 32-bit words. The first counts those that follow, and they are a run of entries:
//!
//! | Words | Hold |
//! | --- | --- |
//! | 1 | the instruction's index in the low half, and the number of clips in the high half |
//! | as many as it has | the instruction's operands, as floats |
//! | 3 for each clip | a [`Term`] |

use super::{Instruction, Program};
use bytemuck::{Pod, Zeroable};

/// One clip of a weighted sum.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Term {
    /// An index into the program's clips.
    pub clip: u32,
    /// A [`Phase`](crate::bake::Phase).
    pub phase: u32,
    /// The terms' weights sum to 1.
    pub weight: f32,
}

impl Term {
    /// The words that it takes.
    pub const WORDS: usize = 3;
    /// Which of them is the phase.
    pub const PHASE: usize = 1;
}

/// An entry's first word.
#[inline(always)]
pub fn header(instruction: u16, clips: usize) -> u32 {
    u32::from(instruction) | (clips as u32) << 16
}

/// One entry of a tape.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub index: usize,
    pub instruction: &'a Instruction,
    pub operands: &'a [f32],
    pub terms: &'a [Term],
}

/// The part of a tape that is still to run.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reader<'a>(&'a [u32]);

impl<'a> Reader<'a> {
    /// `None` if the tape claims more words than there are.
    #[inline(always)]
    pub(crate) fn new(tape: &'a [u32]) -> Option<Self> {
        let (&length, words) = tape.split_first()?;
        words.get(..length as usize).map(Self)
    }

    /// The next entry, or `None` at the end or where the tape is malformed.
    #[inline(always)]
    pub(crate) fn next(&mut self, program: &'a Program) -> Option<Entry<'a>> {
        let (&header, rest) = self.0.split_first()?;
        let (index, clips) = ((header & 0xffff) as usize, (header >> 16) as usize);
        let (instruction, operands) = (program.instructions.get(index)?, *program.operands.get(index)?);
        let (operands, rest) = rest.split_at_checked(operands.into())?;
        let (terms, rest) = rest.split_at_checked(clips * Term::WORDS)?;
        self.0 = rest;
        let terms = bytemuck::cast_slice(terms.as_chunks::<{ Term::WORDS }>().0);
        Some(Entry { index, instruction, operands: bytemuck::cast_slice(operands), terms })
    }

    /// The entries before the first whose instruction has this `index` or a later one, and the rest.
    pub(crate) fn split(self, program: &'a Program, index: usize) -> (Self, Self) {
        let (mut rest, mut ahead) = (self, self);
        while ahead.next(program).is_some_and(|entry| entry.index < index) {
            rest = ahead;
        }
        (Self(&self.0[..self.0.len() - rest.0.len()]), rest)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
