//! Meshes, skinned or hung from a joint. One that cannot be read is a warning, since the animation does not need it.

use super::rig::{Rig, name};
use super::{affine, xyz};
use crate::Mesh;
use crate::reading::Reading;
use throng_core::Result;
use throng_core::asset::{Matrix3x4, Skin};
use ufbx::{Node, Scene};

pub fn read_all(scene: &Scene, rig: &Rig, reading: &Reading) -> Vec<Mesh> {
    let read = |node: &Node| {
        let warn = |error| reading.warn(format!("the mesh of `{}` is left out: {error}", name(node)));
        read(node, node.mesh.as_ref()?, rig, reading).map_err(warn).ok()?
    };
    scene.nodes.into_iter().filter_map(read).collect()
}

/// `None` for a mesh that no joint moves.
fn read(node: &Node, mesh: &ufbx::Mesh, rig: &Rig, reading: &Reading) -> Result<Option<Mesh>> {
    let deformer = mesh.skin_deformers.iter().find(|deformer| !deformer.clusters.is_empty());
    let Some(skin) = deformer.map(|deformer| rig.skin(deformer)).or_else(|| rigid_skin(node, rig)) else {
        return Ok(None);
    };
    reading.reserve(mesh.num_vertices + mesh.num_triangles + 2 * skin.joints.len(), Mesh::VERTEX_BYTES)?;

    let (mut triangles, mut corners) = (Vec::new(), vec![0; 3 * mesh.max_face_triangles]);
    for &face in mesh.faces.iter().filter(|face| face.num_indices >= 3) {
        let count = mesh.triangulate_face(&mut corners, face) as usize;
        let vertex = |corner: u32| mesh.vertex_indices.get(corner as usize).copied().unwrap_or(u32::MAX);
        triangles.extend(corners.as_chunks::<3>().0[..count].iter().map(|triangle| triangle.map(vertex)));
    }
    let influences = |vertex: usize| {
        let listed = deformer.and_then(|deformer| {
            let range = deformer.vertices.get(vertex)?;
            deformer.weights.get(range.weight_begin as usize..)?.get(..range.num_weights as usize)
        });
        listed.into_iter().flatten().map(|influence| (influence.cluster_index, influence.weight as f32))
    };
    Mesh::new(name(node), skin, mesh.vertices.iter().copied().map(xyz).collect(), triangles, influences).map(Some)
}

fn rigid_skin(node: &Node, rig: &Rig) -> Option<Skin> {
    let mut lineage = std::iter::successors(Some(node), |node| node.parent.as_deref());
    let (anchor, joint) = lineage.find_map(|anchor| Some((anchor, rig.joint(anchor)?)))?;
    let place = affine(&anchor.node_to_world).inverse() * affine(&node.geometry_to_world);
    Some(Skin::new("", vec![joint], vec![Matrix3x4::from_affine(place)]))
}
