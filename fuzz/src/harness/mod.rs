//! A file for each target, with its checks, its seeds and its mutations.

pub mod bvh;
pub mod calls;
pub mod expression;
pub mod gltf;
pub mod graph;
pub mod oracle;
pub mod pack;
pub mod script;
pub mod state;

use crate::{Target, promises};

/// Every target.
pub const ALL: [Target; 9] = [
    bvh::TARGET,
    calls::TARGET,
    expression::TARGET,
    gltf::TARGET,
    graph::TARGET,
    oracle::TARGET,
    pack::TARGET,
    script::TARGET,
    state::TARGET,
];

/// Whether an input was taken. If not, its error must be fit to show.
fn taken(outcome: throng::Result<()>) -> bool {
    outcome.map_err(promises::explained).is_ok()
}
