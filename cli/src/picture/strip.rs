//! Frames of one character side by side, from the front and from its right. The left side is blue and the right red.

use super::Bounds;
use super::canvas::{Canvas, Rgb, color};
use super::figure::{Bone, Side, figure};
use super::world;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use throng::{CharacterId, Crowd, DebugLine, GroundPlane};

const COLUMNS: u64 = 8;
/// The pixels that a figure may fill, the least width of its cell, and the room around it.
const ROOM: Vec2 = Vec2::new(260.0, 280.0);
const NARROWEST: f32 = 130.0;
const MARGIN: f32 = 22.0;
/// Degrees that the figure is turned in each row, if it faces +Z.
const VIEWS: [f32; 2] = [20.0, 90.0];
/// The most segments of sweeps in one cell.
const MAX_SWEPT: usize = 4096;

const PAPER: Rgb = color(0xf6f3ec);
const FAINT: Rgb = color(0xd5d0c4);
const INK: Rgb = color(0x30343c);
const LEFT: Rgb = color(0x2274d6);
const RIGHT: Rgb = color(0xe0482f);
const SWEPT: Rgb = color(0xe9b44c);

pub struct Strip {
    wanted: Vec<u64>,
    shots: Vec<Shot>,
    /// What has been swept since the last shot.
    swept: Vec<[Vec3; 2]>,
}

/// One frame, in model space.
struct Shot {
    frame: u64,
    bones: Vec<Bone>,
    lines: Vec<DebugLine>,
    swept: Vec<[Vec3; 2]>,
    ground: Option<GroundPlane>,
}

impl Shot {
    fn bounds(&self, view: Quat) -> Bounds {
        Bounds::of(self.bones.iter().map(|bone| &bone.ends).chain(&self.swept).flatten().map(|&end| view * end))
    }
}

impl Strip {
    /// For a run of so many frames, whose first and last it shows.
    pub fn new(frames: u64) -> Self {
        let frame = |column: u64| (u128::from(frames - 1) * u128::from(column) / u128::from(COLUMNS - 1)) as u64;
        Self { wanted: (0..COLUMNS).map(frame).collect(), shots: Vec::new(), swept: Vec::new() }
    }

    /// Takes note of a character after each frame, and keeps those that are to be shown.
    pub fn watch(&mut self, frame: u64, crowd: &mut Crowd, id: CharacterId) -> throng::Result<()> {
        self.swept.extend(world::swept(crowd, id)?);
        self.swept.drain(..self.swept.len().saturating_sub(MAX_SWEPT));
        if self.wanted.contains(&frame) {
            let (bones, lines) = (figure(crowd.graph().asset(), crowd.model(id)?), crowd.debug_lines(id)?);
            let (swept, ground) = (std::mem::take(&mut self.swept), world::ground(crowd, id));
            self.shots.push(Shot { frame, bones, lines, swept, ground });
        }
        Ok(())
    }

    /// All figures have one scale and one height of 0. Each is centred in its cell, however far it has travelled.
    pub fn draw(&self) -> Canvas {
        let views = VIEWS.map(|degrees| Quat::from_rotation_y(degrees.to_radians()));
        let all = || self.shots.iter().flat_map(|shot| views.map(|view| shot.bounds(view)));
        let heights = Bounds::of(all().flat_map(|bounds| [bounds.low, bounds.high]));
        let extent = Vec2::new(all().map(|bounds| bounds.size().x).fold(0.0, f32::max), heights.size().y);
        let scale = Some((ROOM / extent).min_element()).filter(|scale| scale.is_finite()).unwrap_or(1.0);
        let cell = ((extent * scale).min(ROOM) + 2.0 * MARGIN).max(Vec2::new(NARROWEST, 0.0)).ceil();

        let size = cell * Vec2::new(self.shots.len() as f32, VIEWS.len() as f32) + Vec2::Y * MARGIN;
        let mut canvas = Canvas::new(size, PAPER);
        for (column, shot @ Shot { frame, bones, lines, swept, ground }) in self.shots.iter().enumerate() {
            let middle = cell.x * (column as f32 + 0.5);
            number(&mut canvas, *frame, Vec2::new(middle, MARGIN / 2.0));
            for (row, view) in views.into_iter().enumerate() {
                let anchor = Vec2::new(shot.bounds(view).centre().x, heights.low.y);
                let base = Vec2::new(middle, cell.y * (row + 1) as f32);
                let to_pixels = |point: Vec2| base + (point - anchor) * Vec2::new(scale, -scale);
                let corners = [base - Vec2::new(cell.x / 2.0, cell.y - MARGIN), base + Vec2::new(cell.x / 2.0, MARGIN)];
                let (centre, half) = (shot.bounds(view).centre(), (cell.x - MARGIN) / 2.0 / scale);
                let floor = [-half, half].map(|side| {
                    let place = centre + Vec3::X * side;
                    to_pixels(Vec2::new(place.x, ground.map_or(0.0, |ground| height(ground, view, place))))
                });
                // A rig's origin may be anywhere, so without a ground it counts as the floor only near the feet.
                let is_shown = ground.is_some() || (floor[0].y - base.y).abs() < MARGIN;
                if let Some([from, to]) = clip(floor, corners).filter(|_| is_shown) {
                    canvas.stroke(from, to, 1.5, FAINT);
                }
                draw_figure(&mut canvas, bones, |point| to_pixels((view * point).xy()).extend((view * point).z));
                for ends in swept {
                    let [from, to] = ends.map(|end| to_pixels((view * end).xy()));
                    canvas.stroke(from, to, 1.5, SWEPT);
                }
                for line in lines {
                    let ends = [line.from, line.to].map(|end| to_pixels((view * Vec3::from(end)).xy()));
                    let [red, green, blue] = line.kind.color();
                    if let Some([from, to]) = clip(ends, corners) {
                        canvas.stroke(from, to, 1.5, color(u32::from_be_bytes([0, red, green, blue])));
                    }
                }
            }
        }
        canvas
    }
}

