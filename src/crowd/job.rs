//! Work that has been checked, as threads share it without locks or allocation.
//!
//! Each task takes a [`Worker`], and then blocks of characters until none is left. A block goes through every step
//! before the next is taken, so its state is read from memory once.

use super::buffer::Buffer;
use super::detail::Pacing;
use super::workers::Worker;
use super::{CharacterId, Crowd, Target, Work, advance, ground};
use crate::{Backend, Graph, Ground, Output, Scheduler};
use throng_core::run::{Block, Evaluation, Pass, Supply};

/// States of up to so many words are read nearly whole and in order, which the processor foresees by itself.
const SMALL_STATE: usize = 64;
/// Of a larger state than this, in words, most is for nodes that are not active.
const MOST_PREFETCHED: usize = 512;
/// Fewer characters than this are not worth waking a thread for.
const SMALLEST_SHARE: usize = 128;
/// The most crowds in one hand-off, since their jobs are on the stack.
const GROUP: usize = 32;

pub(super) struct Job<'a> {
    graph: &'a Graph,
    generations: &'a [u32],
    pacing: Option<&'a Pacing>,
    dt: Option<f32>,
    /// What poses are made with, if any are.
    backend: Option<Backend>,
    evaluation: Evaluation<'a>,
    /// The crowd's ground, if expressions ask for it.
    sensed: Option<&'a dyn Ground>,
    workers: Supply<'a, Worker>,
    threads: Threads<'a>,
}

#[derive(Clone, Copy)]
struct Threads<'a> {
    count: usize,
    scheduler: Option<&'a dyn Scheduler>,
}

impl<'a> Job<'a> {
    /// The crowd must have checked the work, and must [end](Crowd::end_work) it afterwards.
    #[inline]
    pub(super) fn new(crowd: &'a mut Crowd, work: Work<'a, '_>) -> Self {
        crowd.begin_work(&work);
        let (dt, pacing) = (work.seconds(), crowd.pacing.as_deref());
        let Crowd { graph, options, roster, workers, .. } = crowd;
        let (compiled, pass) = (&*graph.compiled, work.physics.map_or(Pass::BeforePhysics, Pass::AfterPhysics));
        if work.dt.is_some() {
            workers.begin_events(&mut crowd.pending);
        }
        // The buffer after the host's outputs has the joints that the graph reads, which it needs in any case.
        let own = &mut crowd.buffers[if work.targets.is_some() { options.outputs.len() } else { 0 }..];
        let (targets, mut states) = (work.targets.unwrap_or_default(), compiled.states(&mut crowd.states));
        if targets.iter().any(Target::needs_place) {
            states.world = compiled.world();
        }
        let sinks = targets.iter_mut().map(Target::sink).chain(own.iter_mut().map(Buffer::sink));
        // The host's poses have no curves, so those stay as they were before physics.
        let sinks = sinks.filter(|sink| sink.output != Output::Curves || work.physics.is_none());
        let characters = if work.characters.is_some() { &crowd.chosen } else { &crowd.everyone };
        let characters = pacing.and_then(Pacing::narrowed).unwrap_or(characters);
        let evaluation = Evaluation::new(compiled.program(), characters, states, &mut crowd.memory, sinks);
        Self {
            graph,
            generations: &roster.generations,
            pacing,
            dt,
            backend: work.makes_poses.then_some(options.backend_for(evaluation.left())),
            evaluation: evaluation.on(crowd.ground.as_deref()).in_pass(pass).graded(pacing.map(|pacing| pacing as _)),
            threads: Threads { count: workers.all.len(), scheduler: workers.scheduler.as_deref() },
            workers: Supply::new(&mut workers.all),
            sensed: crowd.ground.as_deref().filter(|_| compiled.sensors() > 0),
        }
    }

