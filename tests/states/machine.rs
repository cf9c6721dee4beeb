use crate::common::{Actor, assert_at, assert_near, assert_turned, held, point, y_turn};
use crate::{actor, assert_path, graph, refusal, timed};

const STILLS: &str = "a = 'A', b = 'B', c = 'C'";

fn keys(states: &str, transitions: &str) -> String {
    format!("type = 'state_machine'\nstates = {{ {states} }}\ntransitions = [{transitions}]\n")
}

fn machine(states: &str, transitions: &str) -> Actor {
    actor(&keys(states, transitions))
}

fn enter(actor: &mut Actor, machine: &str, state: &str, blend: f32) -> throng::Result<()> {
    actor.crowd.enter(actor.id, actor.node(machine), actor.graph.name(state)?, blend)
}

#[test]
fn it_starts_in_its_initial_state_or_else_the_first() {
    assert_eq!(machine(STILLS, "").events(), ["entered a"]);
    let mut actor = actor(&(keys(STILLS, "") + "initial = 'c'"));
    assert_eq!((actor.state("n"), actor.x()), ("c".into(), 20.0));
}

#[test]
fn an_interrupted_transition_neither_jumps_nor_waits() {
    let mut actor =
        machine(STILLS, "{ to = 'b', when = 'i == 1', blend = 1 }, { to = 'c', when = 'i == 2', blend = 1 }");
    actor.set("i", 1).steps(50, 0.01);
    assert_near(actor.x(), 5.0);
    assert_near(actor.set("i", 2).step(0.01).x(), 5.15);
    actor.steps(98, 0.01);
    assert_path(&mut actor, 0.01, &[20.0]);
    assert_eq!(actor.weight("n/c"), 1.0);
}

#[test]
fn time_left_over_at_a_clips_end_goes_to_the_next_state() {
    let mut actor = machine("a = { clip = 'ramp1', loop = false }, b = 'ramp2'", "{ to = 'b', exit = 1, blend = 0 }");
    assert_near(actor.step(0.9).x(), 0.9);
    assert_eq!(timed(&mut actor, 1, 0.25), ["exited a 0.100", "entered b 0.100"]);
    assert_near(actor.x(), 0.15);
}

#[test]
fn exits_and_waits_come_at_the_same_moments_at_any_frame_rate() {
    let transitions = "{ from = 'a', to = 'b', exit = 2.5 }, { from = 'b', to = 'c', after = 0.73 }, \
                       { from = 'c', to = 'a', exit = 0.25 }";
    for steps in [1, 7, 120, 1000] {
        let mut actor = machine("a = 'ramp1', b = 'B', c = { clip = 'ramp4', rate = 2 }", transitions);
        let entries: Vec<_> = timed(&mut actor, steps, 4.0 / steps as f32).into_iter().skip(1).step_by(2).collect();
        assert_eq!(entries, ["entered b 2.500", "entered c 3.230", "entered a 3.730"], "{steps} steps");
        assert_near(actor.x(), 0.27);
    }
}

#[test]
fn a_long_wait_keeps_its_precision() {
    let mut actor = machine(STILLS, "{ from = 'a', to = 'b', after = 100010 }");
    actor.step(100_000.0);
    assert_eq!(actor.steps(999, 0.01), [""; 0]);
    assert_eq!(actor.steps(2, 0.01), ["exited a", "entered b"]);
}

#[test]
fn a_condition_an_exit_and_a_wait_must_all_hold() {
    let mut actor = machine("a = 'ramp1', b = 'B'", "{ to = 'b', when = 'on', exit = 0.5, after = 'x' }");
    assert_eq!(actor.set("on", true).step(0.4).state("n"), "a");
    assert_eq!(actor.set("on", false).step(0.4).state("n"), "a");
    assert_eq!(timed(actor.set("on", true).set("x", 1.0), 1, 0.4), ["exited a 0.200", "entered b 0.200"]);
}

#[test]
fn a_state_without_a_clip_has_no_exit_to_wait_for() {
    for state in ["{ type = 'host_pose' }", "{ type = 'slot' }"] {
        assert_eq!(machine(&format!("a = {state}, b = 'B'"), "{ to = 'b', exit = 1 }").step(0.01).state("n"), "b");
    }
}

