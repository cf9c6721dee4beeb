//! The choices that a crowd is made with.

#[cfg(doc)]
use crate::Crowd;
use crate::scheduler::Threads;
use crate::{Backend, Output, Scheduler};
use std::alloc::GlobalAlloc;
use std::fmt;
use std::sync::Arc;
use throng_core::run::Allocator;

/// Lanes beyond this many would be empty, and still cost time.
const FEW: usize = 8;

/// How a crowd is run. None of it changes any result.
#[derive(Clone)]
#[must_use]
pub struct CrowdOptions {
    pub(super) backend: Backend,
    /// For work on [`FEW`] characters or fewer.
    narrow: Backend,
    pub(super) threads: Threads,
    pub(super) allocator: Allocator,
    pub(super) outputs: Vec<Output>,
    pub(super) keeps_previous: bool,
    pub(super) events_per_character: usize,
}

impl Default for CrowdOptions {
    fn default() -> Self {
        Self {
            backend: Backend::default(),
            narrow: Backend::available().find(|backend| backend.lanes() <= FEW).unwrap_or_default(),
            threads: Threads::Default,
            allocator: None,
            outputs: vec![Output::Skinning(0)],
            keeps_previous: false,
            events_per_character: 4,
        }
    }
}

impl CrowdOptions {
    /// The instruction set. Default: the fastest that the processor has, which for a few characters is not the widest.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, narrow: backend, ..self }
    }

    #[inline]
    pub(super) fn backend_for(&self, characters: usize) -> Backend {
        if characters <= FEW { self.narrow } else { self.backend }
    }

    /// The number of threads. With 1, all work is done by the caller; with more, the crowd has a pool of its own.
    /// Default: rayon's current pool, or 1 without the `rayon` feature.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Threads::Count(threads), ..self }
    }

    /// The host's job system, or a pool that crowds share, in place of [`threads`](Self::threads).
    pub fn scheduler(self, scheduler: Arc<dyn Scheduler>) -> Self {
        Self { threads: Threads::Of(scheduler), ..self }
    }

    /// Where the memory for the characters' state and outputs comes from. Default: the global allocator.
    ///
    /// It is asked for a few large blocks, aligned to 64 bytes, and never during a frame. See [`Crowd::reserve`].
    pub fn allocator(self, allocator: Arc<dyn GlobalAlloc + Send + Sync>) -> Self {
        Self { allocator: Some(allocator), ..self }
    }

    /// What [`Crowd::evaluate`] works out and keeps for each character, eight at most. Default: the first skin's
    /// matrices. A host that has all written to its own buffers needs none.
    pub fn outputs(self, outputs: impl IntoIterator<Item = Output>) -> Self {
        Self { outputs: outputs.into_iter().collect(), ..self }
    }

    /// Whether the outputs are also kept as they were before the last advance, for motion vectors. Default: false.
    ///
    /// For a character that was not posed since, or that has just appeared, they equal the present ones.
    pub fn keep_previous(self, keeps_previous: bool) -> Self {
        Self { keeps_previous, ..self }
    }

    /// The average number of events in one advance that room is made for when a character is spawned. An advance with
    /// more allocates rather than lose any. Default: 4.
    pub fn events_per_character(self, events_per_character: usize) -> Self {
        Self { events_per_character, ..self }
    }
}

impl fmt::Debug for CrowdOptions {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("CrowdOptions")
            .field("backend", &self.backend)
            .field("outputs", &self.outputs)
            .field("keeps_previous", &self.keeps_previous)
            .field("events_per_character", &self.events_per_character)
            .finish_non_exhaustive()
    }
}
