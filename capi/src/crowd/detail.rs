//! Levels of detail, budgets, palettes and the previous frame's outputs.

use super::access::{CrowdMut, ThrongCrowd, reading};
use super::outputs::{ThrongBuffer, ThrongOutput};
use super::work::{ThrongSkipped, ThrongTarget};
use super::{ThrongCharacter, ids};
use crate::graph::ThrongGraph;
use crate::math::ThrongMatrix;
use crate::pointers::{array, array_mut, choice, lend, offer, put, required, sized};
use crate::status::{Failure, Result, ThrongStatus, guard};
use bytemuck::CheckedBitPattern;
use std::mem::MaybeUninit;
use std::time::Duration;
use throng::{Budget, Detail, Skipped};

/// Where a character stands with its level of detail.
#[repr(C)]
pub struct ThrongDetail {
    /// The level that it has been given.
    pub lod: u32,
    /// What multiplies its claim on a budget.
    pub importance: f32,
    /// The seconds that its next step will make up for. Negative while it is stepped ahead of time.
    pub behind: f32,
    /// Whether it is posed.
    pub visible: bool,
    /// Whether the last advance stepped it.
    pub stepped: bool,
    /// Whether your buffers have been given a new pose of it since the last advance.
    pub new_pose: bool,
}

/// What a budget counts.
/// cbindgen:rename-all=ScreamingSnakeCase
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "C makes its values")]
pub enum ThrongBudgetUnit {
    /// Characters that are stepped.
    ThrongBudgetSteps,
    /// As many steps as have lately fitted in this time, with the evaluations that followed them.
    ThrongBudgetMicroseconds,
}

fn budget(unit: MaybeUninit<ThrongBudgetUnit>, amount: usize) -> Result<Budget> {
    Ok(match choice(unit, "unit")? {
        ThrongBudgetUnit::ThrongBudgetSteps => Budget::Steps(amount),
        ThrongBudgetUnit::ThrongBudgetMicroseconds => Budget::Time(Duration::from_micros(amount as u64)),
    })
}

/// The last level of detail whose `from` is at most so many metres.
#[unsafe(no_mangle)]
pub extern "C" fn throng_graph_lod_at(
    graph: Option<&ThrongGraph>,
    distance: f32,
    level: Option<&mut MaybeUninit<u32>>,
) -> ThrongStatus {
    guard(|| {
        if !distance.is_finite() {
            return Err(Failure::argument("`distance` is not finite"));
        }
        put(level, "level", || Ok(required(graph, "graph")?.0.graph.lod_at(distance) as u32))
    })
}

/// Gives a character one of the graph's levels of detail, from its next step on. That is its parameter `lod`, which can
/// also be set as a column.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_set_lod(crowd: CrowdMut, character: ThrongCharacter, level: u32) -> ThrongStatus {
    crowd.changing(|own| Ok(own.crowd.set_lod(character.id(), level as usize)?))
}

/// Shows or hides a character of a graph with levels. That is its parameter `visible`. A hidden one is stepped as its
/// level says, but posed only by calls that list it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_set_visible(crowd: CrowdMut, character: ThrongCharacter, visible: bool) -> ThrongStatus {
    crowd.changing(|own| Ok(own.crowd.set_visible(character.id(), visible)?))
}

/// Multiplies a character's claim on a budget, by a number from 0.001 to 1000. It begins at 1.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_set_importance(
    crowd: CrowdMut,
    character: ThrongCharacter,
    importance: f32,
) -> ThrongStatus {
    crowd.changing(|own| Ok(own.crowd.set_importance(character.id(), importance)?))
}

/// Gives every character the level for its distance from the nearest viewer. Viewers and positions are three floats
/// each, in metres, with a position for each living character in the order of their places.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_set_lod_by_distance(
    crowd: CrowdMut,
    viewers: *const f32,
    viewer_count: usize,
    positions: *const f32,
    count: usize,
) -> ThrongStatus {
    crowd.changing(|own| {
        // SAFETY: the contract for arrays.
        let viewers = unsafe { array(viewers.cast(), viewer_count, "viewers") }?;
        // SAFETY: the contract for arrays.
        let positions = unsafe { array(positions.cast(), count, "positions") }?;
        Ok(own.crowd.set_lod_by_distance(viewers, positions)?)
    })
}

