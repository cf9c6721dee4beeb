//! Setting and reading parameters.

use super::change::Change;
use super::replicate::Replication;
use super::{CharacterId, Crowd};
use crate::model::ParameterType;
use crate::{Error, Parameter, ParameterValue, Result, Value};
use std::ops::Range;

/// A column is written so many places behind those that are asked for, since each may miss the cache.
const LOOKAHEAD: usize = 16;

impl Crowd {
    /// Sets one character's parameter, from its next advance on. A trigger is true for that one advance.
    #[inline]
    pub fn set<T: ParameterValue>(&mut self, id: CharacterId, parameter: Parameter<T>, value: T) -> Result<()> {
        let (words, floats) = (self.words(id)?, self.encode(parameter, value)?);
        self.set_floats(id, words, parameter, floats)
    }

    /// Sets a parameter among a living character's `words` to floats that have been checked.
    #[inline(always)]
    pub(super) fn set_floats<T>(
        &mut self,
        id: CharacterId,
        words: Range<usize>,
        parameter: Parameter<T>,
        floats: [f32; 4],
    ) -> Result<()> {
        if self.affects_pacing(parameter) {
            self.note_for_pacing(id, parameter.index as usize, floats[0])?;
        }
        store(&mut self.states[words], &mut self.replication, id, parameter, floats);
        Ok(())
    }

    /// Sets a parameter of every character, from one value each in the order of [`Crowd::characters`].
    ///
    /// If any value is refused, none is set.
    pub fn set_column<T: ParameterValue>(&mut self, parameter: Parameter<T>, values: &[T]) -> Result<()> {
        self.set_column_from(parameter, values.iter().copied())
    }

    /// As [`Crowd::set_column`], from values that lie anywhere: `agents.iter().map(|agent| agent.speed)`.
    ///
    /// They are read twice, first to check them.
    pub fn set_column_from<T: ParameterValue>(
        &mut self,
        parameter: Parameter<T>,
        values: impl IntoIterator<Item = T, IntoIter: Clone>,
    ) -> Result<()> {
        self.graph.id.accept(parameter.graph, ())?;
        let (values, mut count) = (values.into_iter(), 0);
        // One more than is needed shows that there are too many, even if they never end.
        for value in values.clone().take(self.len() + 1) {
            self.encode(parameter, value).map_err(|error| error.within(format_args!("value {count}")))?;
            count += 1;
        }
        if count != self.len() {
            let count = values.size_hint().0.max(count);
            let message = format!("the crowd has {} characters, but there are {count} values", self.len());
            return Err(Error::argument(message));
        }
        if self.affects_pacing(parameter) {
            return self.each_character(values, |crowd, id, value| crowd.set(id, parameter, value));
        }
        let words = self.graph.compiled.state_words();
        let states = &mut self.states[..];
        for (id, value) in self.roster.living().zip(values) {
            let later = (id.index() + LOOKAHEAD) * words + parameter.address as usize;
            throng_simd::prefetch(states.get(later..later + 1).unwrap_or_default());
            let state = &mut states[id.index() * words..];
            store(state, &mut self.replication, id, parameter, value.into().encode(parameter.kind)?);
        }
        Ok(())
    }

    /// Sets a parameter of some characters. If any character or value is refused, none is set.
    pub fn set_each<T: ParameterValue>(
        &mut self,
        parameter: Parameter<T>,
        values: impl IntoIterator<Item = (CharacterId, T), IntoIter: Clone>,
    ) -> Result<()> {
        self.graph.id.accept(parameter.graph, ())?;
        let mut values = values.into_iter();
        for (rank, (id, value)) in values.clone().enumerate() {
            let checked = self.roster.index(id).and_then(|_| self.encode(parameter, value));
            checked.map_err(|error| error.within(format_args!("value {rank}")))?;
        }
        values.try_for_each(|(id, value)| self.set(id, parameter, value))
    }

    /// A character's parameter, or what a named expression gave in its last advance.
    pub fn get<T: ParameterValue>(&self, id: CharacterId, parameter: Parameter<T>) -> Result<T> {
        let address = self.words(id)?.start + self.graph.id.accept(parameter.graph, parameter.address as usize)?;
        let (mut floats, words) = ([0.0; 4], parameter.kind.words());
        floats[..words].copy_from_slice(bytemuck::cast_slice(&self.states[address..][..words]));
        Ok(T::from_value(Value::decode(parameter.kind, floats)).expect("a handle's type is checked when it is made"))
    }

    #[inline(always)]
    fn encode<T: ParameterValue>(&self, parameter: Parameter<T>, value: T) -> Result<[f32; 4]> {
        let index = self.graph.id.accept(parameter.graph, parameter.index as usize)?;
        let floats = if parameter.is_settable { value.into().encode(parameter.kind) } else { Err(unsettable()) };
        floats.map_err(|error| self.blame(index, error))
    }

    #[cold]
    fn blame(&self, parameter: usize, error: Error) -> Error {
        error.within(format_args!("parameter `{}`", self.graph.compiled.variables()[parameter].name))
    }
}

#[cold]
fn unsettable() -> Error {
    Error::argument("it is an expression, which cannot be set")
}

#[inline(always)]
fn store<T>(
    state: &mut [u32],
    replication: &mut Replication,
    id: CharacterId,
    parameter: Parameter<T>,
    floats: [f32; 4],
) {
    let (words, bits) = (&mut state[parameter.address as usize..], floats.map(f32::to_bits));
    if replication.is_recording {
        record(replication, words, id.index(), parameter.index as usize, parameter.kind, floats);
    }
    // A copy of a known length is a plain store, and any other is a call.
    match parameter.kind {
        ParameterType::Quat => words[..4].copy_from_slice(&bits),
        ParameterType::Vec3 => words[..3].copy_from_slice(&bits[..3]),
        _ => words[0] = bits[0],
    }
}

/// Notes a new value for the replicas, unless the parameter has it already.
fn record(log: &mut Replication, old: &[u32], place: usize, parameter: usize, kind: ParameterType, new: [f32; 4]) {
    if old[..kind.words()].iter().zip(new).any(|(&word, float)| word != float.to_bits()) {
        log.record(|| Change::Set { place, parameter, kind, floats: new });
    }
}
