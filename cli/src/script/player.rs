//! Playing a script for one character, a frame at a time.

use super::Script;
use super::parameters::Ramp;
use super::saves::Saves;
use crate::source::Loaded;
use indexmap::IndexMap;
use throng::asset::Asset;
use throng::{CharacterId, Crowd, CrowdOptions, Output, Result};

/// The ramps that are under way, by parameter.
type Ramps = IndexMap<String, Ramp>;

pub struct Player<'a> {
    pub crowd: Crowd,
    pub id: CharacterId,
    pub(super) script: &'a Script,
    /// That of the graph that is playing.
    pub(super) asset: &'a Asset,
    /// The next frame, and the next of the script's cues.
    frame: u64,
    cue: usize,
    pub(super) ramps: Ramps,
    /// By name, each with the ramps of its moment.
    pub(super) snapshots: IndexMap<String, (Vec<u8>, Ramps)>,
    pub(super) saves: Saves,
}

impl<'a> Player<'a> {
    /// Checks the whole script, by playing it once unseen: whether a node takes a command depends on what came before.
    pub fn new(script: &'a Script, loaded: &'a Loaded, seed: u32) -> Result<Self> {
        let start = |saves| -> Result<Self> {
            let options = CrowdOptions::default().threads(1).outputs([Output::Model, Output::Curves]);
            let mut crowd = Crowd::with_options(&loaded.graph, options)?;
            Ok(Self {
                id: crowd.spawn_seeded(seed),
                crowd,
                script,
                asset: &loaded.asset,
                frame: 0,
                cue: 0,
                ramps: Ramps::new(),
                snapshots: IndexMap::new(),
                saves,
            })
        };
        let mut rehearsal = start(Saves::Pretended(IndexMap::new()))?;
        while rehearsal.cue < script.cues.len() {
            rehearsal.advance()?;
        }
        start(Saves::Written)
    }

    /// Carries out the steps that are due, and lets a frame's time pass.
    pub fn advance(&mut self) -> Result<()> {
        let (script, frame) = (self.script, self.frame);
        for cue in script.cues[self.cue..].iter().take_while(|cue| cue.frame == frame) {
            self.act(cue).map_err(|error| script.document.locate(&cue.place, error))?;
            self.cue += 1;
        }
        for (name, ramp) in &mut self.ramps {
            ramp.passed += 1.0;
            let value = ramp.value().expect("a ramp's type is checked as it starts");
            self.crowd.set(self.id, self.crowd.graph().parameter(name)?, value)?;
        }
        self.ramps.retain(|_, ramp| ramp.passed < ramp.frames);
        self.frame += 1;
        self.crowd.advance(script.dt as f32)
    }
}
