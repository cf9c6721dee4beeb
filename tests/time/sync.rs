//! Clips that share a clock.

use crate::support::*;

fn gaits() -> Asset {
    point([
        marked("walk", 1.0, &[("L", 0.0), ("R", 0.5)]),
        marked("run", 0.8, &[("R", 0.1), ("L", 0.5)]),
        marked("limp", 4.0, &[("L", 0.0), ("R", 0.5), ("L", 2.0), ("R", 3.5)]),
        marked("hop", 1.0, &[("L", 0.0), ("L", 0.5)]),
        ramp("half", 0.5),
        ramp("quick", 0.6),
        ramp("two", 2.0),
        Clip::new("still", 0.0),
    ])
}

/// Nodes `a` and `b`, with these keys, in a group `g`, in which `b` has the weight `p`.
fn pair(a: &str, b: &str, group: &str) -> String {
    format!(
        "output = {{ type = 'blend_1d', sync = 'g', x = 'p', points = [{{ at = 0, pose = 'a' }}, {{ at = 1, pose = 'b' }}] }}
        parameters.p = 0.25
        groups.g = {{ {group} }}
        nodes = {{ a = {{ {a} }}, b = {{ {b} }} }}"
    )
}

const FEET: &str = "markers = ['L', 'R'], pace = 'leader'";

#[test]
fn a_blend_spaces_cycle_is_the_weighted_mean() {
    let space = |first: &str, more: &str| {
        let points = format!("[{{ at = 0, pose = '{first}' }}, {{ at = 1, pose = 'half' }}]");
        solo(&gaits(), &format!("type = 'blend_1d'\nx = 0.5\npoints = {points}\n{more}"))
    };
    let mut actor = space("walk", "");
    assert_near(actor.step(0.3).status("n/walk").time, 0.4);
    assert_near(actor.status("n/half").time, 0.2);
    assert_near(actor.status("n").duration, 0.75);
    assert_near(space("walk", "sync = false").step(0.3).status("n/half").time, 0.3);
    assert_near(space("walk", "start_phase = 0.5").step(0.3).status("n/walk").time, 0.9);
    assert_near(space("still", "").step(0.3).status("n/half").time, 0.3);
}

#[test]
fn a_follower_takes_the_leaders_phase_plus_its_offset() {
    let text = pair("clip = 'walk'", "clip = 'two', sync_offset = 0.5", "pace = 'leader'");
    let mut actor = Actor::new(&gaits(), &text);
    let follower = actor.step(0.25).status("b");
    assert_eq!((follower.time, follower.phase, follower.group_phase), (1.5, 0.75, 0.25));
    assert_near(actor.seek_to("b", 0.5).step(0.0).status("b").time, 0.5);
    assert_near(actor.status("a").time, 0.75);
}

#[test]
fn a_groups_rate_multiplies_its_speed() {
    let text = pair("clip = 'walk'", "clip = 'two'", "rate = -2");
    assert_near(Actor::new(&gaits(), &text).step(0.25).status("a").time, 1.0 - 0.5 / 1.25);
}

#[test]
fn markers_fall_together_across_the_loop_point() {
    let mut actor = Actor::new(&gaits(), &pair("clip = 'walk'", "clip = 'run'", FEET));
    assert_near(actor.step(0.125).status("b").time, 0.6);
    assert_near(actor.step(0.325).status("b").time, 0.06);
    assert_near(actor.status("a").time, 0.45);
}

#[test]
fn a_clip_may_hold_several_uneven_cycles() {
    let mut actor = Actor::new(&gaits(), &pair("clip = 'walk'", "clip = 'limp'", FEET));
    actor.step(0.25);
    for (time, rate) in [(1.25, 3.0), (2.75, 3.0), (3.75, 1.0), (0.25, 1.0)] {
        let limp = actor.step(0.5).status("b");
        assert_near(limp.time, time);
        assert_near(limp.rate, rate);
    }
    // As the leader it plays at its own speed.
    assert_near(actor.set("p", 0.75).step(2.5).status("b").time, 2.75);
    assert_near(actor.status("a").time, 0.25);
}

