//! Runs one character's tape, with joints in the lanes, until it meets a control.

use crate::bake::{BakedMask, Clips, Phase};
use crate::kernel::blend::{self, Pair};
use crate::kernel::row::{Shape, Source};
use crate::kernel::sample::Stored;
use crate::kernel::{additive, inertialize, layer};
use crate::program::tape::{Entry, Reader, Term};
use crate::program::{Instruction, LayerMode, Program, Register};
use throng_simd::{Lanes, Line};

/// What one character's instructions work on.
///
/// Its outlined parts each make their own [`Shape`]: one that they borrowed could not stay in registers.
pub(super) struct Interpreter<'a, 'b> {
    pub program: &'a Program,
    pub registers: &'b mut [Line],
    pub memory: &'b mut [Line],
    /// Two spare rows.
    pub sum: &'b mut [Line],
    /// How many layers its tape has had so far.
    pub layers: &'b mut u32,
}

/// A layer leaves a rotation at least 0.7 of its length. After so many, each is normalised, lest a pile reach zero.
const UNNORMALISED_LAYERS: u32 = 16;

/// What is done with the weighted sum of a tape's clips.
trait Consumer<L: Lanes> {
    fn consume(self, shape: Shape, pose: &impl Source<L>);
}

struct Store<'a>(&'a mut [Line]);

impl<L: Lanes> Consumer<L> for Store<'_> {
    #[inline(always)]
    fn consume(self, shape: Shape, pose: &impl Source<L>) {
        blend::store(shape, self.0, pose);
    }
}

struct Overlay<'a> {
    base: &'a mut [Line],
    mask: &'a BakedMask,
    mode: LayerMode,
    weight: f32,
}

impl<L: Lanes> Consumer<L> for Overlay<'_> {
    #[inline(always)]
    fn consume(self, shape: Shape, pose: &impl Source<L>) {
        match self.mode {
            LayerMode::Override => layer::apply(shape, self.base, pose, self.mask, L::splat(self.weight)),
            LayerMode::Additive => additive::apply(shape, self.base, pose, self.mask, L::splat(self.weight)),
        }
    }
}

impl<'a> Interpreter<'a, '_> {
    /// Runs entries up to the next control, which it returns, or to the end of the tape.
    #[inline(always)]
    pub(super) fn run<L: Lanes>(self, shape: Shape, tape: &mut Reader<'a>) -> Option<Entry<'a>> {
        let Self { program, registers, memory, sum: spare, layers } = self;
        loop {
            let entry = tape.next(program)?;
            match *entry.instruction {
                Instruction::Blend { to } => {
                    let to = row(registers, shape, to);
                    sample::<L>(program, shape, entry.terms, spare, Store(to));
                }
                Instruction::Layer { base, from, mask, mode } => {
                    let (mask, weight) = (&program.masks[mask], entry.operands[0]);
                    if let Some(from) = from {
                        let [base, from] = rows(registers, shape, [base, from]);
                        Overlay { base, mask, mode, weight }.consume(shape, &shape.read::<L>(from));
                    } else {
                        let base = row(registers, shape, base);
                        sample::<L>(program, shape, entry.terms, spare, Overlay { base, mask, mode, weight });
                    }
                    *layers += 1;
                    if *layers > UNNORMALISED_LAYERS {
                        blend::normalize::<L>(shape, row(registers, shape, base));
                    }
                }
                Instruction::Mix { sum, pivot, from } => {
                    let [sum, pivot, from] = rows(registers, shape, [sum, pivot, from]);
                    blend::mix(
                        shape,
                        [sum, pivot],
                        &shape.read::<L>(from),
                        entry.operands[0],
                        entry.operands[1] == 0.0,
                    );
                }
                Instruction::Copy { to, from } => {
                    let [to, from] = rows(registers, shape, [to, from]);
                    to.copy_from_slice(from);
                }
                Instruction::Host { to, pose } => {
                    let to = row(registers, shape, to);
                    to.copy_from_slice(&memory[program.host_pose(pose)]);
                }
                Instruction::Inertialize { pose } => {
                    let (pose, memory) = (row(registers, shape, pose), &mut memory[program.host_poses * shape.lines..]);
                    L::outlined(
                        #[inline(always)]
                        || {
                            let shape = Shape::new::<L>(&program.channels);
                            blend::normalize::<L>(shape, pose);
                            inertialize::apply::<L>(shape, pose, memory, entry.operands);
                        },
                    );
                }
                Instruction::Control { pose, other, .. } if entry.index < program.transposition => {
                    for register in other.into_iter().chain([pose]) {
                        blend::normalize::<L>(shape, row(registers, shape, register));
                    }
                    return Some(entry);
                }
                Instruction::Control { .. } | Instruction::Transpose => return Some(entry),
            }
        }
    }
}

