//! Scripts, in frames of 0.1 s on the built-in rig, whose `idle` lasts 4 s, `wave` 1.6 s and `run` 0.7 s.

use crate::support::{Folder, Outcome, items, number, place};
use serde_json::{Value, json};

const GRAPH: &str = "
output = 'body'
parameters = { speed = 0.0, armed = false, jump = 'trigger', aim = [0, 0, 0], facing = 'quat', weapon = { values = ['fists', 'rifle'] } }
expressions.fast = 'speed > 3'
sets = { default.clips.stand = 'idle', hurried.clips.stand = 'run' }
nodes.base = { clip = 'stand', alternatives = ['wave'] }
nodes.ragdoll.type = 'host_pose'
nodes.mode = { type = 'state_machine', states = { alive = 'base', limp = 'ragdoll' }, transitions = [{ to = 'limp', when = 'jump' }] }
nodes.body = { type = 'slot', base = 'mode' }
";

fn run_file(name: &str, script: impl AsRef<[u8]>, flags: &str) -> Outcome {
    let folder = Folder::new().with("graph.toml", GRAPH).with(name, script);
    folder.run(&format!("run graph.toml --asset demo --script {name} --json {flags}"))
}

/// The first step is on line 4.
fn run(steps: &[&str]) -> Outcome {
    let steps: String = steps.iter().map(|step| format!("{{ {step} }},\n")).collect();
    run_file("script.toml", format!("version = 1\ndt = 0.1\nsteps = [\n{steps}]"), "--joints root,hips")
}