    /// Works until no block is left, as one of so many tasks.
    fn run_task(&self, tasks: usize) {
        let Some(worker) = (self.evaluation.left() > 0).then(|| self.workers.take()).flatten() else { return };
        let mut is_first = true;
        while let Some(mut block) = self.evaluation.take(tasks) {
            if let Some(dt) = self.dt {
                self.advance(&mut block, dt, worker);
                if let Some(sensed) = self.sensed {
                    ground::sense(&self.graph.compiled, sensed, self.due(&mut block));
                }
            }
            if let Some(backend) = self.backend {
                if std::mem::take(&mut is_first) {
                    block.warm_clips();
                }
                block.evaluate(backend, &mut worker.scratch);
                for (state, joints) in block.readbacks() {
                    self.graph.compiled.remember_joints(state, bytemuck::cast_slice(joints));
                }
            }
        }
    }

    /// The index and state of each of a block's characters that this advance steps.
    #[inline]
    fn due<'b>(&self, block: &'b mut Block) -> impl Iterator<Item = (usize, &'b mut [u32])> {
        block.states().filter(|&(index, _)| self.pacing.is_none_or(|pacing| pacing.entries[index].stride().is_some()))
    }

    fn advance(&self, block: &mut Block, dt: f32, Worker { workspace, events, .. }: &mut Worker) {
        let compiled = &*self.graph.compiled;
        if let Some(pacing) = self.pacing {
            block.states().for_each(|(index, _)| throng_simd::prefetch(&pacing.entries[index..=index]));
        }
        let mut due = self.due(block).peekable();
        while let Some((index, state)) = due.next() {
            if let Some((_, next)) = due.peek().filter(|_| state.len() > SMALL_STATE) {
                throng_simd::prefetch(&next[..next.len().min(MOST_PREFETCHED)]);
            }
            match self.pacing.and_then(|pacing| Some((pacing, pacing.entries[index].stride()?))) {
                None => compiled.advance(state, dt, workspace),
                Some((pacing, stride)) => {
                    compiled.take_stride(state, stride, workspace);
                    pacing.motions.set(index, compiled.root_motion(state));
                }
            }
            if !workspace.events().is_empty()
                && let Some(character) = CharacterId::at(index, self.generations[index])
            {
                advance::collect(events, self.graph, character, workspace);
            }
        }
    }
}

impl Threads<'_> {
    /// Runs tasks, each with its number and how many there are, of which any one would do all the work.
    fn hand_off(self, characters: usize, task: impl Fn(usize, usize) + Sync) {
        let tasks = (characters / SMALLEST_SHARE).min(self.count);
        if let Some(scheduler) = self.scheduler.filter(|_| tasks > 1) {
            scheduler.run(tasks, &|index| task(index % tasks, tasks));
        }
        // Nothing is left after a scheduler, unless it dropped every task.
        task(0, 1);
    }
}

#[inline]
pub(super) fn run_alone(job: Job) {
    job.threads.hand_off(job.evaluation.left(), |_, tasks| job.run_task(tasks));
}

pub(super) fn run_together<'a>(mut jobs: impl ExactSizeIterator<Item = Job<'a>>) {
    // A group is tens of kilobytes, which take as long to set up as a character takes to pose.
    if jobs.len() == 1 {
        return jobs.for_each(run_alone);
    }
    let mut first_threads = None;
    while jobs.len() > 0 {
        let (count, mut group) = (jobs.len().min(GROUP), [const { None }; GROUP]);
        group.iter_mut().zip(&mut jobs).for_each(|(slot, job)| *slot = Some(job));
        first_threads = first_threads.or(group[0].as_ref().map(|job| job.threads));
        let Some(threads) = first_threads else { return };
        let characters = group.iter().flatten().map(|job| job.evaluation.left()).sum();
        threads.hand_off(characters, |index, tasks| {
            // Each task has a run of crowds, and then takes the others' from their ends. So few crowds are shared,
            // which costs fetching their clips into a second cache.
            let (before, rest) = group[..count].split_at(index * count / tasks);
            let (own, after) = rest.split_at((index + 1) * count / tasks - before.len());
            let others = before.iter().rev().chain(after.iter().rev());
            own.iter().chain(others).flatten().for_each(|job| job.run_task(tasks));
        });
    }
}
