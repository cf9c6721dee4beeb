//! Tapes with their later instructions taken out, so that what each adds to a frame can be timed from outside.

use super::Program;
use super::tape::{Reader, Term, header};

impl Program {
    /// The index of each instruction that a tape runs, with repeats.
    pub fn instructions_on<'a>(&'a self, tape: &'a [u32]) -> impl Iterator<Item = usize> {
        let mut reader = Reader::new(tape).unwrap_or_default();
        std::iter::from_fn(move || reader.next(self).map(|entry| entry.index))
    }

    /// Whether a frame's first evaluation runs this instruction.
    pub fn is_before_physics(&self, index: usize) -> bool {
        self.after_physics.is_none_or(|first_late| index < first_late)
    }

    /// Copies a tape's entries for the instructions before `end`. The pose that they make means nothing.
    pub fn shorten(&self, tape: &[u32], end: usize, copy: &mut [u32]) {
        let (mut reader, mut length) = (Reader::new(tape).unwrap_or_default(), 0);
        while let Some(entry) = reader.next(self) {
            if entry.index < end {
                let first = [header(entry.index as u16, entry.terms.len())];
                for words in
                    [&first, bytemuck::cast_slice(entry.operands), bytemuck::cast_slice::<Term, u32>(entry.terms)]
                {
                    copy[1 + length..][..words.len()].copy_from_slice(words);
                    length += words.len();
                }
            }
        }
        copy[0] = length as u32;
    }

    /// An instruction as the disassembly shows it: its mnemonic and its arguments.
    pub fn instruction_text(&self, index: usize) -> (&'static str, String) {
        self.describe(&self.instructions[index])
    }
}
