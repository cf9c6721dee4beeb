//! All that a control is given beside the pose that it changes.

use super::probe::Probes;
use super::{DebugLine, LineKind, MAX_OPERANDS};
use crate::kernel::Columns;
use throng_simd::{Lanes, Quat, Vec3};

/// One run of a control on a batch. Lanes whose characters do not take part hold anything.
pub(crate) struct Call<'a, 'c, L: Lanes> {
    pub operands: &'a [L; MAX_OPERANDS],
    /// The second pose, if the control reads one.
    pub other: &'a Columns<'c, L>,
    /// Where each character is in the world, if the control says that it needs to know.
    pub position: Vec3<L>,
    pub rotation: Quat<L>,
    /// What the control kept from its last run for each character: as many floats as it asks for.
    pub memory: &'a mut [L],
    /// Where it has not run lately. The memory is then zero, and `dt` too.
    pub is_new: L::Mask,
    /// Seconds since that last run, at most half a second. It is 0 when a character is evaluated again without an
    /// advance, which must then give the same pose.
    pub dt: L,
    /// Where the first lane's debug lines go, if they are wanted.
    pub(crate) lines: Option<&'a mut Vec<DebugLine>>,
    /// Its rays to the ground, which it reaches through [`Call::ask`].
    pub(crate) probes: Probes<'a, L>,
}

impl<'c, L: Lanes> Call<'_, 'c, L> {
    /// For a solver within a solver, which has neither memory nor rays.
    #[inline(always)]
    pub(crate) fn with_operands<'b>(&'b mut self, operands: &'b [L; MAX_OPERANDS]) -> Call<'b, 'c, L> {
        let probes = Probes { floats: &mut [], joints: &[], lanes: &[], characters: &[], ground: None };
        let Self { other, position, rotation, is_new, dt, .. } = *self;
        Call {
            operands,
            other,
            position,
            rotation,
            memory: &mut [],
            is_new,
            dt,
            lines: self.lines.as_deref_mut(),
            probes,
        }
    }

    /// Whether [`Call::draw`] does anything. Work that is only for drawing belongs behind this.
    #[inline(always)]
    pub(crate) fn is_drawing(&self) -> bool {
        self.lines.is_some()
    }

    /// Adds a debug line between two points in model space.
    #[inline(always)]
    pub(crate) fn draw(&mut self, kind: LineKind, from: Vec3<L>, to: Vec3<L>) {
        if let Some(lines) = &mut self.lines {
            let first = |point: Vec3<L>| [point.x.lanes()[0], point.y.lanes()[0], point.z.lanes()[0]];
            lines.push(DebugLine { kind, from: first(from), to: first(to) });
        }
    }
}

impl LineKind {
    /// The red, green and blue that it is usually drawn in.
    pub fn color(self) -> [u8; 3] {
        match self {
            Self::Target => [255, 200, 40],
            Self::Pole => [255, 60, 60],
            Self::Forward => [70, 120, 255],
            Self::Up => [60, 220, 90],
            Self::Limit => [190, 110, 255],
            Self::Ray => [60, 220, 230],
            Self::Socket => [255, 90, 190],
        }
    }
}
