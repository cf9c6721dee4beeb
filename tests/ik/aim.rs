//! Aims whose answers are known.

use crate::common::*;
use crate::support::*;
use glam::{Quat, Vec3};
use throng::asset::Clip;
use throng::{LineKind, Transform};

pub fn head(keys: &str) -> Actor {
    controlled(&straight(2, Vec3::ZERO, &[]), &format!("type = 'aim', joint = 'j1', target = 't', {keys}"))
}

#[test]
fn a_head_under_a_turned_parent_looks_at_a_point_as_far_as_its_cone_allows() {
    let asset = straight(2, Vec3::ZERO, &[(0, y_turn(90.0))]);
    let keys = "type = 'aim', joint = 'j1', target = [0, 0, 5]";
    assert_turned(controlled(&asset, keys).step(0.1).rotation(1), y_turn(-90.0));
    let mut limited = controlled(&asset, &format!("{keys}, max_angle = 60"));
    assert_turned(limited.step(0.1).rotation(1), y_turn(-60.0));
    assert_at(limited.axis(1, Vec3::Z), [0.5, 0.0, 0.86603]);
}

#[test]
fn the_ray_from_the_eye_meets_the_target_and_the_head_stays_level() {
    let asset = straight(4, Vec3::Y * 0.2, &[(0, z_turn(25.0)), (2, x_turn(10.0))]);
    for chain in [1, 3] {
        let keys = "type = 'aim', joint = 'j3', target = 't', forward = [1, 0, 0], up = [0, 0, 1]";
        let mut actor = controlled(&asset, &format!("{keys}, offset = [0.1, 0.04, 0.08], chain = {chain}"));
        for target in [[0.5, 1.0, 0.7], [-3.0, 0.0, 1.0], [0.0, 2.0, -4.0]] {
            assert_near(actor.at(target).miss(3, Vec3::new(0.1, 0.04, 0.08), Vec3::X, target.into()), 0.0);
            assert_near(actor.axis(3, Vec3::Y).y, 0.0);
            assert!(actor.axis(3, Vec3::Z).y > 0.0);
        }
    }
}

#[test]
fn negated_axes_aim_away_from_the_target_or_upside_down() {
    assert_turned(head("forward = [0, 0, -1], upright = true").at(Vec3::X).rotation(1), y_turn(-90.0));
    assert_turned(head("up = [0, -1, 0]").at(Vec3::X).rotation(1), y_turn(90.0) * z_turn(180.0));
}

#[test]
fn upward_can_be_the_worlds() {
    let mut actor = head("up_space = 'world'");
    assert_turned(actor.set("rotation", z_turn(30.0).to_array()).at(Vec3::Z).rotation(1), z_turn(-30.0));
    assert_turned(head("up = [1, 0, 0], upright = false").at(Vec3::Z).rotation(1), Quat::IDENTITY);
}

#[test]
fn a_chain_spreads_the_turn_by_its_shares() {
    // A third of 80° by nlerp is 26.166°.
    let cases = [
        (", share = 0.5", [20.0, 20.0, 40.0]),
        (", share = [0, 0.5]", [40.0, 40.0, 0.0]),
        ("", [26.917, 26.917, 26.166]),
    ];
    for (share, expected) in cases {
        let keys = format!("type = 'aim', joint = 'j2', target = 't', chain = 3{share}");
        let mut actor = controlled(&straight(3, Vec3::Y * 0.1, &[]), &keys);
        assert_at(actor.at(toward(80.0, 0.0) * 1e5).axis(2, Vec3::Z), toward(80.0, 0.0));
        for (joint, expected) in expected.into_iter().enumerate() {
            assert!(degrees_apart(actor.rotation(joint), y_turn(-expected)) < 0.01, "{share}: {joint}");
        }
    }
}

#[test]
fn weight_scales_the_turn() {
    let mut actor = head("weight = 'w'");
    assert_turned(actor.set("w", 0.5).at(toward(80.0, 0.0)).rotation(1), y_turn(-40.0));
    assert_eq!(actor.set("w", 0.0).step(0.1).rotation(1), Quat::IDENTITY);
}

#[test]
fn each_axis_has_its_own_limits() {
    let mut actor = head("yaw_limits = [-10, 30], pitch_limits = [-50, 20]");
    for ([yaw, pitch], expected) in
        [([60.0, 40.0], [30.0, 20.0]), ([-60.0, -40.0], [-10.0, -40.0]), ([5.0; 2], [5.0; 2])]
    {
        assert_at(actor.at(toward(yaw, pitch)).axis(1, Vec3::Z), toward(expected[0], expected[1]));
    }
    let keys = "type = 'aim', joint = 'j0', target = 't', roll_limits = [-5, 10]";
    for (animated, expected) in [(40.0, 10.0), (-40.0, -5.0), (7.0, 7.0)] {
        let mut actor = controlled(&straight(1, Vec3::ZERO, &[(0, z_turn(animated))]), keys);
        assert_turned(actor.at(Vec3::Z).rotation(0), z_turn(expected));
    }
}

