//! Setting and reading parameters.

use super::change::Change;
use super::replicate::Replication;
use super::{CharacterId, Crowd};
use crate::{Error, Parameter, ParameterValue, Result, Value};

impl Crowd {
    /// Sets one character's parameter, from its next advance on. A trigger is true for that one advance.
    #[inline]
    pub fn set<T: ParameterValue>(&mut self, id: CharacterId, parameter: Parameter<T>, value: T) -> Result<()> {
        let (words, floats) = (self.words(id)?, self.encode(parameter, value)?);
        store(&mut self.states[words], &mut self.replication, id, parameter, floats);
        Ok(())
    }

    /// Sets a parameter of every character, from one value each in the order of [`Crowd::characters`].
    ///
    /// If any value is refused, none is set.
    pub fn set_column<T: ParameterValue>(&mut self, parameter: Parameter<T>, values: &[T]) -> Result<()> {
        self.graph.id.accept(parameter.graph, ())?;
        if values.len() != self.len() {
            return Err(Error::argument(format!(
                "the crowd has {} characters, but there are {} values",
                self.len(),
                values.len()
            )));
        }
        for (index, &value) in values.iter().enumerate() {
            self.encode(parameter, value).map_err(|error| error.within(format_args!("value {index}")))?;
        }
        let words = self.graph.compiled.state_words();
        for (id, &value) in self.roster.living().zip(values) {
            let floats = value.into().encode(parameter.kind)?;
            store(&mut self.states[id.index() * words..], &mut self.replication, id, parameter, floats);
        }
        Ok(())
    }

    /// A character's parameter, or what a named expression gave in its last advance.
    pub fn get<T: ParameterValue>(&self, id: CharacterId, parameter: Parameter<T>) -> Result<T> {
        let address = self.words(id)?.start + self.graph.id.accept(parameter.graph, parameter.address as usize)?;
        let (mut floats, words) = ([0.0; 4], parameter.kind.words());
        floats[..words].copy_from_slice(bytemuck::cast_slice(&self.states[address..][..words]));
        Ok(T::from_value(Value::decode(parameter.kind, floats)).expect("a handle's type is checked when it is made"))
    }

    #[inline]
    fn encode<T: ParameterValue>(&self, parameter: Parameter<T>, value: T) -> Result<[f32; 4]> {
        let index = self.graph.id.accept(parameter.graph, parameter.index as usize)?;
        let floats = match parameter.is_settable {
            true => value.into().encode(parameter.kind),
            false => Err(Error::argument("it is an expression, which cannot be set")),
        };
        floats
            .map_err(|error| error.within(format_args!("parameter `{}`", self.graph.compiled.variables()[index].name)))
    }
}

#[inline]
pub(super) fn store<T>(
    state: &mut [u32],
    replication: &mut Replication,
    id: CharacterId,
    parameter: Parameter<T>,
    floats: [f32; 4],
) {
    let words = &mut state[parameter.address as usize..][..parameter.kind.words()];
    if replication.is_recording && words.iter().zip(floats).any(|(&word, float)| word != float.to_bits()) {
        replication.record(|| Change::Set(id.index(), parameter.index as usize, parameter.kind, floats));
    }
    words.iter_mut().zip(floats).for_each(|(word, float)| *word = float.to_bits());
}
