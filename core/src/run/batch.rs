//! Takes one batch of characters, as many as there are lanes, from tapes to outputs.
//!
//! Each character runs alone until its tape reaches a control. Those that wait at the same control then run it
//! together. Once all have made their pose, the batch is transposed for the last controls and the hierarchy.

use super::interpreter::Interpreter;
use super::{Columns, Output, Scratch, Writer, recollection};
use crate::control::probe::{self, Probes};
use crate::control::{Call, Control, FAR, MAX_OPERANDS, MEMORY_HEADER};
use crate::ground::Ground;
use crate::kernel::Push;
use crate::kernel::columns::Rows;
use crate::kernel::row::Shape;
use crate::kernel::{blend, sockets};
use crate::program::tape::{Entry, Reader};
use crate::program::{Instruction, Program, Register};
use throng_simd::{Affine, LINE, Lanes, Line, Quat, Vec3};

/// One character of a batch.
#[derive(Default)]
pub(super) struct Member<'a> {
    /// Its block of [`States`](super::States), and where in that its place in the world is.
    pub state: &'a [u32],
    pub world: Option<[usize; 2]>,
    /// Its index, and what answers its rays.
    pub character: usize,
    pub ground: Option<&'a dyn Ground>,
    pub tape: Reader<'a>,
    pub memory: &'a mut [Line],
    /// Its position in the list of characters.
    pub position: usize,
    /// The seconds by which its state is ahead of the moment to show.
    pub lead: f32,
    /// The index of the control that it waits at, or [`FINISHED`], and its operands for that.
    waiting: usize,
    operands: &'a [f32],
    layers: u32,
}

const FINISHED: usize = usize::MAX;

impl<'a> Member<'a> {
    /// Its age in seconds.
    #[inline(always)]
    pub(super) fn time(&self) -> f64 {
        bytemuck::cast([self.state[0], self.state[1]])
    }

    #[inline(always)]
    fn wait_at(&mut self, entry: Option<Entry<'a>>) {
        (self.waiting, self.operands) = entry.map_or((FINISHED, &[][..]), |entry| (entry.index, entry.operands));
    }
}

/// Leaves the batch's finished local poses in the scratch's first columns.
#[inline(always)]
pub(super) fn pose<'a, L: Lanes>(program: &'a Program, members: &mut [Member<'a>], scratch: &mut Scratch) {
    members.iter_mut().for_each(|member| member.layers = 0);
    let mut next = resume::<L>(program, members, None, scratch);
    while next < program.transposition {
        run_control::<L>(program, members, next, scratch);
        next = resume::<L>(program, members, Some(next), scratch);
    }
    let mut columns = Columns::new(&program.channels, &mut scratch.columns[0]);
    let mut rows = rows(program, &mut scratch.registers, Register(0));
    // The bits are the same either way, and rows waste no work on the lanes without a character.
    if 2 * members.len() <= L::WIDTH {
        for row in rows.lines.chunks_mut(rows.stride.max(1)).take(members.len()) {
            blend::normalize::<L>(Shape::new::<L>(&program.channels), row);
        }
        transpose::<L, false>(&mut columns, &mut rows);
    } else {
        transpose::<L, false>(&mut columns, &mut rows);
        columns.normalize();
    }
    while next != FINISHED {
        run_control::<L>(program, members, next, scratch);
        let done = std::mem::replace(&mut next, FINISHED);
        for member in members.iter_mut() {
            if member.waiting == done {
                let entry = member.tape.next(program);
                member.wait_at(entry);
            }
            next = next.min(member.waiting);
        }
    }
}

/// Runs the members that waited at a control, or all if none is given, until each is at its next control.
///
/// Returns the first control that any member then waits at.
#[inline(always)]
fn resume<'a, L: Lanes>(
    program: &'a Program,
    members: &mut [Member<'a>],
    after: Option<usize>,
    scratch: &mut Scratch,
) -> usize {
    L::outlined(
        #[inline(always)]
        || {
            let (shape, mut next) = (Shape::new::<L>(&program.channels), FINISHED);
            let lines = program.registers * shape.lines;
            for (lane, member) in members.iter_mut().enumerate() {
                if after.is_none_or(|control| member.waiting == control) {
                    let registers = &mut scratch.registers[lane * lines..][..lines];
                    let (memory, layers) = (&mut *member.memory, &mut member.layers);
                    let interpreter = Interpreter { program, registers, memory, sum: &mut scratch.sum, layers };
                    let entry = interpreter.run::<L>(shape, &mut member.tape);
                    member.wait_at(entry);
                }
                next = next.min(member.waiting);
            }
            next
        },
    )
}

