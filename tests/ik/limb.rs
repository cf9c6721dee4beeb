//! What two-bone IK does beside reaching its goal.

use crate::common::*;
use crate::support::*;
use glam::{Quat, Vec3};
use throng::asset::{Asset, Track};

const LIMB: &str = "type = 'two_bone_ik', start = 'j0', middle = 'j1', end = 'j2', target = 't', hinge = [0, 1, 0]";

/// Two bones of one metre along +X.
fn arm(pose: &[(usize, Quat)], keys: &str) -> Actor {
    controlled(&straight(3, Vec3::X, pose), &format!("{LIMB}, {keys}"))
}

#[test]
fn the_bend_faces_a_pole_given_as_a_point_or_a_direction_in_any_space() {
    for pole in ["pole_target = [10, 3, 0]", "pole = [0, 1, 0]"] {
        // The world's +Y is the model's -Z.
        let mut actor = arm(&[], &format!("{pole}, pole_space = 'world'"));
        actor.set("position", [10.0, 0.0, 0.0]).set("rotation", x_turn(90.0).to_array());
        assert_at(actor.at([1.2, 0.0, 0.0]).position(1), [0.6, 0.0, -0.8]);
    }
    let raised =
        string([[0.0, 5.0, 0.0], [1.0, 0.0, 0.0], [1.0, 0.0, 0.0]].map(throng::Transform::from_translation), &[]);
    let mut actor = controlled(&raised, &format!("{LIMB}, pole_target = [0, 2, 0]"));
    assert_at(actor.at([1.2, 5.0, 0.0]).position(1), [0.6, 4.2, 0.0]);
}

#[test]
fn twist_turns_the_plane_and_leaves_the_end() {
    let mut actor = arm(&[], "pole = [0, 1, 0], twist = 'x', soften = 1");
    assert_at(actor.set("x", 90.0).at([1.2, 0.0, 0.0]).position(1), [0.6, 0.0, 0.8]);
    assert_at(actor.position(2), [1.2, 0.0, 0.0]);
}

#[test]
fn a_softened_limb_falls_behind_only_near_its_full_reach() {
    let mut actor = arm(&[], "soften = 0.8");
    assert_at(actor.at([1.5, 0.0, 0.0]).position(2), [1.5, 0.0, 0.0]);
    assert_at(actor.at([2.0, 0.0, 0.0]).position(2), [2.0 - 0.4 * 0.8_f32.powi(4), 0.0, 0.0]);
    assert_at(actor.at([500.0, 0.0, 0.0]).position(2), [2.0, 0.0, 0.0]);
    assert_at(arm(&[], "soften = 1").at([0.0, 3.0, 0.0]).position(2), [0.0, 2.0, 0.0]);
}

#[test]
fn the_pose_is_continuous_through_full_extension_and_softening_bounds_its_speed() {
    // Unsoftened, the elbow's last step from a millimetre short is the root of 1 - 0.9995².
    for (soften, most) in [(1.0, 0.032), (0.9, 0.002)] {
        let mut actor = arm(&[], &format!("pole = [0, 1, 0], soften = {soften}"));
        let mut last = actor.at([1.7, 0.0, 0.0]).position(1);
        for step in 1..600 {
            let elbow = actor.at([1.7 + step as f32 * 0.001, 0.0, 0.0]).position(1);
            assert!(elbow.distance(last) < most, "{soften}: {last} to {elbow}");
            last = elbow;
        }
    }
}

#[test]
fn each_mode_holds_the_ends_rotation() {
    let (pose, target) = ([(0, z_turn(20.0)), (2, x_turn(30.0))], [0.3, 1.0, 0.8]);
    assert_turned(arm(&pose, "end_rotation = 'local'").at(target).rotation(2), x_turn(30.0));
    for weight in [1.0, 0.4] {
        let mut actor = arm(&pose, "end_rotation = 'model', weight = 'w'");
        assert_turned(actor.set("w", weight).at(target).model_rotation(2), z_turn(20.0) * x_turn(30.0));
    }
    for (keys, given) in [("end_rotation = 'target'", 0.0), ("rotation = 'euler(50, 0, 0)', twist = 10", 50.0)] {
        let mut actor = arm(&pose, &format!("{keys}, space = 'world'"));
        actor.set("rotation", y_turn(70.0).to_array()).at(target);
        assert_turned(actor.model_rotation(2), y_turn(-70.0) * x_turn(given));
        assert_at(actor.position(2), y_turn(-70.0) * Vec3::from(target));
    }
}

