//! What a benchmark found, as JSON or as tables.

use super::timed::FrameTime;
use crate::failure::Result;
use crate::print::{Printer, count};
use serde::Serialize;
use std::time::Duration;
use throng::{Backend, Graph, Output, Profile};

#[derive(Serialize)]
pub struct Report {
    pub graph: String,
    pub characters: usize,
    pub frames: usize,
    pub joint_count: usize,
    pub runs: Vec<Run>,
    pub breakdown: Breakdown,
    pub memory: Memory,
    pub hash: String,
}

/// One back end on one number of threads. Each figure for a character is a median over the frames.
#[derive(Serialize)]
pub struct Run {
    backend: &'static str,
    threads: usize,
    median_ms: f64,
    worst_ms: f64,
    ns_per_character: f64,
    advance_ns: f64,
    evaluate_ns: f64,
}

/// Of evaluating, on one thread.
#[derive(Serialize)]
pub struct Breakdown {
    backend: &'static str,
    steps: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    instruction: Option<usize>,
    name: &'static str,
    arguments: String,
    /// Means over the crowd.
    runs_per_character: f64,
    ns_per_character: f64,
}

#[derive(Serialize)]
pub struct Memory {
    /// These two are for each character.
    state_bytes: usize,
    output_bytes: usize,
    clip_bytes: usize,
    pub total_bytes: usize,
}

fn nanoseconds_each(time: Duration, characters: usize) -> f64 {
    time.as_secs_f64() * 1e9 / characters as f64
}

fn median(times: impl Iterator<Item = Duration>) -> Duration {
    let mut times: Vec<Duration> = times.collect();
    times.sort_unstable();
    (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2
}

impl Run {
    pub fn new(backend: Backend, threads: usize, times: &[FrameTime], characters: usize) -> Self {
        let frames = || times.iter().map(|time| time.advance + time.evaluate);
        Self {
            backend: backend.name(),
            threads,
            median_ms: median(frames()).as_secs_f64() * 1e3,
            worst_ms: frames().max().unwrap_or_default().as_secs_f64() * 1e3,
            ns_per_character: nanoseconds_each(median(frames()), characters),
            advance_ns: nanoseconds_each(median(times.iter().map(|time| time.advance)), characters),
            evaluate_ns: nanoseconds_each(median(times.iter().map(|time| time.evaluate)), characters),
        }
    }
}

impl Breakdown {
    /// `skinning` is what the output adds to the `profile`.
    pub fn new(backend: Backend, profile: &Profile, skinning: Duration, characters: usize) -> Self {
        let step = |instruction, name, arguments: &str, runs: usize, time| Step {
            instruction,
            name,
            arguments: arguments.into(),
            runs_per_character: runs as f64 / characters as f64,
            ns_per_character: nanoseconds_each(time, characters),
        };
        let mut steps: Vec<Step> = profile
            .instructions
            .iter()
            .map(|own| step(Some(own.index), own.name, &own.arguments, own.runs, own.time))
            .collect();
        steps.push(step(None, "transpose", "with forming batches", characters, profile.base));
        steps.push(step(None, "skin", "the hierarchy, and writing matrices", characters, skinning));
        Self { backend: backend.name(), steps }
    }
}

impl Memory {
    pub fn of(graph: &Graph, characters: usize) -> Result<Self> {
        // A crowd starts each character's output on a cache line.
        let output_bytes = graph.output_bytes(Output::Skinning(0))?.next_multiple_of(64);
        let (state_bytes, clip_bytes) = (graph.state_bytes(), graph.clip_bytes());
        let total_bytes = characters.saturating_mul(state_bytes + output_bytes).saturating_add(clip_bytes);
        Ok(Self { state_bytes, output_bytes, clip_bytes, total_bytes })
    }
}

impl Report {
    pub fn print(&self, printer: &mut Printer) -> Result {
        let (characters, joints) = (count(self.characters, "character"), count(self.joint_count, "joint"));
        printer.line(format_args!("{}: {characters} of {joints}, {}", self.graph, count(self.frames, "frame")))?;
        let run = |run: &Run| {
            let [median, worst] = [run.median_ms, run.worst_ms].map(|time| format!("{time:.3}"));
            let [each, advance, evaluate] =
                [run.ns_per_character, run.advance_ns, run.evaluate_ns].map(|time| format!("{time:.0}"));
            [run.backend.into(), run.threads.to_string(), median, worst, each, advance, evaluate]
        };
        let headings = ["back end", ">threads", ">median ms", ">worst ms", ">ns a character", ">advance", ">evaluate"];
        printer.section(headings, self.runs.iter().map(run))?;

        let total: f64 = self.breakdown.steps.iter().map(|step| step.ns_per_character).sum();
        let step = |step: &Step| {
            [
                step.instruction.map_or(String::new(), |index| index.to_string()),
                step.name.into(),
                format!("{:.2}", step.runs_per_character),
                format!("{:.1}", step.ns_per_character),
                format!("{:.0}%", 100.0 * step.ns_per_character / total.max(f64::MIN_POSITIVE)),
                step.arguments.clone(),
            ]
        };
        printer.lines(&format!("\nEvaluating, with {} on one thread:", self.breakdown.backend))?;
        printer.table(
            [">", "instruction", ">runs", ">ns a character", ">share", ""],
            self.breakdown.steps.iter().map(step),
        )?;

        let Memory { state_bytes, output_bytes, clip_bytes, total_bytes } = self.memory;
        let [clips, total] = [clip_bytes, total_bytes].map(|bytes| bytes as f64 / 1e6);
        printer.lines(&format!(
            "\nA character has {state_bytes} bytes of state and {output_bytes} of matrices. \
             With {clips:.2} MB of clips, the crowd takes {total:.2} MB.\nhash {}",
            self.hash
        ))
    }
}
