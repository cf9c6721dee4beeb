//! Levels of detail: rates, root motion, joint sets, interpolation, budgets, palettes, and state that travels.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/counting.rs"]
mod counting;
#[path = "../common/hero.rs"]
#[allow(dead_code, reason = "the tests of saves use the rest")]
mod hero;

mod budget;
mod errors;
mod interpolation;
mod joints;
mod motion;
mod palette;
mod rates;
mod state;
mod support;