#[test]
fn aligning_drops_what_is_animated_off_the_hinge() {
    let pose = [(0, x_turn(50.0)), (1, z_turn(40.0) * x_turn(25.0))];
    let mut actor = arm(&pose, "pole = [0, 0, 1], align = true");
    actor.at([2.0_f32.sqrt(), 0.0, 0.0]);
    assert_turned(actor.rotation(0), y_turn(-45.0));
    assert_turned(actor.rotation(1), y_turn(90.0));
}

/// Two bent arms on a chest, and a grip for each hand under the root. Its clips are `pose` and four aims, in which the
/// chest turns and the grips only move.
fn gunner() -> Asset {
    let joints = [
        ("root", None, [0.0; 3]),
        ("chest", Some(0), [0.0; 3]),
        ("arm_l", Some(1), [0.2, 0.0, 0.0]),
        ("elbow_l", Some(2), [0.15, -0.2, 0.2]),
        ("hand_l", Some(3), [-0.25, 0.2, 0.2]),
        ("arm_r", Some(1), [-0.2, 0.0, 0.0]),
        ("elbow_r", Some(5), [-0.15, -0.2, 0.2]),
        ("hand_r", Some(6), [0.25, 0.2, 0.2]),
        ("grip_l", Some(0), [0.1, 0.0, 0.4]),
        ("grip_r", Some(0), [-0.1, 0.0, 0.4]),
    ];
    let aims =
        [("pose", 0.0, 0.0), ("left", 60.0, 0.0), ("right", -60.0, 0.0), ("up", 0.0, -50.0), ("down", 0.0, 50.0)];
    let clip = |(name, yaw, pitch)| {
        let turn = y_turn(yaw) * x_turn(pitch);
        let mut clip = turned(name, &[(1, turn)]);
        for grip in [8, 9] {
            let place = (turn * Vec3::from(joints[grip].2)).to_array();
            clip.joint_mut(grip).translation = Some(Track::linear([(0.0, place)]).unwrap());
        }
        clip
    };
    rig(&joints, aims.map(clip))
}

fn both_arms(keys: impl Fn(&str, f32) -> String) -> String {
    let [left, right] = [("l", 0.2), ("r", -0.2)].map(|(s, x)| {
        format!("type = 'two_bone_ik', start = 'arm_{s}', middle = 'elbow_{s}', end = 'hand_{s}', {}", keys(s, x))
    });
    graph(&[&left, &right])
}

#[test]
fn both_hands_follow_a_bar_in_the_world() {
    let mut actor =
        Actor::new(&gunner(), &both_arms(|_, x| format!("space = 'world', target = 't + vec3({x}, 0, 0)'")));
    actor.set("position", [7.0, 1.0, 0.0]);
    for step in 0..=8 {
        let height = step as f32 * 0.05 - 0.2;
        assert_at(actor.at([7.0, 1.0 + height, 0.4]).position(4), [0.2, height, 0.4]);
        assert_at(actor.position(7), [-0.2, height, 0.4]);
    }
}

#[test]
fn hands_stay_on_their_grips_across_an_aim_offset() {
    let aim = "output = { type = 'aim_offset', pose = 'pose', aim = ['t.x', 't.y'], profiles = [{ clips = { \
        center = 'pose', left = 'left', right = 'right', up = 'up', down = 'down' } }] }";
    let text = both_arms(|side, _| format!("space = 'grip_{side}', target = [0, 0, 0], weight = 'w'"));
    let (mut actor, mut drift) = (Actor::new(&gunner(), &text.replace("output = 'pose'", aim)), 0.0_f32);
    for cell in 0..81 {
        actor.set("w", 1.0).at([(cell % 9) as f32 / 4.0 - 1.0, (cell / 9) as f32 / 4.0 - 1.0, 0.0]);
        assert_at(actor.position(4), actor.position(8));
        assert_at(actor.position(7), actor.position(9));
        assert_eq!(actor.set("w", 0.0).step(0.01).rotation(3), Quat::IDENTITY);
        drift = drift.max(actor.position(4).distance(actor.position(8)));
    }
    assert!(drift > 0.02, "without IK the hands must drift");
}
