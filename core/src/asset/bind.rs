//! The pose that a body was modelled in. FBX files often rest in whatever frame was showing when they were saved.

use super::{Asset, rotation_and_scale};
use glam::{DAffine3, DMat3, DQuat, DVec3};

/// Radians by which a joint must rest away from its bind pose for the two poses to differ.
const POSED: f64 = 0.05;
/// The share by which the skeleton's size may differ between the two, for the bind matrices to be believed.
const SAME_SIZE: f64 = 0.1;

/// Each joint's matrix in model space: as the largest skin was bound if that differs from the rest pose, else at rest.
pub fn neutral_pose(asset: &Asset) -> Vec<DAffine3> {
    let skeleton = asset.skeleton();
    let rest = skeleton.rest_model();
    bind_pose(asset, &rest).unwrap_or(rest)
}

fn bind_pose(asset: &Asset, rest: &[DAffine3]) -> Option<Vec<DAffine3>> {
    let (skeleton, skin) = (asset.skeleton(), asset.skins().iter().max_by_key(|skin| skin.joints.len())?);
    let mut inverse_binds = vec![None; rest.len()];
    for (&joint, matrix) in skin.joints.iter().zip(&skin.inverse_binds) {
        inverse_binds[joint] = Some(matrix.to_affine());
    }
    // Where the mesh lies according to each joint. They agree if the rest pose is the bind pose.
    let placings = skeleton.depth_first().iter().filter_map(|&joint| Some(rest[joint] * inverse_binds[joint]?));
    let placings: Vec<_> = placings.map(|placing| rotation_and_scale(placing.matrix3)).collect();
    let &(first, scale) = placings.first()?;
    placings.iter().find(|(turn, _)| turn.angle_between(first) > POSED)?;

    // A mesh's axes lie along the model's, so the rest of a turn belongs to the pose. The first joint may be a handle
    // that the pose turns far, so the axes that most joints agree on are taken.
    let nearest_axis = |direction: DVec3| {
        let axis = DVec3::AXES[direction.abs().max_position()];
        axis * axis.dot(direction).signum()
    };
    let squared = |turn: DQuat| [DVec3::X, DVec3::Y].map(|axis| nearest_axis(turn * axis));
    let agreeing = |axes: &[DVec3; 2]| placings.iter().filter(|(turn, _)| squared(*turn) == *axes).count();
    let [x, y] = placings.iter().rev().map(|&(turn, _)| squared(turn)).max_by_key(agreeing)?;
    let mesh = DAffine3::from_mat3(DMat3::from_cols(x, y, x.cross(y)) * DMat3::from_diagonal(scale));

    let (mut pose, mut sizes) = (rest.to_vec(), [0.0; 2]);
    for &joint in skeleton.depth_first() {
        let parent = skeleton.joints()[joint].parent;
        let carried = parent.map_or(rest[joint], |parent| pose[parent] * skeleton.joints()[joint].rest.to_affine());
        pose[joint] = inverse_binds[joint].map_or(carried, |inverse_bind| mesh * inverse_bind.inverse());
        if let Some(parent) = parent.filter(|&parent| inverse_binds[parent].is_some()) {
            for (size, pose) in sizes.iter_mut().zip([rest, &pose]) {
                *size += pose[joint].translation.distance(pose[parent].translation);
            }
        }
    }
    let is_sound = (sizes[0] - sizes[1]).abs() < SAME_SIZE * sizes[0] && pose.iter().all(DAffine3::is_finite);
    is_sound.then_some(pose)
}
