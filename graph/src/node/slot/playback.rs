//! A slot from step to step: starting actions, fading them, and ending them on time.

use super::{EndEvent, SlotNode};
use crate::decide::clock::{ClockState, Player};
use crate::decide::fade::Fade;
use crate::decide::probe::ProbeId;
use crate::decide::span::Mode;
use crate::decide::walk::{INSTANT, settle};
use crate::decide::{EventKind, EventRecord};
use crate::model::Ease;
use crate::node::modifier::MAX_RATE;
use crate::node::prelude::*;

/// The source's key in a slot's fade. The others are channels.
pub(super) const SOURCE: u32 = u32::MAX;

/// How an action is to be played.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Request {
    /// Its index plus 1, or 0 for none.
    pub action: u32,
    pub rate: f32,
    pub blend_in: f32,
    pub blend_out: f32,
    /// The seconds of the clip between which it plays.
    pub range: [f32; 2],
    pub flags: u32,
}

impl Request {
    pub(super) const LOOPS: u32 = 1;
    pub(super) const HOLDS: u32 = 2;
    /// The host has not yet heard how it ended.
    pub(super) const OWES_END: u32 = 4;
    /// It is fading out because its end is near.
    pub(super) const ENDING: u32 = 8;

    pub(super) const ONCE: Self =
        Self { action: 0, rate: 1.0, blend_in: 0.0, blend_out: 0.0, range: [0.0, f32::MAX], flags: 0 };

    pub(super) fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    pub(super) fn with(self, flag: u32, set: bool) -> Self {
        Self { flags: if set { self.flags | flag } else { self.flags & !flag }, ..self }
    }
}

/// An action that is playing.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Channel {
    /// First, so that the channel's address is its clock's. Its phase is within the request's range.
    pub clock: ClockState,
    pub request: Request,
    /// The action's clip in the library, as the character's sets had it when it started.
    pub clip: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SlotState {
    /// The loop that one-shots return to, if any.
    pub resting: Request,
    /// The action that `index` last named, as in a request.
    pub selected: u32,
    pub queued: u32,
    /// The rate that the nodes above gave it when it was last visited.
    pub rate: f32,
}

