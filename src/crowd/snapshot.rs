//! Snapshots: state as plain bytes, for rollback and for replicas that join late.
//!
//! | Words | Hold |
//! | --- | --- |
//! | 1 | `thr1` for one character, `thrN` for a crowd |
//! | 2 | the hash of the graph's layout |
//! | for a crowd | the changes replicated (2) and the spawns so far; the generations and the free places, each counted |
//! | for each place | its state and its pose memory |
//! | 1, and 11 each | the events that commands and despawns have caused since the last advance |
//! | 1 | the CRC-32 of all before |

use super::roster::Roster;
use super::wire::{Reader, Writer};
use super::{CharacterId, Crowd};
use crate::{Error, Event, EventKind, Result};
use throng_graph::NameId;
use throng_graph::decide::EventRecord;

/// What a snapshot is of.
#[derive(Clone, Copy)]
struct Subject {
    tag: [u8; 4],
    name: &'static str,
}

const CHARACTER: Subject = Subject { tag: *b"thr1", name: "one character" };
const CROWD: Subject = Subject { tag: *b"thrN", name: "a whole crowd" };
/// In place of the node of an event that has none.
const NO_NODE: u32 = u32::MAX;

impl Crowd {
    /// Replaces `bytes` with the state of the whole crowd, ids included. It allocates only if they lack the room.
    ///
    /// A snapshot is no storage format: it fits only this graph, in this release. [`Crowd::save`] lasts.
    pub fn snapshot(&self, bytes: &mut Vec<u8>) {
        let (mut out, Roster { generations, free, .. }) = (self.begin(CROWD, bytes), &self.roster);
        out.long(self.replication.position());
        out.word(self.spawned);
        for list in [generations, free] {
            out.word(list.len() as u32);
            out.words(list);
        }
        for (index, &generation) in generations.iter().enumerate() {
            match CharacterId::at(index, generation) {
                Some(_) => self.write_place(index, &mut out),
                // So that the memory that restoring takes is bounded by the snapshot's length.
                None => out.0.resize(out.0.len() + self.graph.state_bytes(), 0),
            }
        }
        write_events(self.pending.iter(), |id| [id.index() as u32, id.generation()], &mut out);
        out.seal(0);
    }

    /// As [`Crowd::snapshot`], for one character.
    pub fn snapshot_character(&self, id: CharacterId, bytes: &mut Vec<u8>) -> Result<()> {
        let (index, mut out) = (self.roster.index(id)?, self.begin(CHARACTER, bytes));
        self.write_place(index, &mut out);
        write_events(self.pending.iter().filter(|event| event.character == id), |_| [0; 2], &mut out);
        out.seal(0);
        Ok(())
    }

