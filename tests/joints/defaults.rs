//! What the keys of fades, joints, twists and turrets are when they are left out. Released graphs rely on these.

use crate::*;
use glam::Vec3;

#[test]
fn a_control_fades_in_and_out_evenly_in_a_fifth_of_a_second() {
    let control = "{ type = 'joint', joint = 'arm', add_rotation = 'euler(40, 0, 0)', active = 'on' }";
    let mut actor = actor(&[], "on = false", control);
    assert_turned(actor.step(0.1).set("on", true).step(0.05).rotation(ARM), x_turn(10.0));
    assert_turned(actor.step(1.0).set("on", false).step(0.05).rotation(ARM), x_turn(30.0));
}

#[test]
fn a_control_runs_when_hidden_and_at_any_level_of_detail() {
    let controls = "
        { type = 'joint', joint = 'arm', add_rotation = 'euler(40, 0, 0)' },
        { type = 'joint', joint = 'prop', scale = 2, off_at_lod = 1, skip_when_hidden = true }";
    let mut actor = actor(&[], "", controls);
    assert_turned(actor.set("lod", 9).set("visible", false).step(0.1).rotation(ARM), x_turn(40.0));
}

#[test]
fn a_joint_is_moved_in_the_space_rest_and_turned_in_the_space_that_it_is_moved_in() {
    let pose = [(SPINE, z_turn(90.0)), (ARM, y_turn(90.0))];
    // Where the X of each space points in the model.
    for (space, axis) in [("", Vec3::Y), (", space = 'model'", Vec3::X), (", space = 'self'", Vec3::NEG_Z)] {
        let keys = format!("add_translation = [1, 0, 0], add_rotation = 'euler(40, 0, 0)'{space}");
        let mut actor = actor(&pose, "", &format!("{{ type = 'joint', joint = 'arm', {keys} }}"));
        assert_at(actor.step(0.1).position(ARM), Vec3::Y * 2.0 + axis);
        let turn = Quat::from_axis_angle(axis, 40.0_f32.to_radians());
        assert_turned(actor.model_rotation(ARM), turn * z_turn(90.0) * y_turn(90.0));
    }
}

#[test]
fn a_twist_turns_by_half_about_the_axis_that_it_measures() {
    let control = "{ type = 'twist', joint = 'arm', source = 'prop', source_axis = [0, 0, 1] }";
    assert_turned(actor(&[(PROP, z_turn(80.0))], "", control).step(0.1).rotation(ARM), z_turn(40.0));
}

#[test]
fn a_turret_turns_at_90_degrees_a_second_and_each_axis_as_fast_as_the_last() {
    for (keys, expected) in
        [("", [45.0; 3]), (", speed = 20", [10.0; 3]), (", speed = 20, pitch_speed = 8", [10.0, 4.0, 4.0])]
    {
        let control =
            format!("{{ type = 'turret', name = 'gun', joint = 'arm', yaw = 80, pitch = 80, roll = 80{keys} }}");
        let mut actor = actor(&[], "", &control);
        actor.step(0.5);
        assert_at(["yaw(gun)", "pitch(gun)", "roll(gun)"].map(|name| actor.get::<f32>(name)), expected);
    }
}
