use crate::common::*;
use crate::support::*;
use glam::{DVec3, Vec3};
use proptest::prelude::*;

const BONE: f32 = 0.3;
const SPRING: &str = "stiffness = 100, damping = 4, gravity = [0, -9.81, 0]";

fn text(bones: usize, settings: &str) -> String {
    format!("output = 'pose'\ncontrols = [{{ type = 'trail', start = 'j0', end = 'j{bones}', {settings} }}]")
}

/// A chain that hangs from the origin.
fn hanging(bones: usize, settings: &str) -> Actor {
    let mut actor = actor(&rope(bones, [0.0, -BONE, 0.0], &[]), &text(bones, settings));
    actor.step(0.0);
    actor
}

/// Moves at 1 m/s for a second and stops. Gives each joint's offset from the head at 0.5, 1 and 1.5 s.
fn dragged(bones: usize, settings: &str, rate: usize) -> Vec<Vec<Vec3>> {
    let (mut actor, mut found) = (hanging(bones, settings), Vec::new());
    for frame in 1..=rate * 3 / 2 {
        actor.set("position", vector(Vec3::X * (frame as f32 / rate as f32).min(1.0))).step(1.0 / rate as f32);
        found.extend((frame % (rate / 2) == 0).then(|| (0..=bones).map(|joint| actor.position(joint)).collect()));
    }
    found
}

#[test]
fn wind_or_speed_makes_a_link_lag_by_its_speed_over_relax() {
    let mut blown = hanging(3, "relax = 10, wind = [-1, 0, 0], max_stretch = 1");
    blown.steps(120, 1.0 / 60.0);
    assert_at(blown.position(1), [-0.1, -BONE, 0.0]);
    assert!(dragged(3, "relax = 10, max_stretch = 1", 60)[1][1].distance(blown.position(1)) < 1e-3);

    let mut rigid = hanging(3, "relax = 10, wind = [-1, 0, 0]");
    rigid.steps(120, 1.0 / 60.0);
    assert_at(rigid.position(1), Vec3::new(-0.1, -BONE, 0.0).normalize() * BONE);
}

#[test]
fn bones_stretch_no_further_than_their_limit() {
    let mut actor = hanging(3, "wind = [3, -10, 0], max_stretch = 0.05");
    for _ in 0..60 {
        actor.step(1.0 / 60.0);
        assert!((0..3).all(|joint| actor.position(joint).distance(actor.position(joint + 1)) < BONE + 0.0501));
    }
    assert_near(actor.position(1).length(), BONE + 0.05);
}

#[test]
fn wind_can_turn_with_the_actor() {
    for (space, direction) in [("world", Vec3::Z), ("actor", Vec3::X)] {
        let mut actor = hanging(1, &format!("wind = [1, 0, 0], space = '{space}', max_stretch = 1"));
        actor.set("rotation", quat(y_turn(90.0))).steps(120, 1.0 / 60.0);
        assert_at(actor.position(1), direction * 0.1 - Vec3::Y * BONE);
    }
}

#[test]
fn by_default_wind_is_the_worlds_and_a_spring_has_a_damping_of_10_and_no_gravity() {
    // It comes to rest at the wind times the damping over the stiffness.
    let mut actor = hanging(1, "stiffness = 50, wind = [1, 0, 0], max_stretch = 1");
    actor.set("rotation", quat(y_turn(90.0))).steps(240, 1.0 / 60.0);
    assert_at(actor.position(1), [0.0, -BONE, 0.2]);
}

#[test]
fn by_default_a_move_of_over_three_metres_is_a_teleport() {
    for (settings, metres, lags) in [("", 2.99, true), ("", 3.01, false), (", teleport = 4", 3.01, true)] {
        let mut actor = hanging(1, &format!("relax = 10{settings}"));
        let x = actor.set("position", vector(Vec3::X * metres)).step(0.01).position(1).x;
        assert!(if lags { x < -BONE / 2.0 } else { x.abs() < 1e-4 }, "{x} after {metres}");
    }
}

#[test]
fn a_tweened_wind_changes_the_lags_sign_once_in_two_seconds() {
    let text = text(2, "wind = [0, 'tween(if(up, 1, -1), 2)', 0]") + "\nparameters.up = false";
    let mut actor = actor(&rope(2, [BONE, 0.0, 0.0], &[]), &text);
    actor.steps(30, 1.0 / 60.0);
    for up in [true, false, true] {
        actor.set("up", up);
        let signs: Vec<bool> = (0..120).map(|_| actor.step(1.0 / 60.0).position(1).y > 0.0).collect();
        assert_eq!((signs.windows(2).filter(|pair| pair[0] != pair[1]).count(), signs[119]), (1, up));
    }
}

