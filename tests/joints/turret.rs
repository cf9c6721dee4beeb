//! The control `turret`.

use crate::*;
use glam::Vec3;
use proptest::prelude::*;

fn turret(keys: &str) -> Actor {
    let parameters = "y = 0.0, p = 0.0, firing = false, empty = false, jump = 'trigger', to = 'vec3'";
    let flags = "frozen = 'firing', reset = 'empty', snap = 'jump'";
    actor(&[], parameters, &format!("{{ type = 'turret', name = 'gun', joint = 'spine', {flags}, {keys} }}"))
}

#[track_caller]
fn assert_aims(actor: &Actor, yaw: f32, pitch: f32) {
    let found: [f32; 2] = [actor.get("yaw(gun)"), actor.get("pitch(gun)")];
    assert!((found[0] - yaw).abs() < 1e-3 && (found[1] - pitch).abs() < 1e-3, "{found:?} is not {yaw}, {pitch}");
}

#[test]
fn it_turns_at_its_speed_and_does_not_overshoot() {
    let mut actor = turret("yaw = 90, roll = 10, speed = 45, pitch_speed = 5");
    assert_turned(actor.wait(1.0).rotation(SPINE), y_turn(-45.0) * z_turn(5.0));
    assert_turned(actor.step(5.0).rotation(SPINE), y_turn(-90.0) * z_turn(10.0));
}

#[test]
fn it_stops_at_a_limit_tells_of_it_freezes_and_returns() {
    let mut actor = turret("yaw = 'y', yaw_limits = [-60, 60]");
    assert_eq!(actor.set("y", 120.0).steps(5, 0.1), ["emitted gun/started"]);
    assert_aims(&actor, 45.0, 0.0);
    assert!(actor.get::<bool>("moving(gun)") && actor.get::<bool>("limited(gun)"));
    assert_eq!(actor.steps(10, 0.1), ["emitted gun/stopped"]);
    assert_aims(&actor, 60.0, 0.0);
    assert_aims(actor.set("y", 0.0).set("firing", true).wait(1.0), 60.0, 0.0);
    assert!(!actor.get::<bool>("limited(gun)"));
    assert_aims(actor.set("y", 50.0).set("firing", false).set("empty", true).wait(0.5), 15.0, 0.0);
    assert_aims(actor.wait(0.5), 0.0, 0.0);
}

#[test]
fn it_takes_the_short_way_unless_a_limit_is_in_it() {
    for (limits, yaw) in [("", -175.0), (", yaw_limits = 175", 155.0), (", yaw_limits = [-175, 175]", 155.0)] {
        let mut actor = turret(&format!("yaw = 'y', speed = 15{limits}"));
        assert_aims(actor.set("y", 170.0).set("jump", true).step(0.0), 170.0, 0.0);
        assert_aims(actor.set("y", -170.0).step(1.0), yaw, 0.0);
    }
    assert_aims(turret("yaw = -150, yaw_limits = [90, 270], speed = 100").step(1.0), 190.0, 0.0);
}

#[test]
fn a_sector_caps_the_pitch_from_its_very_edge() {
    let mut actor = turret("yaw = 'y', pitch = 20, sectors = [{ yaw = [30, 60], pitch_limits = [-90, 10] }]");
    for (yaw, pitch) in [(29.9, 20.0), (30.0, 10.0), (60.0, 10.0), (61.0, 20.0)] {
        assert_aims(actor.set("y", yaw).set("jump", true).step(0.0), yaw, pitch);
        assert_eq!(actor.get::<bool>("limited(gun)"), pitch == 10.0);
        assert_eq!(actor.events(), [""; 0]);
    }
}

#[test]
fn it_tells_which_pitches_a_limit_would_stop_at_its_present_yaw() {
    let mut actor =
        turret("yaw = 'y', pitch_limits = [-5, 50], sectors = [{ yaw = [30, 60], pitch_limits = [-90, 10] }]");
    for (yaw, range) in [(0.0, [-5.0, 50.0]), (30.0, [-5.0, 10.0])] {
        actor.set("y", yaw).set("jump", true).step(0.0);
        assert_eq!([actor.get::<f32>("min_pitch(gun)"), actor.get("max_pitch(gun)")], range);
        assert!(!actor.get::<bool>("limited(gun)"));
    }
}

