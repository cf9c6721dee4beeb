//! The keys that any kind of control takes, and controls in a chain.

use crate::*;
use glam::Vec3;

/// A pair of bent arms, with the left at +X.
fn arms(parameters: &str, controls: &str) -> Actor {
    let joints = [
        ("chest", None, [0.0; 3]),
        ("left_arm", Some(0), [1.0, 0.0, 0.0]),
        ("left_elbow", Some(1), [1.0, 0.0, -0.5]),
        ("left_hand", Some(2), [1.0, 0.0, 0.5]),
        ("right_arm", Some(0), [-1.0, 0.0, 0.0]),
        ("right_elbow", Some(4), [-1.0, 0.0, -0.5]),
        ("right_hand", Some(5), [-1.0, 0.0, 0.5]),
    ];
    Actor::new(&rig(&joints, [Clip::new("pose", 1.0)]), &graph(parameters, controls))
}

const EACH_ARM: &str = "type = 'two_bone_ik', start = 'arm', middle = 'elbow', end = 'hand', for_each = { \
    arm = ['left_arm', 'right_arm'], elbow = ['left_elbow', 'right_elbow'], hand = ['left_hand', 'right_hand'] }";

#[test]
fn one_control_serves_each_of_several_limbs_in_its_own_space() {
    let mut actor = arms("", &format!("{{ {EACH_ARM}, target = [0, 1, 1], space = 'arm' }}"));
    assert_at(actor.step(0.1).position(3), [1.0, 1.0, 1.0]);
    assert_at(actor.position(6), [-1.0, 1.0, 1.0]);
}

#[test]
fn a_parameter_picks_one_limb_and_leaves_the_other_alone() {
    let picked = |pick| format!("{{ {EACH_ARM}, target = [0, 1, 1], pick = {pick}, blend_in = 0, blend_out = 0 }}");
    let (mut actor, mut fixed) = (arms("side.values = ['left', 'right']", &picked("'side'")), arms("", &picked("1")));
    assert_at(actor.step(0.1).position(3), [0.0, 1.0, 1.0]);
    assert_eq!([actor.rotation(4), actor.rotation(5)], [Quat::IDENTITY; 2]);
    assert_at(actor.set("side", 1).step(0.1).position(6), [0.0, 1.0, 1.0]);
    assert_eq!([actor.rotation(1), actor.rotation(2)], [Quat::IDENTITY; 2]);
    assert_eq!(actor.rotation(4), fixed.step(0.1).rotation(4));
    assert_at(actor.set("side", 2).step(0.1).position(6), [-3.0, 0.0, 0.0]);
}

#[test]
fn a_new_pick_fades_in_as_the_last_fades_out_and_a_save_keeps_that() {
    let control = "{ type = 'joint', joint = 'it', for_each.it = ['arm', 'prop'], pick = 'other', \
        add_rotation = 'euler(40, 0, 0)', blend_in = 1, blend_out = 0.5 }";
    let (mut first, mut second) = (actor(&[], "other = false", control), actor(&[], "other = false", control));
    first.step(0.1).set("other", true).step(0.125);
    let save = first.crowd.save_character(first.id).unwrap();
    assert!(second.crowd.load_character(second.id, &save).unwrap().is_empty());
    assert_turned(second.step(0.125).rotation(ARM), x_turn(20.0));
    assert_turned(second.rotation(PROP), x_turn(10.0));
}

#[test]
fn any_control_scales_its_joint_by_its_strength() {
    for kind in ["type = 'aim', direction = [0, 0, 1]", "type = 'turret'", "type = 'twist', source = 'prop'"] {
        let mut actor = actor(&[], "w = 1.0", &format!("{{ {kind}, joint = 'arm', joint_scale = 2, weight = 'w' }}"));
        assert_at(actor.step(0.1).position(HAND), [3.0, 1.0, 0.0]);
        assert_at(actor.set("w", 0.5).step(0.1).position(HAND), [2.5, 1.0, 0.0]);
    }
    let mut actor = arms("", &format!("{{ {EACH_ARM}, offset = [0, 0, 0], joint_scale = 3 }}"));
    actor.step(0.1);
    assert_eq!([2, 3, 6].map(|joint| actor.local(joint).scale[0]), [1.0, 3.0, 3.0]);
}

#[test]
fn an_aim_that_is_moved_to_another_joint_changes_only_that_one() {
    let aim = |joint| format!("{{ type = 'aim', joint = '{joint}', direction = [1, 0, 1] }}");
    for (name, moved) in [("hand", HAND), ("arm", ARM)] {
        let mut actor = actor(&[], "", &aim(name));
        actor.step(0.1);
        for joint in 0..=PROP {
            assert_turned(actor.rotation(joint), y_turn(if joint == moved { 45.0 } else { 0.0 }));
        }
    }
    assert_eq!(cause(&aim("hnad")), "there is no joint `hnad`; did you mean `hand`?");
}

