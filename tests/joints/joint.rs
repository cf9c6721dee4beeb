//! The control `joint`.

use crate::*;
use glam::Vec3;
use throng::asset::Track;
use throng::model::{self, GraphDef};
use throng::{Graph, LineKind};

fn edited(pose: &[(usize, Quat)], keys: &str) -> Actor {
    let mut actor = actor(pose, "", &format!("{{ type = 'joint', {keys} }}"));
    actor.step(0.1);
    actor
}

#[test]
fn a_rotation_is_added_to_the_animation_or_replaces_it() {
    for (keys, degrees) in [
        ("add_rotation = 'euler(0, 30, 0)'", 50.0),
        ("set_rotation = 'euler(0, 30, 0)'", 30.0),
        ("add_rotation = 'euler(0, 40, 0)', weight = 0.25", 30.0),
        ("add_rotation = 'euler(0, 160, 0)', weight = 0.25", 60.0),
        ("add_rotation = 'euler(0, 40, 0)', weight = 0", 20.0),
        ("add_rotation = 'euler(0, 40, 0)', max_angle = 15", 35.0),
        ("amplify = 2", 40.0),
    ] {
        let actor = edited(&[(ARM, y_turn(20.0))], &format!("joint = 'arm', {keys}"));
        assert_turned(actor.rotation(ARM), y_turn(degrees));
        assert_at(actor.position(HAND), Vec3::new(1.0, 1.0, 0.0) + y_turn(degrees) * Vec3::X);
    }
}

#[test]
fn a_translation_is_added_to_the_animation_or_replaces_it() {
    let mut asset = body(&[]);
    let mut lifted = Clip::new("lifted", 1.0);
    lifted.joint_mut(ARM).translation = Some(Track::linear([(0.0, [1.0, 0.1, 0.0])]).unwrap());
    asset.add_clip(lifted).unwrap();
    for (keys, expected) in [
        ("add_translation = [0, 0.3, 0]", [1.0, 0.4, 0.0]),
        ("set_translation = [0, 0.3, 0]", [1.0, 0.3, 0.0]),
        ("set_translation = [0, 0.3, 0], space = 'parent'", [0.0, 0.3, 0.0]),
        ("set_translation = [5, 5, 5], space = 'model', axes = 'xz'", [5.0, 0.1, 5.0]),
        ("add_translation = [3, 0, 4], max_distance = 1", [1.6, 0.1, 0.8]),
        ("add_translation = [3, 0, 4], max_distance = 1, weight = 0.5", [1.3, 0.1, 0.4]),
        ("amplify = 2", [1.0, 0.2, 0.0]),
    ] {
        let text = format!("output = 'lifted'\ncontrols = [{{ type = 'joint', joint = 'arm', {keys} }}]");
        assert_at(Actor::new(&asset, &text).step(0.1).local(ARM).translation, expected);
    }
}

#[test]
fn the_translation_and_the_rotation_each_have_a_space() {
    let keys =
        "space = 'world', rotation_space = 'prop', set_translation = [10, 2, 1], set_rotation = 'euler(30, 0, 0)'";
    let mut actor = actor(
        &[(SPINE, y_turn(70.0)), (PROP, z_turn(90.0))],
        "",
        &format!("{{ type = 'joint', joint = 'arm', {keys} }}"),
    );
    actor.set("position", [10.0, 0.0, 0.0]).set("rotation", y_turn(90.0).to_array()).step(0.1);
    assert_at(actor.position(ARM), [-1.0, 2.0, 0.0]);
    assert_turned(actor.model_rotation(ARM), z_turn(90.0) * x_turn(30.0));
}

#[test]
fn a_locked_angle_moves_no_further_than_it_may_and_leaves_the_others() {
    let keys = "joint = 'arm', set_rotation = [0, 0, 0, 1], axes = 'x', max_angle = 30";
    assert_turned(edited(&[(ARM, y_turn(25.0) * x_turn(50.0))], keys).rotation(ARM), y_turn(25.0) * x_turn(20.0));
}

