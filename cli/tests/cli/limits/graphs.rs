//! Every limit on a graph, and what a graph can multiply.

use super::{assert_refused, capped, long_take, project, repeat, rig};
use crate::support::items;
use serde_json::{Value, json};

fn select(count: usize, pose: impl Fn(usize) -> String) -> String {
    format!("output = {{ type = 'select', index = 0, poses = [{}] }}\n", repeat(count, |at| pose(at) + ","))
}

fn select_copies(count: usize, pose: &str) -> String {
    select(count, |_| pose.into())
}

/// So many nodes that are each used twice, and so take a register each.
fn shared(count: usize, first: &str) -> String {
    let others = repeat(count - 1, |at| format!("nodes.n{}.clip = 'c0'\n", at + 1));
    select(2 * count, |at| format!("'n{}'", at / 2)) + &format!("nodes.n0 = {first}\n{others}")
}

#[track_caller]
fn assert_each_refused<const N: usize>(asset: &Value, cases: [(String, &str); N]) {
    for (graph, words) in cases {
        assert_refused(&project(asset, &graph), "check graph.toml", words);
    }
}

#[test]
fn the_text() {
    let with = |keys: String| format!("output = 'c0'\n{keys}");
    let expression = |text: String| with(format!("parameters.x = 0\nexpressions.y = '{text}'"));
    let cases = [
        (with(" ".repeat(16 << 20)), "the limit of 16 MiB"),
        (with(format!("parameters.x = {}{}", "[".repeat(70), "]".repeat(70))), "nested more than 64 deep"),
        (with(format!("parameters.{} = 0", "p".repeat(1025))), "over 1024 bytes"),
        (expression("(".repeat(1 << 20)), "nested more than 128 deep"),
        (expression(format!("max({}x)", "x,".repeat(1 << 19))), "more than 4096 parts"),
        (with(repeat(256, |at| format!("[sets.s{at}]\n"))), "over 255 animation sets"),
        (with("[[levels]]\n".repeat(17)), "16 levels at most"),
    ];
    assert_each_refused(&rig(1), cases);
}

#[test]
fn the_nodes() {
    let chain = repeat(5000, |at| format!("nodes.n{at} = {{ type = 'layers', base = 'n{}', layers = [] }}\n", at + 1));
    let cases = [
        (select_copies(1 << 16, "'c0'"), "over 65536 nodes"),
        (select_copies(1 << 16, "'a'") + "nodes.a.clip = 'c0'", "over 65536 nodes"),
        (format!("output = {{ type = 'blend', inputs = [{}] }}", "{ pose = 'c0' },".repeat(9000)), "over 16384 nodes"),
        (format!("output = 'n0'\n{chain}"), "nest over 100 deep"),
    ];
    assert_each_refused(&rig(1), cases);
}

#[test]
fn the_program_and_the_state() {
    let machines = (0..5).fold("'c0'".into(), |inner: String, _| {
        format!("{{ type = 'state_machine', max_fading = 32, states.only = {inner} }}")
    });
    let sweeps = repeat(600, |at| {
        format!("sweeps.s{at} = {{ socket = 's', event = 'e', points = [[0, 0, 0]], max_targets = 256 }}\n")
    });
    let swing = "output = 'c0'\nsockets.s = {}\nclips.c0.events = [{ name = 'e', time = 0, end = 0.01 }]\n";
    let joints = "'node_0',".repeat(1 << 16);
    let cases = [
        (format!("output = 'c0'\ncontrols = [{{ type = 'joint', joint = [{joints}], scale = 2 }}]"), "65,536 instr"),
        (shared(256, "{ clip = 'c0' }"), "pose registers; the limit is 256"),
        (format!("output = {machines}"), "over 16384 nodes"),
        (swing.to_owned() + &sweeps, "state would take over 1 MiB"),
    ];
    assert_each_refused(&rig(1), cases);
}

