//! `throng pack` writes a graph, its rig and its compressed clips as one file.

use crate::failure::Result;
use crate::output;
use crate::print::{Printer, count, fixed};
use crate::source::{self, GraphSource};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Pack {
    /// The pack to write. It replaces no file but an earlier pack
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// How far compression may move a point 3 cm from any joint, such as 0.001 or 1mm
    #[arg(long, value_name = "METRES", default_value_t = throng::PackOptions::default().max_error, value_parser = metres)]
    max_error: f32,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: GraphSource,
}

fn metres(text: &str) -> Result<f32, &'static str> {
    let (number, per_metre) = text.strip_suffix("mm").map_or((text, 1.0), |number| (number.trim_end(), 1e3));
    let metres = number.parse().ok().map(|number: f64| (number / per_metre) as f32);
    metres
        .filter(|error| (1e-6..=1.0).contains(error))
        .ok_or("expected metres from 0.000001 to 1, or millimetres as in 0.5mm")
}

#[derive(Serialize)]
struct Report<'a> {
    bytes: usize,
    /// Of the clips that the graph plays.
    clip_bytes: usize,
    joint_count: usize,
    clip_count: usize,
    worst_error: Option<Worst<'a>>,
}

#[derive(Serialize)]
struct Worst<'a> {
    /// Metres.
    distance: f32,
    clip: &'a str,
    joint: &'a str,
    time: f32,
}

impl Pack {
    pub fn run(&self, printer: &mut Printer) -> Result {
        let path = self.output.display();
        output::check_replaceable(&self.output, "pack", &throng::unstable::PACK_MAGIC)?;
        let source = self.source.read(&self.source.graph)?;
        source::compile(&source, &self.source.graph)?;
        let clips = source.asset.clips().len();
        // It draws only on a terminal.
        let style = ProgressStyle::with_template("packing {wide_bar} {pos}/{len} clips");
        let bar = ProgressBar::new(clips as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.tick();
        let options = throng::PackOptions::default().max_error(self.max_error);
        let pack = source.pack_with_progress(&options, |done| bar.set_position(done as u64));
        bar.finish_and_clear();
        let pack = pack.map_err(|error| error.in_file(&self.source.graph))?;

        let worst = pack.worst_error.as_ref();
        let report = Report {
            bytes: pack.bytes.len(),
            clip_bytes: throng::Graph::from_pack(&pack.bytes)?.clip_bytes(),
            joint_count: source.asset.skeleton().joints().len(),
            clip_count: clips,
            worst_error: worst.map(|it| Worst {
                distance: it.distance,
                clip: &it.clip,
                joint: &it.joint,
                time: it.time,
            }),
        };
        output::replace(&self.output, &pack.bytes)?;
        if self.json {
            return printer.json(&report);
        }
        let Report { bytes, clip_bytes, joint_count, .. } = report;
        let (joints, clips) = (count(joint_count, "joint"), count(clips, "clip"));
        printer.line(format_args!("{path}: {joints} and {clips} in {bytes} bytes"))?;
        printer.line(format_args!("The clips that the graph plays take {clip_bytes} bytes in memory."))?;
        let Some(Worst { distance, clip, joint, time }) = report.worst_error else { return Ok(()) };
        let (distance, time) = (fixed(distance * 1e3, 4), fixed(time, 3));
        printer.line(format_args!("The worst error is {distance} mm, at joint `{joint}`, {time} s into `{clip}`."))
    }
}
