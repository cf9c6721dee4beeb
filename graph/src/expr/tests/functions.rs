use super::*;
use std::f64::consts::FRAC_1_SQRT_2;

/// Checks each expression as it is run, and as it is folded with its inputs written in.
#[track_caller]
fn assert_values(cases: &[(&str, &[f64])]) {
    for (text, expected) in cases {
        let mut character = Character::new(&text.replace('$', ""));
        character.set("x", [3.0]).set("on", [1.0]).set("v", [1.0, 2.0, 2.0]);
        assert_all_near(character.advance(0.01), expected, text);
        let folded = text.replace("$x", "3.0").replace("$on", "true").replace("$v", "[1, 2, 2]");
        assert_all_near(parse(&folded).unwrap().as_constant().unwrap(), expected, &folded);
    }
}

#[test]
fn operators_follow_the_usual_precedence() {
    assert_values(&[
        ("1 + 2 * $x - 8 / 4 / 2", &[6.0]),
        ("-$x * -(2 - 4) + +.5e1", &[-1.0]),
        ("(1 + $x) * (2 + $x) - ($x - 1) / ($x + 1)", &[19.5]),
        ("1 / 2 + -$x % 5", &[2.5]),
        ("not $x > 4 and $on or false", &[1.0]),
        ("$on || $on && !$on", &[1.0]),
        ("[$x < 3, $x <= 3, $x > 3] + 2 * [$x >= 3, $x == 3, $x != 3]", &[2.0, 3.0, 0.0]),
        ("$on + $on * 2", &[3.0]),
    ]);
}

#[test]
fn numbers_are_shaped() {
    assert_values(&[
        ("[abs(-$x), sign(-$x), sign($x - 3)]", &[3.0, -1.0, 0.0]),
        ("[floor(-$x / 2), ceil(-$x / 2), round($x / 2)]", &[-2.0, -1.0, 2.0]),
        ("[min($x, 2), max($x, 2), sqrt(pow($x, 2) + 16)]", &[2.0, 3.0, 5.0]),
        ("[clamp(40 * $x, -98, 98), clamp($x, 5, 4), lerp(10, 20, $x)]", &[98.0, 4.0, 40.0]),
        ("[remap($x + 2, 0, 10, -20, 40), remap($x, 0, 1, 5, 6), remap($x, 4, 0, 0, 1)]", &[10.0, 6.0, 0.25]),
        ("[remap($x, 3, 3, 5, 6), remap($x, 4, 4, 5, 6), wrap(90 * $x)]", &[6.0, 5.0, -90.0]),
        ("[ease($x / 12), ease($x / 12, 2), ease($x / 12, 5)]", &[0.15625, 0.125, 0.015625]),
        ("[ease($x), ease($x / 4, 3), ease(-$x, 2)]", &[1.0, 0.9375, 0.0]),
        ("[tri($x / 24), tri($x / 12), tri($x / 4)]", &[0.5, 1.0, -1.0]),
    ]);
}

#[test]
fn angles_are_degrees() {
    assert_values(&[
        ("[sin(10 * $x), cos(-40 * $x), tan(15 * $x)]", &[0.5, -0.5, 1.0]),
        ("[asin($x / 6), acos(-$x / 6), atan2(-$x, -$x)]", &[30.0, 120.0, -135.0]),
        ("sin(60 * $x) == 0 and cos(90 * $x) == 0 and sin(30 * $x) == 1 and atan2($x, 0) == 90", &[1.0]),
    ]);
    for degrees in (-720..720).step_by(7) {
        let [sin, cos, ..] = Character::new("[sin(x), cos(x), 0]").set("x", [degrees as f32]).advance(0.0);
        let (expected_sin, expected_cos) = f64::from(degrees).to_radians().sin_cos();
        assert!((f64::from(sin) - expected_sin).abs().max((f64::from(cos) - expected_cos).abs()) < 2e-7);
    }
}

#[test]
fn a_wave_keeps_its_shape_after_a_month() {
    let mut character = Character::new("sin(360 * 10 * time)");
    assert_near(character.skip(30.0 * 86_400.0).advance(1.0 / 120.0)[0], 0.5);
}

#[test]
fn values_are_chosen() {
    assert_values(&[
        ("if($on, $v, -$v) + if($x > 5, $v, [10, 20, 30])", &[11.0, 22.0, 32.0]),
        ("[table($x - 2, [7, -1, 9]), table($x, [7, 8]), table(-$x, [7, 8.5])]", &[-1.0, 8.0, 7.0]),
        ("table($on, [[0, 0, 0], $v, [5, 5, 5]])", &[1.0, 2.0, 2.0]),
        ("nearest(euler(0, 20 * $x, 0) * [0, 0, 1], [[0, 0, 9], [1, 0, 0], [0, 0, -1]])", &[1.0]),
    ]);
}

