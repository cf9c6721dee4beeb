//! The kernels that sample and blend one character, with joints in the lanes, and the walk down the hierarchy.
//!
//! With joints in the lanes, it costs nothing extra that neighbours in a crowd play different clips.

pub(crate) mod additive;
pub(crate) mod blend;
pub(crate) mod columns;
pub(crate) mod hierarchy;
pub(crate) mod inertialize;
pub(crate) mod layer;
pub(crate) mod row;
pub(crate) mod sample;
pub(crate) mod sockets;

pub(crate) use columns::Columns;

/// Where a kernel's results go, with characters in the lanes.
pub(crate) trait Push<L> {
    /// Appends `N` floats to every character's output. One output pushes one size of item only.
    fn push<const N: usize>(&mut self, values: [L; N]);
}
