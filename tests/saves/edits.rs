//! Hot reload, and so saves, across edits to a graph.

use crate::common::*;
use crate::hero::{self, DT, TEXT, compile, crowd, play, snapshot};
use throng::{Graph, Output, PlayOptions, Transform, Value};

fn actor(text: &str) -> Actor {
    Actor::new(&hero::asset(), text)
}

fn switch(actor: &mut Actor, graph: Graph) -> Vec<String> {
    let dropped = actor.crowd.reload(&graph).unwrap();
    actor.graph = graph;
    dropped.iter().map(|dropped| format!("{}: {}", dropped.part, dropped.cause)).collect()
}

/// Returns what was dropped.
fn reload(actor: &mut Actor, text: &str) -> Vec<String> {
    switch(actor, compile(text))
}

#[test]
fn an_edit_that_moves_every_word_changes_nothing_that_shows() {
    let after = TEXT
        .replace("[parameters]", "[parameters]\nunused = 'quat'")
        .replace("[sets.hurt.clips]", "[sets.other.clips]\nwalk = 'run'\n[sets.hurt.clips]")
        .replace("states = { ", "initial = 'rest'\nstates = { spare = 'wave', ")
        .replace("actions = [", "max_queued = 4\nactions = ['fall', ");
    let (mut kept, mut reloaded, graphs) =
        (crowd(&compile(TEXT), 5), crowd(&compile(TEXT), 5), [compile(&after), compile(TEXT)]);
    for turn in 0..40 {
        let dropped = reloaded.reload(&graphs[turn as usize % 2]).unwrap();
        assert!(dropped.iter().all(|dropped| dropped.part == "parameters.unused"), "{dropped:?}");
        assert_eq!(play(&mut reloaded, 15 * turn..15 * turn + 15), play(&mut kept, 15 * turn..15 * turn + 15));
    }
}

#[test]
fn inputs_can_be_added_renamed_deleted_and_duplicated() {
    let graph = |inputs: &[&str], nodes: &str| {
        let inputs: Vec<String> = inputs.iter().map(|pose| format!("{{ pose = '{pose}' }}")).collect();
        format!("output = 'mix'\nnodes = {{ mix = {{ type = 'blend', inputs = [{}] }}, {nodes} }}", inputs.join(", "))
    };
    let mut actor = actor(&graph(&["a", "b", "c"], "a.clip = 'idle', b.clip = 'walk', c.clip = 'run'"));
    assert_eq!(actor.graph.node_children(actor.node("mix")).unwrap().count(), 3);
    actor.step(0.5);
    let nodes = "a.clip = 'idle', copy.clip = 'idle', renamed.clip = 'walk'";
    let dropped = reload(&mut actor, &graph(&["wave", "a", "renamed", "copy"], nodes));
    assert_eq!(dropped, ["nodes.b: the graph no longer has it", "nodes.c: the graph no longer has it"]);
    assert_eq!(actor.graph.node_children(actor.node("mix")).unwrap().count(), 4);
    assert_near(actor.step(0.1).x(), (0.6 + 3.0 * 0.1) / 4.0);
    let broken = refusal(&hero::asset(), &graph(&["renamd"], nodes));
    assert_eq!(broken, "line 2, column 54: there is no node or clip `renamd`; did you mean `renamed`?");
}

#[test]
fn parameters_are_kept_by_name_and_named_values_too() {
    let mut actor =
        actor("output = 'idle'\nparameters = { a = 1.0, b = 'int', c = 2.0, d = 0.5, e.values = ['x', 'y'] }");
    actor.set("a", 0.0).set("b", 7).set("e", 1);
    let dropped = reload(
        &mut actor,
        "output = 'idle'\nparameters = { e.values = ['y', 'z', 'x'], f = 3.0, d = true, b = 0.0, a = 9.0 }",
    );
    assert_eq!(dropped, ["parameters.d: its value no longer fits", "parameters.c: the graph no longer has it"]);
    let expected = [Value::Float(0.0), Value::Float(7.0), Value::Bool(true), Value::Int(0), Value::Float(3.0)];
    assert_eq!(["a", "b", "d", "e", "f"].map(|name| actor.get::<Value>(name)), expected);
}

