//! Writing a character's tape.

use super::walk::Step;
use crate::expr::{Code, Operand};
use crate::words::{stretch, view};
use throng_core::control::FAR;
use throng_core::program::tape::{self, Term};
use throng_simd::Lanes;

/// The nearest value that a control can take.
#[inline(always)]
pub(crate) fn within_far(value: f32) -> f32 {
    value.at_most(FAR).at_least(-FAR)
}

/// A control's entry whose operands, after its strength, are only copied: each is a constant or a word of state.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stencil {
    header: u32,
    /// Each with the value that it has if it is a constant.
    words: Vec<(Operand, f32)>,
}

impl Stencil {
    /// `None` if any of the inputs, each with its number of components, has to be worked out.
    pub(crate) fn new(code: &Code, instruction: u16, inputs: &[(usize, Operand)]) -> Option<Self> {
        let mut words = Vec::new();
        for &(count, input) in inputs {
            let with_value = |word: Operand| (word, within_far(word.as_constant().unwrap_or_default()));
            words.extend(code.components(input)?.into_iter().take(count).map(with_value));
        }
        Some(Self { header: tape::header(instruction, 0), words })
    }

    #[inline(always)]
    pub(crate) fn write(&self, step: &mut Step, strength: f32) {
        let operand =
            |(word, value): &(Operand, f32), state: &[u32]| word.word(state).map_or(*value, within_far).to_bits();
        // Most controls take one vector.
        if let [x, y, z] = &self.words[..] {
            let [x, y, z] = [operand(x, step.state), operand(y, step.state), operand(z, step.state)];
            return step.put([self.header, strength.to_bits(), x, y, z]);
        }
        step.put([self.header, strength.to_bits()]);
        self.words.iter().for_each(|word| step.put([operand(word, step.state)]));
    }
}

impl Step<'_> {
    /// Adds words to the tape.
    #[inline(always)]
    pub(crate) fn put<const N: usize>(&mut self, words: [u32; N]) {
        *view(self.state, self.pen) = words;
        self.pen += N;
    }

    /// Puts an instruction on the tape. Its `clips` are to follow.
    #[inline(always)]
    pub(crate) fn write(&mut self, instruction: u16, operands: &[f32], clips: usize) {
        self.write_at(self.pen, instruction, operands, clips);
        self.pen += 1 + operands.len();
    }

    /// The same, in room that was left for it.
    #[inline(always)]
    pub(super) fn write_at(&mut self, address: usize, instruction: u16, operands: &[f32], clips: usize) {
        let words = stretch(self.state, address, 1 + operands.len());
        words[0] = tape::header(instruction, clips);
        words[1..].iter_mut().zip(operands).for_each(|(word, operand)| *word = operand.to_bits());
    }

    /// Adds the first `count` components of a value to the operands of the instruction that was just written.
    #[inline(always)]
    pub(crate) fn write_operands(&mut self, [x, y, z, w]: [f32; 4], count: usize) {
        match stretch(self.state, self.pen, count) {
            [a, b, c] => [*a, *b, *c] = [x.to_bits(), y.to_bits(), z.to_bits()],
            words => words.iter_mut().zip([x, y, z, w]).for_each(|(word, operand)| *word = operand.to_bits()),
        }
        self.pen += count;
    }

    #[inline(always)]
    pub(crate) fn write_term(&mut self, term: Term) {
        self.put::<{ Term::WORDS }>(bytemuck::cast(term));
    }
}
