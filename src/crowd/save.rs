//! Saves: state by name, as JSON that outlives edits to the graph. Hot reload is a save and a load.

use super::{CharacterId, Crowd};
use crate::{Error, Event, Graph, Result};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};
use std::fmt;
use throng_core::run::{Allocator, Array};
use throng_graph::decide::{EventRecord, Workspace};
use throng_graph::persist::StateMap;
use throng_simd::Line;

/// The newest version of the format.
const VERSION: u64 = 1;

/// A part of a save that the graph has no place for. What stands in its place starts anew.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dropped {
    /// Whose it was.
    pub character: CharacterId,
    /// The keys that lead to it in the save, such as `parameters.speed`.
    pub part: String,
    /// Why it was not kept.
    pub cause: String,
}

impl fmt::Display for Dropped {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "character {}: `{}`: {}", self.character.index(), self.part, self.cause)
    }
}

/// Characters are text until their turn, since the trees of a whole crowd would be large.
#[derive(Serialize, Deserialize)]
struct File {
    version: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    character: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    crowd: Option<Places>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    events: Vec<Pending>,
}

/// An event that the next advance is to deliver. Its character may have been despawned.
#[derive(Serialize, Deserialize)]
struct Pending {
    place: u32,
    generation: u32,
    event: Value,
}

#[derive(Serialize, Deserialize)]
struct Places {
    spawned: u32,
    generations: Vec<u32>,
    free: Vec<u32>,
    /// The living, in the order of their places.
    characters: Vec<Box<RawValue>>,
}

impl Crowd {
    /// The whole crowd, ids included, as JSON. It names every part, so it outlives edits to the graph and new releases.
    pub fn save(&self) -> String {
        let (generations, free) = (self.roster.generations.clone(), self.roster.free.clone());
        let characters = self.characters().map(|id| self.text_of(id)).collect();
        let crowd = Some(Places { spawned: self.spawned, generations, free, characters });
        File { version: VERSION, character: None, crowd, events: self.pending_events(None) }.write()
    }

    /// As [`Crowd::save`], for one character.
    pub fn save_character(&self, id: CharacterId) -> Result<String> {
        self.roster.index(id)?;
        Ok(File {
            version: VERSION,
            character: Some(self.text_of(id)),
            crowd: None,
            events: self.pending_events(Some(id)),
        }
        .write())
    }

    /// Replaces all characters with those of a [save](Crowd::save), under the ids that they had. Outputs follow at the
    /// next evaluation. After an error, nothing has changed.
    ///
    /// Returns what this graph has no place for. On the graph that was saved, that is nothing, and the same inputs
    /// give the same bits.
    pub fn load(&mut self, save: &str) -> Result<Vec<Dropped>> {
        let dropped = self.load_crowd(save).map_err(refusal)?;
        self.record_crowd();
        Ok(dropped)
    }

    /// As [`Crowd::load`], from a [save of one character](Crowd::save_character) into any living one.
    pub fn load_character(&mut self, id: CharacterId, save: &str) -> Result<Vec<Dropped>> {
        let ((words, lines), mut batch) =
            (self.place_ranges(self.roster.index(id)?), Batch::new(&self.graph, 1, &None)?);
        let missing = || Error::argument("it is not of one character");
        let loaded = File::read(save).and_then(|file| {
            batch.load_events(&file.events, |_| Some(id))?;
            batch.load(0, id, &parse(&file.character.ok_or_else(missing)?)?)
        });
        loaded.map_err(refusal)?;
        self.states[words].copy_from_slice(&batch.states);
        self.memory[lines].copy_from_slice(&batch.memory);
        self.unpack_pace(id.index());
        self.pending.retain(|event| event.character != id);
        self.pending.append(&mut batch.pending);
        self.record_character(id);
        Ok(batch.dropped)
    }

    /// Switches to another graph. Every character keeps its id, and its state by name as through a [save](Crowd::save).
    /// After an error, nothing has changed.
    ///
    /// Handles must be looked up anew, and outputs are zero until the next evaluation.
    pub fn reload(&mut self, graph: &Graph) -> Result<Vec<Dropped>> {
        let mut next = Self::with_options(graph, self.options.clone())?;
        let mut batch = Batch::new(graph, self.roster.generations.len(), &self.options.allocator)?;
        next.reserve_outputs(self.roster.generations.len())?;
        batch.load_events(&self.pending_events(None), Pending::character)?;
        self.characters().try_for_each(|id| batch.load(id.index(), id, &self.tree_of(id)))?;
        let dropped = next.adopt(batch, &self.roster.generations, &self.roster.free, self.spawned);
        next.replication = std::mem::take(&mut self.replication);
        (next.ground, next.reserved) = (self.ground.take(), self.reserved);
        *self = next;
        self.record_crowd();
        Ok(dropped)
    }

    fn load_crowd(&mut self, save: &str) -> Result<Vec<Dropped>> {
        let File { crowd, events, .. } = File::read(save)?;
        let places = crowd.ok_or_else(|| Error::argument("it is not of a whole crowd"))?;
        let Places { spawned, generations, free, characters } = places;
        let id_at = |index: usize| CharacterId::at(index, generations[index]);
        let ids: Vec<CharacterId> = (0..generations.len()).filter_map(id_at).collect();
        if ids.len() != characters.len() {
            return Err(Error::invalid(format!("it has {} ids, but {} characters", ids.len(), characters.len())));
        }
        self.admit(generations.len(), save.len())?;
        self.check_free(generations.len(), free.iter().copied(), |index| id_at(index).is_some())?;
        let mut batch = Batch::new(&self.graph, generations.len(), &self.options.allocator)?;
        batch.load_events(&events, |event| event.character().filter(|id| id.index() < generations.len()))?;
        for (id, character) in ids.into_iter().zip(&characters) {
            let loaded = parse(character).and_then(|character| batch.load(id.index(), id, &character));
            loaded.map_err(|error| error.within(format_args!("character {}", id.index())))?;
        }
        self.reserve_outputs(generations.len())?;
        Ok(self.adopt(batch, &generations, &free, spawned))
    }

