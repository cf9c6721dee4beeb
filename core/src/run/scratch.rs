//! The memory that a batch is worked on in.

use super::writer::Staging;
use crate::control::{DebugLine, MAX_OPERANDS};
use crate::program::Program;
use throng_simd::{LINE, Line};

/// One thread's working memory for one program, at any lane width.
#[derive(Clone, Debug)]
pub struct Scratch {
    /// Every register of each character of the batch.
    pub(super) registers: Vec<Line>,
    /// Two rows for a sum of more than two clips.
    pub(super) sum: Vec<Line>,
    /// Two poses with characters in the lanes.
    pub(super) columns: [Vec<Line>; 2],
    /// The joints that a walk of the hierarchy keeps.
    pub(super) kept: Vec<Line>,
    /// Those of the control that is running.
    pub(super) operands: [Line; MAX_OPERANDS],
    /// What the control that keeps most does, with characters in the lanes.
    pub(super) memory: Vec<Line>,
    /// The pose memory of characters whose tapes are run once more, as it is to be left.
    pub(super) backup: Vec<Line>,
    pub(super) staging: Box<Staging>,
    /// While this is some list, controls add the debug lines of each batch's first character to it.
    pub lines: Option<Vec<DebugLine>>,
}

impl Scratch {
    /// Allocates what `program` needs.
    pub fn new(program: &Program) -> Self {
        let lines = |count: usize| vec![Line::default(); count];
        let row = program.channels.lines();
        let sets = program.reduced.iter().chain([program]);
        let walks = sets.flat_map(|set| set.skins.iter().chain([&set.model, &set.sockets.walk, &set.bounded]));
        let places = walks.map(|walk| walk.places).max().unwrap_or(0);
        Self {
            registers: lines(LINE * program.registers * row),
            sum: lines(2 * row),
            columns: [lines(LINE * row), lines(LINE * row)],
            kept: lines(16 * places),
            operands: [Line::default(); MAX_OPERANDS],
            memory: lines(program.controls().map(|control| control.memory.len()).max().unwrap_or(0)),
            backup: lines(if program.is_graded { LINE * program.memory_lines() } else { 0 }),
            staging: Box::default(),
            lines: None,
        }
    }
}