#[test]
fn a_spine_faces_another_character_and_keeps_its_lean() {
    let control =
        "{ type = 'joint', joint = 'spine', axes = 'y', set_rotation = 'euler(0, -heading(other - position), 0)' }";
    let mut actor = actor(&[(SPINE, y_turn(10.0) * x_turn(15.0))], "other = 'vec3'", control);
    actor.set("other", (y_turn(-60.0) * Vec3::Z).to_array()).step(0.1);
    assert_turned(actor.rotation(SPINE), y_turn(-60.0) * x_turn(15.0));
}

#[test]
fn one_control_spreads_a_tilt_over_several_joints() {
    let actor = edited(&[], "joint = ['spine', 'arm'], add_rotation = 'euler(clamp(120, -98, 98) / 2, 0, 0)'");
    assert_turned(actor.model_rotation(ARM), x_turn(98.0));
    assert_turned(actor.model_rotation(PROP), Quat::IDENTITY);
}

#[test]
fn copies_follow_their_source_and_switch_in_one_frame() {
    let controls = "
        { type = 'joint', joint = 'prop', copy_translation = 'hand', weight = 'not dual' },
        { type = 'joint', joint = 'prop', copy_translation = 'arm', copy_rotation = 'arm', weight = 'dual' }";
    let mut actor = actor(&[(0, x_turn(90.0)), (SPINE, z_turn(90.0))], "dual = false", controls);
    assert_at(actor.step(0.1).position(PROP), [0.0, 0.0, 3.0]);
    assert_turned(actor.rotation(PROP), Quat::IDENTITY);
    assert_at(actor.set("dual", true).step(0.1).position(PROP), [0.0, 0.0, 2.0]);
    assert_turned(actor.model_rotation(PROP), x_turn(90.0) * z_turn(90.0));
}

#[test]
fn scale_carries_the_joints_below() {
    for (keys, x) in [("scale = 2", 3.0), ("scale = 2, weight = 0.5", 2.5), ("scale = 2, stretch = [3, 1, 1]", 7.0)] {
        assert_at(edited(&[], &format!("joint = 'arm', {keys}")).position(HAND), [x, 1.0, 0.0]);
    }
}

#[test]
fn a_limb_of_no_scale_collapses_and_later_controls_stay_finite() {
    let controls = "
        { type = 'joint', joint = 'arm', scale = 0 },
        { type = 'joint', joint = 'hand', space = 'model', set_translation = [1, 2, 3], max_distance = 0, set_rotation = [0, 0, 0, 0], axes = 'y' }";
    let mut actor = actor(&[], "", controls);
    assert_at(actor.step(0.1).position(HAND), [1.0, 1.0, 0.0]);
    assert!(actor.crowd.model(actor.id).unwrap().iter().flat_map(|matrix| matrix.0).all(f32::is_finite));
}

#[test]
fn a_table_scales_each_joint_by_its_own_parameter() {
    let controls =
        "{ type = 'joint', scales = { arm = 'arm_size', hand = 0.5 } }, { type = 'joint', joint = 'arm', scale = 3 }";
    let mut actor = actor(&[], "arm_size = 1.0", controls);
    actor.set("arm_size", 2.0).step(0.1);
    assert_eq!([SPINE, ARM, HAND].map(|joint| actor.local(joint).scale), [[1.0; 3], [6.0; 3], [0.5; 3]]);
    assert_eq!(actor.get::<f32>("arm_size"), 2.0);
}

#[test]
fn the_host_sizes_scalable_joints_by_name_or_index_and_no_others() {
    let controls = "{ type = 'joint', scalable = ['arm', 'hand'] }, { type = 'joint', joint = 'arm', scale = 3 }";
    let mut actor = actor(&[], "", controls);
    let by_index = format!("scale({})", actor.graph.asset().skeleton().joints()[HAND].name);
    actor.set("scale(arm)", 2.0).set(&by_index, 0.5).step(0.1);
    assert_eq!([SPINE, ARM, HAND].map(|joint| actor.local(joint).scale), [[1.0; 3], [6.0; 3], [0.5; 3]]);
    assert_eq!(actor.get::<f32>("scale(arm)"), 2.0);
    assert!(actor.graph.parameter::<f32>("scale(spine)").is_err());
}

