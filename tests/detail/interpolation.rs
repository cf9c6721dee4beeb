//! Poses between steps.

use crate::common::dice::Dice;
use crate::support::*;

#[test]
fn the_pose_shows_the_true_time_in_every_frame_through_changes_of_level() {
    for seed in 0..20 {
        let (mut actor, mut dice, mut now) = (walking(INTERPOLATED), Dice::new(seed), 0.0);
        for _ in 0..300 {
            match dice.below(40) {
                choice @ 0..3 => _ = actor.level([0, INTERPOLATED, 6][choice]),
                3 => actor.crowd.wake(actor.id).unwrap(),
                4 => actor.crowd.evaluate(&[actor.id]).unwrap(),
                _ => {}
            }
            let dt = DT * (0.8 + dice.below(41) as f32 / 100.0);
            now += dt;
            assert_near(actor.step(dt).shown(), now);
        }
    }
}

#[test]
fn rotations_are_blended_and_the_graph_is_stepped_only_at_turns() {
    let (mut actor, mut steps) = (Actor::of(&graph("output = 'wave'")), 0);
    for frame in 1..56 {
        steps += usize::from(actor.level(INTERPOLATED).step(DT).detail().stepped);
        assert_turned(actor.rotation(2), z_turn(80.0 * frame as f32 * DT));
    }
    assert!(steps <= 16, "{steps}");
}

#[test]
fn a_jump_of_the_pose_is_spread_over_the_frames_to_the_next_turn() {
    let text = "parameters.on = false\nlevels = [{ every = 4, interpolate = true }]
        output = { type = 'select', index = 'on', poses = ['low', 'high'], blend = 0 }";
    let mut actor = Actor::new(&point([held("low", 0.0), held("high", 8.0)]), text);
    actor.steps(20, DT);
    while actor.step(DT).detail().behind != 0.0 {}
    actor.set("on", true);
    assert_eq!([(); 5].map(|()| actor.step(DT).x()), [2.0, 4.0, 6.0, 8.0, 8.0]);
}

#[test]
fn a_joint_that_returns_sets_out_from_rest() {
    let text =
        "output = 'bent'\nlevels = [{ every = 2, interpolate = true }, { every = 2, interpolate = true, drop = 'a' }]";
    let clips = [turned("bent", &[(1, z_turn(60.0))]), turned("straight", &[])];
    let text = text
        .replace("'bent'", "{ type = 'select', index = 'on', poses = ['bent', 'straight'] }\nparameters.on = false");
    let mut actor = Actor::new(&rig(&[("root", None, [0.0; 3]), ("a", Some(0), [0.0; 3])], clips), &text);
    actor.level(1).steps(20, DT);
    while actor.step(DT).detail().behind != 0.0 {}
    assert_turned(actor.rotation(1), Quat::IDENTITY);
    assert_turned(actor.level(0).step(DT).rotation(1), z_turn(30.0));
    assert_turned(actor.step(DT).rotation(1), z_turn(60.0));
}

#[test]
fn controls_after_physics_start_from_the_pose_between() {
    let control = "{ type = 'joint', joint = 'hand', stage = 'after_physics', add_translation = [0, 1, 0] }";
    let mut actor = Actor::of(&graph(&format!("output = 'walk'\ncontrols = [{control}]")));
    for frame in 1..20 {
        assert_near(actor.level(INTERPOLATED).step(DT).local(2).translation[1], 1.0);
        actor.crowd.evaluate_after_physics(&[actor.id], &[None]).unwrap();
        assert_near(actor.shown(), frame as f32 * DT);
        assert_near(actor.local(2).translation[1], 2.0);
    }
}
