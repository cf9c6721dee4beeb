//! Splines, by de Casteljau's construction, in the space above the chain.

use super::Run;
use super::rig::{Rig, arc};
use glam::{DMat3, DQuat, DVec3};
use throng::model::{Spline, SplineRotation};

pub fn solve(settings: &Spline, rig: &mut Rig, run: &Run) {
    let (joints, animated, rest) = (rig.chain(&settings.start, &settings.end), rig.clone(), rig.rest());
    let (top, last) = (rig.parent(joints[0]), joints.len() - 1);
    let place = |rig: &Rig, rank: usize| rig.between(top, Some(joints[rank])).translation;
    let orientation = |rig: &Rig, rank: usize| rig.axes(top).transpose() * rig.orientation(joints[rank]);
    let bones: Vec<_> = (0..last).map(|rank| place(&rest, rank + 1) - place(&rest, rank)).collect();
    let length = |count: usize| bones[..count].iter().map(|bone| bone.length()).sum::<f64>();

    let from_rest = |rank| DQuat::from_mat3(&(orientation(&animated, rank) * orientation(&rest, rank).transpose()));
    let direction = |rank: usize| {
        let given = run.inputs.vector(&settings.axis).map(|axis| rest.between(top, Some(joints[rank])).matrix3 * axis);
        from_rest(rank) * given.unwrap_or(bones[rank.min(last - 1)]).normalize()
    };
    let (start, end) = (place(&animated, 0), place(&animated, last));
    let handle = |rank, tension| direction(rank) * run.inputs.or(tension, 1.0) * start.distance(end) / 3.0;
    let corners = [start, start + handle(0, &settings.start_tension), end - handle(last, &settings.end_tension), end];

    for (rank, &joint) in joints.iter().enumerate().skip(1) {
        let (share, mut points) = (length(rank) / length(last), corners.to_vec());
        let between = |pair: &[DVec3]| pair[0].lerp(pair[1], share);
        while points.len() > 2 {
            points = points.windows(2).map(between).collect();
        }
        let wanted = place(&animated, rank).lerp(between(&points), run.weight);
        rig.local[joint].translation = rig.between(top, Some(joints[rank - 1])).inverse().transform_point3(wanted);
        let turn = match settings.rotation {
            SplineRotation::Keep => continue,
            _ if rank == last => DQuat::IDENTITY,
            SplineRotation::Along => arc(direction(rank), points[1] - points[0]),
            _ => from_rest(0).lerp(from_rest(last), share) * from_rest(rank).inverse(),
        };
        let turned = DMat3::from_quat(DQuat::IDENTITY.lerp(turn, run.weight)) * orientation(&animated, rank);
        rig.local[joint].rotation = rig.rotation_for(joint, rig.axes(top) * turned);
    }
}