#[inline(always)]
fn row(registers: &mut [Line], shape: Shape, register: Register) -> &mut [Line] {
    let first = usize::from(register.0) * shape.lines;
    &mut registers[first..first + shape.lines]
}

#[inline(always)]
fn rows<const N: usize>(registers: &mut [Line], shape: Shape, wanted: [Register; N]) -> [&mut [Line]; N] {
    let ranges =
        std::array::from_fn(|k| usize::from(wanted[k].0) * shape.lines..(usize::from(wanted[k].0) + 1) * shape.lines);
    registers.get_disjoint_mut(ranges).expect("the verifier has seen that an instruction's registers differ")
}

/// Hands the weighted sum of some clips to `consumer`.
#[inline(always)]
fn sample<L: Lanes>(program: &Program, shape: Shape, terms: &[Term], spare: &mut [Line], consumer: impl Consumer<L>) {
    match &*program.clips {
        Clips::Exact(clips) => sum(program, clips, shape, terms, spare, consumer),
        Clips::Quantised(clips) => L::outlined(
            #[inline(always)]
            move || sum(program, clips, Shape::new::<L>(&program.channels), terms, spare, consumer),
        ),
    }
}

#[inline(always)]
fn pose<L: Lanes>(clips: &[impl Stored], term: Term, shape: Shape) -> impl Source<L> {
    clips[term.clip as usize].at(Phase(term.phase), shape)
}

/// One or two clips go straight from their frames; more go by `spare`.
#[inline(always)]
fn sum<L: Lanes>(
    program: &Program,
    clips: &[impl Stored],
    shape: Shape,
    terms: &[Term],
    spare: &mut [Line],
    consumer: impl Consumer<L>,
) {
    match terms {
        [only] => consumer.consume(shape, &pose::<L>(clips, *only, shape)),
        [first, second] => {
            let poses = [pose::<L>(clips, *first, shape), pose::<L>(clips, *second, shape)];
            consumer.consume(shape, &Pair { poses, weight: L::splat(second.weight) });
        }
        _ => {
            L::outlined(
                #[inline(always)]
                || sum_of_many::<L>(clips, Shape::new::<L>(&program.channels), terms, spare),
            );
            consumer.consume(shape, &shape.read::<L>(&spare[..shape.lines]));
        }
    }
}

#[inline(always)]
fn sum_of_many<L: Lanes>(clips: &[impl Stored], shape: Shape, terms: &[Term], spare: &mut [Line]) {
    // Ties go by clip and time, so that the order in which a graph lists its inputs does not matter.
    let rank = |index: &usize| (terms[*index].weight.to_bits(), terms[*index].clip, terms[*index].phase);
    let heaviest = (0..terms.len()).max_by_key(rank).unwrap_or(0);
    let (sum, pivot) = spare.split_at_mut(shape.lines);
    for turn in 0..terms.len() {
        let term = &terms[if turn == 0 { heaviest } else { turn - usize::from(turn <= heaviest) }];
        blend::mix(shape, [sum, pivot], &pose::<L>(clips, *term, shape), term.weight, turn == 0);
    }
}
