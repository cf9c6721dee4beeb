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
    pub(super) progress: Progress,
    pub(super) saves: Saves,
}

/// How far one character has got.
#[derive(Default)]
pub(super) struct Progress {
    /// The next frame, and the next of the script's cues.
    pub frame: u64,
    cue: usize,
    pub ramps: Ramps,
    /// By name, each with the ramps of its moment.
    pub snapshots: IndexMap<String, (Vec<u8>, Ramps)>,
}

impl<'a> Player<'a> {
    /// A player whose crowd keeps model matrices, curves and sockets.
    pub fn new(script: &'a Script, loaded: &'a Loaded, seed: u32) -> Result<Self> {
        Self::with_outputs(script, loaded, seed, &[Output::Model, Output::Curves, Output::Sockets])
    }

    /// Refuses a script that would fail at any frame.
    pub fn with_outputs(script: &'a Script, loaded: &'a Loaded, seed: u32, outputs: &[Output]) -> Result<Self> {
        Self::rehearse(script, loaded, seed)?;
        Self::alone(script, loaded, seed, outputs, Saves::Written)
    }

    /// Checks the whole script, by playing it once unseen: whether a node takes a command depends on what came before.
    pub fn rehearse(script: &'a Script, loaded: &'a Loaded, seed: u32) -> Result<()> {
        let mut rehearsal = Self::alone(script, loaded, seed, &[], Saves::Pretended(IndexMap::new()))?;
        while rehearsal.progress.cue < script.cues.len() {
            rehearsal.advance()?;
        }
        Ok(())
    }

    /// A character that has had the first frame's steps, but not its advance.
    pub fn at_start(script: &'a Script, loaded: &'a Loaded, seed: u32, outputs: &[Output]) -> Result<Self> {
        let mut player = Self::alone(script, loaded, seed, outputs, Saves::Pretended(IndexMap::new()))?;
        player.act_on_cues()?;
        Ok(player)
    }

    fn alone(script: &'a Script, loaded: &'a Loaded, seed: u32, outputs: &[Output], saves: Saves) -> Result<Self> {
        let options = CrowdOptions::default().threads(1).outputs(outputs.iter().copied());
        Ok(Self::first_of(Crowd::with_options(&loaded.graph, options)?, seed, script, loaded, saves))
    }

    pub(super) fn first_of(mut crowd: Crowd, seed: u32, script: &'a Script, loaded: &'a Loaded, saves: Saves) -> Self {
        Self { id: crowd.spawn_seeded(seed), crowd, script, asset: &loaded.asset, progress: Progress::default(), saves }
    }

    /// Carries out the steps that are due, and lets a frame's time pass.
    pub fn advance(&mut self) -> Result<()> {
        self.prompt()?;
        self.crowd.advance(self.script.dt as f32)
    }

    /// Does all that comes before a frame's advance.
    pub(super) fn prompt(&mut self) -> Result<()> {
        self.act_on_cues()?;
        for (name, ramp) in &mut self.progress.ramps {
            ramp.passed += 1.0;
            let value = ramp.value().expect("a ramp's type is checked as it starts");
            self.crowd.set(self.id, self.crowd.graph().parameter(name)?, value)?;
        }
        self.progress.ramps.retain(|_, ramp| ramp.passed < ramp.frames);
        self.progress.frame += 1;
        Ok(())
    }

    fn act_on_cues(&mut self) -> Result<()> {
        let (script, frame) = (self.script, self.progress.frame);
        for cue in script.cues[self.progress.cue..].iter().take_while(|cue| cue.frame == frame) {
            self.act(cue).map_err(|error| script.document.locate(&cue.place, error))?;
            self.progress.cue += 1;
        }
        Ok(())
    }
}
