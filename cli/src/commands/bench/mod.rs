//! `throng bench` times a crowd that runs the user's own graph.

mod report;
mod scatter;
mod timed;

use crate::failure::{Failure, Result};
use crate::flags::{self, backend_names, from_one_to};
use crate::print::{self, Printer};
use crate::script::{Player, Script};
use crate::source::GraphSource;
use crate::timing::{self, MAX_CHARACTERS, MAX_THREADS};
use indexmap::IndexSet;
use indicatif::{ProgressBar, ProgressStyle};
use report::{Breakdown, Memory, Report, Run};
use std::path::PathBuf;
use std::time::Duration;
use throng::{Backend, CrowdOptions, Output};
use timed::{TimedCrowd, Workload};

/// The frames that one crowd runs before the next has its turn, so that all meet the same background load.
const TURN: usize = 10;
/// How often each figure of the breakdown is measured.
const ROUNDS: usize = 9;
/// The most bytes that the crowds may take together.
const MAX_BYTES: u64 = 8 << 30;

#[derive(clap::Args)]
#[command(mut_arg("graph", |graph| graph.required(false).default_value("demo")))]
pub struct Bench {
    /// A timeline that every character loops, each from its own moment [default: parameters spread at random]
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// How many characters
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = from_one_to(MAX_CHARACTERS))]
    characters: usize,
    /// How many frames are timed for each back end and thread count
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = from_one_to(1_000_000))]
    frames: usize,
    /// The thread counts, with commas between [default: 1, and one for each core]
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = from_one_to(MAX_THREADS))]
    threads: Vec<usize>,
    /// The instruction sets, with commas between [default: all that the processor has]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = backend_names())]
    backend: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: GraphSource,
}

impl Bench {
    pub fn run(&self, printer: &mut Printer) -> Result {
        let loaded = self.source.load()?;
        let script = Script::read(self.script.as_deref(), None, &self.source)?;
        script.unreached(script.frames).into_iter().for_each(|warning| print::remark("warning", warning));
        Player::rehearse(&script, &loaded, 0)?;
        let work = Workload {
            loaded: &loaded,
            script: &script,
            is_scripted: self.script.is_some(),
            characters: self.characters,
        };
        let (setups, memory) = (self.setups()?, Memory::of(&loaded.graph, self.characters)?);
        let bytes = memory.total_bytes as u64 * setups.len() as u64;
        if bytes > MAX_BYTES {
            let cause = format!("{} crowds of this size take {} GiB", setups.len(), bytes >> 30);
            return Err(Failure::about(
                "--characters",
                format!("{cause}; ask for fewer, or for one `--backend` and `--threads`"),
            ));
        }
        if let Some(note) = scatter::note(&loaded.graph).filter(|_| !work.is_scripted) {
            print::remark("note", note);
        }
        if cfg!(debug_assertions) {
            print::remark("warning", "this build is not optimised, so its times mean little; build with `--release`");
        }

        // It draws only on a terminal.
        let style = ProgressStyle::with_template("timing {wide_bar}").unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new((self.frames.div_ceil(TURN) + setups.len()) as u64).with_style(style);
        let options =
            |&(backend, threads): &(Backend, usize)| CrowdOptions::default().backend(backend).threads(threads);
        let mut crowds: Vec<TimedCrowd> =
            bar.wrap_iter(setups.iter()).map(|setup| TimedCrowd::new(&work, options(setup))).collect::<Result<_>>()?;
        for first in bar.wrap_iter((0..self.frames).step_by(TURN)) {
            crowds.iter_mut().try_for_each(|timed| timed.take_turn(TURN.min(self.frames - first)))?;
        }
        let hash = same_hash(&mut crowds)?;
        let runs = setups
            .iter()
            .zip(&crowds)
            .map(|(&(backend, threads), timed)| Run::new(backend, threads, &timed.times, self.characters));
        let runs = runs.collect();
        drop(crowds);
        let breakdown = self.breakdown(&work, setups[0].0)?;
        bar.finish_and_clear();

        let (graph, joint_count) = (self.source.graph.display().to_string(), loaded.asset.skeleton().joints().len());
        let report = Report {
            graph,
            characters: self.characters,
            frames: self.frames,
            joint_count,
            runs,
            breakdown,
            memory,
            hash,
        };
        if self.json { printer.json(&report) } else { report.print(printer) }
    }

    /// Each back end with each thread count. By default the one that a crowd would pick comes first.
    fn setups(&self) -> Result<Vec<(Backend, usize)>> {
        let names: IndexSet<&str> = match self.backend.is_empty() {
            true => [Backend::default()].into_iter().chain(Backend::available()).map(Backend::name).collect(),
            false => self.backend.iter().map(|name| flags::backend(name).map(Backend::name)).collect::<Result<_>>()?,
        };
        let threads = if self.threads.is_empty() { vec![1, timing::cores()] } else { self.threads.clone() };
        let threads: IndexSet<usize> = threads.into_iter().collect();
        let backends = names.into_iter().filter_map(Backend::from_name);
        Ok(backends.flat_map(|backend| threads.iter().map(move |&threads| (backend, threads))).collect())
    }

    /// Profiles a crowd without outputs, whose times are steadier. What the outputs add is measured against it.
    fn breakdown(&self, work: &Workload, backend: Backend) -> Result<Breakdown> {
        let timed = |outputs: &[Output]| {
            TimedCrowd::new(work, CrowdOptions::default().backend(backend).threads(1).outputs(outputs.to_vec()))
        };
        let mut crowds = [timed(&[])?, timed(&[Output::Skinning(0)])?];
        let mut best = [Duration::MAX; 2];
        for _ in 0..ROUNDS {
            for (timed, best) in crowds.iter_mut().zip(&mut best) {
                // With levels of detail, a pose that has not moved on is not worked out again.
                timed.advance()?;
                *best = timed.evaluate().min(*best);
            }
        }
        let profile = crowds[0].crowd().profile(ROUNDS);
        Ok(Breakdown::new(backend, &profile, best[1].saturating_sub(best[0]), self.characters))
    }
}

/// The hash of the last frame, on which all must agree: times of work that differs cannot be compared.
fn same_hash(crowds: &mut [TimedCrowd]) -> Result<String> {
    let hashes: IndexSet<String> = crowds.iter_mut().map(|timed| timing::hash(timed.crowd())).collect::<Result<_>>()?;
    match hashes.len() {
        1 => Ok(hashes[0].clone()),
        _ => Err(Failure::Message(
            "the back ends or thread counts gave different poses, which is a bug in throng".into(),
        )),
    }
}