/// Compares a number in the first frames with what is expected.
#[track_caller]
fn assert_series(frames: &[Value], pointer: &str, expected: &[f64]) {
    let got: Vec<f64> = frames[..expected.len()].iter().map(|frame| number(frame.pointer(pointer).unwrap())).collect();
    assert!(got.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{pointer}: {got:?} for {expected:?}");
}

#[test]
fn steps_come_by_time_or_frame_in_any_order_and_the_run_lasts_a_second_longer() {
    let steps = ["time = 0.3, set.speed = 3", "frame = 1, set.speed = 1", "time = 0.15, set.speed = 2"];
    let frames = run(&steps).json_lines();
    assert_series(&frames, "/parameters/speed", &[0.0, 1.0, 2.0, 3.0]);
    assert_eq!(frames.len(), 13);
}

#[test]
fn every_type_of_parameter_can_be_set() {
    let values = "speed = 4, armed = true, jump = true, aim = [1, 2, 3], facing = [0, 2, 0, 0], weapon = 'rifle'";
    let frames =
        run(&[&format!("frame = 0, set = {{ {values} }}"), "frame = 1, set.weapon = 'weapon.fists'"]).json_lines();
    for (name, value) in [
        ("fast", json!(true)),
        ("armed", json!(true)),
        ("aim", json!([1.0, 2.0, 3.0])),
        ("facing", json!([0.0, 1.0, 0.0, 0.0])),
        ("weapon", json!("rifle")),
    ] {
        assert_eq!(frames[0]["parameters"][name], value);
    }
    assert_eq!([&frames[1]["states"]["mode"], &frames[1]["parameters"]["weapon"]], ["limp", "fists"]);
}

#[test]
fn a_ramp_moves_evenly_until_it_arrives_or_another_step_takes_over() {
    let ramp = "frame = 1, over = 0.4, set = { speed = 4, aim = [8, 0, 0], facing = [0, 1, 0, 1] }";
    let frames = run(&[ramp, "frame = 3, set.aim = [1, 0, 0]"]).json_lines();
    assert_series(&frames, "/parameters/speed", &[0.0, 1.0, 2.0, 3.0, 4.0, 4.0]);
    assert_series(&frames, "/parameters/aim/0", &[0.0, 2.0, 4.0, 1.0, 1.0]);
    assert_series(
        &frames,
        "/parameters/facing/1",
        &[0.0_f64, 11.25, 22.5, 33.75, 45.0].map(|half| half.to_radians().sin()),
    );
}

#[test]
fn a_clip_obeys_its_commands() {
    let frames = run(&[
        "frame = 1, seek = { node = 'base', time = 2 }",
        "frame = 2, stop.node = 'base'",
        "frame = 3, resume.node = 'base', set_rate = { node = 'base', rate = 3 }",
        "frame = 4, set_rate = { node = 'base', rate = 1 }, set_clip = { node = 'base', clip = 'wave' }",
        "frame = 5, replay.node = 'base'",
    ]);
    assert_series(&frames.json_lines(), "/clips/base/time", &[0.1, 2.1, 2.1, 2.4, 2.4 / 4.0 * 1.6 + 0.1, 0.1]);
}

#[test]
fn a_scrub_fires_the_events_that_a_seek_skips() {
    for (command, expected) in [("seek", false), ("scrub", true)] {
        let step = format!("frame = 2, {command} = {{ node = 'base', time = 0.5 }}");
        let frames = run(&["frame = 0, use_sets.sets = 'hurried'", &step]).json_lines();
        assert_eq!(items(&frames[2]["events"]).iter().any(|event| event["name"] == "step_right"), expected);
    }
}

#[test]
fn a_slot_plays_queues_and_is_driven() {
    let frames = run(&[
        "frame = 0, play = { node = 'body', clip = 'wave', from = 1, rate = 2, blend_in = 0, blend_out = 0 }, \
         queue = { node = 'body', clip = 'run', loop = true, blend_in = 0 }",
        "frame = 20, drive = { node = 'body', clips = [{ clip = 'walk', time = 0.5 }] }",
        "frame = 21, stop = { node = 'body', blend = 0.2 }",
    ]);
    let frames = frames.json_lines();
    assert_series(&frames, "/clips/body/time", &[1.2, 1.4]);
    assert_eq!([0, 5, 19, 20].map(|frame| &frames[frame]["clips"]["body"]["clip"]), ["wave", "run", "run", "walk"]);
    assert_series(&frames[20..], "/joints/0/matrix/11", &[0.65, 0.325, 0.0]);
}

#[test]
fn a_state_is_entered_and_given_a_pose() {
    let frames = run(&[
        "frame = 0, enter = { node = 'mode', state = 'limp' }",
        "frame = 1, set_pose = { node = 'ragdoll', clip = 'run', time = 0.5, joints.hips.translation = [0, 0.2, 0] }",
        "frame = 2, clear_pose.node = 'ragdoll'",
    ]);
    for (frame, hips) in frames.json_lines().iter().zip([[0.0, 0.98, 0.0], [0.0, 0.2, 1.9], [0.0, 0.98, 0.0]]) {
        assert!(place(frame, "hips").distance(hips.into()) < 1e-5, "{frame}");
    }
}

#[test]
fn a_restored_snapshot_replays_the_same_frames_with_its_ramps() {
    let steps =
        ["frame = 0, set.speed = 5, over = 0.5", "frame = 2, snapshot = 'early'", "frame = 9, restore = 'early'"];
    let frames = run(&steps).json_lines();
    for key in ["parameters", "clips", "joints"] {
        assert!((0..7).all(|offset| frames[2 + offset][key] == frames[9 + offset][key]), "{key}");
        assert_ne!(frames[2][key], frames[8][key]);
    }
}

#[test]
fn json_and_other_encodings_give_the_same_run() {
    let expected =
        run_file("a.toml", "version = 1\nduration = 0.5\n[[steps]]\ntime = 0.2\nset.speed = 2", "").json_lines();
    assert_eq!(expected.len(), 30);
    let text = "\u{feff}{\"version\": 1, \"frames\": 30,\r\n// Faster.\r\n\"steps\": [{\"frame\": 12, \"set\": {\"speed\": 2}},]}";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(run_file("a.json", utf16, "").json_lines(), expected);
}

#[test]
fn flags_replace_the_length_and_dt_and_a_step_that_is_cut_off_is_mentioned() {
    let outcome = run_file("a.toml", "version = 1\ndt = 1\n[[steps]]\ntime = 2\nset.speed = 2", "--frames 2 --dt 0.5");
    assert_series(&outcome.json_lines(), "/time", &[0.5, 1.0]);
    assert!(
        outcome.stderr.ends_with(": this step is at frame 4, but the run ends with frame 1\n"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn a_fault_in_any_step_is_reported_before_the_first_frame() {
    let mut wrong = Vec::new();
    for (step, expected) in [
        ("frame = 500, set.sped = 1", "27: there is no parameter `sped`; did you mean `speed`?"),
        ("frame = 5, set.weapon = 'rifel'", "27: there is no value `rifel`; did you mean `rifle`?"),
        (
            "frame = 5, set.weapon = 0.5",
            "27: parameter `weapon` is of type int, so it takes a whole number or the name of a value",
        ),
        ("frame = 5, set.aim = [1, 2]", "24: parameter `aim` is of type vec3, so it takes a list of 3 numbers"),
        ("frame = 5, set.fast = true", "25: parameter `fast`: it is an expression, which cannot be set"),
        (
            "frame = 5, set.armed = true, over = 1",
            "26: parameter `armed` is of type bool, which cannot change `over` a time",
        ),
        ("frame = 5, paly.node = 'body'", "14: there is no key `paly`; did you mean `play`?"),
        ("frame = 5, stop.node = 'bdoy'", "26: there is no node `bdoy`; did you mean `body`?"),
        (
            "frame = 5, play = { node = 'body', clip = 'wvae' }",
            "45: there is no clip, event or state `wvae`; did you mean `wave`?",
        ),
        ("frame = 5, play = { node = 'base', clip = 'wave' }", "21: node `base`: a `clip` node cannot `play`"),
        (
            "frame = 5, enter = { node = 'mode', state = 'lmip' }",
            "47: there is no clip, event or state `lmip`; did you mean `limp`?",
        ),
        ("frame = 5, restore = 'early'", "24: there is no earlier snapshot `early`"),
        ("frame = 5, time = 1, set.speed = 1", "11: give `time` or `frame`, not both"),
        ("set.speed = 1", "1: a step needs a `time` or a `frame`"),
        ("time = -1, set.speed = 1", "10: `time` must not be negative"),
        ("time = 1e30, set.speed = 1", "10: a step can be at frame 10000000 at the latest"),
        ("time = 1", "10: this step does nothing; give it a `set` or a command"),
        ("time = 1, over = 1, stop.node = 'base'", "20: `over` is the time that a `set` takes, but this step has none"),
    ] {
        let (outcome, expected) = (run(&[step]), format!("error: script.toml:4:{expected}"));
        if outcome.error() != expected {
            wrong.push(format!("{}\nfor {expected}", outcome.error()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_script_states_its_version_and_a_usable_length() {
    for (script, expected) in [
        ("steps = []", "1:1: a script needs a `version`, which is the number 1"),
        ("version = 2\nnew = true", "1:11: this script has version 2, but throng reads version 1"),
        ("version = 1\ndt = 0", "2:6: `dt` must be from 0.000001 to 1000000 seconds"),
        ("version = 1\nduration = -1", "2:12: `duration` must be over 0"),
        ("version = 1\nframes = 1\nduration = 1", "3:12: give `frames` or `duration`, not both"),
    ] {
        assert_eq!(run_file("a.toml", script, "").error(), format!("error: a.toml:{expected}"));
    }
}
