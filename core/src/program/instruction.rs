//! The instruction set.

use super::LayerMode;
use crate::control::Control;
use std::fmt;

/// One of a character's pose registers. The finished pose is in register 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register(pub u16);

impl Register {
    /// The register `count` further on.
    pub fn plus(self, count: u16) -> Self {
        Self(self.0.saturating_add(count))
    }
}

impl fmt::Display for Register {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "r{}", self.0)
    }
}

/// One operation on pose registers. What differs between characters is not here but among the tape's operands.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Instruction {
    /// Samples the tape's clips and takes their weighted sum.
    Blend { to: Register },
    /// Copies a pose.
    Copy { to: Register, from: Register },
    /// Adds a pose to a weighted sum, keeping the heaviest in `pivot`. The heaviest comes first. Operands: weight,
    /// and 0 for the first or else 1.
    Mix { sum: Register, pivot: Register, from: Register },
    /// Puts a pose over `base`: a register, or else the weighted sum of the tape's clips. Operand: weight.
    Layer { base: Register, from: Option<Register>, mask: usize, mode: LayerMode },
    /// Copies one of the poses that the host gave.
    Host { to: Register, pose: usize },
    /// Hides jumps of the pose behind a decaying offset. Operands: a number that changes at each jump, the share of
    /// the decay that has passed, its length in seconds, and the bits of a wrapping clock in microseconds.
    Inertialize { pose: Register },
    /// Runs a control with characters in the lanes. It may read a second pose. Operands: the control's.
    Control { pose: Register, other: Option<Register>, control: Box<Control> },
    /// Turns register 0 of a batch into columns, once all its characters are ready. Only controls follow it, and they
    /// pay for no conversion. It is on no tape.
    Transpose,
}

impl Instruction {
    /// How many floats follow it on a tape.
    pub fn operands(&self) -> usize {
        match self {
            Self::Blend { .. } | Self::Copy { .. } | Self::Host { .. } | Self::Transpose => 0,
            Self::Layer { .. } => 1,
            Self::Mix { .. } => 2,
            Self::Inertialize { .. } => 4,
            Self::Control { control, .. } => control.operands(),
        }
    }

    /// Whether a list of clips follows it on a tape.
    pub fn samples(&self) -> bool {
        matches!(self, Self::Blend { .. } | Self::Layer { from: None, .. })
    }

    /// The registers that it reads, and those that it writes, perhaps after reading them.
    pub(crate) fn registers(&self) -> (Registers, Registers) {
        let (read, written, also_written) = match *self {
            Self::Blend { to } | Self::Host { to, .. } => (None, Some(to), None),
            Self::Copy { to, from } => (Some(from), Some(to), None),
            Self::Mix { sum, pivot, from } => (Some(from), Some(sum), Some(pivot)),
            Self::Layer { base: pose, from: other, .. } | Self::Control { pose, other, .. } => {
                (other, Some(pose), None)
            }
            Self::Inertialize { pose } => (None, Some(pose), None),
            Self::Transpose => (Some(Register(0)), None, None),
        };
        ([read, None].into_iter().flatten(), [written, also_written].into_iter().flatten())
    }
}

/// Not a `Vec`, so that checking a tape allocates nothing.
type Registers = std::iter::Flatten<std::array::IntoIter<Option<Register>, 2>>;
