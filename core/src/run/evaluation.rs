//! The work on a list of characters, which threads take in blocks.
//!
//! The list is in any order, yet each character writes its own part of shared buffers. That is sound because a
//! [`Distinct`] list names no character twice and each [`Block`] of it is handed out once.

#![allow(unsafe_code)]

use super::batch::{self, Member};
use super::convert::Converter;
use super::grade::{self, Batch, Batches};
use super::share::Parts;
use super::{Columns, Distinct, Format, Grades, Output, Pass, Posing, Scratch, Writer, between};
use crate::ground::Ground;
use crate::program::Program;
use crate::program::tape::Reader;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};
use throng_simd::{Backend, Kernel, LINE, Lanes, Line};

/// The most outputs that one evaluation can write.
pub const MAX_OUTPUTS: usize = 9;

/// The characters in a block: few enough for their state to stay in cache from one step to the next.
const LARGEST_BLOCK: usize = 8 * LINE;
const _: () = assert!(LARGEST_BLOCK <= grade::MOST);
const SMALLEST_BLOCK: usize = 2 * LINE;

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
    /// In what form.
    pub format: Format,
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
pub struct States<'a> {
    /// Every character's block, by index.
    pub words: &'a mut [u32],
    /// The size of one. It begins with the character's age in seconds, as an `f64`.
    pub stride: usize,
    /// Its tape.
    pub tape: usize,
    /// Its position and its rotation in the world, if the program needs them.
    pub world: Option<[usize; 2]>,
}

/// A sink that threads share.
struct Outlet<'a> {
    output: Output,
    format: Format,
    placement: Placement,
    parts: Parts<'a, u8>,
}

/// Characters to work on, with all that they read and write.
pub struct Evaluation<'a> {
    program: &'a Program,
    characters: &'a [u32],
    /// How many of them have been handed out.
    taken: AtomicUsize,
    pass: Pass<'a>,
    states: Parts<'a, u32>,
    tape: usize,
    world: Option<[usize; 2]>,
    ground: Option<&'a dyn Ground>,
    grades: Option<&'a dyn Grades>,
    memory: Parts<'a, Line>,
    outlets: [Option<Outlet<'a>>; MAX_OUTPUTS],
    /// The output that the graph itself reads, and its bytes.
    readback: Option<(Output, usize)>,
}

impl<'a> Evaluation<'a> {
    /// Character `i` has the `i`th run of the program's [`memory_lines`](Program::memory_lines) in `memory`. Sinks
    /// past [`MAX_OUTPUTS`] are ignored.
    #[inline]
    pub fn new(
        program: &'a Program,
        characters: &'a Distinct,
        States { words, stride, tape, world }: States<'a>,
        memory: &'a mut [Line],
        sinks: impl IntoIterator<Item = Sink<'a>>,
    ) -> Self {
        let mut outlets = [const { None }; MAX_OUTPUTS];
        for (outlet, Sink { output, format, bytes, stride, length, placement }) in outlets.iter_mut().zip(sinks) {
            *outlet = Some(Outlet { output, format, placement, parts: Parts::new(bytes, stride, length) });
        }
        Self {
            program,
            characters: characters.as_slice(),
            taken: AtomicUsize::new(0),
            pass: Pass::BeforePhysics,
            states: Parts::new(words, stride, stride),
            tape,
            world,
            ground: None,
            grades: None,
            memory: Parts::new(memory, program.memory_lines(), program.memory_lines()),
            outlets,
            readback: program.readback(),
        }
    }

    /// Has a ground answer the controls' rays at once.
    #[inline]
    pub fn on(self, ground: Option<&'a dyn Ground>) -> Self {
        Self { ground, ..self }
    }

    /// Poses each character as its grade says. Without this, all get full detail.
    #[inline]
    pub fn graded(self, grades: Option<&'a dyn Grades>) -> Self {
        Self { grades, ..self }
    }

    /// The same work as one half of a frame. Without this it is the half before physics.
    #[inline]
    pub fn in_pass(self, pass: Pass<'a>) -> Self {
        Self { pass, ..self }
    }

    /// How many characters have not been handed out.
    #[inline]
    pub fn left(&self) -> usize {
        self.characters.len() - self.taken.load(Ordering::Relaxed)
    }

