//! The memory in which a crowd keeps one output.

use super::CrowdOptions;
use crate::{Error, Format, Graph, Output, Result};
use bytemuck::Pod;
use throng_core::run::{Array, MAX_OUTPUTS, Placement, Sink};
use throng_simd::Line;

/// One output of every character, each starting on a cache line.
pub(super) struct Buffer {
    pub output: Output,
    /// Of one character's, without and with the padding.
    bytes: usize,
    lines_each: usize,
    lines: Array<Line>,
}

impl Buffer {
    /// One for each of the host's outputs, then one for the joints that the graph reads, if it reads any.
    pub(super) fn all(graph: &Graph, CrowdOptions { outputs, allocator, .. }: &CrowdOptions) -> Result<Vec<Self>> {
        if outputs.len() >= MAX_OUTPUTS {
            return Err(Error::limit(format!(
                "a crowd keeps {} outputs at most, not {}",
                MAX_OUTPUTS - 1,
                outputs.len()
            )));
        }
        let wanted = outputs.iter().map(|&output| Ok((output, graph.output_bytes(output)?)));
        let empty = |(output, bytes): (Output, usize)| Self {
            output,
            bytes,
            lines_each: bytes.div_ceil(size_of::<Line>()),
            lines: Array::new(allocator),
        };
        wanted.chain(graph.compiled.program().readback().map(Ok)).map(|sized| sized.map(empty)).collect()
    }

    pub(super) fn find(all: &[Self], output: Output) -> Result<&Self> {
        let missing =
            || Error::argument(format!("the crowd does not keep {output:?}; add it to `CrowdOptions::outputs`"));
        all.iter().find(|buffer| buffer.output == output).ok_or_else(missing)
    }

    /// Its bytes, and its stride.
    pub(super) fn whole(&self) -> (&[u8], usize) {
        (bytemuck::cast_slice(&self.lines), self.stride())
    }

    /// Takes one character's output from a buffer like it.
    pub(super) fn copy(&mut self, index: usize, from: &Self) {
        let lines = index * self.lines_each..(index + 1) * self.lines_each;
        self.lines[lines.clone()].copy_from_slice(&from.lines[lines]);
    }

    pub(super) fn part<T: Pod>(&self, index: usize) -> &[T] {
        let bytes: &[u8] = bytemuck::cast_slice(&self.lines[index * self.lines_each..]);
        bytemuck::cast_slice(&bytes[..self.bytes])
    }

    pub(super) fn reserve(&mut self, places: usize) -> Result<()> {
        self.lines.reserve(places.saturating_mul(self.lines_each))
    }

    pub(super) fn grow(&mut self, places: usize) {
        self.lines.resize(places * self.lines_each);
    }

    pub(super) fn clear(&mut self, index: usize) {
        self.lines[index * self.lines_each..][..self.lines_each].fill(Line::default());
    }

    fn stride(&self) -> usize {
        self.lines_each * size_of::<Line>()
    }

    pub(super) fn sink(&mut self) -> Sink<'_> {
        let (output, stride) = (self.output, self.stride());
        Sink {
            output,
            format: Format::default(),
            bytes: bytemuck::cast_slice_mut(&mut self.lines),
            stride,
            length: stride,
            placement: Placement::ByIndex,
        }
    }
}
