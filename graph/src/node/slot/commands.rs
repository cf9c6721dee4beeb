//! What the host can tell a slot.

use super::SlotNode;
use super::playback::{Channel, Request, SOURCE};
use crate::NameId;
use crate::compile::resolve::MAX_CHANNELS;
use crate::decide::clock::ClockState;
use crate::decide::fade::FadeEntry;
use crate::decide::state::Wide;
use crate::decide::{Command, Driven, Play};
use crate::node::modifier::MAX_RATE;
use crate::node::prelude::*;

impl SlotNode {
    pub(super) fn obey(&self, step: &mut Step, node: &Node, command: &Command) -> Result<f32> {
        self.start_if_new(step);
        match *command {
            Command::Play { clip, options } | Command::Queue { clip, options } => {
                let (request, seconds) = self.request(step, clip, &options)?;
                let current = self.target(step.state).map(|channel| self.channel(step.state, channel).request);
                let is_playing =
                    current.is_some_and(|current| current.action == request.action && !current.has(Request::ENDING));
                if matches!(command, Command::Queue { .. })
                    && current.is_some_and(|current| !current.has(Request::LOOPS))
                {
                    self.enqueue(step, request)?;
                } else if options.restart || !is_playing {
                    self.play(step, request);
                }
                return Ok(seconds);
            }
            Command::Drive(clips) => self.drive(step, clips)?,
            Command::Stop { blend } => self.stop(step, blend),
            Command::Replay => {
                let request = self.current(step)?.request;
                self.play(step, request);
            }
            Command::SetRate(rate) => self.current(step)?.request.rate = rate.clamp(-MAX_RATE, MAX_RATE),
            Command::Seek { time, events: false } => self.move_to(step, None, Some(time))?,
            Command::SetClip(name) => self.move_to(step, Some(self.action(step, name)?.action), None)?,
            Command::Seek { .. } => return Err(Error::argument("a slot can seek only without events")),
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

    fn current<'s>(&self, step: &'s mut Step) -> Result<&'s mut Channel> {
        let channel = self.target(step.state).ok_or_else(|| Error::argument("no action is playing"))?;
        Ok(self.channel(step.state, channel))
    }

    /// A request with the host's options, and the seconds that it will take.
    fn request(&self, step: &mut Step, clip: NameId, options: &Play) -> Result<(Request, f32)> {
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
        Ok((request, if request.rate == 0.0 { 0.0 } else { (length / request.rate.abs()).min(f32::MAX) }))
    }

    /// Plays an action in place of what plays or waits.
    pub(super) fn play(&self, step: &mut Step, request: Request) {
        self.own(step.state).queued = 0;
        self.interrupt(step, !request.has(Request::LOOPS));
        self.launch(step, request, request.blend_in);
    }

    fn enqueue(&self, step: &mut Step, request: Request) -> Result<()> {
        let queued = self.own(step.state).queued as usize;
        if queued == self.queue.1 {
            return Err(Error::limit(format!("its queue is full, with {queued} actions")));
        }
        self.own(step.state).queued += 1;
        self.queue(step.state)[queued] = request;
        Ok(())
    }

    /// Ends all actions but the default.
    pub(super) fn stop(&self, step: &mut Step, seconds: f32) {
        self.interrupt(step, false);
        let own = self.own(step.state);
        (own.queued, own.resting) = (0, self.default.unwrap_or(Request::zeroed()));
        self.return_to_rest(step, seconds);
    }

    /// Gives the current action another clip or another time. Whichever is kept is clamped to the other.
    fn move_to(&self, step: &mut Step, action: Option<u32>, time: Option<f32>) -> Result<()> {
        let Channel { clock, request, clip } = *self.current(step)?;
        let seconds = |step: &Step, request: &Request, clip: u32| {
            let ([from, _], length) = Self::extent(step, request, clip);
            (f64::from(from) * step.graph.library[clip as usize].duration, f64::from(length))
        };
        let (start, length) = seconds(step, &request, clip);
        let now = time.map_or(start + length * clock.phase.get(), f64::from);
        let request = Request { action: action.unwrap_or(request.action), ..request };
        let clip = if action.is_some() { self.clip_of(step, &request) } else { clip };
        let (start, length) = seconds(step, &request, clip);
        let phase = if length > 0.0 { ((now - start) / length).clamp(0.0, 1.0) } else { 0.0 };
        *self.current(step)? = Channel { clock: ClockState { phase: Wide::new(phase), ..clock }, request, clip };
        Ok(())
    }

    /// Holds clips at the host's times and weights. The source has what weight is left.
    fn drive(&self, step: &mut Step, clips: &[Driven]) -> Result<()> {
        if clips.len() > self.channels() {
            return Err(Error::limit(format!(
                "it has {} channels, too few for {} clips",
                self.channels(),
                clips.len()
            )));
        }
        clips.iter().try_for_each(|driven| self.action(step, driven.clip).map(drop))?;
        self.interrupt(step, false);
        self.own(step.state).queued = 0;
        let total: f32 = clips.iter().map(|driven| driven.weight.clamp(0.0, 1.0)).sum();
        let mut entries = [FadeEntry { key: SOURCE, weight: (1.0 - total).max(0.0) }; MAX_CHANNELS + 1];
        for (channel, driven) in (0..).zip(clips) {
            self.retire(step, channel);
            let request = Request { action: self.action(step, driven.clip)?.action, rate: 0.0, ..Request::ONCE }
                .with(Request::HOLDS, true);
            let (clip, mut clock) = (self.clip_of(step, &request), ClockState::zeroed());
            clock.start(step.graph.library[clip as usize].phase_at(driven.time.into()));
            *self.channel(step.state, channel) = Channel { clock, request, clip };
            entries[channel as usize + 1] =
                FadeEntry { key: channel, weight: driven.weight.clamp(0.0, 1.0) / total.max(1.0) };
        }
        self.fade(step.state).hold(&entries[..=clips.len()]);
        Ok(())
    }
}
