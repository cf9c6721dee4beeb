//! What a slot's keys do.

use crate::common::{Actor, assert_near, assert_turned, y_turn};
use crate::{actor, assert_path, refusal, timed};
use throng::PlayOptions;

pub fn slot(keys: &str) -> Actor {
    actor(&format!("type = 'slot'\nbase = 'A'\n{keys}"))
}

pub fn fades(blend_in: f32, blend_out: f32) -> PlayOptions {
    PlayOptions::default().blend_in(blend_in).blend_out(blend_out)
}

fn use_set(actor: &mut Actor, set: &str) {
    actor.crowd.use_sets(actor.id, &[actor.graph.animation_set(set).unwrap()], 0.0).unwrap();
}

#[test]
fn the_fade_out_is_in_unscaled_time_and_ends_with_the_clip() {
    let mut actor = slot("");
    assert_near(actor.play("n", "B", fades(0.0, 0.2).rate(2.0)), 0.5);
    assert_path(&mut actor, 0.1, &[10.0, 10.0, 10.0, 5.0, 0.0, 0.0]);
}

#[test]
fn the_base_keeps_time_beneath_an_action() {
    let mut actor = actor("type = 'slot'\nbase = 'ramp4'");
    actor.play("n", "B", PlayOptions::default());
    assert_path(&mut actor, 0.75, &[10.0, 1.5]);
}

#[test]
fn actions_bring_their_own_settings() {
    let actions =
        "actions = ['B', { clip = 'ramp2', rate = 2, hold = true, blend_in = 0 }, { clip = 'ramp1', loop = true }]";
    let mut actor = slot(&format!("blend_in = 0.5\nblend_out = 0.4\n{actions}"));
    actor.play("n", "B", PlayOptions::default());
    assert_path(&mut actor, 0.2, &[4.0, 8.0, 10.0, 5.0, 0.0]);
    actor.play("n", "ramp2", PlayOptions::default());
    assert_path(&mut actor, 0.4, &[0.8, 1.6, 2.0, 2.0]);
    actor.play("n", "ramp1", PlayOptions::default());
    assert_path(&mut actor, 0.7, &[0.7, 0.4]);
}

#[test]
fn loops_swap_and_a_one_shot_returns_to_the_last_of_them() {
    let mut actor = slot("default = 'B'");
    assert_near(actor.x(), 10.0);
    actor.step(2.0).play("n", "C", PlayOptions::default().looping(true).blend_in(0.25));
    assert_path(&mut actor, 0.125, &[15.0, 20.0]);
    actor.play("n", "D", fades(0.1, 0.2));
    assert_path(&mut actor, 0.9, &[25.0, 20.0, 20.0]);
    actor.play("n", "ramp1", fades(0.1, 0.2).hold(true));
    assert_path(&mut actor, 2.0, &[1.0, 1.0]);
    actor.crowd.stop(actor.id, actor.node("n"), 0.0).unwrap();
    assert_path(&mut actor, 0.1, &[10.0]);
}

#[test]
fn the_end_is_told_at_the_end_or_early_or_never() {
    for (when, events) in
        [("end", &["finished ramp4 2.000"][..]), ("fade_out", &["finished ramp4 1.700"]), ("off", &[])]
    {
        for steps in [1, 9, 200] {
            let mut actor = slot(&format!("end_event = '{when}'"));
            assert_near(actor.play("n", "ramp4", fades(0.1, 0.3).from(2.0).to(4.0)), 2.0);
            assert_eq!(timed(&mut actor, steps, 3.0 / steps as f32), events);
        }
    }
}

