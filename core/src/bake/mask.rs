//! How much of a layer each joint takes.

use super::{Channel, Channels};
use crate::asset::Transform;
use std::ops::Range;
use throng_simd::Line;

/// Weights in `0..=1`.
#[derive(Clone, Debug, PartialEq)]
pub struct Mask {
    /// For the disassembly.
    pub name: String,
    /// For each joint of the skeleton.
    pub joints: Vec<f32>,
    /// For each curve of the asset.
    pub curves: Vec<f32>,
    /// Whether rotations are masked too. If not, they are left alone, for a control to layer in model space.
    pub rotates: bool,
}

/// A mask in the layout of a register. A rotation's weight is where its x would be.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BakedMask {
    pub name: String,
    pub row: Vec<Line>,
    /// The varying rotations outside of which all weights are zero.
    pub rotations: Range<usize>,
}

impl BakedMask {
    pub(crate) fn new(mask: &Mask, channels: &Channels) -> Self {
        let turn = |joint: usize| if mask.rotates { mask.joints[joint] } else { 0.0 };
        let joint = |joint: usize| {
            let weight = [mask.joints[joint]; 3];
            Transform { translation: weight, rotation: [turn(joint); 4], scale: weight }
        };
        let mut row = vec![Line::default(); channels.lines()];
        channels.write_row(&mut row, joint, |curve| mask.curves[curve]);

        let weighted = |joint: usize| match channels.joints[joint].rotation {
            Channel::Varying(column) if turn(joint) > 0.0 => Some(column as usize / 4),
            _ => None,
        };
        let weighted: Vec<usize> = (0..mask.joints.len()).filter_map(weighted).collect();
        let rotations =
            weighted.iter().min().zip(weighted.iter().max()).map_or(0..0, |(&first, &last)| first..last + 1);
        Self { name: mask.name.clone(), row, rotations }
    }
}
