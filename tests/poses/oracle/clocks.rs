//! Time. A clock's cycle lasts the weighted mean of its clips' lengths, and it waits while none of them plays.

use super::ROUNDING;
use std::collections::{BTreeMap, BTreeSet};

/// A part of the model, told from the others by its address.
pub type Site = usize;

pub fn site<T>(part: &T) -> Site {
    std::ptr::from_ref(part).addr()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClockId {
    /// The nearest shared node above it.
    pub within: Option<Site>,
    pub owner: Site,
}

/// A clip that follows a clock in this step.
pub struct Member {
    pub weight: f64,
    pub seconds: f64,
    pub rate: f64,
    pub looping: bool,
    /// The phase that it gives a clock which has not run yet.
    pub start: f64,
}

struct Clock {
    phase: f64,
    /// How far the engine's phase may be, since its rates and weights are f32s.
    error: f64,
    looping: bool,
}

#[derive(Default)]
pub struct Clocks {
    running: BTreeMap<ClockId, Clock>,
    members: BTreeMap<ClockId, Vec<Member>>,
    /// The uses of shared nodes that have ever played, and the shared nodes of this step and the last.
    uses: BTreeSet<Site>,
    shared: [BTreeSet<Site>; 2],
}

impl Clocks {
    pub fn join(&mut self, clock: ClockId, member: Member) {
        self.members.entry(clock).or_default().push(member);
    }

    /// A shared node starts again when a new user finds it idle.
    pub fn use_shared(&mut self, node: Site, user: Site) {
        if self.uses.insert(user) && !self.shared[1].contains(&node) {
            self.running.retain(|clock, _| clock.within != Some(node));
        }
        self.shared[0].insert(node);
    }

    pub fn tick(&mut self, dt: f64) {
        self.shared[1] = std::mem::take(&mut self.shared[0]);
        for (id, mut members) in std::mem::take(&mut self.members) {
            let Member { start, looping, .. } = members[0];
            assert!(members.iter().all(|member| member.looping == looping), "clips in sync must all loop, or none");
            let clock = self.running.entry(id).or_insert(Clock { phase: start, error: 0.0, looping });
            members.retain(|member| member.seconds > 0.0);
            if members.is_empty() {
                continue;
            }
            let paces = || members.iter().map(|member| member.rate / member.seconds);
            let sum = |of: fn(&Member) -> f64| members.iter().map(|member| member.weight * of(member)).sum::<f64>();
            let fastest = paces().map(f64::abs).fold(0.0, f64::max);
            let (pace, doubt) = if sum(|_| 1.0) > 0.0 {
                (sum(|member| member.rate) / sum(|member| member.seconds), 0.0)
            } else {
                // Wholly hidden clips have no weights to take a mean by, so any of their paces will do.
                let slowest = paces().fold(f64::MAX, f64::min);
                (slowest, paces().fold(f64::MIN, f64::max) - slowest)
            };
            clock.phase += pace * dt;
            clock.error += (doubt + ROUNDING * fastest) * dt;
            if !looping {
                let overshoot = (clock.phase - clock.phase.clamp(0.0, 1.0)).abs();
                (clock.phase, clock.error) = (clock.phase.clamp(0.0, 1.0), (clock.error - overshoot).max(0.0));
            }
        }
    }

    /// The earliest phase that the engine may have, the true one, and the latest.
    pub fn phases(&self, id: ClockId) -> [f64; 3] {
        let Clock { phase, error, looping } = self.running[&id];
        // Jumps are baked a rounding early, but the ends of a clip are exact.
        let margin = if error == 0.0 && phase.fract() == 0.0 { 0.0 } else { error + ROUNDING / 2.0 };
        [-margin, 0.0, margin]
            .map(|by| if looping { (phase + by).rem_euclid(1.0) } else { (phase + by).clamp(0.0, 1.0) })
    }

    /// Whether the phase is known well enough for the two ends of its range to stand for all between.
    pub fn is_sure(&self, id: ClockId) -> bool {
        self.running[&id].error < 1e-4
    }
}
