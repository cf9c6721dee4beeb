//! A mix of levels of detail, as in a crowd that reaches far from the camera.

use super::workload::random;
use std::ops::Range;
use throng::model::Level;
use throng::{Crowd, Result};

/// The shares of the characters that have each level or a finer one, without the last.
const SHARES: [f32; 3] = [0.05, 0.2, 0.5];

/// What a character does between its steps.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Between {
    /// Nothing.
    Hold,
    /// Hand out root motion.
    SmoothMotion,
    /// That, and blend its poses.
    Interpolate,
}

pub fn declare(between: Between) -> Vec<Level> {
    let level = Level::default().smooth_motion(between != Between::Hold).interpolate(between == Between::Interpolate);
    let every = |frames: u32| level.clone().every(frames);
    vec![every(1), every(2), every(4).drop_below(["DEF-hand.L", "DEF-hand.R"]), every(8)]
}

/// The crowd holds the characters with these numbers. Levels are in no order, which is the worst case for the cache.
pub fn assign(crowd: &mut Crowd, characters: Range<usize>) -> Result<()> {
    let level = |character| SHARES.partition_point(|&share| share <= random(character, 9)) as i32;
    crowd.set_column(crowd.graph().parameter("lod")?, &characters.map(level).collect::<Vec<_>>())
}
