//! What a control keeps from one evaluation of a character to the next.
//!
//! Each such control has a run of floats in the character's pose memory: whether it has run, when in two parts, and
//! then its own. They are always finite, and never denormal.

use super::batch::Member;
use crate::control::{Control, MEMORY_HEADER};
use crate::limits::STALE_SECONDS;
use throng_simd::Lanes;

/// Values smaller than this become zero, well before any product of two could turn denormal.
const FADED: f32 = 1e-15;

fn own<'m>(member: &'m mut Member, control: &Control) -> (&'m mut [f32], &'m mut [f32]) {
    let floats: &mut [f32] = bytemuck::cast_slice_mut(member.memory);
    floats[control.memory.clone()].split_at_mut(MEMORY_HEADER)
}

/// A time as two floats whose sum is as precise as it needs to be.
pub(super) fn split(time: f64) -> [f32; 2] {
    [time as f32, (time - f64::from(time as f32)) as f32]
}

/// Fills one lane of `memory` from a character. Returns the seconds since the control ran, unless it is new.
#[inline(always)]
pub(super) fn recall<L: Lanes>(member: &mut Member, control: &Control, lane: usize, memory: &mut [L]) -> Option<f32> {
    let [high, low] = split(member.time());
    let (header, kept) = own(member, control);
    let dt = ((f64::from(high) - f64::from(header[1])) + (f64::from(low) - f64::from(header[2]))) as f32;
    let is_recent = header[0] != 0.0 && (0.0..=STALE_SECONDS).contains(&dt);
    header.copy_from_slice(&[1.0, high, low]);
    for index in 0..kept.len() {
        memory[index].lanes_mut()[lane] = if is_recent { kept[index] } else { 0.0 };
    }
    is_recent.then_some(dt)
}

/// Keeps one lane of `memory` for a character. If any of it is not finite, the control starts anew.
#[inline(always)]
pub(super) fn keep<L: Lanes>(member: &mut Member, control: &Control, lane: usize, memory: &[L]) {
    let (header, kept) = own(member, control);
    for index in 0..kept.len() {
        let value = memory[index].lanes()[lane];
        header[0] = if value.is_finite() { header[0] } else { 0.0 };
        kept[index] = if value.is_finite() && value.abs() >= FADED { value } else { 0.0 };
    }
}
