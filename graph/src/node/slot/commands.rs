//! What the host can tell a slot.

use super::SlotNode;
use super::state::{BASE, Channel, Request};
use crate::NameId;
use crate::decide::fade::{FadeEntry, MAX_CHANNELS};
use crate::decide::sync::Gearing;
use crate::decide::walk::INSTANT;
use crate::decide::{Command, Driven, EventKind, PlayOptions};
use crate::node::modifier::MAX_RATE;
use crate::prelude::*;
use crate::words::Wide;

impl SlotNode {
    pub(super) fn obey(&self, step: &mut Step, node: &Node, command: &Command) -> Result<f32> {
        self.start_if_new(step);
        match *command {
            Command::Play { clip, options } | Command::Queue { clip, options } => {
                let (request, seconds) = self.request(step, clip, &options)?;
                let current = self.unfinished(step);
                let waits = matches!(command, Command::Queue { .. })
                    && (self.own(step.state).queued > 0 || current.is_some_and(|own| !own.has(Request::LOOPS)));
                if waits {
                    self.enqueue(step, request)?;
                } else if options.restart || current.is_none_or(|own| own.action != request.action) {
                    self.play(step, request);
                }
                return Ok(seconds);
            }
            Command::Drive([]) => self.stop(step, 0.0),
            Command::Drive(clips) => self.drive(step, clips)?,
            Command::Stop { blend } => self.stop(step, blend),
            Command::Replay => {
                let channel = self.current(step)?;
                match self.channel(step.state, channel).request {
                    request if request.has(Request::DEFAULT) => self.launch(step, request, request.blend_in),
                    request => self.play(step, request),
                }
            }
            Command::SetRate(rate) => {
                let channel = self.current(step)?;
                self.amend(step, channel, |request| request.rate = rate.clamp(-MAX_RATE, MAX_RATE));
            }
            Command::Seek { time, events } => self.seek(step, time.into(), events)?,
            Command::SetClip(name) => self.swap(step, self.action(step, name)?.action)?,
            Command::Resume | Command::Enter { .. } => return Err(command.refused_by(node)),
        }
        Ok(0.0)
    }

    /// How the action of this name plays by default.
    fn action(&self, step: &Step, name: NameId) -> Result<Request> {
        let known = self.actions.iter().map(|action| step.graph.name(action.clip.name));
        let action = self.actions.iter().find(|action| action.clip.name == name);
        action.map(|action| action.request).ok_or_else(|| Error::unknown("action", step.graph.name(name), known))
    }

    /// The channel that is being faded to, unless the host drives it.
    fn playing(&self, state: &mut [u32]) -> Option<u32> {
        self.target(state).filter(|&channel| !self.channel(state, channel).request.has(Request::DRIVEN))
    }

    fn current(&self, step: &mut Step) -> Result<u32> {
        self.playing(step.state).ok_or_else(|| Error::argument("no action is playing"))
    }

    /// The current action, unless it has just played to its end and is about to be left.
    fn unfinished(&self, step: &mut Step) -> Option<Request> {
        let channel = self.playing(step.state)?;
        let request = self.channel(step.state, channel).request;
        let stays = request.has(Request::LOOPS | Request::HOLDS | Request::OWES_END);
        (stays || self.seconds(step, channel).1 > INSTANT).then_some(request)
    }

    /// A request with the host's options, and the seconds that it will take.
    fn request(&self, step: &mut Step, clip: NameId, options: &PlayOptions) -> Result<(Request, f32)> {
        let usual = self.action(step, clip)?;
        let mut request = Request {
            blend_in: options.blend_in.unwrap_or(usual.blend_in),
            blend_out: options.blend_out.unwrap_or(usual.blend_out),
            range: [options.from.unwrap_or(usual.range[0]), options.to.unwrap_or(usual.range[1])],
            ..usual
        };
        request = request.with(Request::LOOPS, options.looping.unwrap_or(usual.has(Request::LOOPS)));
        request = request.with(Request::HOLDS, options.hold.unwrap_or(usual.has(Request::HOLDS)));
        if request.range[0] > request.range[1] {
            return Err(Error::argument("`from` is later than `to`; to play backward, give a negative rate"));
        }
        let clip = self.clip_of(step, &request);
        let length = Self::extent(step, &request, clip).1;
        let rate = match (options.rate, options.duration) {
            (Some(_), Some(_)) => return Err(Error::argument("give a rate or a duration, not both")),
            (None, Some(duration)) if duration <= 0.0 => return Err(Error::argument("the duration must be positive")),
            (None, Some(duration)) if length > 0.0 => length / duration,
            (rate, _) => rate.unwrap_or(usual.rate),
        };
        request.rate = rate.clamp(-MAX_RATE, MAX_RATE);
        Ok((request, if request.rate == 0.0 { 0.0 } else { (length / request.rate.abs()).smaller(f32::MAX) }))
    }

