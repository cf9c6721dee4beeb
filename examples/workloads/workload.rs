//! The benchmark workloads: a graph file each, and the parameters of every character.

use throng::asset::Asset;
use throng::model::GraphDef;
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
}

/// Random number `stream` of a character, in `0..1`.
fn random(character: usize, stream: u32) -> f32 {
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
        }
    }

    /// A crowd that is ready for its first frame. The asset must be Quaternius's Universal Animation Library.
    pub fn crowd(self, asset: &Asset, characters: usize, options: CrowdOptions) -> Result<Crowd> {
        let text = match self {
            Self::Single => include_str!("single.toml"),
            Self::Layered => include_str!("layered.toml"),
        };
        let graph = Graph::compile(&GraphDef::parse(text)?, asset)?;
        let mut crowd = Crowd::with_options(&graph, options)?;
        for character in 0..characters {
            let id = crowd.spawn();
            for (name, value) in self.parameters(|stream| random(character, stream)) {
                crowd.set(id, graph.parameter(name)?, value)?;
            }
        }
        Ok(crowd)
    }

    fn parameters(self, random: impl Fn(u32) -> f32) -> Vec<(&'static str, Value)> {
        let between = |low: f32, high: f32, stream| Value::Float(low + (high - low) * random(stream));
        match self {
            Self::Single => vec![("gait", Value::Int((3.0 * random(0)) as i32)), ("phase", between(0.0, 1.0, 1))],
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
