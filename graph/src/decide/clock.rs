//! Clocks, and the clips that follow them.
//!
//! Every playing clip follows a clock. A clip alone has its own; the clips of a blend space or a sync group share
//! one, whose cycle is the weighted mean of theirs. A clock therefore advances once, after the walk.

use super::probe::ProbeId;
use super::span::{Mode, Position, Span};
use super::sync::HIDDEN;
use super::walk::{INSTANT, Step, Visit};
use crate::Compiled;
use crate::expr::Operand;
use crate::node::NodeId;
use crate::words::{Wide, view, words};
use bytemuck::{Pod, Zeroable};
use throng_core::bake::Phase;
use throng_core::program::tape::Term;
use throng_simd::MinMax;

/// The laps by which rounding may make a step miss the moment at which it was to end.
pub(super) const ROUNDING: f64 = 2e-6;

/// A clock in a character's state.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ClockState {
    pub phase: Wide,
    pub lap: i32,
    pub flags: u32,
}

impl ClockState {
    /// It has been given its first phase.
    pub(crate) const STARTED: u32 = 1;
    /// Time has passed since, so that an event at the first phase has fired.
    pub(crate) const MOVED: u32 = 2;
    /// The host has stopped it.
    pub(crate) const STOPPED: u32 = 4;
    /// It came to its first phase by a seek while it played, rather than by starting anew.
    pub(crate) const SOUGHT: u32 = 8;

    #[inline(always)]
    pub(crate) fn is_started(&self) -> bool {
        self.flags & Self::STARTED != 0
    }

    pub(crate) fn start(&mut self, phase: f64) {
        *self =
            Self { phase: Wide::new(phase.clamp(0.0, 1.0)), lap: 0, flags: self.flags & Self::STOPPED | Self::STARTED };
    }

    pub(crate) fn position(&self) -> Position {
        Position { lap: self.lap.into(), phase: self.phase.get() }
    }

    /// Jumps to a position. An event right there fires with the next step.
    pub(crate) fn seek(&mut self, to: Position) {
        let sought = if self.flags & (Self::MOVED | Self::SOUGHT) == 0 { 0 } else { Self::SOUGHT };
        self.start(to.phase);
        (self.lap, self.flags) = (to.lap as i32, self.flags | sought);
    }

    /// Whether it has started and moved, and has no other flag but perhaps that it was sought.
    #[inline(always)]
    pub(super) fn is_under_way(&self) -> bool {
        self.flags | Self::SOUGHT == Self::STARTED | Self::MOVED | Self::SOUGHT
    }
}

/// Where a clip's clock is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ClockPlace {
    /// Within the clip's frame, or for a named group within the whole state.
    pub address: u32,
    /// An index into the graph's named groups.
    pub group: Option<u16>,
}

impl ClockPlace {
    #[inline(always)]
    pub(crate) fn address(self, visit: &Visit) -> usize {
        (self.address + if self.group.is_some() { 0 } else { visit.frame }) as usize
    }
}

/// A named sync group. Its clock is followed by a stamp.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Group {
    pub name: String,
    pub address: usize,
    pub markers: Vec<String>,
    pub leader_sets_pace: bool,
    pub all_events: bool,
    pub rate: Operand,
}

impl Group {
    pub(crate) const WORDS: usize = words::<ClockState>() + 1;
}

/// A clock that has members in this step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub address: u32,
    pub group: Option<u16>,
    /// Sums over the members that have a length: of weights, and of weights times seconds and times rates.
    pub weights: f64,
    pub seconds: f64,
    pub rates: f64,
    /// The heaviest member.
    pub leader: usize,
    pub leader_weight: f32,
    /// A state may be left without a fade as its lap ends.
    pub halts: bool,
    /// Laps to cover beside those that time brings.
    pub skip: f64,
    /// Laps a second, and what the step covered, once the clock has ticked.
    pub speed: f64,
    pub span: Span,
}

