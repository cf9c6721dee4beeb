//! Internal to [throng](https://docs.rs/throng): the graph model, its files and its compiler.

#![forbid(unsafe_code)]

pub mod document;
pub mod expr;
pub mod random;
