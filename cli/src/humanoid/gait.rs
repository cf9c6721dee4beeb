//! Walking and running. A cycle starts as the left heel lands. Lengths are metres, and angles degrees.

use super::posture::{Arm, Foot, Posture, cosine, sine, turn};
use super::skeleton::SIDES;
use glam::DVec3;

pub struct Gait {
    pub seconds: f64,
    pub speed: f64,
    /// The part of the cycle for which a foot is down.
    stance: f64,
    /// How far ahead of the root a foot lands, how far to its side, and how high it is lifted.
    reach: f64,
    track: f64,
    lift: f64,
    /// A foot's pitch as it lands and as it leaves.
    strike: f64,
    push: f64,
    /// The hips' mean height, how far they rise and fall, and the phase at which they are lowest.
    height: f64,
    bob: f64,
    lowest: f64,
    sway: f64,
    lean: f64,
    /// How far the chest turns against the pelvis.
    twist: f64,
    swing: f64,
    elbow: f64,
}

pub const WALK: Gait = Gait {
    seconds: 1.05,
    speed: 1.3,
    stance: 0.6,
    reach: 0.31,
    track: 0.07,
    lift: 0.05,
    strike: -18.0,
    push: 55.0,
    height: 0.95,
    bob: 0.022,
    lowest: 0.02,
    sway: 0.02,
    lean: 3.0,
    twist: 6.0,
    swing: 22.0,
    elbow: 22.0,
};

pub const RUN: Gait = Gait {
    seconds: 0.7,
    speed: 3.8,
    stance: 0.3,
    reach: 0.27,
    track: 0.05,
    lift: 0.3,
    strike: -8.0,
    push: 58.0,
    height: 0.91,
    bob: 0.035,
    lowest: 0.15,
    sway: 0.01,
    lean: 11.0,
    twist: 11.0,
    swing: 36.0,
    elbow: 88.0,
};

fn smoothstep(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

impl Gait {
    pub fn posture(&self, phase: f64) -> Posture {
        // 1 while the left leg is furthest forward, and while the weight is on it.
        let (left_ahead, on_left) = (cosine(phase + 0.35 * (0.6 - self.stance)), cosine(phase - self.stance / 2.0));
        let arm = |side: f64| {
            let ahead = -side * left_ahead;
            let (forward, elbow) = (self.swing * ahead - self.elbow / 6.0, self.elbow + 11.0 * ahead);
            Arm { forward, outward: 8.0, twist: -self.elbow / 6.0, elbow, wrist: 6.0, shrug: 0.0 }
        };
        Posture {
            travel: self.stride() * phase,
            hips: DVec3::new(self.sway * on_left, self.height - self.bob * cosine(2.0 * (phase - self.lowest)), 0.0),
            pelvis: turn(-6.0 * left_ahead, 0.6 * self.lean, 2.0 * on_left),
            chest: turn(self.twist * left_ahead, self.lean, -on_left),
            head: turn(0.0, 0.3 * self.lean, 0.0),
            arms: SIDES.map(arm),
            feet: [self.foot(phase.fract(), SIDES[0]), self.foot((phase + 0.5).fract(), SIDES[1])],
        }
    }

    fn stride(&self) -> f64 {
        self.speed * self.seconds
    }

    /// A foot at `phase` after it landed.
    fn foot(&self, phase: f64, side: f64) -> Foot {
        let (strides, lift, pitch) = if phase < self.stance {
            // It rolls from heel to sole, lies flat, and rises onto its ball.
            let t = phase / self.stance;
            let rise = (2.0 * t - 1.0).max(0.0);
            (0.0, 0.0, self.strike * (1.0 - smoothstep(t / 0.2)) + self.push * rise * rise)
        } else {
            // It is highest early, while it trails. It keeps turning as it leaves, and then comes round to land.
            let t = (phase - self.stance) / (1.0 - self.stance);
            let arc = sine((t + 0.45 * t * (1.0 - t)) / 2.0).max(0.0);
            let follow_through = (40.0 + 400.0 * self.lift) * t * (1.0 - t) * (1.0 - t);
            let pitch = self.push + (self.strike - self.push) * smoothstep(t) + follow_through;
            (smoothstep(t), self.lift * libm::pow(arc, 1.2), pitch)
        };
        let place = DVec3::new(side * self.track, lift, self.reach + self.stride() * (strides - phase));
        Foot { place, pitch, heading: 4.0 * side }
    }
}