impl Clock {
    #[inline(always)]
    pub(super) fn add_member(&mut self, weight: f64, seconds: f64, rate: f32) {
        // A still pose has no cycle to add to the mean.
        let weight = if seconds > 0.0 { weight } else { 0.0 };
        self.weights += weight;
        self.seconds += weight * seconds;
        self.rates += weight * f64::from(rate);
    }
}

/// A clip that plays in this step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Player {
    /// An index into the graph's library.
    pub clip: u32,
    pub node: NodeId,
    /// An index into the step's clocks, or `NO_CLOCK` for a clip that stands at the phase `offset`.
    pub clock: u32,
    /// The laps by which it is ahead of its clock.
    pub offset: f32,
    pub range: [f32; 2],
    pub mode: Mode,
    pub rate: f32,
    /// The weight from which it fires its events.
    pub event_weight: f32,
    /// Whether the host hears of its start and end.
    pub notifies: bool,
    pub probe: ProbeId,
    pub share: f32,
    pub weight: f32,
    pub root: f32,
    pub mirrored: f32,
    /// Stands in for a `weight` of 0: the weight that it would have if it showed.
    pub hidden_weight: f32,
    /// The address of its phase on the tape, or 0 if it is not sampled.
    pub tape: u32,
}

impl Player {
    pub(crate) const NO_CLOCK: u32 = u32::MAX;

    /// A clip that stands at its start, and fires no events.
    #[inline(always)]
    pub(crate) fn new(clip: u32, node: NodeId, visit: &Visit) -> Self {
        let Visit { share, weight, root, mirrored, rate, probe, .. } = *visit;
        let (clock, offset, range, mode) = (Self::NO_CLOCK, 0.0, [0.0, 1.0], Mode::Once);
        let (event_weight, notifies, tape) = (f32::MAX, false, 0);
        Self {
            clip,
            node,
            clock,
            offset,
            range,
            mode,
            rate,
            event_weight,
            notifies,
            probe,
            share,
            weight,
            root,
            mirrored,
            hidden_weight: 1.0,
            tape,
        }
    }

    /// Its weight in its clock's means.
    #[inline(always)]
    pub(super) fn pace_weight(&self) -> f64 {
        f64::from(self.weight) + HIDDEN * f64::from(self.hidden_weight)
    }

    /// The seconds of its clip that go to a lap.
    #[inline(always)]
    pub(super) fn lap_seconds(&self, graph: &Compiled) -> f64 {
        graph.library[self.clip as usize].duration * f64::from(self.range[1] - self.range[0])
    }
}

