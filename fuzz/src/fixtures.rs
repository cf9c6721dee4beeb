//! The rig, the graphs and the files that inputs refer to.

use crate::{random_graph, subjects};
use std::path::PathBuf;
use std::sync::{LazyLock, OnceLock};
use tempfile::TempDir;
use throng::asset::{Asset, Clip, Curve, Joint, Skeleton, Track};
use throng::model::GraphDef;
use throng::{Graph, Result, Source, Transform};

pub const EVERYTHING: &str = include_str!("everything.toml");
pub const STICK: &str = include_str!("../../examples/stick/stick.gltf");

/// The leg of the tests' random graphs, with arms to mirror, a skin, a curve, and a clip `grow` that scales.
pub static RIG: LazyLock<Asset> = LazyLock::new(|| rig().expect("the rig is valid"));

fn rig() -> Result<Asset> {
    let leg = random_graph::asset();
    let mut joints = leg.skeleton().joints().to_vec();
    let arm = |(name, x)| Joint::new(name, Some(1), Transform::from_translation([x, 0.5, 0.0]));
    joints.extend([("arm_l", 0.2), ("arm_r", -0.2)].map(arm));
    let mut asset = Asset::new(Skeleton::new(joints)?);
    asset.add_skin(asset.skeleton().rest_skin())?;
    let (blink, mut grow) = (asset.add_curve(Curve::new("blink", 0.0))?, Clip::new("grow", 0.5));
    grow.joint_mut(2).scale = Some(Track::linear([(0.0, [1.0; 3]), (0.5, [2.0, 1.0, 0.5])])?);
    grow.curves.insert(blink, Track::linear([(0.0, [0.0]), (0.5, [1.0])])?);
    for clip in leg.clips().iter().map(|clip| Clip::clone(clip)).chain([grow]) {
        asset.add_clip(clip)?;
    }
    Ok(asset)
}

/// Graphs for [`RIG`]: some with nearly everything, each node and control alone, and random ones.
pub static GRAPHS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let levels = "levels = [{}, { from = 1, every = 3, interpolate = true }, { from = 2, every = 2, drop = 'knee' }]";
    let own = [EVERYTHING.into(), format!("{levels}\n{EVERYTHING}")];
    own.into_iter().chain(subjects::all().into_iter().map(|subject| subject.text)).collect()
});

/// One of the [`GRAPHS`], compiled on first use. Half of all bytes give one of the first two.
pub fn graph(byte: u8) -> &'static Graph {
    static COMPILED: [OnceLock<Graph>; 128] = [const { OnceLock::new() }; 128];
    let index = usize::from(byte) % if byte < 128 { GRAPHS.len() } else { 2 };
    COMPILED[index].get_or_init(|| crate::common::compile(&RIG, &GRAPHS[index]))
}

/// A graph with the asset that it names, or else with [`RIG`].
pub fn gather(definition: GraphDef) -> Result<Source> {
    match definition.asset {
        Some(_) => Source::import(definition, &Default::default()),
        None => Source::new(definition, RIG.clone()),
    }
}

/// A BVH take of a person who takes a step.
pub fn take() -> String {
    let joint = |name: &str, offset: &str, below: &str| {
        format!("JOINT {name}\n{{\nOFFSET {offset}\nCHANNELS 3 Zrotation Xrotation Yrotation\n{below}}}\n")
    };
    let end = "End Site\n{\nOFFSET 0 0 0.1\n}\n";
    let leg = |side: &str, x: f32| {
        let shin = joint(&format!("{side}Leg"), "0 -0.4 0", &joint(&format!("{side}Foot"), "0 -0.4 0", end));
        joint(&format!("{side}UpLeg"), &format!("{x} 0 0"), &shin)
    };
    let body = [joint("Spine", "0 0.2 0", &joint("Head", "0 0.4 0", end)), leg("Left", 0.1), leg("Right", -0.1)];
    let frame = |at: u8| format!("0 0.9 0.{at} 0 0 {at}{}\n", format!(" 0 {} 0", 5 * at).repeat(8));
    format!(
        "HIERARCHY\nROOT Hips\n{{\nOFFSET 0 0.9 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation \
        Yrotation\n{}}}\nMOTION\nFrames: 3\nFrame Time: 0.1\n{}",
        body.concat(),
        [0, 1, 2].map(frame).concat()
    )
}

/// Writes an input into this thread's temporary folder, beside some files for it to name.
pub fn as_file(input: &[u8]) -> PathBuf {
    thread_local!(static FOLDER: TempDir = folder().expect("a temporary folder can be filled"));
    let path = FOLDER.with(|folder| folder.path().join("input"));
    std::fs::write(&path, input).expect("the temporary folder can be written");
    path
}

fn folder() -> std::io::Result<TempDir> {
    let folder = TempDir::with_prefix("throng-fuzz-")?;
    let files = [
        ("stick.gltf", STICK),
        ("take.bvh", &take()),
        ("joints.toml", "Hips = 'hip'"),
        ("look.toml", "clips = { center = 'a', left = 'b' }"),
        ("rolling.toml", include_str!("../../graph/recipes/wheel.toml")),
        ("other.toml", "output = 'leap'\nparameters.x = 'vec3'\nnodes.leap.clip = 'c'"),
    ];
    files.iter().try_for_each(|(name, text)| std::fs::write(folder.path().join(name), text))?;
    Ok(folder)
}

/// The texts of the project's files in a folder, and in those below it, whose names end so.
pub fn project_files(folder: &str, ending: &str) -> Vec<String> {
    let mut paths = vec![PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..").join(folder)];
    let mut texts = Vec::new();
    while let Some(path) = paths.pop() {
        if let Ok(entries) = path.read_dir() {
            paths.extend(entries.flatten().map(|entry| entry.path()));
            paths.sort();
        } else if path.to_string_lossy().ends_with(ending) {
            texts.extend(std::fs::read_to_string(path));
        }
    }
    texts
}

/// The blocks of TOML in the manual.
pub fn manual_examples() -> Vec<String> {
    let pages = project_files("docs", ".md");
    let blocks = pages.iter().flat_map(|page| page.split("```toml\n").skip(1));
    blocks.filter_map(|rest| rest.split("```").next()).map(String::from).collect()
}
