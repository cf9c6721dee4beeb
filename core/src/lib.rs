//! Internal to [throng](https://docs.rs/throng): assets, pose bytecode and its interpreter.

pub mod asset;
mod error;
pub mod text;

pub use error::{Error, ErrorKind, Result, nearest};
