//! Meshes, in the arrays that the page hands to the graphics card.

use crate::view::packet::{Packet, Span};
use serde::Serialize;
use std::sync::Arc;
use throng::import::Mesh;

#[derive(Serialize)]
pub struct Meshes<'a> {
    parts: Vec<Part<'a>>,
    /// What vertices are bound to. Each is 16 floats: an inverse bind matrix, its joint's index, and padding.
    bindings: Span,
    /// Files, which the browser decodes.
    images: Vec<Span>,
}

#[derive(Serialize)]
struct Part<'a> {
    name: &'a str,
    /// Each is 16 floats: position, normal, place in the image, four indices into the bindings, and their weights.
    vertices: Span,
    triangles: Span,
    color: Option<[f32; 4]>,
    image: Option<usize>,
}

pub fn add<'a>(meshes: &'a [Mesh], packet: &mut Packet) -> Meshes<'a> {
    let (mut parts, mut bindings, mut images) = (Vec::new(), Vec::<f32>::new(), Vec::<&Arc<[u8]>>::new());
    for mesh in meshes {
        let (first, surface, mut vertices) = (bindings.len() / 16, &mesh.surface, Vec::<f32>::new());
        for (&joint, matrix) in mesh.skin.joints.iter().zip(&mesh.skin.inverse_binds) {
            bindings.extend(matrix.0.into_iter().chain([joint as f32, 0.0, 0.0, 0.0]));
        }
        for (vertex, normal) in normals(mesh).into_iter().enumerate() {
            vertices.extend(mesh.positions[vertex].into_iter().chain(normal));
            vertices.extend(surface.uvs.get(vertex).unwrap_or(&[0.0; 2]));
            vertices.extend(mesh.joints[vertex].map(|binding| (first + binding as usize) as f32));
            vertices.extend(mesh.weights[vertex]);
        }
        let image = surface.image.as_ref().map(|image| {
            images.iter().position(|known| Arc::ptr_eq(known, image)).unwrap_or_else(|| {
                images.push(image);
                images.len() - 1
            })
        });
        let (vertices, triangles) = (packet.add(&vertices), packet.add(&mesh.triangles));
        parts.push(Part { name: &mesh.name, vertices, triangles, color: surface.color, image });
    }
    let images = images.into_iter().map(|image| packet.add(&image[..])).collect();
    Meshes { parts, bindings: packet.add(&bindings), images }
}

/// The file's, or else the mean of the triangles around each vertex.
fn normals(mesh: &Mesh) -> Vec<[f32; 3]> {
    if !mesh.surface.normals.is_empty() {
        return mesh.surface.normals.clone();
    }
    crate::normals::smooth(&mesh.positions, &mesh.triangles)
}
