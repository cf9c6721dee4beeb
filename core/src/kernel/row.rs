//! Reading and writing a row of lines at any lane width. The layout is in [`Channels`].

use crate::bake::{BakedMask, Channels};
use std::ops::Range;
use throng_simd::{LINE, Lanes, Line, Quat};

/// More than the lines of any row, since a clip is 512 MiB at most; as a mask.
const SMALL: usize = (1 << 24) - 1;

/// Sixteen rotations.
type Block = [Line; 4];

/// The sizes of a row's parts for one lane width. A *group* is as many floats, or rotations, as there are lanes.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub lines: usize,
    pub blocks: usize,
    /// Groups of rotations.
    pub rotations: usize,
    /// Groups of the other values, and the first of those that holds factors rather than sums.
    pub values: usize,
    pub first_factor: usize,
}

impl Shape {
    #[inline(always)]
    pub(crate) fn new<L: Lanes>(channels: &Channels) -> Self {
        // Counts that are plainly small, and plainly within each other, let the compiler drop most bounds checks.
        let small = |count: usize| count & SMALL;
        let (blocks, parts) = (small(channels.rotation_lines() / 4), LINE / L::WIDTH);
        let value_lines = small(channels.lines() - channels.rotation_lines());
        let first_factor = channels.sums.next_multiple_of(LINE) / L::WIDTH;
        let factors = channels.factors.div_ceil(L::WIDTH);
        let values = if factors > 0 { first_factor + factors } else { channels.sums.div_ceil(L::WIDTH) };
        Self {
            lines: 4 * blocks + value_lines,
            blocks,
            rotations: channels.rotations.div_ceil(L::WIDTH).min(blocks * parts),
            values: values.min(value_lines * parts),
            first_factor,
        }
    }

    #[inline(always)]
    pub(crate) fn read<L: Lanes>(self, row: &[Line]) -> Row<'_, L> {
        let (blocks, values) = row[..self.lines].split_at(4 * self.blocks);
        Row { blocks: blocks.as_chunks().0, values: bytemuck::must_cast_slice(values) }
    }

    #[inline(always)]
    pub(crate) fn write<L: Lanes>(self, row: &mut [Line]) -> RowMut<'_, L> {
        let (blocks, values) = row[..self.lines].split_at_mut(4 * self.blocks);
        RowMut { blocks: blocks.as_chunks_mut().0, values: bytemuck::must_cast_slice_mut(values) }
    }

    /// The groups of rotations that a kernel must visit under a mask.
    #[inline(always)]
    pub(crate) fn groups_in<L: Lanes>(self, mask: &BakedMask) -> Range<usize> {
        mask.rotations.start / L::WIDTH..mask.rotations.end.div_ceil(L::WIDTH).min(self.rotations)
    }
}

/// A pose that a kernel reads a group at a time. Passing one straight to the kernel keeps it out of memory.
pub(crate) trait Source<L: Lanes> {
    /// A group of rotations. Blending shortens them; [`normalize`](super::blend::normalize) gives them unit length.
    fn rotation(&self, group: usize) -> Quat<L>;

    /// The same, and the factors that would give them unit length.
    #[inline(always)]
    fn measured(&self, group: usize) -> (Quat<L>, L) {
        let rotation = self.rotation(group);
        (rotation, L::splat(1.0) / rotation.length())
    }

    /// A group of the other values.
    fn value(&self, group: usize) -> L;
}

/// A row to read.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a, L> {
    blocks: &'a [Block],
    values: &'a [L],
}

impl<L: Lanes> Source<L> for Row<'_, L> {
    #[inline(always)]
    fn rotation(&self, group: usize) -> Quat<L> {
        let parts = LINE / L::WIDTH;
        let (block, part): (&[L], _) = (bytemuck::cast_slice(&self.blocks[group / parts]), group % parts);
        Quat::new(block[part], block[parts + part], block[2 * parts + part], block[3 * parts + part])
    }

    #[inline(always)]
    fn value(&self, group: usize) -> L {
        self.values[group]
    }
}

/// A row to change.
pub(crate) struct RowMut<'a, L> {
    blocks: &'a mut [Block],
    pub values: &'a mut [L],
}

impl<L: Lanes> RowMut<'_, L> {
    #[inline(always)]
    pub(crate) fn rotation(&self, group: usize) -> Quat<L> {
        Row { blocks: self.blocks, values: self.values }.rotation(group)
    }

    #[inline(always)]
    pub(crate) fn set_rotation(&mut self, group: usize, rotation: Quat<L>) {
        let parts = LINE / L::WIDTH;
        let (block, part): (&mut [L], _) = (bytemuck::cast_slice_mut(&mut self.blocks[group / parts]), group % parts);
        (block[part], block[parts + part]) = (rotation.x, rotation.y);
        (block[2 * parts + part], block[3 * parts + part]) = (rotation.z, rotation.w);
    }
}
