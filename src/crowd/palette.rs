//! The outputs of the visible characters, side by side in a buffer of the host's.

use super::{CharacterId, Crowd, Skipped, Target, Work};
use crate::{Error, Result};

impl Crowd {
    /// Writes some characters into a target. Returns for each whether its pose is new since the last frame in which it
    /// was written.
    ///
    /// If the crowd keeps that output and the target has the default format, the output is brought up to date and
    /// copied. Otherwise the poses go straight into the target, and one that is written again is made again.
    pub fn palette(&mut self, characters: &[CharacterId], mut target: Target, skipped: Skipped) -> Result<&[bool]> {
        let work = Work::evaluate(characters);
        let kept = self.options.outputs.iter().position(|&own| Some(own) == target.native_output());
        if kept.is_some() {
            self.fit(&mut target, characters)?;
            self.run(work.skipped(Skipped::Leave))?;
        } else {
            self.run(work.skipped(skipped).to(std::slice::from_mut(&mut target)))?;
        }
        let is_new = |id: &CharacterId| self.pacing.as_mut().is_none_or(|pacing| pacing.entries[id.index()].show());
        self.palette_is_new.clear();
        self.palette_is_new.extend(characters.iter().map(is_new));
        if let Some(kept) = kept {
            let is_written =
                |&(position, _): &(usize, _)| skipped == Skipped::WriteAgain || self.palette_is_new[position];
            for (position, id) in characters.iter().enumerate().filter(is_written) {
                target.copy(&self.buffers[kept], position, id.index());
            }
        }
        Ok(&self.palette_is_new)
    }

    /// As [`Crowd::palette`], with the [previous](crate::CrowdOptions::keep_previous) outputs of all who are listed.
    /// The target must have the default format.
    pub fn previous_palette(&self, characters: &[CharacterId], mut target: Target) -> Result<()> {
        let converted = || Error::argument("previous outputs are copied as they are kept, so give the default format");
        let previous = self.kept_previous(target.native_output().ok_or_else(converted)?)?;
        self.fit(&mut target, characters)?;
        characters.iter().enumerate().for_each(|(position, id)| target.copy(previous, position, id.index()));
        Ok(())
    }

    /// Checks that the characters are alive, and that the target has room for them.
    fn fit(&self, target: &mut Target, characters: &[CharacterId]) -> Result<()> {
        characters.iter().try_for_each(|&id| self.roster.index(id).map(drop))?;
        target.fit(&self.graph, characters.iter().map(|id| id.index()))
    }
}
