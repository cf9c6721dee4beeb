//! `throng demo` runs and times a crowd on the built-in rig.

use crate::failure::Result;
use crate::flags::{self, backend_names, from_one_to};
use crate::humanoid::{self, RUN_SPEED, WALK_SPEED};
use crate::picture;
use crate::print::{Printer, count};
use crate::random::variation;
use crate::timing::{self, MAX_CHARACTERS, MAX_THREADS};
use serde::Serialize;
use std::path::PathBuf;
use std::time::Instant;
use throng::model::GraphDef;
use throng::{CharacterId, Crowd, CrowdOptions, Graph, Matrix3x4, Output, Target, Work};

/// The seconds of one frame.
const DT: f32 = 1.0 / 60.0;

#[derive(clap::Args)]
pub struct Demo {
    /// How many characters
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = from_one_to(MAX_CHARACTERS))]
    characters: usize,
    /// How many frames, of 1/60 s each
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = from_one_to(u32::MAX))]
    frames: usize,
    /// How many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = from_one_to(MAX_THREADS))]
    threads: Option<usize>,
    /// The instruction set
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = backend_names())]
    backend: String,
    /// Draw the last frame
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Only print the demo's graph file, as a start for your own
    #[arg(long, exclusive = true)]
    print_graph: bool,
}

#[derive(Serialize)]
struct Report {
    characters: usize,
    frames: usize,
    joint_count: usize,
    threads: usize,
    backend: &'static str,
    ms_per_frame: f64,
    ns_per_character: f64,
    hash: String,
}

impl Demo {
    pub fn run(&self, printer: &mut Printer) -> Result {
        if self.print_graph {
            return printer.lines(humanoid::GRAPH);
        }
        self.png.as_deref().map(picture::check_path).transpose()?;
        let graph = Graph::compile(&GraphDef::parse(humanoid::GRAPH)?, &humanoid::asset()?)?;
        let threads = self.threads.unwrap_or_else(timing::cores);
        let mut crowd = Crowd::with_options(
            &graph,
            CrowdOptions::default().backend(flags::backend(&self.backend)?).threads(threads),
        )?;
        let characters = (0..self.characters).map(|index| spawn(&mut crowd, index)).collect::<Result<Vec<_>>>()?;

        // The first touch of the outputs' memory is no part of a frame's cost.
        crowd.update(0.0)?;
        let start = Instant::now();
        (0..self.frames).try_for_each(|_| crowd.update(DT))?;
        let frame_seconds = start.elapsed().as_secs_f64() / self.frames as f64;

        let report = Report {
            characters: self.characters,
            frames: self.frames,
            joint_count: graph.asset().skeleton().joints().len(),
            threads,
            backend: crowd.backend().name(),
            ms_per_frame: frame_seconds * 1e3,
            ns_per_character: frame_seconds * 1e9 / self.characters as f64,
            hash: timing::hash(&crowd)?,
        };
        if let Some(path) = &self.png {
            let shown = &characters[..characters.len().min(picture::MAX_CROWD)];
            let mut poses = vec![0.0_f32; shown.len() * report.joint_count * 12];
            let target = Target::new(Output::Model, &mut poses, graph.output_bytes(Output::Model)?);
            crowd.run(Work::evaluate(shown).to(&mut [target]))?;
            let poses: Vec<Matrix3x4> = poses.as_chunks().0.iter().copied().map(Matrix3x4).collect();
            picture::crowd(graph.asset().skeleton(), &poses).save(path)?;
        }
        if self.json { printer.json(&report) } else { report.print(printer) }
    }
}

impl Report {
    fn print(&self, printer: &mut Printer) -> Result {
        let Self { joint_count, backend, ms_per_frame, ns_per_character, hash, .. } = self;
        let (characters, frames) = (count(self.characters, "character"), count(self.frames, "frame"));
        let threads = count(self.threads, "thread");
        printer.line(format_args!("{characters} of {joint_count} joints, {frames}, {backend} on {threads}"))?;
        printer.line(format_args!("{ms_per_frame:.2} ms a frame, {ns_per_character:.0} ns a character"))?;
        printer.line(format_args!("hash {hash}"))
    }
}

/// Adds a character that stands, walks or runs on uneven ground, and may wave.
fn spawn(crowd: &mut Crowd, index: usize) -> Result<CharacterId> {
    let between = |low: f32, high: f32, stream| low + (high - low) * variation(index, stream);
    let (speed, wave_chance) = match between(0.0, 1.0, 0) {
        ..0.2 => (0.0, 0.6),
        ..0.65 => (WALK_SPEED * between(0.85, 1.2, 1), 0.2),
        _ => (RUN_SPEED * between(0.8, 1.0, 1), 0.05),
    };
    let id = crowd.spawn();
    for (name, value) in [
        ("speed", speed),
        ("phase", between(0.0, 1.0, 2)),
        ("ground_left", between(0.0, 0.03, 3)),
        ("ground_right", between(0.0, 0.03, 4)),
    ] {
        crowd.set(id, crowd.graph().parameter(name)?, value)?;
    }
    crowd.set(id, crowd.graph().parameter("waving")?, between(0.0, 1.0, 5) < wave_chance)?;
    Ok(id)
}
