//! A crowd's places: those that the host reserves, and those that a snapshot, save or delta may bring.

use super::Crowd;
use crate::{Error, Result};

/// A few bytes of a save or a delta make a character, which takes kilobytes. So beyond the places that the host has
/// made or reserved, they may bring the crowd to this many bytes, or to so many times their own size.
const ALLOWED_BYTES: usize = 512 << 20;
const ALLOWED_TIMES: usize = 8;
/// More than a place takes beside its state and outputs: its id, its pace and room for its events.
const OVERHEAD_BYTES: usize = 512;

impl Crowd {
    /// Gets the memory for the state and outputs of so many more characters.
    ///
    /// It is an error if there is none, whereas spawning without it ends the process, as growing a `Vec` does.
    /// Snapshots, saves and deltas may then bring that many, even beyond their limit of 512 MiB.
    pub fn reserve(&mut self, additional: usize) -> Result<()> {
        let places = self.places_with(additional);
        self.reserve_places(places)?;
        self.reserved = self.reserved.max(places);
        Ok(())
    }

    /// How many places it has once so many more characters are spawned.
    pub(super) fn places_with(&self, additional: usize) -> usize {
        self.roster.generations.len().saturating_add(additional.saturating_sub(self.roster.free.len()))
    }

    /// Checks that an input of so many bytes may give the crowd so many places.
    pub(super) fn admit(&self, places: usize, input_bytes: usize) -> Result<()> {
        let copies = 1 + usize::from(self.previous.is_some());
        let outputs: usize = self.buffers.iter().map(|buffer| buffer.whole().1).sum();
        let bytes = places.saturating_mul(self.graph.state_bytes() + copies * outputs + OVERHEAD_BYTES);
        if places > self.reserved.max(self.roster.generations.len())
            && bytes > ALLOWED_BYTES.max(input_bytes.saturating_mul(ALLOWED_TIMES))
        {
            let limit = ALLOWED_BYTES >> 20;
            return Err(Error::limit(format!(
                "{places} characters would take over {limit} MiB; to allow that, `reserve` room for them first"
            )));
        }
        Ok(())
    }

    pub(super) fn reserve_places(&mut self, places: usize) -> Result<()> {
        let compiled = &self.graph.compiled;
        self.states.reserve(places.saturating_mul(compiled.state_words()))?;
        self.memory.reserve(places.saturating_mul(compiled.program().memory_lines()))?;
        self.reserve_outputs(places)
    }

    pub(super) fn reserve_outputs(&mut self, places: usize) -> Result<()> {
        self.pacing.iter_mut().try_for_each(|pacing| pacing.reserve(places))?;
        self.previous.iter_mut().try_for_each(|previous| previous.reserve(places))?;
        self.buffers.iter_mut().try_for_each(|buffer| buffer.reserve(places))
    }

    /// Checks that a list of free places has none twice, and none that is taken.
    pub(super) fn check_free(
        &mut self,
        places: usize,
        mut free: impl Iterator<Item = u32>,
        is_taken: impl Fn(usize) -> bool,
    ) -> Result<()> {
        self.chosen.clear();
        self.chosen.grow(places);
        let is_sound =
            free.all(|index| (index as usize) < places && !is_taken(index as usize) && self.chosen.push(index));
        if is_sound { Ok(()) } else { Err(Error::invalid("the list of free places is wrong")) }
    }

    /// Gives the crowd other places, whose state is still to be written, and no pending events.
    pub(super) fn replace_places(
        &mut self,
        generations: impl ExactSizeIterator<Item = u32> + Clone,
        free: impl Iterator<Item = u32>,
        spawned: u32,
    ) {
        self.grow(generations.len());
        for (index, generation) in generations.clone().enumerate() {
            if self.roster.generations.get(index) != Some(&generation) {
                self.clear_outputs(index);
            }
        }
        self.roster.replace(generations, free);
        self.pending.clear();
        (self.spawned, self.knows_everyone) = (spawned, false);
    }
}
