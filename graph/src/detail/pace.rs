//! When a character is stepped, and by how much.
//!
//! Every advance adds its seconds to what the character is *owed*, and a step pays that. So no time is lost, whatever
//! the levels were meanwhile. A level that *leads* pays ahead, up to the character's next turn. What that step gives
//! is then handed out at the pace of real time, so neither entering nor leaving the level stalls or hurries anything.

use super::{Levels, Tier};
use crate::decide::walk::INSTANT;
use crate::persist::{Shape, record};
use crate::words::Wide;
use bytemuck::{Pod, Zeroable};
use std::hint::select_unpredictable;
use throng_simd::MinMax;

/// A frame is expected to take this many seconds at most, so that one hitch sends no one far ahead.
const LONGEST_FRAME: f32 = 1.0 / 15.0;
/// Seconds: more than any level leads by, the longest step, and the most that can be owed.
const MAX_LEAD: f64 = 64.0;
const MAX_STEP: f64 = 4e7;
const MAX_OWED: f64 = 1e15;

/// Where a character stands with time. A crowd keeps these side by side, and reads no state to learn who is due.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Pace {
    /// Seconds. Negative while it is ahead.
    owed: Wide,
    /// The seconds that the root motion in its state covers, and the shares of that which the last advance handed out.
    span: f32,
    pub(super) from: f32,
    pub(super) to: f32,
    /// The advances since it was spawned, and since its last step.
    frames: u32,
    waited: u32,
    /// That of its last step.
    pub level: u32,
    /// Multiplies its claim on a budget.
    pub importance: f32,
    flags: u32,
}

/// One step.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Stride {
    /// Its length.
    pub(super) seconds: f32,
    /// The seconds from its start to that of the advance that takes it.
    pub(super) late: f32,
    /// The share of the last step's root motion that has been handed out.
    pub(super) handed: f32,
}

impl Pace {
    /// The next advance steps it, whatever its level and the budget.
    pub const WOKEN: u32 = 1;
    /// A budget made it miss its turn.
    pub const LATE: u32 = 2;
    /// The last advance stepped it.
    pub const STEPPED: u32 = 4;
    /// It has not been evaluated since its last step.
    pub const UNPOSED: u32 = 8;
    /// Its last step was at a level that interpolates, so the next has a pose to set out from.
    const ANCHORED: u32 = 16;
    /// The lowest and the highest importance. Their ratio bounds how long a budget can keep anyone waiting.
    pub const IMPORTANCES: [f32; 2] = [1e-3, 1e3];

    pub(super) fn new() -> Self {
        Self { from: 1.0, to: 1.0, importance: 1.0, flags: Self::WOKEN | Self::UNPOSED, ..Self::zeroed() }
    }

    pub(crate) fn shape() -> Shape {
        record!(Pace {
            owed: Shape::Wide(-MAX_LEAD, MAX_OWED),
            span: Shape::SECONDS,
            from: Shape::Float(0.0, 1.0),
            to: Shape::Float(0.0, 1.0),
            frames: Shape::Count,
            waited: Shape::Count,
            level: Shape::Count,
            importance: Shape::Float(Self::IMPORTANCES[0], Self::IMPORTANCES[1]),
            flags: Shape::Flags(&["woken", "late", "stepped", "unposed", "anchored"]),
        })
    }

