//! Runs ozz-animation-rs beside throng's `workloads` example: first to compare their poses, then to time them in turn.

mod crowd;
mod rig;

use crowd::Crowd;
use rig::Rig;
use serde_json::{Value, json};
use std::num::NonZeroUsize;
use std::process::{Command, ExitCode};
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: throng-peer WORKLOADS_PROGRAM UAL_GLTF OZZ_FOLDER [ROUNDS]";
const CHARACTERS: usize = 10_000;
/// The frames that one round times.
const FRAMES: usize = 9;
/// The characters whose poses are compared, and after how many frames.
const COMPARED: (usize, usize) = (200, 30);

/// How far the elements of the matrices may differ, on average and at most. ozz's importer drops keys to within 1 mm,
/// which turns a short bone by up to a degree or two.
const MEAN_LIMIT: f64 = 2e-3;
const LIMIT: f64 = 3e-2;
/// Its IK also takes the knee's plane from a pole rather than from the hinge, which moves a knee by up to 2 cm.
const IK_LIMIT: f64 = 0.1;

struct Throng<'a> {
    program: &'a str,
    asset: &'a str,
    workload: &'a str,
}

impl Throng<'_> {
    fn run(&self, frames: usize, option: &str, value: usize) -> Result<Value> {
        let mut command = Command::new(self.program);
        command.args([
            self.asset,
            "--workload",
            self.workload,
            "--frames",
            &frames.to_string(),
            option,
            &value.to_string(),
        ]);
        let output = command.output().map_err(|error| format!("{}: {error}", self.program))?;
        if !output.status.success() {
            return Err(format!("{}: {}", self.program, String::from_utf8_lossy(&output.stderr).trim_end()).into());
        }
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let rounds = arguments.get(3).map_or("5", String::as_str).parse();
    let ([program, asset, folder] | [program, asset, folder, _], Ok(rounds)) = (&arguments[..], rounds) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    let outcome = Rig::read(asset.as_ref(), folder.as_ref()).and_then(|rig| {
        ["single", "layered"]
            .into_iter()
            .try_for_each(|workload| report(&rig, &Throng { program, asset, workload }, rounds))
    });
    outcome.map_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn report(rig: &Rig, throng: &Throng, rounds: NonZeroUsize) -> Result<()> {
    let [mean, largest] = compare(rig, throng)?;
    let mut crowd = Crowd::new(rig, throng.workload == "layered", CHARACTERS)?;
    crowd.update()?;
    let (mut times, mut lanes) = (Vec::new(), Value::Null);
    for _ in 0..rounds.get() {
        let frame = |_| {
            let start = Instant::now();
            crowd.update().map(|()| start.elapsed().as_nanos() as f64 / CHARACTERS as f64)
        };
        let peer = median((0..FRAMES).map(frame).collect::<Result<_>>()?);
        let own = throng.run(FRAMES, "--characters", CHARACTERS)?;
        times.push((peer, own["ns_per_character"].as_f64().ok_or("throng gave no time")?));
        lanes = own["lanes"].clone();
    }
    let of = |part: fn(&(f64, f64)) -> f64| (median(times.iter().map(part).collect()) * 10.0).round() / 10.0;
    let report = json!({
        "workload": throng.workload,
        "ozz_animation_rs_ns": of(|time| time.0),
        "throng_ns": of(|time| time.1),
        "throng_lanes": lanes,
        "ratio": of(|time| time.0 / time.1),
        "mean_difference": mean,
        "largest_difference": largest,
    });
    println!("{report}");
    Ok(())
}

/// The mean and the largest difference between the engines' matrices, or an error if they are too far apart.
fn compare(rig: &Rig, throng: &Throng) -> Result<[f64; 2]> {
    let ((characters, frames), is_layered) = (COMPARED, throng.workload == "layered");
    let (dump, mut crowd) = (throng.run(frames, "--dump", characters)?, Crowd::new(rig, is_layered, characters)?);
    (0..frames).try_for_each(|_| crowd.update())?;
    let legs = [rig.branch("DEF-thigh.L")?, rig.branch("DEF-thigh.R")?];
    let mut differences = Vec::new();
    for (character, matrices) in crowd.matrices.chunks(rig.skin.len()).enumerate() {
        for (place, (matrix, &(joint, _))) in matrices.iter().zip(&rig.skin).enumerate() {
            let limit = if is_layered && legs.iter().any(|leg| leg[joint]) { IK_LIMIT } else { LIMIT };
            for (element, &peer) in
                matrix.as_flattened().iter().enumerate().filter(|_| !crowd.is_near_a_wrap(character))
            {
                let own = dump["matrices"][character][place][element].as_f64().ok_or("throng gave too few matrices")?;
                let difference = (own - f64::from(peer)).abs();
                if !(0.0..=limit).contains(&difference) {
                    let (workload, name) = (throng.workload, &dump["joints"][place]);
                    return Err(
                        format!("{workload}: joint {name} of character {character} differs by {difference}").into()
                    );
                }
                differences.push(difference);
            }
        }
    }
    let mean = differences.iter().sum::<f64>() / differences.len() as f64;
    if !(0.0..=MEAN_LIMIT).contains(&mean) {
        return Err(format!("{}: the matrices differ by {mean} on average", throng.workload).into());
    }
    Ok([mean, differences.into_iter().fold(0.0, f64::max)])
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
