//! The recipes of controls that come with throng. Each acts on `prop`.

use crate::*;
use glam::Vec3;
use throng::Value;

fn using(recipe: &str, parameters: &str, arguments: &str) -> Actor {
    let control =
        format!("{{ type = 'recipe', name = 'it', recipe = '{recipe}', with = {{ joint = 'prop', {arguments} }} }}");
    let mut actor = actor(&[], parameters, &control);
    // Filters start at their first input, so a check that starts from rest needs a step there.
    actor.step(1e-6);
    actor
}

fn moved(actor: &Actor) -> Vec3 {
    actor.position(PROP) - Vec3::new(3.0, 0.0, 0.0)
}

#[test]
fn recoil_peaks_equally_after_each_shot_and_leaves_no_drift() {
    let mut actor = using("recoil", "fire = 'trigger'", "kick = [0, 0, 0.1], kick_angles = [8, 0, 0]");
    assert_eq!(moved(&actor), Vec3::ZERO);
    for _ in 0..5 {
        actor.set("fire", true).step(0.05);
        assert_at(moved(actor.step(0.05)), [0.0, 0.0, 0.075]);
        assert_turned(actor.rotation(PROP), x_turn(6.0));
        assert_at(moved(actor.step(0.1)), [0.0, 0.0, -0.025]);
    }
    assert_at(moved(actor.step(0.05)), Vec3::ZERO);
}

#[test]
fn a_quarter_phase_starts_recoil_at_its_peak() {
    let mut actor = using("recoil", "fire = 'trigger'", "kick = [0, 0, 0.1], kick_angles = [8, 0, 0], phase = 0.25");
    assert_at(moved(actor.set("fire", true).step(0.05)), [0.0, 0.0, 0.1]);
    assert_turned(actor.rotation(PROP), x_turn(8.0));
}

#[test]
fn recoil_turns_with_the_aim_and_the_hand_stays_on_the_gun() {
    let controls = "
        { type = 'joint', joint = 'prop', set_translation = [1.5, 1, 0], space = 'model' },
        { type = 'recipe', recipe = 'recoil', with = { joint = 'prop', kick = [0, 0, -0.1], aim = 'euler(0, 90, 0)' } },
        { type = 'two_bone_ik', start = 'spine', middle = 'arm', end = 'hand', target = [0, 0, 0], space = 'prop' }";
    let mut actor = actor(&[(ARM, y_turn(40.0))], "fire = 'trigger'", controls);
    assert_at(actor.set("fire", true).step(0.01).step(0.05).position(HAND), [1.425, 1.0, 0.0]);
}

#[test]
fn recoil_has_a_rate_for_each_axis_and_can_kick_in_the_joints_own_space() {
    let with = "joint = 'prop', kick = [0.1, 0.1, 0], hz = [5, 2.5, 0], space = 'self'";
    let control = format!("{{ type = 'recipe', recipe = 'recoil', with = {{ {with} }} }}");
    let mut actor = actor(&[(PROP, y_turn(90.0))], "fire = 'trigger'", &control);
    assert_at(moved(actor.set("fire", true).step(0.01).step(0.05)), [0.0, 0.075 * 0.5_f32.sqrt(), -0.075]);
}

#[test]
fn a_random_phase_differs_between_shots_and_holds_through_each() {
    let mut actor = using("recoil", "fire = 'trigger'", "kick = [0, 0, 1], phase = 'rand(fire)'");
    let mut shoot = || {
        let sine = moved(actor.set("fire", true).step(0.2)).z;
        // A quarter of a cycle later, a quarter has faded.
        assert_near(sine.hypot(moved(actor.step(0.05)).z / 0.75), 1.0);
        sine
    };
    let starts = [(); 8].map(|()| shoot());
    assert!(starts.windows(2).all(|pair| pair[0] != pair[1]), "{starts:?}");
}

