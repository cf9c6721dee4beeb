//! Scripts that save, load and reload, in frames of 0.25 s.

use crate::support::{ARM_BVH, Folder, Outcome, items};

const GRAPH: &str = "output = 'main'\nnodes.main.clip = 'idle'\nparameters = { speed = 0.0, mood = 0.0 }";

fn folder() -> Folder {
    Folder::new().with("graph.toml", GRAPH)
}

/// The script is in a folder of its own, and its steps are on line 3.
fn run(folder: &Folder, steps: &str, flags: &str) -> Outcome {
    std::fs::create_dir_all(folder.path("test")).unwrap();
    std::fs::write(folder.path("test/s.toml"), format!("version = 1\ndt = 0.25\nsteps = [{steps}]")).unwrap();
    folder.run(&format!("run graph.toml --script test/s.toml --json {flags}"))
}

#[test]
fn a_save_is_loaded_in_the_same_run_or_a_later_one() {
    let folder = folder();
    let steps = "{ frame = 2, set.speed = 3, save = 'a.json' }, { frame = 4, set.speed = 1, load = './a.json' }";
    // The second run replaces the first one's save.
    let [_, first] = [0, 1].map(|_| run(&folder, steps, "").json_lines());
    let later = run(&folder, "{ frame = 0, load = 'a.json' }", "").json_lines();
    for frame in [&first[2], &first[4], &later[0]] {
        assert_eq!([&frame["clips"]["main"]["time"], &frame["parameters"]["speed"]], [0.75, 3.0]);
    }
    assert!(folder.path("test/a.json").is_file());
}

#[test]
fn a_reload_keeps_state_and_ramps_by_name_and_says_what_it_drops() {
    let edited =
        "output = 'main'\nnodes.main = { clip = 'idle', rate = 'pace' }\nparameters = { pace = 1.0, speed = 0.0 }";
    let steps =
        "{ frame = 0, set = { speed = 4, mood = 1 }, over = 1 }, { frame = 2, reload = '../b.toml', set.pace = 2 }";
    let outcome = run(&folder().with("b.toml", edited), steps, "");
    let frame = &outcome.json_lines()[2];
    assert_eq!([&frame["clips"]["main"]["time"], &frame["parameters"]["speed"]], [1.0, 3.0]);
    assert_eq!(outcome.stderr.matches("`parameters.mood` is dropped").count(), 1, "{}", outcome.stderr);
}

#[test]
fn a_reload_can_bring_another_rig() {
    let folder = folder().with("test/reach.bvh", ARM_BVH).with("test/b.toml", "asset = 'reach.bvh'\noutput = 'reach'");
    let step = "{ frame = 1, reload = 'b.toml' }";
    let frames = run(&folder, step, "--joints all --png strip.png").json_lines();
    assert_eq!([0, 1].map(|frame| items(&frames[frame]["joints"]).len()), [27, 2]);
    assert!(run(&folder, step, "--joints head").error().starts_with("error: --joints: there is no joint `head`"));
}

#[test]
fn a_script_with_a_fault_writes_nothing() {
    let folder = folder().with("test/notes.txt", "mine");
    for (action, expected) in [
        ("save = 'notes.txt'", "test/notes.txt: it is not a save, so it is not replaced"),
        ("save = '../b.json'", "a script can save only within its own folder"),
        ("save = 'gone/b.json'", "test/gone/b.json: "),
        ("load = 'gone.json'", "test/gone.json: "),
        ("reload = 'gone.toml'", "test/gone.toml: "),
    ] {
        let outcome = run(&folder, &format!("{{ frame = 0, save = 'a.json' }}, {{ frame = 9, {action} }}"), "");
        let error = outcome.error();
        assert!(error.starts_with("error: test/s.toml:3:") && error.contains(expected), "{error}");
        assert!(!folder.path("test/a.json").exists());
    }
}
