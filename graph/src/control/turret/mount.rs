//! Where a turret may point, and how it gets there. Angles are yaw, pitch and roll in degrees.

use crate::expr::math::{modulo, wrap};
use throng_simd::MinMax;

pub(super) type Angles = [f32; 3];

/// The least and the most that an angle may be, or `None` if it goes all the way round.
pub(super) type Limits = Option<[f32; 2]>;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mount {
    pub limits: [Limits; 3],
    pub sectors: Vec<Sector>,
}

/// An arc of yaw in which pitch and roll have less room.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Sector {
    pub from: f32,
    pub width: f32,
    /// Those of yaw are `None`.
    pub limits: [Limits; 3],
}

impl Sector {
    /// Whether the yaw touches it in turning by `turn`.
    fn is_touched(&self, yaw: f32, turn: f32) -> bool {
        let past = |angle: f32, start: f32| modulo(f64::from(angle - start), 360.0) as f32;
        let start = yaw + turn.smaller(0.0);
        past(start, self.from) <= self.width || past(self.from, start) <= turn.abs()
    }
}

impl Mount {
    /// The same direction as `angle`, within half a turn of the middle of the axis's limits.
    fn centered(&self, axis: usize, angle: f32) -> f32 {
        let middle = self.limits[axis].map_or(0.0, |[low, high]| 0.5 * (low + high));
        if (angle - middle).abs() <= 180.0 { angle } else { middle + wrap(f64::from(angle - middle), 360.0) as f32 }
    }

    /// The nearest that an axis may come to `angle` while the yaw turns by `turn`.
    fn allowed(&self, axis: usize, angle: f32, yaw: f32, turn: f32) -> f32 {
        self.clamped(axis, self.centered(axis, angle), yaw, turn)
    }

    fn clamped(&self, axis: usize, angle: f32, yaw: f32, turn: f32) -> f32 {
        let sectors = self.sectors.iter().filter(|sector| sector.is_touched(yaw, turn));
        let limits = sectors.map(|sector| sector.limits[axis]).chain([self.limits[axis]]).flatten();
        let [low, high] = limits.fold([f32::MIN, f32::MAX], |all, own| [all[0].larger(own[0]), all[1].smaller(own[1])]);
        let [least, most] = self.limits[axis].unwrap_or([f32::MIN, f32::MAX]);
        // Sectors that contradict each other still leave the turret within its own limits.
        angle.larger(low).smaller(high).larger(least).smaller(most)
    }

    /// The least and the most pitch at this yaw.
    pub(super) fn pitch_range(&self, yaw: f32) -> [f32; 2] {
        self.limits[1].unwrap_or([-180.0, 180.0]).map(|end| self.clamped(1, end, yaw, 0.0))
    }

    /// Where it comes to rest when asked for these angles, and whether a limit keeps it from them.
    pub(super) fn goal(&self, asked: Angles) -> (Angles, bool) {
        let yaw = self.allowed(0, asked[0], 0.0, 0.0);
        let goal = [yaw, self.allowed(1, asked[1], yaw, 0.0), self.allowed(2, asked[2], yaw, 0.0)];
        (goal, (0..3).any(|axis| goal[axis] != self.centered(axis, asked[axis])))
    }

    /// Goes `reach` degrees at most toward `goal`, and gives the new angle and the turn that was made.
    fn approach(&self, axis: usize, angle: f32, goal: f32, reach: f32) -> (f32, f32) {
        let is_free = self.limits[axis].is_none();
        let gap = if is_free { self.centered(axis, goal - angle) } else { goal - angle };
        if gap.abs() <= reach {
            return (goal, gap);
        }
        let turn = reach.copysign(gap);
        (if is_free { self.centered(axis, angle + turn) } else { angle + turn }, turn)
    }

    /// The angles after a step in which each may change by its `reach`.
    pub(super) fn advance(&self, now: Angles, goal: Angles, reach: Angles) -> Angles {
        let (yaw, turn) = self.approach(0, now[0], goal[0], reach[0]);
        let mut next = [yaw, now[1], now[2]];
        for axis in 1..3 {
            let safe = self.allowed(axis, goal[axis], now[0], turn);
            next[axis] = self.approach(axis, now[axis], safe, reach[axis]).0;
            // The yaw waits before a sector until the barrel is clear of it.
            if self.allowed(axis, next[axis], now[0], turn) != next[axis] {
                next[0] = now[0];
            }
        }
        next
    }
}
