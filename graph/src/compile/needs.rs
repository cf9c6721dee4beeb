//! Bounds on what one step can take, by which the tape and the workspace are sized.

use std::ops::Add;
use throng_core::program::tape::Term;

/// The most that a node can need in one step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    /// Words of the tape, beside those of the fold that it is in.
    pub tape: usize,
    /// The clips and the finished poses that it adds to that fold.
    pub clips: usize,
    pub poses: usize,
    pub visits: usize,
}

impl Needs {
    /// Of a node that plays so many clips.
    pub(crate) fn clips(clips: usize) -> Self {
        Self { clips, visits: clips, ..Self::default() }
    }

    /// Of an instruction with so many operands.
    pub(crate) fn entry(operands: usize) -> Self {
        Self { tape: 1 + operands, ..Self::default() }
    }

    /// Once its clips are on the tape, as one list.
    pub(crate) fn with_clips_written(self) -> Self {
        Self { tape: self.tape + self.clips * Term::WORDS, clips: 0, ..self }
    }

    /// Of any `count` of these together.
    pub(crate) fn of_any(all: &[Self], count: usize) -> Self {
        let largest = |field: fn(&Self) -> usize| {
            let mut values: Vec<usize> = all.iter().map(field).collect();
            values.sort_unstable();
            values.into_iter().rev().take(count).sum()
        };
        Self {
            tape: largest(|n| n.tape),
            clips: largest(|n| n.clips),
            poses: largest(|n| n.poses),
            visits: largest(|n| n.visits),
        }
    }
}

impl Add for Needs {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (tape, visits) = (self.tape + other.tape, self.visits + other.visits);
        Self { tape, clips: self.clips + other.clips, poses: self.poses + other.poses, visits }
    }
}