#[test]
fn starts_and_seeks_mean_the_clips_own_time() {
    let mut actor = Actor::new(&gaits(), &pair("clip = 'run', start_time = 0.2", "clip = 'limp'", FEET));
    assert_near(actor.step(0.0).status("a").time, 0.2);
    assert_near(actor.seek_to("b", 2.75).step(0.0).status("b").time, 2.75);
    assert_near(actor.status("a").time, 0.7);
    assert_eq!(actor.scrub_to("b", 3.75).step(0.0).events(), ["R"]);
    assert_near(actor.status("b").time, 3.75);
}

#[test]
fn a_clip_that_plays_once_ignores_markers() {
    let mut actor = Actor::new(&gaits(), &pair("clip = 'limp', loop = false", "clip = 'walk'", FEET));
    assert_near(actor.step(1.0).status("a").time, 1.0);
}

#[test]
fn feet_alternate_while_the_lead_changes_hands() {
    let mut actor = Actor::new(&gaits(), &pair("clip = 'limp'", "clip = 'run'", "markers = ['L', 'R']"));
    let feet: Vec<_> = (0..900).flat_map(|n| actor.set("p", (n % 7) as f32 / 6.0).step(0.013).events()).collect();
    assert!(feet.len() > 12);
    assert!(feet.iter().zip(["L", "R"].iter().cycle()).all(|(foot, expected)| foot == expected), "{feet:?}");
}

fn transition(to: &str, group: &str) -> Actor {
    let keys = format!(
        "type = 'state_machine'
        sync = 'g'
        states = {{ a = 'walk', b = '{to}' }}
        transitions = [{{ to = 'b', when = 'go', blend = 0.5 }}]
        [parameters]
        go = false
        [groups.g]
        {group}"
    );
    solo(&gaits(), &keys)
}

#[test]
fn a_synced_transition_keeps_the_phase() {
    let mut actor = transition("quick", "");
    assert_near(actor.step(2.75).set("go", true).step(0.0).status("n/b").time, 0.45);
    for _ in 0..9 {
        assert_eq!(actor.step(0.05).status("n/a").phase, actor.status("n/b").phase);
    }
}

#[test]
fn a_transition_by_markers_keeps_the_foot() {
    let mut actor = transition("run", "markers = ['L', 'R']");
    assert_near(actor.step(2.75).set("go", true).step(0.0).status("n/b").time, 0.3);
}

#[test]
fn a_group_starts_anew_after_a_step_without_members() {
    let keys = "type = 'select'
        index = 'away'
        blend = 0
        poses = [{ clip = 'two', sync = 'g' }, 'walk']
        [parameters]
        away = false
        [groups.g]";
    let mut actor = solo(&gaits(), keys);
    actor.step(1.0).set("away", true).step(0.1);
    assert_near(actor.set("away", false).step(0.25).x(), 0.25);
}

#[test]
fn markers_out_of_order_are_refused() {
    let error = refusal(&gaits(), &pair("clip = 'walk'", "clip = 'hop'", FEET));
    assert!(error.ends_with("sync group `g` needs the markers of clip `hop` to go round as `L`, `R`"), "{error}");
}

#[test]
fn a_week_of_long_steps_leaves_no_drift() {
    // Two cycles take 0.75 * 2 * 1 + 0.25 * 4 = 2.5 s, so a week holds a whole number of them.
    let mut actor = Actor::new(&gaits(), &pair("clip = 'walk'", "clip = 'limp'", "markers = ['L', 'R']"));
    let mut alone = solo(&gaits(), "clip = 'two'\nping_pong = true");
    for _ in 0..1024 {
        actor.step(590.625);
        alone.step(590.625);
    }
    assert_near(actor.step(0.25).status("b").time, 0.25);
    assert_near(alone.step(0.25).x(), 0.25);
}

