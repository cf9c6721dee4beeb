//! A slot's words in a character's state.

use super::SlotNode;
use crate::decide::clock::ClockState;
use crate::decide::fade::Fade;
use crate::decide::span::Mode;
use crate::prelude::*;

/// The base's key in a slot's fade. The others are channels.
pub(super) const BASE: u32 = u32::MAX;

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
    /// The host has not yet heard how it ended. One copy has this at a time: in the queue, in a one-shot's channel,
    /// or for a loop, which may come and go from the channels, in [`SlotState::resting`].
    pub(super) const OWES_END: u32 = 4;
    /// It is fading out because its end is near.
    pub(super) const ENDING: u32 = 8;
    /// It is the slot's `default`, which nobody asked for.
    pub(super) const DEFAULT: u32 = 16;
    /// The host holds it at a time and a weight.
    pub(super) const DRIVEN: u32 = 32;

    pub(super) const ONCE: Self =
        Self { action: 0, rate: 1.0, blend_in: 0.0, blend_out: 0.0, range: [0.0, f32::MAX], flags: 0 };

    pub(super) fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    pub(super) fn with(self, flag: u32, set: bool) -> Self {
        Self { flags: if set { self.flags | flag } else { self.flags & !flag }, ..self }
    }

    /// Whether it plays all of any clip.
    #[inline(always)]
    pub(super) fn is_whole(&self) -> bool {
        self.range.map(f32::to_bits) == Self::ONCE.range.map(f32::to_bits)
    }

    pub(super) fn mode(&self) -> Mode {
        if self.has(Self::LOOPS) { Mode::Loop } else { Mode::Once }
    }

    /// Returns the request as it was, and leaves it owing nothing.
    pub(super) fn take_debt(&mut self) -> Self {
        std::mem::replace(self, self.with(Self::OWES_END, false))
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
    /// Laps that the next step covers besides, firing their events.
    pub skip: f32,
}

impl Channel {
    pub(super) fn new(request: Request, clip: u32, phase: f64) -> Self {
        let mut clock = ClockState::zeroed();
        clock.start(phase);
        Self { clock, request, clip, skip: 0.0 }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SlotState {
    /// The loop that one-shots return to, if any.
    pub resting: Request,
    /// The action that `index` last named, as in a request.
    pub selected: u32,
    pub queued: u32,
    /// The rate that the nodes above gave it when it was last visited, and whether they had fades finish at once.
    pub rate: f32,
    pub snaps: u32,
}

impl SlotNode {
    #[inline(always)]
    pub(super) fn own<'s>(&self, state: &'s mut [u32]) -> &'s mut SlotState {
        view(state, self.own)
    }

    #[inline(always)]
    pub(super) fn fade<'s>(&self, state: &'s mut [u32]) -> Fade<'s> {
        self.fade.open(state, 0)
    }

    #[inline(always)]
    pub(super) fn address(&self, channel: u32) -> usize {
        self.channels + channel as usize * words::<Channel>()
    }

    #[inline(always)]
    pub(super) fn channel<'s>(&self, state: &'s mut [u32], channel: u32) -> &'s mut Channel {
        view(state, self.address(channel))
    }

    /// The actions that wait, the next one first.
    pub(super) fn queue<'s>(&self, state: &'s mut [u32]) -> &'s mut [Request] {
        let queued = self.own(state).queued as usize;
        bytemuck::cast_slice_mut(&mut state[self.queue.0..][..queued * words::<Request>()])
    }

    pub(super) fn dequeue(&self, state: &mut [u32]) -> Option<Request> {
        let next = *self.queue(state).first()?;
        self.queue(state).rotate_left(1);
        self.own(state).queued -= 1;
        Some(next)
    }

    /// The channel that is being faded to, unless that is the base.
    #[inline(always)]
    pub(super) fn target(&self, state: &mut [u32]) -> Option<u32> {
        self.fade.target(state, 0).filter(|&key| key != BASE)
    }

    #[inline(always)]
    pub(super) fn shows_only_base(&self, state: &mut [u32]) -> bool {
        self.fade.settled(state, 0) == Some(BASE)
    }

    /// The newest channel in the fade whose request passes a test.
    pub(super) fn newest(&self, state: &mut [u32], wanted: impl Fn(&Request) -> bool) -> Option<u32> {
        (0..self.fade(state).entries().len()).rev().find_map(|index| {
            let key = self.fade(state).entries()[index].key;
            (key != BASE && wanted(&self.channel(state, key).request)).then_some(key)
        })
    }

    /// The clip that a request's action stands for on this character.
    pub(super) fn clip_of(&self, step: &mut Step, request: &Request) -> u32 {
        self.actions[request.action as usize - 1].binding.clip(step.stack())
    }

    /// The phases of a clip between which a request plays, and the seconds that they span.
    #[inline(always)]
    pub(super) fn extent(step: &Step, request: &Request, clip: u32) -> ([f32; 2], f32) {
        let clip = &step.graph.library[clip as usize];
        if request.is_whole() && clip.duration > 0.0 {
            return ([0.0, 1.0], clip.duration as f32);
        }
        let [from, to] = request.range.map(|time| clip.phase_at(time.into()));
        ([from as f32, to as f32], ((to - from) * clip.duration) as f32)
    }

    /// The seconds that a one-shot takes in all, and those that are left. Both are huge if it stands still.
    #[inline(always)]
    pub(super) fn seconds(&self, step: &mut Step, channel: u32) -> (f32, f32) {
        let Channel { clock, request, clip, .. } = *self.channel(step.state, channel);
        let rate = request.rate * self.own(step.state).rate;
        if rate == 0.0 {
            return (f32::MAX, f32::MAX);
        }
        let whole = (Self::extent(step, &request, clip).1 / rate.abs()).smaller(f32::MAX);
        (whole, whole * if rate > 0.0 { 1.0 - clock.phase.get() } else { clock.phase.get() } as f32)
    }
}
