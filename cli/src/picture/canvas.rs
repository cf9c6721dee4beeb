//! Round-ended strokes on pixels, with Y down.

use crate::failure::{Failure, Result};
use crate::output;
use glam::{Vec2, Vec3};
use std::path::Path;
use tiny_skia::{Color, LineCap, Paint, PathBuilder, Pixmap, Stroke, Transform};

/// Red, green and blue, from 0 to 255.
pub type Rgb = Vec3;

pub const fn color(hex: u32) -> Rgb {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec3::new(red as f32, green as f32, blue as f32)
}

fn opaque(color: Rgb) -> Color {
    let [red, green, blue] = color.to_array().map(|channel| channel.round() as u8);
    Color::from_rgba8(red, green, blue, u8::MAX)
}

/// Refuses a path at which [`Canvas::save`] would replace anything but an earlier picture.
pub fn check_path(path: &Path) -> Result {
    output::check_replaceable(path, "PNG", b"\x89PNG\r\n\x1a\n")
}

pub struct Canvas(Pixmap);

impl Canvas {
    pub fn new(size: Vec2, background: Rgb) -> Self {
        let mut pixels = Pixmap::new(size.x as u32, size.y as u32).expect("pictures have sizes of our own choosing");
        pixels.fill(opaque(background));
        Self(pixels)
    }

    /// A line `width` pixels wide, or a dot if its ends are the same. One that is not finite is left out.
    pub fn stroke(&mut self, from: Vec2, to: Vec2, width: f32, color: Rgb) {
        let mut path = PathBuilder::new();
        path.move_to(from.x, from.y);
        path.line_to(to.x, to.y);
        let Some(path) = path.finish() else { return };
        let mut paint = Paint::default();
        paint.set_color(opaque(color));
        let stroke = Stroke { width, line_cap: LineCap::Round, ..Stroke::default() };
        self.0.stroke_path(&path, &paint, &stroke, Transform::identity(), None);
    }

    /// Writes a PNG file.
    pub fn save(&self, path: &Path) -> Result {
        let bytes = self.0.encode_png().map_err(|cause| Failure::about(path.display(), cause))?;
        Ok(output::replace(path, &bytes)?)
    }
}
