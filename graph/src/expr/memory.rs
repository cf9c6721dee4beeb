//! Where an expression keeps what it remembers.

use super::code::{Code, Entry, Instruction, Operand, span, state_words};
use super::signature::Body;
use std::ops::Range;

impl Code {
    /// An expression's filters, innermost first: each one's name, and its words as counted from its node's base.
    pub fn filters(&self, operand: Operand) -> impl Iterator<Item = (&'static str, Range<usize>)> {
        let program = if let Entry::Program { start, length, .. } = operand.entry { span(start, length) } else { 0..0 };
        self.instructions[program].iter().filter_map(|instruction| {
            let &Instruction::Call { function, width, state, .. } = instruction else { return None };
            let Body::Filter(filter) = &function.body else { return None };
            Some((function.name, span(state, state_words(filter.memory(width as usize)) as u32)))
        })
    }
}
