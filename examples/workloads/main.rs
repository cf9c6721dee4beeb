//! Times a benchmark workload, or prints its matrices. It prints one line of JSON.

mod workload;

use clap::Parser;
use serde_json::json;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;
use throng::asset::Asset;
use throng::{Backend, CrowdOptions, Pack, Source};
use workload::{DT, Workload};

/// Frames that run before any is timed.
const WARM_UP: usize = 10;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times a workload: the median frame over the number of characters.
#[derive(Parser)]
struct Arguments {
    /// The glTF file of Quaternius's Universal Animation Library, or a pack of it.
    asset: PathBuf,
    /// What every character does.
    #[arg(long, default_value = "layered")]
    workload: Workload,
    /// How many characters there are.
    #[arg(long, default_value = "10000")]
    characters: NonZeroUsize,
    /// How many frames are timed, or run before a dump.
    #[arg(long, default_value = "200")]
    frames: NonZeroUsize,
    /// 4, 8 or 16 [default: the most that the processor has].
    #[arg(long)]
    lanes: Option<usize>,
    /// How many threads share the work.
    #[arg(long, default_value = "1")]
    threads: NonZeroUsize,
    /// Time only the advance, which makes no pose.
    #[arg(long)]
    decide_only: bool,
    /// Print the last frame's matrices of the first K characters, in place of a time.
    #[arg(long, value_name = "K")]
    dump: Option<NonZeroUsize>,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(report) => {
            // A reader that has gone wants no more.
            let _ = writeln!(std::io::stdout(), "{report}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<serde_json::Value> {
    let asset = match Pack::is_at(&arguments.asset) {
        true => Source::load(&arguments.asset)?.asset,
        false => throng::import::load(&arguments.asset, &Default::default())?.asset,
    };
    let mut backends = Backend::available().filter(|backend| Backend::NAMES.contains(&backend.name()));
    let backend = backends.find(|backend| arguments.lanes.is_none_or(|lanes| lanes == backend.lanes()));
    let widest = Backend::default().lanes();
    let backend = backend.ok_or(format!("lanes must be 4, 8 or 16, and at most {widest} on this processor"))?;
    let options = CrowdOptions::default().backend(backend).threads(arguments.threads.get());
    match arguments.dump {
        Some(characters) => dump(arguments, &asset, characters.get(), options),
        None => time(arguments, &asset, options),
    }
}

fn time(arguments: &Arguments, asset: &Asset, options: CrowdOptions) -> Result<serde_json::Value> {
    let (characters, frames) = (arguments.characters.get(), arguments.frames.get());
    let mut crowd = arguments.workload.crowd(asset, characters, options)?;
    let mut frame = |_| {
        let start = Instant::now();
        if arguments.decide_only { crowd.advance(DT) } else { crowd.update(DT) }?;
        Ok(start.elapsed().as_nanos() as f64 / characters as f64)
    };
    let mut times = (0..WARM_UP + frames).map(&mut frame).collect::<Result<Vec<f64>>>()?.split_off(WARM_UP);
    times.sort_by(f64::total_cmp);
    Ok(json!({
        "characters": characters,
        "frames": frames,
        "lanes": crowd.backend().lanes(),
        "ns_per_character": (times[frames / 2] * 10.0).round() / 10.0,
        "workload": arguments.workload.name(),
    }))
}

fn dump(arguments: &Arguments, asset: &Asset, characters: usize, options: CrowdOptions) -> Result<serde_json::Value> {
    let mut crowd = arguments.workload.crowd(asset, characters, options)?;
    (0..arguments.frames.get()).try_for_each(|_| crowd.update(DT))?;
    let palette = |id| Ok(crowd.skinning(id)?.iter().map(|matrix| matrix.0).collect::<Vec<_>>());
    let skin = asset.skins().first().ok_or("the asset has no skin")?;
    Ok(json!({
        "frames": arguments.frames,
        "joints": skin.joints.iter().map(|&joint| &asset.skeleton().joints()[joint].name).collect::<Vec<_>>(),
        "matrices": crowd.characters().map(palette).collect::<Result<Vec<_>>>()?,
        "workload": arguments.workload.name(),
    }))
}
