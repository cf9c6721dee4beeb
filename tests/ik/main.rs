//! Aiming, limbs and chains.

#[path = "../common/mod.rs"]
mod common;

mod aim;
mod aim_in_context;
mod aim_lag;
mod chain;
mod defaults;
mod errors;
mod limb;
mod properties;
mod real_rigs;
mod support;
