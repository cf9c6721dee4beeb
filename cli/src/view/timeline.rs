//! The stage's past: a snapshot every few steps, and what the user did in between.
//!
//! The engine gives the same bits for the same inputs, so any frame is a snapshot and a few steps away. Frame `n` is
//! what shows after `n` steps, and a cue of frame `n` is carried out before the step that leaves it.

use super::stage::{Floor, Moment, Stage};
use crate::script::Action;
use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::time::{Duration, Instant};
use throng::{Event, Result, Segment, Sweep};

const STEPS_A_KEYFRAME: u64 = 15;

/// How far back one can scrub: ten seconds, or what fits.
const MAX_KEYFRAMES: usize = 41;
const MAX_KEYFRAME_BYTES: usize = 256 << 20;

/// How much a recording holds: ten minutes, or what fits. Past either, it starts anew from the oldest keyframe.
const MAX_RECORDED_STEPS: u64 = 36_000;
const MAX_RECORDED_BYTES: usize = 4 << 20;

pub struct Timeline {
    pub stage: Stage,
    /// The index of the character that is traced.
    inspected: usize,
    sweeps: Vec<Sweep>,
    frame: u64,
    /// The last frame that has been reached. It is past `frame` after a scrub, until something new is done.
    latest: u64,
    keyframes: VecDeque<Rc<Keyframe>>,
    /// Where the recording starts.
    origin: Rc<Keyframe>,
    /// Those since the origin, and how many of them have been carried out.
    cues: Vec<Cue>,
    done: usize,
    /// By the frame that their step led to.
    traces: BTreeMap<u64, Trace>,
    /// What a step takes, averaged over the last few.
    pub cost: Duration,
}

pub struct Keyframe {
    pub frame: u64,
    pub moment: Moment,
}

pub struct Cue {
    pub frame: u64,
    pub edit: Edit,
}

pub enum Edit {
    /// On the character with this index, or on all. `text` is the action as a script's key and value.
    Act {
        on: Option<usize>,
        action: Box<Action>,
        text: String,
    },
    Floor(Floor),
}

/// What a step did to the inspected character, beside its pose.
pub struct Trace {
    pub events: Vec<Event>,
    pub segments: Vec<Segment>,
}

impl Edit {
    /// Fails only if every character refuses, since what a node accepts depends on the state that it is in.
    fn carry_out(&self, stage: &mut Stage) -> Result<()> {
        match self {
            Self::Act { on, action, .. } => {
                let chosen = on.map_or(&stage.actors[..], |index| &stage.actors[index..=index]);
                let outcomes = chosen.iter().map(|actor| action.command(&mut stage.crowd, actor.id));
                outcomes.reduce(Result::or).unwrap_or(Ok(()))
            }
            Self::Floor(floor) => {
                stage.set_floor(*floor);
                Ok(())
            }
        }
    }

    /// Whether an earlier edit makes no difference if this one follows it at once, as when a slider moves.
    fn replaces(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Floor(_), Self::Floor(_)) => true,
            (Self::Act { on, action, .. }, Self::Act { on: earlier_on, action: earlier, .. }) => {
                let (Action::Set(new), Action::Set(old)) = (&**action, &**earlier) else { return false };
                on == earlier_on && new.keys().eq(old.keys())
            }
            _ => false,
        }
    }

    fn bytes(&self) -> usize {
        size_of::<Cue>() + if let Self::Act { text, .. } = self { text.len() } else { 0 }
    }
}

impl Timeline {
    /// Takes one step, so that there are poses to show.
    pub fn new(stage: Stage, sweeps: Vec<Sweep>) -> Result<Self> {
        let origin = Rc::new(Keyframe { frame: 0, moment: stage.moment() });
        let (cues, traces, cost) = Default::default();
        let keyframes = [origin.clone()].into();
        let mut this =
            Self { stage, inspected: 0, sweeps, frame: 0, latest: 0, keyframes, origin, cues, done: 0, traces, cost };
        this.step()?;
        Ok(this)
    }

    /// Drops the past after a change that no cue can make, such as a new graph, and takes one step.
    pub fn start_anew(&mut self, sweeps: Vec<Sweep>) -> Result<()> {
        self.origin = Rc::new(Keyframe { frame: self.frame, moment: self.stage.moment() });
        (self.keyframes, self.latest, self.sweeps) = ([self.origin.clone()].into(), self.frame, sweeps);
        (self.cues, self.done, self.traces, self.cost) = Default::default();
        if self.inspected >= self.stage.actors.len() {
            self.inspected = 0;
        }
        self.step()
    }

    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The frames that can be gone to.
    pub fn reach(&self) -> RangeInclusive<u64> {
        self.keyframes[0].frame + 1..=self.latest
    }

    pub fn inspected(&self) -> usize {
        self.inspected
    }

    pub fn inspect(&mut self, index: usize) {
        self.inspected = index;
        self.traces.clear();
    }

