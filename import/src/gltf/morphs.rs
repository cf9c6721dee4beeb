//! Morph targets' weights, as curves.

use super::schema::{Document, Node};
use crate::names::or_numbered;
use crate::reading::{Reading, check_count};
use std::collections::BTreeMap;
use std::ops::Range;
use throng_core::Result;
use throng_core::asset::Asset;

/// For each node with morph targets, its curves in the asset.
pub type Morphs = BTreeMap<usize, Range<usize>>;

pub fn target_count(document: &Document, node: &Node) -> usize {
    let mesh = node.mesh.and_then(|mesh| document.meshes.get(mesh));
    let targets = mesh.map_or(0, |mesh| mesh.primitives.first().map_or(0, |first| first.targets.len()));
    // A file stripped of its geometry may still state the weights.
    let stated = node.weights.as_ref().or(mesh.map(|mesh| &mesh.weights)).map_or(0, Vec::len);
    if targets > 0 { targets } else { stated }
}

pub fn add_curves(asset: &mut Asset, document: &Document, reading: &Reading) -> Result<Morphs> {
    let count = |node: usize| target_count(document, &document.nodes[node]);
    let owners: Vec<usize> = (0..document.nodes.len()).filter(|&node| count(node) > 0).collect();
    check_count("morph weights", owners.iter().map(|&node| count(node)).fold(0, usize::saturating_add))?;
    let owner_names = owners.iter().map(|&node| or_numbered(document.nodes[node].name.as_deref(), "node", node));

    let targets = |owner: usize| {
        let node = &document.nodes[owners[owner]];
        let mesh = node.mesh.and_then(|mesh| document.meshes.get(mesh));
        let weights = node.weights.as_ref().or(mesh.map(|mesh| &mesh.weights));
        (0..count(owners[owner])).map(move |target| {
            let name = mesh.and_then(|mesh| mesh.extras["targetNames"][target].as_str());
            (name, weights.and_then(|weights| weights.get(target)).copied().unwrap_or(0.0))
        })
    };
    for curve in crate::morphs::curves(owner_names.collect(), targets, reading)? {
        asset.add_curve(curve)?;
    }
    let mut end = 0;
    let range = |&node: &usize| {
        end += count(node);
        (node, end - count(node)..end)
    };
    Ok(owners.iter().map(range).collect())
}
