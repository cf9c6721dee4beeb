//! Random numbers that follow from a seed and a frame, so that the host has no state to hand on.

use crate::hash::mix;

#[derive(Clone, Copy)]
pub(crate) struct Dice {
    pub seed: u32,
    pub frame: u32,
}

impl Dice {
    /// In `0..1`, and new in every frame. Each `stream` has numbers of its own.
    pub fn draw(self, stream: u32) -> f32 {
        (mix(mix((self.seed as u64) << 32 | stream as u64).wrapping_add(self.frame as u64)) >> 40) as f32 / 16_777_216.0
    }

    /// A whole number below `count`.
    pub fn below(self, count: usize, stream: u32) -> usize {
        (self.draw(stream) * count as f32) as usize
    }

    /// Dice whose numbers last for `period` frames, and change at another frame for each seed.
    pub fn every(self, period: u32) -> Self {
        Self { seed: self.seed ^ period << 20, frame: (self.frame + 7 * self.seed) / period }
    }

    /// Within ±1, on straight lines between random values that are `period` frames apart.
    pub fn wave(self, period: u32) -> f32 {
        let (before, share) = (self.every(period), ((self.frame + 7 * self.seed) % period) as f32 / period as f32);
        let (from, to) = (before.draw(0), Self { frame: before.frame + 1, ..before }.draw(0));
        2.0 * (from + (to - from) * share) - 1.0
    }
}
