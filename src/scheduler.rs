//! Whose threads do a crowd's work.

use crate::{Error, Result};
use std::sync::Arc;

const MAX_THREADS: usize = 1024;

/// A job system that a crowd's work can be handed to. Results have the same bits whatever it does.
///
/// ```
/// struct Spawning(usize);
///
/// impl throng::Scheduler for Spawning {
///     fn threads(&self) -> usize {
///         self.0
///     }
///
///     fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
///         std::thread::scope(|scope| {
///             (1..count).for_each(|index| _ = scope.spawn(move || task(index)));
///             task(0);
///         });
///     }
/// }
/// ```
pub trait Scheduler: Send + Sync {
    /// How many tasks can run at once, from 1 to 1024. A crowd asks as it is made, and keeps scratch memory for each.
    fn threads(&self) -> usize;

    /// Calls `task` with each number below `count`, on any threads and in any order, and returns when all calls have.
    ///
    /// A task takes ranges of characters until none is left, and never waits for another. So one that starts late
    /// returns at once, and one that has not started when another returns may be dropped. `count` is 2 at least.
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync));
}

/// What a crowd's options say about threads.
#[derive(Clone)]
pub(crate) enum Threads {
    Default,
    Count(usize),
    Of(Arc<dyn Scheduler>),
}

impl Threads {
    /// How many there are, and their scheduler unless the caller does all the work.
    pub(crate) fn start(&self) -> Result<(usize, Option<Arc<dyn Scheduler>>)> {
        let scheduler: Arc<dyn Scheduler> = match *self {
            Self::Of(ref scheduler) => scheduler.clone(),
            Self::Count(1) => return Ok((1, None)),
            #[cfg(feature = "rayon")]
            Self::Count(threads) => Arc::new(ThreadPool::new(threads)?),
            #[cfg(feature = "rayon")]
            Self::Default => Arc::new(ThreadPool { threads: rayon::current_num_threads().min(MAX_THREADS), own: None }),
            #[cfg(not(feature = "rayon"))]
            Self::Count(threads) => return check(threads, 1).map(|threads| (threads, None)),
            #[cfg(not(feature = "rayon"))]
            Self::Default => return Ok((1, None)),
        };
        Ok((check(scheduler.threads(), MAX_THREADS)?, Some(scheduler)))
    }
}

fn check(threads: usize, most: usize) -> Result<usize> {
    let refusal = || Error::argument(format!("the number of threads must be from 1 to {most}"));
    Some(threads).filter(|threads| (1..=most).contains(threads)).ok_or_else(refusal)
}

/// Threads that any number of crowds can share, through [`CrowdOptions::scheduler`](crate::CrowdOptions::scheduler).
#[cfg(feature = "rayon")]
#[derive(Debug)]
pub struct ThreadPool {
    threads: usize,
    /// Without one, it uses rayon's current pool.
    own: Option<rayon::ThreadPool>,
}

#[cfg(feature = "rayon")]
impl ThreadPool {
    /// A pool in which so many threads work, of which the caller of each frame is one.
    pub fn new(threads: usize) -> Result<Self> {
        let others = check(threads, MAX_THREADS)? - 1;
        let own = (others > 0).then(|| rayon::ThreadPoolBuilder::new().num_threads(others).build()).transpose();
        Ok(Self { threads, own: own.map_err(|cause| Error::limit(format!("threads could not be started: {cause}")))? })
    }
}

#[cfg(feature = "rayon")]
impl Scheduler for ThreadPool {
    fn threads(&self) -> usize {
        self.threads
    }

    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        // The caller is awake already, so it starts while the others wake.
        fn start<'s>(scope: &rayon::Scope<'s>, count: usize, task: &'s (dyn Fn(usize) + Sync)) {
            (1..count).for_each(|index| scope.spawn(move |_| task(index)));
            (0..count.min(1)).for_each(task);
        }
        match &self.own {
            Some(pool) => pool.in_place_scope(|scope| start(scope, count, task)),
            None => rayon::in_place_scope(|scope| start(scope, count, task)),
        }
    }
}