#[test]
fn a_strength_is_set_and_read_for_one_character_of_two() {
    let control = "{ type = 'joint', name = 'nod', joint = 'arm', add_rotation = 'euler(40, 0, 0)', weight = 'w' }";
    let mut actor = actor(&[], "w = 0.0", control);
    let other = actor.crowd.spawn();
    assert_turned(actor.set("w", 0.25).step(0.1).rotation(ARM), x_turn(10.0));
    assert_eq!(actor.get::<f32>("strength(nod)"), 0.25);
    assert_eq!(actor.crowd.local(other).unwrap()[ARM].rotation, [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_named_controls_strength_is_listed_among_the_values_that_the_host_reads() {
    let actor = edited(&[], "name = 'nod', joint = 'arm', add_rotation = 'euler(40, 0, 0)', weight = 0.25");
    let listed = actor.graph.parameters().find(|own| own.name == "strength(nod)").unwrap();
    assert!(!listed.is_settable);
    assert_eq!(actor.get::<f32>(listed.name), 0.25);
}

#[test]
fn a_control_built_in_code_changes_only_the_joint_that_it_names() {
    for (name, moved) in [("arm", ARM), ("spine", SPINE)] {
        let mut definition = GraphDef::parse("output = 'rest'").unwrap();
        definition.controls.push(model::Joint::new(name).add_rotation("euler(10, 0, 0)").into());
        let mut actor = Actor::of(&Graph::compile(&definition, &body(&[])).unwrap());
        actor.step(0.1);
        for joint in 0..=PROP {
            assert_turned(actor.rotation(joint), x_turn(if joint == moved { 10.0 } else { 0.0 }));
        }
    }
}

#[test]
fn a_control_on_a_blend_inside_the_graph_acts_on_that_pose_alone() {
    let text = "
        output = { type = 'blend', inputs = [{ pose = 'inner' }, { pose = 'rest' }] }
        [nodes.inner]
        type = 'blend'
        inputs = [{ pose = 'pose' }, { pose = 'rest' }]
        controls = [{ type = 'joint', joint = 'arm', space = 'model', add_translation = [0, 0, 2], add_rotation = 'euler(0, 40, 0)' }]";
    let mut actor = Actor::new(&body(&[(SPINE, y_turn(180.0 - 60.0))]), text);
    assert_turned(actor.step(0.1).rotation(ARM), y_turn(20.0));
    assert_at(actor.local(ARM).translation, Vec3::X + y_turn(-60.0) * Vec3::Z);
}

#[test]
fn debug_lines_show_the_move_and_the_facing() {
    let actor = &mut edited(&[], "joint = 'arm', add_translation = [0, 1, 0], add_rotation = 'euler(0, 90, 0)'");
    let lines = actor.crowd.debug_lines(actor.id).unwrap();
    assert_eq!(lines.iter().map(|line| line.kind).collect::<Vec<_>>(), [LineKind::Target, LineKind::Forward]);
    assert_at(lines[0].from, [1.0, 1.0, 0.0]);
    assert_at(lines[1].to, [1.25, 2.0, 0.0]);
}

#[test]
fn mistakes_are_named() {
    for (keys, expected) in [
        ("joint = 'hnad', scale = 2", "there is no joint `hnad`; did you mean `hand`?"),
        ("scale = 2", "the control needs a `joint`"),
        ("joint = 'arm'", "the control does nothing to it; give a translation, a rotation or a scale"),
        ("joint = 'arm', amplify = 2, axes = 'w'", "`axes` must be some of the letters x, y and z, such as \"xz\""),
        (
            "joint = 'arm', scale = 2, max_angle = 1",
            "`max_angle` has nothing to limit, since the rotation does not change",
        ),
        (
            "joint = 'arm', set_translation = [0, 0, 0], copy_translation = 'prop'",
            "give `set_translation` or `copy_translation`, not both",
        ),
    ] {
        assert_eq!(cause(&format!("{{ type = 'joint', {keys} }}")), expected);
    }
}
