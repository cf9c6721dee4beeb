//! What the keys of `foot_placement` and `hug_ground` are when they are left out. Released graphs rely on these.

use crate::*;
use throng::LineKind;

/// A left leg of 1 m and a right one of 1.2 m, bent so that the hips are `span` over the ankles, which rest at 0.1.
/// The clip holds the body `lift` higher.
fn uneven(span: f32, lift: f32, options: &str, floor: f32) -> Actor {
    let bone = |length: f32, forward: f32| [0.0, -span / 2.0, forward * (length * length - span * span / 4.0).sqrt()];
    let joints = [
        ("root", None, [0.0; 3]),
        ("pelvis", Some(0), [0.0, 0.1 + span, 0.0]),
        ("left_hip", Some(1), [0.1, 0.0, 0.0]),
        ("left_knee", Some(2), bone(0.5, 1.0)),
        ("left", Some(3), bone(0.5, -1.0)),
        ("right_hip", Some(1), [-0.1, 0.0, 0.0]),
        ("right_knee", Some(5), bone(0.6, 1.0)),
        ("right", Some(6), bone(0.6, -1.0)),
    ];
    let mut clip = Clip::new("stand", 1.0);
    clip.joint_mut(PELVIS).translation = Track::linear([(0.0, [0.0, 0.1 + span + lift, 0.0])]).ok();
    let mut actor = Actor::new(&rig(&joints, [clip]), &text("stand", options));
    actor.crowd.set_ground(Arc::new(GroundPlane::level(floor)));
    actor.step(DT);
    actor
}

#[test]
fn a_foot_goes_up_or_down_by_half_of_its_own_leg() {
    for (span, floor) in [(0.9, 0.8_f32), (0.3, -0.8)] {
        let actor = uneven(span, 0.0, "", floor);
        assert_near(actor.position(LEFT).y, 0.1 + 0.5 * floor.signum());
        assert_near(actor.position(RIGHT).y, 0.1 + 0.6 * floor.signum());
    }
}

#[test]
fn the_body_goes_up_or_down_by_half_of_the_longest_leg() {
    for (floor, height) in [(0.8, 1.6), (-0.8, 0.4)] {
        let actor = uneven(0.9, 0.0, "body = {}", floor);
        assert_near(actor.position(PELVIS).y, height);
        assert_eq!(actor.position(0), Vec3::ZERO);
    }
}

#[test]
fn a_ray_ends_a_leg_and_the_bodys_range_under_the_model() {
    // A floor that far down is missed, so the lines are whole.
    for (options, ends) in [("", [-1.0, -1.2]), ("body = {}", [-1.6, -1.8])] {
        let actor = uneven(0.9, 0.0, options, -9.0);
        let lines = actor.crowd.debug_lines(actor.id).unwrap();
        let rays: Vec<_> = lines.iter().filter(|line| line.kind == LineKind::Ray).collect();
        assert_eq!(rays.len(), 2);
        rays.iter().zip(ends).for_each(|(ray, end)| assert_near(ray.to[1], end));
    }
}

#[test]
fn feet_make_half_of_a_step_in_a_twentieth_of_a_second() {
    let mut actor = uneven(0.9, 0.0, "", 0.0);
    actor.crowd.set_ground(Arc::new(GroundPlane::level(0.2)));
    actor.steps(3, DT);
    assert_near(actor.position(LEFT).y, 0.2);
}

#[test]
fn a_foot_is_locked_under_a_lift_of_four_hundredths_of_the_longest_leg() {
    for (lock, lift, z) in [("{}", 0.0478, -0.1), ("{}", 0.0482, 0.0), ("{ lift = 0.05 }", 0.0482, -0.1)] {
        let mut actor = uneven(0.9, lift, &format!("lock = {lock}"), 0.0);
        assert_near(actor.set("position", [0.0, 0.0, 0.1]).step(DT).position(LEFT).z, z);
    }
}

#[test]
fn a_lock_drags_from_a_quarter_of_the_longest_leg_and_lets_half_go_in_a_twentieth_of_a_second() {
    let legs = "legs = [{ end = 'left', planted = 'not flag' }, { end = 'right' }]";
    let mut actor = uneven(0.9, 0.0, &format!("lock = {{}}\n{legs}"), 0.0);
    assert_near(actor.set("position", [0.0, 0.0, 0.5]).step(DT).position(LEFT).z, -0.3);
    actor.set("flag", true).steps(3, DT);
    assert_near(actor.position(LEFT).z, -0.15);
}

#[test]
fn a_floor_is_at_the_origin_and_not_turned() {
    let mut moved = uneven(0.9, 0.0, "lock = {}\nfloor = { position = 'v' }", 0.0);
    assert_at(moved.set("v", [0.0, 0.0, 0.1]).step(DT).position(LEFT), [0.1, 0.1, 0.1]);
    let mut spun = uneven(0.9, 0.0, "lock = {}\nfloor = { rotation = 'q' }", 0.0);
    assert_at(spun.set("q", y_turn(90.0).to_array()).step(DT).position(LEFT), [0.0, 0.1, -0.1]);
}

#[test]
fn a_joint_hugs_the_ground_within_half_a_metre() {
    let text = "output = 'stand'\ncontrols = [{ type = 'hug_ground', joint = 'pelvis' }]";
    for (floor, height) in [(0.7, 1.5), (-0.7, 0.5)] {
        let mut actor = Actor::new(&biped(), text);
        actor.crowd.set_ground(Arc::new(GroundPlane::level(floor)));
        assert_near(actor.step(DT).position(PELVIS).y, height);
    }
}

#[test]
fn a_lock_measures_the_lift_from_the_rest_pose_whatever_the_offset() {
    let mut actor = uneven(0.9, 0.0, "mode = 'plant'\nfoot_offset = 0.05\nlock = {}", 0.0);
    assert_near(actor.set("position", [0.0, 0.0, 0.1]).step(DT).position(LEFT).z, -0.1);
}
