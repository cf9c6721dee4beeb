//! Characters that share a graph. This file has their lives; the others have what is done to them.

mod advance;
mod buffer;
mod change;
mod commands;
mod detail;
mod evaluate;
mod ground;
mod job;
mod options;
mod outputs;
mod overrides;
mod palette;
mod parameters;
mod previous;
mod profile;
mod queries;
mod replicate;
mod room;
mod roster;
mod save;
mod snapshot;
mod sweeps;
mod target;
mod wire;
mod work;
mod workers;

pub use commands::Driven;
pub use detail::{Budget, Detail};
pub use options::CrowdOptions;
pub use profile::{InstructionCost, Profile};
pub use queries::{ActiveNode, NodeStatus, RootMotion};
pub use roster::CharacterId;
pub use save::{Dropped, is_character_save};
pub use target::Target;
pub use work::{Skipped, Work};

use crate::{Backend, Event, Graph, Result};
use buffer::Buffer;
use change::Change;
use detail::Pacing;
use previous::Previous;
use roster::Roster;
use std::fmt;
use throng_core::run::{Array, Distinct};
use throng_graph::decide::Workspace;
use throng_simd::Line;
use workers::Workers;

/// Whether `Instant::now` works. Elsewhere it panics.
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// Any number of characters that run one [`Graph`].
///
/// A character's results depend only on its own seed and inputs: not on the back end, the threads, its neighbours or
/// its place in the crowd. A frame allocates nothing, unless it has more events than its
/// [options](CrowdOptions::events_per_character) made room for.
pub struct Crowd {
    graph: Graph,
    options: CrowdOptions,
    roster: Roster,
    /// Each character's words, and its lines of pose memory.
    states: Array<u32>,
    memory: Array<Line>,
    buffers: Vec<Buffer>,
    /// Only for a graph with levels of detail, and for a host that asks for the last frame's outputs.
    pacing: Option<Box<Pacing>>,
    previous: Option<Box<Previous>>,
    /// What the last palette has said of each character.
    palette_is_new: Vec<bool>,
    workers: Workers,
    ground: Option<std::sync::Arc<dyn crate::Ground>>,
    /// For commands and queries, which must leave the workers' events alone.
    workspace: Workspace,
    /// The events that commands have caused since the last advance.
    pending: Vec<Event>,
    /// The characters that the host has listed for the present work.
    chosen: Distinct,
    /// Everyone who is alive, and whether that list is up to date.
    everyone: Distinct,
    knows_everyone: bool,
    spawned: u32,
    /// The most places that the host has reserved.
    reserved: usize,
    /// A character from a snapshot, while it is checked.
    incoming: Vec<u32>,
    replication: replicate::Replication,
}

impl Crowd {
    /// An empty crowd with the default options.
    pub fn new(graph: &Graph) -> Self {
        Self::with_options(graph, CrowdOptions::default()).expect("every graph can run with the default options")
    }

    /// An empty crowd.
    pub fn with_options(graph: &Graph, options: CrowdOptions) -> Result<Self> {
        Ok(Self {
            graph: graph.clone(),
            roster: Roster::default(),
            states: Array::new(&options.allocator),
            memory: Array::new(&options.allocator),
            buffers: Buffer::all(graph, &options)?,
            pacing: Pacing::new(graph, &options.allocator),
            previous: Previous::new(graph, &options)?,
            palette_is_new: Vec::new(),
            workers: Workers::new(graph, &options.threads)?,
            workspace: Workspace::new(&graph.compiled),
            pending: Vec::new(),
            chosen: Distinct::default(),
            everyone: Distinct::default(),
            knows_everyone: false,
            ground: None,
            spawned: 0,
            reserved: 0,
            incoming: Vec::new(),
            replication: Default::default(),
            options,
        })
    }

    /// The graph that it runs.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The instruction set that it runs on.
    pub fn backend(&self) -> Backend {
        self.options.backend
    }

    /// Adds a character, whose seed is the number of those spawned before it.
    pub fn spawn(&mut self) -> CharacterId {
        self.spawn_seeded(self.spawned)
    }

