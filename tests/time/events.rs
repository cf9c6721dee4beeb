//! Point events, ranged events, and clips that tell of their start and end.

use crate::support::*;

fn asset() -> Asset {
    point([
        marked("ends", 1.0, &[("a", 0.0), ("b", 1.0)]),
        marked("three", 1.0, &[("a", 0.0), ("b", 0.5), ("c", 1.0)]),
        marked("inner", 1.0, &[("a", 0.25), ("b", 0.75)]),
        ranged(ramp("swing", 1.0), &[("hit", 0.2, 0.3)]),
        ranged(ramp("double", 1.0), &[("hit", 0.125, 0.5), ("hit", 0.5, 0.75)]),
        ranged(ramp("overlap", 1.0), &[("hit", 0.4, 0.8), ("hit", 0.1, 0.5)]),
        ranged(ramp("whole", 1.0), &[("hit", 0.0, 1.0)]),
        ramp("quiet", 1.0),
    ])
}

const PAIR: [&str; 2] = ["range_begin hit", "range_end hit"];
const NONE: [&str; 0] = [];

#[test]
fn events_at_the_start_and_the_end_fire_once() {
    let mut actor = solo(&asset(), "clip = 'ends'\nloop = false");
    assert_eq!([(); 8].map(|()| actor.step(0.25).events().concat()), ["a", "", "", "b", "", "", "", ""]);
    assert_eq!(solo(&asset(), "clip = 'ends'\nloop = false").steps(120, 1.0 / 60.0), ["a", "b"]);
}

#[test]
fn a_long_step_delivers_every_lap_in_order_with_times() {
    let mut actor = solo(&asset(), "clip = 'three'");
    assert_eq!(actor.step(2.25).events().concat(), "abcabca");
    let times: Vec<f32> = actor.crowd.events().iter().map(|event| event.time()).collect();
    assert_eq!(times, [0.0, 0.5, 1.0, 1.0, 1.5, 2.0, 2.0]);
    assert_eq!(actor.crowd.events()[0].node(), Some(actor.node("n")));
    assert_eq!(solo(&asset(), "clip = 'three'").steps(9, 0.25).concat(), "abcabca");
}

#[test]
fn events_fire_in_reverse() {
    assert_eq!(solo(&asset(), "clip = 'inner'\nstart_phase = 0.5\nrate = -1").steps(1, 1.0), ["a", "b"]);
    assert_eq!(solo(&asset(), "clip = 'ends'\nloop = false\nrate = -1").steps(8, 0.25), ["b", "a"]);
    assert_eq!(solo(&asset(), "clip = 'swing'\nrate = -1").steps(1, 1.0), PAIR);
}

#[test]
fn ping_pong_passes_each_end_once() {
    assert_eq!(solo(&asset(), "clip = 'three'\nping_pong = true").steps(1, 2.75).concat(), "abcbab");
    assert_eq!(
        solo(&asset(), "clip = 'whole'\nping_pong = true").steps(1, 1.5),
        ["range_begin hit", "range_end hit", "range_begin hit"]
    );
}

#[test]
fn a_seek_is_silent_where_an_advance_or_a_scrub_fires() {
    let [mut sought, mut advanced, mut scrubbed] =
        [(); 3].map(|()| solo(&asset(), "clip = 'three'\nstart_phase = 0.1"));
    assert_eq!(sought.step(0.0).seek_to("n", 0.9).step(0.0).events(), NONE);
    assert_eq!(advanced.step(0.8).events(), ["b"]);
    assert_eq!(scrubbed.scrub_to("n", 0.9).step(0.0).events(), ["b"]);
    [&sought, &advanced, &scrubbed].iter().for_each(|actor| assert_near(actor.x(), 0.9));
    assert_eq!(scrubbed.scrub_to("n", 0.0).step(0.0).events(), ["b", "a"]);
    assert_eq!(scrubbed.scrub_to("n", 0.9).seek_to("n", 0.1).step(0.0).events(), NONE);
}

