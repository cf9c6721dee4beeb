//! `throng sample` prints one pose, as a crowd of one gives it for a graph of one clip.

use crate::failure::{Failure, Result};
use crate::print::{Printer, count, fixed, numbers};
use crate::shown::Joint;
use crate::source::ImportFlags;
use indexmap::IndexMap;
use serde::Serialize;
use std::path::PathBuf;
use throng::asset::{self, Asset};
use throng::model::{Clip, GraphDef};
use throng::{Crowd, CrowdOptions, Graph, Output};

#[derive(clap::Args)]
pub struct Sample {
    /// A glTF, GLB, FBX or BVH file, a pack, or `demo`
    file: PathBuf,
    /// The clip's name or, if no clip has that name, its index from 0
    #[arg(long, value_name = "NAME_OR_INDEX")]
    clip: String,
    /// Seconds from the clip's start, clamped to the clip
    #[arg(long, value_name = "SECONDS", default_value = "0", allow_negative_numbers = true, value_parser = seconds)]
    time: f32,
    /// Print JSON, with whole matrices
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    import: ImportFlags,
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|time: &f32| !time.is_nan()).ok_or("expected a number of seconds, such as 0.5")
}

#[derive(Serialize)]
struct Report<'a> {
    joints: Vec<Joint<'a>>,
    morphs: Vec<Morph<'a>>,
}

#[derive(Serialize)]
struct Morph<'a> {
    name: &'a str,
    weights: Vec<f32>,
}

impl Sample {
    pub fn run(&self, printer: &mut Printer) -> Result {
        let asset = self.import.load(&self.file)?;
        let clip = self.find_clip(&asset)?;
        let node = Clip::new(&clip.name).looping(false).time(self.time.clamp(0.0, clip.duration));
        let graph =
            Graph::compile(&GraphDef::new(node), &asset).map_err(|error| Failure::about(self.file.display(), error))?;
        let options = CrowdOptions::default().threads(1).outputs([Output::Model, Output::Curves]);
        let mut crowd = Crowd::with_options(&graph, options)?;
        let id = crowd.spawn();
        crowd.update(0.0)?;

        let mut morphs: IndexMap<&str, Vec<f32>> = IndexMap::new();
        for (curve, &weight) in asset.curves().iter().zip(crowd.curves(id)?) {
            if let Some(node) = &curve.morph_of {
                morphs.entry(node).or_default().push(weight);
            }
        }
        let joints = asset.skeleton().joints().iter().zip(crowd.model(id)?);
        let report = Report {
            joints: joints.map(|(own, matrix)| Joint::new(own, matrix)).collect(),
            morphs: morphs.into_iter().map(|(name, weights)| Morph { name, weights }).collect(),
        };
        if self.json {
            return printer.json(&report);
        }
        let row = |joint: &Joint| {
            let [x, y, z] = joint.position().map(|x| fixed(x, 4));
            [joint.name.into(), x, y, z]
        };
        printer.table(["joint", ">x", ">y", ">z"], report.joints.iter().map(row))?;
        printer.section(["morph", "weights"], report.morphs.iter().map(|own| [own.name.into(), numbers(&own.weights)]))
    }

    fn find_clip<'a>(&self, asset: &'a Asset) -> Result<&'a asset::Clip> {
        let clips = asset.clips();
        let cause = match (asset.find_clip(&self.clip), self.clip.parse::<usize>()) {
            (Ok(index), _) => return Ok(&clips[index]),
            (_, Ok(index)) if index < clips.len() => return Ok(&clips[index]),
            _ if clips.is_empty() => "it has no clips".into(),
            (_, Ok(index)) => {
                format!("there is no clip {index}; it has {}, counted from 0", count(clips.len(), "clip"))
            }
            (Err(error), _) => error.to_string(),
        };
        Err(Failure::about(self.file.display(), cause))
    }
}
