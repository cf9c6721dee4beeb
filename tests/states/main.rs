//! Selects, state machines, random picks, slots, host poses and shared nodes, and the fades between poses.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/random_graph.rs"]
mod random_graph;

mod properties;
