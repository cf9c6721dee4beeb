use crate::support::{ARM_BVH, Folder, items, named, throng};
use serde_json::json;

#[test]
fn json_lists_joints_clips_and_sizes() {
    let report = Folder::new().with("reach.bvh", ARM_BVH).run("info reach.bvh --unit 0.5 --json").json();
    assert_eq!(report["joints"][1], json!({"name": "tip", "parent": 0, "node": null}));
    assert_eq!(named(&report["clips"], "reach")["duration"], 1.0);
    assert_eq!(report["size"], json!([0.0, 0.5, 0.0]));
}

#[test]
fn text_shows_the_joints_as_a_tree() {
    let outcome = throng("info demo");
    assert!(outcome.text().starts_with("demo: 27 joints, 1 skin, 4 clips, 0 curves\n"));
    assert!(outcome.text().contains("joint  name\n    0  root\n    1    hips\n    2      spine\n"));
    assert!(outcome.text().contains("step_left, step_right\n"));
}

#[test]
fn a_file_named_demo_comes_before_the_built_in_rig() {
    let report = Folder::new().with("demo", ARM_BVH).run("info demo --json").json();
    assert_eq!(items(&report["joints"]).len(), 2);
}

#[test]
fn import_warnings_go_to_standard_error() {
    let cut_short = ARM_BVH.replace("Frames: 2", "Frames: 1");
    let outcome = Folder::new().with("reach.bvh", cut_short).run("info reach.bvh --json");
    assert_eq!(items(&outcome.json()["clips"]).len(), 1);
    assert!(outcome.stderr.starts_with("warning: reach.bvh: "), "{}", outcome.stderr);
}
