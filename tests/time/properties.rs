//! What holds for any clip and any way of cutting time into steps.

use crate::support::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn config() -> ProptestConfig {
    ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

/// Times are sixteenths and steps sixty-fourths, so that steps often end exactly on an event, and sums are exact.
const STEP: f32 = 1.0 / 64.0;

/// A clip that travels and turns, with two markers, and events that may lie on its ends or on each other.
fn clip(name: &'static str) -> impl Strategy<Value = Clip> {
    let events = (vec(0..=16_u8, 0..3), vec((select(&["u", "v"]), 0..16_u8, 1..=16_u8), 0..4));
    (select(&[0.5_f32, 1.0, 2.0]), events, 1..8_u8, prop_oneof![Just(0.0), -60.0..60.0_f32]).prop_map(
        move |(seconds, events, foot, turn)| {
            let at = |sixteenths: u8| seconds * f32::from(sixteenths.min(16)) / 16.0;
            let points = events.0.iter().map(|&time| ("p", at(time))).chain([("L", at(foot)), ("R", at(8 + foot / 2))]);
            let ranges: Vec<_> =
                events.1.iter().map(|&(name, time, length)| (name, at(time), at(time + length))).collect();
            let clip = ranged(marked(name, seconds, &points.collect::<Vec<_>>()), &ranges);
            travelling(clip, [0.25, 0.0, 1.0], [0.0, turn])
        },
    )
}

fn assets() -> impl Strategy<Value = Asset> {
    (clip("a"), clip("b")).prop_map(|(a, b)| point([a, b]))
}

/// The keys of a clip node.
fn options() -> impl Strategy<Value = String> {
    let mode = select(&["loop = true", "loop = false", "ping_pong = true"]);
    let rate = select(&[1.0, -1.0, 2.0, -0.5, 0.75]);
    (mode, rate, 0..=4, select(&[0.0, 0.0, 0.25, -0.625])).prop_map(|(mode, rate, start, offset)| {
        format!("{mode}, rate = {rate}, start_phase = '{start} / 4', sync_offset = {offset}, notify = true")
    })
}

#[track_caller]
fn check_long_against_short(asset: &Asset, text: &str, steps: usize, begin: impl Fn(&mut Actor)) {
    let [long, short] = [(1, steps as f32 * STEP), (steps, STEP)].map(|(count, dt)| {
        let mut actor = Actor::new(asset, &format!("{EXTRACT}\n{text}"));
        begin(&mut actor);
        actor.journey(count, dt)
    });
    assert_eq!(long.0, short.0, "{text}");
    // A turning blend's path depends a little on where it is cut, and markers make a long step's parts uneven.
    let tolerance = if text.contains("markers") && short.2 != Quat::IDENTITY { STEP } else { 1e-4 };
    assert!(long.1.distance(short.1) < tolerance, "{} is not {}: {text}", long.1, short.1);
    assert_turned(long.2, short.2);
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn one_long_step_of_a_clip_is_many_short_ones(asset in assets(), options in options(), steps in 1..300_usize) {
        check_long_against_short(&asset, &format!("output = {{ clip = 'a', {options} }}"), steps, |_| ());
    }

    #[test]
    fn one_long_step_of_a_group_is_many_short_ones(
        asset in assets(),
        group in select(&["", "markers = ['L', 'R']", "markers = ['R', 'L'], pace = 'leader'"]),
        options in options(),
        weight in 0.1..3.0_f32,
        steps in 17..300_usize,
    ) {
        // At an uneven rate the last step does not end on an event, where rounding would decide.
        let inputs = format!("{{ pose = {{ clip = 'a', {options} }} }}, {{ pose = {{ clip = 'b', {options} }}, weight = {weight} }}");
        let output = format!("{{ type = 'blend', sync = 'g', rate = 1.0123, inputs = [{inputs}] }}");
        check_long_against_short(&asset, &format!("output = {output}\ngroups.g = {{ {group} }}"), steps, |_| ());
    }

    #[test]
    fn one_long_step_through_states_is_many_short_ones(
        asset in assets(),
        rate in select(&[1.0123, -1.377, 1.719]),
        exit in select(&[0.53, 1.0, 1.47]),
        steps in 1..300_usize,
    ) {
        let text = format!(
            "[output]
            type = 'state_machine'
            blend = 0
            rate = {rate}
            states = {{ once = {{ clip = 'a', loop = false, notify = true }}, round = 'b' }}
            transitions = [{{ from = 'once', to = 'round', exit = 1 }}, {{ from = 'round', to = 'once', exit = {exit} }}]"
        );
        check_long_against_short(&asset, &text, steps, |_| ());
    }

    #[test]
    fn one_long_step_through_a_queue_is_many_short_ones(
        asset in assets(),
        rates in vec(select(&[1.0123_f32, -1.377, 1.719]), 1..4),
        steps in 1..300_usize,
    ) {
        let text = "output = 'n'\nnodes.n = { type = 'slot', blend_in = 0, blend_out = 0 }";
        check_long_against_short(&asset, text, steps, |actor| {
            for (&rate, clip) in rates.iter().zip(["a", "b", "a"]) {
                let clip = actor.graph.name(clip).unwrap();
                actor.crowd.queue(actor.id, actor.node("n"), clip, PlayOptions::default().rate(rate)).unwrap();
            }
        });
    }

    #[test]
    fn each_event_fires_once_a_pass(
        phase in 0.0..1.0_f32,
        rate in -3.0..3.0_f32,
        steps in vec(prop_oneof![Just(0.0), 0.0..0.05_f32, 0.0..4.0_f32], 1..40),
    ) {
        let mut actor = solo(&point([marked("a", 1.0, &[("p", phase)])]), &format!("clip = 'a'\nrate = {rate:?}"));
        let fired: usize = steps.iter().map(|&dt| actor.step(dt).events().len()).sum();
        let laps = f64::from(rate.abs()) * steps.iter().copied().map(f64::from).sum::<f64>();
        let first = if rate > 0.0 { f64::from(phase) } else { 1.0 - f64::from(phase) };
        prop_assert_eq!(fired as f64, (laps - first).floor() + 1.0);
    }

    #[test]
    fn whatever_begins_ends_under_seeks_and_interruptions(
        asset in assets(),
        options in options(),
        script in vec((0..9_u8, 0..=16_u8, select(&[0.0, STEP, 0.0625, 0.3, 2.7])), 1..40),
    ) {
        let keys = format!(
            "type = 'slot'
            end_event = 'off'
            base = {{ type = 'select', index = 'away', blend = 0.1, poses = ['c', 'b'] }}
            [nodes]
            c = {{ clip = 'a', alternatives = ['b'], {options} }}
            [parameters]
            away = false"
        );
        let mut actor = solo(&asset, &keys);
        let (id, clip, slot, mut open) = (actor.id, actor.node("c"), actor.node("n"), Vec::new());
        let mut follow = |actor: &Actor| {
            for event in actor.crowd.events() {
                let key = (event.node(), event.name());
                match event.kind().name() {
                    "range_begin" | "started" => open.push(key),
                    "range_end" | "finished" | "interrupted" => {
                        open.remove(open.iter().position(|&other| other == key).expect("it ends before it begins"));
                    }
                    _ => {}
                }
            }
        };
        for (action, number, dt) in script {
            let (time, name) = (f32::from(number) / 8.0, ["a", "b"][usize::from(number % 2)]);
            match action {
                0 => _ = actor.seek_to("c", time),
                1 => _ = actor.scrub_to("c", time),
                2 => _ = actor.restart("c"),
                3 => _ = actor.set("away", number % 2 == 0),
                4 => _ = actor.play("n", name, PlayOptions::default().restart(true).blend_in(time / 8.0)),
                5 => actor.crowd.stop(id, slot, time / 8.0).unwrap(),
                6 => actor.crowd.set_rate(id, clip, time - 1.0).unwrap(),
                7 => actor.crowd.set_clip(id, clip, actor.graph.name(name).unwrap()).unwrap(),
                _ => {}
            }
            follow(actor.step(dt));
        }
        actor.crowd.despawn(id).unwrap();
        follow(actor.step(0.0));
        prop_assert_eq!(open, []);
    }
}