#[test]
fn transitions_that_are_always_allowed_are_taken_one_a_step() {
    let mut actor = machine("a = 'A', b = 'B'", "{ to = 'a', blend = 0 }, { to = 'b', blend = 0 }");
    // A long advance begins with a step of no length.
    for (dt, transitions) in [(0.01, 1), (0.1, 2)] {
        assert!((0..1000).all(|_| actor.step(dt).events().len() == 2 * transitions));
    }
}

#[test]
fn the_rest_pose_never_leaks_into_nested_fades() {
    let inner = keys("p = 'P', q = 'Q'", "{ to = 'p', after = 0.13 }, { to = 'q', after = 0.07 }");
    let outer =
        keys("plain = 'P', nested = 'inner'", "{ to = 'plain', after = 0.31 }, { to = 'nested', after = 0.15 }");
    let text = graph(&format!("{outer}[nodes.inner]\n{inner}"));
    assert_path(&mut Actor::new(&point([held("P", 5.0), held("Q", 5.0)]), &text), 1.0 / 60.0, &[5.0; 300]);
}

#[test]
fn a_state_fades_into_a_fresh_copy_of_itself() {
    let mut actor = machine("a = 'ramp1'", "{ from = 'a', to = 'a', when = 'hit' }");
    assert_path(actor.step(0.6).set("hit", true), 0.1, &[0.4, 0.2]);
}

#[test]
fn a_transition_from_any_state_spares_its_own() {
    let mut actor = machine("a = 'A', b = 'B', c = 'ramp1'", "{ to = 'c', when = 'on', blend = 0 }");
    assert_path(actor.set("on", true), 0.1, &[0.1, 0.2, 0.3]);
}

#[test]
fn a_transition_leaves_only_the_states_that_it_lists() {
    let mut actor = machine(STILLS, "{ from = ['b', 'c'], to = 'a', when = 'hit' }");
    for (from, events) in [("a", 2), ("b", 4), ("c", 4)] {
        enter(&mut actor, "n", from, 0.0).unwrap();
        assert_eq!(actor.set("hit", true).step(0.01).events().len(), events);
        assert_eq!(actor.state("n"), "a");
    }
}

#[test]
fn the_highest_priority_wins_and_then_the_first() {
    for (priority, state) in [(0, "b"), (1, "c"), (-1, "b")] {
        let transitions = format!("{{ to = 'b', when = 'hit' }}, {{ to = 'c', when = 'hit', priority = {priority} }}");
        assert_eq!(machine(STILLS, &transitions).set("hit", true).step(0.01).state("n"), state);
    }
}

#[test]
fn a_trigger_reaches_every_layer_and_is_gone_after_its_step() {
    let own = keys(STILLS, "{ from = 'a', to = 'b', when = 'hit' }, { from = 'c', to = 'a', when = 'hit and on' }");
    let layers = "type = 'layers'\nbase = 'low'\nlayers = [{ pose = 'high', mask = 'arm' }]";
    let mut actor = actor(&format!("{layers}\n[nodes.low]\n{own}[nodes.high]\n{own}"));
    actor.set("hit", true).step(0.01);
    assert_eq!([actor.state("low"), actor.state("high")], ["b", "b"]);
    actor.set("hit", true).step(0.01);
    enter(&mut actor, "low", "a", 0.0).unwrap();
    actor.steps(10, 0.1);
    assert_eq!(actor.state("low"), "a");
}

#[test]
fn an_uninterruptible_transition_finishes_first() {
    let transitions = "{ from = 'a', to = 'b', when = 'on', blend = 0.5, interruptible = false }, \
                       { from = 'b', to = 'c', blend = 1 }";
    let mut actor = machine(STILLS, transitions);
    assert_path(actor.set("on", true), 0.2, &[4.0, 8.0, 11.0]);
}

#[test]
fn the_host_can_enter_any_state() {
    let mut actor = machine(STILLS, "");
    enter(&mut actor, "n", "c", 0.4).unwrap();
    assert_eq!(actor.step(0.1).events(), ["exited a", "entered c"]);
    assert_near(actor.x(), 5.0);
    let fault = enter(&mut actor, "n", "B", 0.0).unwrap_err().to_string();
    assert_eq!(fault, "node `n`: there is no state `B`; did you mean `b`?");
}

