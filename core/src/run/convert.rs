//! Puts an output into the host's format on its way to memory, while characters are still in the lanes.

use super::batch::{self, Member};
use super::format::{Conversion, Item};
use super::writer::Lines;
use crate::program::Program;
use throng_simd::{Affine, LINE, Lanes, Quat, Vec3};

/// Converts one output of one batch.
pub(super) struct Converter<L> {
    conversion: Conversion,
    /// From model space to the world.
    world: Option<Affine<L>>,
    /// The item that is picked from, and the constants.
    item: [L; LINE],
    /// Two lines that are filled in turn, and how many floats have gone into them in all.
    ring: [L; 2 * LINE],
    filled: usize,
}

impl<L: Lanes> Converter<L> {
    #[inline(always)]
    pub(super) fn new(conversion: Conversion, program: &Program, members: &[Member]) -> Self {
        let (mut world, mut item) = (None, [L::splat(0.0); LINE]);
        if conversion.to_world {
            let (position, rotation) = batch::places(members);
            world = Some(Affine::rigid(rotation, position) * Affine::splat(&program.sockets.model_offset.0));
        }
        item[Conversion::ONE] = L::splat(1.0);
        Self { conversion, world, item, ring: [L::splat(0.0); 2 * LINE], filled: 0 }
    }

    /// Converts whole items and writes the lines that they fill. After the last items, it also writes what is left.
    #[inline(always)]
    pub(super) fn write(&mut self, items: &[L], is_last: bool, lines: &mut Lines) {
        L::outlined(
            #[inline(always)]
            || {
                let mut items = items.chunks_exact(self.conversion.from.floats());
                loop {
                    let line = self.filled / LINE;
                    match items.next() {
                        Some(item) => self.append(item),
                        None if is_last && !self.filled.is_multiple_of(LINE) => self.filled = (line + 1) * LINE,
                        None => return,
                    }
                    if self.filled / LINE > line {
                        lines.put(&self.ring.as_chunks().0[line % 2]);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn append(&mut self, item: &[L]) {
        self.reshape(item);
        let Conversion { picks, floats, .. } = &self.conversion;
        for (offset, pick) in picks[..*floats].iter().enumerate() {
            self.ring[(self.filled + offset) % (2 * LINE)] = self.item[pick.from % LINE] * L::splat(pick.factor);
        }
        self.filled += floats;
    }

    /// Keeps an item as the kind that is picked from, and in the space that the host wants.
    #[inline(always)]
    fn reshape(&mut self, item: &[L]) {
        let (to, out) = (self.conversion.to, &mut self.item);
        let (translation, rotation, scale) = if let Ok(&elements) = <&[L; 12]>::try_from(item) {
            let mut matrix = Affine::from(elements);
            if let Some(world) = self.world {
                matrix = world * matrix;
            }
            if to == Item::Matrix {
                return out[..12].copy_from_slice(&matrix.to_array());
            }
            let (rotation, scale) = rotation_and_scale(matrix.rows);
            (matrix.translation, rotation, scale)
        } else if let &[a, b, c, x, y, z, w, d, e, f] = item {
            (Vec3::new(a, b, c), Quat::new(x, y, z, w), Vec3::new(d, e, f))
        } else {
            let mut corners = [Vec3::new(item[0], item[1], item[2]), Vec3::new(item[3], item[4], item[5])];
            if let Some(world) = &self.world {
                corners = enclose(world, corners);
            }
            out[..3].copy_from_slice(&corners[0].to_array());
            return out[3..6].copy_from_slice(&corners[1].to_array());
        };
        match to {
            Item::Matrix => out[..12].copy_from_slice(&Affine::rigid(rotation, translation).scaled(scale).to_array()),
            Item::DualQuaternion => {
                let dual = Quat::from_parts(translation * L::splat(0.5), L::splat(0.0)) * rotation;
                out[..4].copy_from_slice(&rotation.to_array());
                out[4..8].copy_from_slice(&dual.to_array());
            }
            Item::Transform | Item::Corners => {
                out[..3].copy_from_slice(&translation.to_array());
                out[3..7].copy_from_slice(&rotation.to_array());
                out[7..10].copy_from_slice(&scale.to_array());
            }
        }
    }
}

/// The corners of the box around a transformed box.
#[inline(always)]
fn enclose<L: Lanes>(matrix: &Affine<L>, [low, high]: [Vec3<L>; 2]) -> [Vec3<L>; 2] {
    let (centre, half) = (matrix.point((low + high) * L::splat(0.5)), (high - low) * L::splat(0.5));
    let mut reach = [L::splat(0.0); 3];
    for axis in 0..3 {
        let Vec3 { x, y, z } = matrix.rows[axis];
        reach[axis] = Vec3::new(x.abs(), y.abs(), z.abs()).dot(half);
    }
    [centre - reach.into(), centre + reach.into()]
}

/// Splits a matrix, given by its rows, into a rotation and the scale before it. A mirror goes into the scale along X.
#[inline(always)]
fn rotation_and_scale<L: Lanes>([first, second, third]: [Vec3<L>; 3]) -> (Quat<L>, Vec3<L>) {
    let (zero, one) = (L::splat(0.0), L::splat(1.0));
    let x = Vec3::new(first.x, second.x, third.x);
    let y = Vec3::new(first.y, second.y, third.y);
    let z = Vec3::new(first.z, second.z, third.z);
    let sign = L::select(x.cross(y).dot(z).less(zero), -one, one);
    let (lengths, least) = (Vec3::new(x.length(), y.length(), z.length()), L::splat(1e-15));
    let x = x * (sign / lengths.x.at_least(least));
    let y = y * (one / lengths.y.at_least(least));
    let z = z * (one / lengths.z.at_least(least));
    // An axis that is scaled to nothing follows from the other two.
    let x = Vec3::select(least.less(lengths.x), x, y.cross(z));
    let y = Vec3::select(least.less(lengths.y), y, z.cross(x));
    let z = Vec3::select(least.less(lengths.z), z, x.cross(y));

    // Each is the quaternion times four times one of its components. The one chosen has a component of a half or more.
    let by_x = Quat::new(one + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y);
    let by_y = Quat::new(x.y + y.x, one - x.x + y.y - z.z, y.z + z.y, z.x - x.z);
    let by_z = Quat::new(z.x + x.z, y.z + z.y, one - x.x - y.y + z.z, x.y - y.x);
    let by_w = Quat::new(y.z - z.y, z.x - x.z, x.y - y.x, one + x.x + y.y + z.z);
    let (by_x_or_y, by_z_or_w) = (Quat::select(y.y.less(x.x), by_x, by_y), Quat::select(x.x.less(-y.y), by_z, by_w));
    let rotation = Quat::select(z.z.less(zero), by_x_or_y, by_z_or_w).normalize_or(Quat::identity());
    (rotation, Vec3 { x: lengths.x * sign, ..lengths })
}
