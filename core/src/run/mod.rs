//! Running a program for many characters.

mod array;
mod axes;
mod batch;
pub(crate) mod between;
mod convert;
mod evaluation;
mod format;
mod grade;
mod interpreter;
mod physics;
pub(crate) mod recollection;
mod scratch;
mod share;
mod warm;
mod writer;

pub use array::{Allocator, Array};
pub use axes::{Axes, Axis};
pub use evaluation::{Block, Evaluation, MAX_OUTPUTS, Placement, Sink, States};
pub use format::{Format, Layout};
pub use grade::{Grade, Grades, Posing};
pub use physics::Pass;
pub use scratch::Scratch;
pub use share::{Distinct, Supply};
use writer::Writer;

use crate::asset::{Matrix3x4, Transform};
use crate::kernel::Columns;
use crate::program::Program;

/// Something that evaluating a character can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Output {
    /// A [`Matrix3x4`] for each joint of the skin with this index, in the skin's order: the joint's model matrix times
    /// its inverse bind matrix. An asset without skins has one over all its joints, bound in the rest pose.
    Skinning(usize),
    /// A [`Matrix3x4`] for each joint of the skeleton, in model space.
    Model,
    /// A [`Transform`] for each joint of the skeleton, in its parent's space.
    Local,
    /// An `f32` for each curve of the asset.
    Curves,
    /// A [`Matrix3x4`] for each socket of the graph, in the world.
    Sockets,
    /// Six `f32`s: the lowest and the highest corner of the box around the skins' joints, in model space.
    Bounds,
}

impl Program {
    /// The output with the joints that the graph itself reads, and its bytes, if it reads any.
    pub fn readback(&self) -> Option<(Output, usize)> {
        let last = self.skins.len() - 1;
        Some((Output::Skinning(last), self.skins[last].outputs * size_of::<Matrix3x4>()))
            .filter(|&(_, bytes)| bytes > 0)
    }

    /// The bytes that one character's `output` takes, or `None` if there is no such skin.
    pub fn output_bytes(&self, output: Output) -> Option<usize> {
        Some(match output {
            Output::Skinning(skin) => self.skins[..self.skins.len() - 1].get(skin)?.outputs * size_of::<Matrix3x4>(),
            Output::Model => self.model.outputs * size_of::<Matrix3x4>(),
            Output::Local => self.channels.joints.len() * size_of::<Transform>(),
            Output::Curves => self.channels.curves.len() * size_of::<f32>(),
            Output::Sockets => self.sockets.all.len() * size_of::<Matrix3x4>(),
            Output::Bounds => size_of::<[f32; 6]>(),
        })
    }
}
