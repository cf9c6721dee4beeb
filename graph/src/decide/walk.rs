//! One step of one character, and how it goes from node to node.

use super::Workspace;
use super::probe::ProbeId;
use super::state::{Header, next_step};
use crate::node::{Kind, Node, NodeId};
use crate::words::{Wide, view};
use crate::{Compiled, random};

/// A weight below this is zero. Products of weights then stay far from denormal.
pub(crate) const NEGLIGIBLE: f32 = 1e-6;
/// The same for such a product.
pub(crate) const FAINT: f32 = NEGLIGIBLE * NEGLIGIBLE;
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
    };

    /// The visit to a child that has `weight` of this node.
    #[inline(always)]
    pub(crate) fn times(&self, weight: f32) -> Self {
        let times = |own| scale(own, weight);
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

pub(crate) struct Step<'a> {
    pub graph: &'a Compiled,
    pub state: &'a mut [u32],
    pub work: &'a mut Workspace,
    /// Seconds.
    pub dt: f64,
    /// The seconds of this advance that earlier steps took.
    pub elapsed: f64,
    /// The character's age at the end of this step.
    pub time: f64,
    pub count: u32,
    /// Nodes report what they last decided, and decide nothing anew.
    pub frozen: bool,
    /// Every node gets a probe.
    pub tracing: bool,
    /// Seconds from the end of this step to the next thing that is due.
    deadline: f32,
    /// The address of the tape's next word.
    pub pen: usize,
    /// Where on the tape the operands of the instruction that inertializes are.
    pub inertia_operands: usize,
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
        let Header { time, step, .. } = *view(state, 0);
        let (time, count, pen) = (time.get() + dt, next_step(step), graph.layout.tape + 1);
        let (frozen, tracing, deadline, inertia_operands, confirmed) = (false, false, f32::MAX, 0, 0);
        Self {
            graph,
            state,
            work,
            dt,
            elapsed,
            time,
            count,
            frozen,
            tracing,
            deadline,
            pen,
            inertia_operands,
            confirmed,
        }
    }

    #[inline(always)]
    pub(super) fn run_all(&mut self) {
        let (graph, first_event) = (self.graph, self.work.events.len());
        let has_services = graph.has_services || self.tracing;
        self.work.players.clear();
        self.work.clocks.clear();
        self.work.probes.clear();
        if has_services {
            self.before_walk();
        }
        let output = graph.node(graph.output.node);
        let Kind::Controlled(controls) = &output.kind else { unreachable!("the output has the graph's controls") };
        controls.step_inline(self, output.site(&Visit::WHOLE), &Visit::WHOLE);
        if has_services {
            self.after_walk();
        }
        if !self.work.players.is_empty() {
            self.tick();
        }
        if has_services {
            self.after_tick(first_event);
        }
        *view(self.state, graph.layout.tape) = (self.pen - graph.layout.tape - 1) as u32;
        // Rounded up, so that the step which ends there does reach it.
        let deadline = if self.deadline < f32::MAX { self.deadline * (1.0 + 4.0 * f32::EPSILON) } else { 0.0 };
        let (time, count, header) = (Wide::new(self.time), self.count, self.header());
        (header.time, header.step, header.deadline) = (time, count, deadline);
    }

    #[inline(always)]
    pub(super) fn header(&mut self) -> &mut Header {
        view(self.state, 0)
    }

    /// Visits a node that has some weight, or that must keep time without any.
    #[inline(always)]
    pub(crate) fn visit(&mut self, id: NodeId, visit: &Visit) {
        let node = self.graph.node(id);
        if node.waits && visit.posed() {
            self.defer(id, visit);
        } else {
            self.run(node, visit);
        }
    }

    #[inline(never)]
    fn defer(&mut self, id: NodeId, visit: &Visit) {
        self.work.pending.push((id, *visit));
    }

    #[inline(always)]
    pub(crate) fn run(&mut self, node: &'a Node, visit: &Visit) {
        if node.watched | self.tracing {
            self.run_watched(node, visit);
        } else {
            node.kind.step(self, node, visit);
        }
    }

    /// Whether a node that keeps its `stamp` at this address was active in the step before. Stamps it for this one.
    #[inline(always)]
    pub(crate) fn was_active(&mut self, stamp: usize) -> bool {
        let last = std::mem::replace(view(self.state, stamp), self.count);
        last != 0 && (self.count.wrapping_sub(last) <= 1 || next_step(last) == self.count)
    }

    /// The character's next random number, in `0..1`.
    pub(crate) fn draw(&mut self) -> f32 {
        let Header { draws, seed, .. } = self.header();
        *draws = draws.wrapping_add(1);
        random::uniform(*seed, 0, *draws)
    }

    /// Asks for a step to end so many seconds after this one does.
    #[inline]
    pub(crate) fn due_in(&mut self, seconds: f32) {
        if INSTANT < seconds && seconds < self.deadline {
            self.deadline = seconds;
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

/// The product of two weights.
#[inline(always)]
pub(crate) fn scale(own: f32, weight: f32) -> f32 {
    if own * weight < FAINT { 0.0 } else { own * weight }
}
