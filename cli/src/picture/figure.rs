//! Any rig as a stick figure: which lines to draw, and which side of the body each is on.

use super::{Bounds, rest_pose};
use crate::names::words;
use glam::Vec3;
use throng::Matrix3x4;
use throng::asset::Asset;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Middle,
    Right,
}

/// The line from a joint's parent to it. A joint without a parent is a dot.
pub struct Bone {
    pub joints: [usize; 2],
    pub ends: [Vec3; 2],
    pub side: Side,
}

/// The bones of the skins, less those that lead from a root on the ground or to one of an animator's handles.
pub fn figure(asset: &Asset, pose: &[Matrix3x4]) -> Vec<Bone> {
    let (skeleton, joints) = (asset.skeleton(), asset.skeleton().joints());
    let mut is_drawn = vec![asset.skins().iter().all(|skin| skin.joints.is_empty()); joints.len()];
    asset.skins().iter().flat_map(|skin| &skin.joints).for_each(|&joint| is_drawn[joint] = true);
    let drawn = || skeleton.depth_first().iter().copied().filter(|&joint| is_drawn[joint]);

    let rest = rest_pose(skeleton);
    let bounds = Bounds::of(drawn().map(|joint| rest[joint]));
    let near = 0.02 * bounds.size().length();
    let is_on_ground = |joint: usize| rest[joint].length() < near && bounds.low.y > -2.0 * near;
    let has_named_sides = drawn().any(|joint| named_side(&joints[joint].name).is_some());

    let (mut sides, mut is_handle) = (vec![Side::Middle; joints.len()], vec![false; joints.len()]);
    let bone = |joint: usize| {
        let parent = skeleton.ancestors(joint).find(|&ancestor| is_drawn[ancestor]).unwrap_or(joint);
        sides[joint] = match rest[joint].x - bounds.centre().x {
            _ if has_named_sides => named_side(&joints[joint].name).unwrap_or(sides[parent]),
            x if x > near => Side::Left,
            x if x < -near => Side::Right,
            _ => sides[parent],
        };
        let is_handle_word = |word: &String| ["ik", "pole", "target", "control", "ctrl"].contains(&word.as_str());
        is_handle[joint] = is_handle[parent] || words(&joints[joint].name).iter().any(is_handle_word);
        let ends = [parent, joint].map(|end| pose[end].translation().into());
        (Bone { joints: [parent, joint], ends, side: sides[joint] }, !is_handle[joint] && !is_on_ground(parent))
    };
    let bones: Vec<(Bone, bool)> = drawn().map(bone).collect();
    // A rig of a few joints, such as a rope's, has no bone to spare.
    let is_small = bones.iter().filter(|(_, is_body)| *is_body).count() < 8;
    bones.into_iter().filter(|&(_, is_body)| is_body || is_small).map(|(bone, _)| bone).collect()
}

fn named_side(name: &str) -> Option<Side> {
    words(name).iter().find_map(|word| match word.as_str() {
        "l" | "left" => Some(Side::Left),
        "r" | "right" => Some(Side::Right),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_are_read_from_the_usual_spellings() {
        for name in ["DEF-thigh.L", "mixamorig:LeftArm", "LHipJoint", "lCollar", "hand_l", "Bip01 L Foot", "ARM_LEFT"] {
            assert!(named_side(name) == Some(Side::Left), "{name}");
        }
        for name in ["Leg", "Root", "LowerBack", "upright", "SKULL"] {
            assert!(named_side(name).is_none(), "{name}");
        }
        assert!(named_side("b_RightLeg01_019") == Some(Side::Right));
    }
}
