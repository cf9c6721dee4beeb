//! What the host can tell a slot.

use crate::common::dice::Dice;
use crate::common::{Actor, assert_near};
use crate::slot::{fades, slot};
use crate::{assert_path, timed};
use throng::{Driven, PlayOptions, Result};

impl Actor {
    fn queue(&mut self, clip: &str, options: PlayOptions) -> Result<f32> {
        self.crowd.queue(self.id, self.node("n"), self.graph.name(clip)?, options)
    }

    fn drive(&mut self, clips: &[(&str, f32, f32)]) -> Result<()> {
        let driven = |&(clip, time, weight)| Driven::new(self.graph.name(clip).unwrap(), time, weight);
        let clips: Vec<_> = clips.iter().map(driven).collect();
        self.crowd.drive(self.id, self.node("n"), &clips)
    }

    fn stop(&mut self, blend: f32) {
        self.crowd.stop(self.id, self.node("n"), blend).unwrap();
    }
}

#[test]
fn a_duration_sets_the_rate_and_a_repeat_rewinds_only_if_asked_to() {
    let (mut actor, options) = (slot(""), fades(0.1, 0.0).duration(1.0));
    assert_near(actor.play("n", "ramp2", options), 1.0);
    assert_near(actor.step(0.05).x(), 0.5 * 0.1);
    assert_near(actor.status("n").rate, 2.0);
    actor.play("n", "ramp2", options);
    assert_near(actor.step(0.2).x(), 0.5);
    actor.play("n", "ramp2", options.restart(true));
    assert_eq!(actor.step(0.1).events(), ["interrupted ramp2"]);
    assert_near(actor.x(), 0.2);
}

#[test]
fn an_action_that_has_just_ended_can_be_played_again() {
    for (options, restart) in [(fades(0.1, 0.1), true), (fades(0.0, 0.0), false)] {
        let mut actor = slot("");
        for _ in 0..2 {
            actor.play("n", "B", options.restart(restart));
            assert_eq!(timed(&mut actor, 50, 0.02), ["finished B 1.000"]);
        }
    }
}

#[test]
fn a_range_plays_forward_backward_or_in_a_loop() {
    let range = fades(0.0, 0.0).from(1.0).to(3.0);
    let paths =
        [(range, [1.75, 2.5, 0.0]), (range.rate(-1.0), [2.25, 1.5, 0.0]), (range.looping(true), [1.75, 2.5, 1.25])];
    for (options, path) in paths {
        let mut actor = slot("");
        actor.play("n", "ramp4", options);
        assert_path(&mut actor, 0.75, &path);
    }
}

#[test]
fn overlapping_actions_fade_from_the_present_weights() {
    let mut actor = slot("");
    for (clip, x) in [("B", 5.0), ("C", 12.5), ("D", 21.25)] {
        actor.play("n", clip, fades(0.2, 0.2));
        assert_near(actor.step(0.1).x(), x);
    }
}

#[test]
fn playing_again_halfway_moves_no_weight_faster_than_the_fade() {
    let (mut actor, mut last) = (slot(""), 0.0);
    for frame in 0..330 {
        if frame % 30 == 0 && frame < 300 {
            assert_near(actor.play("n", ["B", "A"][frame / 30 % 2], fades(0.3, 0.3)), 1.0);
        }
        let weight = actor.step(1.0 / 60.0).x() / 10.0;
        assert!((weight - last).abs() <= 1.0 / 60.0 / 0.3 + 1e-5, "frame {frame}");
        last = weight;
    }
}

#[test]
fn past_its_channels_a_weight_jumps_by_one_channels_share_at_most() {
    let (mut actor, mut dice, mut largest) = (slot("max_fading = 3"), Dice::new(1), 0.0_f32);
    for _ in 0..500 {
        let before = actor.step(dice.between(0.0, 0.6)).x();
        actor.play("n", dice.pick(&["A", "B"]), fades(1.0, 1.0).looping(true).restart(true));
        largest = largest.max((actor.step(0.0).x() - before).abs() / 10.0);
    }
    assert!((0.1..=1.0 / 3.0).contains(&largest), "{largest}");
}

#[test]
fn queued_actions_play_in_order_and_a_last_loop_stays() {
    let mut actor = slot("");
    for (clip, looping) in [("B", false), ("C", false), ("D", true)] {
        actor.queue(clip, PlayOptions::default().looping(looping)).unwrap();
    }
    assert_near(actor.step(0.9).x(), 15.0);
    assert_near(actor.step(0.6).x(), 20.0);
    assert_near(actor.step(7.5).x(), 30.0);
}

