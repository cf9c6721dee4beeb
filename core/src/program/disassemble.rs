//! Programs as text.

use super::{Instruction, LayerMode, Program};
use std::fmt;

impl fmt::Display for Program {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let channels = &self.channels;
        let (rotations, others, bytes) = (channels.rotations, channels.sums + channels.factors, channels.lines() * 64);
        writeln!(
            out,
            "; registers: {} of {bytes} bytes, with {rotations} rotations and {others} other floats",
            self.registers
        )?;
        for (index, (name, bytes)) in self.clips.sizes().into_iter().enumerate() {
            writeln!(out, "; clip {index}: {name:?}, {bytes} bytes")?;
        }
        for (index, instruction) in self.instructions.iter().enumerate() {
            let (mnemonic, arguments) = self.describe(instruction);
            writeln!(out, "{index:4}  {mnemonic:12} {arguments}")?;
        }
        let hierarchy = if self.model.is_rigid() { "rigid" } else { "affine" };
        writeln!(out, "      {:12} {hierarchy} hierarchy of {} joints", "skin", channels.joints.len())
    }
}

impl Program {
    pub(super) fn describe(&self, instruction: &Instruction) -> (&'static str, String) {
        match instruction {
            Instruction::Blend { to } => ("blend", format!("{to} <- clips")),
            Instruction::Copy { to, from } => ("copy", format!("{to} <- {from}")),
            Instruction::Mix { sum, pivot, from } => ("mix", format!("{sum} <- {from}, signs from {pivot}")),
            Instruction::Layer { base, from, mask, mode } => {
                let from = from.map_or("clips".into(), |register| register.to_string());
                let mnemonic = if *mode == LayerMode::Additive { "additive" } else { "override" };
                (mnemonic, format!("{base} <- {from}, mask {:?}", self.masks[*mask].name))
            }
            Instruction::Host { to, pose } => ("host", format!("{to} <- pose {pose}")),
            Instruction::Inertialize { pose } => ("inertialize", pose.to_string()),
            Instruction::Control { pose, other, control } => {
                let (mnemonic, details) = control.describe(&self.joint_names);
                let other = other.map_or(String::new(), |register| format!(" <- {register}"));
                (mnemonic, format!("{pose}{other}, {details}"))
            }
            Instruction::Transpose => ("transpose", "r0".into()),
        }
    }
}
