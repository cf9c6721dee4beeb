//! Meshes, skinned or hung from a joint. One that cannot be read is a warning, since the animation does not need it.

use super::data::Data;
use super::rig::{Nodes, local_matrix};
use super::schema::{Primitive, item};
use super::surface::{self, Images};
use crate::Mesh;
use crate::names::or_numbered;
use glam::DAffine3;
use throng_core::asset::{Asset, Matrix3x4, Skin};
use throng_core::{Error, Result};

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

pub fn read_all(asset: &Asset, nodes: &Nodes, data: &Data) -> Vec<Mesh> {
    let (mut meshes, mut images) = (Vec::new(), Images::new());
    // For each node, the nearest joint at or above it and the node's place in that joint's space.
    let mut anchors: Vec<Option<(usize, DAffine3)>> = vec![None; nodes.parents.len()];
    for &index in &nodes.downwards {
        let node = &data.document.nodes[index];
        let above = nodes.parents[index].and_then(|parent| anchors[parent]);
        let hung = above.map(|(joint, place)| (joint, place * local_matrix(node)));
        anchors[index] = nodes.joints[index].map(|joint| (joint, DAffine3::IDENTITY)).or(hung);

        let Some(mesh) = node.mesh else { continue };
        let name = or_numbered(node.name.as_deref(), "node", index);
        let mut add = || {
            let skin = match (node.skin, anchors[index]) {
                (Some(skin), _) => item("skin", asset.skins(), skin)?,
                (None, Some((joint, place))) => &Skin::new("", vec![joint], vec![Matrix3x4::from_affine(place)]),
                (None, None) => return Ok(()),
            };
            for primitive in &item("mesh", &data.document.meshes, mesh)?.primitives {
                let copied = size_of::<Mesh>() + name.len() + skin.name.len() + 64 * skin.joints.len();
                data.reading.reserve(1, copied)?;
                if let Some(mut mesh) = read(&name, primitive, skin, node.skin.is_some(), data)? {
                    mesh.surface = surface::read(&name, primitive, mesh.positions.len(), data, &mut images);
                    meshes.push(mesh);
                }
            }
            Ok::<_, Error>(())
        };
        if let Err(error) = add() {
            data.reading.warn(format!("the mesh of `{name}` is left out: {error}"));
        }
    }
    meshes
}

/// `None` for points and lines.
fn read(name: &str, primitive: &Primitive, skin: &Skin, is_skinned: bool, data: &Data) -> Result<Option<Mesh>> {
    let mode = primitive.mode.unwrap_or(TRIANGLES);
    let (Some(&positions), TRIANGLES..=TRIANGLE_FAN) = (primitive.attributes.get("POSITION"), mode) else {
        return Ok(None);
    };
    let has_plain_copy = item("accessor", &data.document.accessors, positions)?.buffer_view.is_some();
    if primitive.extensions.contains_key("KHR_draco_mesh_compression") && !has_plain_copy {
        return Err(Error::invalid("it is compressed with Draco"));
    }
    let positions = data.floats::<3>(positions)?;
    data.reading.reserve(positions.len(), Mesh::VERTEX_BYTES)?;
    let indices = match primitive.indices {
        Some(accessor) => data.integers::<1>(accessor)?.into_flattened(),
        None => (0..positions.len() as u32).collect(),
    };
    let runs = indices.windows(3);
    let triangles = match mode {
        TRIANGLE_STRIP => runs.enumerate().map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect(),
        TRIANGLE_FAN => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    };

    let mut sets = Vec::new();
    let attribute = |kind: &str, set: usize| primitive.attributes.get(&format!("{kind}_{set}")).copied();
    while is_skinned
        && let Some((joints, weights)) = attribute("JOINTS", sets.len()).zip(attribute("WEIGHTS", sets.len()))
    {
        let (joints, weights) = (data.integers::<4>(joints)?, data.floats::<4>(weights)?);
        if joints.len() != positions.len() || weights.len() != positions.len() {
            return Err(Error::invalid("its positions, joints and weights differ in number"));
        }
        sets.push((joints, weights));
    }
    let influences =
        |vertex: usize| sets.iter().flat_map(move |(joints, weights)| joints[vertex].into_iter().zip(weights[vertex]));
    Mesh::new(name.into(), skin.clone(), positions, triangles, influences).map(Some)
}
