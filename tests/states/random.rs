use crate::common::{Actor, assert_near};
use crate::{actor, assert_path, refusal};

fn random(choices: &str, repick: &str) -> Actor {
    actor(&format!("type = 'random'\nrepick = '{repick}'\nchoices = [{choices}]"))
}

/// The share of 10,000 picks that show `B`.
fn share(mut pick: impl FnMut() -> f32) -> f32 {
    (0..10_000).filter(|_| pick() == 10.0).count() as f32 / 10_000.0
}

#[test]
fn picks_follow_the_chances_which_are_equal_if_all_are_zero() {
    for (a, b, expected) in [(1, 3, 0.75), (0, 0, 0.5), (0, 2, 1.0)] {
        let choices = format!("{{ pose = 'A', chance = {a}, blend = 0 }}, {{ pose = 'B', chance = {b}, blend = 0 }}");
        let mut actor = random(&choices, "end");
        actor.step(0.5);
        assert!((share(|| actor.step(1.0).x()) - expected).abs() < 0.02);
    }
}

#[test]
fn it_picks_on_entry_and_keeps_that_pick() {
    let choices = "[{ pose = 'A', chance = 0.2 }, { pose = 'B', chance = 0.8 }]";
    let mut actor = actor(&format!(
        "type = 'select'\nindex = 'on'\nblend = 0\nposes = [{{ type = 'random', choices = {choices} }}, 'C']"
    ));
    let first = actor.x();
    assert_path(&mut actor, 0.1, &[first; 100]);
    assert!((share(|| actor.set("on", true).step(0.01).set("on", false).step(0.01).x()) - 0.8).abs() < 0.02);
}

#[test]
fn two_repeats_play_a_clip_three_times_whether_or_not_it_loops() {
    for (looping, dt, steps) in [(true, 0.02, 145), (false, 0.02, 145), (true, 2.9, 1), (false, 2.9, 1)] {
        let first = format!("{{ pose = {{ clip = 'ramp1', loop = {looping} }}, repeats = [2, 2], chance = 'not on' }}");
        let mut actor = random(&format!("{first}, {{ pose = 'B', chance = 'on', blend = 0.4 }}"), "end");
        actor.set("on", true).steps(steps, dt);
        assert_near(actor.x(), 0.9);
        assert_near(actor.step(0.2).weight("n/B"), 0.25);
    }
}

#[test]
fn a_still_choice_holds_one_frame() {
    let mut actor = random("{ pose = 'ramp4', still = true }", "end");
    let x = actor.x();
    assert!(0.0 < x && x < 4.0);
    assert_path(&mut actor, 0.5, &[x; 20]);
}

#[test]
fn each_character_draws_its_rate_from_its_own_seed() {
    let mut actor = random("{ pose = 'ramp4', rate = [1, 2] }", "entry");
    let ids = [5, 6, 7, 5].map(|seed| actor.crowd.spawn_seeded(seed));
    actor.step(1.0);
    let rates = ids.map(|id| actor.crowd.local(id).unwrap()[0].translation[0]);
    assert!(rates.iter().all(|rate| (1.0..=2.0).contains(rate)), "{rates:?}");
    assert!(rates[0] == rates[3] && rates[0] != rates[1] && rates[1] != rates[2], "{rates:?}");
    assert_path(&mut random("{ pose = 'ramp4', rate = [0, 0] }", "entry"), 1.0, &[1.0]);
}

#[test]
fn faults_are_named() {
    assert_eq!(refusal("type = 'random'\nchoices = []"), "line 5, column 11: a random node needs a choice");
    assert_eq!(
        refusal("type = 'random'\nchoices = [{ pose = 'A', repeats = [2, 1] }]"),
        "line 5, column 36: give the fewest repeats first"
    );
}

#[test]
fn choices_without_a_chance_are_equally_likely() {
    let mut actor = random("'A', 'B', 'C', 'D'", "end");
    actor.step(0.5);
    assert!((share(|| actor.step(1.0).x()) - 0.25).abs() < 0.02);
}

#[test]
fn repeats_are_drawn_from_their_whole_range_and_none_plays_once() {
    for (repeats, expected) in [("[1, 3]", &[2, 3, 4][..]), ("[0, 0]", &[1])] {
        let first = format!("{{ pose = 'A', repeats = {repeats}, chance = 'not on' }}");
        let graph = random(&format!("{first}, {{ pose = 'B', chance = 'on' }}"), "end").graph;
        let plays = (0..60).map(|seed| {
            let mut actor = Actor::of(&graph);
            actor.id = actor.crowd.spawn_seeded(seed);
            actor.step(0.5).set("on", true);
            (1..9).find(|_| actor.step(1.0).x() == 10.0).unwrap()
        });
        assert_eq!(Vec::from_iter(std::collections::BTreeSet::from_iter(plays)), expected);
    }
}

#[test]
fn a_still_choice_takes_another_frame_after_losing_all_its_weight() {
    let still = "{ type = 'random', repick = 'end', choices = [{ pose = 'ramp4', still = true }] }";
    let mut actor = actor(&format!("type = 'select'\nindex = 'on'\nposes = [{still}, 'A']"));
    let first = actor.x();
    assert_near(actor.set("on", true).step(0.1).set("on", false).step(0.5).x(), first);
    let second = actor.set("on", true).step(0.5).step(0.1).set("on", false).step(0.5).x();
    assert!((second - first).abs() > 1e-3, "{second}");
    assert_path(&mut actor, 0.5, &[second; 4]);
}

#[test]
fn its_fades_finish_at_once_while_hidden_if_asked_to() {
    for (visible, x) in [(true, 2.5), (false, 10.0)] {
        let choices = "[{ pose = 'A', chance = 'not on' }, { pose = 'B', chance = 'on', blend = 0.4 }]";
        let mut actor =
            actor(&format!("type = 'random'\nrepick = 'end'\nsnap_when_hidden = true\nchoices = {choices}"));
        actor.set("on", true).set("visible", visible).steps(22, 0.05);
        assert_near(actor.x(), x);
    }
}
