//! A batch's poses with characters in the lanes, and the moves between that form and rows.

use crate::bake::{Channel, Channels, JointChannels};
use throng_simd::{LINE, Lanes, Line, Quat, Vec3};

/// The local poses of a batch.
pub(crate) struct Columns<'a, L: Lanes> {
    pub(crate) channels: &'a Channels,
    pub(crate) columns: &'a mut [L],
    /// The lanes that writes reach. The others keep their bits.
    pub(crate) active: L::Mask,
}

/// One register of each character of a batch.
pub(crate) struct Rows<'a> {
    pub lines: &'a mut [Line],
    /// The lines from one character's register to the next one's.
    pub stride: usize,
}

impl<'a, L: Lanes> Columns<'a, L> {
    #[inline(always)]
    pub(crate) fn new(channels: &'a Channels, lines: &'a mut [Line]) -> Self {
        Self { channels, columns: bytemuck::cast_slice_mut(lines), active: L::splat(0.0).less(L::splat(1.0)) }
    }

    #[inline(always)]
    pub(crate) fn read<const N: usize>(&self, channel: &Channel<N>) -> [L; N] {
        let mut value = [L::splat(0.0); N];
        match channel {
            Channel::Constant(constant) => {
                for k in 0..N {
                    value[k] = L::splat(constant[k]);
                }
            }
            Channel::Varying(first) => value.copy_from_slice(&self.columns[*first as usize..][..N]),
        }
        value
    }