#[test]
fn a_wheel_lifts_to_its_stop_and_steers_right_at_any_roll() {
    let mut actor = using("wheel", "r = 0.0", "travel = 0.3, steer = 30, roll = 'r'");
    for roll in [0.0, 100.0, 7300.0] {
        assert_at(moved(actor.set("r", roll).step(0.1)), [0.0, 0.2, 0.0]);
        assert_turned(actor.rotation(PROP), y_turn(-30.0) * x_turn(roll % 360.0));
    }
    assert_turned(using("wheel", "", "speed = 1, radius = 0.5").step(1.0).rotation(PROP), Quat::from_rotation_x(2.0));
}

#[test]
fn negated_axes_reverse_a_wheels_roll_and_steering() {
    let mut actor = using("wheel", "", "steer = 30, roll = 100, roll_axis = [-1, 0, 0], steer_axis = [0, 1, 0]");
    assert_turned(actor.step(0.1).rotation(PROP), y_turn(30.0) * x_turn(-100.0));
}

#[test]
fn a_damaged_part_dents_breaks_after_a_while_and_is_restored() {
    let mut actor =
        using("damage", "damage = 0.0", "dent = [0, -1, 0], break_delay = 0.5, broken_scale = 0.25, part = 7");
    assert_at(moved(actor.set("damage", 60.0).step(0.1)), [0.0, -0.6, 0.0]);
    assert_near(actor.get("strength(it/dented)"), 0.6);
    assert_eq!(actor.set("position", [10.0, 0.0, 0.0]).set("damage", 100.0).steps(49, 0.01), [""; 0]);
    let broken = (0..2).find_map(|_| actor.step(0.01).crowd.events().first().map(|event| event.values()));
    assert_eq!((broken, actor.events()), (Some([13.0, -1.0, 0.0, 7.0]), vec!["emitted break".into()]));
    assert_eq!(actor.steps(10, 0.1), [""; 0]);
    assert_eq!(actor.local(PROP).scale, [0.25; 3]);
    assert_eq!(actor.set("damage", 0.0).steps(10, 0.1), ["emitted restore"]);
    assert_eq!(actor.local(PROP).scale, [1.0; 3]);
}

#[test]
fn a_piece_has_its_own_launch_size_and_numbers_for_breaking_and_for_either_blast() {
    let arguments = "break_direction = [0, 0, 2], break_speed = 3, break_piece_scale = [-1, 1, 1], break_ids = [1, 2, 3], \
        died = 'first or second', death_direction = [0, 1, 0], death_piece_scale = [2, 2, 2], death_ids = [4, 5, 6]";
    for (cause, value, event, expected) in [
        ("damage", Value::Float(100.0), "emitted break", [[3.0, 0.0, 0.0], [-1.0, 1.0, 1.0], [1.0, 2.0, 3.0]]),
        ("first", Value::Bool(true), "emitted blown_off", [[0.0, 3.0, 0.0], [2.0; 3], [4.0, 5.0, 6.0]]),
        ("second", Value::Bool(true), "emitted blown_off", [[0.0, 3.0, 0.0], [2.0; 3], [4.0, 5.0, 6.0]]),
    ] {
        let mut actor = using("damage", "damage = 0.0, first = 'trigger', second = 'trigger'", arguments);
        actor.set("rotation", y_turn(90.0).to_array()).set("visible", false);
        assert_eq!(actor.set(cause, value).steps(1, 0.01), [event]);
        for (name, expected) in ["it/piece_velocity", "it/piece_scale", "it/piece_ids"].into_iter().zip(expected) {
            assert_at(actor.get::<[f32; 3]>(name), expected);
        }
        assert!(!actor.get::<bool>("it/piece_visible"));
    }
}

#[test]
fn a_part_that_is_not_active_takes_no_damage() {
    let mut actor = using("damage", "damage = 0.0", "dent = [0, -1, 0], active = false");
    assert_eq!(actor.set("damage", 100.0).steps(10, 0.1), [""; 0]);
    assert_eq!(moved(&actor), Vec3::ZERO);
}

#[test]
fn a_dent_waits_for_its_threshold_and_can_show_whole() {
    let mut actor = using("damage", "damage = 0.0", "dent = [0, -1, 0], dent_below = 0.5, follows_health = false");
    assert_at(moved(actor.set("damage", 40.0).step(0.1)), Vec3::ZERO);
    assert_at(moved(actor.set("damage", 60.0).step(0.1)), Vec3::NEG_Y);
}

