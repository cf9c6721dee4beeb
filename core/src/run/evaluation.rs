//! The work of evaluating a list of characters, which can be split between threads.
//!
//! The list is in any order, yet each character writes its own part of shared buffers. That is sound because a
//! [`Distinct`] list names no character twice and splitting an [`Evaluation`] consumes it.

#![allow(unsafe_code)]

use super::batch::{self, Member};
use super::writer::PENDING;
use super::{Columns, Output, Pass, Scratch, Writer};
use crate::ground::Ground;
use crate::program::Program;
use crate::program::tape::Reader;
use std::marker::PhantomData;
use throng_simd::{Backend, Kernel, LINE, Lanes, Line};

/// The most outputs that one evaluation can write.
pub const MAX_OUTPUTS: usize = 9;

/// A list of indices in which none repeats.
#[derive(Clone, Debug, Default)]
pub struct Distinct {
    list: Vec<u32>,
    present: Vec<bool>,
}

impl Distinct {
    /// Makes room for the indices below `count`.
    pub fn grow(&mut self, count: usize) {
        self.present.resize(count.max(self.present.len()), false);
        self.list.reserve(self.present.len() - self.list.len());
    }

    /// Appends an index that there is room for. Returns false, and does not, if it is listed already.
    #[inline]
    pub fn push(&mut self, index: u32) -> bool {
        let new = !std::mem::replace(&mut self.present[index as usize], true);
        if new {
            self.list.push(index);
        }
        new
    }

    /// Empties the list.
    pub fn clear(&mut self) {
        self.list.drain(..).for_each(|index| self.present[index as usize] = false);
    }

    /// The indices, in the order they were pushed.
    pub fn as_slice(&self) -> &[u32] {
        &self.list
    }
}

/// Equal parts of a mutable slice, to be handed out one by one.
struct Parts<'a, T> {
    start: *mut T,
    total: usize,
    stride: usize,
    length: usize,
    borrow: PhantomData<&'a mut [T]>,
}

impl<T> Clone for Parts<'_, T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

// SAFETY: it stands for a mutable slice, and the users of `get` see to it that no two threads have the same part.
unsafe impl<T: Send> Send for Parts<'_, T> {}

impl<'a, T> Parts<'a, T> {
    fn new(all: &'a mut [T], stride: usize, length: usize) -> Self {
        assert!(length <= stride, "parts must not overlap");
        Self { start: all.as_mut_ptr(), total: all.len(), stride, length, borrow: PhantomData }
    }

    /// # Safety
    /// No index may be asked for twice, from this or from any of its clones.
    #[inline(always)]
    unsafe fn get(&self, index: usize) -> &'a mut [T] {
        let offset = index.saturating_mul(self.stride);
        assert!(offset.saturating_add(self.length) <= self.total, "a buffer is too short for its characters");
        // SAFETY: the part lies within the slice, overlaps no other, and is handed out once.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(offset), self.length) }
    }
}

/// Which part of a buffer is a character's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// The part with the character's index.
    ByIndex,
    /// The part with its position in the list.
    Dense,
}

/// A buffer for one output.
pub struct Sink<'a> {
    /// What to write.
    pub output: Output,
    /// Where. Parts that start on a cache line are written fastest.
    pub bytes: &'a mut [u8],
    /// The bytes from one part to the next.
    pub stride: usize,
    /// The bytes of each part that may be written: the output's size, or that rounded up to a whole line.
    pub length: usize,
    /// Whose each part is.
    pub placement: Placement,
}

/// The characters' blocks of state, and where in each are the words that evaluating reads.
#[derive(Clone, Copy)]
pub struct States<'a> {
    /// Every character's block, by index.
    pub words: &'a [u32],
    /// The size of one. It begins with the character's age in seconds, as an `f64`.
    pub stride: usize,
    /// Its tape.
    pub tape: usize,
    /// Its position and its rotation in the world, if the program needs them.
    pub world: Option<[usize; 2]>,
}

