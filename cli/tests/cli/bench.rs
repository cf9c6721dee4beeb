use crate::support::{Folder, items, named, number, throng};
use serde_json::json;

const SMALL: &str = "--characters 40 --frames 3 --json";

#[test]
fn back_ends_and_threads_are_side_by_side() {
    let report = throng(&format!("bench --backend portable,portable --threads 2,1 {SMALL}")).json();
    assert_eq!(
        [&report["graph"], &report["characters"], &report["joint_count"]],
        [&json!("demo"), &json!(40), &json!(27)]
    );
    let setups: Vec<_> = items(&report["runs"]).iter().map(|run| json!([run["backend"], run["threads"]])).collect();
    assert_eq!(setups, [json!(["portable", 2]), json!(["portable", 1])]);
    for run in items(&report["runs"]) {
        let [median, worst, each] = ["median_ms", "worst_ms", "ns_per_character"].map(|key| number(&run[key]));
        assert!(0.0 < median && median <= worst && (each * 40.0 / 1e6 / median - 1.0).abs() < 1e-9, "{run}");
        assert!(number(&run["advance_ns"]) < each && number(&run["evaluate_ns"]) < each, "{run}");
    }
    // 27 matrices of 48 bytes, in lines of 64.
    let memory = &report["memory"];
    assert_eq!(memory["output_bytes"], 1344);
    assert_eq!(memory["state_bytes"], throng("check demo --json").json()["state_bytes"]);
    assert_eq!(
        number(&memory["total_bytes"]),
        40.0 * (1344.0 + number(&memory["state_bytes"])) + number(&memory["clip_bytes"])
    );
    assert_eq!(report["hash"], throng(&format!("bench --threads 1 {SMALL}")).json()["hash"]);
}

#[test]
fn the_breakdown_has_what_the_characters_run() {
    let graph =
        "output = { type = 'layers', base = 'walk', layers = [{ pose = 'wave', weight = 'share', mask = 'head' }] }
        parameters.share = 0";
    let folder = Folder::new()
        .with("hero.toml", graph)
        .with("never.toml", "version = 1")
        .with("always.toml", "version = 1\nsteps = [{ frame = 0, set = { share = 0.5 } }]")
        .with("half.toml", "version = 1\nframes = 20\nsteps = [{ frame = 10, set = { share = 0.5 } }]");
    let layer_runs = |script: &str| {
        let report = folder.run(&format!("bench hero.toml --backend auto --threads 1 {script} {SMALL}")).json();
        let steps = &report["breakdown"]["steps"];
        assert!(["blend", "transpose", "skin"].iter().all(|name| named(steps, name)["runs_per_character"] == 1.0));
        items(steps).iter().find(|step| step["name"] == "override").map(|step| number(&step["runs_per_character"]))
    };
    assert_eq!(layer_runs("--script never.toml"), None);
    assert_eq!(layer_runs("--script always.toml"), Some(1.0));
    // Each character is at its own point of the script.
    assert!((0.25..0.75).contains(&layer_runs("--script half.toml").unwrap()));
    // Without one, the weight is spread from 0 to 1.
    assert!(layer_runs("").unwrap() > 0.9);
}

#[test]
fn the_tables_name_the_instructions() {
    let outcome = throng("bench --characters 8 --frames 1 --threads 1");
    assert!(outcome.text().starts_with("demo: 8 characters of 27 joints, 1 frame\n"), "{}", outcome.stdout);
    assert!(outcome.text().lines().any(|line| line.contains("two_bone_ik") && line.contains("foot_left")));
}

#[test]
fn what_cannot_be_timed_is_refused() {
    let folder = Folder::new().with("keep.toml", "version = 1\nsteps = [{ frame = 1, save = 'hero.json' }]");
    assert_eq!(
        folder.run(&format!("bench --script keep.toml {SMALL}")).error(),
        "error: keep.toml:2:30: a crowd cannot save, load or reload here"
    );
    assert!(!folder.path("hero.json").exists());
    let outcome = throng("bench --characters 1000000 --backend auto --threads 1,2,3,4,5,6,7,8");
    assert!(outcome.error().starts_with("error: --characters: 8 crowds of this size take "), "{}", outcome.stderr);
}

#[test]
fn a_number_that_is_not_varied_is_named() {
    let graph = "parameters = { speed = 0.0, mix = 0.0 }
        output = { type = 'blend_1d', x = 'mix', rate = 'speed', points = [{ at = 0, pose = 'idle' }, { at = 1, pose = 'walk' }] }";
    let outcome = Folder::new().with("g.toml", graph).run("bench g.toml --characters 1 --frames 1 --threads 1");
    assert!(outcome.stderr.contains("note: every character keeps the default of `speed`; a"), "{}", outcome.stderr);
}
