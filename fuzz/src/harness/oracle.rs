//! Random valid graphs on random rigs, against the scalar evaluator of the tests.

use crate::choices::Choices;
use crate::compare::Judge;
use crate::random::{Case, Scaling, Scene};
use crate::{Dice, Target};

/// An input is two bytes of seed, three for the rig, one for the crowd's size, and one for each choice in the graph.
pub const TARGET: Target = Target { name: "oracle", run, seeds, words: Vec::new, mutate };

/// Baking random clips takes most of the time, so few rigs are large enough to fill several lines of floats.
const MAX_JOINTS: [usize; 2] = [8, 40];
const MAX_CHARACTERS: usize = 6;

fn run(input: &[u8]) -> bool {
    let mut choices = Choices(input);
    let seed = u16::from_le_bytes([choices.byte(), choices.byte()]).into();
    let most = MAX_JOINTS[usize::from(choices.rarely())];
    let (joints, scaling) = (1 + choices.below(most), Scaling::ALL[choices.below(Scaling::ALL.len())]);
    let characters = 1 + choices.below(MAX_CHARACTERS);
    Judge::default().play(&Scene::nudged(Case { seed, joints, scaling }, choices.0), characters);
    true
}

fn seeds() -> Vec<Vec<u8>> {
    (0..32).map(|seed| [&[seed, 0, 8 * seed, seed, seed / 3, seed][..], &[0; 256]].concat()).collect()
}

/// Changes one choice, and leaves the later ones in their places.
fn mutate(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    let (mut output, at) = (input.to_vec(), dice.below(input.len() + 16));
    output.resize(input.len().max(at + 1), 0);
    output[at] = dice.below(256) as u8;
    output
}
