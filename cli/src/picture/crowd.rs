//! The demo's crowd, as mannequins on a plain that fades into haze. Lengths are metres.

use super::canvas::{Canvas, Rgb, color};
use crate::humanoid::flesh;
use crate::random::variation;
use glam::{Affine3A, Quat, Vec2, Vec3};
use throng::Matrix3x4;
use throng::asset::Skeleton;

/// The most characters that are drawn. The haze would hide any more.
pub const MAX_CROWD: usize = 1500;

const SIZE: Vec2 = Vec2::new(1280.0, 480.0);
/// The camera is over the origin and looks along -Z. Its lens is shifted rather than tilted, so uprights stay upright.
const EYE_HEIGHT: f32 = 4.6;
const FOCAL_PIXELS: f32 = 1150.0;
const HORIZON_PIXELS: f32 = -45.0;
const FIRST_ROW: f32 = 10.9;
const SPACING: f32 = 1.75;
/// The distances at which the haze begins, and hides everything.
const HAZE: [f32; 2] = [11.0, 68.0];

const GROUND: Rgb = color(0xf6f3ec);
const SHADOW: Rgb = color(0xdfdacf);
const BODIES: [Rgb; 5] = [color(0x27496d), color(0x2a9d8f), color(0xe76f51), color(0xe9b44c), color(0x5c7cba)];

struct Limb {
    ends: [Vec3; 2],
    thickness: f32,
    color: Rgb,
}

/// Draws characters of the built-in rig, given the model matrices of one after another.
pub fn crowd(skeleton: &Skeleton, poses: &[Matrix3x4]) -> Canvas {
    let poses = poses.chunks_exact(skeleton.joints().len());
    let mut limbs: Vec<Limb> = poses
        .zip(spots())
        .enumerate()
        .flat_map(|(index, (pose, spot))| mannequin(skeleton, pose, index, spot))
        .collect();
    let range = |limb: &Limb| (limb.ends[0] + limb.ends[1]).with_y(0.0).length();
    limbs.sort_by(|a, b| range(b).total_cmp(&range(a)));

    let mut canvas = Canvas::new(SIZE, GROUND);
    for limb in &limbs {
        let ends = limb.ends.map(|end| Vec3::new(end.x + 0.42 * end.y, 0.0, end.z - 0.3 * end.y));
        Limb { ends, thickness: 0.6 * limb.thickness, color: SHADOW }.draw(&mut canvas);
    }
    limbs.iter().for_each(|limb| limb.draw(&mut canvas));
    canvas
}

/// Places on the ground that fill the view row by row, each from its middle outward.
fn spots() -> impl Iterator<Item = Vec3> {
    (0_u16..).flat_map(|row| {
        let distance = FIRST_ROW + SPACING * f32::from(row);
        let each_side = (distance * SIZE.x / 2.0 / FOCAL_PIXELS / SPACING).ceil() as i16;
        let columns = std::iter::once(0).chain((1..=each_side).flat_map(|column| [-column, column]));
        columns.map(move |column| Vec3::new(SPACING * (f32::from(column) - f32::from(row % 2) / 2.0), 0.0, -distance))
    })
}

fn mannequin(skeleton: &Skeleton, pose: &[Matrix3x4], index: usize, spot: Vec3) -> impl Iterator<Item = Limb> {
    let spread = |stream| 2.0 * variation(index, stream) - 1.0;
    let world = Affine3A::from_scale_rotation_translation(
        Vec3::splat(1.0 + 0.06 * spread(8)),
        Quat::from_rotation_y(0.95 + 0.4 * spread(9)),
        spot + 0.33 * SPACING * Vec3::new(spread(10), 0.0, spread(11)),
    );
    let body = BODIES[(variation(index, 12) * BODIES.len() as f32) as usize];
    skeleton.joints().iter().enumerate().filter_map(move |(own, joint)| {
        let (along, radii) = flesh(&joint.name)?;
        let [from, to] = [joint.parent?, own].map(|joint| world.transform_point3(pose[joint].translation().into()));
        // The left limbs are the far ones, and shade sets them off from the trunk.
        let shade = if joint.name.ends_with("_left") && !joint.name.starts_with("shoulder") { 0.8 } else { 1.0 };
        Some(Limb {
            ends: along.map(|share| from.lerp(to, share)),
            thickness: radii[0] + radii[1],
            color: body * shade,
        })
    })
}

impl Limb {
    fn draw(&self, canvas: &mut Canvas) {
        let project = |point: Vec3| {
            Vec2::new(SIZE.x / 2.0, HORIZON_PIXELS) + Vec2::new(point.x, EYE_HEIGHT - point.y) * FOCAL_PIXELS / -point.z
        };
        let distance = -self.ends[0].midpoint(self.ends[1]).z;
        let clear = ((HAZE[1] - distance) / (HAZE[1] - HAZE[0])).clamp(0.0, 1.0);
        let (width, color) = (self.thickness * FOCAL_PIXELS / distance, GROUND.lerp(self.color, clear * clear));
        canvas.stroke(project(self.ends[0]), project(self.ends[1]), width, color);
    }
}