#[inline(always)]
pub(super) fn rows<'a>(program: &Program, registers: &'a mut [Line], register: Register) -> Rows<'a> {
    let lines = program.channels.lines();
    Rows { lines: &mut registers[usize::from(register.0) * lines..], stride: program.registers * lines }
}

#[inline(always)]
pub(super) fn transpose<L: Lanes, const BACK: bool>(columns: &mut Columns<L>, rows: &mut Rows) {
    L::outlined(
        #[inline(always)]
        || columns.transpose::<BACK>(rows),
    );
}

/// Runs a control for the members that wait at it: on their registers or, after the transposition, on the columns.
#[inline(always)]
fn run_control<L: Lanes>(program: &Program, members: &mut [Member], index: usize, scratch: &mut Scratch) {
    let Instruction::Control { pose, other, control } = &program.instructions[index] else { return };
    let registers = (index < program.transposition).then_some((*pose, *other));
    let operands: &mut [L; MAX_OPERANDS] = &mut bytemuck::cast_slice_mut(&mut scratch.operands).as_chunks_mut().0[0];
    gather(members, index, control.operands(), operands);
    let (mut taking_part, mut lanes, mut characters, mut count) = (L::splat(0.0), [0; LINE], [0; LINE], 0);
    for (lane, member) in members[..members.len().min(L::WIDTH)].iter().enumerate() {
        if member.waiting == index {
            (taking_part.lanes_mut()[lane], lanes[count], characters[lane]) = (1.0, lane, member.character);
            count += 1;
        }
    }
    let [first, second] = &mut scratch.columns;
    let (mut pose, mut other) = (Columns::<L>::new(&program.channels, first), Columns::new(&program.channels, second));
    pose.active = L::splat(0.0).less(taking_part);

    let lanes = &lanes[..count];
    if let Some((pose_register, other_register)) = registers {
        convert::<L, false>(&mut pose, rows(program, &mut scratch.registers, pose_register), lanes, control);
        if let Some(register) = other_register {
            convert::<L, false>(&mut other, rows(program, &mut scratch.registers, register), lanes, control);
        }
    }
    let (position, rotation) =
        if control.needs_world { near_places(members) } else { (Vec3::splat([0.0; 3]), Quat::identity()) };
    let kept: &mut [L] = bytemuck::cast_slice_mut(&mut scratch.memory);
    let (remembering, mut dt) = (if control.memory.is_empty() { &[][..] } else { lanes }, L::splat(-1.0));
    for &lane in remembering {
        dt.lanes_mut()[lane] = recollection::recall(&mut members[lane], control, lane, kept).unwrap_or(-1.0);
    }
    let (is_new, dt) = (dt.less(L::splat(0.0)), dt.at_least(L::splat(0.0)));
    let lines = scratch.lines.as_mut().filter(|_| lanes.first() == Some(&0));
    let floats = control.memory.len().saturating_sub(MEMORY_HEADER);
    let (memory, floats) = kept[..floats].split_at_mut(floats - control.probes.len() * probe::FLOATS);
    let probes = Probes { floats, joints: &control.probes, lanes, characters: &characters, ground: members[0].ground };
    control
        .solve(&mut pose, &mut Call { operands, other: &other, position, rotation, memory, is_new, dt, lines, probes });
    for &lane in remembering {
        recollection::keep(&mut members[lane], control, lane, kept);
    }
    if let Some((register, _)) = registers {
        convert::<L, true>(&mut pose, rows(program, &mut scratch.registers, register), lanes, control);
    }
}