#[test]
fn each_axis_has_its_own_speed() {
    let mut actor = turret("yaw = 90, pitch = 90, roll = 90, speed = 30, pitch_speed = 20, roll_speed = 10");
    assert_aims(actor.step(1.0), 30.0, 20.0);
    assert_near(actor.get("roll(gun)"), 10.0);
}

#[test]
fn a_barrel_points_along_a_direction_and_holds_without_one() {
    let mut actor = turret("pitch_joint = 'arm', direction = 'to'");
    actor.set("to", [-1.0, 2.0_f32.sqrt(), 1.0]).step(1.0);
    assert_turned(actor.rotation(SPINE), y_turn(-45.0));
    assert_at(actor.model_rotation(ARM) * Vec3::Z, [-0.5, 0.5_f32.sqrt(), 0.5]);
    assert_aims(actor.set("to", [0.0; 3]).step(1.0), 45.0, 45.0);
}

#[test]
fn a_server_that_poses_nothing_has_the_angles_and_the_events() {
    let mut actor = turret("yaw = 90, weight = 0");
    actor.crowd.advance(0.5).unwrap();
    assert_eq!(actor.events(), ["emitted gun/started"]);
    assert_aims(&actor, 45.0, 0.0);
}

#[test]
fn a_later_control_reads_the_angles_of_this_step() {
    let controls = "
        { type = 'turret', name = 'gun', joint = 'spine', yaw = 90 },
        { type = 'joint', joint = 'prop', add_rotation = 'euler(yaw(gun), 0, 0)' }";
    assert_turned(actor(&[], "", controls).step(0.5).rotation(PROP), x_turn(45.0));
}

#[test]
fn a_save_resumes_a_turn_and_inspecting_does_not_advance_it() {
    let (mut actor, mut other) = (turret("yaw = 90"), turret("yaw = 90"));
    actor.step(0.25).set("jump", true);
    actor.crowd.inspect(actor.id).unwrap();
    actor.set("jump", false);
    let save = actor.crowd.save_character(actor.id).unwrap();
    assert!(other.crowd.load_character(other.id, &save).unwrap().is_empty());
    assert_eq!(other.steps(1, 0.25), [""; 0]);
    assert_aims(&other, 45.0, 0.0);
}

#[test]
fn it_stops_when_its_node_is_left_and_starts_again_when_that_returns() {
    let text = "parameters.away = false
        output = { type = 'select', index = 'away', blend = 0, poses = ['armed', 'rest'] }
        nodes.armed = { clip = 'pose', controls = [{ type = 'turret', name = 'gun', joint = 'spine', yaw = 90 }] }";
    let mut actor = Actor::new(&body(&[]), text);
    assert_eq!(actor.steps(2, 0.1), ["emitted gun/started"]);
    assert_eq!(actor.set("away", true).steps(2, 0.1), ["emitted gun/stopped"]);
    assert!(!actor.get::<bool>("moving(gun)"));
    assert_eq!(actor.set("away", false).steps(2, 0.1), ["emitted gun/started"]);
    assert!(actor.get::<bool>("moving(gun)"));
    assert_aims(&actor, 36.0, 0.0);
}

#[test]
fn it_follows_a_slow_target_without_stopping_in_advances_that_are_cut() {
    let text = "parameters.y = 0.0
        controls = [{ type = 'turret', name = 'gun', joint = 'spine', yaw = 'y' }]
        [output]
        type = 'state_machine'
        states = { one = 'pose', two = 'rest' }
        transitions = [{ from = 'one', to = 'two', after = 0.07 }, { from = 'two', to = 'one', after = 0.07 }]";
    let (mut actor, mut events) = (Actor::new(&body(&[]), text), Vec::new());
    for frame in 1..=12 {
        events.extend(actor.set("y", frame.min(10) as f32 * 0.1).steps(1, 0.05));
    }
    // Without cuts, each state would last two advances.
    assert_eq!(events.iter().filter(|event| event.starts_with("entered")).count(), 9);
    events.retain(|event| event.contains("gun"));
    assert_eq!(events, ["emitted gun/started", "emitted gun/stopped"]);
}

