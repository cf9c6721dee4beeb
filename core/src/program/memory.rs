//! A character's pose memory, for those who take it out of a crowd and bring it back.

use super::{Instruction, Program};
use crate::asset::is_unit;
use crate::limits::FAR;
use crate::{Error, Result};
use std::ops::Range;
use throng_simd::LINE;

/// Raise this when words of the history change their meaning but keep their places, so that older saves drop theirs.
const HISTORY_LAYOUT: u32 = 1;

/// The lines that a character needs to be shown between two steps: a header, and two poses of so many lines.
pub(crate) fn between_lines(row_lines: usize) -> usize {
    1 + 2 * row_lines
}

impl Program {
    /// The lines of a character's pose memory that are not the host's poses.
    pub fn history(&self) -> Range<usize> {
        self.host_poses * self.channels.lines()..self.memory_lines()
    }

    /// Checks the words of one character's pose memory.
    pub fn verify_memory(&self, memory: &[u32]) -> Result<()> {
        // The history's first line has counters, which may hold any bits.
        let (poses, history) = memory.split_at(self.history().start * LINE);
        match poses
            .iter()
            .chain(history.iter().skip(if self.inertializes { LINE } else { 0 }))
            .all(|&word| f32::from_bits(word).is_finite())
        {
            true => Ok(()),
            false => Err(Error::invalid("a remembered pose is not finite")),
        }
    }

    /// Checks that one of the host's poses, among the words of a pose memory, is as the host could have set it.
    pub fn verify_host_pose(&self, memory: &[u32], pose: usize) -> Result<()> {
        let lines = self.host_pose(pose);
        let row: &[[f32; LINE]] = bytemuck::cast_slice(&memory[lines.start * LINE..lines.end * LINE]);
        let are_unit = |lines: &[[f32; LINE]; 4]| (0..LINE).all(|lane| is_unit(lines.map(|line| line[lane])));
        let rotations = row[..self.channels.rotation_lines()].as_chunks().0;
        match row.as_flattened().iter().all(|number| number.abs() <= FAR) && rotations.iter().all(are_unit) {
            true => Ok(()),
            false => Err(Error::invalid("a pose from the host is out of range")),
        }
    }

    /// Text that is the same for two programs if their tapes and their pose memories mean the same.
    pub fn layout(&self) -> String {
        let entry = |instruction: &Instruction| {
            let (reads, writes) = instruction.registers();
            (instruction.operands(), instruction.samples(), reads.chain(writes).collect::<Vec<_>>())
        };
        let entries: Vec<_> = self.instructions.iter().map(entry).collect();
        format!("{entries:?} {:?} {}", self.history(), self.row_layout())
    }

    /// Text that is the same for two programs if their rows hold the same joints in the same places, and their
    /// controls remember the same.
    pub fn row_layout(&self) -> String {
        let joints =
            self.channels.joints.iter().map(|j| [j.translation.column(), j.rotation.column(), j.scale.column()]);
        let curves: Vec<_> = self.channels.curves.iter().map(|&curve| curve.column()).collect();
        let kept = self.controls().filter(|control| !control.memory.is_empty());
        let kept: Vec<_> = kept.map(|control| (control.describe(&self.joint_names), &control.memory)).collect();
        format!(
            "{HISTORY_LAYOUT} {:?} {curves:?} {} {kept:?}",
            self.joint_names.iter().zip(joints).collect::<Vec<_>>(),
            self.inertializes
        )
    }
}
