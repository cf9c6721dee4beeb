//! Two-bone IK by the law of cosines, in the space of the start's parent. Scale within the limb must be uniform.

use super::Inputs;
use super::rig::{Rig, angle_about, arc};
use glam::{DAffine3, DMat3, DQuat, DVec3};
use throng::asset::Skeleton;
use throng::model::{EndRotation, TwoBoneIk};

/// The matrix from the middle joint's axes, without its scale, to the space of the start's parent, and the two bones
/// in those axes.
fn bones(rig: &Rig, [start, middle, end]: [usize; 3]) -> (DAffine3, DVec3, DVec3) {
    let scale = DAffine3::from_scale(rig.local[middle].scale);
    let frame = rig.between(rig.parent(start), Some(middle)) * scale.inverse();
    let upper = -frame.inverse().transform_point3(rig.local[start].translation);
    (frame, upper, (scale * rig.between(Some(middle), Some(end))).translation)
}

fn natural_hinge(rest: &Rig, joints: [usize; 3]) -> Option<DVec3> {
    let (_, upper, lower) = bones(rest, joints);
    Some(upper.normalize().cross(lower.normalize())).filter(|normal| normal.length() > 0.2)
}

/// The axis that the rest pose bends about, if it does so clearly.
pub fn rest_hinge(skeleton: &Skeleton, joints: [usize; 3]) -> Option<DVec3> {
    natural_hinge(&Rig::at_rest(skeleton), joints)
}

pub fn solve(settings: &TwoBoneIk, rig: &mut Rig, inputs: &Inputs, weight: f64) {
    let joints @ [start, middle, end] = [&settings.start, &settings.middle, &settings.end].map(|name| rig.find(name));
    let hinge = inputs.vector(&settings.hinge).or_else(|| natural_hinge(&rig.rest(), joints)).unwrap().normalize();
    let (space, pole_space) = (rig.space(&settings.space, end), rig.space(&settings.pole_space, middle));

    // From the start, as all vectors below are.
    let from_start = |point: DVec3| rig.above(start).inverse().transform_vector3(point - rig.place(start));
    let goal = from_start(match inputs.vector(&settings.target) {
        Some(target) => space.transform_point3(target),
        None => rig.place(end) + space.transform_vector3(inputs.vector(&settings.offset).unwrap()),
    });
    let direction = inputs.vector(&settings.pole).map(|pole| rig.place(start) + pole_space.transform_vector3(pole));
    let pole = direction.or(inputs.vector(&settings.pole_target).map(|at| pole_space.transform_point3(at)));

    let mut unbent = rig.clone();
    if settings.align {
        unbent.local[middle].rotation = rig.rest().local[middle].rotation;
    }
    // Along the hinge the limb's extent is fixed. Across it, the bones and the reach form a triangle.
    let (frame, upper, lower) = bones(&unbent, joints);
    let (along, [a, b]) = ((upper + lower).dot(hinge), [upper, lower].map(|bone| bone.reject_from(hinge).length()));
    let distance = frame.inverse().transform_vector3(goal).length();
    let distance = softened(distance, along.hypot(a + b), inputs.weight(&settings.soften));
    let bend = ((distance * distance - along * along - a * a - b * b) / (2.0 * a * b)).clamp(-1.0, 1.0).acos();
    let bending = DQuat::from_axis_angle(hinge, bend - angle_about(hinge, upper, lower));

    let (span, aim) = (upper + bending * lower, goal.normalize());
    let swing = arc(frame.transform_vector3(span), aim);
    let facing = swing * frame.transform_vector3(span.cross(hinge));
    let twist = pole.map_or(0.0, |pole| angle_about(aim, facing, from_start(pole)));
    let swing = DQuat::from_axis_angle(aim, twist + inputs.or(&settings.twist, 0.0).to_radians()) * swing;

    let held = match (settings.end_rotation, inputs.rotation(&settings.rotation)) {
        (Some(EndRotation::Model), _) => Some((rig.orientation(end), 1.0)),
        (Some(EndRotation::Target), given) | (_, given @ Some(_)) => {
            Some((rig.axes_for(&settings.space, end) * DMat3::from_quat(given.unwrap_or_default()), weight))
        }
        _ => None,
    };
    rig.blend(start, swing * rig.local[start].rotation, weight);
    rig.blend(middle, unbent.local[middle].rotation * bending, weight);
    if let Some((orientation, weight)) = held {
        rig.blend(end, rig.rotation_for(end, orientation), weight);
    }
}

fn softened(length: f64, longest: f64, share: f64) -> f64 {
    let (beyond, slack) = (length - longest * share, longest * (1.0 - share));
    if beyond > 0.0 && slack > 0.0 { longest - slack * (1.0 + beyond / (4.0 * slack)).powi(-4) } else { length }
}