fn nested() -> Actor {
    let outer =
        keys("out = 'E', in = 'inner'", "{ to = 'in', when = 'on', blend = 0 }, { to = 'out', when = 'not on' }");
    actor(&format!("{outer}[nodes.inner]\n{}", keys(STILLS, "{ to = 'b', when = 'hit' }")))
}

#[test]
fn a_nested_machine_fades_and_starts_afresh_with_its_state() {
    let mut actor = nested();
    let fault = enter(&mut actor, "inner", "b", 0.0).unwrap_err().to_string();
    assert_eq!(fault, "node `inner`: it is in `inner`, which is not playing");
    assert_eq!(actor.set("on", true).step(0.01).events(), ["exited out", "entered in", "entered a"]);
    assert_near(actor.set("hit", true).step(0.1).weight("inner/b"), 0.5);
    actor.set("on", false).step(0.01).set("on", true).step(0.01);
    assert_eq!((actor.state("inner"), actor.x()), ("a".into(), 0.0));
}

#[test]
fn leaving_a_state_leaves_those_within_it_first() {
    let mut actor = nested();
    assert_eq!(
        actor.set("on", true).step(0.01).set("on", false).step(0.01).events(),
        ["exited a", "exited in", "entered out"]
    );
    assert_eq!(actor.set("hit", true).steps(30, 0.01), [""; 0]);
}

#[test]
fn one_without_weight_catches_up_when_it_returns() {
    let inner = keys(STILLS, "{ to = 'b', when = 'i == 1', blend = 1 }, { to = 'c', when = 'i == 2', blend = 1 }");
    for (index, x) in [(1, 10.0), (2, 20.0)] {
        let mut actor =
            actor(&format!("type = 'select'\nindex = 'on'\nblend = 0\nposes = ['m', 'E']\n[nodes.m]\n{inner}"));
        actor.set("i", 1).step(0.1).set("on", true).step(0.1);
        assert_near(actor.set("i", index).set("on", false).step(0.01).x(), x);
    }
}

#[test]
fn transitions_finish_at_once_while_hidden_if_asked_to() {
    let mut actor = actor(&(keys(STILLS, "{ to = 'b', when = 'on' }") + "snap_when_hidden = true"));
    assert_near(actor.set("visible", false).set("on", true).step(0.01).x(), 10.0);
}

#[test]
fn states_with_layers_fade_with_plain_ones() {
    let layered = |pose| format!("{{ type = 'layers', base = 'B', layers = [{{ pose = '{pose}', mask = 'arm' }}] }}");
    let states = format!("a = 'A', b = {}, c = {}", layered("turn20"), layered("turn90"));
    let mut actor =
        machine(&states, "{ to = 'b', when = 'i == 1', blend = 1 }, { to = 'c', when = 'i == 2', blend = 1 }");
    actor.set("i", 1).step(0.5).set("i", 2).step(0.2);
    assert_at(actor.local(0).translation, [6.0, 0.0, 0.0]);
    assert_turned(actor.rotation(0), y_turn(0.0));
    assert_turned(actor.rotation(1), (y_turn(0.0) * 0.4 + y_turn(20.0) * 0.4 + y_turn(90.0) * 0.2).normalize());
}

/// The most that any state's weight jumps while the host hurries through so many states with three channels.
fn largest_jump(states: usize) -> f32 {
    let list: Vec<_> = (0..states).map(|state| format!("s{state} = 'A'")).collect();
    let (mut actor, mut dice) =
        (actor(&(keys(&list.join(", "), "") + "max_fading = 3")), crate::common::dice::Dice::new(1));
    let weights = |actor: &mut Actor| (0..states).map(|state| actor.weight(&format!("n/s{state}"))).collect::<Vec<_>>();
    let mut largest = 0.0_f32;
    for _ in 0..500 {
        let before = weights(actor.step(dice.between(0.0, 0.6)));
        enter(&mut actor, "n", &format!("s{}", dice.below(states)), 1.0).unwrap();
        let after = weights(&mut actor);
        assert_near(after.iter().sum(), 1.0);
        largest =
            before.iter().zip(after).fold(largest, |largest, (before, after)| largest.max((before - after).abs()));
    }
    largest
}

