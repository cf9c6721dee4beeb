//! Levels of detail. This file has what the host sets and asks of one character.
//!
//! | File | Does |
//! | --- | --- |
//! | `pacing.rs` | works out who is stepped and who is posed, without reading any state |
//! | `budget.rs` | chooses among those who are due, when not all can be afforded |
//! | `motions.rs` | keeps root motion where the host can read it in order |

mod budget;
mod motions;
mod pacing;

pub use budget::Budget;
pub(super) use pacing::Pacing;

use super::change::Change;
use super::{CharacterId, Crowd, advance};
use crate::model::ParameterType;
use crate::{Error, Graph, Parameter, Result, Value};
use std::borrow::Cow;
use throng_graph::detail::Pace;
use throng_simd::MinMax;

/// A character goes back to a finer level only within this share of the distance at which it left that.
const HYSTERESIS: f32 = 0.9;

/// Where a character stands with its level of detail.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Detail {
    /// The level that it has been given.
    pub lod: usize,
    /// Whether it is posed.
    pub visible: bool,
    /// What multiplies its claim on a [`Budget`].
    pub importance: f32,
    /// Whether the last advance stepped it.
    pub stepped: bool,
    /// Whether the host's buffers have been given a new pose of it since the last advance.
    pub new_pose: bool,
    /// The seconds that its next step will make up for. Negative while it is stepped ahead of time.
    pub behind: f32,
}

impl Graph {
    /// How many levels of detail it declares.
    pub fn level_count(&self) -> usize {
        self.compiled.levels().map_or(0, |levels| levels.tiers.len())
    }

    /// The last level whose `from` is at most so many metres.
    pub fn lod_at(&self, distance: f32) -> usize {
        self.compiled.levels().map_or(0, |levels| levels.at(distance))
    }
}

impl Crowd {
    /// Gives a character one of the graph's levels, from its next step on. That is its parameter `lod`.
    pub fn set_lod(&mut self, id: CharacterId, level: usize) -> Result<()> {
        let (pacing, count) = (self.paced()?, self.graph.level_count());
        if level >= count {
            return Err(Error::argument(format!("there is no level {level}; the graph has {count}")));
        }
        if pacing.entries[self.roster.index(id)?].has_level(level) {
            return Ok(());
        }
        self.set(id, self.graph.parameter_at(pacing.levels.lod), Value::Int(level as i32))
    }

    /// Shows or hides a character. That is its parameter `visible`. A hidden one is stepped as its level says, but
    /// posed only by calls that list it. One that is shown again is [woken](Crowd::wake).
    pub fn set_visible(&mut self, id: CharacterId, visible: bool) -> Result<()> {
        let pacing = self.paced()?;
        if pacing.entries[self.roster.index(id)?].is_visible() == visible {
            return Ok(());
        }
        self.set(id, self.graph.parameter_at(pacing.levels.visible), Value::Bool(visible))
    }

    /// Multiplies a character's claim on a [`Budget`], by a number from 0.001 to 1000. It begins at 1.
    pub fn set_importance(&mut self, id: CharacterId, importance: f32) -> Result<()> {
        let (index, [low, high]) = (self.roster.index(id)?, Pace::IMPORTANCES);
        let pace = &mut self.pacing.as_mut().ok_or_else(no_levels)?.entries[index].pace;
        if !(low..=high).contains(&importance) {
            return Err(Error::argument(format!("the importance must be from {low} to {high}, not {importance}")));
        }
        if std::mem::replace(&mut pace.importance, importance) != importance {
            self.replication.record(|| Change::Importance { place: index, importance });
        }
        Ok(())
    }

