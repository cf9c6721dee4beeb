//! One scenario that uses every node, control and expression function, and must give one hash however it is played.
//!
//! Four graphs play on a small rig that code makes. A character's inputs follow from its seed and the frame's number
//! alone, and each character has a hash of its own. The scenario's hash is their sum, so neither order nor splitting
//! changes it.

#![warn(clippy::disallowed_methods, clippy::disallowed_types)]

mod dice;
pub mod files;
mod hash;
mod host;
mod progress;
mod rig;
mod terrain;
mod troupe;

pub use progress::Progress;
pub use troupe::{Actor, Troupe};

use std::ops::Range;
use throng::model::GraphDef;
use throng::{Backend, Graph, PackOptions, Source};

/// The length of the whole scenario.
pub const FRAMES: u32 = 2000;

/// A value, or what went wrong.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// One graph of the scenario.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cast {
    /// Every node and control, on a rigid hierarchy with clips of floats.
    Hero,
    /// The same from a pack, so with quantised clips, and with scales, so on a hierarchy of matrices.
    Giant,
    /// A plain graph without levels of detail, which takes the engine's shortest paths.
    Walker,
    /// Every function and operator.
    Sums,
}

impl Cast {
    const ALL: [Self; 4] = [Self::Hero, Self::Giant, Self::Walker, Self::Sums];

    /// Those of its characters. The heroes fill more than two batches of the widest lanes.
    pub fn seeds(self) -> Range<u32> {
        match self {
            Self::Hero => 0..34,
            Self::Giant => 100..105,
            Self::Walker => 200..209,
            Self::Sums => 300..302,
        }
    }

    /// Its graph and rig.
    pub fn source(self) -> Result<Source> {
        let own = match self {
            Self::Hero => include_str!("../graphs/hero.toml"),
            Self::Giant => concat!(include_str!("../graphs/hero.toml"), include_str!("../graphs/giant.toml")),
            Self::Walker => include_str!("../graphs/walker.toml"),
            Self::Sums => include_str!("../graphs/sums.toml"),
        };
        let definition = GraphDef::parse(&[include_str!("../graphs/common.toml"), own].concat())?;
        Ok(Source::new(definition, rig::asset(self == Self::Giant)?)?)
    }
}

/// A way to play the scenario, of which nothing may change a character's bits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    /// The instruction set.
    pub backend: Backend,
    /// How many threads work beside the caller's.
    pub other_threads: usize,
    /// Shuffles the characters' places by this seed.
    pub shuffle: Option<u32>,
    /// Plays only the characters whose seeds are even (0) or odd (1).
    pub half: Option<u32>,
}

/// The scenario at its first frame, with a pack that is made here.
pub fn start() -> Result<Progress> {
    Ok(Progress { pack: Cast::Giant.source()?.pack(&PackOptions::default())?.bytes, ..Progress::default() })
}

/// Plays the scenario on, up to a frame.
pub fn play(from: &Progress, until: u32, setup: Setup) -> Result<Progress> {
    let mut next = Progress { frame: until, pack: from.pack.clone(), ..Progress::default() };
    for cast in Cast::ALL {
        let graph = if cast == Cast::Giant { Graph::from_pack(&from.pack)? } else { cast.source()?.compile()? };
        // The other crowds are too small to be shared out.
        let other_threads = if cast == Cast::Hero { setup.other_threads } else { 0 };
        let mut troupe = Troupe::new(&graph, cast.seeds(), Setup { other_threads, ..setup })?;
        if from.frame > 0 {
            troupe.restore(from)?;
        }
        for frame in from.frame..until {
            troupe.play(frame).map_err(|error| format!("{cast:?}, frame {frame}: {error}"))?;
        }
        if other_threads > 0 && troupe.threads_seen() < 2 {
            return Err("one thread did all the work".into());
        }
        troupe.store(&mut next)?;
    }
    Ok(next)
}
