//! The pose bytecode.
//!
//! A program is a flat list of [`Instruction`]s over pose registers, with the clips and masks that they name. It has
//! no branches: each character's [`tape`] lists the instructions that it needs this frame, with their weights and
//! times. So cost follows what is active, however large the graph.

mod builder;
mod disassemble;
mod instruction;
mod memory;
mod rays;
mod shorten;
pub mod tape;
mod verify;

pub use crate::bake::Mask;
pub use crate::kernel::layer::LayerMode;
pub use crate::kernel::sockets::Socket;
pub use builder::Builder;
pub use instruction::{Instruction, Register};
pub(crate) use memory::between_lines;

use crate::bake::{BakedMask, Channels, Clips};
use crate::control::Control;
use crate::kernel::hierarchy::Walk;
use crate::kernel::sockets::Sockets;
use std::sync::Arc;

/// Verified bytecode for one rig. Only a [`Builder`] makes one.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub(crate) instructions: Vec<Instruction>,
    /// How many operands each has, so that reading a tape need not ask it.
    pub(crate) operands: Vec<u8>,
    /// The index of [`Instruction::Transpose`].
    pub(crate) transposition: usize,
    pub(crate) registers: usize,
    pub(crate) channels: Channels,
    pub(crate) clips: Arc<Clips>,
    pub(crate) masks: Vec<BakedMask>,
    /// The asset's, and last the [readback](Program::readback).
    pub(crate) skins: Vec<Walk>,
    pub(crate) model: Walk,
    pub(crate) sockets: Sockets,
    /// To the joints that the bounds hold.
    pub(crate) bounded: Walk,
    /// The index of the first control that comes after physics, if any does.
    pub(crate) after_physics: Option<usize>,
    /// The poses that the host can give a character.
    pub(crate) host_poses: usize,
    pub(crate) inertializes: bool,
    /// Every control's.
    pub(crate) probes: Vec<crate::control::probe::ProbePlace>,
    /// Whether its characters have levels of detail.
    pub(crate) is_graded: bool,
    /// The same instructions, rows and clips for each joint set after the whole.
    pub(crate) reduced: Vec<Program>,
    memory_lines: usize,
    joint_names: Vec<String>,
}

impl Program {
    /// The layout of the registers.
    pub fn channels(&self) -> &Channels {
        &self.channels
    }

    /// The memory that its clips take.
    pub fn clip_bytes(&self) -> usize {
        self.clips.sizes().iter().map(|(_, bytes)| bytes).sum()
    }

    /// The lines of pose memory that each character needs: the host's poses, what inertialization and
    /// controls remember, and the poses that a level of detail blends between.
    pub fn memory_lines(&self) -> usize {
        self.memory_lines
    }

    /// Whether some of its controls wait for the host's physics.
    pub fn waits_for_physics(&self) -> bool {
        self.after_physics.is_some()
    }

    /// The program for a joint set, or for the smallest if there is no such set.
    #[inline]
    pub(crate) fn with_joints(&self, set: u8) -> &Self {
        self.reduced[..self.reduced.len().min(set.into())].last().unwrap_or(self)
    }

    pub(crate) fn controls(&self) -> impl Iterator<Item = &Control> {
        self.instructions.iter().filter_map(|instruction| match instruction {
            Instruction::Control { control, .. } => Some(&**control),
            _ => None,
        })
    }

    /// Where in a character's pose memory one of the host's poses lies.
    pub fn host_pose(&self, index: usize) -> std::ops::Range<usize> {
        index * self.channels.lines()..(index + 1) * self.channels.lines()
    }
}