#[test]
fn a_filter_outlives_an_edit_to_its_expression_and_a_constant_takes_its_new_value() {
    let text = |rest| format!("output = 'idle'\nparameters.goal = 0.0\nexpressions = {{ {rest} }}");
    let mut actor = actor(&text("k = 1.5, x = 'limit(goal, 1)'"));
    actor.step(0.25).set("goal", 8.0).step(0.5);
    assert!(reload(&mut actor, &text("k = 2.5, x = '0 * smooth(goal, 1) + 10 * limit(goal, 2)'")).is_empty());
    actor.step(0.25);
    assert_eq!(
        [actor.get::<Value>("k"), actor.get::<Value>("x")],
        [Value::Float(2.5), Value::Float(10.0 * (0.5 + 0.5))]
    );
}

fn machine(states: &str, channels: usize) -> String {
    format!("output = 'm'\nnodes.m = {{ type = 'state_machine', max_fading = {channels}, states = {{ {states} }} }}")
}

/// `a` has played for 1 s and has 0.25, `b` for 0.5 s with 0.25, and `c` for 0.25 s with 0.5.
fn among_three_states() -> Actor {
    let mut actor = actor(&machine("a = 'idle', b = 'walk', c = 'swing'", 3));
    actor.step(0.5);
    for state in ["b", "c"] {
        actor.crowd.enter(actor.id, actor.node("m"), actor.graph.name(state).unwrap(), 0.5).unwrap();
        actor.step(0.25);
    }
    actor
}

#[test]
fn a_state_that_is_gone_leaves_its_weight_to_the_current_one() {
    let mut actor = among_three_states();
    let dropped = reload(&mut actor, &machine("c = 'swing', a = 'idle'", 3));
    assert_eq!(dropped[0], "nodes.m.state_machine.fade: the graph no longer has `b` there");
    assert_near(actor.step(0.0).x(), 0.25 * 1.0 + 0.75 * 0.25);
}

#[test]
fn a_machine_with_fewer_channels_keeps_the_newest_states() {
    let mut actor = among_three_states();
    let dropped = reload(&mut actor, &machine("a = 'idle', b = 'walk', c = 'swing'", 2));
    assert_eq!(dropped, ["nodes.m.state_machine.fade: there is no longer room for it"]);
    assert_near(actor.step(0.0).x(), 0.25 * 0.5 + 0.75 * 0.25);
}

#[test]
fn a_machine_whose_state_is_gone_starts_anew_and_ends_its_events() {
    let mut actor = among_three_states();
    reload(&mut actor, &machine("a = 'idle', z = 'swing'", 3));
    assert_eq!(actor.step(0.1).events(), ["range_end hit", "entered a"]);
    assert_near(actor.x(), 0.1);
}

#[test]
fn an_open_event_whose_name_is_gone_ends_without_it() {
    let mut actor = actor("output = 'swing'");
    assert_eq!(actor.step(0.5).events(), ["range_begin hit"]);
    assert_eq!(reload(&mut actor, "output = 'idle'"), ["open_events.hit: there is no longer room for it"]);
    assert_eq!(actor.step(0.0).events(), ["range_end"]);
}

#[test]
fn a_slot_keeps_its_action_and_what_is_left_of_its_queue() {
    let text = |actions| {
        format!("output = 's'\nnodes.s = {{ type = 'slot', blend_in = 0, blend_out = 0, actions = {actions} }}")
    };
    let mut actor = actor(&text("['swing', 'wave', 'fall']"));
    for clip in ["swing", "wave", "fall"] {
        actor.crowd.queue(actor.id, actor.node("s"), actor.graph.name(clip).unwrap(), PlayOptions::default()).unwrap();
    }
    actor.step(0.5);
    let dropped = reload(&mut actor, &text("['fall', 'idle', 'swing']"));
    assert_eq!(dropped, ["nodes.s.slot.queue.0: the graph no longer has `wave` there"]);
    assert_eq!(actor.steps(60, DT), ["range_end hit", "finished swing", "tick"]);
    assert_near(actor.x(), 0.5);
}

