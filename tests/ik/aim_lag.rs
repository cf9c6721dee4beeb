//! Aims that remember.

use crate::aim::head;
use crate::common::*;
use crate::support::*;
use glam::{Quat, Vec3};

#[test]
fn a_target_beyond_the_cone_is_clamped_or_faded_out() {
    assert_turned(head("max_angle = 45").at(toward(70.0, 0.0)).rotation(1), y_turn(-45.0));
    let mut actor = head("max_angle = 45, beyond_limit = 'fade', limit_blend = 0.5");
    assert_turned(actor.at(toward(30.0, 0.0)).rotation(1), y_turn(-30.0));
    assert_turned(actor.set("t", toward(70.0, 0.0).to_array()).step(0.25).rotation(1), y_turn(-22.5));
    assert_turned(actor.step(0.25).rotation(1), Quat::IDENTITY);
    assert_turned(actor.set("t", toward(30.0, 0.0).to_array()).step(0.25).rotation(1), y_turn(-15.0));
}

#[test]
fn a_target_drags_the_aim_only_from_the_edge_of_the_dead_zone() {
    let mut actor = head("dead_zone = 5");
    for (target, expected) in [(20.0, 20.0), (23.0, 20.0), (16.0, 20.0), (32.0, 27.0), (24.0, 27.0)] {
        assert_turned(actor.at(toward(target, 0.0)).rotation(1), y_turn(-expected));
    }
}

#[test]
fn smoothing_halves_the_turn_each_half_life_at_any_frame_rate() {
    for rate in [10, 30, 60, 240] {
        // Without limits the way is around the back, and with them around the front.
        for (limit, expected) in [("", 210.0), (", max_angle = 150", -60.0)] {
            let mut actor = head(&format!("smooth = 0.1{limit}"));
            actor.at(toward(120.0, 0.0)).set("t", toward(-120.0, 0.0).to_array()).steps(rate / 5, 1.0 / rate as f32);
            assert_at(actor.axis(1, Vec3::Z), toward(expected, 0.0));
        }
    }
}

#[test]
fn an_aim_eases_to_the_limit_of_one_axis_and_leaves_the_other_free() {
    let mut actor = head("yaw_limits = 30, smooth = 0.1");
    actor.at(Vec3::Z).set("t", toward(60.0, 40.0).to_array()).step(0.1);
    assert_at(actor.axis(1, Vec3::Z), (Vec3::Z + toward(30.0, 40.0)).normalize());
    actor.steps(20, 0.1);
    assert_at(actor.axis(1, Vec3::Z), toward(30.0, 40.0));
}

#[test]
fn a_second_evaluation_gives_the_same_bits() {
    let mut actor = head("smooth = 0.1, dead_zone = 3, max_angle = 50, beyond_limit = 'fade', spring = {}");
    for step in 0..10 {
        let first = actor.at(toward(step as f32 * 20.0, 10.0)).rotation(1);
        actor.crowd.evaluate_all();
        assert_eq!(actor.rotation(1), first);
    }
}

/// A beam of one metre, at rest.
fn beam(spring: &str) -> Actor {
    let keys = "type = 'aim', joint = 'j0', forward = [0, 1, 0], target = [0, 1, 0], space = 'self'";
    let mut actor = controlled(&straight(1, Vec3::ZERO, &[]), &format!("{keys}, spring = {{ {spring} }}"));
    actor.set("position", [5.0, 0.0, 0.0]).step(0.1);
    actor
}

fn lean(beam: &Actor) -> f32 {
    degrees_between(beam.axis(0, Vec3::Y), Vec3::Y)
}

#[test]
fn a_beam_bends_when_its_base_jumps_unless_the_base_carries_it() {
    let mut actor = beam("stiffness = 100, damping = 10");
    assert_turned(actor.set("position", [5.2, 0.0, 0.0]).step(1e-4).rotation(0), z_turn(0.2_f32.atan().to_degrees()));
    actor.steps(120, 1.0 / 60.0);
    assert!(lean(&actor) < 0.1);
    assert_near(lean(beam("transfer = 1").set("position", [5.2, 0.0, 0.0]).step(1e-4)), 0.0);
}

#[test]
fn a_beam_swings_as_its_equation_says_at_any_frame_rate() {
    for (stiffness, damping) in [(100.0, 4.0), (100.0, 20.0), (400.0, 90.0), (5000.0, 0.0)] {
        // The base moves at 1 m/s for 0.2 s, and then stands for 0.1 s.
        let (mut behind, mut velocity) = (0.0_f64, 0.0);
        for step in 0..300_000 {
            velocity += (-stiffness * behind - damping * velocity) * 1e-6;
            behind += (velocity - f64::from(step < 200_000)) * 1e-6;
        }
        for rate in [30, 60, 240] {
            let mut actor = beam(&format!("stiffness = {stiffness}, damping = {damping}"));
            for step in 1..=rate * 3 / 10 {
                actor.set("position", [5.0 + (step as f32 / rate as f32).min(0.2), 0.0, 0.0]).step(1.0 / rate as f32);
            }
            assert_at(actor.axis(0, Vec3::Y), Vec3::new(behind as f32, 1.0, 0.0).normalize());
        }
    }
}

#[test]
fn a_beam_survives_a_teleport_and_a_long_step() {
    let mut actor = beam("stiffness = 1e6, damping = 1e4");
    assert_near(lean(actor.set("position", [900.0, 0.0, 0.0]).step(0.016)), 0.0);
    assert_near(lean(actor.set("position", [901.0, 0.0, 0.0]).step(1.0)), 0.0);
    assert_near(lean(actor.step(0.4)), 0.0);
}