    /// A control that writes a constant channel has said that it would write what is there already.
    #[inline(always)]
    fn write<const N: usize>(&mut self, channel: Channel<N>, value: [L; N]) {
        if let Channel::Varying(first) = channel {
            let columns = &mut self.columns[first as usize..][..N];
            for k in 0..N {
                columns[k] = L::select(self.active, value[k], columns[k]);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn rotation(&self, joint: usize) -> Quat<L> {
        self.read(&self.channels.joints[joint].rotation).into()
    }

    #[inline(always)]
    pub(crate) fn translation(&self, joint: usize) -> Vec3<L> {
        self.read(&self.channels.joints[joint].translation).into()
    }

    /// A joint's scale, or `None` if it is always 1.
    #[inline(always)]
    pub(crate) fn scale(&self, joint: usize) -> Option<Vec3<L>> {
        let channel = &self.channels.joints[joint].scale;
        if *channel == Channel::Constant([1.0; 3]) { None } else { Some(self.read(channel).into()) }
    }

    #[inline(always)]
    pub(crate) fn set_rotation(&mut self, joint: usize, rotation: Quat<L>) {
        self.write(self.channels.joints[joint].rotation, rotation.to_array());
    }

    #[inline(always)]
    pub(crate) fn set_translation(&mut self, joint: usize, translation: Vec3<L>) {
        self.write(self.channels.joints[joint].translation, translation.to_array());
    }

    #[inline(always)]
    pub(crate) fn set_scale(&mut self, joint: usize, scale: Vec3<L>) {
        self.write(self.channels.joints[joint].scale, scale.to_array());
    }

    #[inline(always)]
    pub(crate) fn swap_curves(&mut self, [first, second]: [usize; 2]) {
        let (first, second) = (self.channels.curves[first], self.channels.curves[second]);
        let values = (self.read(&first), self.read(&second));
        self.write(first, values.1);
        self.write(second, values.0);
    }

    /// Where a joint's parts come from.
    #[inline(always)]
    pub(crate) fn channels(&self, joint: usize) -> &'a JointChannels {
        &self.channels.joints[joint]
    }

    /// A vector in a joint's space, stretched by the joint's scale.
    #[inline(always)]
    pub(crate) fn scaled(&self, joint: usize, vector: Vec3<L>) -> Vec3<L> {
        if let Some(scale) = self.scale(joint) { vector.scale(scale) } else { vector }
    }

    /// Takes a vector from a joint's space to its parent's.
    #[inline(always)]
    pub(crate) fn vector_to_parent(&self, joint: usize, vector: Vec3<L>) -> Vec3<L> {
        self.rotation(joint).rotate(self.scaled(joint, vector))
    }

    /// Takes a vector from the space of a joint's parent to the joint's. An axis of zero scale gives zero.
    #[inline(always)]
    pub(crate) fn vector_from_parent(&self, joint: usize, vector: Vec3<L>) -> Vec3<L> {
        let turned = self.rotation(joint).conjugate().rotate(vector);
        let Some(scale) = self.scale(joint) else { return turned };
        turned.scale(Vec3::new(inverse(scale.x), inverse(scale.y), inverse(scale.z)))
    }

    /// Takes a vector into the space of the last joint of a `path`, from the space above its first.
    #[inline(always)]
    pub(crate) fn vector_down(&self, path: &[usize], mut vector: Vec3<L>) -> Vec3<L> {
        for &joint in path {
            vector = self.vector_from_parent(joint, vector);
        }
        vector
    }

    /// As [`Columns::vector_down`], for a point.
    #[inline(always)]
    pub(crate) fn point_down(&self, path: &[usize], mut point: Vec3<L>) -> Vec3<L> {
        for &joint in path {
            point = self.vector_from_parent(joint, point - self.translation(joint));
        }
        point
    }

    /// Fills the columns from whole rows or, with `BACK`, the rows from the columns.
    #[inline(always)]
    pub(crate) fn transpose<const BACK: bool>(&mut self, rows: &mut Rows) {
        let (parts, channels) = (LINE / L::WIDTH, self.channels);
        let (lanes, stride): (&mut [L], _) = (bytemuck::cast_slice_mut(rows.lines), rows.stride * parts);
        for group in 0..channels.rotations.div_ceil(L::WIDTH) {
            for component in 0..4 {
                let in_rows = &mut lanes[(group / parts * 4 + component) * parts + group % parts..];
                square::<L, BACK>(in_rows, stride, &mut self.columns[4 * group * L::WIDTH + component..], 4);
            }
        }
        for group in channels.rotation_lines() * parts..channels.lines() * parts {
            square::<L, BACK>(&mut lanes[group..], stride, &mut self.columns[group * L::WIDTH..], 1);
        }
    }

    /// Gives every rotation unit length.
    #[inline(always)]
    pub(crate) fn normalize(&mut self) {
        for rotation in &mut self.columns.as_chunks_mut::<4>().0[..self.channels.rotations] {
            *rotation = Quat::from(*rotation).normalize().to_array();
        }
    }

    /// Fills one lane of some columns from that character's row or, with `BACK`, the other way.
    #[inline(always)]
    pub(crate) fn fetch<const BACK: bool>(&mut self, rows: &mut Rows, lane: usize, places: &[[u32; 2]]) {
        let row: &mut [f32] = bytemuck::cast_slice_mut(&mut rows.lines[lane * rows.stride..]);
        for &[column, in_row] in places {
            let (column, in_row) = (&mut self.columns[column as usize].lanes_mut()[lane], &mut row[in_row as usize]);
            if BACK { *in_row = *column } else { *column = *in_row }
        }
    }
}

#[inline(always)]
fn inverse<L: Lanes>(scale: L) -> L {
    L::select(L::splat(1e-9).less(scale.abs()), L::splat(1.0) / scale, L::splat(0.0))
}

/// Transposes one square between two strided runs of lanes.
#[inline(always)]
fn square<L: Lanes, const BACK: bool>(rows: &mut [L], row_stride: usize, columns: &mut [L], column_stride: usize) {
    let (rows, columns) = ((rows, row_stride), (columns, column_stride));
    let ((from, from_stride), (to, to_stride)) = if BACK { (columns, rows) } else { (rows, columns) };
    // With strides that are plainly small, one bounds check serves each side.
    let (from_stride, to_stride) = (from_stride as u32 as usize, to_stride as u32 as usize);
    let (from, to) = (&from[..=(L::WIDTH - 1) * from_stride], &mut to[..=(L::WIDTH - 1) * to_stride]);
    let mut square = [L::splat(0.0); LINE];
    for k in 0..L::WIDTH {
        square[k] = from[k * from_stride];
    }
    L::transpose(&mut square);
    for k in 0..L::WIDTH {
        to[k * to_stride] = square[k];
    }
}
