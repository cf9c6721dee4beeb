//! One step of one character, and what nodes use to take part in it.

use super::probe::ProbeId;
use super::state::{Header, Wide, next_step, view};
use super::{EventKind, EventRecord, Workspace};
use crate::expr::{Env, Operand};
use crate::node::{Node, NodeId};
use crate::{Compiled, random};
use bytemuck::{Pod, Zeroable};
use throng_core::program::tape;

/// A weight below this is zero. Products of weights then stay far from denormal.
pub(crate) const NEGLIGIBLE: f32 = 1e-6;
/// Two moments this many seconds apart are the same. Frame times are rounded, and must not add up to a late frame.
pub(crate) const INSTANT: f32 = 1e-5;

/// What a node is told by its parent.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Visit {
    /// Its weight within the fold that it is part of. At 0 it keeps time but makes no pose.
    pub share: f32,
    /// Its weight in the final pose, where no mask applies.
    pub weight: f32,
    /// Its weight in the root joint, and so in root motion.
    pub root: f32,
    /// The share of its root motion that is mirrored: 0 or 1, except below a node that has users of both kinds.
    pub mirrored: f32,
    /// Multiplies the speed of clips.
    pub rate: f32,
    /// The phase at which clips stand still, or a negative number if they play.
    pub hold: f32,
    /// The address of the frame that its state is in.
    pub frame: u32,
    /// Who waits to hear how far its heaviest clip gets.
    pub probe: ProbeId,
    /// Fades and filters finish at once.
    pub snap: bool,
    /// It is the only pose of its fold, so it need not wait for others.
    pub alone: bool,
}

impl Visit {
    /// The visit to a graph's output.
    pub(crate) const WHOLE: Self = Self {
        share: 1.0,
        weight: 1.0,
        root: 1.0,
        mirrored: 0.0,
        rate: 1.0,
        hold: -1.0,
        frame: 0,
        probe: ProbeId::NONE,
        snap: false,
        alone: false,
    };

    /// The visit to a child that has `weight` of this node.
    #[inline(always)]
    pub(crate) fn times(&self, weight: f32) -> Self {
        let times = |own: f32| if own * weight < NEGLIGIBLE * NEGLIGIBLE { 0.0 } else { own * weight };
        Self { share: times(self.share), weight: times(self.weight), root: times(self.root), ..*self }
    }

    /// Whether the node must make a pose.
    #[inline(always)]
    pub(crate) fn posed(&self) -> bool {
        self.share > 0.0
    }
}

/// Where a node's own words are, and how its filters behave.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub base: usize,
    pub snap: bool,
}

impl Site {
    /// For what belongs to no frame.
    pub(crate) const GLOBAL: Self = Self { base: 0, snap: false };
}

/// The last request for inertialization.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Inertia {
    /// Counts the requests, wrapping.
    pub jumps: u32,
    pub elapsed: f32,
    pub duration: f32,
}

pub(crate) struct Step<'a> {
    pub graph: &'a Compiled,
    pub state: &'a mut [u32],
    pub work: &'a mut Workspace,
    /// Seconds.
    pub dt: f64,
    /// The seconds of this advance that earlier steps took.
    pub elapsed: f64,
    /// The character's age at the end of this step.
    time: f64,
    pub count: u32,
    seed: u32,
    /// Nodes report what they last decided, and decide nothing anew.
    pub frozen: bool,
    /// Every node gets a probe.
    pub tracing: bool,
    /// Seconds from the end of this step to the next thing that is due.
    deadline: f32,
    /// The address of the tape's next word.
    pub pen: usize,
    /// The tape ends in a list of clips, which the fold that is being walked may add to at once.
    pub takes_terms: bool,
    /// The clips in that list.
    pub terms: usize,
    /// Where on the tape the operands of the instruction that inertializes are.
    inertia_operands: usize,
    /// The open events that this step has found to be still open, a bit each.
    pub confirmed: u32,
}

impl<'a> Step<'a> {
    #[inline(always)]
    pub(crate) fn new(
        graph: &'a Compiled,
        state: &'a mut [u32],
        work: &'a mut Workspace,
        dt: f64,
        elapsed: f64,
    ) -> Self {
        let Header { time, step, seed, .. } = *view(state, 0);
        let (time, count, pen) = (time.get() + dt, next_step(step), graph.layout.tape + 1);
        let (frozen, tracing, deadline, confirmed) = (false, false, f32::MAX, 0);
        Self {
            graph,
            state,
            work,
            dt,
            elapsed,
            time,
            count,
            seed,
            frozen,
            tracing,
            deadline,
            pen,
            takes_terms: false,
            terms: 0,
            inertia_operands: 0,
            confirmed,
        }
    }