impl Step<'_> {
    /// The state of a clock. A named group that had no member in the step before is not started.
    #[inline(always)]
    pub(crate) fn clock_state(&mut self, place: ClockPlace, visit: &Visit) -> &mut ClockState {
        let address = place.address(visit);
        if place.group.is_some() && !self.was_active(address + words::<ClockState>()) {
            *view(self.state, address) = ClockState::zeroed();
        }
        view(self.state, address)
    }

    /// The index among this step's clocks of the one at `address`.
    #[inline(always)]
    pub(crate) fn clock(&mut self, address: usize, group: Option<u16>) -> u32 {
        let (clocks, address) = (&mut self.work.clocks, address as u32);
        clocks.iter().rposition(|clock| clock.address == address).unwrap_or_else(|| {
            let (leader, leader_weight, halts, span) = (0, -1.0, false, Span::default());
            let [weights, seconds, rates, skip, speed] = [0.0; 5];
            clocks.push(Clock {
                address,
                group,
                weights,
                seconds,
                rates,
                leader,
                leader_weight,
                halts,
                skip,
                speed,
                span,
            });
            clocks.len() - 1
        }) as u32
    }

    /// Lists a clip as playing and, if it has a share, puts it on the tape. The tick fills in its phase.
    #[inline(always)]
    pub(crate) fn play(&mut self, mut player: Player) {
        if player.share > 0.0 {
            player.tape = (self.pen + Term::PHASE) as u32;
            self.write_term(Term { clip: player.clip, phase: 0, weight: player.share });
        }
        let halts = player.probe != ProbeId::NONE && self.work.offer_next_player(player.probe, player.weight);
        if let Some(clock) = self.work.clocks.get_mut(player.clock as usize) {
            clock.halts |= halts;
            clock.add_member(player.pace_weight(), player.lap_seconds(self.graph), player.rate);
            let leads = player.weight > clock.leader_weight;
            clock.leader = if leads { self.work.players.len() } else { clock.leader };
            clock.leader_weight = if leads { player.weight } else { clock.leader_weight };
        }
        self.work.players.push(player);
    }

    /// Advances every clock, then tells the tape, the events and the root motion what each clip played.
    #[inline(never)]
    pub(super) fn tick(&mut self) {
        for index in 0..self.work.clocks.len() {
            self.advance_clock(index);
        }
        for index in 0..self.work.players.len() {
            let span = self.span_of(index);
            let player = &self.work.players[index];
            if player.tape != 0 {
                self.state[player.tape as usize] = Phase::new(span.phase_at(span.to)).0;
            }
        }
        if self.graph.has_clip_events {
            (0..self.work.players.len()).for_each(|index| self.fire_if_heard(index));
        }
        if let Some(address) = self.graph.layout.root_motion {
            self.gather_root_motion(address);
        }
    }

    #[inline(always)]
    fn advance_clock(&mut self, index: usize) {
        let clock = &self.work.clocks[index];
        let (address, mode) = (clock.address as usize, self.work.players[clock.leader].mode);
        let before = *view::<ClockState>(self.state, address);
        let from = before.position();
        let dt = if before.flags & ClockState::STOPPED == 0 { self.dt } else { 0.0 };
        let (has_length, skip) = (clock.weights > 0.0, clock.skip);
        let halts = clock.halts && clock.group.is_none() && mode == Mode::Loop;
        let (speed, travel) = match clock.group {
            _ if !has_length => (0.0, 0.0),
            None => (clock.rates / clock.seconds, clock.rates / clock.seconds * dt),
            Some(group) => self.group_travel(index, group, from, dt),
        };
        // A clip of no length is over as soon as any time passes.
        let travel = if has_length || mode != Mode::Once { travel + skip } else { f64::from(dt > 0.0) };
        let to = if mode == Mode::Once {
            let slack = if travel == 0.0 { 0.0 } else { speed * f64::from(INSTANT) };
            let near_end = !(0.0..=1.0).contains(&(from.phase + travel + slack));
            Position {
                lap: from.lap,
                phase: (from.phase + travel + if near_end { slack } else { 0.0 }).clamp(0.0, 1.0),
            }
        } else if travel == 0.0 {
            from
        } else if halts {
            from.plus_or_to_end(travel, speed.abs() * f64::from(INSTANT) + ROUNDING * travel.abs().larger(1.0))
        } else {
            from.plus(travel)
        };
        let moved = if travel == 0.0 { 0 } else { ClockState::MOVED };
        *view(self.state, address) =
            ClockState { phase: Wide::new(to.phase), lap: to.lap as i32, flags: before.flags | moved };
        let clock = &mut self.work.clocks[index];
        clock.speed = if before.flags & ClockState::STOPPED == 0 { speed } else { 0.0 };
        clock.span = Span { from, to, travel, mode, first: before.flags & ClockState::MOVED == 0, range: [0.0, 1.0] };
    }

    /// What a player played in this step.
    #[inline(always)]
    pub(crate) fn span_of(&self, player: usize) -> Span {
        let player = &self.work.players[player];
        let Some(clock) = self.work.clocks.get(player.clock as usize) else {
            let at = Position { lap: 0, phase: player.offset.into() };
            return Span { from: at, to: at, range: player.range, ..Span::default() };
        };
        let span = Span { range: player.range, ..clock.span };
        if player.offset == 0.0 && clock.group.is_none() {
            return span;
        }
        self.gearing(player).span(span)
    }
}
