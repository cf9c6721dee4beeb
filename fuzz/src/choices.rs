//! An input's bytes as a series of choices.

use crate::Dice;

/// The floats at which arithmetic, and the limits on it, change their ways.
pub const EDGES: [f32; 24] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    1e-45,
    f32::MIN_POSITIVE,
    1e-30,
    1e-19,
    1e-7,
    0.999_999_94,
    180.0,
    3600.0,
    1e6,
    -1e6,
    16_777_216.0,
    4e7,
    1e8,
    -1e8,
    1e20,
    f32::MAX,
    f32::MIN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];

/// The bytes that are left. Past their end, all are zero.
#[derive(Clone, Copy)]
pub struct Choices<'a>(pub &'a [u8]);

impl Choices<'_> {
    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    /// From 0 to `count - 1`, or 0 if that is none.
    pub fn below(&mut self, count: usize) -> usize {
        usize::from(self.byte()) % count.max(1)
    }

    pub fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    /// True for one byte in sixteen.
    pub fn rarely(&mut self) -> bool {
        self.byte() >= 240
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).cloned()
    }

    /// Mostly from -0.5 to 2.5, sometimes one of the [`EDGES`], and rarely any bits.
    pub fn float(&mut self) -> f32 {
        match self.byte() {
            byte @ ..192 => f32::from(byte) / 64.0 - 0.5,
            byte @ ..240 => EDGES[usize::from(byte) % EDGES.len()],
            _ => f32::from_le_bytes([(); 4].map(|()| self.byte())),
        }
    }

    pub fn floats<const N: usize>(&mut self) -> [f32; N] {
        [(); N].map(|()| self.float())
    }

    pub fn sometimes<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.below(4) == 3).then(|| make(self))
    }
}

/// Bytes to make choices from.
pub fn noise(seed: u64, count: usize) -> Vec<u8> {
    let mut dice = Dice::new(seed);
    (0..count).map(|_| dice.below(256) as u8).collect()
}
