//! Flat-shaded triangles with a depth buffer, so that a foot which is in the ground shows as such.

use crate::{Result, affine};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use std::path::Path;
use throng::HeightField;
use throng::import::Mesh;
use tiny_skia::{IntSize, Pixmap};

const WIDTH: usize = 1800;
const HEIGHT: usize = 900;
const SKY: Vec3 = Vec3::new(0.85, 0.91, 0.96);
const SUN: Vec3 = Vec3::new(-0.36, 0.8, 0.48);

pub struct Scene {
    /// The rig's size, which all lengths go by.
    size: f32,
    /// Each one's nearness and colour.
    pixels: Vec<(f32, Vec3)>,
}

impl Scene {
    pub fn new(size: f32) -> Self {
        Self { size, pixels: vec![(f32::MIN, SKY); WIDTH * HEIGHT] }
    }

    pub fn add_ground(&mut self, ground: &HeightField) {
        let cell = self.size / 8.0;
        let at = |x: i32, z: i32| {
            let (x, z) = (x as f32 * cell, z as f32 * cell);
            Vec3::new(x, ground.height(x, z).unwrap_or(0.0), z)
        };
        for (x, z) in (-48..48).flat_map(|x| (-40..72).map(move |z| (x, z))) {
            let color = Vec3::new(0.5, 0.7, 0.42) * if ((x >> 1) + (z >> 1)) & 1 == 0 { 1.0 } else { 0.93 };
            self.add_lit([at(x, z), at(x, z + 1), at(x + 1, z)], color);
            self.add_lit([at(x + 1, z), at(x, z + 1), at(x + 1, z + 1)], color);
        }
    }

    pub fn add_marker(&mut self, at: Vec3) {
        for (x, y) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
            let corners = [Vec3::X * x, Vec3::Y * y, Vec3::Z].map(|corner| at + corner * 0.08 * self.size);
            self.add(corners, Vec3::new(0.8 + 0.1 * y - 0.05 * x, 0.1, 0.1));
        }
    }

    /// Skins a mesh by the `joints`' places in the world, and adds it with the shadow straight under it.
    pub fn add_mesh(&mut self, mesh: &Mesh, joints: &[Affine3A], ground: &HeightField) {
        let skin = mesh.skin.joints.iter().zip(&mesh.skin.inverse_binds);
        let skin: Vec<_> = skin.map(|(&joint, inverse_bind)| joints[joint] * affine(inverse_bind)).collect();
        let vertex = |index: u32| -> Vec3 {
            let influences = mesh.joints[index as usize].into_iter().zip(mesh.weights[index as usize]);
            let position = mesh.positions[index as usize].into();
            influences.map(|(joint, weight)| skin[joint as usize].transform_point3(position) * weight).sum()
        };
        let gap = self.size * 0.003;
        for corners in mesh.triangles.iter().map(|triangle| triangle.map(vertex)) {
            self.add_lit(corners, Vec3::new(0.95, 0.55, 0.25));
            self.add(
                corners.map(|at| at.with_y(ground.height(at.x, at.z).unwrap_or(0.0) + gap)),
                Vec3::new(0.24, 0.36, 0.24),
            );
        }
    }

    fn add_lit(&mut self, [a, b, c]: [Vec3; 3], color: Vec3) {
        self.add([a, b, c], color * (0.4 + 0.6 * (b - a).cross(c - a).normalize_or_zero().dot(SUN).max(0.0)));
    }

    fn add(&mut self, corners: [Vec3; 3], color: Vec3) {
        let (frame, zoom) = (Vec2::new(WIDTH as f32, HEIGHT as f32), WIDTH as f32 / (8.6 * self.size));
        let centre = (frame * Vec2::new(0.5, 0.6)).extend(0.0);
        let seen = corners.map(|at| Quat::from_rotation_x(0.42) * at * Vec3::new(zoom, -zoom, zoom) + centre);
        let [a, b, c] = seen.map(Vec3Swizzles::xy);
        let (low, high) = (a.min(b).min(c).as_uvec2(), a.max(b).max(c).ceil().min(frame).as_uvec2());
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let at = Vec2::new(x as f32, y as f32) + 0.5;
            let areas = [(b, c), (c, a), (a, b)].map(|(from, to)| (from - at).perp_dot(to - at));
            let shares = Vec3::from(areas) / (b - a).perp_dot(c - a);
            let (nearness, pixel) = (shares.dot(seen.map(|at| at.z).into()), y as usize * WIDTH + x as usize);
            if shares.cmpge(Vec3::ZERO).all() && nearness > self.pixels[pixel].0 {
                self.pixels[pixel] = (nearness, color);
            }
        }
    }

    pub fn save(&self, path: &Path) -> Result {
        let bytes = self.pixels.iter().flat_map(|(_, color)| color.extend(1.0).to_array().map(|x| (x * 255.0) as u8));
        let image =
            IntSize::from_wh(WIDTH as u32, HEIGHT as u32).and_then(|size| Pixmap::from_vec(bytes.collect(), size));
        let png = image.ok_or("the picture has no size")?.encode_png()?;
        std::fs::write(path, png).map_err(|cause| format!("{}: {cause}", path.display()).into())
    }
}
