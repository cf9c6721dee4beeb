//! Characters that share a graph. This file has their lives; the others have what is done to them.

mod advance;
mod change;
mod commands;
mod evaluate;
mod ground;
mod overrides;
mod parameters;
mod queries;
mod replicate;
mod roster;
mod save;
mod snapshot;
mod sockets;
mod wire;
mod workers;

pub use commands::Driven;
pub use queries::{ActiveNode, NodeStatus, RootMotion};
pub use roster::CharacterId;
pub use save::Dropped;

use crate::{Backend, Event, Graph, Output, Result};
use change::Change;
use evaluate::Buffer;
use roster::Roster;
use std::fmt;
use throng_core::run::Distinct;
use throng_graph::decide::Workspace;
use throng_simd::Line;
use workers::Workers;

/// How a crowd is run. None of it changes any result.
#[derive(Clone, Debug, PartialEq)]
pub struct CrowdOptions {
    backend: Backend,
    threads: Option<usize>,
    outputs: Vec<Output>,
    events_per_character: usize,
}

impl Default for CrowdOptions {
    fn default() -> Self {
        Self { backend: Backend::default(), threads: None, outputs: vec![Output::Skinning(0)], events_per_character: 4 }
    }
}

impl CrowdOptions {
    /// The instruction set. Default: the fastest that the processor has.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// The number of threads. With 1, all work is done by the caller; with more, the crowd has a pool of its own.
    /// Default: rayon's current pool, or 1 without the `rayon` feature.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// What [`Crowd::evaluate`] works out and keeps for each character, eight at most. Default: the first skin's
    /// matrices. A host that only uses [`Crowd::evaluate_into`] needs none.
    pub fn outputs(self, outputs: impl IntoIterator<Item = Output>) -> Self {
        Self { outputs: outputs.into_iter().collect(), ..self }
    }

    /// The average number of events in one advance that room is made for when a character is spawned. An advance with
    /// more allocates rather than lose any. Default: 4.
    pub fn events_per_character(self, events_per_character: usize) -> Self {
        Self { events_per_character, ..self }
    }
}

/// Any number of characters that run one [`Graph`].
///
/// A character's results depend only on its own seed and inputs: not on the back end, the threads, its neighbours or
/// its place in the crowd. Only spawning allocates.
pub struct Crowd {
    graph: Graph,
    options: CrowdOptions,
    roster: Roster,
    /// Each character's words, and its lines of pose memory.
    states: Vec<u32>,
    memory: Vec<Line>,
    buffers: Vec<Buffer>,
    workers: Workers,
    ground: Option<std::sync::Arc<dyn crate::Ground>>,
    /// For commands and queries, which must leave the workers' events alone.
    workspace: Workspace,
    /// The events that commands have caused since the last advance.
    pending: Vec<Event>,
    /// The characters of the present evaluation, and whether that is everyone who is alive.
    chosen: Distinct,
    chose_all: bool,
    spawned: u32,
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
            states: Vec::new(),
            memory: Vec::new(),
            buffers: Buffer::all(graph, &options.outputs)?,
            workers: Workers::new(graph, options.threads)?,
            workspace: Workspace::new(&graph.compiled),
            pending: Vec::new(),
            chosen: Distinct::default(),
            chose_all: false,
            ground: None,
            spawned: 0,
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
        let (words, lines) = self.ranges(id.index());
        self.graph.compiled.reset(&mut self.states[words], seed);
        self.memory[lines].fill(Line::default());
        (self.spawned, self.chose_all) = (self.spawned.wrapping_add(1), false);
        self.replication.record(|| Change::Spawn(id.index(), seed));
        id
    }

    /// Removes a character. Its id is never valid again, though its place is reused, and its outputs become zeros.
    ///
    /// The ranged events that it has open end with the next advance.
    pub fn despawn(&mut self, id: CharacterId) -> Result<()> {
        let index = self.roster.remove(id)?;
        self.buffers.iter_mut().for_each(|buffer| buffer.clear(index));
        self.pending.retain(|event| event.character != id);
        let words = self.ranges(index).0;
        self.graph.compiled.end_events(&mut self.states[words], &mut self.workspace);
        advance::collect(&mut self.pending, &self.graph, id, &self.workspace);
        self.replication.record(|| Change::Despawn(index));
        self.chose_all = false;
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

    /// Advances every character by `dt` seconds, then evaluates them all.
    pub fn update(&mut self, dt: f32) -> Result<()> {
        self.advance(dt)?;
        self.evaluate_all();
        Ok(())
    }

    /// Makes room for so many places.
    fn grow(&mut self, places: usize) {
        let compiled = &self.graph.compiled;
        self.states.resize(places * compiled.state_words(), 0);
        self.memory.resize(places * compiled.program().memory_lines(), Line::default());
        self.buffers.iter_mut().for_each(|buffer| buffer.grow(places));
        self.chosen.grow(places);
        if compiled.has_events() {
            self.workers.reserve_events(places * self.options.events_per_character.min(1024));
            self.pending.reserve((places + 16).saturating_sub(self.pending.len()));
        }
    }

    /// Where a place's words of state and lines of memory are.
    #[inline]
    fn ranges(&self, index: usize) -> (std::ops::Range<usize>, std::ops::Range<usize>) {
        let (words, lines) = (self.graph.compiled.state_words(), self.graph.compiled.program().memory_lines());
        (index * words..(index + 1) * words, index * lines..(index + 1) * lines)
    }

    /// Where a living character's words of state are.
    #[inline]
    fn words(&self, id: CharacterId) -> Result<std::ops::Range<usize>> {
        Ok(self.ranges(self.roster.index(id)?).0)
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
