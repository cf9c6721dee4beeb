//! Takes one batch of characters, as many as there are lanes, from tapes to outputs.
//!
//! Each character runs alone until its tape reaches a control. Those that wait at the same control then run it
//! together. Once all have made their pose, the batch is transposed for the last controls and the hierarchy.

use super::columns::Rows;
use super::interpreter::Interpreter;
use super::{Columns, Output, Scratch, Writer};
use crate::control::{Control, MAX_OPERANDS};
use crate::program::tape::{Entry, Reader};
use crate::program::{Instruction, Program, Register};
use throng_simd::{LINE, Lanes, Line, Vec3};

/// One character of a batch.
#[derive(Default)]
pub(super) struct Member<'a> {
    pub tape: Reader<'a>,
    pub memory: &'a mut [Line],
    /// The control that it waits at.
    pub waiting: Option<Entry<'a>>,
}

impl Member<'_> {
    #[inline(always)]
    fn waits_at(&self, index: usize) -> bool {
        self.waiting.is_some_and(|entry| entry.index == index)
    }
}

/// Leaves the batch's finished local poses in the scratch's first columns.
#[inline(always)]
pub(super) fn pose<'a, L: Lanes>(program: &'a Program, members: &mut [Member<'a>], scratch: &mut Scratch) {
    for lane in 0..members.len() {
        resume::<L>(program, &mut members[lane], lane, scratch);
    }
    let mut transposed = false;
    loop {
        let next = members.iter().filter_map(|member| member.waiting.as_ref()).min_by_key(|entry| entry.index).copied();
        if !transposed && next.is_none_or(|entry| entry.index > program.transposition) {
            let mut rows = rows(program, &mut scratch.registers, Register(0));
            let mut columns = Columns::new(&program.channels, &mut scratch.columns[0]);
            transpose::<L, false>(&mut columns, &mut rows);
            columns.normalize();
            transposed = true;
        }
        let Some(Entry { index, instruction: Instruction::Control { pose, other, control }, .. }) = next else {
            return;
        };
        let registers = (!transposed).then_some((*pose, *other));
        run_control::<L>(program, members, index, control, registers, scratch);
        for lane in 0..members.len() {
            let member = &mut members[lane];
            if !member.waits_at(index) {
                continue;
            }
            if transposed {
                member.waiting = member.tape.next(&program.instructions);
            } else {
                resume::<L>(program, member, lane, scratch);
            }
        }
    }
}

#[inline(always)]
fn resume<'a, L: Lanes>(program: &'a Program, member: &mut Member<'a>, lane: usize, scratch: &mut Scratch) {
    L::outlined(
        #[inline(always)]
        || {
            let lines = program.registers * program.channels.lines();
            let registers = &mut scratch.registers[lane * lines..][..lines];
            let interpreter = Interpreter { program, registers, memory: member.memory, sum: &mut scratch.sum };
            member.waiting = interpreter.run::<L>(&mut member.tape);
        },
    );
}

#[inline(always)]
fn rows<'a>(program: &Program, registers: &'a mut [Line], register: Register) -> Rows<'a> {
    let lines = program.channels.lines();
    Rows { lines: &mut registers[usize::from(register.0) * lines..], stride: program.registers * lines }
}

#[inline(always)]
fn transpose<L: Lanes, const BACK: bool>(columns: &mut Columns<L>, rows: &mut Rows) {
    L::outlined(
        #[inline(always)]
        || columns.transpose::<BACK>(rows),
    );
}

/// Runs a control for the members that wait at it: on the columns, or with `registers` on poses inside the graph.
#[inline(always)]
fn run_control<L: Lanes>(
    program: &Program,
    members: &[Member],
    index: usize,
    control: &Control,
    registers: Option<(Register, Option<Register>)>,
    scratch: &mut Scratch,
) {
    let (mut operands, mut taking_part) = ([L::splat(0.0); MAX_OPERANDS], L::splat(0.0));
    let (mut lanes, mut count) = ([0; LINE], 0);
    for (lane, member) in members.iter().enumerate() {
        if let Some(entry) = member.waiting.as_ref().filter(|entry| entry.index == index) {
            operands.iter_mut().zip(entry.operands).for_each(|(all, own)| all.lanes_mut()[lane] = *own);
            (taking_part.lanes_mut()[lane], lanes[count]) = (1.0, lane);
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
    control.solve(&mut pose, &other, &operands);
    if let Some((register, _)) = registers {
        convert::<L, true>(&mut pose, rows(program, &mut scratch.registers, register), lanes, control);
    }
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
pub(super) fn write<L: Lanes>(program: &Program, output: Output, scratch: &mut Scratch, out: &mut Writer<L>) {
    let pose = Columns::<L>::new(&program.channels, &mut scratch.columns[0]);
    let kept = bytemuck::cast_slice_mut::<Line, L>(&mut scratch.kept).as_chunks_mut().0;
    match output {
        Output::Skinning(skin) => program.skins[skin].run(&pose, kept, out),
        Output::Model => program.model.run(&pose, kept, out),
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