    #[inline]
    pub(super) fn run_all(&mut self) {
        let (graph, first_event) = (self.graph, self.work.events.len());
        self.work.players.clear();
        self.work.clocks.clear();
        self.work.probes.clear();
        if graph.has_services {
            self.before_walk();
        }
        self.fold(&graph.output, &Visit::WHOLE, &[]);
        if graph.has_services {
            self.after_walk();
        }
        if !self.work.players.is_empty() {
            self.tick();
        }
        if graph.has_services || self.tracing {
            self.after_tick(first_event);
        }
        self.state[graph.layout.tape] = (self.pen - graph.layout.tape - 1) as u32;
        let header = view::<Header>(self.state, 0);
        // Rounded up, so that the step which ends there does reach it.
        let deadline = if self.deadline < f32::MAX { self.deadline * (1.0 + 4.0 * f32::EPSILON) } else { 0.0 };
        (header.time, header.step, header.deadline) = (Wide::new(self.time), self.count, deadline);
    }

    fn before_walk(&mut self) {
        let graph = self.graph;
        for &(address, words, operand) in if self.frozen { &[][..] } else { &graph.assignments } {
            let value = self.vector(operand, Site::GLOBAL);
            self.state[address..][..words].copy_from_slice(bytemuck::cast_slice(&value[..words]));
        }
        self.run_emitters();
        self.fade_sets();
        graph.slots.iter().filter_map(|&id| graph.node(id).slot()).for_each(|slot| slot.update(self));
    }

    fn after_walk(&mut self) {
        let graph = self.graph;
        self.run_shared();
        graph.layout.inertia.iter().for_each(|&address| self.advance_inertia(address));
        graph.slots.iter().filter_map(|&id| graph.node(id).slot()).for_each(|slot| slot.keep_time(self));
    }

    fn after_tick(&mut self, first_event: usize) {
        self.order_shared();
        let unreached = self.graph.layout.strengths.iter().filter(|address| !self.work.strengths.contains(address));
        unreached.for_each(|&address| self.state[address] = 0);
        self.work.strengths.clear();
        self.close_stale_events(first_event);
        let graph = self.graph;
        graph.slots.iter().filter_map(|&id| graph.node(id).slot()).for_each(|slot| slot.report_ends(self, true));
        self.report_to_probes();
        self.graph.layout.triggers.iter().for_each(|&trigger| self.state[trigger] = 0);
    }

    /// Visits a node that has some weight, or that must keep time without any.
    #[inline(always)]
    pub(crate) fn visit(&mut self, id: NodeId, visit: &Visit) {
        let node = self.graph.node(id);
        if node.ends_fold && visit.posed() && !visit.alone {
            self.work.pending.push((id, *visit));
        } else {
            self.run(node, visit);
        }
    }

    #[inline(always)]
    pub(crate) fn run(&mut self, node: &'a Node, visit: &Visit) {
        if node.watched || self.tracing {
            self.run_watched(node, visit);
        } else {
            node.kind.step(self, node, visit);
        }
    }

    #[cold]
    fn run_watched(&mut self, node: &'a Node, visit: &Visit) {
        let probe = self.watch(node, visit);
        node.kind.step(self, node, &Visit { probe, ..*visit });
    }

