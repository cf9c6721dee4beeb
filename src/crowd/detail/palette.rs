//! The outputs of the visible characters, side by side in a buffer of the host's.

use crate::crowd::evaluate::Buffer;
use crate::crowd::{CharacterId, Crowd, Target, Work};
use crate::{Output, Result};
use bytemuck::Pod;

/// What becomes of the characters whose pose has not changed, because their level has skipped them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Skipped {
    /// They are written like the others, so the buffer may hold anything beforehand.
    WriteAgain,
    /// Their bytes are left alone, and the host is told who they are.
    Leave,
}

impl Work<'_, '_> {
    /// Chooses what becomes of characters whose pose has not changed since it was last written. For the host's
    /// buffers, [`Detail::new_pose`](super::Detail::new_pose) tells them from the others.
    ///
    /// They are written again by default, unless the work is for everyone and for the crowd's own outputs.
    pub fn skipped(self, skipped: Skipped) -> Self {
        Self { skipped: Some(skipped), ..self }
    }
}

impl Crowd {
    /// Writes one output of some characters into `buffer`, in their order and `stride` bytes apart. Returns for each
    /// whether its pose is new since the last frame in which it was written.
    ///
    /// If the crowd keeps that output, it is brought up to date and copied. Otherwise the poses go straight into the
    /// buffer, and one that is written again is made again.
    pub fn palette<T: Pod>(
        &mut self,
        characters: &[CharacterId],
        output: Output,
        buffer: &mut [T],
        stride: usize,
        skipped: Skipped,
    ) -> Result<&[bool]> {
        let (work, mut targets) = (Work::evaluate(characters), [Target::new(output, buffer, stride)]);
        let kept = self.options.outputs.iter().position(|&own| own == output);
        if kept.is_some() {
            targets[0].fit_dense(&self.graph, characters.len())?;
            self.run(work.skipped(Skipped::Leave))?;
        } else {
            self.run(work.skipped(skipped).to(&mut targets))?;
        }
        let is_new = |id: &CharacterId| self.pacing.as_mut().is_none_or(|pacing| pacing.entries[id.index()].show());
        self.report.clear();
        self.report.extend(characters.iter().map(is_new));
        if let Some(kept) = kept {
            let is_written = |&(position, _): &(usize, _)| skipped == Skipped::WriteAgain || self.report[position];
            copy(&self.buffers[kept], characters.iter().enumerate().filter(is_written), buffer, stride);
        }
        Ok(&self.report)
    }

    /// As [`Crowd::palette`], with the [previous](crate::CrowdOptions::keep_previous) outputs of all who are listed.
    pub fn previous_palette<T: Pod>(
        &self,
        characters: &[CharacterId],
        output: Output,
        buffer: &mut [T],
        stride: usize,
    ) -> Result<()> {
        let previous = self.kept_previous(output)?;
        Target::new(output, buffer, stride).fit_dense(&self.graph, characters.len())?;
        characters.iter().try_for_each(|&id| self.roster.index(id).map(drop))?;
        copy(previous, characters.iter().enumerate(), buffer, stride);
        Ok(())
    }
}

/// Copies characters' outputs to their positions in a buffer that has room for them.
fn copy<'a, T: Pod>(
    from: &Buffer,
    characters: impl Iterator<Item = (usize, &'a CharacterId)>,
    to: &mut [T],
    stride: usize,
) {
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(to);
    for (position, id) in characters {
        let part = from.part(id.index());
        bytes[position * stride..][..part.len()].copy_from_slice(part);
    }
}
