//! The interpreter. Every register it writes is finite, so no function has to check its arguments.

use super::code::{Code, Entry, Instruction, Operand, Shortcut, Source, Word, span, state_words};
use super::filters::{Filter, FilterCall, Gaps};
use super::math::{finite, finite_word};
use super::signature::Body;
use crate::words::word;
use throng_simd::MinMax;

/// One character, at one step, in one node.
#[derive(Debug)]
pub struct Env<'a> {
    /// The character's whole state. A filter whose words are all zero has not started.
    pub state: &'a mut [u32],
    /// The word at which the node's own state starts.
    pub base: usize,
    /// The step's length in seconds. At 0 no filter starts or moves on, though `since`, `hold` and `rand` still note
    /// a condition that is true.
    pub dt: f64,
    /// The seconds of the whole advance in its first step that has a length, and 0 in its others.
    pub advance: f64,
    /// The character's clock at the end of the step, in seconds.
    pub time: f64,
    /// Counts the character's steps, wrapping past 0. By it a filter knows that it missed some.
    pub step: u32,
    /// The character's random seed.
    pub seed: u32,
    /// Whether smoothing filters are to reach their input at once.
    pub snap: bool,
    /// Scratch space, at least [`Code::registers`] long.
    pub registers: &'a mut [f64],
}

impl Code {
    /// The value of one operation on a word of state, which needs no [`Env`].
    #[inline(always)]
    pub fn shortcut(&self, operand: &Operand, state: &[u32]) -> Option<f32> {
        let Entry::Shortcut(index) = operand.entry else { return None };
        let Shortcut { function, address, right } = &self.shortcuts[index as usize];
        // Whatever bits the words hold, the result is made finite.
        let read = |address| f64::from(f32::from_bits(word(state, address)));
        let right = match *right {
            Source::Constant(value) => value,
            Source::Global(address) => read(address),
            _ => unreachable!("a shortcut reads nothing else"),
        };
        Some(function.binary(read(*address), right) as f32)
    }

    /// The components of a vector that needs no instructions, padded with zeros.
    #[inline(always)]
    pub fn plain_vector(&self, operand: Operand, state: &[u32]) -> Option<[f32; 4]> {
        let Entry::Vector(index) = operand.entry else { return None };
        let [x, y, z, w] = self.vectors[index as usize];
        Some([x.finite(state), y.finite(state), z.finite(state), w.finite(state)])
    }

    /// The value of a bool, int or float.
    pub fn scalar(&self, operand: Operand, env: &mut Env) -> f32 {
        match operand.entry {
            Entry::Constant(value) => value,
            Entry::Global(address) => Word::Global(address).finite(env.state),
            Entry::Shortcut(_) => self.shortcut(&operand, env.state).unwrap_or_default(),
            Entry::Vector(index) => self.vectors[index as usize][0].finite(env.state),
            Entry::Program { start, length, .. } => {
                env.run(&self.instructions[span(start, length)]);
                env.registers[0] as f32
            }
        }
    }

    /// The components of a value of any type, padded with zeros.
    pub fn vector(&self, operand: Operand, env: &mut Env) -> [f32; 4] {
        let Entry::Program { start, length, width } = operand.entry else {
            return self.plain_vector(operand, env.state).unwrap_or_else(|| [self.scalar(operand, env), 0.0, 0.0, 0.0]);
        };
        env.run(&self.instructions[span(start, length)]);
        std::array::from_fn(|index| if index < width.into() { env.registers[index] as f32 } else { 0.0 })
    }
}

impl Word {
    /// Its value, or the nearest that is finite.
    #[inline(always)]
    fn finite(self, state: &[u32]) -> f32 {
        match self {
            Self::Constant(value) => value,
            Self::Global(address) => finite_word(f32::from_bits(word(state, address))),
        }
    }
}

impl Env<'_> {
    #[inline(always)]
    fn read(&self, source: Source) -> f64 {
        match source {
            Source::Constant(value) => value,
            Source::Global(address) => Word::Global(address).finite(self.state).into(),
            Source::Register(index) => self.registers[index as usize],
            Source::Dt => finite(self.dt),
            Source::Time => finite(self.time),
        }
    }

    fn run(&mut self, instructions: &[Instruction]) {
        for instruction in instructions {
            match *instruction {
                Instruction::Load { to, from } => self.registers[to as usize] = self.read(from),
                Instruction::Binary { function, to, left, right } => {
                    self.registers[to as usize] = function.binary(self.read(left), self.read(right));
                }
                Instruction::Call { function, to, count, width, state, stream } => {
                    match &function.body {
                        Body::Pure(body) => body(&mut self.registers[span(to, count)], width as usize),
                        Body::Filter(filter) => {
                            self.filter(filter, to as usize, count as usize, width as usize, state, stream)
                        }
                        Body::Gather | Body::Binary(_) => unreachable!("these compile to no call"),
                    }
                    self.registers[span(to, width)].iter_mut().for_each(|result| *result = finite(*result));
                }
            }
        }
    }

    /// Runs a filter on a copy of its memory, and keeps the copy if time has passed.
    #[inline(never)] // Keeps `run` light for the many programs without one.
    fn filter(&mut self, filter: &Filter, first: usize, count: usize, width: usize, state: u32, stream: u32) {
        let (address, remembered) = (self.base + state as usize, filter.memory(width));
        let (last_step, words) = self.state[address..][..state_words(remembered)].split_at_mut(1);
        let (pairs, _) = words.as_chunks_mut();
        let (registers, memory) = self.registers[first..][..count + remembered].split_at_mut(count);
        memory.iter_mut().zip(&*pairs).for_each(|(number, pair)| *number = join(*pair));

        let previous = if self.step == 1 { u32::MAX } else { self.step.wrapping_sub(1) };
        let is_live = last_step[0] == self.step || last_step[0] == previous;
        let fresh = !is_live || (self.snap && filter.gaps == Gaps::Smooths);
        let (dt, advance, time) = (finite(self.dt).larger(0.0), self.advance, finite(self.time));
        (filter.step)(FilterCall { registers, memory, width, fresh, dt, advance, time, seed: self.seed, stream });

        if dt > 0.0 || filter.gaps == Gaps::Latches {
            pairs.iter_mut().zip(&*memory).for_each(|(pair, number)| *pair = split(*number));
        }
        if dt > 0.0 || is_live {
            last_step[0] = self.step;
        }
    }
}

/// A number as an `f32` and what that leaves over. One alone would stall a slow filter and let sums drift.
fn split(number: f64) -> [u32; 2] {
    let number = finite(number);
    let high = number as f32;
    [high.to_bits(), (finite(number - f64::from(high)) as f32).to_bits()]
}

fn join([high, low]: [u32; 2]) -> f64 {
    finite(f64::from(f32::from_bits(high)) + f64::from(f32::from_bits(low)))
}
