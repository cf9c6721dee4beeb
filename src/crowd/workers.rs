//! Splitting a crowd's work between threads, without locks or allocation.
//!
//! Work is cut into a few parts for each thread, and each part has a [`Worker`] to itself. Parts are in the order of
//! the characters, so what they collect is too, whichever thread ran them.

use crate::{Error, Event, Graph, Result};
use throng_core::run::Scratch;
use throng_graph::decide::Workspace;
use throng_simd::LINE;

/// More parts than threads let a thread that is done early help the others.
const PARTS_PER_THREAD: usize = 4;
/// Fewer characters than this are not worth waking a thread for.
const SMALLEST_PART: usize = 128;
const MAX_THREADS: usize = 1024;

/// The memory for one part. Its alignment keeps two threads off one cache line.
#[repr(align(128))]
pub(super) struct Worker {
    pub workspace: Workspace,
    pub scratch: Scratch,
    pub events: Vec<Event>,
}

/// Work on a run of characters.
pub(super) trait Job: Sized + Send {
    fn characters(&self) -> usize;

    fn split_at(self, count: usize) -> (Self, Self);

    fn run(self, worker: &mut Worker);
}

pub(super) struct Workers {
    pub all: Vec<Worker>,
    #[cfg(feature = "rayon")]
    pool: Option<rayon::ThreadPool>,
}

impl Workers {
    pub(super) fn new(graph: &Graph, threads: Option<usize>) -> Result<Self> {
        let most = if cfg!(feature = "rayon") { MAX_THREADS } else { 1 };
        if threads.is_some_and(|threads| !(1..=most).contains(&threads)) {
            return Err(Error::argument(format!("the number of threads must be from 1 to {most}")));
        }
        #[cfg(feature = "rayon")]
        let (threads, pool) = {
            let pool = threads
                .filter(|&threads| threads > 1)
                .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
            let pool =
                pool.transpose().map_err(|cause| Error::limit(format!("threads could not be started: {cause}")))?;
            (threads.or_else(|| Some(rayon::current_num_threads())), pool)
        };
        let parts = threads.filter(|&threads| threads > 1).map_or(1, |threads| threads * PARTS_PER_THREAD);
        let compiled = &graph.compiled;
        let worker = |_| Worker {
            workspace: Workspace::new(compiled),
            scratch: Scratch::new(compiled.program()),
            events: Vec::new(),
        };
        Ok(Self {
            all: (0..parts).map(worker).collect(),
            #[cfg(feature = "rayon")]
            pool,
        })
    }

    /// Makes room for an advance with so many events. The first worker's list takes the others' too.
    pub(super) fn reserve_events(&mut self, total: usize) {
        const SPARE: usize = 512;
        let share = total.div_ceil(self.all.len());
        for (index, worker) in self.all.iter_mut().enumerate() {
            let wanted = SPARE + if index == 0 { total } else { share };
            worker.events.reserve(wanted.saturating_sub(worker.events.len()));
        }
    }

    pub(super) fn run(&mut self, job: impl Job) {
        let parts = (job.characters() / SMALLEST_PART).clamp(1, self.all.len());
        let workers = &mut self.all[..parts];
        #[cfg(feature = "rayon")]
        if let Some(pool) = self.pool.as_ref().filter(|_| parts > 1) {
            return pool.install(|| divide(job, workers));
        }
        divide(job, workers);
    }
}

fn divide(job: impl Job, workers: &mut [Worker]) {
    if let [only] = workers {
        return job.run(only);
    }
    // On the edge of a batch, so that only the last is not full.
    let count = (job.characters() / workers.len() * (workers.len() / 2)).next_multiple_of(LINE).min(job.characters());
    let ((first, second), (these, those)) = (job.split_at(count), workers.split_at_mut(workers.len() / 2));
    #[cfg(feature = "rayon")]
    rayon::join(|| divide(first, these), || divide(second, those));
    #[cfg(not(feature = "rayon"))]
    [(first, these), (second, those)].into_iter().for_each(|(job, workers)| divide(job, workers));
}