/// Characters to evaluate, with all that they read and write.
pub struct Evaluation<'a> {
    program: &'a Program,
    characters: &'a [u32],
    /// The position of the first of `characters` in the whole list.
    first: usize,
    pass: Pass<'a>,
    states: States<'a>,
    ground: Option<&'a dyn Ground>,
    memory: Parts<'a, Line>,
    sinks: [Option<(Output, Placement, Parts<'a, u8>)>; MAX_OUTPUTS],
}

impl<'a> Evaluation<'a> {
    /// Character `i` has the `i`th run of the program's
    /// [`memory_lines`](Program::memory_lines) in `memory`. Sinks past [`MAX_OUTPUTS`] are ignored.
    pub fn new(
        program: &'a Program,
        characters: &'a Distinct,
        states: States<'a>,
        memory: &'a mut [Line],
        sinks: impl IntoIterator<Item = Sink<'a>>,
    ) -> Self {
        let mut sinks = sinks.into_iter().map(|s| (s.output, s.placement, Parts::new(s.bytes, s.stride, s.length)));
        let sinks = std::array::from_fn(|_| sinks.next());
        let memory = Parts::new(memory, program.memory_lines(), program.memory_lines());
        Self {
            program,
            characters: characters.as_slice(),
            first: 0,
            pass: Pass::BeforePhysics,
            states,
            ground: None,
            memory,
            sinks,
        }
    }

    /// Has a ground answer the controls' rays at once.
    pub fn on(self, ground: Option<&'a dyn Ground>) -> Self {
        Self { ground, ..self }
    }

    /// The same work as one half of a frame. Without this it is the half before physics.
    pub fn in_pass(self, pass: Pass<'a>) -> Self {
        Self { pass, ..self }
    }

    /// How many characters it has.
    pub fn characters(&self) -> usize {
        self.characters.len()
    }

    /// The first `count` characters, and the rest.
    pub fn split_at(self, count: usize) -> (Self, Self) {
        let (head, tail) = self.characters.split_at(count);
        let (memory, sinks) = (self.memory.clone(), self.sinks.clone());
        (Self { characters: head, memory, sinks, ..self }, Self { characters: tail, first: self.first + count, ..self })
    }

    /// Does the work, in a `scratch` that was made for the same program.
    pub fn run(self, backend: Backend, scratch: &mut Scratch) {
        backend.run(Run(self, scratch));
    }
}

struct Run<'a, 'b>(Evaluation<'a>, &'b mut Scratch);

/// Completes streamed writes when it is dropped, so also if a panic unwinds past it.
struct Fence<L: Lanes>(PhantomData<L>);

impl<L: Lanes> Drop for Fence<L> {
    fn drop(&mut self) {
        L::fence();
    }
}

impl Kernel for Run<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Run(work, scratch) = self;
        let _fence = Fence::<L>(PhantomData);
        let mut members: [Member; LINE] = Default::default();
        let mut targets: [&mut [u8]; LINE] = Default::default();
        let mut pending = [L::splat(0.0); PENDING];
        for (batch, characters) in work.characters.chunks(L::WIDTH).enumerate() {
            for (member, &character) in members.iter_mut().zip(characters) {
                let States { words, stride, tape, world } = work.states;
                (member.state, member.world) = (&words[character as usize * stride..][..stride], world);
                (member.character, member.ground) = (character as usize, work.ground);
                member.tape = Reader::new(&member.state[tape..]).unwrap_or_default();
                // SAFETY: the list is distinct, and its halves went to different evaluations.
                member.memory = unsafe { work.memory.get(character as usize) };
            }
            let members = &mut members[..characters.len()];
            if work.program.waits_for_physics() {
                work.pass.prepare(work.program, work.first + batch * L::WIDTH, members, scratch);
            }
            batch::pose::<L>(work.program, members, scratch);
            if let Some(lines) = &mut scratch.lines {
                let pose = Columns::<L>::new(&work.program.channels, &mut scratch.columns[0]);
                let kept = bytemuck::cast_slice_mut::<Line, L>(&mut scratch.kept).as_chunks_mut().0;
                L::outlined(
                    #[inline(always)]
                    || work.program.sockets.draw(&pose, kept, lines),
                );
            }

            for (output, placement, parts) in work.sinks.iter().flatten() {
                for (lane, &character) in characters.iter().enumerate() {
                    let position = work.first + batch * L::WIDTH + lane;
                    let index = if *placement == Placement::Dense { position } else { character as usize };
                    // SAFETY: as above; positions in the list are distinct too.
                    targets[lane] = unsafe { parts.get(index) };
                }
                // SAFETY: nothing else has these bytes until this function returns, which drops the fence.
                let mut writer = unsafe { Writer::<L>::new(&mut targets[..characters.len()], &mut pending) };
                batch::write(work.program, *output, members, scratch, &mut writer);
            }
        }
    }
}
