//! The `throng` command.

#![forbid(unsafe_code)]

fn main() {}
