//! Reading and writing values among the words of a character's state.

use bytemuck::{Pod, Zeroable};

/// The words that a `T` takes.
pub(crate) const fn words<T>() -> usize {
    size_of::<T>() / size_of::<u32>()
}

/// So many words from an address on.
#[inline(always)]
pub(crate) fn stretch(state: &mut [u32], address: usize, words: usize) -> &mut [u32] {
    // Both fit in 32 bits, and saying so spares a test for overflow.
    let (address, words) = (address as u32 as usize, words as u32 as usize);
    state.get_mut(address..address + words).unwrap_or_else(|| outside())
}

/// The word at an address.
#[inline(always)]
pub(crate) fn word(state: &[u32], address: u32) -> u32 {
    *state.get(address as usize).unwrap_or_else(|| outside())
}

/// Unlike a slice's own panic, this needs no values kept in registers for its message.
#[cold]
#[inline(never)]
fn outside() -> ! {
    panic!("an address is outside the character's state")
}

/// The `T` at an address.
#[inline(always)]
pub(crate) fn view<T: Pod>(state: &mut [u32], address: usize) -> &mut T {
    &mut bytemuck::cast_slice_mut(stretch(state, address, words::<T>()))[0]
}

/// A copy of the `T` at an address.
#[inline(always)]
pub(crate) fn read<T: Pod>(state: &[u32], address: usize) -> T {
    bytemuck::cast_slice(&state[address..][..words::<T>()])[0]
}

/// An `f64` that needs only a word's alignment.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Wide([u32; 2]);

impl Wide {
    #[inline(always)]
    pub(crate) fn get(self) -> f64 {
        bytemuck::cast(self)
    }

    #[inline(always)]
    pub(crate) fn new(value: f64) -> Self {
        bytemuck::cast(value)
    }
}

/// A multiplier whose zeroed word means 1.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Factor(u32);

impl Factor {
    const ONE: u32 = 1.0_f32.to_bits();

    #[inline(always)]
    pub(crate) fn get(self) -> f32 {
        f32::from_bits(self.0 ^ Self::ONE)
    }

    pub(crate) fn new(value: f32) -> Self {
        Self(value.to_bits() ^ Self::ONE)
    }
}
