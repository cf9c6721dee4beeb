//! Events: finding those that a step passes, and seeing that each that begins also ends.

use super::Workspace;
use super::clock::{ClockState, Player};
use super::playable::{Mark, MarkKind};
use super::span::{Mode, Span};
use super::state::List;
use super::walk::{NEGLIGIBLE, Step};
use crate::node::NodeId;
use crate::words::{read, view, words};
use crate::{Compiled, NameId};
use bytemuck::{Pod, Zeroable};
use throng_simd::MinMax;

/// A graph's `max_events` by default, and at most. Sorting an advance's events may take time as its square.
pub(crate) const DEFAULT_EVENTS: usize = 256;
pub(crate) const MAX_EVENTS: usize = 1 << 14;
/// The most ranged events, and clips that notify, that one character can have open.
pub(crate) const MAX_OPEN: usize = 16;

/// What an event reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// A clip passed one of its point events.
    Point,
    /// A clip entered one of its ranged events.
    RangeBegin,
    /// A ranged event is over, whether its clip left it or was itself left.
    RangeEnd,
    /// A clip with `notify` began to play. The name is the clip's.
    Started,
    /// A slot's action, or a clip with `notify`, reached its end. The name is the clip's.
    Finished,
    /// A slot's action, or a clip with `notify`, was cut short. The name is the clip's.
    Interrupted,
    /// A state machine entered a state. The name is the state's.
    Entered,
    /// A state machine left a state. The name is the state's.
    Exited,
    /// The condition of an `emit` became true.
    Emitted,
    /// The character had too many events, and some were dropped.
    Overflow,
}

impl EventKind {
    /// In the order of their numbers.
    #[doc(hidden)]
    pub const ALL: [Self; 10] = {
        use EventKind::*;
        [Point, RangeBegin, RangeEnd, Started, Finished, Interrupted, Entered, Exited, Emitted, Overflow]
    };

    /// In lower case, as the command line prints it.
    pub fn name(self) -> &'static str {
        [
            "point",
            "range_begin",
            "range_end",
            "started",
            "finished",
            "interrupted",
            "entered",
            "exited",
            "emitted",
            "overflow",
        ][self as usize]
    }
}

/// An event of one character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct EventRecord {
    pub kind: EventKind,
    pub name: NameId,
    pub node: Option<NodeId>,
    pub weight: f32,
    /// Seconds from the start of the advance.
    pub time: f32,
    pub values: [f32; 4],
}

impl EventRecord {
    /// An event at the start of the step.
    pub(crate) fn new(kind: EventKind, name: NameId, node: Option<NodeId>, weight: f32) -> Self {
        Self { kind, name, node, weight, time: 0.0, values: [0.0; 4] }
    }
}

/// Tells apart the clips that may have the same ranged event open.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Owner {
    /// The address of its clock. It is 0 in an unused entry.
    pub clock: u32,
    /// Its index in the library plus 1, or 0 if the clock's leader speaks for all its clips.
    pub clip: u32,
}

/// A ranged event that has begun, or a clip that has told of its start.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Open {
    pub owner: Owner,
    pub name: NameId,
    pub node: NodeId,
    pub is_clip: u32,
}

impl Open {
    /// A ranged event of a clock stays the same one when the lead passes to another clip that has it.
    fn is_same(&self, other: &Self) -> bool {
        let belongs_to_clock = self.owner.clip == 0 && self.is_clip == 0;
        *self == Self { node: if belongs_to_clock { self.node } else { other.node }, ..*other }
    }
}

impl Compiled {
    /// Ends all that a character has open, as when it is removed. The events are then in `work`.
    pub fn end_events(&self, state: &mut [u32], work: &mut Workspace) {
        work.events.clear();
        Step::new(self, state, work, 0.0, 0.0).close_stale_events(0);
    }
}

