//! The importers, through their public functions.

mod reference;
mod support;
