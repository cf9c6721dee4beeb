//! How the clips on one clock stand to it: through their offsets and, in a named group, their markers.

use super::clock::Player;
use super::span::{Mode, Position, Span};
use super::walk::{Site, Step, Visit};
use crate::node::NodeId;
use throng_simd::MinMax;

/// What a clip without weight counts for in its clock's means: nothing, unless all are without.
pub(super) const HIDDEN: f64 = 1e-30;
/// What a clip that is hidden twice counts for, beside one that is hidden once.
const HIDDEN_AGAIN: f32 = 1e-9;

/// The weight of a node in the final pose or, where that is 0, what stands in for it in sync.
#[derive(Clone, Copy)]
pub(crate) enum Presence {
    Shown(f32),
    /// The weight that it would have if it showed, as a share of the nearest hidden node that weighs its children.
    Hidden(f32),
}

impl Presence {
    #[inline(always)]
    pub(crate) fn of(visit: &Visit) -> Self {
        if visit.weight == 0.0 { Self::Hidden(1.0) } else { Self::Shown(visit.weight) }
    }

    /// That of a child with a share of the node. At 0, the child is covered by something else.
    #[inline(always)]
    pub(crate) fn times(self, share: f32) -> Self {
        match self {
            Self::Shown(weight) if share == 0.0 => Self::Hidden(weight),
            Self::Shown(weight) => Self::Shown(weight * share),
            Self::Hidden(weight) => Self::Hidden((weight * share.larger(HIDDEN_AGAIN)).larger(1e-20)),
        }
    }

    #[inline(always)]
    pub(crate) fn if_hidden(self) -> Option<f32> {
        if let Self::Hidden(weight) = self { Some(weight) } else { None }
    }
}

/// Maps a sync group's position to a clip's, so that the group's markers, which are evenly spaced, fall on the clip's.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Warp {
    /// The clip's markers in rising laps, from one that is the group's first round to that one again.
    pub laps: Vec<f64>,
    /// The markers in one cycle of the group. The clip may hold several cycles.
    pub per_cycle: usize,
}

impl Warp {
    /// The group's cycles in one lap of the clip.
    fn cycles(&self) -> i64 {
        ((self.laps.len() - 1) / self.per_cycle) as i64
    }

    /// The clip's lap, the marker before `at`, and how far `at` is toward the next.
    fn locate(&self, at: Position) -> (i64, usize, f64) {
        let (lap, cycle) = (at.lap.div_euclid(self.cycles()), at.lap.rem_euclid(self.cycles()) as usize);
        let markers = at.phase * self.per_cycle as f64;
        let marker = (markers as usize).min(self.per_cycle - 1);
        (lap, cycle * self.per_cycle + marker, markers - marker as f64)
    }

    fn apply(&self, at: Position) -> Position {
        let (lap, marker, share) = self.locate(at);
        Position { lap, phase: 0.0 }.plus(self.laps[marker] + (self.laps[marker + 1] - self.laps[marker]) * share)
    }

    fn invert(&self, Position { lap, phase }: Position) -> Position {
        let (lap, phase) = if phase < self.laps[0] { (lap - 1, phase + 1.0) } else { (lap, phase) };
        let marker = self.laps.partition_point(|&marker| marker <= phase).clamp(1, self.laps.len() - 1) - 1;
        let share = (phase - self.laps[marker]) / (self.laps[marker + 1] - self.laps[marker]);
        Position { lap: lap * self.cycles(), phase: 0.0 }.plus((marker as f64 + share) / self.per_cycle as f64)
    }

    /// The laps of the clip that go to a cycle of the group, around `at`.
    fn stretch(&self, at: Position) -> f64 {
        let marker = self.locate(at).1;
        (self.laps[marker + 1] - self.laps[marker]) * self.per_cycle as f64
    }
}

/// How one clip follows its clock.
#[derive(Clone, Copy)]
pub(crate) struct Gearing<'a> {
    mode: Mode,
    /// The clock's laps by which the clip is ahead.
    offset: f64,
    warp: Option<&'a Warp>,
}

impl<'a> Gearing<'a> {
    /// Markers go round, so only a loop follows them.
    pub(crate) fn new(mode: Mode, offset: f32, warp: Option<&'a Warp>) -> Self {
        Self { mode, offset: offset.into(), warp: warp.filter(|_| mode == Mode::Loop) }
    }

    fn shift(&self, at: Position, laps: f64) -> Position {
        match self.mode {
            _ if laps == 0.0 => at,
            Mode::Once => Position { phase: (at.phase + laps).clamp(0.0, 1.0), ..at },
            Mode::Loop | Mode::PingPong => at.plus(laps),
        }
    }

    /// Where the clip is when its clock is `at`.
    fn position(&self, at: Position) -> Position {
        let at = self.shift(at, self.offset);
        self.warp.map_or(at, |warp| warp.apply(at))
    }

    /// What the clip plays while its clock covers `span`.
    pub(crate) fn span(&self, span: Span) -> Span {
        let (from, to) = (self.position(span.from), self.position(span.to));
        Span { from, to, travel: if self.warp.is_some() { to.laps_since(from) } else { span.travel }, ..span }
    }

    /// Where a clock that is `now` must go for the clip to show a phase, within its present lap.
    pub(crate) fn aim(&self, now: Position, phase: f64) -> Position {
        let lap = self.position(now).lap;
        let at = Position { lap, phase: if self.mode == Mode::PingPong && lap & 1 == 1 { 1.0 - phase } else { phase } };
        self.shift(self.warp.map_or(at, |warp| warp.invert(at)), -self.offset)
    }

