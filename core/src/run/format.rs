//! The forms in which the host can have an output written.

use super::axes::Pick;
use super::{Axes, Output};
use crate::{Error, Result};

/// The `f32`s that stand for one joint or socket.
///
/// Matrices multiply column vectors. For a host that multiplies row vectors, rows and columns trade places: Direct3D's
/// row-major 4x4 is [`Columns4x4`](Self::Columns4x4).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// As the [`Output`] says.
    #[default]
    Native,
    /// Three rows of four, each ending with a component of the translation.
    Rows3x4,
    /// Four columns of three, the last of which is the translation.
    Columns3x4,
    /// Four rows of four, the last of which is 0, 0, 0, 1.
    Rows4x4,
    /// Four columns of four, the last of which is the translation and 1.
    Columns4x4,
    /// The real part and then the dual part, each as x, y, z, w. Scale is dropped, and the sign is either.
    DualQuaternion,
    /// A [`Transform`](crate::asset::Transform). Shear is dropped.
    Transform,
}

/// How an output is written. The default is as the [`Output`] says, and costs least.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Format {
    layout: Layout,
    axes: Axes,
    in_world: bool,
}

/// What one item of an output is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Item {
    Matrix,
    Transform,
    DualQuaternion,
    Corners,
}

impl Item {
    fn of(output: Output) -> Option<Self> {
        match output {
            Output::Skinning(_) | Output::Model | Output::Sockets => Some(Self::Matrix),
            Output::Local => Some(Self::Transform),
            Output::Bounds => Some(Self::Corners),
            Output::Curves => None,
        }
    }

    pub(super) fn floats(self) -> usize {
        match self {
            Self::Matrix => 12,
            Self::Transform => 10,
            Self::DualQuaternion => 8,
            Self::Corners => 6,
        }
    }
}

/// How an output's items become the host's: they are moved to the world, made into another kind, and picked from.
pub(super) struct Conversion {
    pub from: Item,
    pub to_world: bool,
    pub to: Item,
    /// The first `floats` of them are written.
    pub picks: [Pick; 16],
    pub floats: usize,
}

impl Conversion {
    /// Where picks find the constants 0 and 1, past the floats of any item.
    pub(super) const ZERO: usize = 12;
    pub(super) const ONE: usize = 13;
}

impl Format {
    /// The layout of joints and sockets. Curves and bounds have only their own.
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// The host's axes and unit. The vertices that it skins must be in those too.
    pub fn axes(self, axes: Axes) -> Self {
        Self { axes, ..self }
    }

    /// Whether matrices and bounds are in the world, by the character's `position` and `rotation` and the graph's
    /// `model_offset`, rather than in model space. Sockets always are, and local transforms cannot be.
    pub fn in_world(self, in_world: bool) -> Self {
        Self { in_world, ..self }
    }

    /// Whether writing an output takes the characters' places in the world.
    #[doc(hidden)]
    #[inline]
    pub fn needs_place(self, output: Output) -> bool {
        self.in_world && matches!(output, Output::Skinning(_) | Output::Model | Output::Bounds)
    }

    /// The bytes of an output that takes `native` bytes in the default format.
    #[doc(hidden)]
    pub fn bytes(self, output: Output, native: usize) -> Result<usize> {
        if self.in_world && output == Output::Local {
            return Err(Error::argument("local transforms cannot be in the world; `Model` can, in any layout"));
        }
        Ok(self.conversion(output).map_or(native, |own| native / own.from.floats() * own.floats))
    }

    /// `None` if the output is written as it is made.
    #[inline]
    pub(super) fn conversion(self, output: Output) -> Option<Conversion> {
        if self == Self::default() { None } else { self.plan(output) }
    }

    fn plan(self, output: Output) -> Option<Conversion> {
        let (from, axes, to_world) = (Item::of(output)?, self.axes, self.needs_place(output));
        let (to, floats) = match self.layout {
            _ if from == Item::Corners => (from, from.floats()),
            Layout::Native => (from, from.floats()),
            Layout::Rows3x4 | Layout::Columns3x4 => (Item::Matrix, 12),
            Layout::Rows4x4 | Layout::Columns4x4 => (Item::Matrix, 16),
            Layout::DualQuaternion => (Item::DualQuaternion, 8),
            Layout::Transform => (Item::Transform, 10),
        };
        let element = |row, column| match (row, column) {
            (3, 3) => Pick::plain(Conversion::ONE),
            (3, _) => Pick::plain(Conversion::ZERO),
            _ => axes.of_matrix(row, column),
        };
        let pick = |index: usize| match (to, self.layout) {
            _ if index >= floats => Pick::plain(Conversion::ZERO),
            (Item::Matrix, Layout::Columns3x4) => element(index % 3, index / 3),
            (Item::Matrix, Layout::Columns4x4) => element(index % 4, index / 4),
            (Item::Matrix, _) => element(index / 4, index % 4),
            (Item::Transform, _) => axes.of_transform(index),
            (Item::DualQuaternion, _) => axes.of_dual_quaternion(index),
            (Item::Corners, _) => {
                // Along a flipped axis, the lowest corner comes from the highest.
                let pick = axes.of_point(index % 3);
                pick.after(if (pick.factor < 0.0) == (index < 3) { 3 } else { 0 })
            }
        };
        let picks: [Pick; 16] = std::array::from_fn(pick);
        let is_kept = |(index, pick): (usize, &Pick)| pick.from == index && pick.factor == 1.0;
        let is_native = to == from && floats == from.floats() && picks[..floats].iter().enumerate().all(is_kept);
        (to_world || !is_native).then_some(Conversion { from, to_world, to, picks, floats })
    }
}
