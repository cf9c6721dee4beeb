//! A script is a timeline of parameter changes and commands for one character.
//!
//! `format` is what a file holds, this file gives each step its frame, and `player` carries the steps out.
//! `troupe` does that for every character of a crowd.

mod commands;
mod format;
mod parameters;
mod player;
mod saves;
mod state;
mod troupe;

pub use format::Action;
pub use player::Player;
pub use troupe::Troupe;

use crate::source::{GraphSource, Loaded};
use format::{File, Step};
use indexmap::IndexMap;
use std::path::{Path, PathBuf};
use throng::unstable::{Document, KeyPath};
use throng::{Error, Result};

/// The newest version of the file format.
const VERSION: u32 = 1;

/// The shortest and longest frame, in seconds.
pub const DT_RANGE: std::ops::RangeInclusive<f64> = 1e-6..=1e6;
pub const DEFAULT_DT: f64 = 1.0 / 60.0;

/// The latest frame of a step, and the last of a script. Checking a script plays it up to its last step.
const MAX_FRAME: u64 = 10_000_000;
/// The most graphs that a script reloads. All are compiled before it starts.
const MAX_GRAPHS: usize = 64;

pub struct Script {
    document: Document,
    /// The seconds of one frame.
    pub dt: f64,
    /// How many frames it lasts.
    pub frames: u64,
    /// In the order of their frames, and then as they were written.
    cues: Vec<Cue>,
    /// Those that it reloads, by the names that it gives their files.
    pub graphs: IndexMap<String, Loaded>,
}

/// One action, and the frame that it comes before.
struct Cue {
    frame: u64,
    action: Action,
    /// The seconds that a `set` takes.
    over: f64,
    place: KeyPath,
}

impl Script {
    /// Reads a file, or with none makes a script without steps. A `dt` that is given replaces the file's.
    pub fn read(path: Option<&Path>, dt: Option<f64>, source: &GraphSource) -> Result<Self> {
        let document = path.map_or_else(|| Document::parse(&format!("version = {VERSION}")), Document::read)?;
        let document = document.confined(source.confine);
        let top = KeyPath::default();
        let fault = |place: KeyPath, cause: &str| document.locate(&place, Error::invalid(cause));
        if !document.has_version() {
            let cause = format!("a script needs a `version`, which is the number {VERSION}");
            return Err(fault(top.key("version"), &cause));
        }
        let file: File = document.deserialize_versioned("script", VERSION)?;
        if file.dt.is_some_and(|dt| !DT_RANGE.contains(&dt)) {
            let (least, most) = DT_RANGE.into_inner();
            return Err(fault(top.key("dt"), &format!("`dt` must be from {least} to {most} seconds")));
        }
        let dt = dt.or(file.dt).unwrap_or(DEFAULT_DT);

        let mut cues = Vec::new();
        for (index, step) in file.steps.into_iter().enumerate() {
            let place = top.key("steps").index(index);
            let frame = step.check(dt).map_err(|(key, cause)| fault(place.key(key), &cause))?;
            let over = step.over.unwrap_or(0.0);
            cues.extend(step.actions.into_iter().map(|(key, action)| Cue {
                frame,
                action,
                over,
                place: place.key(key),
            }));
        }
        cues.sort_by_key(|cue| cue.frame);

        let frames = match (file.frames, file.duration) {
            (Some(_), Some(_)) => return Err(fault(top.key("duration"), "give `frames` or `duration`, not both")),
            (Some(frames), None) => frames,
            (None, Some(seconds)) => frames_in(seconds, dt),
            (None, None) => cues
                .iter()
                .map(|cue| cue.frame.saturating_add(frames_in(cue.over + 1.0, dt)))
                .max()
                .unwrap_or(frames_in(1.0, dt))
                .clamp(1, MAX_FRAME + 1),
        };
        let key = if file.frames.is_some() { "frames" } else { "duration" };
        if frames > MAX_FRAME + 1 {
            let cause = format!("a script can last until frame {MAX_FRAME} at the latest");
            return Err(document.locate(&top.key(key), Error::limit(cause)));
        }
        if frames == 0 {
            return Err(fault(top.key(key), &format!("`{key}` must be over 0")));
        }
        let mut script = Self { document, dt, frames, cues, graphs: IndexMap::new() };
        for Cue { action, place, .. } in &script.cues {
            if let Action::Reload(file) = action
                && !script.graphs.contains_key(file)
            {
                let graph = match script.graphs.len() {
                    MAX_GRAPHS => Err(Error::limit(format!("a script reloads {MAX_GRAPHS} different graphs at most"))),
                    _ => script.beside(file).and_then(|path| source.load_from(&path)),
                };
                let graph = graph.map_err(|error| script.document.locate(place, error))?;
                script.graphs.insert(file.clone(), graph);
            }
        }
        Ok(script)
    }

    /// A file that it names.
    fn beside(&self, relative: &str) -> Result<PathBuf> {
        Ok(self.document.named_file(relative)?.components().filter(|part| part.as_os_str() != ".").collect())
    }

    /// The saves that its steps load, and all that the graphs which they reload are made from.
    pub fn files_read(&self, files_of_graph: impl Fn(&Path) -> Vec<PathBuf>) -> Vec<PathBuf> {
        let loaded = |cue: &Cue| if let Action::Load(file) = &cue.action { self.beside(file).ok() } else { None };
        let graphs = self.graphs.keys().filter_map(|file| self.beside(file).ok());
        self.cues.iter().filter_map(loaded).chain(graphs.flat_map(|path| files_of_graph(&path))).collect()
    }

    /// A warning about the first step that a run of so many frames does not reach.
    pub fn unreached(&self, frames: u64) -> Option<Error> {
        let cue = self.cues.iter().find(|cue| cue.frame >= frames)?;
        let cause = format!("this step is at frame {}, but the run ends with frame {}", cue.frame, frames - 1);
        Some(self.document.locate(&cue.place, Error::invalid(cause)))
    }
}

impl Step {
    /// Its frame, or the key at fault and the cause.
    fn check(&self, dt: f64) -> Result<u64, (&'static str, String)> {
        let (key, frame) = match (self.time, self.frame) {
            (Some(_), Some(_)) => return Err(("frame", "give `time` or `frame`, not both".into())),
            (Some(..0.0), None) => return Err(("time", "`time` must not be negative".into())),
            (Some(time), None) => ("time", frames_in(time, dt)),
            (None, Some(frame)) => ("frame", frame),
            (None, None) => return Err(("time", "a step needs a `time` or a `frame`".into())),
        };
        let sets = self.actions.iter().any(|(_, action)| matches!(action, Action::Set(_)));
        match self.over {
            _ if frame > MAX_FRAME => Err((key, format!("a step can be at frame {MAX_FRAME} at the latest"))),
            _ if self.actions.is_empty() => Err((key, "this step does nothing; give it a `set` or a command".into())),
            Some(..0.0) => Err(("over", "`over` must not be negative".into())),
            Some(_) if !sets => Err(("over", "`over` is the time that a `set` takes, but this step has none".into())),
            _ => Ok(frame),
        }
    }
}

/// How many frames start before a time. A hundredth of a frame is forgiven, so that 0.0167 s is one frame of 1/60 s.
fn frames_in(seconds: f64, dt: f64) -> u64 {
    (seconds / dt - 0.01).ceil() as u64
}