#[test]
fn a_hidden_blend_space_keeps_its_pace() {
    for (sync, pace, cycle) in [("true", "blend", 0.625), ("'g'", "blend", 0.625), ("'g'", "leader", 0.5)] {
        let keys = format!(
            "type = 'layers'
            base = 'space'
            layers = [{{ pose = 'two' }}]
            [nodes.space]
            type = 'blend_1d'
            sync = {sync}
            x = 0.75
            points = [{{ at = 0, pose = 'walk' }}, {{ at = 1, pose = 'half' }}]
            [groups.g]
            pace = '{pace}'"
        );
        assert_near(solo(&gaits(), &keys).step(0.25).status("space/walk").phase, 0.25 / cycle);
    }
}

/// `walk` and `half` on one clock, with weights of 1 to 3 that are hidden in some way, take 0.625 s for a cycle.
#[test]
fn hidden_clips_keep_the_pace_that_they_would_have_if_they_showed() {
    let under = |pose: &str, weight: f32| {
        format!("{{ type = 'layers', base = {pose}, layers = [{{ pose = 'two', weight = {weight} }}] }}")
    };
    let blend = |walk: &str, half: &str, weight: f32| {
        format!("{{ type = 'blend', inputs = [{{ pose = {walk} }}, {{ pose = {half}, weight = {weight} }}] }}")
    };
    let in_slot = |pose: &str| format!("{{ type = 'slot', base = {pose}, actions = ['two'], default = 'two' }}");
    let (walk, half) = ("'w'", "'h'");
    let overlaid = "{ type = 'layers', base = 'w', layers = [{ pose = 'h', weight = 0.75 }, { pose = 'two' }] }";
    for (output, cycle) in [
        (blend(&under(walk, 1.0), &under(half, 1.0), 3.0), 0.625),
        (blend(&in_slot(walk), &in_slot(half), 3.0), 0.625),
        (blend(&under(&under(walk, 0.5), 1.0), &under(half, 1.0), 1.5), 0.625),
        (under(&blend(&under(walk, 1.0), &under(half, 1.0), 3.0), 1.0), 0.625),
        (overlaid.into(), 0.625),
        // Here `walk` would be hidden even so.
        (under(&blend(&under(walk, 1.0), half, 3.0), 1.0), 0.5),
    ] {
        let nodes = "nodes = { w = { clip = 'walk', sync = 'g' }, h = { clip = 'half', sync = 'g' } }";
        let mut actor = Actor::new(&gaits(), &format!("output = {output}\ngroups.g = {{}}\n{nodes}"));
        let phase = actor.step(0.25).status("w").phase;
        assert!((phase - 0.25 / cycle).abs() < 1e-5, "{output}: {phase}");
    }
}

#[test]
fn a_hidden_fade_changes_the_pace_as_one_that_shows() {
    let machine = "type = 'state_machine'
        states = { walk = 'walk', half = 'half' }
        transitions = [{ from = 'walk', to = 'half', when = 'fast', blend = 1 }]";
    for fader in ["type = 'select'\nindex = 'fast'\nblend = 1\nposes = ['walk', 'half']", machine] {
        let [shown, hidden] = [0, 1].map(|cover| {
            let text = format!(
                "output = {{ type = 'layers', base = 'n', layers = [{{ pose = 'two', weight = {cover} }}] }}
                parameters.fast = false
                groups.g = {{}}
                [nodes.n]
                sync = 'g'
                {fader}"
            );
            let mut actor = Actor::new(&gaits(), &text);
            actor.step(0.0625).set("fast", true);
            (0..4).for_each(|_| _ = actor.step(0.0625));
            actor.status("n/walk").phase
        });
        assert!(shown > 0.32, "the fade quickens it");
        assert_near(hidden, shown);
    }
}