/// Steps a character by the time that it is behind, and has the next advance step it whatever its level and the budget.
/// Triggers and commands do this by themselves.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_wake(crowd: CrowdMut, character: ThrongCharacter) -> ThrongStatus {
    crowd.changing(|own| Ok(own.crowd.wake(character.id())?))
}

/// Where a character stands with its level of detail.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_detail(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    detail: Option<&mut MaybeUninit<ThrongDetail>>,
) -> ThrongStatus {
    reading(crowd, |own| {
        let Detail { lod, importance, behind, visible, stepped, new_pose, .. } = own.crowd.detail(character.id())?;
        let lod = lod as u32;
        put(detail, "detail", || Ok(ThrongDetail { lod, importance, behind, visible, stepped, new_pose }))
    })
}

/// As throng_crowd_advance, but of the characters that are due it steps only those with the strongest claims. The others
/// lose no time. `steps` may be null, and is the count that the budget came to, which a replica needs.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_advance_within(
    crowd: CrowdMut,
    dt: f32,
    amount: usize,
    unit: MaybeUninit<ThrongBudgetUnit>,
    steps: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    crowd.changing(|own| Ok(own.crowd.advance_within(dt, budget(unit, amount)?).map(|count| offer(steps, count))?))
}

/// As throng_crowd_update, with such an advance.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_update_within(
    crowd: CrowdMut,
    dt: f32,
    amount: usize,
    unit: MaybeUninit<ThrongBudgetUnit>,
    steps: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    crowd.changing(|own| Ok(own.crowd.update_within(dt, budget(unit, amount)?).map(|count| offer(steps, count))?))
}

/// Writes some characters into a target. If the crowd keeps that output and the target has the default layout, axes and
/// space, the output is brought up to date and copied, so that a pose that its level has skipped costs only the copy.
///
/// `is_new` may be null, or gets for each character whether its pose is new since the last frame in which it was
/// written. With THRONG_SKIPPED_LEAVE, the others' bytes are left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_palette(
    crowd: CrowdMut,
    characters: *const ThrongCharacter,
    count: usize,
    target: *const ThrongTarget,
    skipped: MaybeUninit<ThrongSkipped>,
    is_new: *mut bool,
) -> ThrongStatus {
    crowd.changing(|own| {
        // SAFETY: the contract for arrays and options.
        let (characters, target, flags) = unsafe {
            let flags =
                array_mut(is_new.cast::<MaybeUninit<bool>>(), if is_new.is_null() { 0 } else { count }, "is_new")?;
            (ids(characters, count)?, sized(target, 1, "target")?[0].read()?, flags)
        };
        let skipped = choice(skipped, "skipped")?.read().unwrap_or(Skipped::WriteAgain);
        let report = own.crowd.palette(characters, target, skipped)?;
        flags.iter_mut().zip(report).for_each(|(flag, &is_new)| _ = flag.write(is_new));
        Ok(())
    })
}

/// Writes a palette of the frame before, for motion vectors, into a target with the default layout, axes and space. This
/// and the calls below need `keep_previous`, and the output, among the crowd's options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_previous_palette(
    crowd: Option<&ThrongCrowd>,
    characters: *const ThrongCharacter,
    count: usize,
    target: *const ThrongTarget,
) -> ThrongStatus {
    reading(crowd, |own| {
        // SAFETY: the contract for arrays and options.
        let (characters, target) = unsafe { (ids(characters, count)?, sized(target, 1, "target")?[0].read()?) };
        Ok(own.crowd.previous_palette(characters, target)?)
    })
}

/// As throng_crowd_buffer, of the frame before.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_previous_buffer(
    crowd: Option<&ThrongCrowd>,
    output: ThrongOutput,
    buffer: Option<&mut MaybeUninit<ThrongBuffer>>,
) -> ThrongStatus {
    reading(crowd, |own| put(buffer, "buffer", || Ok(own.crowd.previous_buffer(output.read()?)?.into())))
}

/// As throng_crowd_skinning, of the frame before.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_previous_skinning(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    skin: u32,
    matrices: Option<&mut MaybeUninit<*const ThrongMatrix>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading(crowd, |own| {
        lend(
            matrices,
            "matrices",
            count,
            bytemuck::cast_slice(own.crowd.previous_skinning(character.id(), skin as usize)?),
        )
    })
}