#[test]
fn weights_never_jump_while_there_are_as_many_channels_as_states() {
    assert!(largest_jump(3) < 1e-5);
}

#[test]
fn past_its_channels_a_weight_jumps_by_one_channels_share_at_most() {
    assert!((0.1..=1.0 / 3.0).contains(&largest_jump(8)));
}

#[test]
fn a_node_that_the_output_does_not_use_takes_no_commands() {
    let mut actor = actor(&format!("clip = 'A'\n[nodes.spare]\n{}", keys(STILLS, "")));
    assert!(actor.graph.node("spare").and_then(|_| enter(&mut actor, "spare", "b", 0.0)).is_err());
}

#[test]
fn faults_are_named() {
    assert_eq!(refusal(&keys("", "")), "line 5, column 10: a state machine needs a state");
    assert_eq!(
        refusal(&keys("idle = 'A'", "{ to = 'idel' }")),
        "line 6, column 23: there is no state `idel`; did you mean `idle`?"
    );
    assert_eq!(refusal(&(keys(STILLS, "") + "max_fading = 1")), "line 7, column 14: `max_fading` must be from 2 to 32");
}

#[test]
fn a_loop_that_plays_backward_has_a_whole_lap_to_go() {
    let mut actor = machine("a = { clip = 'ramp1', rate = -1 }, b = 'B'", "{ to = 'b', exit = 1 }");
    assert_eq!(timed(&mut actor, 40, 0.03), ["exited a 1.000", "entered b 1.000"]);
}

#[test]
fn what_fades_out_fires_its_events_even_in_one_long_step() {
    let select = "type = 'select'\nindex = 'on'\nposes = ['ramp2', 'B']\nblend = 0.3".to_owned();
    for keys in [keys("a = 'ramp2', b = 'B'", "{ to = 'b', when = 'on', blend = 0.3 }"), select] {
        for steps in [1, 300] {
            let events = timed(actor(&keys).step(0.8).set("on", true), steps, 3.0 / steps as f32);
            assert_eq!(events.iter().filter(|event| event.starts_with("half")).collect::<Vec<_>>(), ["half 0.200"]);
        }
    }
}

/// The events of 3.5 s of a machine that leaves a loop of one second, which has an event at either end.
fn leaving_a_loop(state: &str, transition: &str, steps: usize) -> Vec<String> {
    let marks = "[clips]\nramp1.events = [{ name = 'first', phase = 0 }, { name = 'last', phase = 1 }]";
    let keys = keys(&format!("a = {state}, b = 'B'"), &format!("{{ from = 'a', to = 'b', {transition} }}"));
    timed(&mut actor(&(keys + marks)), steps, 3.5 / steps as f32)
}

#[test]
fn a_loop_that_is_cut_at_its_end_finishes_its_lap_and_begins_no_other() {
    let cases = [("'ramp1'", ["first", "last"]), ("{ clip = 'ramp1', rate = -1, start_phase = 1 }", ["last", "first"])];
    for steps in [1, 7, 14, 35, 100, 210, 420, 1000] {
        for (state, [begin, end]) in cases {
            for cut in ["blend = 0", "inertial = true", "blend = 'x'"] {
                let laps = [(begin, 0), (end, 1), (begin, 1), (end, 2), ("exited a", 2), ("entered b", 2)];
                let expected = laps.map(|(event, second)| format!("{event} {second}.000"));
                assert_eq!(leaving_a_loop(state, &format!("exit = 2, {cut}"), steps), expected, "{steps} steps");
            }
        }
    }
}

#[test]
fn a_loop_that_is_not_cut_after_all_loses_no_event() {
    for steps in [1, 7, 100, 210] {
        let laps = (1..=3).flat_map(|second| [format!("last {second}.000"), format!("first {second}.000")]);
        let expected: Vec<_> = ["first 0.000".to_owned()].into_iter().chain(laps).collect();
        assert_eq!(leaving_a_loop("'ramp1'", "exit = 2, blend = 0, when = 'on'", steps), expected, "{steps} steps");
    }
}