    /// Whether it has any of these flags.
    #[inline]
    pub fn is(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    /// Raises or lowers some flags.
    #[inline]
    pub fn set(&mut self, flags: u32, on: bool) {
        self.flags = if on { self.flags | flags } else { self.flags & !flags };
    }

    /// The seconds by which its state is behind the crowd's time. Negative if it is ahead.
    #[inline]
    pub fn behind(&self) -> f32 {
        let owed = self.owed.get() as f32;
        if owed.abs() > INSTANT { owed } else { 0.0 }
    }

    /// Whether the last advance brought it any nearer to where its last step ends.
    #[inline]
    pub fn has_moved(&self) -> bool {
        self.to > self.from
    }

    /// Counts an advance. Returns whether the character is due in it, at this level.
    #[inline(always)]
    pub fn wait(&mut self, dt: f32, levels: &Levels, level: usize, seed: u32) -> bool {
        let tier = &levels.tiers[level];
        self.owed = Wide::new((self.owed.get() + f64::from(dt)).smaller(MAX_OWED));
        (self.frames, self.waited) = (self.frames.wrapping_add(1), self.waited.saturating_add(1));
        (self.from, self.flags) = (self.to, self.flags & !Self::STEPPED);
        if self.to < 1.0 {
            self.to = self.reached().larger(self.from);
        }
        // One whose level keeps changing might otherwise miss the turns of them all.
        let has_turn = (self.until_turn(tier, seed) == tier.every) | (self.waited >= levels.longest);
        // No short circuits: neighbours have unlike levels and turns, so each would be a branch to mispredict.
        let on_turn = (self.behind() >= 0.0) & (has_turn | self.is(Self::LATE));
        select_unpredictable(tier.leads, self.behind() > 0.0, on_turn) | self.is(Self::WOKEN)
    }

    /// How strong a claim on a budget it has. That grows without bound while it waits.
    #[inline]
    pub fn claim(&self, tier: &Tier) -> f32 {
        self.importance * self.waited as f32 / tier.every as f32
    }

    /// Plans its step in the advance that [`Pace::wait`] has just counted.
    #[inline]
    pub fn step(&mut self, dt: f32, levels: &Levels, level: usize, seed: u32) -> Stride {
        let (tier, before) = (&levels.tiers[level], self.owed.get() - f64::from(dt));
        let ahead = if tier.leads && (!tier.interpolates || self.is(Self::ANCHORED)) {
            // One that an uneven frame has made due a little early passes over its turn.
            let frames = self.until_turn(tier, seed);
            (if 2 * frames <= tier.every { frames + tier.every } else { frames }) - 1
        } else {
            0
        };
        let seconds = self.pay(f64::from(ahead) * f64::from(dt.smaller(LONGEST_FRAME)));
        let stride = Stride { seconds, late: before as f32, handed: self.from };
        self.span = seconds + (-before as f32).larger(0.0);
        (self.from, self.to, self.waited) = (0.0, self.reached(), 0);
        // One that is woken while it is ahead stays at the level that sent it ahead until time has caught up.
        if tier.leads || self.behind() >= 0.0 {
            self.level = level as u32;
        }
        self.flags = Self::STEPPED | Self::UNPOSED;
        self.set(Self::ANCHORED, levels.tiers[self.level as usize].interpolates);
        stride
    }

    /// The seconds of a step between two advances that pays what it is owed, if it is owed any.
    pub fn catch_up(&mut self) -> Option<f32> {
        (self.behind() > 0.0).then(|| {
            self.set(Self::UNPOSED, true);
            self.pay(0.0)
        })
    }

    /// What rounding to an `f32` leaves over stays owed.
    #[inline]
    fn pay(&mut self, ahead: f64) -> f32 {
        let seconds = (self.owed.get() + ahead).smaller(MAX_STEP) as f32;
        let seconds = if seconds < f32::MIN_POSITIVE { 0.0 } else { seconds };
        self.owed = Wide::new(self.owed.get() - f64::from(seconds));
        seconds
    }

    /// The share of its last step that time has caught up with.
    #[inline]
    fn reached(&self) -> f32 {
        let lead = -self.behind();
        if lead > 0.0 { 1.0 - lead / self.span.larger(lead) } else { 1.0 }
    }

    /// The advances until its next turn: from 1 to `every`, which it is at a turn.
    ///
    /// Multiples of the golden ratio fall evenly, so turns do for consecutive seeds, and for every n-th of them too.
    #[inline]
    fn until_turn(&self, tier: &Tier, seed: u32) -> u32 {
        let offset = (u64::from(seed.wrapping_mul(0x9e37_79b9)) * u64::from(tier.every)) >> 32;
        tier.every - self.frames.wrapping_add(offset as u32) % tier.every
    }
}
