//! The stretch of a clip that one step plays.

use throng_simd::MinMax;

/// What happens at a clip's end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    #[default]
    Once,
    Loop,
    /// It plays backward on odd laps.
    PingPong,
}

/// Whole laps and a fraction are kept apart, so that the fraction is as precise after days as at the start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Position {
    pub lap: i64,
    /// In `0..=1`. A loop is seldom at 1, since it wraps there.
    pub phase: f64,
}

impl Position {
    /// So many laps further on, wrapping.
    #[inline(always)]
    pub(crate) fn plus(self, laps: f64) -> Self {
        let phase = self.phase + laps;
        if (0.0..1.0).contains(&phase) {
            return Self { lap: self.lap, phase };
        }
        // Not `floor`, which is a call to a library on processors without SSE4.1.
        let phase = phase.clamp(-1e15, 1e15);
        let whole = phase as i64 - i64::from(phase < (phase as i64) as f64);
        Self { lap: self.lap.wrapping_add(whole), phase: (phase - whole as f64).smaller(1.0_f64.next_down()) }
    }

    /// The same, except that within `slack` of the end of a lap it stops on that end, and does not begin the next.
    pub(crate) fn plus_or_to_end(self, laps: f64, slack: f64) -> Self {
        let (to, nearest) = (self.plus(laps), Self { phase: 0.0, ..self.plus(laps + 0.5) });
        if to.laps_since(nearest).abs() > slack || nearest.laps_since(self) * laps <= 0.0 {
            to
        } else if laps > 0.0 {
            Self { lap: nearest.lap.wrapping_sub(1), phase: 1.0 }
        } else {
            nearest
        }
    }

    pub(crate) fn laps_since(self, earlier: Self) -> f64 {
        self.lap.wrapping_sub(earlier.lap) as f64 + (self.phase - earlier.phase)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub from: Position,
    pub to: Position,
    /// The laps that the step would cover if the clip had no end. Negative in reverse.
    pub travel: f64,
    pub mode: Mode,
    /// Nothing has been played before, so the first moment counts as passed.
    pub first: bool,
    /// The phases of the clip that 0 and 1 of a lap stand for.
    pub range: [f32; 2],
}

/// A part of a span that does not wrap or turn, in phases of the clip.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    pub from: f64,
    pub to: f64,
    pub forward: bool,
    /// Whether `from` is passed in this leg, rather than at the end of the one before.
    pub includes_start: bool,
}

impl Leg {
    /// Whether it comes to a phase after its start.
    pub(crate) fn reaches(&self, phase: f64) -> bool {
        if self.forward { self.from < phase && phase <= self.to } else { self.to <= phase && phase < self.from }
    }

    /// Whether it starts in a range of phases, other than at the edge by which it leaves.
    pub(crate) fn starts_within(&self, low: f64, high: f64) -> bool {
        (low..=high).contains(&self.from) && self.from != if self.forward { high } else { low }
    }
}

impl Span {
    /// What is played between two shares of the step.
    pub(crate) fn part(&self, from: f64, to: f64) -> Self {
        let at = |share: f64| match self.mode {
            _ if share == 0.0 => self.from,
            _ if share == 1.0 => self.to,
            Mode::Once => Position { phase: (self.from.phase + self.travel * share).clamp(0.0, 1.0), ..self.from },
            Mode::Loop | Mode::PingPong => self.from.plus(self.travel * share),
        };
        Self { from: at(from), to: at(to), travel: self.travel * (to - from), ..*self }
    }

    /// The phase of the clip at a position.
    #[inline(always)]
    pub(crate) fn phase_at(&self, Position { lap, phase }: Position) -> f64 {
        let phase = if self.mode == Mode::PingPong && lap & 1 == 1 { 1.0 - phase } else { phase };
        let [start, end] = self.range.map(f64::from);
        start + (end - start) * phase
    }

    /// How many times it wraps or turns.
    pub(crate) fn wraps(&self) -> u64 {
        self.to.lap.wrapping_sub(self.from.lap).unsigned_abs()
    }

    /// One of its `wraps() + 1` legs.
    pub(crate) fn leg(&self, index: u64) -> Leg {
        let onward = self.travel >= 0.0;
        let (entry, exit, turn) = if onward { (0.0, 1.0, 1) } else { (1.0, 0.0, -1) };
        let lap = self.from.lap.wrapping_add(turn * index as i64);
        let from = if index == 0 { self.from.phase } else { entry };
        let to = if index == self.wraps() { self.to.phase } else { exit };
        Leg {
            from: self.phase_at(Position { lap, phase: from }),
            to: self.phase_at(Position { lap, phase: to }),
            forward: onward != (self.mode == Mode::PingPong && lap & 1 == 1),
            includes_start: if index == 0 { self.first } else { self.mode == Mode::Loop },
        }
    }
}
