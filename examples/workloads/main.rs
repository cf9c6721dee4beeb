//! Times a benchmark workload, or prints its matrices. It prints one line of JSON.

mod game;
mod levels;
mod rigs;
mod scene;
#[allow(dead_code, reason = "tests and benchmarks use the rest")]
mod workload;

use clap::Parser;
use scene::{Scene, Settings};
use serde_json::json;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;
use throng::asset::Asset;
use throng::{Backend, CrowdOptions, Source};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times a workload: the median frame over the number of characters.
#[derive(Parser)]
struct Arguments {
    /// The glTF file of Quaternius's Universal Animation Library, or a pack of it.
    asset: PathBuf,
    #[command(flatten)]
    settings: Settings,
    /// How many frames are timed, or run before a dump.
    #[arg(long, default_value = "200")]
    frames: NonZeroUsize,
    /// 4, 8 or 16 [default: the most that the processor has].
    #[arg(long)]
    lanes: Option<usize>,
    /// How many threads share the work.
    #[arg(long, default_value = "1")]
    threads: NonZeroUsize,
    /// Print the last frame's matrices of the first K characters, in place of a time.
    #[arg(long, value_name = "K", conflicts_with_all = ["characters", "crowds", "decide_only"])]
    dump: Option<NonZeroUsize>,
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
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

fn run(mut arguments: Arguments) -> Result<serde_json::Value> {
    let asset = match arguments.asset.extension().is_some_and(|extension| extension == "pack") {
        true => Source::load(&arguments.asset)?.asset,
        false => throng::import::load(&arguments.asset, &Default::default())?.asset,
    };
    let mut backends = Backend::available().filter(|backend| Backend::NAMES.contains(&backend.name()));
    let backend = backends.find(|backend| arguments.lanes.is_none_or(|lanes| lanes == backend.lanes()));
    let widest = Backend::default().lanes();
    let backend = backend.ok_or(format!("lanes must be 4, 8 or 16, and at most {widest} on this processor"))?;
    let options = CrowdOptions::default().threads(arguments.threads.get());
    let options = if arguments.lanes.is_some() { options.backend(backend) } else { options };
    arguments.settings.characters = arguments.dump.unwrap_or(arguments.settings.characters);
    let scene = Scene::new(&arguments.settings, &asset, &options)?;
    if arguments.dump.is_some() { dump(&arguments, &asset, scene) } else { time(&arguments, scene) }
}

fn time(arguments: &Arguments, mut scene: Scene) -> Result<serde_json::Value> {
    let (characters, frames) = (arguments.settings.characters.get(), arguments.frames.get());
    scene.warm_up()?;
    let frame = |_| {
        let start = Instant::now();
        scene.frame()?;
        Ok(start.elapsed().as_nanos() as f64 / characters as f64)
    };
    let mut times = (0..frames).map(frame).collect::<Result<Vec<f64>>>()?;
    times.sort_by(f64::total_cmp);
    let mut report = json!({
        "bytes_per_character": scene.crowds[0].graph().state_bytes(),
        "characters": characters,
        "crowds": scene.crowds.len(),
        "frames": frames,
        "lanes": scene.crowds[0].backend().lanes(),
        "ns_per_character": (times[frames / 2] * 10.0).round() / 10.0,
        "workload": arguments.settings.workload.name(),
        "worst_over_mean": (100.0 * times[frames - 1] * frames as f64 / times.iter().sum::<f64>()).round() / 100.0,
    });
    if let Some(share) = scene.share_fading()? {
        report["share_in_transition"] = share.into();
    }
    Ok(report)
}

fn dump(arguments: &Arguments, asset: &Asset, mut scene: Scene) -> Result<serde_json::Value> {
    (0..arguments.frames.get()).try_for_each(|_| scene.frame())?;
    let crowd = &scene.crowds[0];
    let palette = |id| Ok(crowd.skinning(id, 0)?.iter().map(|matrix| matrix.0).collect::<Vec<_>>());
    let skin = asset.skins().first().ok_or("the asset has no skin")?;
    Ok(json!({
        "frames": arguments.frames,
        "joints": skin.joints.iter().map(|&joint| &asset.skeleton().joints()[joint].name).collect::<Vec<_>>(),
        "matrices": crowd.characters().map(palette).collect::<Result<Vec<_>>>()?,
        "workload": arguments.settings.workload.name(),
    }))
}