#[test]
fn vectors_have_their_arithmetic() {
    assert_values(&[
        ("2 * $v - $v / 2 + $v * $v * 1 + $v / [1, 2, 0]", &[3.5, 8.0, 7.0]),
        ("[len($v), dot($v, [3, 2, 1]), (-$v).x + (2 * $v).y + (3 * $v).z + $v.z]", &[3.0, 9.0, 11.0]),
        ("cross($v, [0, 0, 1])", &[2.0, -1.0, 0.0]),
        ("3 * normalize($v) + normalize(0 * $v)", &[1.0, 2.0, 2.0]),
        ("min($v, [0, 5, 0]) + max($v, [0, 5, 0]) + abs(-$v)", &[2.0, 9.0, 4.0]),
        ("clamp($v, 1.5, 1.75) + clamp($v, [2, 0, 0], [3, 1, 3])", &[3.5, 2.75, 3.75]),
        ("lerp($v, [3, 2, 0], 0.5)", &[2.0, 2.0, 1.0]),
        ("[$v == [1, 2, 2], $v != [1, 2, 2], angle([$x, 0, 0], [-1, 1, 0])]", &[1.0, 0.0, 135.0]),
    ]);
}

#[test]
fn rotations_are_right_handed() {
    assert_values(&[
        ("axis_angle([0, 5, 0], 30 * $x)", &[0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2]),
        ("axis_angle(0 * $v, 90) * quat(0, 0, 0, 0)", &[0.0, 0.0, 0.0, 1.0]),
        ("euler(0, 90, 0) * $v", &[2.0, 2.0, -1.0]),
        // The roll gives (-2, 1, 2), the pitch (-2, -2, 1), and then comes the yaw.
        ("euler(90, 90, 90) * $v", &[1.0, -2.0, 2.0]),
        ("euler(0, 90, 0) * euler(30 * $x, 0, 0) * [0, 1, 0]", &[1.0, 0.0, 0.0]),
        ("inverse(euler(0, 90, 0)) * $v", &[-2.0, 2.0, 1.0]),
        ("angles(euler([10 * $x, -140, 75]))", &[30.0, -140.0, 75.0]),
        ("angles(euler(30 * $x, 50, 20))", &[90.0, 30.0, 0.0]),
        ("angles(lerp(euler(0, 170, 0), euler(0, -110, 0), $x / 12))", &[0.0, -170.0, 0.0]),
        ("angle(euler(0, 170, 0), euler(0, -170 + $x, 0))", &[23.0]),
        ("[[$x, 0, 0, 4].x, [0, $x, 0, 4].y + [0, 0, $x, 4].z, [$x, 0, 0, 4].w]", &[0.6, 1.2, 0.8]),
    ]);
}

#[test]
fn directions_are_measured_from_the_character() {
    let facing_x = [0.0, FRAC_1_SQRT_2 as f32, 0.0, FRAC_1_SQRT_2 as f32];
    let value = |text, v: [f32; 3]| Character::new(text).set("rotation", facing_x).set("v", v).advance(0.01);
    assert_all_near(value("local(v)", [2.0, 1.0, 0.0]), &[0.0, 1.0, 2.0], "local");
    // Facing +X with Y up, +Z is to the right.
    assert_near(value("heading(v)", [1.0, 0.0, 1.0])[0], 45.0);
    assert_near(value("heading(v)", [0.0, 5.0, -1.0])[0], -90.0);
    assert_near(value("heading(v)", [0.0, 0.0, 0.0])[0], 0.0);
    assert_near(Character::new("heading(v)").set("v", [0.0, 0.0, -1.0]).run(0.01), 180.0);
}

#[test]
fn what_is_undefined_is_zero_and_overflow_stops() {
    let largest = f64::from(f32::MAX);
    assert_values(&[
        ("[$x / 0, $x % 0, sqrt(-$x)]", &[0.0, 0.0, 0.0]),
        ("[pow(-$x, 0.5), tan(30 * $x), atan2($x - 3, 0)]", &[0.0, 0.0, 0.0]),
        ("[$x * 3e38, -pow($x, 1e9), asin($x)]", &[largest, -largest, 90.0]),
    ]);
    assert_eq!(Character::new("v").set("v", [f32::NAN, f32::INFINITY, 1.0]).advance(0.0), [0.0, f32::MAX, 1.0, 0.0]);
}

#[test]
fn a_parameter_equals_the_literal_it_was_set_to() {
    assert_eq!(Character::new("[x == 0.1, x > 0.1, x <= 0.1]").set("x", [0.1]).advance(0.0), [1.0, 0.0, 1.0, 0.0]);
}
