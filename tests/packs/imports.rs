//! The keys that gather a graph's clips from files.

use crate::common::{Actor, assert_at, assert_near, refusal, shared};
use std::path::MAIN_SEPARATOR;
use throng::{Graph, PackOptions, Source};

/// A BVH take of 4 s in which the root's x is `speed` times the time, and its child `tip` turns.
fn take([root, tip]: [&str; 2], speed: f32) -> String {
    let frames: String = (0..=4).map(|frame| format!("{} 0 0 {}\n", speed * frame as f32, 10 * frame)).collect();
    format!(
        "HIERARCHY\nROOT {root}\n{{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n\
         JOINT {tip}\n{{\nOFFSET 0 0 1\nCHANNELS 1 Zrotation\nEnd Site\n{{\nOFFSET 0 0 1\n}}\n}}\n}}\n\
         MOTION\nFrames: 5\nFrame Time: 1\n{frames}"
    )
}

/// Loads a graph from a folder of takes, whose path is left out of errors and warnings.
fn load(text: &str) -> Result<(Graph, Vec<String>), String> {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("graph.toml", text.to_owned()),
        ("hero.bvh", take(["Hips", "Tail"], 1.0)),
        ("run.bvh", take(["mixamorig:Hips", "mixamorig:Tail"], 2.0)),
        ("odd.bvh", take(["Base", "Wag"], 3.0)),
        ("map.toml", "[joints]\nBase = 'Hips'\nWag = 'Tail'".into()),
        ("bad.toml", "joints.Base = 3".into()),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let short = |text: &String| text.replace(&format!("{}{MAIN_SEPARATOR}", folder.path().display()), "");
    let graph = Graph::load(folder.path().join("graph.toml")).map_err(|error| short(&error.to_string()))?;
    Ok((graph.clone(), graph.warnings().iter().map(short).collect()))
}

fn importing(output: &str, keys: &str) -> String {
    format!("asset = 'hero.bvh'\noutput = '{output}'\n[[import]]\n{keys}")
}

#[track_caller]
fn x_after(seconds: f32, text: &str) -> f32 {
    Actor::of(&load(text).unwrap().0).step(seconds).position(0).x
}

#[test]
fn the_assets_table_gives_its_unit_and_up_axis() {
    let (graph, _) = load("asset = { file = 'hero.bvh', unit = 0.5, up = 'Z' }\noutput = 'hero'").unwrap();
    assert_at(Actor::of(&graph).step(3.0).position(1), [1.5, 0.5, 0.0]);
}

#[test]
fn clips_come_under_their_own_names_or_new_ones() {
    assert_near(x_after(1.5, &importing("run", "file = 'run.bvh'")), 3.0);
    assert_near(x_after(1.5, &importing("dash", "file = 'run.bvh'\nname = 'dash'")), 3.0);
    assert_near(x_after(1.5, &importing("dash", "file = 'run.bvh'\nclips.dash = 'run'")), 3.0);
}

#[test]
fn ranges_are_cut_from_a_file_or_from_the_asset() {
    let parts = "clips = { middle = { from = 1, to = 3 }, late = { from = 2.5 } }";
    assert_near(x_after(0.5, &importing("late", &format!("file = 'run.bvh'\n{parts}"))), 6.0);
    // Once round its 2 s, and half a second more.
    assert_near(x_after(2.5, &importing("middle", parts)), 1.5);
}

#[test]
fn joints_are_paired_in_place_or_in_a_file_and_the_unmatched_are_told() {
    assert_near(x_after(1.0, &importing("odd", "file = 'odd.bvh'\njoints = 'map.toml'")), 3.0);
    assert!(load(&importing("odd", "file = 'odd.bvh'\njoints = 'map.toml'")).unwrap().1.is_empty());
    let (_, warnings) = load(&importing("odd", "file = 'odd.bvh'\njoints = { Base = 'Hips' }")).unwrap();
    assert_eq!(warnings, ["odd.bvh: nothing follows these animated joints: `Wag`"]);
}

