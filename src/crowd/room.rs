//! Memory for places: what the host reserves, and how much bytes from outside may ask for.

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
}