#[test]
fn right_stays_right_under_a_mirrored_parent() {
    let asset = string([Transform { scale: [-1.0, 1.0, 1.0], ..Transform::IDENTITY }, Transform::IDENTITY], &[]);
    let mut actor = controlled(&asset, "type = 'aim', joint = 'j1', target = 't', yaw_limits = [-10, 30]");
    assert_at(actor.at(toward(60.0, 0.0)).axis(1, Vec3::Z), toward(30.0, 0.0));
}

#[test]
fn two_eyes_share_a_control_and_can_watch_a_hand() {
    let joints = [
        ("head", None, [0.0; 3]),
        ("left", Some(0), [0.1, 0.0, 0.0]),
        ("right", Some(0), [-0.1, 0.0, 0.0]),
        ("hand", None, [0.0, 0.0, 0.1]),
    ];
    let keys = "type = 'aim', joint = ['left', 'right'], target = [0, 0, 0], space = 'hand'";
    let mut actor = controlled(&rig(&joints, [Clip::new("pose", 1.0)]), keys);
    assert_turned(actor.step(0.1).rotation(1), y_turn(-45.0));
    assert_turned(actor.rotation(2), y_turn(45.0));
}

#[test]
fn a_later_control_works_on_what_an_earlier_one_left() {
    let (asset, aim) = (straight(1, Vec3::ZERO, &[]), "type = 'aim', joint = 'j0', target = 't'");
    let nudge = "type = 'aim', joint = 'j0', space = 'self', direction = [0.173648, 0, 0.984808]";
    for (order, off) in [([aim, nudge], 10.0), ([nudge, aim], 0.0)] {
        let mut actor = Actor::new(&asset, &graph(&order));
        assert_turned(actor.at(toward(-30.0, 0.0)).rotation(0), y_turn(30.0 + off));
    }
}

#[test]
fn a_head_follows_the_camera_while_an_action_twists_the_body() {
    let mut asset = straight(2, Vec3::Y, &[]);
    asset.add_clip(turned("attack", &[(0, y_turn(35.0) * x_turn(20.0))])).unwrap();
    let text = graph(&["type = 'aim', joint = 'j1', direction = 't', upright = true"])
        .replace("output = 'pose'", "output = 'body'\nnodes.body = { type = 'slot', base = 'pose' }");
    let mut actor = Actor::new(&asset, &text);
    actor.play("body", "attack", Default::default());
    assert_turned(actor.at(toward(40.0, 0.0)).step(0.4).model_rotation(1), y_turn(-40.0));
    assert_turned(actor.rotation(0), y_turn(35.0) * x_turn(20.0));
}

#[test]
fn a_parameter_picks_the_joint_and_gives_the_pose_that_a_constant_does() {
    let asset = straight(2, Vec3::ZERO, &[]);
    let [first, second] = [0, 1].map(|k| format!("type = 'aim', joint = 'j{k}', target = 't', active = 'x == {k}'"));
    let mut picked = Actor::new(&asset, &graph(&[&first, &second]));
    let mut fixed = controlled(&asset, "type = 'aim', joint = 'j1', target = [1, 0, 1]");
    assert_eq!(picked.set("x", 1.0).at([1.0, 0.0, 1.0]).rotation(1), fixed.step(0.1).rotation(1));
    assert_turned(picked.rotation(1), y_turn(45.0));
    assert_eq!(picked.rotation(0), Quat::IDENTITY);
}

#[test]
fn debug_lines_show_the_axes_and_the_limits() {
    let mut actor = head("max_angle = 45, weight = 'w'");
    let id = actor.at(toward(30.0, 0.0)).id;
    let lines = actor.crowd.debug_lines(id).unwrap().to_vec();
    let of = |kind| -> Vec<Vec3> {
        lines.iter().filter(|line| line.kind == kind).map(|line| Vec3::from(line.to).normalize()).collect()
    };
    assert_at(of(LineKind::Target)[0], toward(30.0, 0.0));
    assert_at(of(LineKind::Forward)[0], toward(30.0, 0.0));
    assert_at(of(LineKind::Up)[0], Vec3::Y);
    assert_eq!(of(LineKind::Limit).len(), 16);
    of(LineKind::Limit).iter().for_each(|edge| assert_near(edge.z, 0.5_f32.sqrt()));
    assert!(actor.set("w", 0.0).step(0.1).crowd.debug_lines(id).unwrap().is_empty());
}

#[test]
fn debug_lines_outline_the_limits_of_each_axis() {
    let mut actor = head("yaw_limits = [-10, 30], pitch_limits = [-40, 20]");
    let id = actor.at(Vec3::Z).id;
    let lines = actor.crowd.debug_lines(id).unwrap();
    let edges = lines.iter().filter(|line| line.kind == LineKind::Limit).map(|line| Vec3::from(line.to).normalize());
    let angles = edges.map(|edge| Vec3::new((-edge.x).atan2(edge.z).to_degrees(), edge.y.asin().to_degrees(), 0.0));
    let (least, most) = angles.fold((Vec3::ZERO, Vec3::ZERO), |(least, most), own| (least.min(own), most.max(own)));
    assert_at(least, [-10.0, -40.0, 0.0]);
    assert_at(most, [30.0, 20.0, 0.0]);
}