#[test]
fn a_turn_after_an_aim_takes_it_off_its_target_and_one_before_does_not() {
    let aim = "{ type = 'aim', joint = 'arm', target = [4, 1, 3] }";
    let turn = "{ type = 'joint', joint = 'arm', add_rotation = 'euler(0, 10, 0)' }";
    for (controls, off) in [([aim, turn], 10.0), ([turn, aim], 0.0)] {
        assert_at(
            actor(&[], "", &controls.join(", ")).step(0.1).model_rotation(ARM) * Vec3::Z,
            y_turn(45.0 + off) * Vec3::Z,
        );
    }
}

#[test]
fn one_flag_starts_two_controls_each_in_its_own_time() {
    let turn = |joint, seconds| {
        format!(
            "{{ type = 'joint', joint = '{joint}', add_rotation = 'euler(40, 0, 0)', active = 'on', blend_in = {seconds} }}"
        )
    };
    let mut actor = actor(&[], "on = false", &[turn("arm", 1.0), turn("prop", 0.5)].join(", "));
    assert_turned(actor.step(0.1).set("on", true).step(0.25).rotation(ARM), x_turn(10.0));
    assert_turned(actor.rotation(PROP), x_turn(20.0));
}

#[test]
fn a_late_turn_is_added_to_what_physics_wrote() {
    let control = "{ type = 'joint', joint = 'arm', add_rotation = 'euler(10, 0, 0)', stage = 'after_physics' }";
    let mut actor = actor(&[(ARM, x_turn(20.0))], "", control);
    assert_turned(actor.step(0.1).rotation(ARM), x_turn(20.0));
    let mut pose = actor.crowd.local(actor.id).unwrap().to_vec();
    pose[ARM].rotation = x_turn(50.0).into();
    actor.crowd.evaluate_after_physics(&[actor.id], &[Some(&pose)]).unwrap();
    assert_turned(actor.rotation(ARM), x_turn(60.0));
}

#[test]
fn a_joint_is_read_in_any_space() {
    let text = "output = 'pose'
        model_offset = { translation = [0, -1, 0], rotation = [0, 1, 0, 0] }
        controls = [{ type = 'joint', joint = 'prop', scale = 2 }]";
    // The spine's turn takes the hand to (0, 3, 0), with its X upward.
    for (space, at, axis) in [
        ("model", [0.0, 3.0, 0.0], Vec3::Y),
        ("actor", [0.0, 2.0, 0.0], Vec3::Y),
        ("world", [10.0, 0.0, 2.0], Vec3::Z),
        ("parent", [1.0, 0.0, 0.0], Vec3::X),
        ("prop", [-1.5, 1.5, 0.0], Vec3::Y),
    ] {
        let reads = format!("at = 'pos(hand, {space})', axis = 'rot(hand, {space}) * [1, 0, 0]'");
        let reads = format!("{reads}, place = 'position', turn = 'rotation'");
        let mut actor = Actor::new(&body(&[(SPINE, z_turn(90.0))]), &format!("{text}\nexpressions = {{ {reads} }}"));
        actor.set("position", [10.0, 0.0, 0.0]).set("rotation", x_turn(90.0).to_array()).step(0.1).step(0.1);
        assert_at(actor.get::<[f32; 3]>("at"), at);
        assert_at(actor.get::<[f32; 3]>("axis"), axis);
    }
}

#[test]
fn mistakes_are_named() {
    for (keys, expected) in [
        (
            "type = 'joint', joint = 'arm', scale = 2, pick = 1",
            "`pick` needs `for_each`, the joints that it picks among",
        ),
        (
            "type = 'joint', joint = 'j', scale = 2, for_each.j = ['arm', 'hnad']",
            "there is no joint `hnad`; did you mean `hand`?",
        ),
        (
            "type = 'twist', joint = 'a', source = 'b', for_each = { a = ['arm'], b = ['hand', 'prop'] }",
            "each list needs as many joints as the longest, and at least one",
        ),
        (
            "type = 'joint', joint = 'j', scale = 2, for_each.j = []",
            "each list needs as many joints as the longest, and at least one",
        ),
        (
            "type = 'turret', joint = 'j', for_each.j = ['arm']",
            "a turret or a recipe has names and events of its own; list one for each joint",
        ),
        (
            "type = 'recipe', recipe = 'spin', with.joint = 'arm', joint_scale = 2",
            "the control has no joint of its own to scale",
        ),
    ] {
        assert_eq!(cause(&format!("{{ {keys} }}")), expected);
    }
}
