//! What later releases promise to keep: the versions of files, and what the names in them mean.

#![cfg(feature = "import")]

#[path = "../common/mod.rs"]
mod common;

mod names;
mod versions;
