//! What every open tab shares: the subject, its timeline and the clock. Time passes only while some tab asks.

use super::report::{self, Fault, Status};
use super::stage::{DEMO_LANES, Floor, Stage};
use super::subject::{Kind, Subject};
use super::timeline::{Edit, Timeline};
use super::watch::Watch;
use super::{DT, MAX_CHARACTERS, recording, scene};
use crate::print;
use crate::script::Action;
use crate::source::GraphSource;
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::{Duration, Instant, SystemTime};
use throng::{Error, Result, Sweep};

const DEMO_CHARACTERS: usize = 400;

/// After a longer gap between two questions, or more work in one, time slows down rather than catch up.
const MAX_GAP: Duration = Duration::from_millis(250);
const MAX_WORK: Duration = Duration::from_millis(40);

pub struct Session {
    arguments: GraphSource,
    watch: Watch,
    subject: Subject,
    timeline: Timeline,
    status: Status,
    /// When time last passed, and the part of a step that was left over.
    ticked: Instant,
    owed: f64,
    /// In slow motion, the poses of the step before, which the page is shown a mix with.
    earlier_poses: Option<Vec<f32>>,
}

/// What the page sends for each frame.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Question {
    /// The revision that it shows.
    seen: u64,
    commands: Vec<Command>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Command {
    /// One action of a script, on the inspected character or on all.
    Act {
        action: Value,
        everyone: bool,
    },
    Floor {
        slope: [f32; 2],
        raised: f32,
    },
    Inspect(usize),
    Characters(usize),
    Paused(bool),
    Speed(f64),
    /// These two pause. A step back is a seek.
    Seek(u64),
    Step,
    Restart,
}

impl Session {
    pub fn open(arguments: GraphSource, characters: Option<usize>, paused: bool) -> Result<Self> {
        let (watch, subject) = (Subject::watch(&arguments), Subject::load(&arguments)?);
        let usual = if subject.kind == Kind::Demo { DEMO_CHARACTERS } else { 1 };
        let timeline = begin(&subject, characters.unwrap_or(usual))?;
        // Counting from the time of day, a tab that outlives this process cannot take the next one's scene for its own.
        let first = SystemTime::UNIX_EPOCH.elapsed().map_or(1, |since| since.as_micros() as u64);
        let notes = subject.graph.warnings().to_vec();
        let status = Status { scene: first, revision: first, paused, speed: 1.0, fault: None, notes };
        let (ticked, owed, earlier_poses) = (Instant::now(), 0.0, None);
        Ok(Self { arguments, watch, subject, timeline, status, ticked, owed, earlier_poses })
    }

    pub fn scene(&self) -> Vec<u8> {
        scene::packet(&self.subject, self.status.scene)
    }

    /// `None` if the page is up to date.
    pub fn frame(&mut self, question: Question) -> Result<Option<Vec<u8>>> {
        if self.watch.has_changed() {
            self.reload();
        }
        let refusals = Vec::from_iter(question.commands.into_iter().filter_map(|command| self.obey(command).err()));
        self.pass_time()?;
        if question.seen == self.status.revision {
            return Ok(None);
        }
        let mut poses = self.timeline.stage.poses()?;
        for (now, &before) in poses.iter_mut().zip(self.earlier_poses.iter().flatten()) {
            *now = before + (*now - before) * self.owed as f32;
        }
        report::packet(&self.timeline, &self.status, refusals.last(), &poses).map(Some)
    }

    pub fn script(&self) -> Result<String> {
        match self.subject.kind {
            Kind::Asset => Err(Error::invalid("a script needs a graph to run on; `throng init` writes one")),
            _ => recording::script(&self.timeline),
        }
    }

