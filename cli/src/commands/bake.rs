//! `throng bake` writes what a graph plays as a GLB file or an animation texture.

use crate::bake::{Recorder, Scene, Take, Texture};
use crate::failure::{Failure, Result};
use crate::flags::{GroundFlags, seconds};
use crate::output;
use crate::print::{self, Printer, count, fixed};
use crate::script::{DEFAULT_DT, Script};
use crate::source::{GraphSource, Loaded};
use serde::Serialize;
use std::path::{Path, PathBuf};
use throng::Output;

#[derive(clap::Args)]
pub struct Bake {
    /// A timeline to play. Each one becomes a clip that is named after its file
    #[arg(long, value_name = "FILE")]
    script: Vec<PathBuf>,
    /// Bake this clip of the asset as it is, or `all`
    #[arg(long, value_name = "NAME")]
    clip: Vec<String>,
    /// A .glb file, or a .ktx2 texture with its index beside it [default: NAME.baked.glb, after the graph]
    #[arg(short, long, value_name = "FILE", value_parser = known_format)]
    output: Option<PathBuf>,
    /// How many frames of each script [default: the script's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,
    /// The seconds between keys, such as 0.02 or 1/30 [default: the script's, or 1/60]
    #[arg(long, value_name = "S", value_parser = seconds)]
    dt: Option<f64>,
    /// Move the character by its root motion, rather than keep it in place
    #[arg(long)]
    root_motion: bool,
    /// The skin whose matrices a texture holds
    #[arg(long, value_name = "N", default_value_t = 0)]
    skin: usize,
    /// What the character's random choices follow from
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    #[command(flatten)]
    ground: GroundFlags,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: GraphSource,
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn known_format(text: &str) -> Result<PathBuf, &'static str> {
    let is_known = |path: &PathBuf| has_extension(path, "glb") || has_extension(path, "ktx2");
    Some(text.into()).filter(is_known).ok_or("expected a name that ends in .glb or .ktx2")
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

#[derive(Serialize)]
struct Report {
    files: Vec<String>,
    bytes: usize,
    clip_count: usize,
    keys: usize,
    /// For a texture.
    #[serde(skip_serializing_if = "Option::is_none")]
    worst_error: Option<Worst>,
}

#[derive(Serialize)]
struct Worst {
    /// Metres.
    distance: f32,
}

impl Bake {
    pub fn run(&self, printer: &mut Printer) -> Result {
        let path = self.output.clone().unwrap_or_else(|| format!("{}.baked.glb", stem(&self.source.graph)).into());
        let index_path = has_extension(&path, "ktx2").then(|| path.with_extension("json"));
        let paths: Vec<&Path> = [&path].into_iter().chain(&index_path).map(PathBuf::as_path).collect();
        let (loaded, files) = (self.source.load()?, self.source.files(&self.source.graph));
        for path in &paths {
            output::check_free(path, self.force, self.script.iter().chain(&files).map(PathBuf::as_path))?;
        }
        loaded.graph.output_bytes(Output::Skinning(self.skin)).map_err(|error| Failure::about("--skin", error))?;
        let (takes, asset) = (self.record(&loaded, &paths)?, &loaded.asset);

        let (contents, worst_error) = if index_path.is_some() {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into();
            let texture = Texture::new(asset, self.skin, &takes, self.root_motion, name)?;
            let index = serde_json::to_string_pretty(&texture.index).map_err(|cause| Failure::about("JSON", cause))?;
            (vec![texture.to_ktx2(), (index + "\n").into()], Some(Worst { distance: texture.worst_error }))
        } else {
            let file = self.source.asset_file()?;
            let scene = Scene::new(asset, file.as_ref().map(|(path, options)| (path.as_path(), options)))?;
            (vec![scene.into_glb(asset.skeleton(), &takes, self.root_motion)?], None)
        };
        paths.iter().zip(&contents).try_for_each(|(path, bytes)| output::replace(path, bytes))?;

        let report = Report {
            files: paths.iter().map(|path| path.display().to_string()).collect(),
            bytes: contents.iter().map(Vec::len).sum(),
            clip_count: takes.len(),
            keys: takes.iter().map(|take| take.keys.len()).sum(),
            worst_error,
        };
        if self.json { printer.json(&report) } else { report.print(printer) }
    }

    fn record(&self, loaded: &Loaded, outputs: &[&Path]) -> Result<Vec<Take>> {
        let mut recorder =
            Recorder { loaded, skin: self.skin, seed: self.seed, ground: &self.ground, takes: Vec::new() };
        let unscripted = (self.script.is_empty() && self.clip.is_empty()).then_some(None);
        for path in self.script.iter().map(|path| Some(path.as_path())).chain(unscripted) {
            let script = Script::read(path, self.dt, &self.source)?;
            let inputs = script.files_read(|graph| self.source.files(graph));
            outputs.iter().try_for_each(|path| output::check_free(path, true, inputs.iter().map(PathBuf::as_path)))?;
            let frames = self.frames.unwrap_or(script.frames);
            script.unreached(frames).into_iter().for_each(|warning| print::remark("warning", warning));
            recorder.script(&stem(path.unwrap_or(&self.source.graph)), &script, frames)?;
        }
        for name in &self.clip {
            let clips = match loaded.asset.find_clip(name) {
                Err(_) if name == "all" && !loaded.asset.clips().is_empty() => 0..loaded.asset.clips().len(),
                found => found.map(|clip| clip..clip + 1).map_err(|error| Failure::about("--clip", error))?,
            };
            clips.into_iter().try_for_each(|clip| recorder.clip(clip, self.dt.unwrap_or(DEFAULT_DT)))?;
        }
        Ok(recorder.takes)
    }
}

impl Report {
    fn print(&self, printer: &mut Printer) -> Result {
        let (clips, keys) = (count(self.clip_count, "clip"), count(self.keys, "key"));
        printer.line(format_args!("{}: {clips} of {keys} in {} bytes", self.files.join(" and "), self.bytes))?;
        let Some(Worst { distance }) = self.worst_error else { return Ok(()) };
        printer.line(format_args!("Half floats move a joint by {} mm at most.", fixed(distance * 1e3, 2)))
    }
}
