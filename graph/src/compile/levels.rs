//! Checking a graph's levels of detail, and working out the joints that each keeps.

use super::resolve::Resolver;
use crate::decide::root_motion::Stored;
use crate::detail::{Levels, Pace, Tier};
use crate::expr::Names;
use crate::model::{Level, OneOrMany, ParameterType};
use crate::words::words;
use std::collections::BTreeSet;
use throng_core::Result;
use throng_core::bake::JointSets;

const MAX_LEVELS: usize = 16;
const MAX_EVERY: u32 = 240;

impl<'m> Resolver<'m> {
    pub(super) fn declare_levels(&mut self) -> Result<()> {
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
