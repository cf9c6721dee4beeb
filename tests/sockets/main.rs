//! Sockets, bounds, sweeps, trails, splines and controls after physics.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/counting.rs"]
mod counting;

mod allocation;
mod batches;
mod physics;
#[cfg(feature = "import")]
mod real_rigs;
mod sockets;
mod spline;
mod support;
mod sweeps;
mod trail;
