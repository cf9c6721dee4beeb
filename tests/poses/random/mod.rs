//! Random rigs, clips, graphs and parameters, all from one seed.

mod asset;
mod controls;
mod graph;

pub use asset::Scaling;
pub use controls::KINDS as CONTROL_KINDS;

use crate::common::dice::Dice;
use glam::{Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::f32::consts::PI;
use std::sync::Arc;
use throng::asset::Asset;
use throng::model::GraphDef;
use throng::{Crowd, CrowdOptions, Graph, GroundPlane, Output, Value};

/// Facing any way, and nearly upright.
fn stance(dice: &mut Dice) -> Quat {
    Quat::from_rotation_y(dice.between(-PI, PI)) * dice.turn(0.3)
}

/// All that a [`Scene`] follows from. A failing test prints it.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub seed: u64,
    pub joints: usize,
    pub scaling: Scaling,
}

/// Checks so many cases, the same ones in every run. Most rigs are small, since large ones take long.
pub fn for_cases(count: u32, seed: u64, check: impl Fn(Case)) {
    let joints = prop_oneof![1 => 1..=3_usize, 10 => 4..=20_usize, 4 => 21..=70_usize, 1 => 71..=300_usize];
    let cases = (any::<u64>().no_shrink(), joints, prop::sample::select(&Scaling::ALL[..]));
    let config = Config {
        cases: count,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: 8,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&cases, |(seed, joints, scaling)| {
        check(Case { seed, joints, scaling });
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

pub struct Scene {
    pub asset: Asset,
    pub definition: GraphDef,
    pub graph: Graph,
    seed: u64,
}

impl Scene {
    pub fn new(case: Case) -> Self {
        Self::nudged(case, &[])
    }

    /// With a byte for each choice in the graph, so that a fuzzer can change one at a time.
    pub fn nudged(Case { seed, joints, scaling }: Case, nudges: &[u8]) -> Self {
        let mut dice = Dice::new(seed);
        let (asset, limbs) = asset::asset(&mut dice, joints, scaling);
        dice.nudge(nudges);
        let definition = graph::graph(&mut dice, &asset, &limbs);
        Self::compiled(asset, definition, seed)
    }

    /// One clip under one control of this kind, if the rig has a place for it.
    pub fn of_control(Case { seed, joints, scaling }: Case, kind: &str) -> Option<Self> {
        let mut dice = Dice::new(seed);
        let (asset, limbs) = asset::asset(&mut dice, joints.min(24), scaling);
        let mut definition = graph::empty(&mut dice);
        definition.output = "clip0".into();
        definition.controls.push(controls::Writer::new(&mut dice, asset.skeleton(), &limbs, true).control(kind)?);
        Some(Self::compiled(asset, definition, seed))
    }

    /// Without the graph's own controls.
    pub fn without_controls(&self) -> Self {
        let mut definition = self.definition.clone();
        definition.controls.clear();
        Self::compiled(self.asset.clone(), definition, self.seed)
    }

    fn compiled(asset: Asset, definition: GraphDef, seed: u64) -> Self {
        Self { graph: Graph::compile(&definition, &asset).unwrap(), asset, definition, seed }
    }

    pub fn ground(&self) -> GroundPlane {
        let mut dice = Dice::new(self.seed.rotate_left(32));
        GroundPlane { point: dice.vector(0.3), normal: (stance(&mut dice) * Vec3::Y).into() }
    }

    /// An empty crowd on that ground, which keeps every output.
    pub fn crowd(&self, options: CrowdOptions) -> Crowd {
        let mut crowd = Crowd::with_options(&self.graph, options.outputs(self.outputs())).unwrap();
        crowd.set_ground(Arc::new(self.ground()));
        crowd
    }

    pub fn outputs(&self) -> Vec<Output> {
        let skins = (0..self.asset.skins().len()).map(Output::Skinning);
        [Output::Local, Output::Model, Output::Curves].into_iter().chain(skins).collect()
    }

    /// The parameters that a character is given before a frame: all at first, and then some.
    pub fn parameters(&self, character: usize, frame: usize) -> Vec<(&'static str, Value)> {
        let mut dice = Dice::new(self.seed ^ (character as u64) << 32 ^ frame as u64);
        let mut all = graph::parameters(&mut dice);
        all.retain(|_| frame == 0 || dice.chance(0.3));
        all
    }

    /// The seconds of a frame: none, a usual frame's, or several laps'.
    pub fn dt(&self, frame: usize) -> f32 {
        let mut dice = Dice::new(!self.seed ^ frame as u64);
        dice.pick(&[0.0, 0.03, 0.5, 0.5, 4.0]) * dice.between(0.1, 1.0)
    }
}