#[test]
fn the_leader_alone_fires_unless_all_are_asked_for() {
    let weights = |all: bool| {
        let keys = format!(
            "type = 'blend'
            sync = 'g'
            inputs = [{{ pose = 'inner', weight = 0.4 }}, {{ pose = 'inner', weight = 0.6 }}, {{ pose = 'inner', weight = 0 }}]
            [groups.g]
            all_events = {all}"
        );
        solo(&asset(), &keys).step(1.0).crowd.events().iter().map(|event| event.weight()).collect::<Vec<_>>()
    };
    assert_eq!(weights(false), [0.6, 0.6]);
    assert_eq!(weights(true), [0.4, 0.6, 0.4, 0.6]);
}

#[test]
fn a_threshold_silences_light_clips_outside_named_groups() {
    let fired = |weight: f32, pose: &str| {
        let inputs = format!("[{{ pose = {pose}, weight = {weight} }}, {{ pose = 'quiet', weight = '1 - {weight}' }}]");
        solo(&asset(), &format!("type = 'blend'\ninputs = {inputs}\n[groups.g]")).steps(4, 0.25).len()
    };
    let clip = "{ clip = 'inner', event_weight = 0.5 }";
    let space = format!(
        "{{ type = 'blend_1d', x = 0.5, points = [{{ at = 0, pose = {clip} }}, {{ at = 1, pose = {clip} }}] }}"
    );
    assert_eq!([fired(0.4, clip), fired(0.6, clip), fired(0.4, &space), fired(0.6, &space)], [0, 2, 0, 2]);
    assert_eq!(fired(0.4, "{ clip = 'inner', event_weight = 0.5, sync = 'g' }"), 2);
    assert_eq!(fired(1.0, "{ clip = 'inner', events = false, sync = 'g' }"), 0);
}

#[test]
fn a_clip_tells_of_its_start_and_its_end_or_interruption() {
    let mut actor = solo(&asset(), "clip = 'ends'\nloop = false\nnotify = true");
    assert_eq!(actor.steps(8, 0.25), ["started ends", "a", "b", "finished ends"]);
    assert_eq!(actor.restart("n").steps(1, 0.25), ["started ends", "a"]);
    assert_eq!(actor.seek_to("n", 0.5).steps(1, 0.25), NONE);
    assert_eq!(actor.restart("n").steps(1, 0.25), ["interrupted ends", "started ends", "a"]);
    assert_eq!(solo(&asset(), "clip = 'quiet'\nnotify = true").steps(9, 0.5), ["started quiet"]);
}

#[test]
fn a_ranged_event_ends_when_passed_left_or_sought_out_of() {
    assert_eq!(solo(&asset(), "clip = 'swing'").step(0.5).events(), PAIR);

    let keys = "type = 'state_machine'
        states = { a = 'swing', b = 'quiet' }
        transitions = [{ to = 'b', when = 'go', blend = 0 }]
        [parameters]
        go = false";
    let mut left = solo(&asset(), keys);
    assert_eq!(left.step(0.25).events(), ["entered a", "range_begin hit"]);
    assert_eq!(left.set("go", true).steps(9, 0.01), ["range_end hit", "exited a", "entered b"]);

    let mut sought = solo(&asset(), "clip = 'swing'");
    assert_eq!(sought.step(0.25).events(), ["range_begin hit"]);
    assert_eq!(sought.seek_to("n", 0.21).step(0.01).events(), NONE);
    assert_eq!(sought.seek_to("n", 0.9).step(0.0).events(), ["range_end hit"]);
    assert_eq!(sought.seek_to("n", 0.25).step(0.1).events(), PAIR);
}

