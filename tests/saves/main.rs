//! Snapshots, saves, hot reload, replication, overrides and the schema.

#[path = "../common/mod.rs"]
mod common;
mod hero;
mod snapshots;
