//! Seeded chance.

use glam::{Quat, Vec3};

/// SplitMix64.
pub struct Dice {
    state: u64,
    nudges: std::vec::IntoIter<u8>,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { state: seed, nudges: Default::default() }
    }

    /// Each byte changes one of the next draws, and no other.
    pub fn nudge(&mut self, nudges: &[u8]) {
        self.nudges = Vec::from(nudges).into_iter();
    }

    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = self.state ^ u64::from(self.nudges.next().unwrap_or(0));
        let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.bits() % bound as u64) as usize
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn chance(&mut self, chance: f32) -> bool {
        self.between(0.0, 1.0) < chance
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn sometimes<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        self.one_in(3).then(|| self.pick(items))
    }

    pub fn shuffled(&mut self, count: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..count).collect();
        (1..count).for_each(|last| order.swap(last, self.below(last + 1)));
        order
    }

    pub fn vector(&mut self, size: f32) -> [f32; 3] {
        [(); 3].map(|()| self.between(-size, size))
    }

    pub fn direction(&mut self) -> Vec3 {
        Vec3::from(self.vector(1.0)).normalize()
    }

    pub fn turn(&mut self, most_radians: f32) -> Quat {
        Quat::from_axis_angle(self.direction(), self.between(0.0, most_radians))
    }
}