#[test]
fn a_list_queued_at_spawn_takes_the_sum_of_its_times() {
    for steps in [1, 7, 90] {
        let mut actor = Actor::of(&slot("").graph);
        ["B", "C"].iter().for_each(|clip| _ = actor.queue(clip, fades(0.0, 0.0).rate(2.0)).unwrap());
        assert_eq!(timed(&mut actor, steps, 1.5 / steps as f32), ["finished B 0.500", "finished C 1.000"]);
        assert_near(actor.x(), 0.0);
    }
}

#[test]
fn a_loop_gives_way_to_what_is_queued_behind_it_and_comes_back() {
    let mut actor = slot("");
    for (clip, looping) in [("B", false), ("C", true), ("D", false)] {
        actor.queue(clip, fades(0.0, 0.0).looping(looping)).unwrap();
    }
    assert_path(&mut actor, 0.75, &[10.0, 30.0, 20.0, 20.0]);
}

#[test]
fn stopping_fades_out_and_interrupts_all_that_plays_waits_or_lies_beneath() {
    let mut actor = slot("");
    actor.play("n", "D", PlayOptions::default().looping(true));
    actor.step(0.5).play("n", "B", PlayOptions::default());
    actor.step(0.5).queue("C", PlayOptions::default()).unwrap();
    actor.stop(0.2);
    assert_eq!(actor.step(0.1).events(), ["interrupted B", "interrupted C", "interrupted D"]);
    assert_near(actor.x(), 5.0);
    assert_eq!(actor.steps(30, 0.1), [""; 0]);
    assert_near(actor.x(), 0.0);
}

#[test]
fn every_action_ends_or_is_interrupted_exactly_once() {
    const CLIPS: [&str; 5] = ["B", "C", "D", "ramp1", "ramp4"];
    for seed in 0..100 {
        let mut dice = Dice::new(seed);
        let when = dice.pick(&["end", "fade_out"]);
        let mut actor = slot(&format!("max_fading = 2\nend_event = '{when}'\n{}", dice.pick(&["", "default = 'E'"])));
        let (mut asked, mut told, node) = (Vec::new(), Vec::new(), actor.node("n"));
        for _ in 0..100 {
            let (clip, times) = (dice.pick(&CLIPS), [0.0, 0.2, 3.0]);
            let options = fades(dice.pick(&times), dice.pick(&times)).rate(dice.pick(&[-1.0, 1.0, 5.0])).restart(true);
            let options = options.looping(dice.one_in(4)).hold(dice.one_in(4));
            match dice.below(12) {
                0..=2 => asked.push((clip, actor.play("n", clip, options)).0),
                3..=5 => asked.extend(actor.queue(clip, options).map(|_| clip)),
                6 => actor.stop(dice.pick(&times)),
                7 => actor.drive(&[(clip, 0.5, 0.5)]).unwrap(),
                8 => _ = actor.crowd.scrub(actor.id, node, dice.between(0.0, 4.0)),
                _ => {}
            }
            told.extend(actor.steps(dice.below(3), dice.pick(&[0.0, 0.02, 0.3, 2.0])));
        }
        actor.stop(0.1);
        told.extend(actor.steps(2, 1.0));
        let mut told: Vec<_> = told.iter().map(|event| event.split_once(' ').unwrap().1).collect();
        asked.sort_unstable();
        told.sort_unstable();
        assert_eq!(asked, told, "seed {seed}");
    }
}

#[test]
fn driven_clips_hold_their_times_and_weights_until_told_otherwise() {
    let mut actor = slot("");
    actor.drive(&[("ramp1", 0.4, 0.5)]).unwrap();
    [0.0, 0.01, 5.0].into_iter().for_each(|dt| assert_near(actor.step(dt).x(), 0.2));
    actor.drive(&[("B", 0.0, 1.0), ("C", 0.0, 1.0)]).unwrap();
    assert_near(actor.step(0.1).x(), 15.0);
    actor.play("n", "C", PlayOptions::default());
    assert_path(&mut actor, 0.1, &[17.5, 20.0]);
    actor.drive(&[]).unwrap();
    assert_near(actor.step(0.1).x(), 0.0);
}

