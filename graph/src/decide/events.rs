//! Events: finding those that a step passes, and seeing that each that begins also ends.

use super::Workspace;
use super::span::{Leg, Mode};
use super::state::{view, words};
use super::walk::Step;
use crate::NameId;
use crate::compile::library::{Mark, MarkKind};
use crate::node::NodeId;
use bytemuck::{Pod, Zeroable};

/// The most events that one character has in one advance, beside the ends of ranged events and the overflow's.
pub(crate) const MAX_EVENTS: usize = 256;
/// The most ranged events, and clips that notify, that one character can have open.
pub(crate) const MAX_OPEN: usize = 16;

/// What an event reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// A clip passed one of its point events.
    Point,
    /// A clip entered one of its ranged events.
    Begin,
    /// A ranged event is over, whether its clip left it or was itself left.
    End,
    /// A clip with `notify` began to play. The name is the clip's.
    Started,
    /// A slot's action, or a clip with `notify`, reached its end. The name is the clip's.
    Ended,
    /// A slot's action, or a clip with `notify`, was cut short. The name is the clip's.
    Interrupted,
    /// A state machine entered a state. The name is the state's.
    Entered,
    /// A state machine left a state. The name is the state's.
    Left,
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
        [Point, Begin, End, Started, Ended, Interrupted, Entered, Left, Emitted, Overflow]
    };

    /// In lower case, as the command line prints it.
    pub fn name(self) -> &'static str {
        ["point", "begin", "end", "started", "ended", "interrupted", "entered", "left", "emitted", "overflow"]
            [self as usize]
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

impl Step<'_> {
    /// Adds an event, whose time counts from the start of this step. Returns false if there was no room.
    pub(crate) fn emit(&mut self, event: EventRecord) -> bool {
        let has_room = self.work.events.len() < MAX_EVENTS;
        if has_room {
            self.push_event(event);
        } else {
            self.work.lost_events += 1;
        }
        has_room
    }

    fn push_event(&mut self, event: EventRecord) {
        self.work.events.push(EventRecord { time: (self.elapsed + f64::from(event.time)) as f32, ..event });
    }

    fn open_events(&mut self) -> &mut [Open] {
        let (address, count) = self.graph.layout.open_events;
        bytemuck::cast_slice_mut(&mut self.state[address..][..count * words::<Open>()])
    }

    fn find_open(&mut self, wanted: &Open) -> Option<usize> {
        self.open_events().iter().position(|open| *open == Open { node: open.node, ..*wanted })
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

    /// Fires the events of a player's clip that this step passed.
    pub(super) fn fire_marks(&mut self, player: usize, owner: Owner) {
        let (span, player) = (self.span_of(player), self.work.players[player]);
        let marks = &self.graph.library[player.clip as usize].marks;
        if marks.is_empty() {
            return;
        }
        let event = |kind, mark: &Mark, time| EventRecord {
            time,
            ..EventRecord::new(kind, mark.name, Some(player.node), player.weight)
        };
        let open = |mark: &Mark| Open { owner, name: mark.name, node: player.node, is_clip: 0 };

        let (start, moving) = (span.leg(0), span.travel != 0.0);
        for mark in marks {
            let MarkKind::Begin { end } = mark.kind else { continue };
            if (mark.phase..=end).contains(&start.from) {
                let is_leaving = start.from == if start.forward { end } else { mark.phase };
                self.hold_open(open(mark), (moving && !is_leaving).then(|| event(EventKind::Begin, mark, 0.0)));
            }
        }
        if !moving {
            return;
        }

        let seconds_per_phase = self.dt / (span.travel.abs() * f64::from(span.range[1] - span.range[0]));
        let mut covered = 0.0;
        // A whole lap has an event unless none is in range, so no further laps could fit.
        for index in 0..=span.wraps().min(2 * MAX_EVENTS as u64 + 2) {
            let leg = span.leg(index);
            for turn in 0..marks.len() {
                let mark = &marks[if leg.forward { turn } else { marks.len() - 1 - turn }];
                if !passes(&leg, mark.phase) {
                    continue;
                }
                let time = ((covered + (mark.phase - leg.from).abs()) * seconds_per_phase).min(self.dt) as f32;
                if mark.kind == MarkKind::Point {
                    self.emit(event(EventKind::Point, mark, time));
                } else if (mark.kind == MarkKind::End) == leg.forward {
                    self.close(&open(mark), event(EventKind::End, mark, time));
                } else {
                    // One that is open only because the clip has jumped out of it must end before it begins anew.
                    if self.find_open(&open(mark)).is_some_and(|index| self.confirmed & 1 << index == 0) {
                        self.close(&open(mark), event(EventKind::End, mark, 0.0));
                    }
                    self.hold_open(open(mark), Some(event(EventKind::Begin, mark, time)));
                }
            }
            covered += (leg.to - leg.from).abs();
        }
    }

    /// Tells of a player's start and end.
    pub(super) fn notify(&mut self, player: usize, owner: Owner) {
        let (span, player) = (self.span_of(player), self.work.players[player]);
        let name = self.graph.library[player.clip as usize].name;
        let open = Open { owner, name, node: player.node, is_clip: 1 };
        let event = |kind, time| EventRecord { time, ..EventRecord::new(kind, name, Some(player.node), player.weight) };
        let end = if span.travel < 0.0 { 0.0 } else { 1.0 };
        let is_over = |phase: f64| span.mode == Mode::Once && span.travel != 0.0 && phase == end;
        let starts = span.travel != 0.0 && (span.first || !is_over(span.from.phase));
        if span.first && starts {
            self.close(&open, event(EventKind::Interrupted, 0.0));
        }
        self.hold_open(open, starts.then(|| event(EventKind::Started, 0.0)));
        if is_over(span.to.phase) {
            let share = ((end - span.from.phase) / span.travel).min(1.0);
            self.close(&open, event(EventKind::Ended, (share * self.dt) as f32));
        }
    }

    /// Ends whatever is open but was not played in this step. Those ends go before the step's other events.
    pub(super) fn close_stale_events(&mut self, first_event: usize) {
        let (address, count) = self.graph.layout.open_events;
        for index in 0..count {
            let open = *view::<Open>(self.state, address + index * words::<Open>());
            if open.owner.clock != 0 && self.confirmed & 1 << index == 0 {
                let kind = if open.is_clip == 0 { EventKind::End } else { EventKind::Interrupted };
                self.close(&open, EventRecord::new(kind, open.name, Some(open.node), 0.0));
                self.work.events[first_event..].rotate_right(1);
            }
        }
    }
}

fn passes(leg: &Leg, phase: f64) -> bool {
    let within = if leg.forward { leg.from < phase && phase <= leg.to } else { leg.to <= phase && phase < leg.from };
    within || leg.includes_start && phase == leg.from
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
