//! The host's job system, or a pool of our own.

use crate::pointers::{create, required};
use crate::status::{Failure, ThrongStatus};
use std::any::Any;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError};
use throng::Scheduler;

/// What spreads a crowd's work over threads. Crowds can share one.
pub struct ThrongScheduler(pub(crate) Arc<dyn Scheduler>);

/// A share of a crowd's work. It takes a worker's scratch memory, and then ranges of characters until none is left.
pub type ThrongTask = unsafe extern "C" fn(data: *mut c_void, index: usize);

/// Calls `task(data, index)` for each index below `count`, on any threads and in any order, and returns once all have
/// returned. Tasks never wait for each other. Crowds that are run at once call it at once.
pub type ThrongRunTasks =
    Option<unsafe extern "C" fn(context: *mut c_void, count: usize, task: ThrongTask, data: *mut c_void)>;

struct HostScheduler {
    threads: usize,
    run: unsafe extern "C" fn(*mut c_void, usize, ThrongTask, *mut c_void),
    context: *mut c_void,
}

// SAFETY: the host is told that any threads may call it, at once.
unsafe impl Send for HostScheduler {}
// SAFETY: as above.
unsafe impl Sync for HostScheduler {}

/// One call's tasks. A panic waits here, since it must not unwind through the host.
struct Tasks<'a> {
    task: &'a (dyn Fn(usize) + Sync),
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

unsafe extern "C" fn run_task(data: *mut c_void, index: usize) {
    // SAFETY: the host hands back what it was given, before that call returns.
    let tasks = unsafe { &*data.cast::<Tasks>() };
    if let Err(payload) = catch_unwind(AssertUnwindSafe(|| (tasks.task)(index))) {
        *tasks.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(payload);
    }
}

impl Scheduler for HostScheduler {
    fn threads(&self) -> usize {
        self.threads
    }

    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        let tasks = Tasks { task, panic: Mutex::new(None) };
        // SAFETY: the host keeps its context alive, and is done with `tasks` when it returns.
        unsafe { (self.run)(self.context, count, run_task, (&raw const tasks).cast_mut().cast()) };
        if let Some(payload) = tasks.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(payload);
        }
    }
}

/// Makes a scheduler of your job system, which is given at most `threads` tasks at a time, from 1 to 1024. `context`
/// must last until the scheduler and its crowds are destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_scheduler_create(
    threads: usize,
    run: ThrongRunTasks,
    context: *mut c_void,
    scheduler: Option<&mut MaybeUninit<Option<Box<ThrongScheduler>>>>,
) -> ThrongStatus {
    create(scheduler, "scheduler", || {
        if !(1..=1024).contains(&threads) {
            return Err(Failure::argument(format!("`threads` must be from 1 to 1024, not {threads}")));
        }
        Ok(ThrongScheduler(Arc::new(HostScheduler { threads, run: required(run, "run")?, context })))
    })
}

/// Starts a pool of threads, for a host without a job system. They end soon after it and its crowds are destroyed.
#[unsafe(no_mangle)]
#[cfg_attr(not(feature = "pool"), expect(unused_variables))]
pub extern "C" fn throng_scheduler_create_pool(
    threads: usize,
    scheduler: Option<&mut MaybeUninit<Option<Box<ThrongScheduler>>>>,
) -> ThrongStatus {
    create(scheduler, "scheduler", || {
        #[cfg(feature = "pool")]
        return Ok(ThrongScheduler(Arc::new(throng::ThreadPool::new(threads)?)));
        #[cfg(not(feature = "pool"))]
        Err(Failure::without("pool"))
    })
}

/// Destroys a scheduler. Crowds that have it keep it alive.
#[unsafe(no_mangle)]
pub extern "C" fn throng_scheduler_destroy(scheduler: Option<Box<ThrongScheduler>>) {
    drop(scheduler);
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering};

    #[test]
    fn a_task_that_panics_does_so_only_after_the_host_has_returned() {
        unsafe extern "C" fn in_turn(_: *mut c_void, count: usize, task: ThrongTask, data: *mut c_void) {
            // SAFETY: it hands back what it was given.
            (0..count).for_each(|index| unsafe { task(data, index) });
        }
        let (scheduler, ran) =
            (HostScheduler { threads: 3, run: in_turn, context: std::ptr::null_mut() }, AtomicUsize::new(0));
        let outcome = catch_unwind(|| scheduler.run(3, &|_| assert!(ran.fetch_add(1, Ordering::Relaxed) > 0)));
        assert!(outcome.is_err());
        assert_eq!(ran.into_inner(), 3);
    }
}
