//! The host's own buffers.

use super::buffer::Buffer;
use crate::{Error, Format, Graph, Output, Result};
use bytemuck::Pod;
use std::fmt;
use throng_core::run::{Placement, Sink};

/// One of the host's buffers, and the output that [`Work::to`](super::Work::to) writes straight into it.
///
/// Bytes between two characters' outputs are left alone. Any alignment works; it is fastest when the buffer's address
/// and stride are multiples of 64.
#[must_use]
pub struct Target<'a>(Sink<'a>);

impl<'a> Target<'a> {
    /// The characters' outputs follow each other `stride` bytes apart, in the order in which the work lists them or
    /// else in that of [`Crowd::characters`](super::Crowd::characters).
    pub fn new<T: Pod>(output: Output, buffer: &'a mut [T], stride: usize) -> Self {
        let bytes = bytemuck::cast_slice_mut(buffer);
        Self(Sink { output, format: Format::default(), bytes, stride, length: 0, placement: Placement::Dense })
    }

    /// The layout, axes and space to write in.
    pub fn format(self, format: Format) -> Self {
        Self(Sink { format, ..self.0 })
    }

    /// Has a character's output start at byte `id.index() * stride` instead.
    pub fn by_index(self) -> Self {
        Self(Sink { placement: Placement::ByIndex, ..self.0 })
    }

    /// Checks that it has room for the characters in these places, and notes how much each takes.
    pub(super) fn fit(&mut self, graph: &Graph, places: impl ExactSizeIterator<Item = usize>) -> Result<()> {
        let count = match self.0.placement {
            Placement::Dense => places.len(),
            Placement::ByIndex => places.max().map_or(0, |place| place + 1),
        };
        let Sink { output, format, stride, ref bytes, .. } = self.0;
        let length = graph.output_bytes_in(output, format)?;
        if stride < length {
            let message = format!("the stride is {stride} bytes, but one character's output takes {length}");
            return Err(Error::argument(message));
        }
        let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(length));
        if bytes.len() < needed {
            let message = format!("the buffer has {} bytes, but the output needs {needed}", bytes.len());
            return Err(Error::argument(message));
        }
        self.0.length = length;
        Ok(())
    }

    /// Its output, if it takes that in the form that crowds keep.
    pub(super) fn native_output(&self) -> Option<Output> {
        (self.0.format == Format::default()).then_some(self.0.output)
    }

    /// Copies the kept output of the character in `place`, which has this position in the list that it was fitted to.
    pub(super) fn copy(&mut self, from: &Buffer, position: usize, place: usize) {
        let slot = match self.0.placement {
            Placement::Dense => position,
            Placement::ByIndex => place,
        };
        let part = from.part(place);
        self.0.bytes[slot * self.0.stride..][..part.len()].copy_from_slice(part);
    }

    pub(super) fn needs_place(&self) -> bool {
        self.0.format.needs_place(self.0.output)
    }

    pub(super) fn sink(&mut self) -> Sink<'_> {
        Sink { bytes: self.0.bytes, ..self.0 }
    }
}

impl fmt::Debug for Target<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Target")
            .field("output", &self.0.output)
            .field("format", &self.0.format)
            .field("stride", &self.0.stride)
            .finish_non_exhaustive()
    }
}
