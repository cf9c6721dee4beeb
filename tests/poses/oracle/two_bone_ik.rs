//! Two-bone IK by the law of cosines, in the space of the start's parent. Scale within the limb must be uniform.

use super::Joint;
use super::inputs::Inputs;
use glam::{DAffine3, DQuat, DVec3};
use throng::asset::Skeleton;
use throng::model::TwoBoneIk;

struct Limb {
    /// From the space of the start's parent to model space.
    parent: DAffine3,
    /// From the middle joint's axes, without its scale, to the space of the start's parent.
    frame: DAffine3,
    /// The bones, in those axes.
    upper: DVec3,
    lower: DVec3,
}

impl Limb {
    fn new(skeleton: &Skeleton, [start, middle, end]: [usize; 3], local: &dyn Fn(usize) -> Joint) -> Self {
        let parent_of = |joint: usize| skeleton.joints()[joint].parent;
        let between = |top: Option<usize>, bottom: Option<usize>| {
            let path = std::iter::successors(bottom, |&joint| parent_of(joint)).take_while(|&joint| Some(joint) != top);
            path.fold(DAffine3::IDENTITY, |below, joint| local(joint).matrix() * below)
        };
        let scale = DAffine3::from_scale(local(middle).scale.value.truncate());
        let frame = between(parent_of(start), Some(middle)) * scale.inverse();
        Self {
            parent: between(None, parent_of(start)),
            frame,
            upper: -frame.inverse().transform_point3(local(start).translation.value.truncate()),
            lower: (scale * between(Some(middle), Some(end))).translation,
        }
    }
}

/// The axis that the rest pose bends about, if it does so clearly.
pub fn rest_hinge(skeleton: &Skeleton, joints: [usize; 3]) -> Option<DVec3> {
    let Limb { upper, lower, .. } = Limb::new(skeleton, joints, &|joint| Joint::of(skeleton.joints()[joint].rest));
    Some(upper.normalize().cross(lower.normalize())).filter(|normal| normal.length() > 0.2)
}

/// The new rotations of the start and the middle.
pub fn solve(
    settings: &TwoBoneIk,
    skeleton: &Skeleton,
    inputs: &Inputs,
    local: &dyn Fn(usize) -> Joint,
) -> Vec<(usize, DQuat)> {
    let joints = [&settings.start, &settings.middle, &settings.end].map(|name| skeleton.find(name).unwrap());
    let (Limb { parent, frame, upper, lower }, [start, middle, _]) = (Limb::new(skeleton, joints, local), joints);
    let hinge = inputs.vector(&settings.hinge).or_else(|| rest_hinge(skeleton, joints)).unwrap().normalize();

    // From the start, as all vectors below are.
    let goal = match inputs.vector(&settings.target) {
        Some(target) => parent.inverse().transform_point3(target) - local(start).translation.value.truncate(),
        None => {
            let offset = inputs.vector(&settings.offset).unwrap();
            frame.transform_vector3(upper + lower) + parent.inverse().transform_vector3(offset)
        }
    };

    // Along the hinge the limb's extent is fixed. Across it, the bones and the reach form a triangle.
    let distance = frame.inverse().transform_vector3(goal).length();
    let reach_squared = distance.powi(2) - (upper + lower).dot(hinge).powi(2);
    let [a, b] = [upper, lower].map(|bone| bone.reject_from(hinge).length());
    let bend = ((reach_squared - a * a - b * b) / (2.0 * a * b)).clamp(-1.0, 1.0).acos();
    let bending = DQuat::from_axis_angle(hinge, bend - angle_about(hinge, upper, lower));

    let (span, aim) = (upper + bending * lower, goal.normalize());
    let reach = frame.transform_vector3(span);
    let normal = reach.cross(aim).try_normalize().unwrap_or(aim.any_orthonormal_vector());
    let mut swing = DQuat::from_axis_angle(normal, angle_about(normal, reach, aim));
    if let Some(pole) = inputs.vector(&settings.pole) {
        let facing = swing * frame.transform_vector3(span.cross(hinge));
        let twist = angle_about(aim, facing, parent.inverse().transform_vector3(pole));
        swing = DQuat::from_axis_angle(aim, twist) * swing;
    }
    vec![(start, swing * local(start).rotation.quat()), (middle, local(middle).rotation.quat() * bending)]
}

/// The right-handed angle from one vector to another, seen along a unit axis.
fn angle_about(axis: DVec3, from: DVec3, to: DVec3) -> f64 {
    axis.dot(from.cross(to)).atan2(from.reject_from(axis).dot(to))
}
