//! Reading the outputs that a crowd keeps, and sweeps.

use super::ThrongCharacter;
use super::access::{CrowdMut, Inner, ThrongCrowd, reading};
use crate::graph::handle::{ThrongSocket, ThrongSweep};
use crate::math::{ThrongMatrix, ThrongTransform};
use crate::pointers::{choice, fill, lend, put};
use crate::status::{Result, ThrongStatus};
use bytemuck::{CheckedBitPattern, cast_slice};
use std::mem::MaybeUninit;
use throng::{Bounds, Output, Segment};

/// Something that evaluating a character can give.
/// cbindgen:rename-all=ScreamingSnakeCase
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[expect(clippy::enum_variant_names, reason = "C has one scope for all constants")]
#[allow(dead_code, reason = "C makes its values")]
pub enum ThrongOutputKind {
    /// A ThrongMatrix for each joint of a skin, in the skin's order: its model matrix times its inverse bind matrix.
    ThrongOutputSkinning,
    /// A ThrongMatrix for each joint of the skeleton, in model space.
    ThrongOutputModel,
    /// A ThrongTransform for each joint of the skeleton, in its parent's space.
    ThrongOutputLocal,
    /// A float for each curve of the asset.
    ThrongOutputCurves,
    /// A ThrongMatrix for each socket of the graph, in the world.
    ThrongOutputSockets,
    /// A ThrongBounds.
    ThrongOutputBounds,
}

/// One output.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ThrongOutput {
    pub kind: MaybeUninit<ThrongOutputKind>,
    /// For THRONG_OUTPUT_SKINNING, the index of the skin.
    pub skin: u32,
}

impl ThrongOutput {
    /// cbindgen:ignore
    pub const FIRST_SKIN: Self = Self { kind: MaybeUninit::new(ThrongOutputKind::ThrongOutputSkinning), skin: 0 };

    pub fn read(self) -> Result<Output> {
        Ok(match choice(self.kind, "kind")? {
            ThrongOutputKind::ThrongOutputSkinning => Output::Skinning(self.skin as usize),
            ThrongOutputKind::ThrongOutputModel => Output::Model,
            ThrongOutputKind::ThrongOutputLocal => Output::Local,
            ThrongOutputKind::ThrongOutputCurves => Output::Curves,
            ThrongOutputKind::ThrongOutputSockets => Output::Sockets,
            ThrongOutputKind::ThrongOutputBounds => Output::Bounds,
        })
    }
}

/// One output of a whole crowd.
#[repr(C)]
pub struct ThrongBuffer {
    /// A character's part starts at its `index` times the stride. Those of empty places are zeros.
    pub data: *const u8,
    /// In bytes.
    pub size: usize,
    /// A multiple of 64 bytes.
    pub stride: usize,
}

impl From<(&[u8], usize)> for ThrongBuffer {
    fn from((bytes, stride): (&[u8], usize)) -> Self {
        Self { data: bytes.as_ptr(), size: bytes.len(), stride }
    }
}

/// The box around the skins' joints, along the axes of model space.
#[repr(C)]
pub struct ThrongBounds {
    pub min: [f32; 3],
    pub max: [f32; 3],
}

/// A straight piece of the path of one of a sweep's points.
#[repr(C)]
pub struct ThrongSegment {
    /// Which of the character's swings of this sweep it belongs to, from 1 up.
    pub swing: u32,
    /// The index of the point.
    pub point: u32,
    /// In the world.
    pub from: [f32; 3],
    /// In the world.
    pub to: [f32; 3],
}

/// Lends one output of the whole crowd, ready to upload.
///
/// This and the calls below need the output among the crowd's options. What they lend is written anew by each
/// evaluation, and stays where it is until the crowd reserves, spawns, restores, loads, reloads or applies a delta,
/// or runs out of memory trying to. With `keep_previous`, it is lent only until the next evaluation.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_buffer(
    crowd: Option<&ThrongCrowd>,
    output: ThrongOutput,
    buffer: Option<&mut MaybeUninit<ThrongBuffer>>,
) -> ThrongStatus {
    reading(crowd, |own| put(buffer, "buffer", || Ok(own.crowd.buffer(output.read()?)?.into())))
}

/// Lends a character's matrices for a skin. Here and below, `count` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_skinning(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    skin: u32,
    matrices: Option<&mut MaybeUninit<*const ThrongMatrix>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading(crowd, |own| {
        lend(matrices, "matrices", count, cast_slice(own.crowd.skinning(character.id(), skin as usize)?))
    })
}

/// Lends a character's joints in model space.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_model(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    matrices: Option<&mut MaybeUninit<*const ThrongMatrix>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading(crowd, |own| lend(matrices, "matrices", count, cast_slice(own.crowd.model(character.id())?)))
}

/// Lends a character's joints in their parents' spaces.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_local(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    transforms: Option<&mut MaybeUninit<*const ThrongTransform>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading(crowd, |own| lend(transforms, "transforms", count, cast_slice(own.crowd.local(character.id())?)))
}

/// Lends a character's curves and morph weights.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_curves(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    values: Option<&mut MaybeUninit<*const f32>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading(crowd, |own| lend(values, "values", count, own.crowd.curves(character.id())?))
}

/// Lends a character's sockets in the world.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_sockets(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    matrices: Option<&mut MaybeUninit<*const ThrongMatrix>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading(crowd, |own| lend(matrices, "matrices", count, cast_slice(own.crowd.sockets(character.id())?)))
}

/// One of a character's sockets in the world.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_socket(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    socket: ThrongSocket,
    matrix: Option<&mut MaybeUninit<ThrongMatrix>>,
) -> ThrongStatus {
    reading(crowd, |own| {
        put(matrix, "matrix", || Ok(bytemuck::cast(own.crowd.socket(character.id(), socket.resolve(own.tables())?)?)))
    })
}

/// The box around a character's skinned joints.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_bounds(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    bounds: Option<&mut MaybeUninit<ThrongBounds>>,
) -> ThrongStatus {
    reading(crowd, |own| {
        let Bounds { min, max } = own.crowd.bounds(character.id())?;
        put(bounds, "bounds", || Ok(ThrongBounds { min, max }))
    })
}

/// Lists what a sweep's points passed through between a character's last two evaluations, in order of time. There is
/// nothing outside a swing. It needs no output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_sweep(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    sweep: ThrongSweep,
    segments: *mut ThrongSegment,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    let convert = |Segment { swing, point, from, to, .. }| ThrongSegment { swing, point: point as u32, from, to };
    reading(crowd, |own| {
        let list = own.crowd.sweep(character.id(), sweep.resolve(own.tables())?)?.map(convert);
        // SAFETY: the contract for arrays.
        unsafe { fill((segments, capacity), "segments", count, list) }
    })
}

/// Reports that a character's latest swing has touched something, by any number that you know it by. That counts as a
/// hit once for each target and swing, up to the sweep's `max_targets`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_hit(
    crowd: CrowdMut,
    character: ThrongCharacter,
    sweep: ThrongSweep,
    target: u64,
    counts: Option<&mut MaybeUninit<bool>>,
) -> ThrongStatus {
    crowd.changing(|Inner { crowd, graph, .. }| {
        put(counts, "counts", || Ok(crowd.hit(character.id(), sweep.resolve(&graph.0)?, target)?))
    })
}
