//! What a slot does in every step, beside the walk: following its `index` and the sets, and ending actions on time.

use super::state::{Channel, Request};
use super::{EndEvent, SlotNode};
use crate::decide::EventKind;
use crate::decide::walk::INSTANT;
use crate::prelude::*;

impl SlotNode {
    /// Brings the slot up to date, before the walk.
    #[inline(always)]
    pub(crate) fn update(&self, step: &mut Step) {
        if self.shows_only_base(step.state) && self.index.is_none() && step.graph.layout.sets.is_none() {
            self.write_readings(step, [0.0; 2], false);
        } else {
            self.update_busy(step);
        }
    }

    #[inline(never)]
    fn update_busy(&self, step: &mut Step) {
        step.work.busy_slots.push(self.id);
        self.start_if_new(step);
        if !step.frozen {
            self.follow_index(step);
            if step.graph.layout.sets.is_some() {
                self.follow_sets(step);
            }
            // An action that starts here needs its deadline too, and may have no length.
            let mut waiting = self.own(step.state).queued;
            while self.leave_if_due(step) && waiting > 0 {
                waiting -= 1;
            }
        }
        // A fade-out is part of the time that its action takes, which being hidden must not change.
        let snaps =
            self.own(step.state).snaps != 0 && self.newest(step.state, |own| own.has(Request::ENDING)).is_none();
        self.report_ends(step, false);
        step.advance_fade(self.fade, 0, snaps);
        if self.layer_weights != [None; 2] || !self.watchers.is_empty() {
            self.publish(step);
        }
    }

    fn follow_index(&self, step: &mut Step) {
        let Some(index) = self.index.map(|index| step.scalar(index, Site::GLOBAL)) else { return };
        let selected = if (0.0..self.listed as f32).contains(&index) { index as u32 + 1 } else { 0 };
        if std::mem::replace(&mut self.own(step.state).selected, selected) == selected {
            return;
        }
        let Some(mut request) = selected.checked_sub(1).map(|index| self.actions[index as usize].request) else {
            return self.stop(step, self.blend_out);
        };
        if step.count == 1 {
            // A character's first action has nothing to fade from.
            request.blend_in = 0.0;
        }
        if request.has(Request::LOOPS) && self.default.is_some_and(|default| default.action == request.action) {
            self.stop(step, request.blend_in);
        } else {
            self.play(step, request);
        }
    }

    /// Starts a loop, or the action that `index` names, anew when the character's sets give it another clip.
    fn follow_sets(&self, step: &mut Step) {
        let fade_in = |request: &Request| self.actions[request.action as usize - 1].request.blend_in;
        let Some(channel) = self.target(step.state) else {
            // The base may be standing in for a loop that had no clip.
            let resting = self.own(step.state).resting;
            if resting.action != 0 && self.has_clip(step, &resting) {
                self.return_to_rest(step, if step.count == 1 { 0.0 } else { fade_in(&resting) });
            }
            return;
        };
        let Channel { request, clip, .. } = *self.channel(step.state, channel);
        let follows = request.has(Request::LOOPS) || request.action == self.own(step.state).selected;
        if follows && !request.has(Request::DRIVEN) && self.clip_of(step, &request) != clip {
            self.channel(step.state, channel).request.take_debt();
            self.launch(step, request, if step.count == 1 { 0.0 } else { fade_in(&request) });
        }
    }

    /// Moves on when the present action's end is as near as the fade away from it is long. Returns whether it did.
    fn leave_if_due(&self, step: &mut Step) -> bool {
        let Some(channel) = self.target(step.state) else { return false };
        let (request, next) = (self.channel(step.state, channel).request, self.queue(step.state).first().copied());
        let mut seconds = next.map_or(request.blend_out, |next| next.blend_in);
        if request.has(Request::LOOPS | Request::HOLDS) && next.is_none() {
            return false;
        }
        if !request.has(Request::LOOPS) {
            let (whole, left) = self.seconds(step, channel);
            let lead = seconds.clamp(0.0, whole / 2.0);
            if left > lead + INSTANT {
                step.due_in(left - lead - step.dt as f32);
                return false;
            }
            self.channel(step.state, channel).request.flags |= Request::ENDING;
            if self.end_event == EndEvent::FadeOut || left <= INSTANT {
                self.finish(step, channel, EventKind::Finished, 0.0);
            }
            // What holds its last frame can take as long to go as the next action likes.
            seconds = if request.has(Request::HOLDS) { seconds } else { lead };
        }
        self.move_on(step, seconds);
        true
    }

    /// Reports the one-shots that are over, with their clip or with the fade away from them.
    ///
    /// Before the walk these are what commands have ended. `after_tick`, an end follows its clip's own last events.
    pub(crate) fn report_ends(&self, step: &mut Step, after_tick: bool) {
        for channel in 0..self.channels() as u32 {
            if self.channel(step.state, channel).request.has(Request::OWES_END) {
                self.report_end(step, channel, after_tick);
            }
        }
    }

    #[inline(never)]
    fn report_end(&self, step: &mut Step, channel: u32, after_tick: bool) {
        let (left, fade) = (self.seconds(step, channel).1, self.fade(step.state));
        let left = left.smaller(fade.seconds_left_to(channel));
        if left <= INSTANT {
            self.finish(step, channel, EventKind::Finished, if after_tick { step.dt as f32 } else { 0.0 });
        } else if after_tick {
            step.due_in(left);
        }
    }

    /// Writes what expressions and its layers read.
    fn publish(&self, step: &mut Step) {
        let (mut totals, mut index) = ([0.0_f32; 2], 0);
        while let Some((_, weight, layer)) = self.input(step.state, index) {
            layer.iter().for_each(|&layer| totals[layer] += weight);
            index += 1;
        }
        let is_asked_for = |request: &Request| !request.has(Request::DEFAULT);
        let playing = !self.watchers.is_empty() && self.newest(step.state, is_asked_for).is_some();
        self.write_readings(step, totals, playing);
    }

    #[inline(always)]
    fn write_readings(&self, step: &mut Step, totals: [f32; 2], playing: bool) {
        for (address, total) in self.layer_weights.iter().zip(totals) {
            address.iter().for_each(|&address| *view(step.state, address) = total);
        }
        self.watchers.iter().for_each(|&address| *view(step.state, address) = f32::from(playing));
    }
}
