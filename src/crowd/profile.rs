//! Timing the pose bytecode, instruction by instruction.
//!
//! An instruction takes about as long as reading a clock, so none is timed alone. The whole crowd is evaluated with
//! one more instruction on its tapes each time, which also means that a frame has no hook to pay for.

use super::{Crowd, HAS_CLOCK};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};
use throng_core::run::States;

/// Where the time of evaluating a crowd goes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// With no instruction at all: forming batches, transposing them, and working out the crowd's outputs.
    pub base: Duration,
    /// Those that any character runs, in the bytecode's order.
    pub instructions: Vec<InstructionCost>,
}

/// What one instruction adds to evaluating a crowd. Its text may change in any release.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InstructionCost {
    /// Its number in [`Graph::disassemble`](crate::Graph::disassemble).
    pub index: usize,
    /// Such as `blend` or `two_bone_ik`.
    pub name: &'static str,
    /// Its registers, mask or joints.
    pub arguments: String,
    /// How often it runs, over all characters.
    pub runs: usize,
    /// For all of those. It is zero where it is lost in the noise.
    pub time: Duration,
}

impl Crowd {
    /// Measures what each instruction costs in evaluating everyone as of the last advance, as the best of `rounds`.
    ///
    /// It takes one evaluation for each instruction and round, and leaves the crowd as [`Crowd::evaluate_all`] does.
    /// Controls that come after physics are not measured, and everyone counts at full rate with all joints. On
    /// `wasm32-unknown-unknown`, which has no clock, every time is zero.
    pub fn profile(&mut self, rounds: usize) -> Profile {
        let (compiled, states, memory) = (self.graph.compiled.clone(), self.states.to_vec(), self.memory.to_vec());
        let (program, States { stride, tape: start, .. }) = (compiled.program(), compiled.states(&mut []));
        let tape = |index: usize| index * stride + start..(index + 1) * stride;
        let tapes: Vec<_> = self.characters().map(|id| tape(id.index())).collect();
        let mut runs = BTreeMap::<usize, usize>::new();
        for index in tapes.iter().flat_map(|tape| program.instructions_on(&states[tape.clone()])) {
            *runs.entry(index).or_default() += 1;
        }
        runs.retain(|&index, _| program.is_before_physics(index));

        let ends: Vec<usize> = [0].into_iter().chain(runs.keys().map(|index| index + 1)).collect();
        let mut best = vec![Duration::MAX; ends.len()];
        let mut pacing = self.pacing.take();
        for _ in 0..rounds.max(1) {
            for (&end, best) in ends.iter().zip(&mut best) {
                self.memory.copy_from_slice(&memory);
                tapes
                    .iter()
                    .for_each(|tape| program.shorten(&states[tape.clone()], end, &mut self.states[tape.clone()]));
                let start = HAS_CLOCK.then(Instant::now);
                self.evaluate_all();
                *best = start.map_or(Duration::ZERO, |start| start.elapsed()).min(*best);
            }
        }
        pacing.iter_mut().for_each(|pacing| pacing.forget_outputs());
        self.pacing = pacing;
        self.states.copy_from_slice(&states);
        self.memory.copy_from_slice(&memory);
        self.evaluate_all();

        // Noise only ever adds time, so no tape takes longer than one that has more on it.
        (1..best.len()).rev().for_each(|later| best[later - 1] = best[later - 1].min(best[later]));
        let cost = |((index, runs), pair): ((usize, usize), &[Duration])| {
            let (name, arguments) = program.instruction_text(index);
            InstructionCost { index, name, arguments, runs, time: pair[1] - pair[0] }
        };
        Profile { base: best[0], instructions: runs.into_iter().zip(best.windows(2)).map(cost).collect() }
    }
}
