//! Starting and stopping a slot's actions. The host hears exactly once how each one ended.

use super::state::{BASE, Channel, Request, SlotState};
use super::{EndEvent, SlotNode};
use crate::decide::fade::Fade;
use crate::decide::{EventKind, EventRecord};
use crate::model::Ease;
use crate::prelude::*;

impl SlotNode {
    /// Whether it has had neither a step nor a command.
    #[inline(always)]
    pub(crate) fn is_new(&self, state: &mut [u32]) -> bool {
        self.fade.target(state, 0).is_none()
    }

    #[inline(always)]
    pub(super) fn start_if_new(&self, step: &mut Step) {
        if self.is_new(step.state) {
            *self.own(step.state) = SlotState { rate: 1.0, ..SlotState::zeroed() };
            self.fade(step.state).snap_to(BASE);
            self.stop(step, 0.0);
        }
    }

    /// Plays an action in place of what plays or waits.
    pub(super) fn play(&self, step: &mut Step, request: Request) {
        self.interrupt(step);
        self.begin(step, self.owing(request), request.blend_in);
    }

    pub(super) fn enqueue(&self, step: &mut Step, request: Request) -> Result<()> {
        let queued = self.own(step.state).queued as usize;
        if queued == self.queue.1 {
            return Err(Error::limit(format!("its queue is full, with {queued} actions")));
        }
        self.own(step.state).queued += 1;
        self.queue(step.state)[queued] = self.owing(request);
        Ok(())
    }

    /// Ends all actions but the default.
    pub(super) fn stop(&self, step: &mut Step, seconds: f32) {
        self.interrupt_all(step);
        self.return_to_rest(step, seconds);
    }

    fn owing(&self, request: Request) -> Request {
        request.with(Request::OWES_END, self.end_event != EndEvent::Off)
    }

    /// Tells the host how an action ended, if this copy of its request owes that.
    fn report(&self, step: &mut Step, request: Request, kind: EventKind, time: f32) {
        if request.has(Request::OWES_END) {
            let name = self.actions[request.action as usize - 1].clip.name;
            step.emit(EventRecord { time, ..EventRecord::new(kind, name, Some(self.id), 1.0) });
        }
    }

    /// Tells the host how a channel's one-shot ended, unless it knows.
    pub(super) fn finish(&self, step: &mut Step, channel: u32, kind: EventKind, time: f32) {
        let request = self.channel(step.state, channel).request.take_debt();
        self.report(step, request, kind, time);
    }

    /// Cuts short the one-shot that is being faded to, and all that wait. One that is fading out ends as it would.
    fn interrupt(&self, step: &mut Step) {
        if let Some(channel) = self.target(step.state) {
            self.finish(step, channel, EventKind::Interrupted, 0.0);
        }
        while let Some(waiting) = self.dequeue(step.state) {
            self.report(step, waiting, EventKind::Interrupted, 0.0);
        }
    }

    /// Cuts short the loop beneath the one-shots too.
    pub(super) fn interrupt_all(&self, step: &mut Step) {
        self.interrupt(step);
        self.rest_on(step, self.default.unwrap_or(Request::zeroed()));
    }

    fn rest_on(&self, step: &mut Step, request: Request) {
        let old = std::mem::replace(&mut self.own(step.state).resting, request);
        self.report(step, old, EventKind::Interrupted, 0.0);
    }

    /// Starts an action that has not played yet, and fades to it over so many seconds.
    pub(super) fn begin(&self, step: &mut Step, mut request: Request, seconds: f32) {
        if request.has(Request::LOOPS) {
            self.rest_on(step, request.take_debt());
        }
        self.launch(step, request, seconds);
    }

    /// Fades to the loop that one-shots return to, or else to the base.
    pub(super) fn return_to_rest(&self, step: &mut Step, seconds: f32) {
        let resting = self.own(step.state).resting.with(Request::OWES_END, false);
        let fading = if resting.action == 0 { Some(BASE) } else { self.newest(step.state, |own| *own == resting) };
        match fading {
            Some(key) => self.fade(step.state).start(key, seconds, Ease::Linear),
            None => self.launch(step, resting, seconds),
        }
    }

    /// Whether the character's sets have a clip for an action.
    pub(super) fn has_clip(&self, step: &mut Step, request: &Request) -> bool {
        let clip = self.clip_of(step, request);
        step.graph.library[clip as usize].source.is_some()
    }

    /// Plays an action from its start in a free channel. Without a clip, a loop shows the base and a one-shot ends.
    pub(super) fn launch(&self, step: &mut Step, request: Request, seconds: f32) {
        if self.has_clip(step, &request) {
            let channel = self.fade_to_free_channel(step.state, seconds);
            self.finish(step, channel, EventKind::Finished, 0.0);
            let (clip, backward) = (self.clip_of(step, &request), request.rate * self.own(step.state).rate < 0.0);
            *self.channel(step.state, channel) = Channel::new(request, clip, backward.into());
        } else if request.has(Request::LOOPS) && self.own(step.state).queued == 0 {
            self.fade(step.state).start(BASE, seconds, Ease::Linear);
        } else {
            self.report(step, request, EventKind::Finished, 0.0);
            self.move_on(step, seconds);
        }
    }

    /// Fades to the next action that waits, or else back to rest.
    pub(super) fn move_on(&self, step: &mut Step, seconds: f32) {
        match self.dequeue(step.state) {
            Some(next) => self.begin(step, next, seconds),
            None => self.return_to_rest(step, seconds),
        }
    }

    fn fade_to_free_channel(&self, state: &mut [u32], seconds: f32) -> u32 {
        let free = |fade: &Fade| (0..self.channels() as u32).find(|&channel| !fade.contains(channel));
        let mut fade = self.fade(state);
        fade.freeze();
        if free(&fade).is_none() {
            fade.drop_lightest(Some(BASE));
        }
        let channel = free(&fade).unwrap_or(0);
        fade.start(channel, seconds, Ease::Linear);
        channel
    }
}
