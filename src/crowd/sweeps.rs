//! What swings pass through, and what they hit.

use super::change::Change;
use super::{CharacterId, Crowd};
use crate::{Result, Segment, Sweep};

impl Crowd {
    /// What a sweep's points passed through between a character's last two evaluations, in order of time. There is
    /// nothing outside a swing.
    ///
    /// The segments borrow nothing from the crowd, so [`Crowd::hit`] can be called as they are cast.
    pub fn sweep(&self, id: CharacterId, sweep: Sweep) -> Result<impl Iterator<Item = Segment> + use<>> {
        let (words, sweep) = (self.words(id)?, self.graph.id.accept(sweep.0, sweep.1)?);
        Ok(self.graph.compiled.segments(&self.states[words], sweep))
    }

    /// Reports that a character's latest swing has touched something, by any number that the host knows it by.
    ///
    /// Returns whether that counts as a hit: once for each target and swing, up to the sweep's `max_targets`.
    pub fn hit(&mut self, id: CharacterId, sweep: Sweep, target: u64) -> Result<bool> {
        let (words, sweep) = (self.words(id)?, self.graph.id.accept(sweep.0, sweep.1)?);
        let counts = self.graph.compiled.hit(&mut self.states[words], sweep, target);
        if counts {
            self.replication.record(|| Change::Hit { place: id.index(), sweep, target });
        }
        Ok(counts)
    }
}
