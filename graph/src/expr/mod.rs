//! The expression language, described for users in `docs/expressions.md`.
//!
//! | Stage | File | Gives |
//! | --- | --- | --- |
//! | parse | `parse.rs` | a tree of names and calls |
//! | check | `check.rs`, `tree.rs` | an [`Expr`]: names resolved, types known, constants folded |
//! | compile | `code.rs` | flat [`Code`] over `f64` registers, and an [`Operand`] to run it by |
//! | run | `run.rs` | a finite value |
//!
//! No stage lists the functions. Each is a row of `functions.rs` or, if it has memory, of `filters.rs`.

mod check;
mod code;
mod filters;
mod functions;
pub(crate) mod math;
mod memory;
mod parse;
mod run;
mod signature;
#[cfg(test)]
mod tests;
mod tree;

pub use check::{Names, function_names};
pub use code::{Code, Operand};
pub use parse::{RESERVED, is_identifier};
pub use run::Env;
pub use tree::{Expr, Type};
