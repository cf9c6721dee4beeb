//! Internal to [throng](https://docs.rs/throng): the graph model, its files and its compiler.
//!
//! - [`model`] is a graph as written, and `document` reads it from TOML or JSON.
//! - [`compile()`] turns a model and an asset into a [`Compiled`] graph: pose bytecode, and a flat table of nodes.
//! - [`decide`] runs that table for one character.
//! - `node` and `control` have a file for each kind, with its model, its compilation and its behaviour.
//! - [`outline`] is a compiled graph's structure, for tools.
//! - [`detail`] has the levels of detail, and says when a character at one is stepped.
//! - [`persist`] checks, saves and loads a character's state.
//! - `attach` has what ties a character to the world: sockets, sweeps, joints that are read, and ground sensors.
//! - `inputs` lets the host read and override nodes' inputs.
//! - [`expr`] is the expression language, and `words` reads and writes values in a character's state.

#![forbid(unsafe_code)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::disallowed_types))]

mod attach;
mod compile;
mod compiled;
mod control;
pub mod decide;
pub mod detail;
pub mod document;
pub mod expr;
mod inputs;
pub mod model;
mod node;
pub mod outline;
pub mod persist;
mod prelude;
mod random;
mod words;

pub use attach::Socket;
pub use attach::sweep::Segment;
pub use compile::compile;
pub use compiled::{Compiled, NameId, Variable};
pub use node::NodeId;
