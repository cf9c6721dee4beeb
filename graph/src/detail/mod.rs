//! Levels of detail: what a compiled graph keeps of them, and when a character at one is stepped.

mod motion;
mod pace;

pub use pace::{Pace, Stride};

use crate::Compiled;
use crate::decide::state::Header;
use crate::words::{read, view};
use throng_core::bake::JointSets;
use throng_core::program::Builder;

/// A level, resolved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Tier {
    /// Metres. Infinite if no distance chooses it.
    pub from: f32,
    pub every: u32,
    /// It is stepped ahead of time.
    pub leads: bool,
    pub interpolates: bool,
    pub joint_set: u8,
}

/// A graph's levels, and where in a character's state their words are.
#[derive(Clone, Debug, PartialEq)]
pub struct Levels {
    /// The finest first. There is one at least.
    pub tiers: Vec<Tier>,
    /// The parameters `lod` and `visible`, as indices among the variables.
    pub lod: usize,
    #[allow(missing_docs)]
    pub visible: usize,
    /// The address of a [`Pace`]. It is up to date only while a character is on its way into or out of a crowd.
    pub pace: usize,
    /// The address of the root motion that catching up has extracted and no advance has handed out.
    pub(crate) carried: usize,
    pub(crate) joint_sets: JointSets,
    /// The largest `every`.
    pub(crate) longest: u32,
}

impl Levels {
    /// The last level that begins at or before so many metres.
    #[inline]
    pub fn at(&self, distance: f32) -> usize {
        self.tiers.iter().rposition(|tier| tier.from <= distance && tier.from.is_finite()).unwrap_or(0)
    }

    /// The level that a value of `lod` stands for.
    #[inline]
    pub fn nearest(&self, lod: f32) -> usize {
        (lod as usize).min(self.tiers.len() - 1)
    }

    pub(crate) fn emit(&self, builder: &mut Builder) {
        builder.set_detail(self.joint_sets.clone(), self.tiers.iter().any(|tier| tier.interpolates));
    }

    pub(crate) fn reset(&self, state: &mut [u32]) {
        *view(state, self.pace) = Pace::new();
    }

    /// The pace that a character's state has brought along, and its seed.
    pub fn unpack(&self, state: &[u32]) -> (Pace, u32) {
        let mut pace = read::<Pace>(state, self.pace);
        pace.level = pace.level.min(self.tiers.len() as u32 - 1);
        (pace, read::<Header>(state, 0).seed)
    }
}

impl Compiled {
    /// The levels of detail, if it has any.
    #[inline]
    pub fn levels(&self) -> Option<&Levels> {
        self.layout.levels.as_ref()
    }
}
