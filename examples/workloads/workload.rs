//! The benchmark workloads: a graph file each, and the parameters of every character.

use std::ops::Range;
use throng::asset::Asset;
use throng::model::{Clip, GraphDef, Select};
use throng::{Crowd, CrowdOptions, Graph, Result, Value};

/// The seconds of one frame.
pub const DT: f32 = 1.0 / 60.0;

/// What every character does.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Workload {
    /// Loop one of three clips.
    Single,
    /// A blend space, two layers, and IK on both legs.
    Layered,
    /// A whole character, with a state machine, a slot, events and root motion, whose inputs change in every frame.
    Game,
    /// As `single`, with the characters spread over all the clips.
    AllClips,
}

/// Random number `stream` of a character, in `0..1`.
pub fn random(character: usize, stream: u32) -> f32 {
    let mut x = (character as u32).wrapping_mul(16).wrapping_add(stream + 1);
    x = (x ^ x >> 16).wrapping_mul(0x7feb_352d);
    x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
    ((x ^ x >> 16) >> 8) as f32 / (1 << 24) as f32
}

impl Workload {
    /// As the command line and the report spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Single => "single",
            Self::Layered => "layered",
            Self::Game => "game",
            Self::AllClips => "all-clips",
        }
    }

    /// Its graph. The asset must be Quaternius's Universal Animation Library.
    pub fn definition(self, asset: &Asset) -> Result<GraphDef> {
        let definition = GraphDef::parse(match self {
            Self::Single | Self::AllClips => include_str!("single.toml"),
            Self::Layered => include_str!("layered.toml"),
            Self::Game => include_str!("game.toml"),
        })?;
        if self != Self::AllClips {
            return Ok(definition);
        }
        let clips = asset.clips().iter().map(|clip| Clip::new(&clip.name).start_phase("phase"));
        Ok(definition.node("move", Select::new("gait", clips).blend(0.0)))
    }

    /// A crowd that is ready for its first frame.
    pub fn crowd(self, asset: &Asset, characters: usize, options: CrowdOptions) -> Result<Crowd> {
        self.crowd_of(&Graph::compile(&self.definition(asset)?, asset)?, 0..characters, options)
    }

    /// The same for a graph that is compiled already, and the characters with these numbers.
    pub fn crowd_of(self, graph: &Graph, characters: Range<usize>, options: CrowdOptions) -> Result<Crowd> {
        let mut crowd = Crowd::with_options(graph, options)?;
        for character in characters {
            let id = crowd.spawn();
            for (name, value) in self.parameters(graph.asset(), |stream| random(character, stream)) {
                crowd.set(id, graph.parameter(name)?, value)?;
            }
        }
        Ok(crowd)
    }

    /// The parameters that a character keeps for life.
    pub fn parameters(self, asset: &Asset, random: impl Fn(u32) -> f32) -> Vec<(&'static str, Value)> {
        let between = |low: f32, high: f32, stream| Value::Float(low + (high - low) * random(stream));
        let one_of = |clips: usize| Value::Int((clips as f32 * random(0)) as i32);
        match self {
            Self::Single => vec![("gait", one_of(3)), ("phase", between(0.0, 1.0, 1))],
            Self::AllClips => vec![("gait", one_of(asset.clips().len())), ("phase", between(0.0, 1.0, 1))],
            Self::Game => vec![
                ("move_phase", between(0.0, 1.0, 1)),
                ("lift_left", between(0.05, 0.12, 6)),
                ("lift_right", between(0.05, 0.12, 7)),
                ("armed", Value::Bool(random(8) < 0.5)),
            ],
            Self::Layered => vec![
                ("speed", between(0.0, 3.0, 0)),
                ("move_phase", between(0.0, 1.0, 1)),
                ("reload_phase", between(0.0, 1.0, 2)),
                ("reload", between(0.3, 1.0, 3)),
                ("hit_phase", between(0.0, 1.0, 4)),
                ("hit", between(0.2, 1.0, 5)),
                ("lift_left", between(0.05, 0.12, 6)),
                ("lift_right", between(0.05, 0.12, 7)),
            ],
        }
    }
}
