//! `throng info` lists what is in an asset.

use crate::failure::Result;
use crate::picture::{Bounds, rest_pose};
use crate::print::{Printer, count, fixed};
use crate::source::ImportFlags;
use serde::Serialize;
use std::path::PathBuf;
use throng::asset::{self, Asset, Track};

/// Deeper joints are indented no further.
const MAX_INDENT: usize = 24;

#[derive(clap::Args)]
pub struct Info {
    /// A glTF, GLB, FBX or BVH file, a pack, or `demo`
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    import: ImportFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    joints: Vec<Joint<'a>>,
    skins: Vec<Skin<'a>>,
    clips: Vec<Clip<'a>>,
    curves: Vec<Curve<'a>>,
    /// Of the box around the rest pose.
    size: [f32; 3],
    /// Of all clips' keys.
    bytes: usize,
}

#[derive(Serialize)]
struct Joint<'a> {
    name: &'a str,
    parent: Option<usize>,
    node: Option<usize>,
}

#[derive(Serialize)]
struct Skin<'a> {
    name: &'a str,
    joints: &'a [usize],
}

#[derive(Serialize)]
struct Clip<'a> {
    name: &'a str,
    duration: f32,
    tracks: usize,
    keys: usize,
    bytes: usize,
    events: Vec<Event<'a>>,
}

#[derive(Serialize)]
struct Event<'a> {
    name: &'a str,
    time: f32,
    end: Option<f32>,
}

#[derive(Serialize)]
struct Curve<'a> {
    name: &'a str,
    rest: f32,
    morph_of: Option<&'a str>,
}

impl<'a> Clip<'a> {
    fn new(clip: &'a asset::Clip) -> Self {
        let events = clip.events.iter().map(|own| Event { name: &own.name, time: own.time, end: own.end }).collect();
        let mut this = Self { name: &clip.name, duration: clip.duration, tracks: 0, keys: 0, bytes: 0, events };
        for tracks in clip.joints.values() {
            tracks.translation.iter().chain(&tracks.scale).for_each(|track| this.count(track));
            tracks.rotation.iter().for_each(|track| this.count(track));
        }
        clip.curves.values().for_each(|track| this.count(track));
        this
    }

    fn count<const N: usize>(&mut self, track: &Track<N>) {
        self.tracks += 1;
        self.keys += track.times().len();
        self.bytes += size_of_val(track.times()) + size_of_val(track.values());
    }
}

impl<'a> Report<'a> {
    fn new(asset: &'a Asset) -> Self {
        let clips: Vec<Clip> = asset.clips().iter().map(|clip| Clip::new(clip)).collect();
        let joint = |own: &'a asset::Joint| Joint { name: &own.name, parent: own.parent, node: own.node };
        let curve =
            |own: &'a asset::Curve| Curve { name: &own.name, rest: own.rest, morph_of: own.morph_of.as_deref() };
        Self {
            joints: asset.skeleton().joints().iter().map(joint).collect(),
            skins: asset.skins().iter().map(|own| Skin { name: &own.name, joints: &own.joints }).collect(),
            curves: asset.curves().iter().map(curve).collect(),
            size: Bounds::of(rest_pose(asset.skeleton())).size().to_array(),
            bytes: clips.iter().map(|clip| clip.bytes).sum(),
            clips,
        }
    }
}

impl Info {
    pub fn run(&self, printer: &mut Printer) -> Result {
        let asset = self.import.load(&self.file)?;
        let report = Report::new(&asset);
        if self.json {
            return printer.json(&report);
        }
        let Report { joints, skins, clips, curves, size, bytes } = &report;
        let counts = [(joints.len(), "joint"), (skins.len(), "skin"), (clips.len(), "clip"), (curves.len(), "curve")];
        printer.line(format_args!("{}: {}", self.file.display(), counts.map(|(n, noun)| count(n, noun)).join(", ")))?;
        let size = size.map(|side| fixed(side, 2)).join(" x ");
        printer.line(format_args!("The rest pose measures {size}. The keys take {bytes} bytes."))?;

        let joint_row = |&index: &usize| {
            let depth = asset.skeleton().ancestors(index).take(MAX_INDENT).count();
            [index.to_string(), "  ".repeat(depth) + joints[index].name]
        };
        printer.section([">joint", "name"], asset.skeleton().depth_first().iter().map(joint_row))?;

        let skin_row =
            |(index, skin): (usize, &Skin)| [index.to_string(), skin.name.into(), skin.joints.len().to_string()];
        printer.section([">skin", "name", ">joints"], skins.iter().enumerate().map(skin_row))?;

        let clip_row = |(index, clip): (usize, &Clip)| {
            let [index, tracks, keys, bytes] = [index, clip.tracks, clip.keys, clip.bytes].map(|n| n.to_string());
            let events = clip.events.iter().map(|event| event.name).collect::<Vec<_>>().join(", ");
            [index, clip.name.into(), fixed(clip.duration, 3), tracks, keys, bytes, events]
        };
        let headings = [">clip", "name", ">seconds", ">tracks", ">keys", ">bytes", "events"];
        printer.section(headings, clips.iter().enumerate().map(clip_row))?;

        let curve_row = |(index, curve): (usize, &Curve)| [index.to_string(), curve.name.into(), fixed(curve.rest, 3)];
        printer.section([">curve", "name", ">rest"], curves.iter().enumerate().map(curve_row))
    }
}