impl Step<'_> {
    /// Adds an event, whose time counts from the start of this step. Returns false if there was no room.
    pub(crate) fn emit(&mut self, event: EventRecord) -> bool {
        let has_room = self.work.events.len() < self.graph.max_events;
        if has_room {
            self.push_event(event);
        } else {
            self.work.lost_events += 1;
        }
        has_room
    }

    fn push_event(&mut self, event: EventRecord) {
        // A time that was rounded up must not pass the next step's events.
        let time = self.elapsed + f64::from(event.time).smaller(self.dt);
        self.work.events.push(EventRecord { time: time as f32, ..event });
    }

    fn open_events(&mut self) -> &mut [Open] {
        let List { address, count } = self.graph.layout.open_events;
        bytemuck::cast_slice_mut(&mut self.state[address..][..count * words::<Open>()])
    }

    fn find_open(&mut self, wanted: &Open) -> Option<usize> {
        self.open_events().iter().position(|open| open.is_same(wanted))
    }

    /// Keeps an entry open through this step. If it is not open and there is an `event`, opens it with that.
    fn hold_open(&mut self, open: Open, event: Option<EventRecord>) {
        let mut index = self.find_open(&open);
        if let (None, Some(event)) = (index, event) {
            index = self.open_events().iter().position(|open| open.owner.clock == 0);
            self.work.lost_events += u32::from(index.is_none());
            index = index.filter(|_| self.emit(event));
            index.inspect(|&index| self.open_events()[index] = open);
        }
        self.confirmed |= index.map_or(0, |index| 1 << index);
    }

    /// Closes an entry if it is open. Its event is never dropped.
    fn close(&mut self, open: &Open, event: EventRecord) {
        if let Some(index) = self.find_open(open) {
            self.open_events()[index] = Open::zeroed();
            self.confirmed &= !(1 << index);
            self.push_event(event);
        }
    }

    /// Fires the events of a player that is to be heard.
    pub(super) fn fire_if_heard(&mut self, index: usize) {
        let player = self.work.players[index];
        let Some(clock) = self.work.clocks.get(player.clock as usize) else { return };
        let (address, group) = (clock.address, clock.group.map(|group| &self.graph.groups[usize::from(group)]));
        // A node plays on one clock twice while its sets fade, or while its state fades into itself.
        let twins = || {
            let is_twin = |other: &&Player| (other.node, other.clock) == (player.node, player.clock);
            self.work.players[..index].iter().filter(is_twin)
        };
        // A threshold keeps two clips from firing the same footstep. A named group's leader being alone does that, and
        // any other leader speaks with the weight of all that follow it.
        let (speaks, weight, clip) = match group {
            Some(group) if group.all_events => {
                (twins().all(|twin| twin.clip != player.clip || twin.weight == 0.0), player.weight, player.clip + 1)
            }
            Some(_) => (clock.leader == index, 1.0, 0),
            None => (clock.leader == index, player.weight.larger(clock.weights as f32), 0),
        };
        let notifies = player.notifies && twins().next().is_none();
        let flags = read::<ClockState>(self.state, address as usize).flags;
        let restarted = clock.span.first && clock.span.travel != 0.0 && flags & ClockState::SOUGHT == 0;
        let has_marks = !self.graph.library[player.clip as usize].marks.is_empty();
        let fires = has_marks && speaks && player.weight > 0.0 && weight + NEGLIGIBLE >= player.event_weight;
        if !(fires || notifies) {
            return;
        }

        let (span, name) = (self.span_of(index), self.graph.library[player.clip as usize].name);
        let playing = Open { owner: Owner { clock: address, clip: 0 }, name, node: player.node, is_clip: 1 };
        if notifies {
            self.tell_of_start(&player, &span, playing, restarted);
        }
        if fires {
            self.fire_marks(&player, &span, Owner { clock: address, clip }, restarted);
        }
        if let Some(share) = share_until_end(&span).filter(|_| notifies) {
            self.close(&playing, player.event(EventKind::Finished, name, share * self.dt));
        }
    }

    fn tell_of_start(&mut self, player: &Player, span: &Span, open: Open, restarted: bool) {
        if restarted {
            self.close(&open, player.event(EventKind::Interrupted, open.name, 0.0));
        }
        let starts = restarted || span.travel != 0.0 && share_until_end(span) != Some(0.0);
        self.hold_open(open, starts.then(|| player.event(EventKind::Started, open.name, 0.0)));
    }

    /// Fires the events of a player's clip that this step passed.
    fn fire_marks(&mut self, player: &Player, span: &Span, owner: Owner, restarted: bool) {
        let marks = &self.graph.library[player.clip as usize].marks;
        let open = |mark: &Mark| Open { owner, name: mark.name, node: player.node, is_clip: 0 };
        let ranges = marks.iter().filter_map(|mark| match mark.kind {
            MarkKind::Begin { end } => Some((mark, end)),
            _ => None,
        });
        if span.travel == 0.0 {
            let phase = span.phase_at(span.from);
            let around = ranges.filter(|&(mark, end)| (mark.phase..=end).contains(&phase));
            return around.for_each(|(mark, _)| self.hold_open(open(mark), None));
        }

        let seconds_per_phase = self.dt / (span.travel.abs() * f64::from(span.range[1] - span.range[0]));
        let mut covered = 0.0;
        // Every second lap has an event unless none is in range, so no further laps could fit.
        for index in 0..=span.wraps().min(2 * self.graph.max_events as u64 + 2) {
            let leg = span.leg(index);
            let event = |kind, mark: &Mark, phase: f64| {
                player.event(kind, mark.name, (covered + (phase - leg.from).abs()) * seconds_per_phase)
            };
            // A leg may start within a range, or have jumped out of one.
            let starts_anew = if index == 0 { restarted } else { span.mode == Mode::Loop };
            let around = ranges.clone().filter(|&(mark, end)| leg.starts_within(mark.phase, end));
            for (mark, _) in ranges.clone() {
                let is_open = self.find_open(&open(mark)).is_some();
                if is_open && (starts_anew || around.clone().all(|(other, _)| other.name != mark.name)) {
                    self.close(&open(mark), event(EventKind::RangeEnd, mark, leg.from));
                }
            }
            around.for_each(|(mark, _)| self.hold_open(open(mark), Some(event(EventKind::RangeBegin, mark, leg.from))));

            for turn in 0..marks.len() {
                let mark = &marks[if leg.forward { turn } else { marks.len() - 1 - turn }];
                let is_point = mark.kind == MarkKind::Point;
                if !(leg.reaches(mark.phase) || is_point && leg.includes_start && mark.phase == leg.from) {
                    continue;
                }
                if is_point {
                    self.emit(event(EventKind::Point, mark, mark.phase));
                } else if (mark.kind == MarkKind::End) == leg.forward {
                    self.close(&open(mark), event(EventKind::RangeEnd, mark, mark.phase));
                } else {
                    self.hold_open(open(mark), Some(event(EventKind::RangeBegin, mark, mark.phase)));
                }
            }
            covered += (leg.to - leg.from).abs();
        }
    }

    /// Ends whatever is open but was not played in this step. Those ends go before the event at `place`.
    pub(super) fn close_stale_events(&mut self, mut place: usize) {
        let List { address, count } = self.graph.layout.open_events;
        for index in 0..count {
            let open = *view::<Open>(self.state, address + index * words::<Open>());
            if open.owner.clock != 0 && self.confirmed & 1 << index == 0 {
                let kind = if open.is_clip == 0 { EventKind::RangeEnd } else { EventKind::Interrupted };
                self.close(&open, EventRecord::new(kind, open.name, Some(open.node), 0.0));
                self.work.events[place..].rotate_right(1);
                place += 1;
            }
        }
    }
}

impl Player {
    fn event(&self, kind: EventKind, name: NameId, seconds: f64) -> EventRecord {
        EventRecord { time: seconds as f32, ..EventRecord::new(kind, name, Some(self.node), self.weight) }
    }
}

/// The share of a step that passes before a clip which plays once is over, if it is.
fn share_until_end(span: &Span) -> Option<f64> {
    let end = f64::from(span.travel > 0.0);
    (span.mode == Mode::Once && span.travel != 0.0 && span.to.phase == end)
        .then(|| (end - span.from.phase) / span.travel)
}

/// Puts an advance's events in order of time, keeping the order of those at one time, and reports any loss.
pub(super) fn finish(work: &mut Workspace, dt: f32) {
    // An insertion sort: they are few and nearly in order, and the library's stable sort allocates.
    for index in 1..work.events.len() {
        let place = work.events[..index].partition_point(|event| event.time <= work.events[index].time);
        work.events[place..=index].rotate_right(1);
    }
    if work.lost_events > 0 {
        work.events.push(EventRecord { time: dt, ..EventRecord::new(EventKind::Overflow, NameId::EMPTY, None, 0.0) });
    }
}