#[test]
fn a_seek_is_silent_and_a_scrub_fires_what_it_passes() {
    let mut actor = slot("");
    actor.play("n", "ramp2", fades(0.0, 0.0));
    actor.crowd.seek(actor.id, actor.node("n"), 1.5).unwrap();
    assert_eq!(actor.step(0.01).events(), [""; 0]);
    assert_near(actor.status("n").time_left, 0.49);
    for time in [0.5, 1.25] {
        actor.crowd.scrub(actor.id, actor.node("n"), time).unwrap();
        assert_eq!(actor.step(0.0).events(), ["half"]);
        assert_near(actor.x(), time);
    }
}

#[test]
fn swapping_the_clip_keeps_the_time_or_clamps_it() {
    for (time, x) in [(0.5, 0.5), (2.5, 1.0)] {
        let mut actor = slot("");
        actor.play("n", "ramp4", PlayOptions::default());
        actor.step(time);
        actor.crowd.set_clip(actor.id, actor.node("n"), actor.graph.name("ramp1").unwrap()).unwrap();
        assert_near(actor.step(0.0).x(), x);
        assert_eq!([actor.events(), actor.step(1.0).events()].concat(), ["finished ramp1"]);
    }
}

#[test]
fn a_loop_keeps_a_new_rate_when_it_is_returned_to_and_can_be_replayed() {
    let mut actor = slot("");
    actor.play("n", "ramp4", fades(0.0, 0.0).looping(true));
    actor.crowd.set_rate(actor.id, actor.node("n"), 2.0).unwrap();
    assert_near(actor.step(0.5).x(), 1.0);
    actor.play("n", "B", fades(0.0, 0.0));
    assert_near(actor.step(1.25).x(), 0.5);
    actor.crowd.replay(actor.id, actor.node("n")).unwrap();
    assert_near(actor.step(0.1).x(), 0.2);
}

#[test]
fn faulty_commands_are_refused_and_change_nothing() {
    let (mut actor, usual) = (
        slot("actions = ['B', 'ramp1']\nmax_queued = 1\nmax_fading = 2\n[nodes.other]\nclip = 'ramp2'"),
        PlayOptions::default(),
    );
    let idle = actor.crowd.seek(actor.id, actor.node("n"), 0.0);
    (0..2).for_each(|_| _ = actor.queue("B", usual).unwrap());
    let faults = [
        (idle, "no action is playing"),
        (actor.queue("B", usual).map(drop), "its queue is full, with 1 actions"),
        (actor.queue("ramp2", usual).map(drop), "there is no action `ramp2`; did you mean `ramp1`?"),
        (actor.queue("B", usual.rate(1.0).duration(1.0)).map(drop), "give a rate or a duration, not both"),
        (actor.queue("B", usual.duration(0.0)).map(drop), "the duration must be positive"),
        (actor.queue("B", usual.rate(f32::NAN)).map(drop), "`queue` was given a number that is not finite"),
        (
            actor.queue("B", usual.from(0.5).to(0.2)).map(drop),
            "`from` is later than `to`; to play backward, give a negative rate",
        ),
        (actor.drive(&[("B", 0.0, 0.1); 3]), "its `max_fading` is 2, too few for 3 clips"),
        (actor.crowd.resume(actor.id, actor.node("n")), "a `slot` node cannot `resume`"),
    ];
    for (result, fault) in faults {
        assert_eq!(result.unwrap_err().to_string(), format!("node `n`: {fault}"));
    }
    assert_eq!(timed(&mut actor, 1, 3.0), ["finished B 1.000", "finished B 1.800"]);
}

#[test]
fn a_command_that_is_refused_before_the_first_step_changes_nothing() {
    for default in ["", "default = 'A'"] {
        let mut actor =
            Actor::new(&crate::asset(), &crate::graph(&format!("type = 'slot'\nactions = ['A']\n{default}")));
        let before = actor.crowd.save();
        assert!(actor.crowd.resume(actor.id, actor.node("n")).is_err());
        assert!(actor.queue("A", PlayOptions::default().duration(0.0)).is_err());
        assert_eq!(actor.crowd.save(), before);
    }
}

#[test]
fn its_status_is_that_of_its_newest_action() {
    let mut actor = slot("");
    actor.play("n", "ramp2", fades(1.0, 0.0).rate(2.0));
    let status = actor.step(0.25).status("n");
    assert_eq!(status.clip, actor.graph.name("ramp2").ok());
    assert_eq!((status.time, status.phase, status.rate), (0.5, 0.25, 2.0));
    assert_eq!((status.duration, status.time_left), (1.0, 0.75));
}