#[test]
fn it_does_not_start_when_its_node_returns_within_an_advance_with_nowhere_to_turn() {
    // The third advance is cut at 0.12 s, and the turret is back for its second step.
    let text = "output = { type = 'blend', inputs = [{ pose = 'choice' }, { pose = 'timer' }] }
        nodes.choice = { type = 'select', index = 'time > 0.06 and time < 0.13', blend = 0, poses = ['armed', 'rest'] }
        nodes.armed = { clip = 'pose', controls = [{ type = 'turret', name = 'gun', joint = 'spine', yaw = 1 }] }
        [nodes.timer]
        type = 'state_machine'
        states = { one = 'pose', two = 'rest' }
        transitions = [{ from = 'one', to = 'two', after = 0.12 }]";
    let events = Actor::new(&body(&[]), text).steps(5, 0.05);
    assert_eq!(events, ["entered one", "emitted gun/started", "emitted gun/stopped", "exited one", "entered two"]);
}

#[test]
fn mistakes_are_named() {
    for (keys, expected) in [
        ("pitch_joint = 'prop'", "joint `prop` is not below `arm`"),
        ("yaw_limits = [10, -10]", "`yaw_limits` must give the lesser angle first"),
        ("pitch_limits = [0, 400]", "`pitch_limits` must be from -360 to 360"),
        ("yaw = 1, direction = [0, 0, 1]", "give `direction`, or `yaw` and `pitch`, not both"),
        ("name = 'gun', frozen = 'limited(gnu)'", "there is no turret `gnu`; did you mean `gun`?"),
    ] {
        assert_eq!(cause(&format!("{{ type = 'turret', joint = 'arm', {keys} }}")), expected);
    }
}

proptest! {
    #![proptest_config(properties::config())]

    #[test]
    fn limits_and_speeds_are_never_passed_and_the_goal_is_reached(
        orders in prop::collection::vec((-400.0..400.0_f32, -90.0..90.0_f32, 0.005..0.3_f32), 1..12),
    ) {
        let sectors = "[{ yaw = [140, -140], pitch_limits = [15, 60] }, { yaw = [30, 60], pitch_limits = [-90, 10] }]";
        let mut actor = turret(&format!("yaw = 'y', pitch = 'p', pitch_speed = 20, pitch_limits = [-10, 50], sectors = {sectors}"));
        let room = |yaw: f32| match yaw {
            _ if yaw.abs() >= 140.0 => (15.0, 50.0),
            30.0..=60.0 => (-10.0, 10.0),
            _ => (-10.0, 50.0),
        };
        let wrap = |angle: f32| (angle + 180.0).rem_euclid(360.0) - 180.0;
        let mut before = [0.0_f32; 2];
        for &(yaw, pitch, dt) in &orders {
            actor.set("y", yaw).set("p", pitch);
            for _ in 0..20 {
                let now: [f32; 2] = [actor.step(dt).get("yaw(gun)"), actor.get("pitch(gun)")];
                prop_assert!((room(now[0]).0..=room(now[0]).1).contains(&now[1]), "{now:?}");
                prop_assert!(wrap(now[0] - before[0]).abs() <= 90.0 * dt + 1e-3);
                prop_assert!((now[1] - before[1]).abs() <= 20.0 * dt + 1e-3);
                before = now;
            }
        }
        actor.steps(120, 0.1);
        let &(yaw, pitch, _) = orders.last().unwrap();
        assert_aims(&actor, wrap(yaw), pitch.clamp(room(wrap(yaw)).0, room(wrap(yaw)).1));
    }
}
