//! Poses between two steps of a character that is stepped ahead of time.
//!
//! Its pose memory holds the pose of its last step, the *target*, and one that it has shown, the *source*. Each frame
//! blends the two in local space, so limbs keep their length, and then runs only the hierarchy.

use super::batch::{self, Member};
use super::recollection::split;
use super::{Columns, Scratch};
use crate::kernel::blend;
use crate::kernel::row::{Shape, Source};
use crate::limits::STALE_SECONDS;
use crate::program::{Program, Register, between_lines};
use bytemuck::{Pod, Zeroable};
use throng_simd::{Lanes, Line, MinMax, Quat};

/// The line before the source and the target.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    /// One more than the number of the joint set that both have, or 0 while there are none.
    set: f32,
    /// The character's age at the target, in two parts, and the seconds from the source to that.
    time: [f32; 2],
    span: f32,
}

impl Header {
    /// The seconds from the target to an age.
    #[inline(always)]
    fn until(&self, age: f64) -> f32 {
        (age - (f64::from(self.time[0]) + f64::from(self.time[1]))) as f32
    }

    /// The target's weight at an age.
    #[inline(always)]
    fn share(&self, age: f64) -> f32 {
        let left = -self.until(age);
        if left > 1e-6 && self.span > 0.0 { (1.0 - left / self.span).larger(0.0) } else { 1.0 }
    }
}

/// The header, the source and the target. They end the memory.
#[inline(always)]
fn parts(memory: &mut [Line], row_lines: usize) -> (&mut Header, &mut [Line], &mut [Line]) {
    let first = memory.len() - between_lines(row_lines);
    let (header, rows) = memory[first..].split_at_mut(1);
    let (source, target) = rows.split_at_mut(row_lines);
    (&mut bytemuck::cast_slice_mut(header)[0], source, target)
}

/// The lines that hold the source and the target.
pub(super) fn poses<'a>(program: &Program, memory: &'a [Line]) -> &'a [Line] {
    &memory[memory.len() - 2 * program.channels.lines()..]
}

/// Whether a character's memory holds a target with the joints of this set.
pub(super) fn has_target(program: &Program, set: u8, memory: &mut [Line]) -> bool {
    parts(memory, program.channels.lines()).0.set == f32::from(set) + 1.0
}

/// A blend of two rows that gives unit rotations whatever they hold.
struct Between<S, L> {
    poses: [S; 2],
    share: L,
}

impl<L: Lanes, S: Source<L>> Source<L> for Between<S, L> {
    #[inline(always)]
    fn rotation(&self, group: usize) -> Quat<L> {
        let (from, to) = (self.poses[0].rotation(group), self.poses[1].rotation(group));
        (from * (L::splat(1.0) - self.share).flip_by(from.dot(to)) + to * self.share).normalize_or(Quat::identity())
    }

    #[inline(always)]
    fn value(&self, group: usize) -> L {
        self.poses[0].value(group).lerp(self.poses[1].value(group), self.share)
    }
}

#[inline(always)]
fn mix<L: Lanes>(program: &Program, to: &mut [Line], [source, target]: [&[Line]; 2], share: f32) {
    L::outlined(
        #[inline(always)]
        || {
            let shape = Shape::new::<L>(&program.channels);
            let poses = [shape.read::<L>(source), shape.read::<L>(target)];
            blend::store(shape, to, &Between { poses, share: L::splat(share) });
        },
    );
}

/// Makes the poses that [`batch::pose`] left the members' targets, and what they show now their sources.
#[inline(always)]
pub(super) fn aim<L: Lanes>(whole: &Program, set: u8, members: &mut [Member], scratch: &mut Scratch) {
    let (program, lines) = (whole.with_joints(set), whole.channels.lines());
    let mut rows = batch::rows(program, &mut scratch.registers, Register(0));
    batch::transpose::<L, true>(&mut Columns::new(&program.channels, &mut scratch.columns[0]), &mut rows);
    for (lane, member) in members.iter_mut().enumerate() {
        let (age, lead, shown) = (member.time(), member.lead, &mut scratch.sum[..lines]);
        let ((header, source, target), now) = (parts(member.memory, lines), age - f64::from(lead));
        let (pose, passed) = (&rows.lines[lane * rows.stride..][..lines], header.until(now));
        if header.set >= 1.0 && passed.abs() <= STALE_SECONDS + header.span {
            let earlier = whole.with_joints((header.set - 1.0) as u8);
            mix::<L>(earlier, shown, [source, target], header.share(now));
            keep::<L>(program, source, shown);
            if !std::ptr::eq(earlier, program) {
                convert(earlier, program, shown, source);
            }
            header.span = lead + passed.larger(0.0);
        } else {
            keep::<L>(program, source, pose);
            header.span = 0.0;
        }
        keep::<L>(program, target, pose);
        (header.set, header.time) = (f32::from(set) + 1.0, split(age));
    }
}

/// Copies the rotations that a program uses, and all the other values.
#[inline(always)]
fn keep<L: Lanes>(program: &Program, to: &mut [Line], from: &[Line]) {
    let shape = Shape::new::<L>(&program.channels);
    blend::store(shape, to, &Finite(shape.read::<L>(from)));
}

/// A row with zeros for the values that are not finite. Each source is made from the last, so one would never leave.
struct Finite<S>(S);

impl<L: Lanes, S: Source<L>> Source<L> for Finite<S> {
    #[inline(always)]
    fn rotation(&self, group: usize) -> Quat<L> {
        self.0.rotation(group)
    }

    #[inline(always)]
    fn value(&self, group: usize) -> L {
        let value = self.0.value(group);
        L::select(value.abs().less(L::splat(f32::INFINITY)), value, L::splat(0.0))
    }
}

/// Rewrites a row for another joint set, so that a joint which returns sets out from where it was held.
#[cold]
fn convert(from: &Program, to: &Program, row: &[Line], converted: &mut [Line]) {
    let curve = |curve: usize| from.channels.read_channel(bytemuck::cast_slice(row), from.channels.curves[curve])[0];
    to.channels.write_row(converted, |joint| from.channels.read_joint(row, joint), curve);
}

/// Gives each member its present pose in place of all of its tape that comes before physics.
#[inline(always)]
pub(super) fn show<'a, L: Lanes>(program: &'a Program, members: &mut [Member<'a>], scratch: &mut Scratch) {
    let (rows, lines) = (batch::rows(program, &mut scratch.registers, Register(0)), program.channels.lines());
    for (lane, member) in members.iter_mut().enumerate() {
        let now = member.time() - f64::from(member.lead);
        let (header, source, target) = parts(member.memory, lines);
        mix::<L>(program, &mut rows.lines[lane * rows.stride..][..lines], [source, target], header.share(now));
        member.tape = program.after_physics.map(|late| member.tape.split(program, late).1).unwrap_or_default();
    }
}