#[test]
fn what_the_size_of_the_rig_multiplies() {
    const PARTS: &str = "over 4194304 parts";
    let tips = "'node_4095',".repeat(20_000);
    let profiles = "'up',".repeat(20_000);
    let offsets = repeat(4096, |at| format!("aim_profiles.up.offsets.node_{at}.up.translation = [0, 1, 0]\n"));
    let cases = [
        (select_copies(100, "{ type = 'host_pose' }"), "pose memory would take over 8 MiB"),
        (shared(100, "{ type = 'host_pose' }"), "pose registers would take over 8 MiB"),
        (select_copies(20_000, "{ type = 'host_pose' }"), PARTS),
        (format!("output = 'c0'\ncontrols = [{{ type = 'aim', joint = [{tips}], target = [0, 0, 1] }}]"), PARTS),
        (format!("output = {{ type = 'aim_offset', pose = 'c0', profiles = [{profiles}] }}\n{offsets}"), PARTS),
        (select_copies(5000, "{ type = 'layers', base = 'c0', layers = [{ pose = 'c0', space = 'model' }] }"), PARTS),
    ];
    assert_each_refused(&rig(4096), cases);
    // Names take less time to pair than joints to pose, so long ones reach the limit sooner.
    let mut named = rig(64);
    (0..64).for_each(|node| named["nodes"][node]["name"] = format!("{node}{}", "L".repeat(1 << 14)).into());
    assert_each_refused(&named, [(select_copies(5000, "{ type = 'mirror', pose = 'c0' }"), PARTS)]);
}

#[test]
fn what_one_list_multiplies_by_another() {
    const PARTS: &str = "over 4194304 parts";
    let (states, ways) = (repeat(10_000, |at| format!("s{at} = 'c0',")), "{ to = 's0' },".repeat(30_000));
    let values = repeat(2000, |at| format!("'v{at}{}',", "_".repeat(500)));
    let aliases = repeat(2000, |at| format!("expressions.e{at} = 'x'\n"));
    let (blends, padding) = ("{ pose = 'c0', weight = 'w' },".repeat(2000), " ".repeat(1 << 20));
    let recipe = format!("recipes.r = {{ arguments = ['w'], output = {{ type = 'blend', inputs = [{blends}] }} }}");
    let cases = [
        (format!("output = {{ type = 'state_machine', states = {{ {states} }}, transitions = [{ways}] }}"), PARTS),
        (format!("output = 'c0'\nparameters.x.values = [{values}]\n{aliases}"), PARTS),
        (format!("output = {{ type = 'recipe', recipe = 'r', with.w = '1 +{padding}1' }}\n{recipe}"), PARTS),
    ];
    assert_each_refused(&rig(1), cases);
}

#[test]
fn nodes_share_a_clips_events_and_expressions_its_curves() {
    let events = "{ name = 'e', time = 0.01 },".repeat(30_000);
    let graph = select_copies(6000, "'c0'") + &format!("clips.c0.events = [{events}]");
    capped(&project(&rig(1), &graph), "check graph.toml").text();

    let mut face = long_take();
    face["nodes"][0] = json!({ "name": "face", "weights": [0] });
    face["accessors"][1]["type"] = "SCALAR".into();
    face["animations"][0]["channels"][0]["target"]["path"] = "weights".into();
    let info = capped(&project(&face, ""), "info rig.gltf --json").json();
    let curve = info["curves"][0]["name"].as_str().unwrap();
    let reads = repeat(5000, |at| format!("expressions.e{at} = 'curve(\"{curve}\")'\n"));
    capped(&project(&face, &format!("output = 'c0'\n{reads}")), "check graph.toml").text();
}

#[test]
fn the_events_of_a_step_of_days() {
    let graph = "output = 'c0'\nmax_events = 16384\nclips.c0.events = [{ name = 'e', time = 0.01 }]";
    let frame = capped(&project(&rig(1), graph), "run graph.toml --frames 1 --dt 1e6 --json").json_lines().remove(0);
    let events = items(&frame["events"]);
    assert_eq!((events.len(), &events[16_384]["kind"]), (16_385, &json!("overflow")));
}
