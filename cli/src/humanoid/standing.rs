//! Standing still, and waving.

use super::posture::{Arm, Foot, Posture, sine, turn};
use super::skeleton::{HIPS, SIDES};
use glam::DVec3;

/// Two breaths, while the weight goes from one foot to the other and the head looks about.
pub fn idle(phase: f64) -> Posture {
    let (on_left, breath) = (sine(phase), sine(2.0 * phase));
    let arm = |side: f64| Arm {
        shrug: breath,
        forward: 1.5 * side * on_left - 3.0,
        outward: 7.0,
        twist: -15.0,
        elbow: 15.0 + 2.0 * breath,
        wrist: 8.0,
    };
    let foot =
        |side: f64| Foot { place: DVec3::new(0.12 * side, 0.0, 0.02 * side - 0.03), pitch: 0.0, heading: 9.0 * side };
    Posture {
        travel: 0.0,
        hips: DVec3::new(0.025 * on_left, HIPS - 0.01, 0.0),
        pelvis: turn(2.0 * on_left, 0.0, 1.5 * on_left),
        chest: turn(0.0, 1.0 - breath, -1.5 * on_left),
        head: turn(14.0 * sine(phase + 0.15), 2.0 + breath, 0.0),
        arms: SIDES.map(arm),
        feet: SIDES.map(foot),
    }
}

/// Two waves of the right hand, which trails the forearm.
pub fn wave(phase: f64) -> Posture {
    let (sweep, trailing) = (sine(2.0 * phase), sine(2.0 * phase - 0.15));
    let mut posture = idle(0.0);
    posture.arms[1] = Arm {
        shrug: 12.0,
        forward: -12.0,
        outward: 104.0 + 5.0 * sweep,
        twist: 68.0,
        elbow: 56.0 + 22.0 * sweep,
        wrist: 14.0 * trailing,
    };
    posture
}