    /// The clip's laps to one of the clock's, around `at`.
    pub(crate) fn stretch(&self, at: Position) -> f64 {
        self.warp.map_or(1.0, |warp| warp.stretch(self.shift(at, self.offset)))
    }

    /// The same on average.
    fn mean_stretch(&self) -> f64 {
        self.warp.map_or(1.0, |warp| 1.0 / warp.cycles() as f64)
    }
}

impl<'a> Step<'a> {
    /// Calls `play` with the visit to a part that has `weight` of a node. Its clips keep their pace while it is hidden.
    #[inline(always)]
    pub(crate) fn play_part(&mut self, visit: &Visit, weight: f32, play: impl FnOnce(&mut Self, Visit)) {
        let first = self.work.players.len();
        play(self, visit.times(weight));
        self.keep_pace(first, Presence::of(visit).times(weight));
    }

    /// Visits a child that has `weight` of a blend.
    #[inline(always)]
    pub(crate) fn visit_blended(&mut self, child: NodeId, visit: &Visit, weight: f32) {
        self.play_part(
            visit,
            weight,
            #[inline(always)]
            |step, visit| step.visit(child, &visit),
        );
    }

    /// Has the players from `first` on, if they are hidden, keep the pace that they would have if they showed.
    #[inline(always)]
    pub(crate) fn keep_pace(&mut self, first: usize, presence: Presence) {
        if let Presence::Hidden(factor) = presence {
            self.weigh_hidden(first, factor);
        }
    }

    #[cold]
    fn weigh_hidden(&mut self, first: usize, factor: f32) {
        for index in first..self.work.players.len() {
            let player = &mut self.work.players[index];
            player.hidden_weight = (player.hidden_weight * factor).larger(1e-30);
            let clock = player.clock;
            if self.work.players.get(index + 1).is_none_or(|next| next.clock != clock) {
                self.sum_again(clock);
            }
        }
    }

    /// Makes a clock's sums anew, since correcting them would lose the small weights to rounding.
    fn sum_again(&mut self, index: u32) {
        // A member that shows outweighs all that are hidden.
        let Some(clock) = self.work.clocks.get_mut(index as usize).filter(|clock| clock.weights < 1e-15) else {
            return;
        };
        let mut heaviest = 0.0;
        (clock.weights, clock.seconds, clock.rates) = (0.0, 0.0, 0.0);
        for (own, player) in self.work.players.iter().enumerate().filter(|(_, player)| player.clock == index) {
            let (seconds, weight) = (player.lap_seconds(self.graph), player.pace_weight());
            clock.add_member(weight, seconds, player.rate);
            if weight > heaviest {
                (clock.leader, heaviest) = (own, weight);
            }
        }
    }

    /// How a player follows its clock. A clock ends, loops or turns as its heaviest member does.
    pub(crate) fn gearing(&self, player: &Player) -> Gearing<'a> {
        let (graph, clock) = (self.graph, &self.work.clocks[player.clock as usize]);
        let group = clock.group.filter(|_| player.range == [0.0, 1.0]);
        let warp = group.and_then(|group| graph.library[player.clip as usize].warp(group));
        Gearing::new(self.work.players[clock.leader].mode, player.offset, warp)
    }

    /// A named group's speed as the step ends, and the laps that it covers in `dt` seconds.
    pub(super) fn group_travel(&mut self, clock: usize, group: u16, from: Position, dt: f64) -> (f64, f64) {
        const MAX_TRIES: usize = 64;
        let settings = &self.graph.groups[usize::from(group)];
        let rate = f64::from(self.scalar(settings.rate, Site::GLOBAL));
        // A weighted sum over the members that set the pace, each given with its seconds.
        let sum = |term: &dyn Fn(&Player, f64) -> f64| {
            let part = |(index, player): (usize, &Player)| {
                let seconds = player.lap_seconds(self.graph);
                let counts = !settings.leader_sets_pace || index == self.work.clocks[clock].leader;
                (player.clock as usize == clock && counts && seconds > 0.0)
                    .then(|| player.pace_weight() * term(player, seconds))
            };
            self.work.players.iter().enumerate().filter_map(part).fold(0.0, |sum, part| sum + part)
        };
        let rate = rate * sum(&|player, _| player.rate.into());
        if rate == 0.0 {
            return (0.0, 0.0);
        }
        let speed = rate / sum(&|player, seconds| seconds * self.gearing(player).mean_stretch());
        if settings.markers.is_empty() {
            return (speed, speed * dt);
        }

        // The seconds that so many laps take rise in straight lines that bend at markers. Newton's method finds where
        // they reach `dt` as soon as it is on the right line, and halving keeps it from going round in circles.
        let takes = |laps: f64| {
            sum(&|player, seconds| {
                let gearing = self.gearing(player);
                seconds * gearing.position(from.plus(laps)).laps_since(gearing.position(from))
            })
        };
        let slope = |laps: f64| sum(&|player, seconds| seconds * self.gearing(player).stretch(from.plus(laps)));
        let (mut travel, mut short, mut long) = (speed * dt, 0.0, f64::INFINITY.copysign(rate));
        for _ in 0..MAX_TRIES {
            let excess = (takes(travel) - rate * dt) / slope(travel);
            if excess.abs() <= 1e-13 * (1.0 + travel.abs()) {
                break;
            }
            *(if excess * rate > 0.0 { &mut long } else { &mut short }) = travel;
            let next = travel - excess;
            travel = if short.smaller(long) < next && next < short.larger(long) { next } else { (short + long) / 2.0 };
        }
        (rate / slope(travel), travel)
    }
}
