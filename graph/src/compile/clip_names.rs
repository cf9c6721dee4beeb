//! What a clip's name in a graph stands for, in each animation set, and how the clip is to be baked.

use super::parts::BYTES_PER_PART;
use super::resolve::Resolver;
use super::scope::Place;
use crate::NameId;
use crate::decide::fade::FadePlace;
use crate::decide::sets::{MAX_SETS, SET_FADE};
use crate::model::{self, AxisModes, Reference, ReferenceFrame, ReferencePose, RootMotion};
use indexmap::{IndexMap, IndexSet};
use throng_core::asset::Clip;
use throng_core::bake::{AxisMode, RootModes};
use throng_core::{Error, Result, find};

/// The set that lies beneath every character's own.
const DEFAULT_SET: &str = "default";

/// For each set, its clips with its parents', as indices into the asset.
#[derive(Default)]
pub(super) struct SetTable(Vec<IndexMap<String, usize>>);

/// The asset's clips that one name stands for. `None` is the rest pose.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ClipName {
    pub name: NameId,
    pub default: Option<usize>,
    /// Empty if no set but the default has the name.
    pub by_set: Vec<Option<usize>>,
}

/// A [`Reference`] with its clip looked up.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Baseline {
    FirstFrame,
    Rest,
    Frame(ClipName, f32),
}

impl<'m> Resolver<'m> {
    pub(super) fn declare_sets(&mut self) -> Result<()> {
        let sets = &self.graph.sets;
        if sets.len() > MAX_SETS {
            return Err(self.locate("sets", Error::limit(format!("the graph has over {MAX_SETS} animation sets"))));
        }
        for first in 0..sets.len() {
            let (mut clips, mut chain) = (IndexMap::new(), IndexSet::from([first]));
            while let Some((name, set)) = chain.last().and_then(|&index| sets.get_index(index)) {
                let place = self.place.key("sets").key(name);
                self.spend(set.clips.keys().map(|name| 1 + name.len() / BYTES_PER_PART).sum())?;
                for (name, clip) in &set.clips {
                    let clip =
                        self.asset_clips.get_index_of(clip.as_str()).map_or_else(|| self.asset.find_clip(clip), Ok);
                    let clip = clip.map_err(|error| place.key("clips").key(name).locate(error))?;
                    clips.entry(name.clone()).or_insert(clip);
                }
                let Some(parent) = &set.parent else { break };
                let at_parent = |error| place.key("parent").locate(error);
                if !chain.insert(find("set", parent, sets.keys().map(String::as_str)).map_err(at_parent)?) {
                    return Err(at_parent(Error::invalid(format!("set `{parent}` is among its own parents"))));
                }
            }
            self.sets.0.push(clips);
        }
        self.tree.sets = sets.keys().cloned().collect();
        if sets.keys().any(|name| name != DEFAULT_SET) {
            self.tree.layout.sets = Some(self.global(FadePlace::words(SET_FADE.capacity)));
        }
        Ok(())
    }

    /// Every name that a clip can go by.
    pub(crate) fn clip_names(&self) -> impl Iterator<Item = &'m str> + Clone + use<'m> {
        let in_sets = self.graph.sets.values().flat_map(|set| set.clips.keys()).map(String::as_str);
        in_sets.chain(self.asset.clips().iter().map(|clip| clip.name.as_str()))
    }

    /// Looks up the clip named at `key`, or for `None` at the present place. Only an `optional` one may be missing.
    pub(crate) fn clip(&mut self, key: Option<&str>, name: &'m str, optional: bool) -> Result<ClipName> {
        let (name, place) = self.name_of("a clip", name, key.map_or(self.place.clone(), |key| self.place.key(key)))?;
        self.count_copy(name);
        self.spend(4 + self.sets.0.len() * size_of::<u32>() / BYTES_PER_PART)?;
        self.played_names.insert(name);
        let mut by_set: Vec<Option<usize>> = self.sets.0.iter().map(|set| set.get(name).copied()).collect();
        let in_default = self.graph.sets.get_index_of(DEFAULT_SET).and_then(|set| by_set[set]);
        let default = in_default.or_else(|| self.asset_clips.get_index_of(name));
        // A recipe's clip that may be left out has the empty name as its default.
        let is_left_out = name.is_empty() && place.within.is_some();
        if default.is_none() && !optional && !is_left_out {
            return Err(place.locate(match by_set.iter().any(Option::is_some) {
                true => Error::invalid(format!(
                    "`{name}` has no clip for a character without sets; add it to the set `{DEFAULT_SET}`"
                )),
                false => Error::unknown("clip", name, self.clip_names()),
            }));
        }
        if self.tree.layout.sets.is_none() || by_set.iter().flatten().all(|&clip| Some(clip) == default) {
            by_set.clear();
        }
        Ok(ClipName { name: self.intern(name), default, by_set })
    }

    /// Looks up one of [`Resolver::clip_names`], which no argument of a recipe may stand for.
    pub(crate) fn graph_clip(&mut self, name: &'m str) -> Result<ClipName> {
        self.at(Place { scope: 0, ..self.place.clone() }, |cx| cx.clip(None, name, true))
    }

    /// Looks up the `reference` of the present table.
    pub(crate) fn baseline(&mut self, reference: &'m Option<Reference>) -> Result<Option<Baseline>> {
        Ok(match reference {
            None => None,
            Some(Reference::Pose(ReferencePose::FirstFrame)) => Some(Baseline::FirstFrame),
            Some(Reference::Pose(ReferencePose::Rest)) => Some(Baseline::Rest),
            Some(Reference::Frame(frame)) if !frame.time.is_finite() => {
                return self.fail("reference", "its time is not finite");
            }
            Some(Reference::Frame(frame)) => Some(Baseline::Frame(
                self.within("reference", |cx| cx.clip(Some("clip"), &frame.clip, false))?,
                frame.time,
            )),
        })
    }

    /// A clip's root motion settings, over the graph's.
    pub(crate) fn root_modes(&self, own: &RootMotion) -> RootModes {
        let mode = |mode| match mode {
            model::AxisMode::Keep => AxisMode::Keep,
            model::AxisMode::Lock => AxisMode::Lock,
            model::AxisMode::Extract => AxisMode::Extract,
            model::AxisMode::Zero => AxisMode::Zero,
        };
        let axes = |modes: Option<AxisModes>| match modes {
            None => [AxisMode::Keep; 3],
            Some(AxisModes::All(all)) => [mode(all); 3],
            Some(AxisModes::Each { x, y, z }) => [x, y, z].map(mode),
        };
        let graph = &self.graph.root_motion;
        RootModes {
            translation: axes(own.translation.or(graph.translation)),
            rotation: axes(own.rotation.or(graph.rotation)),
        }
    }

    /// The clip and the time of the moment at the present place, for a character without animation sets.
    pub(crate) fn frame(&mut self, frame: &'m ReferenceFrame) -> Result<(&'m Clip, f64)> {
        if !frame.time.is_finite() {
            return self.fail("time", "the time is not finite");
        }
        let clip = self.clip(None, &frame.clip, false)?.default.unwrap_or_default();
        Ok((&self.asset.clips()[clip], frame.time.into()))
    }
}
