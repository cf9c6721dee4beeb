//! A clip at one moment.

use super::row::{Row, Shape, Source};
use crate::bake::{BakedClip, Phase};
use crate::program::tape::Term;
use throng_simd::{Lanes, Quat};

/// The two frames around a moment of a clip.
pub(crate) struct Sample<'a, L> {
    before: Row<'a, L>,
    after: Row<'a, L>,
    fraction: L,
}

impl<'a, L: Lanes> Sample<'a, L> {
    #[inline(always)]
    pub(crate) fn new(clips: &'a [BakedClip], term: &Term, shape: Shape) -> Self {
        let ([before, after], fraction) = clips[term.clip as usize].rows_around(Phase(term.phase), shape.lines);
        Self { before: shape.read(before), after: shape.read(after), fraction: L::splat(fraction) }
    }
}

impl<L: Lanes> Source<L> for Sample<'_, L> {
    /// Neighbouring frames were given like signs when they were baked.
    #[inline(always)]
    fn rotation(&self, group: usize) -> Quat<L> {
        self.before.rotation(group).lerp(self.after.rotation(group), self.fraction)
    }

    #[inline(always)]
    fn value(&self, group: usize) -> L {
        self.before.value(group).lerp(self.after.value(group), self.fraction)
    }
}