    /// A graph that does not load leaves the last good one playing.
    fn reload(&mut self) {
        self.watch = Subject::watch(&self.arguments);
        let outcome = Subject::load(&self.arguments).and_then(|subject| {
            let dropped = self.timeline.stage.crowd.reload(&subject.graph)?;
            let of_first = dropped.iter().filter(|part| part.character == self.timeline.stage.actors[0].id);
            let notes = of_first.map(|part| format!("`{}` starts anew: {}", part.part, part.cause));
            self.status.notes = subject.graph.warnings().iter().cloned().chain(notes).collect();
            (self.subject, self.earlier_poses) = (subject, None);
            self.status.scene += 1;
            self.timeline.start_anew(sweeps(&self.subject)?)
        });
        self.status.fault = outcome.inspect_err(|error| print::remark("error", error)).err().map(Fault::new);
        self.status.revision += 1;
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        self.status.revision += 1;
        if !matches!(command, Command::Act { .. } | Command::Floor { .. }) {
            self.earlier_poses = None;
        }
        let (inspected, characters) = (self.timeline.inspected(), self.timeline.stage.actors.len());
        match command {
            Command::Act { action, everyone } => self.perform(act((!everyone).then_some(inspected), &action)?)?,
            Command::Floor { slope, raised } if slope.iter().all(|x| x.abs() <= 10.0) && raised.abs() <= 1e6 => {
                // It turns under the inspected character, who would otherwise be flung up or down.
                let stage = &self.timeline.stage;
                let pivot = stage.floor().under(stage.actors[inspected].position).into();
                self.perform(Edit::Floor(Floor { pivot, slope, raised }))?;
            }
            Command::Floor { .. } => return Err(Error::argument("the floor is too steep or too far")),
            Command::Inspect(index) if index < characters => self.timeline.inspect(index),
            Command::Inspect(index) => return Err(Error::argument(format!("there is no character {index}"))),
            Command::Characters(count @ 1..=MAX_CHARACTERS) => {
                self.timeline.stage.populate(&self.subject, count)?;
                self.timeline.inspect(0);
                self.timeline.start_anew(sweeps(&self.subject)?)?;
            }
            Command::Characters(_) => {
                return Err(Error::argument(format!("the viewer shows from 1 to {MAX_CHARACTERS} characters")));
            }
            Command::Paused(paused) => (self.status.paused, self.ticked) = (paused, Instant::now()),
            Command::Speed(speed @ 0.01..=4.0) => self.status.speed = speed,
            Command::Speed(_) => return Err(Error::argument("the speed must be from 0.01 to 4")),
            Command::Seek(frame) => {
                self.status.paused = true;
                self.timeline.seek(frame)?;
            }
            Command::Step => {
                self.status.paused = true;
                self.timeline.step()?;
            }
            Command::Restart => self.timeline = begin(&self.subject, characters)?,
        }
        Ok(())
    }

    fn perform(&mut self, edit: Edit) -> Result<()> {
        if self.status.paused { self.timeline.amend(edit) } else { self.timeline.add(edit) }
    }

    fn pass_time(&mut self) -> Result<()> {
        let gap = std::mem::replace(&mut self.ticked, Instant::now()).elapsed().min(MAX_GAP);
        if self.status.paused {
            return Ok(());
        }
        let is_slow = self.status.speed < 1.0;
        self.owed += gap.as_secs_f64() * self.status.speed / DT;
        self.status.revision += u64::from(is_slow || self.owed >= 1.0);
        while self.owed >= 1.0 {
            self.earlier_poses = is_slow.then(|| self.timeline.stage.poses()).transpose()?;
            self.timeline.step()?;
            self.owed = if self.ticked.elapsed() < MAX_WORK { self.owed - 1.0 } else { self.owed.fract() };
        }
        Ok(())
    }
}

fn begin(subject: &Subject, characters: usize) -> Result<Timeline> {
    let mut stage = Stage::new(&subject.graph)?;
    stage.populate(subject, characters)?;
    let mut timeline = Timeline::new(stage, sweeps(subject)?)?;
    if subject.kind == Kind::Demo {
        timeline.amend(act(Some(0), &json!({ "set": { "speed": DEMO_LANES[0], "waving": true } }))?)?;
    }
    Ok(timeline)
}

fn sweeps(subject: &Subject) -> Result<Vec<Sweep>> {
    subject.source.definition.sweeps.keys().map(|name| subject.graph.sweep(name)).collect()
}

/// `written` is a table with one key, as in a script's step.
fn act(on: Option<usize>, written: &Value) -> Result<Edit> {
    let table = written.to_string();
    let text = table.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let text = text.ok_or_else(|| Error::invalid("expected one action"))?.to_owned();
    Ok(Edit::Act { on, action: Box::new(Action::parse(&table)?), text })
}