#[test]
fn a_double_swing_is_two_pairs_and_an_interruption_closes_the_open_one() {
    assert_eq!(solo(&asset(), "clip = 'double'").steps(1, 1.0), PAIR.repeat(2));
    assert_eq!(solo(&asset(), "clip = 'double'").steps(8, 0.125), PAIR.repeat(2));
    assert_eq!(solo(&asset(), "clip = 'double'\nstart_phase = 0.5").steps(1, 0.5), PAIR);
    let mut actor = solo(&asset(), "type = 'slot'\nend_event = 'off'\nblend_in = 0");
    actor.play("n", "double", PlayOptions::default());
    assert_eq!(actor.step(0.6).events(), ["range_begin hit", "range_end hit", "range_begin hit"]);
    actor.play("n", "quiet", PlayOptions::default());
    assert_eq!(actor.step(0.01).events(), ["range_end hit"]);
}

#[test]
fn overlapping_ranges_of_one_name_are_one() {
    assert_eq!(solo(&asset(), "clip = 'overlap'").steps(9, 0.1), PAIR);
}

#[test]
fn a_replay_begins_a_range_anew() {
    assert_eq!(
        solo(&asset(), "clip = 'whole'").step(0.5).restart("n").step(0.1).events(),
        ["range_end hit", "range_begin hit"]
    );
}

#[test]
fn a_loop_over_part_of_a_clip_ends_its_ranges_as_it_wraps() {
    for (count, dt) in [(1, 1.125), (9, 0.125)] {
        let mut actor = solo(&asset(), "type = 'slot'\nblend_in = 0");
        actor.play("n", "overlap", PlayOptions::default().looping(true).from(0.0).to(0.5));
        assert_eq!(actor.steps(count, dt), PAIR.repeat(3)[..5]);
    }
}

#[test]
fn a_despawned_characters_ranges_end() {
    let mut actor = solo(&asset(), "clip = 'swing'\nnotify = true");
    let id = actor.id;
    actor.step(0.25).crowd.despawn(id).unwrap();
    actor.crowd.spawn();
    actor.crowd.advance(0.0).unwrap();
    let mut events = actor.events();
    events.sort();
    assert_eq!(events, ["interrupted swing", "range_end hit"]);
    assert!(actor.crowd.events().iter().all(|event| event.character() == id));
}

#[test]
fn a_huge_step_overflows_aloud_and_still_pairs() {
    for keys in ["clip = 'double'", "clip = 'double'\nrate = -1e30", "clip = 'double'\nping_pong = true"] {
        let events = solo(&asset(), keys).steps(1, 4e7);
        assert_eq!(events[..256], PAIR.repeat(128));
        assert_eq!(events[256..], ["overflow"]);
    }
}

#[test]
fn a_graph_chooses_how_many_events_an_advance_can_have() {
    for pairs in [1, 1000] {
        let text = format!("max_events = {}\noutput = 'double'", 2 * pairs);
        let events = crate::common::Actor::new(&asset(), &text).steps(1, 4e7);
        assert_eq!(events, [PAIR.repeat(pairs), vec!["overflow"]].concat());
    }
    for count in [0, 16_385] {
        let error = refusal(&asset(), &format!("max_events = {count}\noutput = 'double'"));
        assert!(error.ends_with("`max_events` must be from 1 to 16384"), "{error}");
    }
}

#[test]
fn the_graph_adds_events_to_clips() {
    let notes = "events = [{ name = 'x', phase = 0.5 }, { name = 'y', time = 0.6, end = 1.0004 }]";
    let events = solo(&asset(), &format!("clip = 'inner'\n[clips.inner]\n{notes}")).steps(1, 1.0);
    assert_eq!(events, ["a", "x", "range_begin y", "b", "range_end y"]);
    let refused = |event| refusal(&asset(), &format!("output = 'quiet'\nclips.quiet.events = [{{ {event} }}]"));
    assert!(refused("name = 'x'").ends_with("event `x` needs either `time` or `phase`"));
    assert!(refused("name = 'x', time = 2").ends_with("event `x` lies outside the clip, which lasts 1 s"));
}
