//! Normals for meshes that have none.

use glam::DVec3;

/// For each vertex, the mean of its faces' normals, weighted by their areas.
pub fn smooth(positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Vec<[f32; 3]> {
    let mut sums = vec![DVec3::ZERO; positions.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|vertex| DVec3::from(positions[vertex as usize].map(f64::from)));
        triangle.iter().for_each(|&vertex| sums[vertex as usize] += (b - a).cross(c - a));
    }
    sums.iter().map(|sum| sum.normalize_or(DVec3::Y).as_vec3().to_array()).collect()
}
