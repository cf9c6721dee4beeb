//! Changes to inputs. A changed byte seldom gets past a parser, so most keep the syntax and change the meaning.

pub mod expression;
pub mod schema;
pub mod text;
pub mod tree;

use crate::Dice;
use crate::choices::EDGES;

/// Changes a byte, a word or a stretch of binary data.
pub fn bytes(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    let (mut output, at) = (input.to_vec(), dice.below(input.len() + 1));
    let end = (at + 1 + dice.below(16)).min(input.len());
    match dice.below(8) {
        0 => _ = output.drain(at..end),
        1 => _ = output.splice(at..at, input[at..end].to_vec()),
        2 => _ = output.splice(at..at, (0..1 + dice.below(16)).map(|_| dice.below(256) as u8)),
        3 | 4 => overwrite(&mut output, at, &[dice.below(256) as u8]),
        _ => return word(input, at, dice),
    }
    output
}

/// Replaces four bytes with a float or a count at which something may go wrong, or with four from elsewhere.
pub fn word(input: &[u8], at: usize, dice: &mut Dice) -> Vec<u8> {
    let other = dice.pick(&[&[[0; 4]], input.as_chunks().0].concat());
    let word = match dice.below(6) {
        0 | 1 => dice.pick(&EDGES).to_le_bytes(),
        2 => (dice.below(20) as u32).to_le_bytes(),
        3 => (dice.pick(&[0_u32, 1 << 8, 1 << 16, 1 << 31]).wrapping_sub(dice.below(2) as u32)).to_le_bytes(),
        4 => u32::from_le_bytes(other).wrapping_add(1).to_le_bytes(),
        _ => other,
    };
    let mut output = input.to_vec();
    overwrite(&mut output, at, &word);
    output
}

/// As [`bytes`], for data that is made of words and whose length matters.
pub fn words(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    // Most of a character's state is zeros that nothing reads.
    let places: Vec<_> = (0..input.len() / 4).filter(|at| input[4 * at..][..4] != [0; 4]).collect();
    match dice.below(8) {
        0 => bytes(input, dice),
        1.. if places.is_empty() => bytes(input, dice),
        1 => word(input, 4 * dice.below(input.len() / 4), dice),
        _ => word(input, 4 * (dice.pick(&places) + dice.pick(&[0, 0, 1])), dice),
    }
}

fn overwrite(bytes: &mut [u8], at: usize, new: &[u8]) {
    bytes.iter_mut().skip(at).zip(new).for_each(|(byte, new)| *byte = *new);
}

/// A number at which something may go wrong, or an ordinary one, as JSON and TOML write it.
pub fn number(dice: &mut Dice) -> String {
    const EDGES: &str = "0 -0.0 1 -1 2 3 0.5 1e-45 1e-38 1e-20 1e-7 0.99999994 90 180 -180 255 256 360 4096 65535 \
        65536 86400 1e6 16777217 1e8 2147483648 4294967295 9223372036854775807 1e20 3.4e38 -3.4e38";
    match dice.below(4) {
        0 => dice.below(12).to_string(),
        1 => dice.between(-2.0, 2.0).to_string(),
        _ => dice.pick(&EDGES.split(' ').collect::<Vec<_>>()).into(),
    }
}