#[test]
fn an_additive_action_is_added_to_the_base_or_replaces_it() {
    for (replace, half, whole) in [(false, 25.0, 30.0), (true, 15.0, 10.0)] {
        let actions = "[{ clip = 'turn10', reference = 'rest' }, 'turn90']";
        let mut actor = actor(&format!("type = 'slot'\nbase = 'turn20'\nactions = {actions}\nreplace = {replace}"));
        actor.play("n", "turn10", PlayOptions::default());
        assert_turned(actor.step(0.1).rotation(1), y_turn(half));
        assert_turned(actor.step(0.1).rotation(1), y_turn(whole));
        assert_eq!(actor.step(1.0).events(), ["finished turn10"]);
        assert_turned(actor.rotation(1), y_turn(20.0));
        actor.play("n", "turn90", PlayOptions::default());
        assert_turned(actor.step(0.2).rotation(1), y_turn(90.0));
    }
}

#[test]
fn a_layer_can_follow_whether_its_slot_plays_and_leaves_the_legs_alone() {
    let layers = "type = 'layers'\nbase = 'ramp4'\nlayers = [{ pose = 's', weight = 'playing(s)', mask = 'arm' }]";
    let mut actor = actor(&format!("{layers}\n[nodes.s]\ntype = 'slot'\ndefault = 'turn10'"));
    assert_near(actor.step(0.5).weight("s"), 0.0);
    actor.play("s", "turn90", PlayOptions::default());
    for frame in 1..=12 {
        assert_near(actor.step(0.1).weight("s"), f32::from(frame < 10));
        assert_near(actor.x(), 0.5 + 0.1 * frame as f32);
        assert_turned(actor.rotation(0), y_turn(0.0));
        if frame == 5 {
            assert_turned(actor.rotation(1), y_turn(90.0));
        }
    }
}

#[test]
fn an_action_plays_on_and_ends_in_a_state_that_is_not_playing() {
    let machine =
        "type = 'state_machine'\nstates = { a = 'E', b = 's' }\ntransitions = [{ to = 'b', when = 'on', blend = 0 }]";
    let keys = format!("{machine}\n[nodes.s]\ntype = 'slot'");
    let (mut hidden, mut shown) = (actor(&keys), actor(&keys));
    hidden.play("s", "ramp2", PlayOptions::default());
    assert_eq!(timed(&mut hidden, 30, 0.1), ["finished ramp2 2.000"]);
    shown.play("s", "ramp2", PlayOptions::default());
    assert_near(shown.step(0.5).set("on", true).step(0.1).x(), 0.6);
}

const BY_INDEX: &str = "index = 'i - 1'\ndefault = 'B'\nactions = ['ramp1', { clip = 'C', loop = true }, 'D']\n";

#[test]
fn an_index_plays_its_action_once_and_then_the_default() {
    let mut actor = slot(BY_INDEX);
    assert_eq!(timed(actor.set("i", 1), 30, 0.1), ["finished ramp1 1.000"]);
    assert_near(actor.x(), 10.0);
    assert_eq!(actor.set("i", 2).steps(30, 0.1), [""; 0]);
    assert_eq!(actor.set("i", 0).step(0.1).events(), ["interrupted C"]);
    assert_near(actor.x(), 15.0);
}

#[test]
fn a_new_index_or_set_starts_its_clip_from_the_beginning() {
    let mut actor = slot(&format!("{BY_INDEX}[sets.axe.clips]\nramp1 = 'ramp4'"));
    assert_near(actor.set("i", 1).step(0.1).x(), 0.5 * 10.0 + 0.5 * 0.1);
    use_set(actor.step(0.4), "axe");
    assert_near(actor.step(0.1).x(), 0.5 * 0.6 + 0.5 * 0.1);
    assert_eq!(timed(&mut actor, 50, 0.1), ["finished ramp1 3.900"]);
}

#[test]
fn weights_sum_to_one_though_the_index_changes_every_frame() {
    let mut actor = actor("type = 'slot'\nbase = 'B'\nindex = 'i'\nactions = ['B', 'B', 'B']");
    (0..100).for_each(|frame| assert_near(actor.set("i", frame % 4).step(0.02).x(), 10.0));
}