#[test]
fn chains_move_alike_at_any_frame_rate() {
    for (bones, settings) in [(1, SPRING), (4, SPRING), (4, "relax = 10")] {
        let reference = dragged(bones, settings, 240);
        assert!(reference[1][bones].x < -0.01, "it lags while it is dragged");
        for rate in [30, 60, 144] {
            for (found, expected) in dragged(bones, settings, rate).iter().zip(&reference) {
                let gap = found[bones].distance(expected[bones]);
                assert!(gap < (0.02 * BONE * bones as f32).min(0.01), "{settings} at {rate}: {gap}");
                found.windows(2).for_each(|link| assert_near(link[0].distance(link[1]), BONE));
            }
        }
    }
}

#[test]
fn a_long_step_or_a_teleport_does_not_fling_the_chain() {
    let (mut actor, mut stayed) = (hanging(3, SPRING), hanging(3, SPRING));
    actor.set("position", vector([0.2, 0.0, 0.0])).step(0.05);
    stayed.set("position", vector([0.2, 0.0, 0.0])).step(0.05);
    actor.set("position", vector([5000.0, 0.0, 0.0])).steps(5, 0.02);
    stayed.steps(5, 0.02);
    assert_at(actor.position(3), stayed.position(3));
    assert!(actor.position(3).x.abs() > 0.01);
    assert_at(actor.step(1.0).position(3), [0.0, -3.0 * BONE, 0.0]);
}

#[test]
fn steps_of_no_length_hold_a_swing_and_change_nothing_later() {
    let [mut paused, mut plain] = [hanging(3, SPRING), hanging(3, SPRING)];
    for actor in [&mut paused, &mut plain] {
        actor.set("position", vector([0.2, 0.0, 0.1])).steps(5, 0.02);
    }
    for _ in 0..5 {
        assert_eq!(paused.step(0.0).position(3), plain.position(3));
    }
    for _ in 0..20 {
        assert_eq!(paused.step(0.02).position(3), plain.step(0.02).position(3));
    }
}

#[test]
fn strength_scales_the_turn() {
    // Wind over relax is the bone's length, so the whole turn is 45 degrees.
    for (weight, degrees) in [(0.0, 0.0), (0.5, 22.5), (1.0, 45.0)] {
        let mut actor = hanging(1, &format!("wind = [3, 0, 0], weight = {weight}"));
        actor.steps(120, 1.0 / 60.0);
        assert_turned(actor.rotation(0), z_turn(degrees));
    }
}

#[test]
fn degenerate_chains_and_settings_stay_finite() {
    let extremes = ["stiffness = 1e30, damping = -5", "relax = -1, wind = [1e30, 0, 0]", "wind = [0, 50, 0]"];
    for (bone, settings) in [0.0, -BONE].into_iter().flat_map(|bone| extremes.map(|settings| (bone, settings))) {
        let mut actor = actor(&rope(3, [0.0, bone, 0.0], &[]), &text(3, &format!("{settings}, max_stretch = 0.1")));
        for (frame, dt) in [0.0, 0.01, 1e-8, 0.5, 1e-4, 0.02].into_iter().enumerate() {
            actor.set("position", vector(Vec3::Z * frame as f32)).step(dt);
            assert!(actor.position(3).length() < 3.0 * (BONE + 0.101), "{settings}");
        }
    }
}

#[test]
fn faulty_trails_are_refused() {
    let refused = |text: String| cause(&rope(40, [1.0; 3], &[]), &text);
    assert_eq!(refused(text(0, "relax = 1")), "joint `j0` is not below `j0`");
    assert_eq!(refused(text(40, "relax = 1")), "a trail has 32 bones at most, not 40");
    assert_eq!(refused(text(1, "relax = 1, stiffness = 1")), "a trail has either `relax` or `stiffness`, not both");
    assert_eq!(refused(text(1, "gravity = [0, -1, 0]")), "`gravity` acts on springs, so it needs `stiffness`");
    assert_eq!(refused(text(1, "teleport = 0")), "`teleport` must be above 0");
}

proptest! {
    #![proptest_config(seeded())]

    /// The pendulum's own equation, in steps 50 times shorter.
    #[test]
    fn a_spring_follows_its_equation(
        stiffness in 20.0..200.0_f64,
        damping in 4.0..20.0_f64,
        wind in prop::array::uniform3(-1.0..1.0_f64),
    ) {
        let settings = format!("stiffness = {stiffness}, damping = {damping}, wind = {wind:?}, gravity = [2, -9, 0]");
        let (mut actor, rest, dt) = (hanging(1, &settings), DVec3::NEG_Y * f64::from(BONE), 1.0 / 12_000.0);
        let (mut place, mut velocity) = (rest, DVec3::ZERO);
        for _ in 0..60 {
            for _ in 0..200 {
                let air = (DVec3::from(wind) - velocity) * damping;
                let force = (rest - place) * stiffness + air + DVec3::new(2.0, -9.0, 0.0);
                velocity = (velocity + force * dt).reject_from(place);
                place = (place + velocity * dt).normalize() * rest.length();
            }
            let gap = actor.step(1.0 / 60.0).position(1).distance(place.as_vec3());
            prop_assert!(gap < 0.02 * BONE, "{gap}");
        }
    }
}