#[test]
fn mistakes_name_their_line() {
    let cases = [
        ("name = 'x'", "graph.toml:3:1: an import needs a `file`, or `clips` to cut"),
        ("retarget = true", "graph.toml:4:12: `retarget` needs a `file`"),
        ("file = 'run.bvh'\nplant_feet = false", "graph.toml:5:14: `plant_feet` needs `retarget = true`"),
        ("file = 'run.bvh'\nname = 'a'\nclips.b = 'run'", "graph.toml:5:8: `name` cannot go with `clips`"),
        ("file = 'run.bvh'\nclips.b = 'rnu'", "graph.toml:5:11: there is no clip `rnu`; did you mean `run`?"),
        ("clips.b = { to = 9 }", "graph.toml:4:11: 0 s to 9 s is no part of clip `hero`, which lasts 4 s"),
        ("file = 'run.bvh'\nname = 'hero'", "graph.toml:3:1: there are two clips named `hero`"),
        ("file = 'map.toml'", "graph.toml:4:8: map.toml: the file is not glTF, GLB, FBX or BVH"),
        ("file = 'odd.bvh'\njoints = 'bad.toml'", "bad.toml:1:15: expected text, found a number"),
    ];
    let found = cases.map(|(keys, _)| load(&importing("hero", keys)).map(drop).unwrap_err());
    assert_eq!(found, cases.map(|(_, expected)| expected));
}

#[test]
fn feet_that_cannot_be_found_are_an_error() {
    let text = "asset = 'hero.bvh'\noutput = { clip = 'hero', sync = 'gait' }\ngroups.gait.feet = true";
    assert_eq!(load(text).unwrap_err(), "graph.toml:3:20: the feet were not recognised; name them");
    let expected = "line 3, column 20: the importers find feet; compile this graph through `Source::new`";
    assert_eq!(refusal(&crate::common::point([]), text), expected);
}

#[test]
fn a_retargeted_walk_gets_foot_markers_and_keeps_them_in_a_pack() {
    let (Some(rig), Some(walk)) = (shared("assets/ual/ual.gltf"), shared("assets/bvh/cmu_12_01_walk.bvh")) else {
        return;
    };
    let text = format!(
        "asset = '{}'
        import = [{{ file = '{}', retarget = true, clips.stroll = {{ from = 1, to = 2.2 }} }}]
        groups.gait.feet = true
        parameters.speed = 0.0
        output = {{ type = 'blend_1d', x = 'speed', sync = 'gait', points = [
            {{ at = -1, pose = 'Idle_Loop' }}, {{ at = 0, pose = 'Walk_Loop' }}, {{ at = 1, pose = 'stroll' }}] }}",
        rig.display(),
        walk.display()
    );
    let mut source = Source::import(throng::model::GraphDef::parse(&text).unwrap(), &Default::default()).unwrap();
    let events = |name| source.asset.clips()[source.asset.find_clip(name).unwrap()].events.len();
    assert_eq!(["Idle_Loop", "Walk_Loop", "stroll", "Jog_Fwd_Loop"].map(events), [0, 2, 2, 0], "{:?}", source.warnings);

    // Only the clips that play, to keep the test quick.
    let mut few = throng::asset::Asset::new(source.asset.skeleton().clone());
    for name in ["Idle_Loop", "Walk_Loop", "stroll"] {
        few.add_clip((*source.asset.clips()[source.asset.find_clip(name).unwrap()]).clone()).unwrap();
    }
    source.asset = few;
    let graph = Graph::from_pack(&source.pack(&PackOptions::default().max_error(1e-3)).unwrap().bytes).unwrap();
    let [left, right] = ["DEF-foot.L", "DEF-foot.R"].map(|name| graph.asset().skeleton().find_joint(name).unwrap());
    // In each clip and between them, the foot that lands is the one in front.
    for speed in [0.0, 0.5, 1.0] {
        let (mut actor, mut landings) = (Actor::of(&graph), 0);
        for _ in 0..80 {
            for event in actor.set("speed", speed).steps(1, 1.0 / 30.0) {
                let lead = actor.position(left).z - actor.position(right).z;
                assert!(if event == "left_foot" { lead > 0.2 } else { lead < -0.2 }, "{event} at {speed}: {lead}");
                landings += 1;
            }
        }
        assert!(landings >= 4);
    }
}