    /// The next characters, for one of so many `threads`. Blocks shrink toward the end, so that all finish together.
    #[inline]
    pub fn take(&self, threads: usize) -> Option<Block<'_, 'a>> {
        let end = |first: usize| {
            let left = self.characters.len() - first;
            let share = if threads > 1 { left / (2 * threads) / LINE * LINE } else { LARGEST_BLOCK };
            first + share.clamp(SMALLEST_BLOCK, LARGEST_BLOCK).min(left)
        };
        let next = |first| (first < self.characters.len()).then(|| end(first));
        let first = self.taken.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next).ok()?;
        Some(Block { work: self, first, characters: &self.characters[first..end(first)] })
    }
}

/// Neighbours in the list of characters, which one thread has to itself.
pub struct Block<'e, 'a> {
    work: &'e Evaluation<'a>,
    /// The position of the first of `characters` in the whole list.
    first: usize,
    characters: &'a [u32],
}

impl<'a> Block<'_, 'a> {
    /// Each character's index and state.
    #[inline]
    pub fn states(&mut self) -> impl Iterator<Item = (usize, &mut [u32])> {
        let states = &self.work.states;
        // SAFETY: the characters are distinct and this block's alone, and it stays borrowed.
        self.characters.iter().map(move |&index| (index as usize, unsafe { states.get(index as usize) }))
    }

    /// Each character's state, and its part of the sink for the program's [readback](Program::readback), if there is
    /// one that is placed by index. Only those whose tapes were run for a new pose count.
    #[inline]
    pub fn readbacks(&mut self) -> impl Iterator<Item = (&mut [u32], &[u8])> {
        let work = self.work;
        let found = work.readback.and_then(|(output, bytes)| {
            let is_it = |outlet: &&Outlet| outlet.output == output && outlet.placement == Placement::ByIndex;
            Some((&work.outlets.iter().flatten().find(is_it)?.parts, bytes))
        });
        let is_new =
            move |index| work.grades.is_none_or(|all| matches!(all.of(index).posing, Posing::Tape | Posing::Aim));
        self.states().filter(move |&(index, _)| is_new(index)).map_while(move |(index, state)| {
            let (parts, bytes) = found?;
            // SAFETY: as for the states.
            Some((state, &unsafe { parts.get(index) }[..bytes]))
        })
    }

    /// Sorts its characters by their grades.
    fn batches(&mut self, grades: &dyn Grades) -> Batches {
        let work = self.work;
        Batches::graded(self.characters.iter().map(|&index| {
            let mut grade = grades.of(index as usize);
            // SAFETY: as for the states.
            let memory = unsafe { work.memory.get(index as usize) };
            if grade.posing == Posing::Between && !between::has_target(work.program, grade.joint_set, memory) {
                grade.posing = Posing::Aim;
            }
            grade
        }))
    }

    /// Lists in `runs` the poses that a batch is to be shown between. They were last read a frame ago.
    #[inline(never)]
    fn poses_of<'r>(&mut self, batch: &Batch, runs: &'r mut [&'a [Line]; LINE]) -> &'r [&'a [Line]] {
        let work = self.work;
        for (run, offset) in runs.iter_mut().zip(batch.offsets()) {
            let index = self.characters[offset] as usize;
            // SAFETY: as for the states. The lines are only prefetched, and before the batch begins.
            let (state, memory) = unsafe { (work.states.get(index), work.memory.get(index)) };
            [0, work.tape].into_iter().for_each(|word| throng_simd::prefetch(&state[word..=word]));
            *run = between::poses(work.program, memory);
        }
        &runs[..batch.count]
    }

    /// Makes the poses and writes the sinks, in a `scratch` that was made for the same program.
    pub fn evaluate(&mut self, backend: Backend, scratch: &mut Scratch) {
        backend.run(Run(self, scratch));
    }

    /// For a thread's first block: fetches the clips that it plays, if the rest of the list is likely to need them.
    pub fn warm_clips(&mut self) {
        let (work, characters) = (self.work, self.work.characters.len() - self.first);
        if characters >= SMALLEST_BLOCK {
            let tapes = self.states().filter_map(|(_, state)| Reader::new(&state[work.tape..]));
            super::warm::clips(work.program, tapes, characters);
        }
    }
}

