//! Clips, blend spaces, sync, events, root motion, curves and animation sets.

#[path = "../common/mod.rs"]
mod common;

mod blends;
mod clips;
mod events;
mod properties;
mod readings;
mod root_motion;
mod set_stacks;
mod sets;
mod support;
mod sync;