#[test]
fn a_host_pose_is_kept_by_joint() {
    let text = "output = { type = 'host_pose' }";
    let mut actor = Actor::new(&rig(&[("a", None, [0.0; 3]), ("b", Some(0), [0.0; 3])], []), text);
    let pose = [[1.0, 0.0, 0.0], [2.0, 0.0, 0.0]].map(Transform::from_translation);
    actor.crowd.set_pose(actor.id, actor.node("output"), Some(&pose)).unwrap();
    let other = rig(&[("b", None, [0.0; 3]), ("c", Some(0), [0.0, 3.0, 0.0])], []);
    let dropped = switch(&mut actor, Actor::new(&other, text).graph);
    assert_eq!(dropped, ["nodes.output.host_pose.pose.a: the graph no longer has it"]);
    assert_at(actor.step(0.0).position(1), [2.0, 3.0, 0.0]);
}

#[test]
fn a_reload_keeps_ids_and_refuses_old_handles() {
    let (old, new) = (compile(TEXT), compile("output = 'idle'"));
    let mut crowd = crowd(&old, 3);
    let ids: Vec<_> = crowd.characters().collect();
    crowd.despawn(ids[1]).unwrap();
    crowd.reload(&new).unwrap();
    assert_eq!(crowd.characters().collect::<Vec<_>>(), [ids[0], ids[2]]);
    assert!(crowd.spawn().index() == 1 && !crowd.contains(ids[1]));
    let refusal = crowd.set(ids[0], old.parameter("speed").unwrap(), 1.0).unwrap_err();
    assert_eq!(refusal.to_string(), "the handle belongs to another graph");
}

#[test]
fn a_reload_that_fails_changes_nothing() {
    let mut asset = hero::asset();
    for name in ["first", "second"] {
        asset.add_skin(throng::asset::Skin::new(name, vec![0], vec![throng::Matrix3x4::IDENTITY])).unwrap();
    }
    let options = throng::CrowdOptions::default().threads(1).outputs([Output::Skinning(1)]);
    let mut crowd = throng::Crowd::with_options(&Actor::new(&asset, TEXT).graph, options).unwrap();
    crowd.spawn();
    crowd.update(0.5).unwrap();
    let before = snapshot(&crowd);
    assert_eq!(crowd.reload(&compile(TEXT)).unwrap_err().kind(), throng::ErrorKind::Argument);
    assert_eq!(snapshot(&crowd), before);
}

#[test]
fn nodes_are_found_by_name_or_by_type_and_a_miss_is_an_error() {
    let select = |poses| format!("{{ type = 'select', index = 0, poses = {poses} }}");
    let (top, left, right) = (select("['left', 'right']"), select("['idle']"), select("['run']"));
    let mut actor = actor(&format!("output = 'top'\nnodes = {{ top = {top}, left = {left}, right = {right} }}"));
    let graph = actor.graph.clone();
    let selects = graph.nodes().filter(|&node| graph.node_kind(node) == Ok("select"));
    assert_eq!(selects.map(|node| graph.node_name(node).unwrap()).collect::<Vec<_>>(), ["top", "left", "right"]);
    assert_eq!(graph.node("lefd").unwrap_err().to_string(), "there is no node `lefd`; did you mean `left`?");
    actor.crowd.despawn(actor.id).unwrap();
    let stale = actor.crowd.status(actor.id, actor.node("top")).unwrap_err();
    assert_eq!(stale.kind(), throng::ErrorKind::StaleCharacter);
}
