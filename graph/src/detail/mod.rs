//! Levels of detail: how a graph declares them, and [when](pace) a character at one is stepped.

mod motion;
mod pace;

pub use pace::{Pace, Stride};

use crate::Compiled;
use crate::compile::resolve::Resolver;
use crate::decide::root_motion::Stored;
use crate::decide::state::{Header, read, view, words};
use crate::expr::Names;
use crate::model::prelude::*;
use crate::model::{OneOrMany, ParameterType};
use std::collections::BTreeSet;
use throng_core::Result;
use throng_core::bake::JointSets;
use throng_core::program::Builder;

const MAX_LEVELS: usize = 16;
const MAX_EVERY: u32 = 240;

/// What characters do without while their parameter `lod` is this level's index.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(default)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Level {
    /// The metres from the nearest viewer at which it begins. Without this, only the host chooses it.
    pub from: Option<f32>,
    /// Characters are stepped at every so many advances, up to 240. Default: 1.
    pub every: Option<u32>,
    /// Characters are stepped ahead of time, so that each advance gets its share of root motion.
    pub smooth_motion: bool,
    /// As `smooth_motion`, and each advance also gets a pose between those of two steps.
    pub interpolate: bool,
    /// Joints that stay at rest with their descendants, at this level and all later ones.
    pub drop: Option<OneOrMany>,
    /// As `drop`, for only the descendants of these joints.
    pub drop_below: Option<OneOrMany>,
}

/// A level, resolved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Tier {
    /// Metres. Infinite if no distance chooses it.
    pub from: f32,
    pub every: u32,
    /// It is stepped ahead of time.
    pub leads: bool,
    pub interpolates: bool,
    pub joint_set: u8,
}

/// A graph's levels, and where in a character's state their words are.
#[derive(Clone, Debug, PartialEq)]
pub struct Levels {
    /// The finest first. There is one at least.
    pub tiers: Vec<Tier>,
    /// The parameters `lod` and `visible`, as indices among the variables.
    pub lod: usize,
    #[allow(missing_docs)]
    pub visible: usize,
    /// The address of a [`Pace`]. It is up to date only while a character is on its way into or out of a crowd.
    pub pace: usize,
    /// The address of the root motion that catching up has extracted and no advance has handed out.
    pub(crate) carried: usize,
    joint_sets: JointSets,
    /// The largest `every`.
    longest: u32,
}

impl<'m> Resolver<'m> {
    pub(crate) fn declare_levels(&mut self) -> Result<()> {
        let levels = &self.graph.levels;
        if levels.is_empty() {
            return Ok(());
        }
        if levels.len() > MAX_LEVELS {
            return self.fail("levels", format!("a graph has {MAX_LEVELS} levels at most, not {}", levels.len()));
        }
        let mut joint_sets = JointSets { dropped_from: vec![None; self.asset.skeleton().joints().len()] };
        let (mut joint_set, mut nearest) = (0, 0.0);
        let tiers = self.each("levels", levels, |cx, index, level| {
            let every = level.every.unwrap_or(1);
            if !(1..=MAX_EVERY).contains(&every) {
                return cx.fail("every", format!("`every` must be from 1 to {MAX_EVERY}, not {every}"));
            }
            let from = match level.from {
                None | Some(0.0) if index == 0 => 0.0,
                None => f32::INFINITY,
                Some(_) if index == 0 => return cx.fail("from", "the first level begins at 0 metres"),
                Some(from) if from > nearest && from.is_finite() => from,
                Some(_) => {
                    return cx.fail(
                        "from",
                        format!("`from` must be finite and over {nearest}, where an earlier level begins"),
                    );
                }
            };
            nearest = level.from.unwrap_or(nearest);
            joint_set += u8::from(cx.drop_joints(level, joint_set + 1, &mut joint_sets)?);
            let interpolates = level.interpolate && every > 1;
            Ok(Tier { from, every, leads: interpolates || level.smooth_motion && every > 1, interpolates, joint_set })
        })?;
        self.tree.layout.levels = Some(Levels {
            lod: self.level_parameter("lod", ParameterType::Int)?,
            visible: self.level_parameter("visible", ParameterType::Bool)?,
            pace: self.global(words::<Pace>()),
            carried: self.global(words::<Stored>()),
            longest: tiers.iter().map(|tier| tier.every).max().unwrap_or(1),
            tiers,
            joint_sets,
        });
        Ok(())
    }

    /// Takes a level's joints out of a set and all later ones. Returns whether any was still there.
    fn drop_joints(&mut self, level: &'m Level, set: u8, sets: &mut JointSets) -> Result<bool> {
        let mut list =
            |key, names: &'m Option<OneOrMany>| names.as_ref().map_or(Ok(Vec::new()), |n| self.joint_list(key, n));
        let (tops, parents) = (list("drop", &level.drop)?, list("drop_below", &level.drop_below)?);
        let (skeleton, [tops, parents]) = (self.asset.skeleton(), [tops, parents].map(BTreeSet::from_iter));
        for &joint in skeleton.depth_first() {
            let takes_children = |parent: usize| sets.dropped_from[parent].is_some() || parents.contains(&parent);
            if tops.contains(&joint) || skeleton.joints()[joint].parent.is_some_and(takes_children) {
                sets.dropped_from[joint].get_or_insert(set);
            }
        }
        Ok(sets.dropped_from.contains(&Some(set)))
    }

    /// The index of a built-in parameter, which the graph may also have declared itself.
    fn level_parameter(&mut self, name: &str, kind: ParameterType) -> Result<usize> {
        if !self.graph.expressions.contains_key(name) {
            self.built_in(name)?;
        }
        let fits = |own: &crate::Variable| own.name == name && own.is_parameter && own.kind == kind;
        let misfit =
            || self.fail("levels", format!("with levels, `{name}` must be a parameter of type {}", kind.name()));
        self.tree.variables.iter().position(fits).map_or_else(misfit, Ok)
    }
}

impl Levels {
    /// The last level that begins at or before so many metres.
    #[inline]
    pub fn at(&self, distance: f32) -> usize {
        self.tiers.iter().rposition(|tier| tier.from <= distance && tier.from.is_finite()).unwrap_or(0)
    }

    /// The level that a value of `lod` stands for.
    #[inline]
    pub fn nearest(&self, lod: f32) -> usize {
        (lod as usize).min(self.tiers.len() - 1)
    }

    pub(crate) fn emit(&self, builder: &mut Builder) {
        builder.set_detail(self.joint_sets.clone(), self.tiers.iter().any(|tier| tier.interpolates));
    }

    pub(crate) fn reset(&self, state: &mut [u32]) {
        *view(state, self.pace) = Pace::new();
    }

    /// The pace that a character's state has brought along, and its seed.
    pub fn unpack(&self, state: &[u32]) -> (Pace, u32) {
        let mut pace = read::<Pace>(state, self.pace);
        pace.level = pace.level.min(self.tiers.len() as u32 - 1);
        (pace, read::<Header>(state, 0).seed)
    }
}

impl Compiled {
    /// The levels of detail, if it has any.
    #[inline]
    pub fn levels(&self) -> Option<&Levels> {
        self.layout.levels.as_ref()
    }
}
