use crate::common::*;
use crate::support::*;
use glam::Quat;

/// A chain of four bones up Y, without and with a spline.
fn both(turns: &[(usize, Quat)], settings: &str) -> [Actor; 2] {
    let control = format!("controls = [{{ type = 'spline', start = 'j0', end = 'j4', {settings} }}]");
    ["", &control].map(|control| {
        let mut actor = actor(&rope(4, [0.0, 0.25, 0.0], turns), &format!("output = 'pose'\n{control}"));
        actor.step(0.0);
        actor
    })
}

#[test]
fn interpolating_ends_of_0_and_80_degrees_gives_40_in_the_middle() {
    for turn in [y_turn, z_turn] {
        let [_, actor] = both(&[(4, turn(80.0))], "rotation = 'interpolate'");
        assert_turned(actor.model_rotation(2), turn(40.0));
        assert_turned(actor.model_rotation(4), turn(80.0));
    }
}

#[test]
fn in_each_mode_the_joints_lie_on_the_curve_and_the_ends_stay() {
    // The curve leaves along +Y and arrives along -X. Halfway, it runs along (0.25, 1.25).
    let along = z_turn(-0.2_f32.atan().to_degrees());
    for (mode, middle) in [("keep", Quat::IDENTITY), ("along", along), ("interpolate", z_turn(45.0))] {
        let [_, actor] = both(&[(4, z_turn(90.0))], &format!("rotation = '{mode}'"));
        for (joint, [x, y]) in [[0.0, 0.0], [3.0, 19.0], [8.0, 40.0], [9.0, 57.0], [0.0, 64.0]].into_iter().enumerate()
        {
            assert_at(actor.position(joint), [x / 64.0, y / 64.0, 0.0]);
        }
        for (joint, expected) in [(0, Quat::IDENTITY), (2, middle), (4, z_turn(90.0))] {
            assert_turned(actor.model_rotation(joint), expected);
        }
    }
}

#[test]
fn each_tension_scales_the_pull_of_its_own_end() {
    // Halfway, each tangent has a weight of an eighth.
    for (settings, middle) in [("start_tension = 2", [0.125, 0.75, 0.0]), ("end_tension = 2", [0.25, 0.625, 0.0])] {
        let [_, actor] = both(&[(4, z_turn(90.0))], settings);
        assert_at(actor.position(2), middle);
    }
}

#[test]
fn a_chain_at_rest_stays_and_a_given_axis_bends_it() {
    let [plain, actor] = both(&[], "rotation = 'along'");
    (0..5).for_each(|joint| assert_at(actor.position(joint), plain.position(joint)));
    // The Hermite weights of the two tangents at a quarter are 9/64 and -3/64, and that of the end is 10/64.
    let [_, actor] = both(&[], "axis = [2, 0, 0]");
    assert_at(actor.position(1), [6.0 / 64.0, 10.0 / 64.0, 0.0]);
}

#[test]
fn folded_and_empty_chains_stay_finite() {
    let [_, folded] = both(&[(2, x_turn(180.0))], "rotation = 'along'");
    let text = "output = 'pose'\ncontrols = [{ type = 'spline', start = 'j0', end = 'j4' }]";
    let mut empty = actor(&rope(4, [0.0; 3], &[]), text);
    empty.step(0.0);
    for actor in [folded, empty] {
        (0..5).for_each(|joint| assert_at(actor.position(joint), [0.0; 3]));
        assert!((0..5).all(|joint| actor.rotation(joint).is_normalized()));
    }
}

#[test]
fn faulty_splines_are_refused() {
    let text = |settings| format!("output = 'pose'\ncontrols = [{{ type = 'spline', start = 'j1', {settings} }}]");
    let refused = |settings| cause(&rope(4, [1.0; 3], &[]), &text(settings));
    assert_eq!(refused("end = 'j0'"), "joint `j0` is not below `j1`");
    assert_eq!(refused("end = 'j2'"), "a spline needs a joint between its `start` and its `end`");
    assert_eq!(refused("end = 'j3', axis = [0, 0, 0]"), "`axis` has no length");
}
