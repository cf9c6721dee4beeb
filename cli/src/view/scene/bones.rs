//! A skeleton as solid bones, for a rig without meshes and for characters that are far away.

use crate::view::subject::Subject;
use crate::{humanoid, picture};
use serde::Serialize;

/// A cone with round ends.
#[derive(Serialize)]
pub struct Bone {
    /// It lies on the line from the first to the second, and its ends are these shares of the way.
    joints: [usize; 2],
    along: [f32; 2],
    radii: [f32; 2],
}

pub fn of(subject: &Subject) -> Vec<Bone> {
    let (asset, size) = (subject.graph.asset(), subject.size());
    let is_built_in = humanoid::is_rig(asset.skeleton());
    let solid = |bone: picture::Bone| {
        let name = &asset.skeleton().joints()[bone.joints[1]].name;
        let radius = (0.16 * bone.ends[0].distance(bone.ends[1])).clamp(0.005 * size, 0.028 * size);
        let plain = ([0.0, 1.0], [radius, 0.7 * radius]);
        let (along, radii) = is_built_in.then(|| humanoid::flesh(name)).flatten().unwrap_or(plain);
        Bone { joints: bone.joints, along, radii }
    };
    picture::figure(asset, &subject.first_pose).into_iter().map(solid).collect()
}
