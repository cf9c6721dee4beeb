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
    starts: BTreeMap<ClockId, f64>,
    /// The uses of shared nodes that have ever played, and the shared nodes of this step and the last.
    uses: BTreeSet<Site>,
    shared: [BTreeSet<Site>; 2],
}

impl Clocks {
    /// Gives a clock its first phase, unless it has run or another has been first to do so.
    pub fn start(&mut self, clock: ClockId, phase: f64) {
        self.starts.entry(clock).or_insert(phase.clamp(0.0, 1.0));
    }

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
        for (id, phase) in std::mem::take(&mut self.starts) {
            self.running.entry(id).or_insert(Clock { phase, error: 0.0, looping: true });
        }
        for (id, mut members) in std::mem::take(&mut self.members) {
            let (clock, looping) = (self.running.get_mut(&id).unwrap(), members[0].looping);
            assert!(members.iter().all(|member| member.looping == looping), "clips in sync must all loop, or none");
            clock.looping = looping;
            members.retain(|member| member.seconds > 0.0);
            if members.is_empty() {
                continue;
            }
            let sum = |of: fn(&Member) -> f64| members.iter().map(|member| member.weight * of(member)).sum::<f64>();
            let fastest = members.iter().map(|member| member.rate.abs() / member.seconds).fold(0.0, f64::max);
            clock.phase += sum(|member| member.rate) / sum(|member| member.seconds) * dt;
            clock.error += ROUNDING * fastest * dt;
            if !looping {
                let overshoot = (clock.phase - clock.phase.clamp(0.0, 1.0)).abs();
                (clock.phase, clock.error) = (clock.phase.clamp(0.0, 1.0), (clock.error - overshoot).max(0.0));
            }
        }
    }

    /// The earliest phase that the engine may have, the true one, and the latest.
    ///
    /// `None` if a wrap lies between them, or if they are too far apart to stand for all between.
    pub fn phases(&self, id: ClockId) -> Option<[f64; 3]> {
        let Clock { phase, error, looping } = self.running[&id];
        // Jumps are baked a rounding early, but the ends of a clip are exact. A loop's end is its start too.
        let is_exact = error == 0.0 && (phase == 0.0 || phase == 1.0 && !looping);
        let margin = if is_exact { 0.0 } else { error + ROUNDING / 2.0 };
        let phases = [-margin, 0.0, margin].map(|by| phase + by);
        let phases = phases.map(|phase| if looping { phase.rem_euclid(1.0) } else { phase.clamp(0.0, 1.0) });
        (phases.is_sorted() && error < 1e-4).then_some(phases)
    }
}
