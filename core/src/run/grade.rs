//! How finely each character is posed, and batches of those that are posed alike.
//!
//! A batch never mixes joint sets, so a character's bits do not depend on its neighbours' levels.

use super::batch::Member;
use throng_simd::{LINE, Line};

/// The most characters that can be sorted into batches at once.
pub(super) const MOST: usize = u128::BITS as usize;

/// Where a character's pose comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Posing {
    /// It gets none, and its outputs are left alone.
    Skip,
    /// Its tape.
    #[default]
    Tape,
    /// Its tape, which has run before. Its memory stays as it is, so nothing depends on how often that is done.
    Repeat,
    /// Between the pose that it shows and a new one from its tape.
    Aim,
    /// Between the two poses that it has.
    Between,
}

/// How one character is posed.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs)]
pub struct Grade {
    pub posing: Posing,
    pub joint_set: u8,
    /// The seconds by which its state is ahead of the moment to show.
    pub lead: f32,
}

/// Says how characters are posed.
pub trait Grades: Sync {
    /// For the character with this index.
    fn of(&self, character: usize) -> Grade;
}

/// Characters that are posed alike. In one that aims nothing is written, and they come again in one that is between.
pub(super) struct Batch {
    pub posing: Posing,
    pub joint_set: u8,
    offsets: [u8; LINE],
    pub count: usize,
}

impl Batch {
    /// Where they are among those that were sorted.
    #[inline(always)]
    pub(super) fn offsets(&self) -> impl Iterator<Item = usize> {
        self.offsets[..self.count].iter().map(|&offset| offset.into())
    }
}

/// Copies a batch's pose memory to `backup` or, with `BACK`, the other way.
pub(super) fn back_up<const BACK: bool>(members: &mut [Member], backup: &mut [Line]) {
    for (lane, Member { memory, .. }) in members.iter_mut().enumerate() {
        let copy = &mut backup[lane * memory.len()..][..memory.len()];
        if BACK { memory.copy_from_slice(copy) } else { copy.copy_from_slice(memory) }
    }
}

/// Hands out batches. Sets of characters are a bit each.
pub(super) struct Batches {
    /// What is left of those that are like the last batch, and what they share.
    alike: u128,
    kind: (Posing, u8),
    /// Those still to be aimed, and those still to be written.
    rounds: [u128; 2],
    kinds: Option<[(Posing, u8); MOST]>,
}

impl Batches {
    /// Of 1 to [`MOST`] characters at full detail.
    #[inline(always)]
    pub(super) fn plain(count: usize) -> Self {
        Self { alike: u128::MAX >> (MOST - count), kind: (Posing::Tape, 0), rounds: [0; 2], kinds: None }
    }

    /// Of up to [`MOST`] characters with these grades.
    pub(super) fn graded(grades: impl Iterator<Item = Grade>) -> Self {
        let (mut kinds, mut rounds) = ([(Posing::Skip, 0); MOST], [0; 2]);
        for (offset, Grade { posing, joint_set, .. }) in grades.enumerate() {
            kinds[offset] = (if posing == Posing::Aim { Posing::Between } else { posing }, joint_set);
            rounds[0] |= u128::from(posing == Posing::Aim) << offset;
            rounds[1] |= u128::from(posing != Posing::Skip) << offset;
        }
        Self { alike: 0, kind: (Posing::Skip, 0), rounds, kinds: Some(kinds) }
    }

    /// The next batch, of `width` characters at most.
    #[inline(always)]
    pub(super) fn next(&mut self, width: usize) -> Option<Batch> {
        if self.alike == 0 {
            self.kinds.as_ref()?;
            self.next_kind()?;
        }
        let mut batch = Batch { posing: self.kind.0, joint_set: self.kind.1, offsets: [0; LINE], count: 0 };
        while batch.count < width && self.alike != 0 {
            batch.offsets[batch.count] = self.alike.trailing_zeros() as u8;
            (batch.count, self.alike) = (batch.count + 1, self.alike & (self.alike - 1));
        }
        Some(batch)
    }

    fn next_kind(&mut self) -> Option<()> {
        let (round, kinds) = (self.rounds.iter().position(|&left| left != 0)?, self.kinds.as_ref()?);
        let left = &mut self.rounds[round];
        let kind = kinds[left.trailing_zeros() as usize];
        self.alike = *left & kinds.iter().rev().fold(0, |bits, &own| bits << 1 | u128::from(own == kind));
        *left &= !self.alike;
        self.kind = (if round == 0 { Posing::Aim } else { kind.0 }, kind.1);
        Some(())
    }
}
