//! Snapshots, saves, hot reload, replication, overrides and the schema.

#[path = "../common/mod.rs"]
mod common;
mod edits;
#[path = "../common/hero.rs"]
mod hero;
mod inputs;
mod properties;
#[path = "../common/random_graph.rs"]
mod random_graph;
mod replicas;
mod saves;
mod schema;
mod snapshots;
