//! The crowds of one run, and what the host does to them in a frame.

use super::game::{self, Game};
use super::workload::{DT, Workload, random};
use super::{levels, rigs};
use std::num::NonZeroUsize;
use std::ops::Range;
use throng::asset::Asset;
use throng::{Crowd, CrowdOptions, Graph, Parameter, Result, Value};

/// What is run.
#[derive(clap::Args)]
pub struct Settings {
    /// What every character does.
    #[arg(long, default_value = "layered")]
    pub workload: Workload,
    /// How many characters there are in all.
    #[arg(long, default_value = "10000")]
    pub characters: NonZeroUsize,
    /// Spread them over this many crowds, each with a graph compiled for a rig of another size.
    #[arg(long, default_value = "1")]
    pub crowds: NonZeroUsize,
    /// Give the rig a scale that moves.
    #[arg(long)]
    pub moving_scale: bool,
    /// Set every parameter again in every frame.
    #[arg(long)]
    pub set_parameters: bool,
    /// Only advance, which makes no pose.
    #[arg(long)]
    pub decide_only: bool,
    /// Levels of detail: 5% at full rate, 15% at every 2nd frame, and without fingers 30% at every 4th and 50% at
    /// every 8th.
    #[arg(long, value_name = "BETWEEN_STEPS", num_args = 0..=1, default_missing_value = "hold")]
    pub levels: Option<levels::Between>,
}

/// What the host keeps for one crowd.
struct Host {
    /// The parameters that are set in every frame, each with every character's value.
    columns: Vec<(Parameter<Value>, Vec<Value>)>,
    game: Option<Game>,
}

impl Host {
    fn new(settings: &Settings, crowd: &Crowd, characters: Range<usize>) -> Result<Self> {
        let of = |character| settings.workload.parameters(crowd.graph().asset(), |stream| random(character, stream));
        let mut columns = Vec::new();
        for (index, (name, _)) in of(0).into_iter().enumerate().filter(|_| settings.set_parameters) {
            let values = characters.clone().map(|character| of(character)[index].1);
            columns.push((crowd.graph().parameter(name)?, values.collect()));
        }
        let game = (settings.workload == Workload::Game).then(|| Game::new(crowd, characters)).transpose()?;
        Ok(Self { columns, game })
    }
}

/// Crowds that are updated together.
pub struct Scene {
    pub crowds: Vec<Crowd>,
    hosts: Vec<Host>,
    decide_only: bool,
}

impl Scene {
    pub fn new(settings: &Settings, asset: &Asset, options: &CrowdOptions) -> Result<Self> {
        let (count, total) = (settings.crowds.get(), settings.characters.get());
        let asset = if settings.moving_scale { rigs::with_moving_scale(asset)? } else { asset.clone() };
        let mut scene = Self { crowds: Vec::new(), hosts: Vec::new(), decide_only: settings.decide_only };
        for index in 0..count {
            let factor = 1.0 - 0.3 * index as f32 / count as f32;
            let asset = if index == 0 { asset.clone() } else { rigs::resized(&asset, factor)? };
            let levels = settings.levels.map(levels::declare).unwrap_or_default();
            let graph = Graph::compile(&settings.workload.definition(&asset)?.levels(levels), &asset)?;
            let characters = total * index / count..total * (index + 1) / count;
            let mut crowd = settings.workload.crowd_of(&graph, characters.clone(), options.clone())?;
            settings.levels.map_or(Ok(()), |_| levels::assign(&mut crowd, characters.clone()))?;
            scene.hosts.push(Host::new(settings, &crowd, characters)?);
            scene.crowds.push(crowd);
        }
        Ok(scene)
    }

    /// Runs the frames that a workload takes to settle. Only the last few make poses.
    pub fn warm_up(&mut self) -> Result<()> {
        let frames = if self.hosts[0].game.is_some() { 600 } else { 10 };
        (0..frames).rev().try_for_each(|left| self.run(self.decide_only || left >= 10))
    }

    /// Runs one frame.
    #[inline(never)] // So that a profiler can tell these frames from the warm-up.
    pub fn frame(&mut self) -> Result<()> {
        self.run(self.decide_only)
    }

    fn run(&mut self, decide_only: bool) -> Result<()> {
        for (crowd, host) in self.crowds.iter_mut().zip(&mut self.hosts) {
            host.columns.iter().try_for_each(|(parameter, values)| crowd.set_column(*parameter, values))?;
            host.game.iter_mut().try_for_each(|game| game.write(crowd))?;
        }
        if decide_only {
            self.crowds.iter_mut().try_for_each(|crowd| crowd.advance(DT))?;
        } else {
            Crowd::update_together(&mut self.crowds, DT)?;
        }
        for (crowd, host) in self.crowds.iter().zip(&mut self.hosts) {
            host.game.iter_mut().try_for_each(|game| game.read(crowd))?;
        }
        Ok(())
    }

    /// In `game`, the share of the characters that are in a cross-fade of the base.
    pub fn share_fading(&mut self) -> Result<Option<f64>> {
        if self.hosts[0].game.is_none() {
            return Ok(None);
        }
        let fading = self.crowds.iter_mut().map(game::count_fading).sum::<Result<usize>>()?;
        Ok(Some(fading as f64 / self.crowds.iter().map(Crowd::len).sum::<usize>() as f64))
    }
}
