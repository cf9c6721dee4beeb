use super::{Frame, Viewer};
use crate::support::{ARM_BVH, Folder, items, number};
use serde_json::{Value, json};
use std::time::Duration;

/// On the built-in rig, with all that could make a replay differ: root motion, rays, chance and smoothing.
const GRAPH: &str = r#"
output = "top"
overridable = true
root_motion = { translation = "extract" }
parameters = { speed = 0.0, look = [2, 1.5, 3] }

[nodes.move]
type = "blend_1d"
x = "speed"
points = [{ at = 0, pose = "rest" }, { at = 1.3, pose = "walk" }, { at = 3.8, pose = "run" }]

[nodes.rest]
type = "random"
choices = [{ pose = "idle", rate = [0.5, 2] }]

[nodes.top]
type = "slot"
base = "move"
mask = "shoulder_right"

[[controls]]
type = "foot_placement"
legs = [{ end = "foot_left" }, { end = "foot_right" }]
lock = {}

[[controls]]
type = "aim"
joint = "head"
target = "look"
space = "world"
smooth = 0.2
"#;

const JOINTS: usize = 27;
const LEFT_FOOT: usize = 14;

fn act(action: Value) -> Value {
    json!({"act": {"action": action, "everyone": true}})
}

fn steps(viewer: &Viewer, count: usize) -> Frame {
    viewer.obey(json!(vec!["step"; count]))
}

impl Frame {
    /// A character's place, and then its joints.
    fn character(&self, index: usize) -> &[u32] {
        &self.poses[index * 12 * (JOINTS + 1)..][..12 * (JOINTS + 1)]
    }

    /// Of the first character. Matrix 0 is its place.
    fn translation(&self, matrix: usize) -> [f32; 3] {
        [3, 7, 11].map(|at| f32::from_bits(self.poses[12 * matrix + at]))
    }
}

#[track_caller]
fn assert_replays(folder: &Folder, viewer: &Viewer, character: usize) {
    let shown = viewer.obey(json!([{"inspect": character}]));
    std::fs::write(folder.path("script.json"), viewer.ask("POST /script", "").body).unwrap();
    let last = folder.run("run graph.toml --script script.json --joints all --json").json_lines().pop().unwrap();
    let floats = items(&last["joints"]).iter().flat_map(|joint| items(&joint["matrix"]));
    assert_eq!(Vec::from_iter(floats.map(|float| (number(float) as f32).to_bits())), shown.character(character)[12..]);
}

fn meddle(viewer: &Viewer) {
    steps(viewer, 7);
    viewer.obey(json!([act(json!({"set": {"speed": 0.9}})), {"floor": {"slope": [0.1, -0.2], "raised": 0.03}}]));
    steps(viewer, 20);
    viewer.obey(json!([act(json!({"play": {"node": "top", "clip": "wave"}}))]));
    steps(viewer, 11);
    viewer.obey(json!([act(json!({"override_input": {"node": "move", "key": "x", "value": 1.1}}))]));
    viewer.obey(json!([{"act": {"action": {"set": {"look": [-3, 1, 2]}}, "everyone": false}}]));
    steps(viewer, 9);
}

#[test]
fn a_saved_script_replays_to_the_same_bits() {
    let folder = Folder::new().with("graph.toml", GRAPH);
    let viewer = Viewer::start(&folder, "graph.toml --characters 3 --paused");
    meddle(&viewer);
    assert_replays(&folder, &viewer, 0);
    assert_replays(&folder, &viewer, 2);

    // What follows a scrub is left out, and is gone once something else is done.
    viewer.obey(json!([{"seek": 22}]));
    assert_replays(&folder, &viewer, 0);
    assert_eq!(viewer.obey(json!([act(json!({"set": {"speed": 3}}))])).report["reach"], json!([1, 22]));
    steps(&viewer, 30);
    assert_replays(&folder, &viewer, 0);

    // With the clock running, in slow motion.
    viewer.obey(json!([{"speed": 0.5}, {"paused": false}]));
    for speed in 1..6 {
        std::thread::sleep(Duration::from_millis(25));
        viewer.obey(json!([act(json!({"set": {"speed": f64::from(speed) / 3.0}}))]));
    }
    viewer.obey(json!([{"paused": true}]));
    assert_replays(&folder, &viewer, 1);

    let scene = viewer.obey(json!([])).report["scene"].clone();
    std::fs::write(folder.path("graph.toml"), GRAPH.replace("at = 3.8", "at = 3")).unwrap();
    std::thread::sleep(Duration::from_millis(150));
    assert_ne!(viewer.obey(json!([])).report["scene"], scene);
    meddle(&viewer);
    assert_replays(&folder, &viewer, 0);
}

