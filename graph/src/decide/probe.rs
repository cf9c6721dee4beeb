//! Probes: how a node, an expression or the host learns what the clips beneath a node did.
//!
//! A probe is made during the walk and handed down. After the tick it knows the heaviest clip beneath it, leaving
//! out overlaid layers and states that are fading away.

use super::Workspace;
use super::clock::Player;
use super::span::Mode;
use super::walk::{Step, Visit};
use crate::node::{Node, NodeId};
use throng_simd::MinMax;

/// An index into a step's probes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ProbeId(u16);

impl ProbeId {
    pub(crate) const NONE: Self = Self(u16::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Expressions or the host read the node's time.
    Watch,
    /// The node itself waits for its clip.
    Listen,
    /// The same, and it may drop the clip at once as a lap ends. A step that ends there must not begin another.
    ListenForEnd,
    /// It passes the clip of a shared node on to the node's users.
    Relay,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    pub(super) node: NodeId,
    pub(super) purpose: Purpose,
    pub(super) base: usize,
    parent: ProbeId,
    /// It, or one that it reports to, needs more than a [`Progress`].
    needs_player: bool,
    /// It, or one that it reports to, listens for the end of a lap.
    halts: bool,
    /// The heaviest clip so far, and its weight. That is negative while there is none.
    pub(super) main: Option<Main>,
    weight: f32,
}

impl Probe {
    pub(super) fn listens(&self) -> bool {
        matches!(self.purpose, Purpose::Listen | Purpose::ListenForEnd)
    }

    #[inline(always)]
    fn offer(&mut self, main: Main, weight: f32) {
        if weight > self.weight {
            (self.main, self.weight) = (Some(main), weight);
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Main {
    /// An index into the step's players.
    Listed(usize),
    Direct(Progress),
}

/// How far a clip has got.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Progress {
    /// The share of the lap that lies behind it in the direction that it plays.
    pub played: f32,
    /// The laps that it finished in this step.
    pub wraps: f32,
    /// Laps a second, never negative.
    pub speed: f32,
    pub loops: bool,
}

impl Progress {
    /// A loop does not stop at its end, so a step that is cut there must not fall short of it by rounding.
    fn understated(self) -> Self {
        let margin = if self.loops && self.speed > 0.0 && self.played < 1.0 { 2.0 * f32::EPSILON } else { 0.0 };
        Self { played: (self.played - margin).larger(0.0), ..self }
    }
}

impl Workspace {
    #[inline(always)]
    fn probe(&mut self, id: ProbeId) -> Option<&mut Probe> {
        self.probes.get_mut(usize::from(id.0))
    }

    /// Offers a probe the player that is about to be listed. Returns whether its clock must halt at the end of a lap.
    #[inline]
    pub(super) fn offer_next_player(&mut self, probe: ProbeId, weight: f32) -> bool {
        let main = Main::Listed(self.players.len());
        self.probe(probe).is_some_and(|probe| {
            probe.offer(main, weight);
            probe.halts
        })
    }

    /// Offers a probe a clip that is not listed. Returns false if that will not do.
    #[inline(always)]
    pub(super) fn tell(&mut self, probe: ProbeId, progress: Progress, weight: f32) -> bool {
        let probe = self.probe(probe).filter(|probe| !probe.needs_player);
        probe.map(|probe| probe.offer(Main::Direct(progress), weight)).is_some()
    }
}

impl<'a> Step<'a> {
    #[inline]
    pub(crate) fn probe(&mut self, node: &Node, visit: &Visit, purpose: Purpose) -> ProbeId {
        let (base, parent) = (node.site(visit).base, visit.probe);
        let (needs_player, halts) = self.work.probe(parent).map_or((false, false), |own| (own.needs_player, own.halts));
        let needs_player = needs_player || matches!(purpose, Purpose::Watch | Purpose::Relay);
        let (node, halts) = (node.id, halts || purpose == Purpose::ListenForEnd);
        self.work.probes.push(Probe { node, purpose, base, parent, needs_player, halts, main: None, weight: -1.0 });
        ProbeId(self.work.probes.len() as u16 - 1)
    }

    /// Makes a probe for a shared node, which reports to those of its users.
    pub(crate) fn relay(&mut self, node: &Node, visit: &Visit) -> ProbeId {
        let (id, work) = (self.probe(node, visit, Purpose::Relay), &mut *self.work);
        let users = work.requests.iter().filter(|request| request.node == node.id);
        let mut probes = users.map(|request| work.probes.get(usize::from(request.visit.probe.0)));
        work.probes[usize::from(id.0)].halts = probes.all(|probe| probe.is_some_and(|probe| probe.halts));
        id
    }

    /// Runs a node whose weight, or also whose time, is read.
    #[inline(never)]
    pub(super) fn run_watched(&mut self, node: &'a Node, visit: &Visit) {
        self.work.weighed.push((node.id, visit.weight));
        if node.timed | self.tracing { self.run_timed(node, visit) } else { node.kind.step(self, node, visit) }
    }

    #[inline(never)]
    fn run_timed(&mut self, node: &'a Node, visit: &Visit) {
        let probe = self.probe(node, visit, Purpose::Watch);
        node.kind.step(self, node, &Visit { probe, ..*visit });
    }

    #[inline(never)]
    pub(super) fn report_to_probes(&mut self) {
        // A probe is made after the one that it reports to.
        for index in (0..self.work.probes.len()).rev() {
            let (probe, work) = (self.work.probes[index], &mut *self.work);
            if let Some(main) = probe.main {
                work.probe(probe.parent).into_iter().for_each(|parent| parent.offer(main, probe.weight));
                for request in if probe.purpose == Purpose::Relay { &work.requests[..] } else { &[] } {
                    let user = work.probes.get_mut(usize::from(request.visit.probe.0));
                    if let Some(user) = user.filter(|_| request.node == probe.node) {
                        user.offer(main, request.visit.weight);
                    }
                }
            }
            if probe.listens() {
                let progress = probe.main.map(|main| match main {
                    Main::Listed(player) => self.progress(player).understated(),
                    Main::Direct(progress) => progress.understated(),
                });
                self.graph.node(probe.node).kind.hear(self, probe.base, progress);
            }
        }
    }

    /// The laps of its own clip that a player covers in a second.
    pub(super) fn speed_of(&self, player: &Player) -> f64 {
        match self.work.clocks.get(player.clock as usize) {
            Some(clock) if clock.group.is_some() => clock.speed * self.gearing(player).stretch(clock.span.to),
            clock => clock.map_or(0.0, |clock| clock.speed),
        }
    }

    pub(super) fn progress(&self, player: usize) -> Progress {
        let span = self.span_of(player);
        let player = &self.work.players[player];
        if span.mode != Mode::Once && self.work.clocks.get(player.clock as usize).is_some_and(|own| own.weights == 0.0)
        {
            // A loop of no length is over at once. The laps that other clips of its clock have played still count.
            return Progress { played: 1.0, wraps: 0.0, speed: 0.0, loops: span.to.lap != 0 };
        }
        let speed = self.speed_of(player);
        let loops = span.mode != Mode::Once;
        // A loop that sets out backward from its start wraps at once, with no lap behind it.
        let (played, wraps) = match (loops && span.first && span.from.phase == 0.0, span.wraps()) {
            (_, wraps) if speed >= 0.0 => (span.to.phase, wraps),
            (true, 0) => (0.0, 0),
            (sets_out, wraps) => (1.0 - span.to.phase, wraps - u64::from(sets_out)),
        };
        Progress { played: played as f32, wraps: wraps as f32, speed: speed.abs() as f32, loops }
    }
}