#[test]
fn a_part_breaks_at_its_share_of_the_most_damage() {
    let mut actor = using("damage", "damage = 0.0", "max_damage = 200, break_below = 0.25, dent_angles = [0, 0, 40]");
    assert_eq!(actor.set("damage", 140.0).steps(2, 0.1), [""; 0]);
    assert_turned(actor.rotation(PROP), z_turn(28.0));
    assert_eq!(actor.set("damage", 150.0).steps(2, 0.1), ["emitted break"]);
}

#[test]
fn a_blast_throws_off_a_part_by_chance() {
    let mut actor =
        using("damage", "damage = 50.0, blast = 'trigger'", "died = 'blast', death_chance = 0.3, death_scale = 0.5");
    let mut ids: Vec<_> = (1..10_000).map(|_| actor.crowd.spawn()).collect();
    ids.push(actor.id);
    actor.crowd.advance(0.1).unwrap();
    for &id in &ids {
        actor.crowd.set(id, actor.graph.parameter("blast").unwrap(), true).unwrap();
    }
    let events = actor.step(0.1).events();
    assert!(
        (2800..=3200).contains(&events.len()) && events.iter().all(|event| event == "emitted blown_off"),
        "{}",
        events.len()
    );
    actor.step(0.1);
    assert_eq!(ids.iter().filter(|&&id| actor.crowd.local(id).unwrap()[PROP].scale == [0.5; 3]).count(), events.len());
    for &id in &ids {
        actor.crowd.set(id, actor.graph.parameter("damage").unwrap(), 0.0).unwrap();
    }
    assert_eq!(actor.step(0.1).events(), vec!["emitted restore"; events.len()]);
}

#[test]
fn a_hinge_opens_with_the_turn_as_far_as_it_goes() {
    let mut actor = using("loose_hinge", "turn = 0.0", "gain = -2");
    assert_turned(actor.set("turn", -30.0).wait(0.5).rotation(PROP), y_turn(30.0));
    assert_turned(actor.wait(1.0).rotation(PROP), y_turn(45.0));
}

#[test]
fn a_sprung_part_stays_within_its_angles_and_settles() {
    let mut actor = using("loose_spring", "turn = 0.0", "gain = -1");
    actor.set("turn", -50.0);
    let angle = |actor: &mut Actor| actor.step(0.01).rotation(PROP).to_scaled_axis().y.to_degrees();
    let most = (0..100).map(|_| angle(&mut actor).abs()).fold(0.0, f32::max);
    assert!((most - 20.0).abs() < 0.01, "{most}");
    assert!(angle(actor.set("turn", 0.0).wait(2.0)).abs() < 0.1);
}

#[test]
fn suspension_ignores_small_travel_and_tilts_at_its_rate() {
    let mut actor = using("suspension", "travel = 0.0", "dead_zone = 0.1, gain = 2, max_lift = 0.35, tilt = 100");
    assert_turned(actor.set("travel", 0.3).wait(0.1).rotation(PROP), x_turn(-9.0));
    for (travel, lift) in [(0.3, 0.35), (0.05, 0.0), (-0.2, -0.2)] {
        assert_near(moved(actor.set("travel", travel).step(0.1)).y, lift);
    }
}

#[test]
fn suspension_adds_its_offset_and_stops_at_its_least_lift_and_its_most_tilt() {
    let mut actor = using("suspension", "travel = 0.0", "offset = 0.05, min_lift = -0.1, tilt = 100, max_tilt = 12");
    assert_near(moved(&actor).y, 0.05);
    assert_near(moved(actor.set("travel", -0.3).wait(1.0)).y, -0.1);
    assert_turned(actor.rotation(PROP), x_turn(12.0));
}

#[test]
fn a_bank_follows_the_mean_turn_of_its_window() {
    let mut actor = using("bank", "turn = 0.0, speed = 5", "gain = 0.2, window = 0.8");
    assert_turned(actor.wait(0.8).set("turn", 10.0).wait(0.4).rotation(PROP), z_turn(5.0));
}