    /// Changes how a channel's action plays, also for when one-shots return to it.
    fn amend(&self, step: &mut Step, channel: u32, change: impl Fn(&mut Request)) {
        let request = &mut self.channel(step.state, channel).request;
        change(request);
        if request.has(Request::LOOPS) {
            change(&mut self.own(step.state).resting);
        }
    }

    /// The second of its clip at which a channel's action starts, and the seconds from there to its end.
    fn stretch(&self, step: &mut Step, channel: u32) -> (f64, f64) {
        let Channel { request, clip, .. } = *self.channel(step.state, channel);
        let ([from, _], length) = Self::extent(step, &request, clip);
        (f64::from(from) * step.graph.library[clip as usize].duration, length.into())
    }

    /// The phase of a channel's clock at a second of its clip, or as near as the action gets.
    fn phase_at(&self, step: &mut Step, channel: u32, time: f64) -> f64 {
        let (start, length) = self.stretch(step, channel);
        if length > 0.0 { ((time - start) / length).clamp(0.0, 1.0) } else { 0.0 }
    }

    fn seek(&self, step: &mut Step, time: f64, events: bool) -> Result<()> {
        let channel = self.current(step)?;
        let (phase, group) = (self.phase_at(step, channel, time), self.group_of(step.state, channel));
        let Channel { request, clip, .. } = *self.channel(step.state, channel);
        let clip = &step.graph.library[clip as usize];
        let gearing = Gearing::new(request.mode(), 0.0, group.and_then(|place| clip.warp(place.group?)));
        let clock = match group {
            Some(group) => step.clock_state(group, &Visit::WHOLE),
            None => &mut self.channel(step.state, channel).clock,
        };
        let to = gearing.aim(clock.position(), phase);
        if !events {
            clock.seek(to);
        }
        let skip = to.laps_since(clock.position());
        self.channel(step.state, channel).skip = skip as f32;
        Ok(())
    }

    /// Gives the current action another clip, at the same time or as near as the new one's length allows.
    fn swap(&self, step: &mut Step, action: u32) -> Result<()> {
        let channel = self.current(step)?;
        let (start, length) = self.stretch(step, channel);
        self.amend(step, channel, |request| request.action = action);
        let Channel { clock, request, .. } = *self.channel(step.state, channel);
        let clip = self.clip_of(step, &request);
        self.channel(step.state, channel).clip = clip;
        let phase = self.phase_at(step, channel, start + length * clock.phase.get());
        self.channel(step.state, channel).clock.phase = Wide::new(phase);
        Ok(())
    }

    /// Holds clips at the host's times and weights. The base has what weight is left.
    fn drive(&self, step: &mut Step, clips: &[Driven]) -> Result<()> {
        if clips.len() > self.channels() {
            return Err(Error::limit(format!(
                "its `max_fading` is {}, too few for {} clips",
                self.channels(),
                clips.len()
            )));
        }
        clips.iter().try_for_each(|driven| self.action(step, driven.clip).map(drop))?;
        self.interrupt_all(step);
        let total: f32 = clips.iter().map(|driven| driven.weight.clamp(0.0, 1.0)).sum();
        let mut entries = [FadeEntry { key: BASE, weight: (1.0 - total).larger(0.0) }; MAX_CHANNELS + 1];
        for (channel, driven) in (0..).zip(clips) {
            self.finish(step, channel, EventKind::Finished, 0.0);
            let request = Request { action: self.action(step, driven.clip)?.action, rate: 0.0, ..Request::ONCE }
                .with(Request::HOLDS | Request::DRIVEN, true);
            let clip = self.clip_of(step, &request);
            let phase = step.graph.library[clip as usize].phase_at(driven.time.into());
            *self.channel(step.state, channel) = Channel::new(request, clip, phase);
            entries[channel as usize + 1] =
                FadeEntry { key: channel, weight: driven.weight.clamp(0.0, 1.0) / total.larger(1.0) };
        }
        self.fade(step.state).hold(&entries[..=clips.len()]);
        Ok(())
    }
}