    /// Makes the crowd what it was at a [snapshot](Crowd::snapshot), so that the same inputs give the same bits, and
    /// the same ids to those spawned. Outputs follow at the next evaluation.
    ///
    /// Any bytes are safe to give. If they are refused, nothing has changed.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        self.restore_crowd(bytes).map_err(refusal)?;
        self.record_crowd();
        Ok(())
    }

    /// Makes a character what any character of this graph was at a [snapshot](Crowd::snapshot_character).
    ///
    /// Any bytes are safe to give. If they are refused, nothing has changed.
    pub fn restore_character(&mut self, id: CharacterId, bytes: &[u8]) -> Result<()> {
        self.roster.index(id)?;
        self.restore_one(id, bytes).map_err(refusal)?;
        self.record_character(id);
        Ok(())
    }

    fn restore_one(&mut self, id: CharacterId, bytes: &[u8]) -> Result<()> {
        let mut input = self.open(CHARACTER, bytes)?;
        let (mut checked, character) = (input, |_, _| Some(id));
        self.check_place(&mut checked)?;
        self.read_events(checked, character, false)?;

        self.read_place(id.index(), &mut input)?;
        self.pending.retain(|event| event.character != id);
        self.read_events(input, character, true)
    }

    fn restore_crowd(&mut self, bytes: &[u8]) -> Result<()> {
        let mut input = self.open(CROWD, bytes)?;
        let (position, spawned) = (input.long()?, input.word()?);
        let places = input.word()? as usize;
        let (table, generations) = (input.0, input.words(places)?);
        let free = input.word().and_then(|count| input.words(count as usize))?;
        // An event's character may have been despawned.
        let character = |index, generation| CharacterId::at(index, generation).filter(|_| index < generations.len());

        let mut checked = input;
        for (index, generation) in generations.clone().enumerate() {
            match CharacterId::at(index, generation) {
                Some(_) => self.check_place(&mut checked).map_err(|e| e.within(format_args!("character {index}")))?,
                None => _ = checked.bytes(self.graph.state_bytes())?,
            }
        }
        self.check_free(generations.len(), free.clone(), |index| {
            Reader(&table[4 * index..]).word().is_ok_and(|generation| CharacterId::at(index, generation).is_some())
        })?;
        self.read_events(checked, character, false)?;
        self.admit(generations.len(), bytes.len())?;
        self.reserve_places(generations.len())?;

        self.replace_places(generations.clone(), free, spawned);
        (0..generations.len()).try_for_each(|index| self.read_place(index, &mut input))?;
        self.replication.applied = position;
        self.read_events(input, character, true)
    }

    fn begin<'a>(&self, subject: Subject, bytes: &'a mut Vec<u8>) -> Writer<'a> {
        bytes.clear();
        bytes.extend(subject.tag);
        let mut out = Writer(bytes);
        out.long(self.graph.state_map().hash());
        out
    }

    fn open<'a>(&self, subject: Subject, bytes: &'a [u8]) -> Result<Reader<'a>> {
        let found = [CHARACTER, CROWD].into_iter().find(|known| bytes.starts_with(&known.tag));
        let found = found.ok_or_else(|| Error::invalid("these bytes are no snapshot"))?;
        if found.tag != subject.tag {
            return Err(Error::argument(format!("it is of {}, not of {}", found.name, subject.name)));
        }
        let mut input = Reader::unseal(bytes, 0).ok_or_else(|| Error::invalid("it is damaged or cut short"))?;
        input.word()?;
        if input.long()? != self.graph.state_map().hash() {
            return Err(Error::argument("it is of another graph or release; only a save outlives those"));
        }
        Ok(input)
    }

    fn write_place(&self, index: usize, out: &mut Writer) {
        self.packed_state(index).into_iter().for_each(|words| out.words(words));
        out.words(bytemuck::cast_slice(&self.memory[self.place_ranges(index).1]));
    }

    fn read_place(&mut self, index: usize, input: &mut Reader) -> Result<()> {
        let (words, lines) = self.place_ranges(index);
        input.fill(&mut self.states[words])?;
        self.unpack_pace(index);
        input.fill(bytemuck::cast_slice_mut(&mut self.memory[lines]))
    }

    fn check_place(&mut self, input: &mut Reader) -> Result<()> {
        self.incoming.resize(self.graph.state_bytes() / size_of::<u32>(), 0);
        input.fill(&mut self.incoming)?;
        let (state, memory) = self.incoming.split_at(self.graph.compiled.state_words());
        self.graph.state_map().check(&self.graph.compiled, state, memory)
    }

    /// Checks the events that end a snapshot and, if they are to be `kept`, adds them to the pending ones.
    fn read_events(
        &mut self,
        mut input: Reader,
        character: impl Fn(usize, u32) -> Option<CharacterId>,
        kept: bool,
    ) -> Result<()> {
        for _ in 0..input.word()? {
            let character = character(input.word()? as usize, input.word()?);
            let (kind, name, node) = (input.word()?, input.word()?, input.word()?);
            let ([weight, time], values) = (input.floats()?, input.floats()?);
            let (name, node) = (NameId(name), (node != NO_NODE).then(|| bytemuck::cast(node)));
            let record =
                EventKind::ALL.get(kind as usize).map(|&kind| EventRecord { kind, name, node, weight, time, values });
            let found = character.zip(record.filter(|record| record.fits(&self.graph.compiled)));
            let (character, record) = found.ok_or_else(|| Error::invalid("an event is out of range"))?;
            self.pending.extend(kept.then_some(Event { character, graph: self.graph.id, record }));
        }
        input.finish()
    }
}

fn write_events<'a>(
    events: impl Iterator<Item = &'a Event> + Clone,
    id: fn(CharacterId) -> [u32; 2],
    out: &mut Writer,
) {
    out.word(events.clone().count() as u32);
    for &Event { character, record: EventRecord { kind, name, node, weight, time, values }, .. } in events {
        out.words(&id(character));
        out.words(&[kind as u32, name.0, node.map_or(NO_NODE, bytemuck::cast)]);
        out.floats(&[weight, time]);
        out.floats(&values);
    }
}

fn refusal(error: Error) -> Error {
    error.within("the snapshot cannot be restored")
}
