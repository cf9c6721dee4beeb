//! Draws poses of the car side by side, as wire frames in SVG.

use crate::rig::JOINTS;
use glam::Vec3;
use throng::Matrix3x4;

const CELL: f32 = 300.0;
const PIXELS_A_METRE: f32 = 48.0;

/// A line through the part that a joint carries, in the joint's space, and its colour.
fn outline(joint: &str) -> (Vec<Vec3>, &'static str) {
    let block = |half: [f32; 3]| {
        let corner = |bits: u8| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
        [0, 1, 3, 2, 0, 4, 5, 1, 5, 7, 3, 7, 6, 2, 6, 4].map(|bits| corner(bits) * Vec3::from(half)).into()
    };
    match joint {
        "hull" => (block([0.9, 0.35, 1.9]), "#789"),
        "bumper" => (block([0.9, 0.08, 0.08]), "#c33"),
        "turret" => (block([0.45, 0.25, 0.55]), "#283"),
        "muzzle" => (vec![Vec3::ZERO, Vec3::NEG_Z * 1.6], "#283"),
        _ if joint.starts_with("aerial") => (vec![Vec3::ZERO, Vec3::Y * 0.6], "#d80"),
        _ if joint.starts_with("wheel") => {
            let rim = (0..=16).map(|step| glam::Quat::from_rotation_x(step as f32 * 22.5_f32.to_radians()) * Vec3::Y);
            ([Vec3::ZERO].into_iter().chain(rim).map(|point| point * 0.45).collect(), "#222")
        }
        _ => (Vec::new(), "none"),
    }
}

/// A picture with a cell for each caption and pose in model space, seen from the front left.
pub fn strip(frames: &[(&str, Vec<Matrix3x4>)]) -> String {
    let mut svg =
        format!("<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{CELL}'>\n", CELL * frames.len() as f32);
    svg += "<rect width='100%' height='100%' fill='white'/>\n";
    for (cell, (caption, pose)) in frames.iter().enumerate() {
        let middle = CELL * (cell as f32 + 0.5);
        svg += &format!("<text x='{middle}' y='285' text-anchor='middle' font-family='sans-serif'>{caption}</text>\n");
        for ((joint, ..), matrix) in JOINTS.iter().zip(pose) {
            let (line, color) = outline(joint);
            let matrix = glam::Affine3A::from_cols_array_2d(&[0, 1, 2, 3].map(|index| matrix.column(index)));
            let project = |point: &Vec3| {
                let at = matrix.transform_point3(*point) * PIXELS_A_METRE;
                let (right, up) = (at.dot(Vec3::new(0.6, 0.0, -0.8)), at.dot(Vec3::new(-0.32, 0.92, -0.24)));
                format!("{:.1},{:.1} ", middle + right, 205.0 - up)
            };
            let points: String = line.iter().map(project).collect();
            svg += &format!("<polyline points='{points}' fill='none' stroke='{color}' stroke-width='2'/>\n");
        }
    }
    svg + "</svg>\n"
}
