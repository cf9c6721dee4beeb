//! Inertialization: a transition that samples only the new pose.
//!
//! At a jump, the offset from the new pose to where the old one was heading is recorded. The next evaluation shows how
//! the new pose moves, and so how fast that offset was changing. A cubic then brings both to zero, so neither position
//! nor speed breaks at either end.

use super::row::Shape;
use crate::limits::STALE_SECONDS;
use bytemuck::{Pod, Zeroable};
use throng_simd::{Lanes, Line, MinMax, Quat};

/// The old pose is carried on at its velocity for this many seconds at most.
const LOOK_AHEAD: f32 = 0.1;

/// The first line of a character's memory. The last pose, its velocity, the offset and the offset's slope follow.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    /// 0 until there is a pose, then one of the two below.
    stage: u32,
    /// Microseconds, when the last pose was made.
    clock: u32,
    jump: f32,
    /// The share of the decay that was left when the offset was recorded, or 0 for no offset.
    span: f32,
}

const POSED: u32 = 1;
/// The last pose was the first after a jump, so the offset has no slope yet.
const JUMPED: u32 = 2;

pub(crate) fn memory_lines(row_lines: usize) -> usize {
    1 + 4 * row_lines
}

/// The operands are those of [`Instruction::Inertialize`](crate::program::Instruction::Inertialize).
#[inline(always)]
pub(crate) fn apply<L: Lanes>(shape: Shape, pose: &mut [Line], memory: &mut [Line], operands: &[f32]) {
    let [jump, progress, duration, clock] = [operands[0], operands[1], operands[2], operands[3]];
    let (header, rows) = memory.split_at_mut(1);
    let header: &mut Header = &mut bytemuck::cast_slice_mut(header)[0];
    let (history, decay) = rows.split_at_mut(2 * shape.lines);
    let ((last, velocity), (offset, slope)) = (history.split_at_mut(shape.lines), decay.split_at_mut(shape.lines));
    let (mut pose, mut last, mut velocity) =
        (shape.write::<L>(pose), shape.write::<L>(last), shape.write::<L>(velocity));
    let (mut offset, mut slope) = (shape.write::<L>(offset), shape.write::<L>(slope));

    let dt = clock.to_bits().wrapping_sub(header.clock) as f32 * 1e-6;
    let (recent, left) = (header.stage != 0 && dt <= STALE_SECONDS, 1.0 - progress);
    let (jumps, lacks_slope) = (jump != header.jump, header.stage == JUMPED);
    if jumps {
        header.span = if recent { left } else { 0.0 };
    }
    if jumps || lacks_slope && recent && dt > 0.0 {
        let ahead = L::splat(dt.smaller(LOOK_AHEAD));
        // Turns a change since the last pose into a slope over the whole decay.
        let per_decay = L::splat(if jumps { 0.0 } else { duration * header.span / dt });
        // A slope of over three times the offset would overshoot. The limit also leaves alone what did not jump.
        let (one, three) = (L::splat(1.0), L::splat(3.0));
        for group in 0..shape.rotations {
            let heading = last.rotation(group) + velocity.rotation(group) * ahead;
            let gap = (heading * pose.rotation(group).conjugate()).normalize_or(Quat::identity());
            if jumps {
                offset.set_rotation(group, gap * one.flip_by(gap.w) - Quat::identity());
            }
            let before = Quat::identity() + offset.rotation(group);
            let rate = (gap * one.flip_by(gap.dot(before)) - before) * per_decay;
            let allowed = three * offset.rotation(group).length() / rate.length().at_least(L::splat(1e-12));
            slope.set_rotation(group, rate * allowed.at_most(one));
        }
        for group in 0..shape.values {
            let gap = last.values[group] + velocity.values[group] * ahead - pose.values[group];
            if jumps {
                offset.values[group] = gap;
            }
            let rate = (gap - offset.values[group]) * per_decay;
            slope.values[group] = rate.abs().at_most(three * offset.values[group].abs()).flip_by(rate);
        }
    }

    if left > 0.0 && header.span > 0.0 {
        let remaining = (left / header.span).smaller(1.0);
        let of_offset = L::splat(remaining * remaining * (3.0 - 2.0 * remaining));
        let of_slope = L::splat(remaining * remaining * (1.0 - remaining));
        for group in 0..shape.rotations {
            let turn = Quat::identity() + offset.rotation(group) * of_offset + slope.rotation(group) * of_slope;
            let target = pose.rotation(group);
            pose.set_rotation(group, (turn * target).normalize_or(target));
        }
        for group in 0..shape.values {
            pose.values[group] =
                pose.values[group] + (offset.values[group] * of_offset + slope.values[group] * of_slope);
        }
    }

    // Evaluating twice at one time must not forget the velocity.
    if dt > 0.0 || !recent {
        let per_second = L::splat(if recent { 1.0 / dt } else { 0.0 });
        for group in 0..shape.rotations {
            let (now, before) = (pose.rotation(group), last.rotation(group));
            velocity.set_rotation(group, (now - before * L::splat(1.0).flip_by(now.dot(before))) * per_second);
            last.set_rotation(group, now);
        }
        for group in 0..shape.values {
            velocity.values[group] = (pose.values[group] - last.values[group]) * per_second;
            last.values[group] = pose.values[group];
        }
    }
    let stage = if jumps || lacks_slope && dt == 0.0 { JUMPED } else { POSED };
    *header = Header { stage, clock: clock.to_bits(), jump, span: header.span };
}
