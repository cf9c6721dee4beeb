//! Root motion: whole at each step, or a share in every frame.

use crate::common::dice::Dice;
use crate::support::*;

#[test]
fn a_level_that_holds_gives_the_motion_at_its_steps() {
    let mut actor = walking(2);
    actor.fall_behind(3);
    for frames in [4.0, 0.0, 0.0, 0.0, 4.0] {
        assert_near(actor.step(DT).moved().0.z, 2.0 * frames * DT);
    }
}

#[test]
fn smooth_motion_keeps_the_true_speed_through_changes_of_level_and_uneven_frames() {
    for seed in 0..20 {
        let (mut actor, mut dice, mut steps) = (walking(0), Dice::new(seed), 0);
        for frame in 0..400 {
            if frame % 40 == 0 {
                actor.level([SMOOTH, INTERPOLATED, 6, 0][(seed as usize + frame / 40 * 3) % 4]);
            }
            if dice.below(50) == 0 {
                actor.crowd.wake(actor.id).unwrap();
            }
            let dt = DT * (0.9 + dice.below(21) as f32 / 100.0);
            assert_near(actor.step(dt).moved().0.z, 2.0 * dt);
            steps += usize::from(actor.detail().stepped);
        }
        // Three tenths of the frames at most are at full rate, and the rest at every fourth or less often.
        assert!(steps < 220, "{steps}");
    }
}

#[test]
fn the_shares_of_a_turn_lead_where_the_whole_does() {
    let journey = |level| {
        let (mut actor, mut at, mut facing) = (Actor::of(&graph("output = 'circle'")), Vec3::ZERO, Quat::IDENTITY);
        for frame in 0..128 {
            let (step, turn) = actor.level(if frame < 100 { level } else { 0 }).step(DT).moved();
            assert!(level == 3 || (2.0 * turn.y.asin().to_degrees() / (90.0 * DT) - 1.0).abs() < 0.1, "{turn}");
            (at, facing) = (at + facing * step, (facing * turn).normalize());
        }
        (at, facing)
    };
    for level in [3, SMOOTH, INTERPOLATED] {
        // Two laps, the second turned by a quarter.
        assert_at(journey(level).0, [2.0, 0.0, 2.0]);
        assert_turned(journey(level).1, y_turn(180.0));
    }
}

#[test]
fn waking_leaves_the_last_advances_motion_and_adds_to_the_next() {
    let mut actor = walking(3);
    actor.fall_behind(5);
    actor.crowd.wake(actor.id).unwrap();
    assert_eq!((actor.moved().0, actor.detail().behind), (Vec3::ZERO, 0.0));
    assert_near(actor.step(DT).moved().0.z, 2.0 * 6.0 * DT);
}

#[test]
fn a_hitch_sends_no_one_far_ahead() {
    let mut actor = walking(SMOOTH);
    assert_near(actor.step(5.0).moved().0.z / 10.0, 1.0);
    assert!(actor.detail().behind > -1.0);
}
