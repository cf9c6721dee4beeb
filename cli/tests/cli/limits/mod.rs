//! Small files that ask for gigabytes, hours or other people's files, run under a cap on memory and time.

mod counts;
mod graphs;

use crate::support::{ARM_BVH, Folder, Outcome};
use serde_json::{Value, json};
use std::os::unix::fs::symlink;
use std::process::Command;

/// With 1 GiB of address space and a minute, so that a missing limit fails the test and spares the machine.
fn capped(folder: &Folder, arguments: &str) -> Outcome {
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -v 1048576 && exec timeout 60 \"$@\"", "sh", env!("CARGO_BIN_EXE_throng")]);
    Outcome::of(shell.args(arguments.split_whitespace()).current_dir(folder.path("")))
}

#[track_caller]
fn assert_refused(folder: &Folder, arguments: &str, words: &str) {
    let outcome = capped(folder, arguments);
    assert!(outcome.error().contains(words), "{:.300}", outcome.error());
}

fn repeat(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// A track that moves a node, with `keys` keys from the time `first` on.
#[derive(Clone, Copy)]
struct Keys {
    node: usize,
    first: usize,
    keys: usize,
}

/// A glTF with clips `c0`, `c1` and so on. Times and values both come from `ramp.bin`, which counts in 1/64ths.
fn gltf(nodes: usize, clips: &[Vec<Keys>]) -> Value {
    let (mut accessors, mut animations) = (Vec::new(), Vec::new());
    for (clip, tracks) in clips.iter().enumerate() {
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for &Keys { node, first, keys } in tracks {
            channels.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": "translation" } }));
            samplers.push(json!({ "input": accessors.len(), "output": accessors.len() + 1 }));
            accessors.extend([("SCALAR", 4 * first), ("VEC3", 0)].map(|(shape, offset)| {
                json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": keys, "type": shape })
            }));
        }
        animations.push(json!({ "name": format!("c{clip}"), "samplers": samplers, "channels": channels }));
    }
    json!({
        "nodes": vec![json!({}); nodes],
        "buffers": [{ "uri": "ramp.bin" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 1 << 20 }],
        "accessors": accessors,
        "animations": animations,
    })
}

/// The asset, its buffer, and `graph.toml` with these keys.
fn project(asset: &Value, keys: &str) -> Folder {
    let ramp = Vec::from_iter((0..1 << 18).flat_map(|index| (index as f32 / 64.0).to_le_bytes()));
    let graph = format!("asset = 'rig.gltf'\n{keys}");
    Folder::new().with("ramp.bin", ramp).with("rig.gltf", asset.to_string()).with("graph.toml", graph)
}

/// A chain of so many joints, and a clip `c0` that moves the first.
fn rig(joints: usize) -> Value {
    let mut rig = gltf(joints, &[vec![Keys { node: 0, first: 0, keys: 2 }]]);
    (1..joints).for_each(|node| rig["nodes"][node - 1] = json!({ "children": [node] }));
    rig
}

/// One clip of a megabyte.
fn long_take() -> Value {
    gltf(1, &[vec![Keys { node: 0, first: 0, keys: 1 << 16 }]])
}

/// A graph whose output is `count` layers over the clip `c0`.
fn layers(count: usize, layer: impl Fn(usize) -> String) -> String {
    format!("output = {{ type = 'layers', base = 'c0', layers = [{}] }}", repeat(count, |at| layer(at) + ","))
}

#[test]
fn a_gltf_that_decodes_to_gigabytes() {
    let mut zeros = long_take();
    zeros["accessors"][0] = json!({ "componentType": 5126, "count": 2_000_000_000, "type": "SCALAR" });
    assert_refused(&project(&zeros, ""), "info rig.gltf", "`max_expansion`");

    let mut reread = gltf(1500, &[Vec::from_iter((0..1500).map(|node| Keys { node, first: 0, keys: 2 }))]);
    reread["buffers"] = vec![json!({ "uri": "ramp.bin" }); 1500].into();
    reread["bufferViews"] = (0..1500).map(|buffer| json!({ "buffer": buffer, "byteLength": 24 })).collect();
    (0..1500).for_each(|track| reread["accessors"][2 * track]["bufferView"] = track.into());
    assert_refused(&project(&reread, ""), "info rig.gltf", "`max_expansion`");
}

#[test]
fn flags_move_the_limits_on_an_asset() {
    let folder = project(&gltf(100, &[Vec::from_iter((0..100).map(|node| Keys { node, first: 0, keys: 45_000 }))]), "");
    capped(&folder, "info rig.gltf").text();
    assert_refused(&folder, "info rig.gltf --max-expansion 1", "64 MiB plus 1 times its size");
    assert_refused(&folder, "info rig.gltf --max-bytes 1000000", "the 1000000 bytes");
}

#[test]
fn tracks_that_each_have_times_of_their_own() {
    let tracks = Vec::from_iter((0..4000).map(|node| Keys { node, first: 8 * node, keys: 8 }));
    let folder = project(&gltf(4000, &[tracks]), "output = 'c0'");
    assert_refused(&folder, "check graph.toml", "its frames would take over 512 MiB");
}

#[test]
fn narrow_clips_in_wide_rows() {
    let mut clips = vec![vec![Keys { node: 0, first: 0, keys: 2000 }]; 40];
    clips[0] = Vec::from_iter((0..2000).map(|node| Keys { node, first: 0, keys: 2 }));
    let folder = project(&gltf(2000, &clips), &layers(40, |at| format!("{{ pose = 'c{at}' }}")));
    assert_refused(&folder, "check graph.toml", "the graph's baked clips would take over 512 MiB");
}

#[test]
fn one_clip_asked_for_thousands_of_times() {
    let copies = format!("output = 'c0'\n[[import]]\n{}", repeat(3000, |at| format!("clips.copy{at} = 'c0'\n")));
    assert_refused(&project(&long_take(), &copies), "check graph.toml", "the imported clips would take over 512 MiB");

    let layer = |at| format!("{{ pose = 'c0', mode = 'additive', reference = {{ clip = 'c0', time = {at} }} }}");
    assert_refused(&project(&long_take(), &layers(1000, layer)), "check graph.toml", "the forms in which the graph");
}

#[test]
fn thousands_of_curves_that_follow_one() {
    let (mut face, mut rig) = (long_take(), gltf(1, &[]));
    face["nodes"][0] = json!({ "weights": [0] });
    face["accessors"][1]["type"] = "SCALAR".into();
    face["animations"][0]["channels"][0]["target"]["path"] = "weights".into();
    rig["nodes"] = vec![json!({ "weights": [0] }); 4000].into();
    let folder = project(&rig, "output = 'c0'\nimport = [{ file = 'face.gltf' }]").with("face.gltf", face.to_string());
    assert_refused(&folder, "check graph.toml", "the added clips would take over 512 MiB");
}

#[test]
fn an_fbx_curve_that_is_resampled_for_years() {
    const SECOND: u64 = 46_186_158_000;
    let times = Vec::from_iter((0..20_000).map(|key| (1000 * key * SECOND).to_string())).join(",");
    let values = vec!["0,90"; 10_000].join(",");
    let fbx = format!(
        r#"FBXHeaderExtension: {{ FBXVersion: 7400 }}
Objects: {{
Model: 1, "Model::bone", "LimbNode" {{ }}
AnimationStack: 2, "AnimStack::take", "" {{ }}
AnimationLayer: 3, "AnimLayer::layer", "" {{ }}
AnimationCurveNode: 4, "AnimCurveNode::R", "" {{ }}
AnimationCurve: 5, "AnimCurve::", "" {{
KeyTime: *20000 {{ a: {times} }}
KeyValueFloat: *20000 {{ a: {values} }}
KeyAttrFlags: *1 {{ a: 4 }}
KeyAttrDataFloat: *4 {{ a: 0,0,0,0 }}
KeyAttrRefCount: *1 {{ a: 20000 }}
}}
}}
Connections: {{
C: "OO",1,0
C: "OO",3,2
C: "OO",4,3
C: "OP",4,1,"Lcl Rotation"
C: "OP",5,4,"d|X"
}}
"#
    );
    assert_refused(&Folder::new().with("long.fbx", fbx), "info long.fbx", "`max_expansion`");
}

#[test]
fn what_a_graph_multiplies() {
    let rig = gltf(4096, &[Vec::from_iter((0..4096).map(|node| Keys { node, first: 0, keys: 1 }))]);
    // Each recipe uses the one before twice.
    let doubling = |times: usize, innermost: &str| {
        let uses = |at: usize| format!("{{ type = 'recipe', recipe = 'r{at}' }}");
        let twice = |at: usize| format!("{{ type = 'layers', base = {0}, layers = [{{ pose = {0} }}] }}", uses(at));
        let recipes = repeat(times, |at| format!("r{}.output = {}\n", at + 1, twice(at)));
        format!("output = {}\n[recipes]\n{innermost}\n{recipes}", uses(times))
    };
    let long_event = format!("r0 = {{ output = 'c0', emit = [{{ event = '{}', when = true }}] }}", "e".repeat(1 << 19));
    let masked = "r0.output = { type = 'layers', base = 'c0', layers = [{ pose = 'c0', mask = 'node_0' }] }";
    for (graph, words) in [
        (doubling(30, "r0.output = 'c0'"), "the graph uses recipes over 16384 times"),
        (doubling(12, &long_event), "over 4194304 parts"),
        (doubling(12, masked), "over 4194304 parts"),
    ] {
        assert_refused(&project(&rig, &graph), "check graph.toml", words);
    }
}

#[test]
fn many_events_and_curves_take_no_long_time() {
    let events = repeat(40_000, |_| "{ name = 'e', time = 0 },".into());
    let curves = repeat(4000, |at| format!("curves.a_curve_with_a_name_like_the_others_{at} = 1\n"));
    let asset = gltf(1, &[vec![Keys { node: 0, first: 0, keys: 2 }]]);
    capped(&project(&asset, &format!("output = 'c0'\n[clips.c0]\nevents = [{events}]\n{curves}")), "check graph.toml")
        .text();
}

fn script(step: &str) -> String {
    format!("version = 1\nsteps = [{{ frame = 0, {step} }}]")
}

#[test]
fn files_that_are_huge_or_never_end() {
    let folder = (Folder::new().with("asset.toml", "asset = 'pipe'\noutput = 'a'"))
        .with("include.toml", "include = ['pipe']\noutput = 'a'")
        .with("large.toml", "include = ['huge.pack']\noutput = 'a'")
        .with("pipe.toml", script("load = 'pipe'"))
        .with("huge.toml", script("load = 'huge.pack'"))
        .with("endless.toml", "version = 1\nduration = 1e30");
    assert!(Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    std::fs::File::create(folder.path("huge.pack")).unwrap().set_len(3 << 30).unwrap();
    for arguments in ["check asset.toml", "check include.toml", "run demo --script pipe.toml"] {
        assert_refused(&folder, arguments, "`pipe` is not a plain file");
    }
    assert_refused(&folder, "check large.toml", "includes come to over 64 MiB");
    assert_refused(&folder, "check huge.pack", "the limit of 2 GiB");
    assert_refused(&folder, "run demo --script huge.toml", "the limit of 64 MiB");
    assert_refused(&folder, "run demo --script endless.toml", "until frame 10000000");
}

#[test]
fn a_script_reloads_only_so_many_graphs() {
    let steps = repeat(65, |at| format!("{{ frame = 0, reload = '{}graph.toml' }},", "./".repeat(at)));
    let folder = (Folder::new().with("arm.bvh", ARM_BVH).with("graph.toml", "asset = 'arm.bvh'\noutput = 'arm'"))
        .with("script.toml", format!("version = 1\nsteps = [{steps}]"));
    assert_refused(&folder, "run graph.toml --script script.toml", "64 different graphs at most");
}

#[test]
fn a_script_keeps_only_so_many_snapshots() {
    let graph =
        format!("asset = 'arm.bvh'\noutput = 'arm'\n{}", repeat(20_000, |at| format!("parameters.p{at} = 'quat'\n")));
    let steps = repeat(5000, |at| format!("{{ frame = 0, snapshot = 's{at}' }},"));
    let folder = (Folder::new().with("arm.bvh", ARM_BVH).with("graph.toml", graph))
        .with("script.toml", format!("version = 1\nsteps = [{steps}]"));
    assert_refused(&folder, "run graph.toml --script script.toml", "snapshots would take over 256 MiB");
}

#[test]
fn a_script_writes_only_so_many_saves() {
    let parameters = repeat(2000, |at| format!("parameters.{}{at} = 1\n", "p".repeat(1000)));
    // Each is taken to be as large as the latest, so only the last need be.
    let steps = repeat(200, |at| format!("{{ frame = 0, save = 's{at}.json' }},"))
        + "{ frame = 1, reload = 'large.toml' }, { frame = 2, save = 'last.json' }";
    let folder = (Folder::new().with("arm.bvh", ARM_BVH))
        .with("graph.toml", "asset = 'arm.bvh'\noutput = 'arm'")
        .with("large.toml", format!("asset = 'arm.bvh'\noutput = 'arm'\n{parameters}"))
        .with("script.toml", format!("version = 1\nsteps = [{steps}]"));
    assert_refused(&folder, "run graph.toml --script script.toml", "saves would take over 256 MiB");
    assert!(!folder.path("s0.json").exists());
}

#[test]
fn graphs_and_scripts_stay_in_their_folders() {
    let folder =
        (Folder::new().with("arm.bvh", ARM_BVH).with("mod/graph.toml", "asset = '../arm.bvh'\noutput = 'arm'"))
            .with("mod/load.toml", script("load = '../save.json'"))
            .with("mod/save.toml", script("save = 'link/save.json'"))
            .with("mod/dangling.toml", script("save = 'dangling'"));
    capped(&folder, "check mod/graph.toml").text();
    assert_refused(&folder, "check mod/graph.toml --confine", "`../arm.bvh` lies outside the folder");
    assert_refused(&folder, "run demo --script mod/load.toml --confine", "`../save.json` lies outside the folder");

    symlink("..", folder.path("mod/link")).unwrap();
    symlink("../save.json", folder.path("mod/dangling")).unwrap();
    for arguments in ["run demo --script mod/save.toml", "run demo --script mod/dangling.toml"] {
        assert_refused(&folder, arguments, "only within its own folder");
    }
    assert!(!folder.path("save.json").exists());
}
