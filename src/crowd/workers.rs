//! The memory that each thread works in, and the events that it collects there.

use crate::scheduler::Threads;
use crate::{Event, Graph, Result, Scheduler};
use std::sync::Arc;
use throng_core::run::Scratch;
use throng_graph::decide::Workspace;

/// The memory for one thread. Its alignment keeps two threads off one cache line.
#[repr(align(128))]
pub(super) struct Worker {
    pub workspace: Workspace,
    pub scratch: Scratch,
    /// In the order of the characters' places.
    pub events: Vec<Event>,
    /// How many of those have been merged.
    merged: usize,
}

pub(super) struct Workers {
    /// Between advances, the first has everyone's events.
    pub all: Vec<Worker>,
    pub scheduler: Option<Arc<dyn Scheduler>>,
    /// The list that events are merged into.
    spare: Vec<Event>,
}

impl Workers {
    pub(super) fn new(graph: &Graph, threads: &Threads) -> Result<Self> {
        let ((threads, scheduler), compiled) = (threads.start()?, &graph.compiled);
        let worker = |_| Worker {
            workspace: Workspace::new(compiled),
            scratch: Scratch::new(compiled.program()),
            events: Vec::new(),
            merged: 0,
        };
        Ok(Self { all: (0..threads).map(worker).collect(), scheduler, spare: Vec::new() })
    }

    pub(super) fn events(&self) -> &[Event] {
        &self.all[0].events
    }

    /// Makes room for an advance with so many events. A thread that gets ahead may collect twice its share.
    pub(super) fn reserve_events(&mut self, total: usize) {
        const SPARE: usize = 512;
        let reserve = |list: &mut Vec<Event>, count: usize| list.reserve((SPARE + count).saturating_sub(list.len()));
        let threads = self.all.len();
        reserve(&mut self.all[0].events, total);
        if threads > 1 {
            reserve(&mut self.spare, total);
            self.all[1..].iter_mut().for_each(|worker| reserve(&mut worker.events, 2 * total.div_ceil(threads)));
        }
    }

    /// Starts an advance, whose first events are the `pending` ones.
    pub(super) fn begin_events(&mut self, pending: &mut Vec<Event>) {
        let first = &mut self.all[0];
        first.events.clear();
        first.merged = pending.len();
        first.events.append(pending);
    }

    /// Ends an advance with one list, whose order does not depend on which thread had which characters.
    pub(super) fn merge_events(&mut self) {
        if self.all[1..].iter().all(|worker| worker.events.is_empty()) {
            return;
        }
        self.spare.clear();
        self.spare.extend(&self.all[0].events[..self.all[0].merged]);
        let next = |worker: &Worker| worker.events.get(worker.merged).map(|event| event.character.index());
        while let Some((_, first)) = self.all.iter().enumerate().filter_map(|(k, own)| Some((next(own)?, k))).min() {
            let others = self.all.iter().enumerate().filter(|&(other, _)| other != first);
            let limit = others.filter_map(|(_, other)| next(other)).min().unwrap_or(usize::MAX);
            let Worker { events, merged, .. } = &mut self.all[first];
            let count = events[*merged..].partition_point(|event| event.character.index() <= limit);
            self.spare.extend(&events[*merged..][..count]);
            *merged += count;
        }
        for worker in &mut self.all {
            worker.events.clear();
            worker.merged = 0;
        }
        std::mem::swap(&mut self.all[0].events, &mut self.spare);
    }
}
