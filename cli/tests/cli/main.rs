//! The `throng` command, run as a user runs it.

#[path = "../../../tests/common/shared.rs"]
mod shared;

#[path = "../../../tests/common/frozen.rs"]
mod frozen;

mod bake;
mod bench;
mod check;
mod conduct;
mod demo;
mod dot;
mod files;
mod formats;
mod humanoid;
mod info;
mod init;
// Other systems lack `timeout`, or do not enforce a cap on memory.
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod pack;
mod run;
mod sample;
mod saves;
mod schema;
mod script;
mod support;
mod view;
