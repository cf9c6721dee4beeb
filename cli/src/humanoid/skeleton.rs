//! The joints, at rest in a T with no joint turned. Lengths are metres, and the left side is +X.

use glam::DVec3;
use throng::asset::{Joint, Skeleton};
use throng::{Result, Transform};

pub const THIGH: f64 = 0.43;
pub const SHIN: f64 = 0.42;
/// The ankle's height over a flat sole.
pub const ANKLE: f64 = 0.08;
/// From the ankle of a flat foot to its ball, and to where its heel meets the ground.
pub const BALL: DVec3 = DVec3::new(0.0, -0.06, 0.14);
pub const HEEL: DVec3 = DVec3::new(0.0, -ANKLE, -0.05);
pub const TOES: f64 = 0.06;
/// From the hips to the left thigh.
pub const SOCKET: DVec3 = DVec3::new(0.09, -0.05, 0.0);
/// The hips' height with straight legs.
pub const HIPS: f64 = ANKLE + SHIN + THIGH - SOCKET.y;

/// Joints that each hang from the one before, by name and offset.
type Chain<const N: usize> = [(&'static str, DVec3); N];

pub const TRUNK: Chain<7> = [
    ("root", DVec3::ZERO),
    ("hips", DVec3::new(0.0, HIPS, 0.0)),
    ("spine", DVec3::new(0.0, 0.12, 0.0)),
    ("chest", DVec3::new(0.0, 0.18, 0.0)),
    ("neck", DVec3::new(0.0, 0.2, -0.01)),
    ("head", DVec3::new(0.0, 0.08, 0.02)),
    ("head_tip", DVec3::new(0.0, 0.2, 0.0)),
];

pub const ARM: Chain<5> = [
    ("shoulder", DVec3::new(0.04, 0.15, 0.0)),
    ("upper_arm", DVec3::new(0.15, -0.01, 0.0)),
    ("forearm", DVec3::new(0.29, 0.0, 0.0)),
    ("hand", DVec3::new(0.25, 0.0, 0.0)),
    ("hand_tip", DVec3::new(0.12, 0.0, 0.0)),
];

pub const LEG: Chain<5> = [
    ("thigh", SOCKET),
    ("shin", DVec3::new(0.0, -THIGH, 0.0)),
    ("foot", DVec3::new(0.0, -SHIN, 0.0)),
    ("toes", BALL),
    ("toes_tip", DVec3::new(0.0, 0.0, TOES)),
];

/// The sign of X on the left and on the right.
pub const SIDES: [f64; 2] = [1.0, -1.0];

/// The trunk, the left arm and leg, and the right arm and leg.
pub fn skeleton() -> Result<Skeleton> {
    let mut joints: Vec<Joint> = Vec::new();
    let mut add = |chain: &[(&str, DVec3)], mut parent: Option<usize>, suffix: &str, side: f64| {
        for &(name, offset) in chain {
            joints.push(Joint::new(format!("{name}{suffix}"), parent, rest(offset, side)));
            parent = Some(joints.len() - 1);
        }
    };
    let in_trunk = |wanted| TRUNK.iter().position(|&(name, _)| name == wanted);
    add(&TRUNK, None, "", 1.0);
    for (suffix, side) in ["_left", "_right"].into_iter().zip(SIDES) {
        add(&ARM, in_trunk("chest"), suffix, side);
        add(&LEG, in_trunk("hips"), suffix, side);
    }
    Skeleton::new(joints)
}

/// The rest transform of a joint whose offset on the left is given.
pub fn rest(offset: DVec3, side: f64) -> Transform {
    Transform::from_translation(offset.with_x(offset.x * side).as_vec3().to_array())
}

/// The body around the bone that leads to a joint: from and to what share of the bone, and its radius at each end.
pub fn flesh(joint: &str) -> Option<([f32; 2], [f32; 2])> {
    Some(match joint.trim_end_matches("_left").trim_end_matches("_right") {
        "spine" => ([0.0, 0.9], [0.118, 0.102]),
        "chest" => ([0.0, 1.0], [0.092, 0.119]),
        "neck" => ([0.0, 0.3], [0.126, 0.127]),
        "head" => ([-0.3, 1.0], [0.046, 0.042]),
        "head_tip" => ([0.25, 0.5], [0.08, 0.097]),
        "shoulder" => ([0.3, 0.8], [0.09, 0.06]),
        "upper_arm" => ([0.0, 0.95], [0.065, 0.058]),
        "forearm" => ([0.0, 1.0], [0.054, 0.04]),
        "hand" => ([0.05, 1.0], [0.042, 0.027]),
        "hand_tip" => ([0.3, 0.75], [0.034, 0.028]),
        "thigh" => ([0.3, 0.85], [0.095, 0.088]),
        "shin" => ([0.05, 1.0], [0.086, 0.056]),
        "foot" => ([0.08, 1.0], [0.06, 0.035]),
        "toes" => ([0.1, 0.85], [0.048, 0.034]),
        "toes_tip" => ([-0.2, 0.6], [0.03, 0.024]),
        _ => return None,
    })
}
