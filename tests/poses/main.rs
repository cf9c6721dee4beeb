//! Poses: against a plain f64 evaluator, against arithmetic, and against themselves on every back end.

#[path = "../common/mod.rs"]
mod common;

mod agreement;
mod blending;
mod channels;
mod compare;
mod controls;
mod determinism;
mod formats;
mod ik;
mod oracle;
mod random;
mod sampling;