    #[inline(always)]
    fn env(&mut self, Site { base, snap }: Site) -> Env<'_> {
        let (dt, time, step, seed) = (self.dt, self.time, self.count, self.seed);
        Env { state: self.state, base, dt, time, step, seed, snap, registers: &mut self.work.registers }
    }

    /// The value of a node's input. It is finite.
    #[inline(always)]
    pub(crate) fn scalar(&mut self, operand: Operand, site: Site) -> f32 {
        match self.graph.code.plain_scalar(operand, self.state) {
            Some(value) => value,
            None => self.work_out(operand, site)[0],
        }
    }

    #[inline(never)]
    fn work_out(&mut self, operand: Operand, site: Site) -> [f32; 4] {
        let graph = self.graph;
        graph.code.vector(operand, &mut self.env(site))
    }

    #[inline(always)]
    pub(crate) fn flag(&mut self, operand: Operand, site: Site) -> bool {
        self.scalar(operand, site) != 0.0
    }

    /// The value of an input that is a weight: in `0..=1`, and exactly 0 or 1 if it is negligibly near.
    #[inline(always)]
    pub(crate) fn weight(&mut self, operand: Operand, site: Site) -> f32 {
        settle(self.scalar(operand, site))
    }

    #[inline(always)]
    pub(crate) fn vector(&mut self, operand: Operand, site: Site) -> [f32; 4] {
        match self.graph.code.plain_vector(operand, self.state) {
            Some(value) => value,
            None => self.work_out(operand, site),
        }
    }

    /// Whether a node that keeps its `stamp` at this address was active in the step before. Stamps it for this one.
    #[inline]
    pub(crate) fn was_active(&mut self, stamp: usize) -> bool {
        let last = std::mem::replace(&mut self.state[stamp], self.count);
        last != 0 && (next_step(last) == self.count || last == self.count)
    }

    /// The character's next random number, in `0..1`.
    pub(crate) fn draw(&mut self) -> f32 {
        let draws = &mut view::<Header>(self.state, 0).draws;
        *draws = draws.wrapping_add(1);
        random::uniform(self.seed, 0, *draws)
    }

    /// Asks for a step to end so many seconds after this one does.
    #[inline]
    pub(crate) fn due_in(&mut self, seconds: f32) {
        if seconds > INSTANT {
            self.deadline = self.deadline.min(seconds);
        }
    }

    /// Puts an instruction on the tape. Its `clips` are to follow.
    #[inline(always)]
    pub(crate) fn write(&mut self, instruction: u16, operands: &[f32], clips: usize) {
        let words = &mut self.state[self.pen..][..1 + operands.len()];
        words[0] = tape::header(instruction, clips);
        words[1..].iter_mut().zip(operands).for_each(|(word, operand)| *word = operand.to_bits());
        self.pen += 1 + operands.len();
    }

    /// Adds the first `count` components of a value to the operands of the instruction that was just written.
    #[inline(always)]
    pub(crate) fn write_operands(&mut self, [x, y, z, w]: [f32; 4], count: usize) {
        match &mut self.state[self.pen..][..count] {
            [a, b, c] => [*a, *b, *c] = [x.to_bits(), y.to_bits(), z.to_bits()],
            words => words.iter_mut().zip([x, y, z, w]).for_each(|(word, operand)| *word = operand.to_bits()),
        }
        self.pen += count;
    }

    /// The seconds that a transition cross-fades for: none if it is `inertial`, and its jump is to be hidden instead.
    pub(crate) fn cross_fade(&mut self, seconds: f32, inertial: bool) -> f32 {
        let Some(address) = self.graph.layout.inertia.filter(|_| inertial && seconds > 0.0) else { return seconds };
        let inertia = view::<Inertia>(self.state, address);
        // Of the requests in one step, the longest holds.
        let duration = if inertia.elapsed == 0.0 { inertia.duration.max(seconds) } else { seconds };
        *inertia = Inertia { jumps: inertia.jumps.wrapping_add(1), elapsed: 0.0, duration };
        0.0
    }

    /// Writes the instruction that inertializes. Its operands wait for the shared nodes, which may yet ask for it.
    pub(crate) fn write_inertialize(&mut self, instruction: u16) {
        self.inertia_operands = self.pen + 1;
        self.write(instruction, &[0.0; 4], 0);
    }

    fn advance_inertia(&mut self, address: usize) {
        let inertia = view::<Inertia>(self.state, address);
        inertia.elapsed = (inertia.elapsed + self.dt as f32).min(inertia.duration);
        let progress =
            if inertia.elapsed + INSTANT < inertia.duration { inertia.elapsed / inertia.duration } else { 1.0 };
        let microseconds = (self.time * 1e6) as u64 as u32;
        let [jump, progress, duration] =
            [f32::from(inertia.jumps as u16), progress, inertia.duration].map(f32::to_bits);
        *view(self.state, self.inertia_operands) = [jump, progress, duration, microseconds];
    }

    fn run_emitters(&mut self) {
        for emitter in &self.graph.emitters {
            let (now, mut values, mut filled) = (self.flag(emitter.when, Site::GLOBAL), [0.0; 4], 0);
            for &(words, operand) in &emitter.values {
                values[filled..][..words].copy_from_slice(&self.vector(operand, Site::GLOBAL)[..words]);
                filled += words;
            }
            // A trigger that is set in two steps running is two edges, though no step sees it false.
            let before = std::mem::replace(&mut self.state[emitter.address], (now && !emitter.is_trigger).into());
            if now && before == 0 {
                self.emit(EventRecord { values, ..EventRecord::new(EventKind::Emitted, emitter.name, None, 1.0) });
            }
        }
    }
}

/// Clamps a weight to `0..=1`, and rounds it to either end if it is negligibly near.
#[inline(always)]
pub(crate) fn settle(weight: f32) -> f32 {
    if weight > 1.0 - NEGLIGIBLE {
        1.0
    } else if weight >= NEGLIGIBLE {
        weight
    } else {
        0.0
    }
}
