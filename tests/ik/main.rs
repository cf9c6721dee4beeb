//! Aiming, limbs and chains.

#[path = "../common/mod.rs"]
mod common;

mod aim;
mod aim_lag;
mod chain;
mod errors;
mod limb;
mod properties;
mod real_rigs;
mod support;