#[test]
fn every_past_frame_comes_back_to_the_bit() {
    let folder = Folder::new().with("graph.toml", GRAPH);
    let viewer = Viewer::start(&folder, "graph.toml --characters 3 --paused");
    let mut past = vec![viewer.obey(json!([act(json!({"set": {"speed": 2}}))]))];
    for frame in 2..=50 {
        past.push(viewer.obey(match frame {
            15 => json!(["step", {"floor": {"slope": [0, 0.2], "raised": 0}}]),
            31 => json!(["step", act(json!({"play": {"node": "top", "clip": "wave"}}))]),
            _ => json!(["step"]),
        }));
    }
    assert!(past.windows(2).all(|pair| pair[0].poses != pair[1].poses) && past[49].report["events"] != json!([]));
    for frame in (1..=50).map(|turn| turn * 37 % 50 + 1) {
        let again = viewer.obey(json!([{"seek": frame}]));
        assert!(again.poses == past[frame - 1].poses, "frame {frame}");
        assert_eq!(again.report["events"], past[frame - 1].report["events"], "frame {frame}");
    }

    // Ten seconds are kept, from a keyframe on.
    viewer.obey(json!([{"seek": 1000}]));
    assert_eq!(steps(&viewer, 700).report["reach"], json!([151, 750]));
    assert_eq!(viewer.obey(json!([{"seek": 0}])).report["frame"], 151);
    assert_eq!(viewer.obey(json!(["restart"])).report["reach"], json!([1, 1]));
}

#[test]
fn root_motion_carries_a_character_up_the_floor() {
    let folder = Folder::new().with("graph.toml", GRAPH);
    let viewer = Viewer::start(&folder, "graph.toml --paused");
    viewer.obey(json!([act(json!({"set": {"speed": 1.3}})), {"floor": {"slope": [0, 0.25], "raised": 0}}]));
    let [x, y, z] = steps(&viewer, 120).translation(0);
    assert!(x.abs() < 1e-4 && (z - 2.6).abs() < 1e-3 && (y - 0.65).abs() < 1e-3, "{x} {y} {z}");
}

#[test]
fn a_raised_floor_lifts_the_feet_as_far() {
    let foot = |raised: f32| {
        let folder = Folder::new().with("graph.toml", GRAPH);
        let viewer = Viewer::start(&folder, "graph.toml --paused");
        viewer.obey(json!([{"floor": {"slope": [0, 0], "raised": raised}}]));
        steps(&viewer, 60).translation(1 + LEFT_FOOT)[1]
    };
    assert!((foot(0.1) - foot(0.0) - 0.1).abs() < 1e-3, "{} {}", foot(0.1), foot(0.0));
}

#[test]
fn the_files_that_a_graph_names_are_watched_too() {
    let folder = Folder::new().with("in/arm.bvh", ARM_BVH).with("in/graph.toml", "asset = 'arm.bvh'\noutput = 'arm'");
    let viewer = Viewer::start(&folder, "in/graph.toml --paused");
    let after_saving = |text: &str| {
        std::fs::write(folder.path("in/arm.bvh"), text).unwrap();
        std::thread::sleep(Duration::from_millis(150));
        viewer.obey(json!([]))
    };
    let broken = after_saving(&ARM_BVH.replace("JOINT", "JIONTS"));
    assert_eq!((broken.report["fault"]["excerpt"].as_str(), broken.translation(2)[1]), (Some("  JIONTS tip"), 1.0));
    let mended = after_saving(&ARM_BVH.replace("OFFSET 0 1 0", "OFFSET 0 2.5 0"));
    assert_eq!((&mended.report["fault"], mended.translation(2)[1]), (&Value::Null, 2.5));
}

#[test]
fn the_compilers_warnings_are_shown_and_an_asset_is_known_by_its_content() {
    let folder =
        Folder::new().with("graph.toml", "output = 'idle'\nsets.a.clips.idel = 'run'").with("arm.txt", ARM_BVH);
    let report = Viewer::start(&folder, "graph.toml --paused").obey(json!([])).report;
    assert!(report["notes"][0].as_str().is_some_and(|note| note.contains("plays `idel`")), "{report}");
    assert_eq!(Viewer::start(&folder, "arm.txt --paused").obey(json!([])).translation(2)[1], 1.0);
}