    /// Adds a character whose random choices follow from `seed`.
    pub fn spawn_seeded(&mut self, seed: u32) -> CharacterId {
        let id = self.roster.add();
        if id.index() * self.graph.compiled.state_words() == self.states.len() {
            self.grow(id.index() + 1);
        }
        let (words, lines) = self.place_ranges(id.index());
        self.graph.compiled.reset(&mut self.states[words], seed);
        self.memory[lines].fill(Line::default());
        self.unpack_pace(id.index());
        (self.spawned, self.knows_everyone) = (self.spawned.wrapping_add(1), false);
        self.replication.record(|| Change::Spawn { place: id.index(), seed });
        id
    }

    /// Removes a character. Its id is never valid again, though its place is reused, and its outputs become zeros.
    ///
    /// The ranged events that it has open end with the next advance.
    pub fn despawn(&mut self, id: CharacterId) -> Result<()> {
        self.wake(id)?;
        let index = self.roster.remove(id)?;
        self.clear_outputs(index);
        // With levels, some are of time that has passed.
        if self.pacing.is_none() {
            self.pending.retain(|event| event.character != id);
        }
        let words = self.place_ranges(index).0;
        self.graph.compiled.end_events(&mut self.states[words], &mut self.workspace);
        advance::collect(&mut self.pending, &self.graph, id, &self.workspace);
        self.replication.record(|| Change::Despawn { place: index });
        self.knows_everyone = false;
        Ok(())
    }

    /// Whether a character is alive.
    pub fn contains(&self, id: CharacterId) -> bool {
        self.roster.index(id).is_ok()
    }

    /// The living characters, in the order of their places.
    pub fn characters(&self) -> impl Iterator<Item = CharacterId> + Clone {
        self.roster.living()
    }

    /// How many characters are alive.
    pub fn len(&self) -> usize {
        self.roster.len()
    }

    /// Whether none is.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Pairs the living with values, for work that needs the whole crowd.
    fn each_character<T>(
        &mut self,
        values: impl IntoIterator<Item = T>,
        mut work: impl FnMut(&mut Self, CharacterId, T) -> Result<()>,
    ) -> Result<()> {
        let mut places = 0..self.roster.generations.len();
        values.into_iter().try_for_each(|value| {
            let id = places.find_map(|place| CharacterId::at(place, self.roster.generations[place]));
            id.map_or(Ok(()), |id| work(self, id, value))
        })
    }

    fn clear_outputs(&mut self, index: usize) {
        self.buffers.iter_mut().for_each(|buffer| buffer.clear(index));
        self.previous.iter_mut().for_each(|previous| previous.clear(index));
    }

    /// Gives the crowd so many places.
    fn grow(&mut self, places: usize) {
        let compiled = &self.graph.compiled;
        self.states.resize(places * compiled.state_words());
        self.memory.resize(places * compiled.program().memory_lines());
        self.buffers.iter_mut().for_each(|buffer| buffer.grow(places));
        self.pacing.iter_mut().for_each(|pacing| pacing.grow(places));
        self.previous.iter_mut().for_each(|previous| previous.grow(places));
        self.palette_is_new.reserve(places.saturating_sub(self.palette_is_new.len()));
        self.chosen.grow(places);
        self.everyone.grow(places);
        if compiled.has_events() {
            self.workers.reserve_events(places * self.options.events_per_character.min(1024));
            self.pending.reserve((places + 16).saturating_sub(self.pending.len()));
        }
    }

    /// Where a place's words of state and lines of memory are.
    #[inline]
    fn place_ranges(&self, index: usize) -> (std::ops::Range<usize>, std::ops::Range<usize>) {
        let (words, lines) = (self.graph.compiled.state_words(), self.graph.compiled.program().memory_lines());
        (index * words..(index + 1) * words, index * lines..(index + 1) * lines)
    }

    /// Where a living character's words of state are.
    #[inline]
    fn words(&self, id: CharacterId) -> Result<std::ops::Range<usize>> {
        let (index, words) = (self.roster.index(id)?, self.graph.compiled.state_words());
        Ok(index * words..(index + 1) * words)
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Crowd")
            .field("characters", &self.len())
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}
