//! Geometry, as much as a preview needs.

use std::sync::Arc;
use throng_core::asset::Skin;
use throng_core::{Error, Result};

/// Triangles that follow a skeleton. All indices are in range and all numbers finite.
///
/// A vertex is drawn at the weighted sum, over its `joints`, of `model[skin.joints[j]] * skin.inverse_binds[j] *
/// position`. A rigid part, such as a sword in a hand, has a skin of one joint.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The name of the node that holds it. A mesh of several materials may come as several of one name.
    pub name: String,
    /// The joints that it is bound to.
    pub skin: Skin,
    /// For each vertex, its place in the mesh's space.
    pub positions: Vec<[f32; 3]>,
    /// For each vertex, its four strongest joints, as indices into `skin`.
    pub joints: Vec<[u32; 4]>,
    /// For each vertex, the weights of `joints`, which sum to 1.
    pub weights: Vec<[f32; 4]>,
    /// Indices of vertices, counter-clockwise seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// How it looks. Only glTF gives any of this.
    pub surface: Surface,
}

/// A mesh's normals and base colour.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// One for each vertex, or none.
    pub normals: Vec<[f32; 3]>,
    /// Its material's linear red, green, blue and alpha, which multiply the `image`.
    pub color: Option<[f32; 4]>,
    /// Its texture as the file has it, which is usually a PNG or JPEG.
    pub image: Option<Arc<[u8]>>,
    /// For each vertex, its place in the `image`, from the top left. Without an image there are none.
    pub uvs: Vec<[f32; 2]>,
}

impl Mesh {
    /// What one vertex costs, for the limit on memory.
    pub(crate) const VERTEX_BYTES: usize = 44;

    /// `influences` lists a vertex's joints and weights. A vertex without any follows the skin's first joint.
    pub(crate) fn new<I: Iterator<Item = (u32, f32)>>(
        name: String,
        skin: Skin,
        positions: Vec<[f32; 3]>,
        triangles: Vec<[u32; 3]>,
        influences: impl Fn(usize) -> I,
    ) -> Result<Self> {
        let (joints, weights): (Vec<_>, _) = (0..positions.len()).map(|vertex| strongest(influences(vertex))).unzip();
        let past = |indices: &[u32], count: usize| indices.iter().copied().find(|&index| index as usize >= count);
        if let Some(vertex) = past(triangles.as_flattened(), positions.len()) {
            return Err(Error::invalid(format!("a triangle uses vertex {vertex} of {}", positions.len())));
        }
        if let Some(joint) = past(joints.as_flattened(), skin.joints.len()) {
            return Err(Error::invalid(format!("a vertex uses joint {joint} of {}", skin.joints.len())));
        }
        let binds = skin.inverse_binds.iter().flat_map(|matrix| &matrix.0);
        if !positions.as_flattened().iter().chain(binds).all(|number| number.is_finite()) {
            return Err(Error::invalid("a vertex is not finite"));
        }
        Ok(Self { name, skin, positions, joints, weights, triangles, surface: Surface::default() })
    }
}

fn strongest(influences: impl Iterator<Item = (u32, f32)>) -> ([u32; 4], [f32; 4]) {
    let mut best = [(0, 0.0); 4];
    for influence in influences.filter(|(_, weight)| weight.is_finite()) {
        if let Some(place) = best.iter().position(|&(_, weight)| influence.1 > weight) {
            best[place..].rotate_right(1);
            best[place] = influence;
        }
    }
    let sum: f64 = best.iter().map(|&(_, weight)| f64::from(weight)).sum();
    let weights =
        if sum > 0.0 { best.map(|(_, weight)| (f64::from(weight) / sum) as f32) } else { [1.0, 0.0, 0.0, 0.0] };
    (best.map(|(joint, _)| joint), weights)
}
