//! Fuzz targets for throng, as plain functions that libFuzzer and the tests both call.
//!
//! - `harness` has a file for each target.
//! - `play` runs whatever has loaded, with the calls in `host`, and `promises` says what must hold meanwhile.
//! - `mutate` changes inputs in ways that their parsers let through.
//! - `fixtures` has the rig, the graphs and the folder that inputs refer to.

mod borrowed;
mod choices;
mod fixtures;
pub mod harness;
mod host;
mod mutate;
mod play;
mod promises;

use borrowed::{common, compare, oracle, output, print, random, random_graph, script, source, subjects, support};
use common::dice::Dice;

/// One thing to fuzz.
pub struct Target {
    /// That of its program.
    pub name: &'static str,
    /// Panics if the input shows a fault. Returns whether it got past the loader.
    pub run: fn(&[u8]) -> bool,
    /// Inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Words that mean something in an input.
    pub words: fn() -> Vec<String>,
    mutate: fn(&[u8], &mut Dice) -> Vec<u8>,
}

impl Target {
    /// An input with a small change that follows from `seed`.
    pub fn mutated(&self, input: &[u8], seed: u64) -> Vec<u8> {
        (self.mutate)(input, &mut Dice::new(seed))
    }
}

/// Makes a program of a harness. Half of its mutations are libFuzzer's, which learn from comparisons.
#[macro_export]
macro_rules! for_libfuzzer {
    ($name:ident) => {
        use $crate::harness::$name::TARGET;

        libfuzzer_sys::fuzz_target!(|input: &[u8]| {
            (TARGET.run)(input);
        });

        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
            if seed % 2 == 0 {
                return libfuzzer_sys::fuzzer_mutate(buffer, size, most);
            }
            let mutated = TARGET.mutated(&buffer[..size], seed.into());
            let size = mutated.len().min(most);
            buffer[..size].copy_from_slice(&mutated[..size]);
            size
        });
    };
}