#[test]
fn a_bank_grows_with_turn_and_speed_up_to_its_caps() {
    for (max, degrees) in [(20, 10.0), (8, 8.0)] {
        let mut actor = using("bank", "turn = 10, speed = 9", &format!("max_speed = 5, gain = 0.2, max_angle = {max}"));
        assert_turned(actor.wait(1.0).rotation(PROP), z_turn(degrees));
    }
}

#[test]
fn vibration_grows_with_speed() {
    let mut actor = using("vibration", "speed = 5", "hz = 10");
    assert_near(moved(actor.step(0.025)).y, 0.01);
    assert_near(moved(actor.step(0.05)).y, -0.01);
    assert_eq!(moved(actor.set("speed", 0.0).step(0.05)), Vec3::ZERO);
}

#[test]
fn vibration_grows_with_a_turn_either_way_up_to_its_cap() {
    for (turn, peak) in [(50, 0.015), (-50, 0.015), (500, 0.02)] {
        assert_near(moved(using("vibration", "speed = 5", &format!("turn = {turn}")).step(0.025)).y, peak);
    }
}

#[test]
fn a_propeller_spins_up() {
    let mut actor = using("propeller", "driven = false", "turns_per_second = 2");
    actor.set("driven", true);
    for turns in [1.0, 2.0] {
        let mut degrees = 0.0_f32;
        for _ in 0..100 {
            let before = actor.model_rotation(PROP) * Vec3::Z;
            let after = actor.step(0.01).model_rotation(PROP) * Vec3::Z;
            degrees += after.cross(before).y.atan2(after.dot(before)).to_degrees();
        }
        // Within one frame at full speed.
        assert!((degrees - 360.0 * turns).abs() < 7.2, "{degrees}");
    }
}

#[test]
fn a_spin_takes_an_axis_of_any_length() {
    assert_turned(using("spin", "", "axis = [0, 5, 0]").wait(1.0).rotation(PROP), y_turn(90.0));
    assert_turned(using("spin", "", "axis = [0, 0, 0]").wait(1.0).rotation(PROP), Quat::IDENTITY);
}

#[test]
fn a_flap_follows_the_vertical_speed() {
    let mut actor = using("flap", "velocity = 'vec3'", "gain = 10");
    for (speed, up) in [(1.0, 10.0), (-9.0, -30.0)] {
        assert_turned(actor.set("velocity", [0.0, speed, 0.0]).step(0.1).rotation(PROP), x_turn(-up));
    }
}

#[test]
fn an_engine_tilts_with_the_forward_speed_at_its_rate() {
    let mut actor = using(
        "engine_tilt",
        "velocity = 'vec3'",
        "min_angle = -20, max_angle = 40, tilt_rate = 20, fast_tilt_rate = 60",
    );
    assert_turned(actor.set("velocity", [0.0, 0.0, 5.0]).wait(0.25).rotation(PROP), x_turn(10.0));
    assert_turned(actor.wait(1.0).rotation(PROP), x_turn(-10.0));
}

#[test]
fn a_thruster_is_a_scale_whose_strength_follows_the_speed() {
    let control = "{ type = 'joint', joint = 'prop', scale = 2, weight = 'limit(remap(speed, 0, 10, 0, 1), 1)' }";
    let mut actor = actor(&[], "speed = 0", control);
    assert_near(actor.step(0.1).set("speed", 5.0).wait(0.25).local(PROP).scale[0], 1.25);
    assert_near(actor.wait(1.0).local(PROP).scale[0], 1.5);
}

#[test]
fn an_oscillation_goes_evenly_to_either_end() {
    let mut actor = using("oscillate", "", "distance = [0, 1, 0], period = 8");
    for (dt, y) in [(1.0, 0.5), (1.0, 1.0), (4.0, -1.0)] {
        assert_near(moved(actor.step(dt)).y, y);
    }
    assert_near(moved(using("oscillate", "", "distance = [0, 1, 0], start_time = 2").step(1.0)).y, -1.0);
}