/// Puts the `count` operands of the members that wait at a control into their lanes, and zeros into the other lanes.
#[inline(always)]
fn gather<L: Lanes>(members: &[Member], control: usize, count: usize, operands: &mut [L; MAX_OPERANDS]) {
    // In fours, which most controls need only one of.
    for (first, all) in (0..count).step_by(4).zip(operands.as_chunks_mut::<4>().0) {
        *all = [L::splat(0.0); 4];
        for (lane, member) in members[..members.len().min(L::WIDTH)].iter().enumerate() {
            let own = member.operands.get(first..).filter(|_| member.waiting == control).unwrap_or_default();
            match own.first_chunk::<4>() {
                Some(own) => (0..4).for_each(|k| all[k].lanes_mut()[lane] = own[k]),
                None => (0..3).filter(|&k| k < own.len()).for_each(|k| all[k].lanes_mut()[lane] = own[k]),
            }
        }
    }
    if cfg!(debug_assertions) {
        // What is left there comes from other characters, so no solver may depend on it.
        operands[count..].fill(L::splat(f32::NAN));
    }
}

/// Where the members are in the world. It is read as late as this, since a host moves them after it has advanced.
#[inline(always)]
pub(super) fn places<L: Lanes>(members: &[Member]) -> (Vec3<L>, Quat<L>) {
    let (mut position, mut rotation) = ([L::splat(0.0); 3], Quat::<L>::identity().to_array());
    for (lane, member) in members.iter().enumerate() {
        let Some([at, turn]) = member.world else { continue };
        (0..3).for_each(|k| position[k].lanes_mut()[lane] = f32::from_bits(member.state[at + k]));
        (0..4).for_each(|k| rotation[k].lanes_mut()[lane] = f32::from_bits(member.state[turn + k]));
    }
    (position.into(), rotation.into())
}

/// The same, with positions clamped as a control's operands are.
#[inline(always)]
fn near_places<L: Lanes>(members: &[Member]) -> (Vec3<L>, Quat<L>) {
    let ((Vec3 { x, y, z }, rotation), high, low) = (places::<L>(members), L::splat(FAR), L::splat(-FAR));
    (Vec3::new(x.at_most(high).at_least(low), y.at_most(high).at_least(low), z.at_most(high).at_least(low)), rotation)
}

/// Moves what a control touches in some `lanes` from rows to columns or `BACK`, by whichever way is less work.
#[inline(always)]
fn convert<L: Lanes, const BACK: bool>(columns: &mut Columns<L>, mut rows: Rows, lanes: &[usize], control: &Control) {
    /// Transposing a line of every character takes about as long as moving this many floats singly.
    const FLOATS_PER_LINE: usize = 32;
    if lanes.len() * control.touched.len() > columns.channels.lines() * FLOATS_PER_LINE {
        return transpose::<L, BACK>(columns, &mut rows);
    }
    for &lane in lanes {
        columns.fetch::<BACK>(&mut rows, lane, &control.touched);
    }
}

/// Writes one output of the poses that [`pose`] left.
#[inline(always)]
pub(super) fn write<L: Lanes>(
    program: &Program,
    output: Output,
    members: &[Member],
    columns: &mut [Line],
    kept: &mut [Line],
    out: &mut Writer<L>,
) {
    let pose = Columns::<L>::new(&program.channels, columns);
    let kept = bytemuck::cast_slice_mut::<Line, L>(kept).as_chunks_mut().0;
    match output {
        Output::Skinning(skin) => program.skins[skin].run(&pose, kept, out),
        Output::Model => program.model.run(&pose, kept, out),
        Output::Sockets => {
            let (position, rotation) = places(members);
            L::outlined(
                #[inline(always)]
                || program.sockets.run(Affine::rigid(rotation, position), &pose, kept, out),
            );
        }
        Output::Bounds => L::outlined(
            #[inline(always)]
            || sockets::bounds(&program.bounded, &pose, kept, out),
        ),
        Output::Local => {
            for joint in 0..program.channels.joints.len() {
                let (t, r) = (pose.translation(joint), pose.rotation(joint));
                let s = pose.scale(joint).unwrap_or(Vec3::splat([1.0; 3]));
                out.push([t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z]);
            }
        }
        Output::Curves => {
            for curve in &program.channels.curves {
                out.push(pose.read(curve));
            }
        }
    }
    out.finish();
}
