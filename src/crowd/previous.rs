//! The outputs of the frame before, for motion vectors.
//!
//! A character that was not posed in this frame has not moved, so its previous outputs equal its present ones. So do
//! those of one that has only just appeared.

use super::buffer::Buffer;
use super::{CharacterId, Crowd, CrowdOptions, Work};
use crate::{Error, Graph, Matrix3x4, Output, Result};

/// How a character's previous outputs stand to its present ones.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    /// It has none worth keeping.
    Absent,
    /// It appeared in this frame, so they stay equal however often it is written.
    Fresh,
    Equal,
    Moved,
}

pub(super) struct Previous {
    /// In step with the crowd's first buffers.
    buffers: Vec<Buffer>,
    marks: Vec<Mark>,
    /// An advance has come since the crowd's outputs were last written.
    is_new_frame: bool,
    /// Whether the present work writes them, and whether for a list of the host's.
    pub(super) is_writing: bool,
    pub(super) is_listed: bool,
}

impl Previous {
    pub(super) fn new(graph: &Graph, options: &CrowdOptions) -> Result<Option<Box<Self>>> {
        if !options.keeps_previous {
            return Ok(None);
        }
        let mut buffers = Buffer::all(graph, options)?;
        buffers.truncate(options.outputs.len());
        Ok(Some(Box::new(Self {
            buffers,
            marks: Vec::new(),
            is_new_frame: false,
            is_writing: false,
            is_listed: false,
        })))
    }

    pub(super) fn reserve(&mut self, places: usize) -> Result<()> {
        self.buffers.iter_mut().try_for_each(|buffer| buffer.reserve(places))
    }

    pub(super) fn grow(&mut self, places: usize) {
        self.buffers.iter_mut().for_each(|buffer| buffer.grow(places));
        self.marks.resize(places, Mark::Absent);
    }

    /// Empties a place.
    pub(super) fn clear(&mut self, index: usize) {
        self.buffers.iter_mut().for_each(|buffer| buffer.clear(index));
        self.forget(index);
    }

    /// Has a character's next outputs count as its previous ones too.
    pub(super) fn forget(&mut self, index: usize) {
        self.marks[index] = Mark::Absent;
    }

    /// Before a frame's first evaluation, makes the `present` outputs the previous ones.
    pub(super) fn begin(&mut self, work: &Work, skips_none: bool, present: &mut [Buffer]) {
        self.is_new_frame |= work.dt.is_some();
        (self.is_writing, self.is_listed) = (work.makes_poses && work.targets.is_none(), work.characters.is_some());
        if !(self.is_writing && std::mem::take(&mut self.is_new_frame)) {
            return;
        }
        self.marks.iter_mut().filter(|mark| **mark == Mark::Fresh).for_each(|mark| *mark = Mark::Equal);
        if skips_none && !self.is_listed {
            // Everyone is about to be written.
            return self
                .buffers
                .iter_mut()
                .zip(present)
                .for_each(|(previous, present)| std::mem::swap(previous, present));
        }
        for index in 0..self.marks.len() {
            if self.marks[index] == Mark::Moved {
                self.equal(index, present);
            }
        }
    }

    /// Notes who has been written.
    pub(super) fn end(&mut self, written: impl Iterator<Item = usize>, present: &[Buffer]) {
        for index in written {
            match self.marks[index] {
                Mark::Absent | Mark::Fresh => {
                    self.equal(index, present);
                    self.marks[index] = Mark::Fresh;
                }
                _ => self.marks[index] = Mark::Moved,
            }
        }
    }

    fn equal(&mut self, index: usize, present: &[Buffer]) {
        self.buffers.iter_mut().zip(present).for_each(|(previous, present)| previous.copy(index, present));
        self.marks[index] = Mark::Equal;
    }
}

impl Crowd {
    /// As [`Crowd::skinning`], of the [frame before](CrowdOptions::keep_previous).
    pub fn previous_skinning(&self, id: CharacterId, skin: usize) -> Result<&[Matrix3x4]> {
        Ok(self.kept_previous(Output::Skinning(skin))?.part(self.roster.index(id)?))
    }

    /// As [`Crowd::buffer`], of the [frame before](CrowdOptions::keep_previous).
    pub fn previous_buffer(&self, output: Output) -> Result<(&[u8], usize)> {
        self.kept_previous(output).map(Buffer::whole)
    }

    pub(super) fn kept_previous(&self, output: Output) -> Result<&Buffer> {
        let unasked = || Error::argument("the crowd keeps no previous outputs; set `CrowdOptions::keep_previous`");
        Buffer::find(&self.previous.as_ref().ok_or_else(unasked)?.buffers, output)
    }
}
