//! The control `twist`.

use crate::*;

#[test]
fn a_roll_joint_takes_a_share_of_the_twist_and_none_of_the_bend() {
    for (hand, degrees) in [(x_turn(80.0), 40.0), (y_turn(70.0), 0.0), (z_turn(50.0) * x_turn(-120.0), -60.0)] {
        let mut actor = actor(&[(HAND, hand)], "", "{ type = 'twist', joint = 'arm', source = 'hand' }");
        assert_turned(actor.step(0.1).rotation(ARM), x_turn(degrees));
        assert_turned(actor.model_rotation(HAND), hand);
        assert_at(actor.position(HAND), [2.0, 1.0, 0.0]);
    }
}

#[test]
fn a_joint_below_its_source_can_undo_the_twist() {
    let control = "{ type = 'twist', joint = 'arm', source = 'spine', factor = -1, weight = 0.5 }";
    assert_turned(actor(&[(SPINE, x_turn(60.0))], "", control).step(0.1).rotation(ARM), x_turn(-30.0));
}

#[test]
fn handlebars_follow_a_wheels_steering_at_any_roll() {
    for roll in [0.0, 90.0, 180.0, 250.0] {
        for sign in [1.0, -1.0] {
            let keys = format!("factor = 1, source_axis = [0, 1, 0], ignore_axis = [1, 0, 0], axis = [0, 0, {sign}]");
            let control = format!("{{ type = 'twist', joint = 'hand', source = 'prop', {keys} }}");
            let mut actor = actor(&[(PROP, y_turn(25.0) * x_turn(roll))], "", &control);
            assert_turned(actor.step(0.1).rotation(HAND), z_turn(25.0 * sign));
        }
    }
}

#[test]
fn mistakes_are_named() {
    let cause = |keys| cause(&format!("{{ type = 'twist', joint = 'arm', source = 'hand', {keys} }}"));
    assert_eq!(cause("axis = [0, 0, 0]"), "`axis` has no length");
    assert_eq!(cause("ignore_axis = [-2, 0, 0]"), "`ignore_axis` must not lie along the axis that is measured");
}