    /// Gives every character the level for its distance from the nearest viewer, from one position each in the order
    /// of [`Crowd::characters`]. If any is refused, no level changes.
    ///
    /// One that comes closer keeps its level until it is a tenth within that level's `from`, so none flickers.
    pub fn set_lod_by_distance(&mut self, viewers: &[[f32; 3]], positions: &[[f32; 3]]) -> Result<()> {
        self.paced()?;
        if viewers.is_empty() {
            return Err(Error::argument("there must be a viewer"));
        }
        if positions.len() != self.len() {
            let (characters, given) = (self.len(), positions.len());
            return Err(Error::argument(format!(
                "the crowd has {characters} characters, but there are {given} positions"
            )));
        }
        for (name, points) in [("viewer", viewers), ("position", positions)] {
            if let Some(index) = points.iter().position(|point| !point.iter().all(|value| value.is_finite())) {
                return Err(Error::argument(format!("{name} {index} is not finite")));
            }
        }
        self.each_character(positions, |crowd, id, at| {
            let pacing = crowd.paced()?;
            let squared =
                |viewer: &[f32; 3]| (0..3).map(|axis| viewer[axis] - at[axis]).map(|gap| gap * gap).sum::<f32>();
            let distance = viewers.iter().map(squared).fold(f32::INFINITY, f32::smaller).sqrt();
            let [finest, coarsest] = [distance, distance / HYSTERESIS].map(|distance| pacing.levels.at(distance));
            crowd.set_lod(id, pacing.entries[id.index()].level().clamp(finest, coarsest))
        })
    }

    /// Steps a character by the time that it is behind, and has the next advance step it whatever its level and the
    /// budget. That advance delivers the events and the root motion. Triggers and commands do this by themselves.
    pub fn wake(&mut self, id: CharacterId) -> Result<()> {
        let words = self.words(id)?;
        let Some(entry) = self.pacing.as_mut().map(|pacing| &mut pacing.entries[id.index()]) else { return Ok(()) };
        if !entry.pace.is(Pace::WOKEN) {
            if let Some(seconds) = entry.wake() {
                self.graph.compiled.catch_up(&mut self.states[words], seconds, &mut self.workspace);
                advance::collect(&mut self.pending, &self.graph, id, &self.workspace);
            }
            self.replication.record(|| Change::Wake { place: id.index() });
        }
        Ok(())
    }

    /// Where a character stands with its level of detail.
    pub fn detail(&self, id: CharacterId) -> Result<Detail> {
        Ok(self.paced()?.entries[self.roster.index(id)?].detail())
    }

    fn paced(&self) -> Result<&Pacing> {
        self.pacing.as_deref().ok_or_else(no_levels)
    }

    /// Whether levels depend on this parameter, so that [`Crowd::note_for_pacing`] must know before it is set.
    #[inline(always)]
    pub(super) fn affects_pacing<T>(&self, parameter: Parameter<T>) -> bool {
        self.pacing.as_ref().is_some_and(|pacing| {
            let own = [pacing.levels.lod, pacing.levels.visible];
            parameter.kind == ParameterType::Trigger || own.contains(&(parameter.index as usize))
        })
    }

    /// Takes note of the value that a living character's parameter is about to get.
    pub(super) fn note_for_pacing(&mut self, id: CharacterId, parameter: usize, value: f32) -> Result<()> {
        let Some(Pacing { levels, entries, .. }) = self.pacing.as_deref_mut() else { return Ok(()) };
        let (entry, is_on) = (&mut entries[id.index()], value != 0.0);
        if parameter == levels.lod {
            entry.set_lod(levels, value);
            return Ok(());
        }
        if parameter == levels.visible {
            if entry.set_visible(is_on) || !is_on {
                return Ok(());
            }
            self.previous.iter_mut().for_each(|previous| previous.forget(id.index()));
        }
        if is_on { self.wake(id) } else { Ok(()) }
    }

    /// Takes a character's pace from its state, which has just been made or has come from outside.
    pub(super) fn unpack_pace(&mut self, index: usize) {
        let words = self.place_ranges(index).0;
        self.pacing
            .iter_mut()
            .for_each(|pacing| pacing.unpack(index, &self.graph.compiled, &self.states[words.clone()]));
    }

    /// A character's state as it is to leave the crowd, in pieces: the middle one is its pace, if it has one.
    pub(super) fn packed_state(&self, index: usize) -> [&[u32]; 3] {
        let state = &self.states[self.place_ranges(index).0];
        let Some(pacing) = &self.pacing else { return [state, &[], &[]] };
        let pace: &[u32] = bytemuck::cast_slice(std::slice::from_ref(&pacing.entries[index].pace));
        [&state[..pacing.levels.pace], pace, &state[pacing.levels.pace + pace.len()..]]
    }

    /// Those pieces joined.
    pub(super) fn whole_state(&self, index: usize) -> Cow<'_, [u32]> {
        match self.packed_state(index) {
            [state, [], []] => state.into(),
            pieces => pieces.concat().into(),
        }
    }
}

fn no_levels() -> Error {
    Error::argument("the graph has no levels of detail; give it `levels`")
}
