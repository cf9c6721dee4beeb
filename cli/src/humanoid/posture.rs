//! A pose as an animator would describe it, and the joints' transforms for it. Angles are degrees.

use super::skeleton::{ANKLE, ARM, BALL, HEEL, LEG, SHIN, SIDES, SOCKET, THIGH, TOES, TRUNK, rest};
use glam::{DMat3, DQuat, DVec3};
use std::f64::consts::TAU;
use throng::Transform;

pub struct Posture {
    /// Metres that the root has gone forward. The places below are measured from it.
    pub travel: f64,
    pub hips: DVec3,
    /// How these are turned in model space.
    pub pelvis: DQuat,
    pub chest: DQuat,
    pub head: DQuat,
    /// Left, then right.
    pub arms: [Arm; 2],
    pub feet: [Foot; 2],
}

/// At all zeros an arm hangs straight down.
#[derive(Clone, Copy, Default)]
pub struct Arm {
    pub shrug: f64,
    pub forward: f64,
    pub outward: f64,
    /// About the upper arm, which at 90 makes the elbow bend outward.
    pub twist: f64,
    pub elbow: f64,
    pub wrist: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Foot {
    /// The point of the ground under the ankle if the foot were flat, raised by as much as the foot is.
    pub place: DVec3,
    /// Over 0 it stands on its ball, and under 0 on its heel.
    pub pitch: f64,
    /// Toward the left.
    pub heading: f64,
}

/// One turn of a sine as `phase` goes from 0 to 1.
pub fn sine(phase: f64) -> f64 {
    libm::sin(TAU * phase)
}

pub fn cosine(phase: f64) -> f64 {
    libm::cos(TAU * phase)
}

/// Leaning to the right by `roll`, then forward by `pitch`, then turning to the left by `yaw`.
pub fn turn(yaw: f64, pitch: f64, roll: f64) -> DQuat {
    about(DVec3::Y, yaw) * about(DVec3::X, pitch) * about(DVec3::Z, roll)
}

fn about(axis: DVec3, degrees: f64) -> DQuat {
    let (sin, cos) = libm::sincos(degrees.to_radians() / 2.0);
    DQuat::from_vec4((axis * sin).extend(cos))
}

impl Posture {
    /// The local transforms, in the skeleton's order.
    pub fn solve(&self) -> Vec<Transform> {
        let halfway = |a: DQuat, b: DQuat| (a + b).normalize();
        let (spine, neck) = (halfway(self.pelvis, self.chest), halfway(self.chest, self.head));
        let trunk = [DQuat::IDENTITY, self.pelvis, spine, self.chest, neck, self.head];

        let mut pose = Vec::new();
        let mut add = |chain: &[(&str, DVec3)], side: f64, turns: &[DQuat]| {
            for (index, &(_, offset)) in chain.iter().enumerate() {
                let rotation = turns.get(index).unwrap_or(&DQuat::IDENTITY).as_quat().to_array();
                pose.push(Transform { rotation, ..rest(offset, side) });
            }
        };
        add(&TRUNK, 1.0, &to_local(DQuat::IDENTITY, trunk));
        for ((side, arm), foot) in SIDES.into_iter().zip(self.arms).zip(self.feet) {
            add(&ARM, side, &arm.local_turns(side));
            let socket = self.hips + self.pelvis * SOCKET.with_x(SOCKET.x * side);
            add(&LEG, side, &to_local(self.pelvis, foot.model_turns(socket)));
        }
        pose[0].translation = [0.0, 0.0, self.travel as f32];
        pose[1].translation = self.hips.as_vec3().to_array();
        pose
    }
}

/// From a chain's turns in model space to each one's in its parent's.
fn to_local<const N: usize>(mut parent: DQuat, turns: [DQuat; N]) -> [DQuat; N] {
    turns.map(|turn| std::mem::replace(&mut parent, turn).conjugate() * turn)
}

impl Arm {
    /// Of the shoulder, upper arm, forearm and hand.
    fn local_turns(self, side: f64) -> [DQuat; 4] {
        let lowered = about(DVec3::Z, side * (self.outward - 90.0));
        let upper = about(DVec3::X, -self.forward) * lowered * about(DVec3::X, -self.twist);
        let bend = |degrees: f64| about(DVec3::Y, -side * degrees);
        [about(DVec3::Z, side * self.shrug), upper, bend(self.elbow), bend(self.wrist)]
    }
}

impl Foot {
    /// Of the thigh, shin, foot and toes, for a thigh that starts at `socket`.
    fn model_turns(self, socket: DVec3) -> [DQuat; 4] {
        let (flat, foot) = (turn(self.heading, 0.0, 0.0), turn(self.heading, self.pitch, 0.0));
        let pivot = if self.pitch > 0.0 { BALL } else { HEEL };
        let ankle = self.place + DVec3::Y * ANKLE + flat * pivot - foot * pivot;
        // The toes follow the foot down, through half of the room that the ground leaves them.
        let droop = libm::asin((0.5 * self.place.y / TOES).clamp(0.0, 1.0)).to_degrees();
        let toes = turn(self.heading, self.pitch.min(droop), 0.0);

        // The knee is where spheres around the socket and the ankle meet, on the side that the foot points to.
        let (down, reach) = ((ankle - socket).normalize(), ankle.distance(socket).min(0.999 * (THIGH + SHIN)));
        let hinge = (flat * DVec3::Z).cross(down).normalize();
        let along = (reach * reach + THIGH * THIGH - SHIN * SHIN) / (2.0 * reach);
        let knee = down * along + down.cross(hinge) * (THIGH * THIGH - along * along).sqrt();
        let bone = |direction: DVec3| {
            let up = -direction.normalize();
            DQuat::from_mat3(&DMat3::from_cols(hinge, up, hinge.cross(up)))
        };
        [bone(knee), bone(down * reach - knee), foot, toes]
    }
}
