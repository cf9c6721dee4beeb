//! The armoured car's skeleton. Y is up and it faces +Z, so its left is +X.

use throng::Transform;
use throng::asset::{Asset, Joint, Skeleton};

/// Each joint's name, its parent's, and its place on that parent.
pub const JOINTS: [(&str, &str, [f32; 3]); 13] = [
    ("chassis", "", [0.0, 0.45, 0.0]),
    ("wheel_front_left", "chassis", [1.1, 0.0, 1.3]),
    ("wheel_front_right", "chassis", [-1.1, 0.0, 1.3]),
    ("wheel_rear_left", "chassis", [1.1, 0.0, -1.3]),
    ("wheel_rear_right", "chassis", [-1.1, 0.0, -1.3]),
    ("hull", "chassis", [0.0, 0.35, 0.0]),
    ("bumper", "hull", [0.0, -0.2, 2.1]),
    ("turret", "hull", [0.0, 0.6, 0.0]),
    ("barrel", "turret", [0.0, 0.0, 0.0]),
    ("muzzle", "barrel", [0.0, 0.0, 2.0]),
    ("aerial_1", "hull", [0.7, 0.35, -1.7]),
    ("aerial_2", "aerial_1", [0.0, 0.6, 0.0]),
    ("aerial_3", "aerial_2", [0.0, 0.6, 0.0]),
];

pub fn vehicle() -> throng::Result<Asset> {
    let joints = JOINTS.map(|(name, parent, place)| {
        Joint::new(name, JOINTS.iter().position(|joint| joint.0 == parent), Transform::from_translation(place))
    });
    Ok(Asset::new(Skeleton::new(joints.into())?))
}
