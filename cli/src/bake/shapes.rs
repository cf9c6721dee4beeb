//! Plain skinned geometry, for a rig that has no glTF scene to keep.

use glam::DVec3;
use throng::asset::{Asset, Skin};
use throng::import::Mesh;

pub struct Shape {
    pub name: String,
    pub skin: Skin,
    pub positions: Vec<[f32; 3]>,
    /// Indices into `skin`.
    pub joints: Vec<[u16; 4]>,
    pub weights: Vec<[f32; 4]>,
    pub triangles: Vec<[u32; 3]>,
}

impl From<Mesh> for Shape {
    fn from(Mesh { name, skin, positions, joints, weights, triangles, .. }: Mesh) -> Self {
        let joints = joints.iter().map(|four| four.map(|joint| joint as u16)).collect();
        Self { name, skin, positions, joints, weights, triangles }
    }
}

impl Shape {
    /// A spindle from each joint to each of its children. A joint that has neither gets a small one of its own.
    pub fn of_bones(asset: &Asset) -> Self {
        let (skeleton, joints) = (asset.skeleton(), asset.skeleton().joints());
        let rest: Vec<DVec3> = skeleton.rest_model().iter().map(|at| at.translation).collect();
        let size = rest.iter().map(|at| at.distance(rest[0])).fold(0.0, f64::max);
        let (positions, triangles, weights) = Default::default();
        let mut shape = Self {
            name: "bones".into(),
            skin: skeleton.rest_skin(),
            joints: Vec::new(),
            positions,
            triangles,
            weights,
        };
        // The line from a root on the ground up to the hips is no bone.
        let is_ground =
            |joint: usize| joints[joint].parent.is_none() && rest[joint] == DVec3::ZERO && asset.skins().len() == 1;
        for (child, parent) in joints.iter().enumerate().filter_map(|(child, joint)| Some((child, joint.parent?))) {
            if rest[child] != rest[parent] && !is_ground(parent) {
                shape.add_spindle(parent, rest[parent], rest[child] - rest[parent], 0.03 * size);
            }
        }
        if shape.triangles.is_empty() {
            (0..joints.len()).for_each(|joint| shape.add_spindle(joint, rest[joint], 0.1 * DVec3::Y, 0.02));
        }
        shape
    }

    /// Its faces share no vertices, so that they are shaded flat.
    fn add_spindle(&mut self, joint: usize, start: DVec3, along: DVec3, widest: f64) {
        let (across, radius) = (along.normalize().any_orthonormal_vector(), (0.12 * along.length()).min(widest));
        let other = along.normalize().cross(across);
        let ring = [across, other, -across, -other].map(|out| start + 0.2 * along + radius * out);
        for side in 0..4 {
            let (this, next) = (ring[side], ring[(side + 1) % 4]);
            for face in [[start, next, this], [this, next, start + along]] {
                self.triangles.push([0, 1, 2].map(|corner| self.positions.len() as u32 + corner));
                self.positions.extend(face.map(|corner| corner.as_vec3().to_array()));
                self.joints.extend([[joint as u16, 0, 0, 0]; 3]);
                self.weights.extend([[1.0, 0.0, 0.0, 0.0]; 3]);
            }
        }
    }
}
