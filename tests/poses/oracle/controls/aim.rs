//! Aiming, with limits as angles.

use super::rig::{Rig, angle_about, arc, capped};
use super::{Inputs, Run, aim_lag};
use glam::{DMat3, DQuat, DVec3};
use std::f64::consts::FRAC_PI_2;
use throng::model::{Aim, Input};

/// Radians from the axes that the joint has at rest, in the space above its chain.
pub struct Limits {
    pub forward: DVec3,
    up: DVec3,
    right: DVec3,
    cone: f64,
    /// Of yaw, pitch and roll.
    ranges: [[f64; 2]; 3],
}

impl Limits {
    fn new(settings: &Aim, inputs: &Inputs, forward: DVec3, up: DVec3, is_mirrored: bool) -> Self {
        let range = |input: &Option<Input>, is_sided: bool| {
            let [low, high] = inputs.range(input).unwrap_or([-180.0, 180.0]);
            if is_sided && is_mirrored { [-high, -low] } else { [low, high] }.map(f64::to_radians)
        };
        let ranges = [
            range(&settings.yaw_limits, true),
            range(&settings.pitch_limits, false),
            range(&settings.roll_limits, true),
        ];
        let (forward, right) = (forward.normalize(), forward.cross(up).normalize());
        let cone = inputs.or(&settings.max_angle, 180.0).to_radians();
        Self { forward, up: right.cross(forward), right, cone, ranges }
    }

    pub fn confine(&self, direction: DVec3) -> DVec3 {
        let ([yaws, pitches, _], direction) =
            (self.ranges, capped(arc(self.forward, direction), self.cone) * self.forward);
        let pitch = direction.dot(self.up).asin().clamp(pitches[0], pitches[1]);
        let widest = if self.cone > FRAC_PI_2 { (self.cone.cos() / pitch.cos()).max(-1.0).acos() } else { FRAC_PI_2 };
        let yaw = direction.dot(self.right).atan2(direction.dot(self.forward)).clamp(yaws[0], yaws[1]);
        let yaw = yaw.clamp(-widest, widest);
        (self.forward * yaw.cos() + self.right * yaw.sin()) * pitch.cos() + self.up * pitch.sin()
    }

    fn correction(&self, forward: DVec3, up: DVec3) -> DQuat {
        let (allowed, [low, high]) = (self.confine(forward), self.ranges[2]);
        let swing = arc(forward, allowed);
        let roll = angle_about(allowed, self.up, swing * up);
        DQuat::from_axis_angle(allowed, roll.clamp(low, high) - roll) * swing
    }
}

pub fn solve(settings: &Aim, rig: &mut Rig, run: &mut Run) {
    for name in &settings.joint.0 {
        aim(settings, rig.find(name), rig, run);
    }
}

/// The forward and up axes, in the joint's space. `rest` takes that to the model's.
fn axes(settings: &Aim, inputs: &Inputs, rest: DMat3) -> [DVec3; 2] {
    let forward = inputs.vector(&settings.forward).map_or(DVec3::Z, |axis| rest * axis);
    let up = inputs.vector(&settings.up).map_or(DVec3::Y, |axis| rest * axis).reject_from(forward);
    [forward, up].map(|axis| rest.inverse() * axis)
}

fn aim(settings: &Aim, joint: usize, rig: &mut Rig, run: &mut Run) {
    let (inputs, rest) = (run.inputs, rig.rest());
    let chain: Vec<usize> = rig.lineage(Some(joint)).take(settings.chain.unwrap_or(1)).collect();
    let top = chain[chain.len() - 1];
    let ([forward, up], base) = (axes(settings, inputs, rest.model(joint).matrix3), rig.above(top));
    let to_base = rest.between(rig.parent(top), Some(joint)).matrix3;
    let is_mirrored = rest.above(top).matrix3.determinant() < 0.0;
    let limits = Limits::new(settings, inputs, to_base * forward, to_base * up, is_mirrored);

    // A direction is a target that is very far away.
    let space = rig.space(&settings.space, joint);
    let goal = match inputs.vector(&settings.target) {
        Some(target) => aim_lag::sprung(settings, joint, space.transform_point3(target), rig, run),
        None => space.transform_vector3(inputs.vector(&settings.direction).unwrap()) * 1e12,
    };
    let offset = inputs.vector(&settings.offset).unwrap_or_default();
    let eye = rig.between(rig.parent(top), Some(joint)).transform_point3(offset.reject_from(forward));
    let toward = base.inverse().transform_point3(goal) - eye;
    let (direction, level) = aim_lag::follow(settings, joint, &limits, base.matrix3, toward.normalize(), run);
    let goal = base.transform_point3(eye + direction * toward.length());

    let is_upright = settings.upright.unwrap_or(settings.up.is_some() || settings.up_space.is_some());
    let (sky, mut solved) = (rig.space(&settings.up_space, joint).transform_vector3(DVec3::Y), rig.clone());
    for (rank, &link) in chain.iter().enumerate() {
        // In the space of the link's parent, from the link.
        let (own, into) = (solved.between(rig.parent(link), Some(joint)), rig.above(link).inverse());
        let pivot = rig.local[link].translation;
        let (from, to) = (own.transform_point3(offset) - pivot, into.transform_point3(goal) - pivot);
        let [along, up] = [forward, up].map(|axis| own.transform_vector3(axis).normalize());
        let ahead = (from.dot(along).powi(2) + to.length_squared() - from.length_squared()).max(0.0).sqrt();
        let mut turn = arc(from + along * (ahead - from.dot(along)), to);
        if is_upright {
            turn = levelling(to.normalize(), turn * up.cross(along), into.transform_vector3(sky)) * turn;
        }
        if link == top {
            solved.turn(link, limits.correction(turn * along, turn * up) * turn);
        } else {
            let share = inputs.each(&settings.share, rank).unwrap_or(1.0 / (chain.len() - rank) as f64);
            solved.turn(link, DQuat::IDENTITY.lerp(turn, share));
        }
    }
    chain.iter().for_each(|&link| rig.blend(link, solved.local[link].rotation, run.weight * level));
}

/// The turn about `axis` that leaves `left` at right angles to `sky`, or comes nearest.
fn levelling(axis: DVec3, left: DVec3, sky: DVec3) -> DQuat {
    let swept = left.reject_from(axis).length() * sky.reject_from(axis).length();
    let lean = (-left.dot(axis) * sky.dot(axis) / swept).clamp(-1.0, 1.0).asin();
    DQuat::from_axis_angle(axis, angle_about(axis, left, sky.cross(axis)) + lean)
}
