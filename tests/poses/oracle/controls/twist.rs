//! Twist, as what is left of a turn when its swing is undone.

use super::Run;
use super::rig::{Rig, angle_about, arc, radians};
use glam::{DQuat, DVec3};
use throng::model::Twist;

pub fn solve(settings: &Twist, rig: &mut Rig, run: &Run) {
    let (inputs, rest, source) = (run.inputs, rig.rest(), rig.find(&settings.source));
    // An axis of the model at rest, in the space of a joint's parent. A mirror reverses the sense of a turn.
    let above = |joint: usize, axis: DVec3| {
        let matrix = rest.above(joint).matrix3;
        (matrix.inverse() * axis * matrix.determinant()).normalize()
    };
    for name in &settings.joint.0 {
        let joint = rig.find(name);
        let measured = inputs.vector(&settings.source_axis).unwrap_or_else(|| bone(&rest, joint, source));
        let (axis, departure) =
            (above(source, measured), rig.local[source].rotation * rest.local[source].rotation.inverse());
        let angle = match inputs.vector(&settings.ignore_axis).map(|axle| above(source, axle)) {
            Some(axle) => angle_about(axis, axle, departure * axle),
            None => radians(arc(departure * axis, axis) * departure).dot(axis),
        };
        let own =
            rest.local[joint].rotation.inverse() * above(joint, inputs.vector(&settings.axis).unwrap_or(measured));
        let before = rig.clone();
        rig.local[joint].rotation *= DQuat::from_axis_angle(own, angle * inputs.or(&settings.factor, 0.5) * run.weight);
        if let Some(child) = before.lineage(Some(source)).find(|&child| before.parent(child) == Some(joint)) {
            rig.local[child].rotation = rig.rotation_for(child, before.orientation(child));
            rig.shift(child, before.place(child) - rig.place(child));
        }
    }
}

/// The source's longest bone if the joint hangs from it or it is a root, and otherwise the one that ends at it.
fn bone(rest: &Rig, joint: usize, source: usize) -> DVec3 {
    let hangs = rest.lineage(rest.parent(joint)).any(|above| above == source);
    let children = (0..rest.local.len()).filter(|&child| rest.parent(child) == Some(source));
    let below = children.map(|child| rest.place(child) - rest.place(source));
    let ending = rest.parent(source).filter(|_| !hangs).map(|parent| rest.place(source) - rest.place(parent));
    ending.or(below.max_by(|a, b| a.length().total_cmp(&b.length()))).unwrap_or(DVec3::Y)
}