impl SlotNode {
    pub(super) fn own<'s>(&self, state: &'s mut [u32]) -> &'s mut SlotState {
        view(state, self.own)
    }

    pub(super) fn fade<'s>(&self, state: &'s mut [u32]) -> Fade<'s> {
        self.fade.open(state, 0)
    }

    fn address(&self, channel: u32) -> usize {
        self.channels + channel as usize * words::<Channel>()
    }

    pub(super) fn channel<'s>(&self, state: &'s mut [u32], channel: u32) -> &'s mut Channel {
        view(state, self.address(channel))
    }

    /// The actions that wait, the next one first.
    pub(super) fn queue<'s>(&self, state: &'s mut [u32]) -> &'s mut [Request] {
        let queued = self.own(state).queued as usize;
        bytemuck::cast_slice_mut(&mut state[self.queue.0..][..queued * words::<Request>()])
    }

    /// The channel that is being faded to, unless that is the source.
    pub(super) fn target(&self, state: &mut [u32]) -> Option<u32> {
        self.fade(state).target().filter(|&key| key != SOURCE)
    }

    /// The clip that a request's action stands for on this character.
    pub(super) fn clip_of(&self, step: &mut Step, request: &Request) -> u32 {
        self.actions[request.action as usize - 1].binding.clip(step.stack())
    }

    /// The phases of a clip between which a request plays, and the seconds that they span.
    pub(super) fn extent(step: &Step, request: &Request, clip: u32) -> ([f32; 2], f32) {
        let clip = &step.graph.library[clip as usize];
        let [from, to] = request.range.map(|time| clip.phase_at(time.into()));
        ([from as f32, to as f32], ((to - from) * clip.duration) as f32)
    }

    /// The seconds that a channel's action takes in all, and those that are left. Both are huge if it stands still.
    fn seconds(&self, step: &mut Step, channel: u32) -> (f32, f32) {
        let Channel { clock, request, clip } = *self.channel(step.state, channel);
        let (rate, length) = (request.rate * self.own(step.state).rate, Self::extent(step, &request, clip).1);
        if rate == 0.0 || clock.flags & ClockState::STOPPED != 0 {
            return (f32::MAX, f32::MAX);
        }
        let whole = (length / rate.abs()).min(f32::MAX);
        (whole, whole * if rate > 0.0 { 1.0 - clock.phase.get() } else { clock.phase.get() } as f32)
    }

    pub(super) fn start_if_new(&self, step: &mut Step) {
        if self.fade(step.state).target().is_none() {
            self.fade(step.state).snap_to(SOURCE);
            *self.own(step.state) =
                SlotState { resting: self.default.unwrap_or(Request::zeroed()), rate: 1.0, ..SlotState::zeroed() };
            self.return_to_rest(step, 0.0);
        }
    }

    /// Tells the host how a channel's action ended, unless it knows.
    pub(super) fn report(&self, step: &mut Step, channel: u32, kind: EventKind, time: f32) {
        let request = &mut self.channel(step.state, channel).request;
        if request.has(Request::OWES_END) {
            *request = request.with(Request::OWES_END, false);
            let name = self.actions[request.action as usize - 1].clip.name;
            step.emit(EventRecord { time, ..EventRecord::new(kind, name, Some(self.id), 1.0) });
        }
    }

    /// Reports the action that is being faded to as interrupted, unless it is ending anyway.
    pub(super) fn interrupt(&self, step: &mut Step, spares_loop: bool) {
        if let Some(channel) = self.target(step.state) {
            let request = self.channel(step.state, channel).request;
            if !(request.has(Request::ENDING) || spares_loop && request.has(Request::LOOPS)) {
                self.report(step, channel, EventKind::Interrupted, 0.0);
            }
        }
    }

    /// Starts an action in a free channel, and fades to it over so many seconds.
    pub(super) fn launch(&self, step: &mut Step, request: Request, seconds: f32) {
        let clip = self.clip_of(step, &request);
        if request.has(Request::LOOPS) {
            self.own(step.state).resting = request;
        }
        if step.graph.library[clip as usize].source.is_none() {
            // The character's sets lack the clip.
            return if request.has(Request::LOOPS) {
                self.fade(step.state).start(SOURCE, seconds, Ease::Linear)
            } else {
                self.return_to_rest(step, seconds)
            };
        }
        let mut fade = self.fade(step.state);
        fade.freeze();
        let free = |fade: &Fade| (0..self.channels() as u32).find(|&channel| !fade.contains(channel));
        if free(&fade).is_none() {
            fade.drop_lightest(Some(SOURCE));
        }
        let channel = free(&fade).unwrap_or(0);
        fade.start(channel, seconds, Ease::Linear);
        self.retire(step, channel);
        let is_default =
            self.default.is_some_and(|default| default.action == request.action) && request.has(Request::LOOPS);
        let mut clock = ClockState::zeroed();
        clock.start(f64::from(request.rate < 0.0));
        let request = request
            .with(Request::OWES_END, self.end_event != EndEvent::Off && !is_default)
            .with(Request::ENDING, false);
        *self.channel(step.state, channel) = Channel { clock, request, clip };
    }

    /// Settles what a channel that has left the fade still owes. A loop that one-shots only hid owes nothing yet.
    pub(super) fn retire(&self, step: &mut Step, channel: u32) {
        if !self.channel(step.state, channel).request.has(Request::LOOPS) {
            self.report(step, channel, EventKind::Ended, 0.0);
        }
    }

    /// Fades to the loop that one-shots return to, or else to the source.
    pub(super) fn return_to_rest(&self, step: &mut Step, seconds: f32) {
        let resting = self.own(step.state).resting;
        if resting.action == 0 {
            return self.fade(step.state).start(SOURCE, seconds, Ease::Linear);
        }
        let mut is_resting = |&channel: &u32| {
            let request = self.channel(step.state, channel).request;
            request.action == resting.action && request.has(Request::LOOPS) && self.fade(step.state).contains(channel)
        };
        match (0..self.channels() as u32).find(&mut is_resting) {
            Some(channel) => self.fade(step.state).start(channel, seconds, Ease::Linear),
            None => self.launch(step, resting, seconds),
        }
    }

    /// Brings the slot up to date, before the walk.
    pub(crate) fn update(&self, step: &mut Step) {
        self.start_if_new(step);
        if !step.frozen {
            self.follow_index(step);
        }
        if self.fade(step.state).header.count > 1 || self.target(step.state).is_some() {
            if !step.frozen {
                self.follow_sets(step);
                self.leave_if_due(step);
            }
            self.report_ends(step);
            self.fade(step.state).advance(step.dt, false);
        }
        if self.added_weight.is_some() || !self.watchers.is_empty() {
            self.publish(step);
        }
    }

    fn follow_index(&self, step: &mut Step) {
        let Some(index) = self.index.map(|index| step.scalar(index, Site::GLOBAL)) else { return };
        let selected = if (0.0..self.listed as f32).contains(&index) { index as u32 + 1 } else { 0 };
        if std::mem::replace(&mut self.own(step.state).selected, selected) == selected {
            return;
        }
        match selected.checked_sub(1).map(|index| self.actions[index as usize].request) {
            // A character's first action has nothing to fade from.
            Some(request) => {
                self.play(step, Request { blend_in: if step.count == 1 { 0.0 } else { request.blend_in }, ..request })
            }
            None => self.stop(step, self.blend_out),
        }
    }

    /// Starts a loop, or the action that `index` names, anew when the character's sets give it another clip.
    fn follow_sets(&self, step: &mut Step) {
        let Some(channel) = self.target(step.state).filter(|_| step.graph.layout.sets.is_some()) else { return };
        let Channel { request, clip, .. } = *self.channel(step.state, channel);
        let follows = request.has(Request::LOOPS) || request.action == self.own(step.state).selected;
        if follows && self.clip_of(step, &request) != clip {
            self.channel(step.state, channel).request = request.with(Request::OWES_END, false);
            self.launch(step, request, self.actions[request.action as usize - 1].request.blend_in);
        }
    }

    /// Moves on to the next action, or back to rest, when the present one's end is as near as that fade is long.
    fn leave_if_due(&self, step: &mut Step) {
        // Twice, so that an action which starts here is given its deadline too.
        for _ in 0..2 {
            let Some(channel) = self.target(step.state) else { return };
            let (request, next) = (self.channel(step.state, channel).request, self.queue(step.state).first().copied());
            if request.has(Request::LOOPS) || request.has(Request::HOLDS) && next.is_none() {
                return;
            }
            let (whole, left) = self.seconds(step, channel);
            let lead = next.map_or(request.blend_out, |next| next.blend_in).clamp(0.0, whole / 2.0);
            if left > lead + INSTANT {
                return step.due_in(left - lead - step.dt as f32);
            }
            self.channel(step.state, channel).request = request.with(Request::ENDING, true);
            if self.end_event == EndEvent::FadeOut {
                self.report(step, channel, EventKind::Ended, 0.0);
            }
            match next {
                Some(next) => {
                    self.queue(step.state).rotate_left(1);
                    self.own(step.state).queued -= 1;
                    self.launch(step, next, if request.has(Request::HOLDS) { next.blend_in } else { left });
                }
                None => self.return_to_rest(step, left),
            }
        }
    }

    fn report_ends(&self, step: &mut Step) {
        for channel in 0..self.channels() as u32 {
            let request = self.channel(step.state, channel).request;
            if !request.has(Request::OWES_END) || request.has(Request::LOOPS) {
                continue;
            }
            let (left, fade) = (self.seconds(step, channel).1, self.fade(step.state));
            // An action is also over when the fade away from it is.
            let fading =
                if fade.target() == Some(channel) { f32::MAX } else { fade.header.duration - fade.header.elapsed };
            let left = if fade.contains(channel) { left.min(fading) } else { 0.0 };
            if left <= step.dt as f32 + INSTANT {
                self.report(step, channel, EventKind::Ended, left.min(step.dt as f32));
            }
        }
    }

    /// Each channel that is in the fade, with its weight, and whether it is added to the source.
    fn input(&self, state: &mut [u32], index: usize) -> Option<(u32, f32, bool)> {
        let (key, weight) = self.fade(state).input(index)?;
        let is_delta = |state| self.actions[self.channel(state, key).request.action as usize - 1].baseline.is_some();
        Some((key, weight, key != SOURCE && self.added_weight.is_some() && is_delta(state)))
    }

    fn publish(&self, step: &mut Step) {
        let (mut added, mut playing, mut index) = (0.0, false, 0);
        while let Some((key, weight, is_delta)) = self.input(step.state, index) {
            let is_default =
                |state| self.default.is_some_and(|default| default.action == self.channel(state, key).request.action);
            playing |= key != SOURCE && !is_default(step.state);
            (added, index) = (added + if is_delta { weight } else { 0.0 }, index + 1);
        }
        self.added_weight.iter().for_each(|&address| step.state[address] = added.to_bits());
        self.watchers.iter().for_each(|&address| step.state[address] = f32::from(playing).to_bits());
    }

    fn play_channel(&self, step: &mut Step, channel: u32, visit: &Visit) {
        let Channel { request, clip, .. } = *self.channel(step.state, channel);
        let clock = match self.group.filter(|_| request.has(Request::LOOPS)) {
            Some(group) => {
                let state = step.clock_state(group, visit);
                state.flags |= ClockState::STARTED;
                step.clock(group.address(visit), group.group)
            }
            None => step.clock(self.address(channel), None),
        };
        let (range, mode) =
            (Self::extent(step, &request, clip).0, if request.has(Request::LOOPS) { Mode::Loop } else { Mode::Once });
        let rate = (visit.rate * request.rate).clamp(-MAX_RATE, MAX_RATE);
        step.play(Player {
            clock,
            range,
            mode,
            rate,
            event_weight: 0.0,
            probe: ProbeId::NONE,
            ..Player::new(clip, self.id, visit)
        });
    }

    pub(super) fn visit(&self, step: &mut Step, node: &Node, visit: &Visit) {
        self.own(step.state).rate = visit.rate;
        let (mut source, mut index) = (0.0, 0);
        while let Some((key, weight, is_delta)) = self.input(step.state, index) {
            if key == SOURCE || is_delta {
                source += weight;
            } else {
                self.play_channel(step, key, &visit.times(weight));
            }
            index += 1;
        }
        match node.children.first() {
            Some(&child) => step.visit(child, &visit.times(source)),
            None => step.play(Player::new(self.rest, node.id, &visit.times(source))),
        }
    }

    pub(super) fn visit_deltas(&self, step: &mut Step, visit: &Visit) {
        let (total, mut index) = (self.added_weight.map_or(1.0, |address| f32::from_bits(step.state[address])), 0);
        while let Some((key, weight, is_delta)) = self.input(step.state, index) {
            if is_delta {
                self.play_channel(step, key, &visit.times(settle(weight / total)));
            }
            index += 1;
        }
    }

    /// After the walk, lets the actions that it did not reach play on without weight.
    pub(crate) fn keep_time(&self, step: &mut Step) {
        let mut index = 0;
        while let Some((key, ..)) = self.input(step.state, index) {
            if key != SOURCE && self.player(step, key).is_none() {
                let rate = self.own(step.state).rate;
                self.play_channel(step, key, &Visit { rate, ..Visit::WHOLE.times(0.0) });
            }
            index += 1;
        }
    }

    fn player(&self, step: &mut Step, channel: u32) -> Option<usize> {
        let Channel { request, clip, .. } = *self.channel(step.state, channel);
        let group = self.group.filter(|_| request.has(Request::LOOPS));
        let address = group.map_or(self.address(channel) as u32, |group| group.address);
        let is_its =
            |player: &Player| step.work.clocks.get(player.clock as usize).is_some_and(|clock| clock.address == address);
        step.work.players.iter().position(|player| player.node == self.id && player.clip == clip && is_its(player))
    }

    /// The newest action's player in this step.
    pub(crate) fn main_player(&self, step: &mut Step) -> Option<usize> {
        let newest = self.fade(step.state).entries().iter().map(|entry| entry.key).rfind(|&key| key != SOURCE)?;
        self.player(step, newest)
    }
}