    /// Those up to the present frame, the newest first.
    pub fn traces(&self) -> impl Iterator<Item = (u64, &Trace)> {
        self.traces.range(..=self.frame).rev().map(|(&frame, trace)| (frame, trace))
    }

    /// What led to the present frame.
    pub fn recording(&self) -> (&Keyframe, &[Cue]) {
        (&self.origin, &self.cues[..self.cues.partition_point(|cue| cue.frame < self.frame)])
    }

    pub fn step(&mut self) -> Result<()> {
        self.carry_out_cues();
        let start = Instant::now();
        self.stage.step()?;
        self.cost = if self.cost.is_zero() { start.elapsed() } else { (self.cost * 15 + start.elapsed()) / 16 };
        self.frame += 1;
        self.trace()?;
        if self.frame > self.latest {
            self.latest = self.frame;
            if self.frame.is_multiple_of(STEPS_A_KEYFRAME) {
                self.add_keyframe();
            }
        }
        Ok(())
    }

    /// Goes to the nearest frame within reach. It arrives by a step, since only a step gives the poses that it gave.
    pub fn seek(&mut self, frame: u64) -> Result<()> {
        let reach = self.reach();
        self.rewind(frame.clamp(*reach.start(), *reach.end()) - 1)?;
        self.step()
    }

    /// Does something before the next step. What had followed the present frame is forgotten.
    pub fn add(&mut self, edit: Edit) -> Result<()> {
        self.carry_out_cues();
        edit.carry_out(&mut self.stage)?;
        let frame = self.frame;
        self.cues.truncate(self.done);
        self.cues.pop_if(|last| last.frame == frame && edit.replaces(&last.edit));
        self.cues.push(Cue { frame, edit });
        self.keyframes.retain(|keyframe| keyframe.frame <= frame);
        self.traces.split_off(&(frame + 1));
        (self.done, self.latest) = (self.cues.len(), frame);
        Ok(())
    }

    /// Does something before the last step, and takes that again, so that it shows while time is stopped.
    pub fn amend(&mut self, edit: Edit) -> Result<()> {
        // Going back would lose what was done just before time stopped.
        if self.cues[..self.done].last().is_none_or(|last| last.frame < self.frame) {
            self.rewind(self.frame - 1)?;
        }
        let outcome = self.add(edit);
        self.step()?;
        // With time stopped no keyframe comes along to trim the recording.
        if self.recorded_bytes() > 2 * MAX_RECORDED_BYTES {
            let sweeps = std::mem::take(&mut self.sweeps);
            self.start_anew(sweeps)?;
        }
        outcome
    }

    fn rewind(&mut self, frame: u64) -> Result<()> {
        let keyframe = self.keyframes[self.keyframes.partition_point(|keyframe| keyframe.frame <= frame) - 1].clone();
        if !(keyframe.frame..=frame).contains(&self.frame) {
            self.stage.return_to(&keyframe.moment)?;
            self.frame = keyframe.frame;
            self.done = self.cues.partition_point(|cue| cue.frame < keyframe.frame);
        }
        (self.frame..frame).try_for_each(|_| self.step())
    }

    fn carry_out_cues(&mut self) {
        while let Some(cue) = self.cues.get(self.done).filter(|cue| cue.frame == self.frame) {
            // It was accepted when it was added, in this very state.
            _ = cue.edit.carry_out(&mut self.stage);
            self.done += 1;
        }
    }

    fn trace(&mut self) -> Result<()> {
        let (crowd, id) = (&self.stage.crowd, self.stage.actors[self.inspected].id);
        let events = crowd.events().iter().filter(|event| event.character() == id).copied().collect();
        let mut trace = Trace { events, segments: Vec::new() };
        for &sweep in &self.sweeps {
            trace.segments.extend(crowd.sweep(id, sweep)?);
        }
        if !trace.events.is_empty() || !trace.segments.is_empty() {
            self.traces.insert(self.frame, trace);
        }
        Ok(())
    }

    fn add_keyframe(&mut self) {
        let moment = self.stage.moment();
        let fitting = (MAX_KEYFRAME_BYTES / moment.snapshot.len()).clamp(2, MAX_KEYFRAMES);
        self.keyframes.push_back(Rc::new(Keyframe { frame: self.frame, moment }));
        self.keyframes.drain(..self.keyframes.len().saturating_sub(fitting));
        let oldest = self.keyframes[0].clone();
        self.traces = self.traces.split_off(&oldest.frame);
        if self.frame - self.origin.frame > MAX_RECORDED_STEPS || self.recorded_bytes() > MAX_RECORDED_BYTES {
            self.done -= self.cues.drain(..self.cues.partition_point(|cue| cue.frame < oldest.frame)).len();
            self.origin = oldest;
        }
    }

    fn recorded_bytes(&self) -> usize {
        self.cues.iter().map(|cue| cue.edit.bytes()).sum()
    }
}
