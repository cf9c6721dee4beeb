//! Animation sets: which clip a name stands for on one character, and the fade when that changes.

use super::fade::FadePlace;
use super::walk::Step;
use crate::model::Ease;

/// A character's sets, the first to be asked in the lowest byte. Each byte is a set's index plus 1, or 0 for none.
pub(crate) type SetStack = u32;

/// The most sets that a character can have at once.
pub(crate) const MAX_STACK: usize = 4;
/// The most sets that a graph can have.
pub(crate) const MAX_SETS: usize = 255;
/// The fade between stacks.
pub(crate) const SET_FADE: FadePlace = FadePlace { offset: 0, capacity: 4 };

/// The clips that one name stands for, as indices into the graph's library.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ClipsBySet {
    /// Where no set of the character has the name.
    pub default: u32,
    /// For each set, with its parents asked already. Empty if no set has the name.
    pub by_set: Vec<Option<u32>>,
}

impl ClipsBySet {
    #[inline]
    pub(crate) fn clip(&self, stack: SetStack) -> u32 {
        let in_set = |byte: u8| *self.by_set.get(usize::from(byte).wrapping_sub(1))?;
        stack.to_le_bytes().into_iter().find_map(in_set).unwrap_or(self.default)
    }

    /// How many clips of it can play at once.
    pub(crate) fn breadth(&self) -> usize {
        if self.by_set.is_empty() { 1 } else { SET_FADE.capacity }
    }
}

impl Step<'_> {
    #[inline(never)]
    pub(super) fn fade_sets(&mut self, address: usize) {
        let mut fade = SET_FADE.open(self.state, address);
        match fade.target() {
            Some(_) => fade.advance(self.dt, false),
            None => fade.snap_to(0),
        }
    }

    /// The sets that the character was last given.
    pub(crate) fn stack(&mut self) -> SetStack {
        self.graph.layout.sets.and_then(|address| SET_FADE.open(self.state, address).target()).unwrap_or(0)
    }

    pub(super) fn change_sets(&mut self, stack: SetStack, seconds: f32) {
        if let Some(address) = self.graph.layout.sets.filter(|_| self.stack() != stack) {
            // Before the first step there is nothing to fade from, so the fade is not started and snaps.
            SET_FADE.open(self.state, address).start(stack, seconds, Ease::Linear);
        }
    }

    /// The clips that a name stands for just now, with their weights. Unused entries have none.
    pub(crate) fn clips_of(&mut self, binding: &ClipsBySet) -> [(u32, f32); SET_FADE.capacity] {
        let mut clips = [(binding.default, 0.0); SET_FADE.capacity];
        let Some(address) = self.graph.layout.sets.filter(|_| !binding.by_set.is_empty()) else {
            clips[0].1 = 1.0;
            return clips;
        };
        let fade = SET_FADE.open(self.state, address);
        for (stack, weight) in (0..).map_while(|index| fade.input(index)) {
            let clip = binding.clip(stack);
            if let Some(entry) = clips.iter_mut().find(|entry| entry.0 == clip || entry.1 == 0.0) {
                *entry = (clip, entry.1 + weight);
            }
        }
        clips
    }
}
