//! Outputs that place things rather than skin them: sockets in the world, and the box around a character.

use super::hierarchy::{Kept, Walk};
use super::{Columns, Push};
use crate::asset::{Matrix3x4, Skeleton, Skin};
use crate::bake::Channels;
use crate::debug_line::{DebugLine, LineKind};
use throng_simd::{Affine, Lanes, Vec3};

/// Half the length in metres of the cross that shows a socket without a radius.
const MARK: f32 = 0.05;

/// A frame that a joint carries, or the model itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Socket {
    /// What carries it.
    pub joint: Option<usize>,
    /// From its own space to that of what carries it.
    pub offset: Matrix3x4,
    /// Metres.
    pub radius: f32,
}

/// The plan for all of a program's sockets.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sockets {
    pub all: Vec<Socket>,
    /// To those that are on joints, with their offsets as its binds.
    pub walk: Walk,
    /// From model space to the actor's.
    pub model_offset: Matrix3x4,
}

impl Sockets {
    pub(crate) fn new(skeleton: &Skeleton, channels: &Channels, all: Vec<Socket>, model_offset: Matrix3x4) -> Self {
        let (joints, binds) = all.iter().filter_map(|socket| Some((socket.joint?, socket.offset))).unzip();
        Self { walk: Walk::skin(skeleton, channels, &Skin::new("", joints, binds)), all, model_offset }
    }

    /// A socket in model space. They must be asked for in order.
    #[inline(always)]
    fn place<L: Lanes>(&self, socket: &Socket, step: &mut usize, pose: &Columns<L>, kept: &mut [Kept<L>]) -> Affine<L> {
        if socket.joint.is_some() { self.walk.next(step, pose, kept) } else { Affine::splat(&socket.offset.0) }
    }

    /// Writes each one's matrix in the space in which the `actor` is placed.
    #[inline(always)]
    pub(crate) fn run<L: Lanes>(
        &self,
        actor: Affine<L>,
        pose: &Columns<L>,
        kept: &mut [Kept<L>],
        out: &mut impl Push<L>,
    ) {
        let (model, mut step) = (actor * Affine::splat(&self.model_offset.0), 0);
        for socket in &self.all {
            out.push((model * self.place(socket, &mut step, pose, kept)).to_array());
        }
    }

    /// Adds a cross along the axes of each of the first lane's sockets.
    #[inline(always)]
    pub(crate) fn draw<L: Lanes>(&self, pose: &Columns<L>, kept: &mut [Kept<L>], lines: &mut Vec<DebugLine>) {
        let mut step = 0;
        for socket in &self.all {
            let matrix = Affine::from(self.place(socket, &mut step, pose, kept).to_array().map(|all| all.lanes()[0]));
            let size = if socket.radius > 0.0 { socket.radius } else { MARK };
            for axis in [[size, 0.0, 0.0], [0.0, size, 0.0], [0.0, 0.0, size]].map(Vec3::from) {
                let [from, to] = [-axis, axis].map(|end| matrix.point(end).to_array());
                lines.push(DebugLine { kind: LineKind::Socket, from, to });
            }
        }
    }
}

/// Writes the lowest and the highest corner of the box around the joints that a walk gives, which are one at least.
#[inline(always)]
pub(crate) fn bounds<L: Lanes>(walk: &Walk, pose: &Columns<L>, kept: &mut [Kept<L>], out: &mut impl Push<L>) {
    let (low, high, mut step) = (L::splat(f32::MAX), L::splat(f32::MIN), 0);
    let mut corners = [low, low, low, high, high, high];
    for _ in 0..walk.outputs {
        let matrix = walk.next(&mut step, pose, kept).to_array();
        for axis in 0..3 {
            corners[axis] = corners[axis].at_most(matrix[4 * axis + 3]);
            corners[axis + 3] = corners[axis + 3].at_least(matrix[4 * axis + 3]);
        }
    }
    out.push(corners);
}
