//! Settings that are refused.

use crate::common::*;
use crate::support::*;
use glam::Vec3;

#[track_caller]
fn assert_refused(control: &str, cases: &[[&str; 2]]) {
    for [keys, expected] in cases {
        let found = refusal(&straight(3, Vec3::Y, &[]), &graph(&[&format!("{control}, {keys}")]));
        assert!(found.starts_with("line 3, column "), "{found}");
        assert_eq!(found.split_once(": ").unwrap().1, *expected);
    }
}

#[test]
fn a_wrong_aim_is_explained() {
    assert_refused(
        "type = 'aim'",
        &[
            ["joint = [], target = 't'", "an aim needs a `joint`"],
            ["joint = 'j2'", "an aim needs either a `target` or a `direction`"],
            ["joint = 'j2', direction = 't', spring = {}", "a `spring` needs a `target`"],
        ],
    );
    assert_refused(
        "type = 'aim', joint = 'j2', target = 't'",
        &[
            ["chain = 4", "`chain` must be from 1 to 3, which is `j2` and all above it"],
            ["share = 0.5", "`share` needs a `chain` of 2 or more"],
            ["chain = 3, share = [1, 1, 1]", "`share` lists 3, but needs 2: one for each joint below the top one"],
            ["forward = [0, 0, 0]", "`forward` has no length"],
            ["up = [0, 0, -2]", "`up` must not lie along `forward`"],
            ["max_angle = -1", "`max_angle` must be from 0 to 180"],
            ["max_angle = 'x'", "`max_angle` must be a constant"],
            ["yaw_limits = [10, 20]", "`yaw_limits` must go from 0 or less to 0 or more, since 0 is the rest pose"],
            ["beyond_limit = 'fade'", "fading needs a limit: `max_angle`, `yaw_limits` or `pitch_limits`"],
            ["limit_blend = 1", "`limit_blend` needs `beyond_limit` to be `fade`"],
            ["spring = { transfer = 2 }", "`transfer` must be from 0 to 1"],
        ],
    );
}

#[test]
fn a_wrong_limb_or_chain_is_explained() {
    assert_refused(
        "type = 'two_bone_ik', start = 'j0', middle = 'j1', end = 'j2', target = 't'",
        &[
            ["pole = 't', pole_target = 't'", "give a `pole` or a `pole_target`, not both"],
            ["pole_space = 'world'", "`pole_space` needs a `pole` or a `pole_target`"],
            ["end_rotation = 'model', rotation = [0, 0, 0, 1]", "`rotation` needs `end_rotation` to be `target`"],
        ],
    );
    assert_refused(
        "type = 'chain_ik', target = 't', start = 'j1'",
        &[
            ["end = 'j0', max_angle = [1, 2]", "joint `j0` is not below `j1`"],
            ["end = 'j2', iterations = 0", "`iterations` must be from 1 to 1000"],
            ["end = 'j2', max_angle = [1, 2]", "`max_angle` lists 2, but needs 1: one for each joint that turns"],
        ],
    );
}
