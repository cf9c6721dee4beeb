//! Checks that a program, or a tape from outside, is one that the interpreter can run.

use super::tape::Reader;
use super::{Instruction, Program, Register};
use crate::bake::Phase;
use crate::{Error, Result};
use std::collections::BTreeSet;
use throng_simd::Line;

/// A batch's registers take this many rows for each character at most.
const MAX_REGISTERS: usize = 256;
/// The most bytes that those may take for one character, and so may its pose memory. Both grow with the rig.
const MAX_POSE_BYTES: usize = 8 << 20;

impl Program {
    pub(super) fn verify(&self) -> Result<()> {
        if self.registers > MAX_REGISTERS {
            let needed = self.registers;
            return Err(Error::limit(format!("the graph needs {needed} pose registers; the limit is {MAX_REGISTERS}")));
        }
        for (what, lines) in [("registers", self.registers * self.channels.lines()), ("memory", self.memory_lines())] {
            if lines > MAX_POSE_BYTES / size_of::<Line>() {
                let limit = MAX_POSE_BYTES >> 20;
                return Err(Error::limit(format!(
                    "on this rig, a character's pose {what} would take over {limit} MiB"
                )));
            }
        }
        if self.transposition == self.instructions.len() {
            return Err(Error::invalid("the program never transposes its pose"));
        }
        let written: BTreeSet<Register> = self.instructions.iter().flat_map(|i| i.registers().1).collect();
        for (index, instruction) in self.instructions.iter().enumerate() {
            if let Some(fault) = self.fault_in(index, instruction, &written) {
                return Err(Error::invalid(format!("instruction {index} {fault}")));
            }
        }
        Ok(())
    }

    fn fault_in(&self, index: usize, instruction: &Instruction, written: &BTreeSet<Register>) -> Option<&'static str> {
        let (reads, writes) = instruction.registers();
        let (reads, writes): (Vec<_>, Vec<_>) = (reads.collect(), writes.collect());
        if !reads.iter().all(|register| written.contains(register)) {
            return Some("reads a register that nothing writes");
        }
        if reads.iter().chain(&writes).collect::<BTreeSet<_>>().len() < reads.len() + writes.len() {
            return Some("names one register twice");
        }
        let is_final_control = matches!(instruction, Instruction::Control { pose: Register(0), other: None, .. });
        if index > self.transposition && !is_final_control {
            return Some("follows the transposition, but is no control on the finished pose");
        }
        match instruction {
            Instruction::Layer { mask, .. } if *mask >= self.masks.len() => Some("names a missing mask"),
            Instruction::Host { pose, .. } if *pose >= self.host_poses => Some("names a missing host pose"),
            Instruction::Control { control, other, .. } if control.reads_other() != other.is_some() => {
                Some("gives its control the wrong number of poses")
            }
            _ => None,
        }
    }

    /// Checks that a tape is well formed, and that it gives a pose of its own character's data alone.
    pub fn verify_tape(&self, tape: &[u32]) -> Result<()> {
        let fault = |cause: &str| Err(Error::invalid(format!("the list of pose instructions {cause}")));
        let Some(mut reader) = Reader::new(tape) else { return fault("is longer than its space") };
        let (mut filled, mut previous) = ([false; MAX_REGISTERS], 0);
        while let Some(entry) = reader.next(self) {
            if entry.index == self.transposition || previous > self.transposition && entry.index <= previous {
                return fault("is out of order");
            }
            if entry.instruction.samples() == entry.terms.is_empty() {
                return fault("has clips where none belong, or none where some do");
            }
            let known = |clip: u32| (clip as usize) < self.clips.len();
            if !entry.terms.iter().all(|t| known(t.clip) && t.phase <= Phase::END.0 && (0.0..=2.0).contains(&t.weight))
            {
                return fault("has a clip, time or weight out of range");
            }
            // Inertialization's last operand is the bits of a clock.
            let floats =
                entry.operands.len() - usize::from(matches!(entry.instruction, Instruction::Inertialize { .. }));
            if !entry.operands[..floats].iter().all(|operand| operand.is_finite()) {
                return fault("has a number that is not finite");
            }
            let (reads, writes) = entry.instruction.registers();
            let overwrites = match entry.instruction {
                Instruction::Mix { .. } => entry.operands[1] == 0.0,
                other => {
                    matches!(other, Instruction::Blend { .. } | Instruction::Copy { .. } | Instruction::Host { .. })
                }
            };
            if !reads.chain(writes.clone().filter(|_| !overwrites)).all(|register| filled[usize::from(register.0)]) {
                return fault("reads a pose before making it");
            }
            writes.for_each(|register| filled[usize::from(register.0)] = true);
            previous = entry.index;
        }
        if reader.is_empty() && filled[0] { Ok(()) } else { fault("is cut short") }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tape::header;
    use super::super::{Builder, LayerMode};
    use super::*;
    use crate::asset::{Asset, Clip, Joint, Skeleton, Transform};
    use crate::bake::{Role, Take};

    const BLEND: Instruction = Instruction::Blend { to: Register(0) };

    fn build(instructions: &[Instruction]) -> Result<Program> {
        let asset = Asset::new(Skeleton::new(vec![Joint::new("root", None, Transform::IDENTITY)])?);
        let mut builder = Builder::new(&asset);
        builder.add_clip(Take { clip: Clip::new("rest", 0.0).into(), role: Role::Pose });
        instructions.iter().try_for_each(|instruction| builder.push(instruction.clone()).map(drop))?;
        builder.finish()
    }

    #[test]
    fn faulty_programs_are_refused() {
        let fault =
            |middle: &[Instruction]| build(&[&[BLEND], middle, &[Instruction::Transpose]].concat()).unwrap_err();
        let copy = |to, from| Instruction::Copy { to: Register(to), from: Register(from) };
        let layer = Instruction::Layer { base: Register(0), from: None, mask: 0, mode: LayerMode::Override };
        assert_eq!(fault(&[copy(0, 1)]).message(), "instruction 1 reads a register that nothing writes");
        assert_eq!(fault(&[copy(0, 0)]).message(), "instruction 1 names one register twice");
        assert_eq!(fault(&[layer]).message(), "instruction 1 names a missing mask");
        assert!(
            fault(&[Instruction::Transpose, BLEND]).message().starts_with("instruction 2 follows the transposition")
        );
        assert_eq!(build(&[BLEND]).unwrap_err().message(), "the program never transposes its pose");
    }

    #[test]
    fn faulty_tapes_are_refused() {
        let copy = Instruction::Copy { to: Register(1), from: Register(0) };
        let program = build(&[BLEND, copy, Instruction::Transpose]).unwrap();
        let one = 1.0_f32.to_bits();
        assert_eq!(program.verify_tape(&[5, header(0, 1), 0, 0, one, header(1, 0)]), Ok(()));
        let faulty: [&[u32]; 7] = [
            &[0],
            &[9, header(0, 1), 0, 0, one],
            &[3, header(0, 1), 0, 0, one],
            &[4, header(0, 1), 1, 0, one],
            &[4, header(7, 1), 0, 0, one],
            &[1, header(0, 0)],
            &[5, header(1, 0), header(0, 1), 0, 0, one],
        ];
        for tape in faulty {
            assert!(program.verify_tape(tape).is_err(), "{tape:?}");
        }
    }
}