/// The height of a ground that is turned by `view`, under or over a place.
fn height(ground: GroundPlane, view: Quat, place: Vec3) -> f32 {
    let [point, normal] = [ground.point, ground.normal].map(|own| view * Vec3::from(own));
    place.y + (point - place).dot(normal) / normal.y
}

/// The part of a line that lies in a box, so that a far target does not cross the other frames.
fn clip([from, to]: [Vec2; 2], [low, high]: [Vec2; 2]) -> Option<[Vec2; 2]> {
    let (first, second) = ((low - from) / (to - from), (high - from) / (to - from));
    let (enters, leaves) = (first.min(second).max_element().max(0.0), first.max(second).min_element().min(1.0));
    (enters <= leaves && (to - from).is_finite()).then(|| [enters, leaves].map(|share| from.lerp(to, share)))
}

/// `project` gives pixels, and a depth that grows toward the viewer.
fn draw_figure(canvas: &mut Canvas, bones: &[Bone], project: impl Fn(Vec3) -> Vec3) {
    let mut lines: Vec<_> = bones.iter().map(|bone| (bone.ends.map(&project), bone.side)).collect();
    lines.sort_by(|(a, _), (b, _)| (a[0].z + a[1].z).total_cmp(&(b[0].z + b[1].z)));
    for ([from, to], side) in lines {
        let color = match side {
            Side::Left => LEFT,
            Side::Middle => INK,
            Side::Right => RIGHT,
        };
        // Fingers would be a blot at the width of a limb.
        let width = (from.xy().distance(to.xy()) / 5.0).clamp(1.5, 3.5);
        canvas.stroke(from.xy(), to.xy(), width, color);
        canvas.stroke(to.xy(), to.xy(), 1.8 * width, color);
    }
}

/// Writes a number with its top at `top`. Each digit is one line through the points of a 2 by 3 grid.
fn number(canvas: &mut Canvas, number: u64, top: Vec2) {
    const DIGITS: [&[u8]; 10] = [
        &[0, 1, 5, 4, 0],
        &[1, 5],
        &[0, 1, 3, 2, 4, 5],
        &[0, 1, 3, 2, 3, 5, 4],
        &[0, 2, 3, 1, 5],
        &[1, 0, 2, 3, 5, 4],
        &[1, 0, 4, 5, 3, 2],
        &[0, 1, 5],
        &[2, 0, 1, 5, 4, 2, 3],
        &[3, 2, 0, 1, 5, 4],
    ];
    let (text, pitch) = (number.to_string(), 5.0);
    for (index, digit) in text.bytes().enumerate() {
        let corner = top + Vec2::X * pitch * (2.0 * index as f32 - text.len() as f32);
        let point = |at: u8| corner + pitch * Vec2::new((at % 2).into(), (at / 2).into());
        for pair in DIGITS[usize::from(digit - b'0')].windows(2) {
            canvas.stroke(point(pair[0]), point(pair[1]), 1.5, INK.midpoint(FAINT));
        }
    }
}
