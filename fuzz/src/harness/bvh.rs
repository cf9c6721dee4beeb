//! BVH files.

use crate::mutate::text;
use crate::{Target, fixtures, play};
use throng::Result;
use throng::import::{self, BvhPositions, Options, Up};

/// An input is a file. Its length chooses the options.
pub const TARGET: Target =
    Target { name: "bvh", run: |input| super::taken(run(input)), seeds, words, mutate: text::mutate };

const SMALL: &str = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 1 0\nCHANNELS 4 Xposition Yrotation Xrotation Xscale\n\
    End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 2\nFrame Time: 0.5\n0 1 0 1\n2 170 90 1\n";

fn run(input: &[u8]) -> Result<()> {
    let options = match input.len() % 7 {
        0 => Options::default().unit(0.01).up(Up::Z),
        1 => Options::default().bvh_positions(BvhPositions::Add),
        2 => Options::default().bvh_positions(BvhPositions::Replace).file_space(true),
        _ => Options::default(),
    };
    import::from_bytes(input, &options).map(|imported| play::imported(imported, input.len()))
}

fn seeds() -> Vec<Vec<u8>> {
    let wide = format!("\u{feff}{SMALL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let takes = (0..8).map(|padding| (fixtures::take() + &"\n".repeat(padding)).into());
    takes.chain([SMALL.into(), SMALL.replace('\n', "\r\n").into(), wide]).collect()
}

fn words() -> Vec<String> {
    text::names([
        &*fixtures::take(),
        SMALL,
        "Yposition Zposition LeftArm LeftForeArm LeftHand LeftToeBase Neck nan inf",
    ])
}
