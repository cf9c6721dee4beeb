//! What `docs/bad-input.md` promises: hostile frames for every node and control, and a week of play.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/counting.rs"]
mod counting;
#[path = "../common/random_graph.rs"]
mod random_graph;

mod lives;
mod loops;
mod soak;
mod steps;
mod subjects;
mod support;
mod values;