#[test]
fn an_optional_default_plays_while_a_set_has_it() {
    let seat = "[nodes.s]\ntype = 'slot'\ndefault = 'seat'\nactions = [{ clip = 'seat', optional = true }]";
    let sets = "[sets.foot]\n[sets.truck.clips]\nseat = 'E'";
    let mut actor = actor(&format!("type = 'select'\nindex = 'i'\nposes = ['s', 'B', 'C']\n{seat}\n{sets}"));
    for (vehicle, set, x) in [(2, "foot", 20.0), (9, "truck", 40.0), (0, "foot", 0.0), (9, "truck", 40.0)] {
        use_set(&mut actor, set);
        assert_near(actor.set("i", vehicle).step(0.5).x(), x);
    }
}

#[test]
fn an_action_without_a_clip_ends_at_once_and_the_queue_moves_on() {
    let mut actor = slot("actions = ['B', { clip = 'lacking', optional = true }, 'C']\nblend_in = 0\nblend_out = 0");
    for clip in ["B", "lacking", "C"] {
        actor.crowd.queue(actor.id, actor.node("n"), actor.graph.name(clip).unwrap(), PlayOptions::default()).unwrap();
    }
    assert_eq!(timed(&mut actor, 1, 3.0), ["finished B 1.000", "finished lacking 1.000", "finished C 2.000"]);
}

#[test]
fn a_rate_above_it_speeds_or_reverses_its_actions() {
    for (rate, x) in [(2.0, 0.5), (-2.0, 1.5)] {
        let mut actor = slot(&format!("rate = {rate}"));
        actor.play("n", "ramp2", PlayOptions::default());
        assert_near(actor.step(0.25).x(), x);
        assert_eq!(timed(&mut actor, 1, 1.0), ["half 0.250", "finished ramp2 0.750"]);
    }
}

#[test]
fn its_loops_join_a_sync_group() {
    let mut actor = actor("type = 'slot'\nbase = 'ramp1'\nsync = 'feet'\n[groups.feet]");
    actor.step(0.25).play("n", "ramp4", fades(0.0, 0.0).looping(true));
    assert_near(actor.step(0.5).x(), 1.5);
    actor.crowd.seek(actor.id, actor.node("n"), 3.0).unwrap();
    assert_near(actor.step(0.5).x(), 3.5);
}

#[test]
fn its_actions_give_root_motion() {
    let mut actor = slot("root_motion = { translation = 'extract' }");
    actor.play("n", "ramp4", fades(0.0, 0.0).from(1.0).to(2.5));
    actor.step(5.0);
    assert_near(actor.crowd.root_motion(actor.id).unwrap().translation[0], 1.5);
}

#[test]
fn while_hidden_its_fades_finish_at_once_but_actions_take_their_time() {
    let mut actor = slot("snap_when_hidden = true");
    actor.set("visible", false).step(0.01).play("n", "B", PlayOptions::default());
    assert_near(actor.step(0.01).x(), 10.0);
    assert_eq!(timed(&mut actor, 60, 0.02), ["finished B 0.990"]);
}

#[test]
fn faults_are_named() {
    assert_eq!(refusal("type = 'slot'\nmax_queued = 65"), "line 5, column 14: a queue holds 64 actions at most");
    assert_eq!(refusal("type = 'slot'\nblend_in = 'x'"), "line 5, column 12: `blend_in` must be a constant");
}

#[test]
fn an_actions_last_events_come_before_its_end_at_any_frame_rate() {
    for (blend_out, to, events) in
        [(0.3, 1.1, ["half 1.000", "finished ramp2 1.100"]), (0.0, 1.0, ["half 1.000", "finished ramp2 1.000"])]
    {
        for steps in [1, 7, 60, 300] {
            let mut actor = slot("");
            actor.play("n", "ramp2", fades(0.1, blend_out).to(to));
            assert_eq!(timed(&mut actor, steps, 3.0 / steps as f32), events, "{steps} steps");
        }
    }
}
