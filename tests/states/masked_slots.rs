//! A slot on one part of the body.

use crate::common::*;
use throng::PlayOptions;
use throng::asset::{Asset, Clip, Track};

fn asset() -> Asset {
    let hand = |name: &str, seconds: f32, from: f32, to: f32| {
        let mut clip = Clip::new(name, seconds);
        clip.joint_mut(1).translation =
            Some(Track::linear([(0.0, [from, 0.0, 0.0]), (seconds, [to, 0.0, 0.0])]).unwrap());
        clip
    };
    let clips =
        [ramp("walk", 2.0), hand("shot", 0.3, 9.0, 9.0), hand("wave", 1.0, 9.0, 9.0), hand("shake", 1.0, 0.0, 2.0)];
    rig(&[("root", None, [0.0; 3]), ("hand", Some(0), [0.0; 3])], clips)
}

fn slot(keys: &str) -> Actor {
    let slot = format!("type = 'slot'\nbase = 'walk'\nmask = 'hand'\nblend_in = 0.1\nblend_out = 0.1\n{keys}");
    Actor::new(&asset(), &format!("output = 'arms'\n[nodes.arms]\n{slot}"))
}

#[test]
fn it_plays_queues_and_stops_on_its_part_alone() {
    let mut actor = slot("");
    let (arms, wave) = (actor.node("arms"), actor.graph.name("wave").unwrap());
    actor.play("arms", "shot", PlayOptions::default());
    actor.crowd.queue(actor.id, arms, wave, PlayOptions::default().looping(true)).unwrap();
    assert_near(actor.step(0.05).local(1).translation[0], 4.5);
    assert_near(actor.weight("arms/base"), 1.0);
    actor.steps(19, 0.05);
    assert_eq!(actor.status("arms").clip, Some(wave));
    assert_near(actor.x(), 1.0);
    actor.crowd.stop(actor.id, arms, 0.1).unwrap();
    assert_near(actor.step(0.05).local(1).translation[0], 4.5);
    assert_near(actor.step(0.1).local(1).translation[0], 0.0);
}

#[test]
fn its_additive_actions_are_masked_too() {
    let mut actor = slot(
        "actions = ['wave', { clip = 'shake', reference = 'first_frame' }, { clip = 'walk', reference = 'first_frame' }]",
    );
    actor.play("arms", "shake", PlayOptions::default());
    assert_near(actor.step(0.5).local(1).translation[0], 1.0);
    actor.play("arms", "walk", PlayOptions::default());
    assert_near(actor.step(0.5).x(), 1.0);
}