    fn adopt(&mut self, mut batch: Batch, generations: &[u32], free: &[u32], spawned: u32) -> Vec<Dropped> {
        (self.states, self.memory) = (batch.states, batch.memory);
        self.replace_places(generations.iter().copied(), free.iter().copied(), spawned);
        (0..generations.len()).for_each(|index| self.unpack_pace(index));
        self.pending.append(&mut batch.pending);
        batch.dropped
    }

    fn tree_of(&self, id: CharacterId) -> Map<String, Value> {
        let (state, lines) = (self.whole_state(id.index()), self.place_ranges(id.index()).1);
        self.graph.state_map().save(&self.graph.compiled, &state, &self.memory[lines])
    }

    /// Those of one character, or of all.
    fn pending_events(&self, only: Option<CharacterId>) -> Vec<Pending> {
        let save = |Event { character, record, .. }: &Event| Pending {
            place: character.index() as u32,
            generation: character.generation(),
            event: record.save(&self.graph.compiled),
        };
        self.pending.iter().filter(|event| only.is_none_or(|id| id == event.character)).map(save).collect()
    }

    fn text_of(&self, id: CharacterId) -> Box<RawValue> {
        to_raw_value(&self.tree_of(id)).expect("a tree of JSON can be written")
    }
}

/// Whether some text is a save of one character, of a version that this release reads.
pub fn is_character_save(text: &str) -> bool {
    let character = File::read(text).ok().and_then(|file| parse(&file.character?).ok());
    character.is_some_and(|character| StateMap::is_save(&character))
}

/// Characters that are loaded, and not yet in a crowd.
struct Batch {
    graph: Graph,
    workspace: Workspace,
    states: Array<u32>,
    memory: Array<Line>,
    pending: Vec<Event>,
    dropped: Vec<Dropped>,
}

impl Batch {
    fn new(graph: &Graph, places: usize, allocator: &Allocator) -> Result<Self> {
        fn zeros<T: bytemuck::Pod>(count: usize, allocator: &Allocator) -> Result<Array<T>> {
            let mut zeros = Array::new(allocator);
            zeros.reserve(count)?;
            zeros.resize(count);
            Ok(zeros)
        }
        Ok(Self {
            graph: graph.clone(),
            workspace: Workspace::new(&graph.compiled),
            states: zeros(places.saturating_mul(graph.compiled.state_words()), allocator)?,
            memory: zeros(places.saturating_mul(graph.compiled.program().memory_lines()), allocator)?,
            pending: Vec::new(),
            dropped: Vec::new(),
        })
    }

    fn load_events(&mut self, events: &[Pending], owner: impl Fn(&Pending) -> Option<CharacterId>) -> Result<()> {
        for pending in events {
            let character = owner(pending).ok_or_else(|| Error::invalid("an event is of no character"))?;
            match EventRecord::load(&self.graph.compiled, &pending.event) {
                Ok(record) => self.pending.push(Event { character, graph: self.graph.id, record }),
                Err(cause) => self.dropped.push(Dropped { character, part: "events".into(), cause }),
            }
        }
        Ok(())
    }

    fn load(&mut self, place: usize, character: CharacterId, save: &Map<String, Value>) -> Result<()> {
        let (graph, compiled) = (&self.graph, &self.graph.compiled);
        let (words, lines) = (compiled.state_words(), compiled.program().memory_lines());
        let own = (&mut self.states[place * words..][..words], &mut self.memory[place * lines..][..lines]);
        let loaded = graph.state_map().load(compiled, save, own, &mut self.workspace)?;
        self.pending.extend(loaded.events.into_iter().map(|record| Event { character, graph: graph.id, record }));
        self.dropped.extend(loaded.dropped.into_iter().map(|(part, cause)| Dropped { character, part, cause }));
        Ok(())
    }
}

impl Pending {
    fn character(&self) -> Option<CharacterId> {
        CharacterId::at(self.place as usize, self.generation)
    }
}

impl File {
    fn write(&self) -> String {
        serde_json::to_string_pretty(self).expect("numbers and JSON can be written") + "\n"
    }

    fn read(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(expecting = "a save")]
        struct Versioned {
            version: u64,
        }
        // The version comes first, since a newer save may be laid out otherwise.
        let text = text.trim_start_matches('\u{feff}');
        match serde_json::from_str(text).map_err(malformed)? {
            Versioned { version: 1..=VERSION } => serde_json::from_str(text).map_err(malformed),
            Versioned { version } => Err(Error::version("it", version.into(), VERSION.into())),
        }
    }
}

fn parse(character: &RawValue) -> Result<Map<String, Value>> {
    serde_json::from_str(character.get()).map_err(malformed)
}

fn malformed(cause: serde_json::Error) -> Error {
    Error::invalid(cause.to_string())
}

fn refusal(error: Error) -> Error {
    error.within("the save cannot be loaded")
}