struct Run<'r, 'e, 'a>(&'r mut Block<'e, 'a>, &'r mut Scratch);

/// Completes streamed writes when it is dropped, so also if a panic unwinds past it.
struct Fence<L: Lanes>(PhantomData<L>);

impl<L: Lanes> Drop for Fence<L> {
    fn drop(&mut self) {
        L::fence();
    }
}

impl Kernel for Run<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Run(block, scratch) = self;
        let Block { work, first, characters } = *block;
        let mut batches = work.grades.map_or_else(|| Batches::plain(characters.len()), |grades| block.batches(grades));
        let _fence = Fence::<L>(PhantomData);
        let mut members: [Member; LINE] = Default::default();
        let mut targets: [&mut [u8]; LINE] = Default::default();
        let mut runs: [&[Line]; LINE] = [&[]; LINE];
        let mut following = batches.next(L::WIDTH);
        while let Some(batch) = following {
            following = batches.next(L::WIDTH);
            let (program, members) = (work.program.with_joints(batch.joint_set), &mut members[..batch.count]);
            for (member, offset) in members.iter_mut().zip(batch.offsets()) {
                let index = characters[offset] as usize;
                // SAFETY: the list is distinct, and this block of it is ours alone.
                (member.state, member.memory) = unsafe { (work.states.get(index), work.memory.get(index)) };
                (member.character, member.world, member.ground) = (index, work.world, work.ground);
                member.tape = Reader::new(&member.state[work.tape..]).unwrap_or_default();
                member.position = first + offset;
            }
            if let Some(grades) = work.grades.filter(|_| matches!(batch.posing, Posing::Aim | Posing::Between)) {
                members.iter_mut().for_each(|member| member.lead = grades.of(member.character).lead);
            }
            match batch.posing {
                Posing::Repeat => grade::back_up::<false>(members, &mut scratch.backup),
                Posing::Between => between::show::<L>(program, members, scratch),
                _ => {}
            }
            if work.program.waits_for_physics() {
                let pass = if batch.posing == Posing::Aim { Pass::BeforePhysics } else { work.pass };
                pass.prepare(program, members, scratch);
            }
            batch::pose::<L>(program, members, scratch);
            match batch.posing {
                Posing::Repeat => grade::back_up::<true>(members, &mut scratch.backup),
                Posing::Aim => {
                    between::aim::<L>(work.program, batch.joint_set, members, scratch);
                    continue;
                }
                _ => {}
            }
            if let Some(lines) = &mut scratch.lines {
                let pose = Columns::<L>::new(&program.channels, &mut scratch.columns[0]);
                let kept = bytemuck::cast_slice_mut::<Line, L>(&mut scratch.kept).as_chunks_mut().0;
                L::outlined(
                    #[inline(always)]
                    || program.sockets.draw(&pose, kept, lines),
                );
            }

            let next = following.as_ref().filter(|next| next.posing == Posing::Between);
            let mut ahead = next.map_or(&[][..], |next| block.poses_of(next, &mut runs));
            for Outlet { output, format, placement, parts } in work.outlets.iter().flatten() {
                for (lane, member) in members.iter().enumerate() {
                    let index = if *placement == Placement::Dense { member.position } else { member.character };
                    // SAFETY: as above; positions in the list are distinct too.
                    targets[lane] = unsafe { parts.get(index) };
                }
                let is_readback = work.readback.is_some_and(|(own, _)| own == *output);
                let streams = !is_readback && work.characters.len() >= L::WIDTH;
                let Scratch { staging, columns: [columns, _], kept, .. } = scratch;
                // SAFETY: nothing else has these bytes until this function returns, which drops the fence.
                let mut writer = unsafe { Writer::<L>::new(&mut targets[..members.len()], staging, streams) };
                writer.fetch_meanwhile(std::mem::take(&mut ahead));
                let mut converter;
                if let Some(conversion) = format.conversion(*output).filter(|_| !is_readback) {
                    converter = Converter::new(conversion, program, members);
                    writer.convert_with(&mut converter);
                }
                batch::write(program, *output, members, columns, kept, &mut writer);
            }
        }
    }
}
