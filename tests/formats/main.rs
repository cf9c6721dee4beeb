//! What later releases promise to keep: the versions of files, and what their keys and names mean.
//!
//! The frozen graphs, scripts and pack are played by the command's tests.

#![cfg(feature = "import")]

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/frozen.rs"]
mod frozen;

mod keys;
mod names;
mod saves;
mod versions;
