//! Probes: how a node, an expression or the host learns what the clips beneath a node did.
//!
//! A probe is made during the walk and handed down. After the tick it knows the heaviest clip beneath it, leaving
//! out overlaid layers and states that are fading away.

use super::Workspace;
use super::clock::Player;
use super::span::Mode;
use super::state::view;
use super::walk::{Step, Visit};
use crate::node::{Node, NodeId};
use crate::{Compiled, NameId};
use throng_core::bake::Phase;
use throng_simd::MinMax;

/// The seconds that an expression is told are left of a clip which stands still before its end.
const NEVER: f32 = 1e9;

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
    node: NodeId,
    purpose: Purpose,
    base: usize,
    parent: ProbeId,
    /// It, or one that it reports to, needs more than a [`Progress`].
    needs_player: bool,
    /// It, or one that it reports to, listens for the end of a lap.
    halts: bool,
    /// The heaviest clip so far, and its weight. That is negative while there is none.
    main: Option<Main>,
    weight: f32,
}

impl Probe {
    fn listens(&self) -> bool {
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
enum Main {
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

/// What an expression reads of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reading {
    Weight,
    /// The weight of its child with this index, as a share of its own.
    Child(usize),
    Phase,
    Time,
    TimeLeft,
}

/// A word of the state that is kept equal to something that the last step found.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Watch {
    Node {
        node: NodeId,
        reading: Reading,
        address: usize,
    },
    /// An index among the curves that the library keeps for expressions.
    Curve {
        curve: usize,
        address: usize,
    },
}

/// What a node is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NodeStatus {
    /// Whether it is being advanced.
    pub active: bool,
    /// Its weight in the final pose, where no mask applies.
    pub weight: f32,
    /// The current state of a state machine.
    pub state: Option<NameId>,
    /// The heaviest clip beneath it; for a slot, the action. The fields below are about that clip, or else 0.
    pub clip: Option<NameId>,
    /// Seconds from the clip's start.
    pub time: f32,
    /// That as a fraction of the clip.
    pub phase: f32,
    /// The phase of its clock, which differs in a sync group with offsets or markers.
    pub group_phase: f32,
    /// Seconds of the clip that play in a second, with everything that affects it.
    pub rate: f32,
    /// Seconds that a lap takes at that rate. It is 0 for a clip that stands still.
    pub duration: f32,
    /// Seconds until the lap ends at that rate.
    pub time_left: f32,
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

    #[inline(always)]
    pub(super) fn update_watches(&mut self) {
        for watch in &self.graph.watches {
            let (address, value) = match *watch {
                Watch::Node { node, reading: Reading::Weight, address } => (address, self.weight_of(node)),
                Watch::Node { node, reading, address } => (address, self.read(node, reading)),
                Watch::Curve { curve, address } => (address, self.curve(curve)),
            };
            *view(self.state, address) = value;
        }
    }

    /// The final weight of a watched node.
    #[inline(always)]
    fn weight_of(&self, node: NodeId) -> f32 {
        let mut visits = self.work.weighed.iter().filter(|visit| visit.0 == node);
        visits.next().map_or(0.0, |first| visits.fold(first.1, |sum, visit| sum + visit.1))
    }

    /// The laps of its own clip that a player covers in a second.
    fn speed_of(&self, player: &Player) -> f64 {
        match self.work.clocks.get(player.clock as usize) {
            Some(clock) if clock.group.is_some() => clock.speed * self.gearing(player).stretch(clock.span.to),
            clock => clock.map_or(0.0, |clock| clock.speed),
        }
    }

    fn progress(&self, player: usize) -> Progress {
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

    #[inline(never)]
    fn read(&mut self, node: NodeId, reading: Reading) -> f32 {
        let weight = |node| self.weight_of(node);
        match reading {
            Reading::Weight => weight(node),
            Reading::Child(_) if weight(node) == 0.0 => 0.0,
            Reading::Child(index) => (weight(self.graph.node(node).children[index]) / weight(node)).smaller(1.0),
            Reading::Phase => self.status(node).phase,
            Reading::Time => self.status(node).time,
            Reading::TimeLeft => {
                let NodeStatus { clip, phase, duration, time_left, .. } = self.status(node);
                if clip.is_some() && duration == 0.0 && phase < 1.0 { NEVER } else { time_left }
            }
        }
    }

    #[inline(never)]
    fn curve(&self, curve: usize) -> f32 {
        let part = |(index, player): (usize, &Player)| {
            let (track, span) = (self.graph.library[player.clip as usize].curves[curve].as_ref()?, self.span_of(index));
            Some(track.sample(Phase::new(span.phase_at(span.to))) * player.weight)
        };
        self.work.players.iter().enumerate().filter_map(part).fold(0.0, |sum, part| sum + part)
    }

    /// What a watched node did in this step.
    pub(crate) fn status(&mut self, node: NodeId) -> NodeStatus {
        let (probes, inner) = (|| self.work.probes.iter(), self.graph.innermost(node));
        let newest = probes().rfind(|probe| probe.node == node && probe.purpose == Purpose::Watch).copied();
        let mut status = NodeStatus { active: newest.is_some(), weight: self.weight_of(node), ..NodeStatus::default() };
        let listener = probes().rfind(|probe| probe.node == inner.id && probe.listens());
        status.state = listener.and_then(|probe| inner.kind.state_name(self.state, probe.base));
        let main = match inner.slot() {
            Some(slot) => slot.main_player(self),
            None => {
                newest.and_then(|probe| if let Some(Main::Listed(player)) = probe.main { Some(player) } else { None })
            }
        };
        let Some(index) = main else { return status };

        let (span, player, progress) = (self.span_of(index), self.work.players[index], self.progress(index));
        let (clip, clock) = (&self.graph.library[player.clip as usize], self.work.clocks.get(player.clock as usize));
        let (phase, length) = (span.phase_at(span.to), clip.duration * f64::from(span.range[1] - span.range[0]));
        let duration = if progress.speed > 1e-30 { 1.0 / progress.speed } else { 0.0 };
        NodeStatus {
            clip: Some(clip.name),
            time: (phase * clip.duration) as f32,
            phase: phase as f32,
            group_phase: clock.map_or(phase, |clock| clock.span.to.phase) as f32,
            rate: (self.speed_of(&player) * length) as f32,
            duration,
            time_left: (1.0 - progress.played) * duration,
            ..status
        }
    }
}

impl Compiled {
    /// Gives the first step something true to read: what the nodes do while every parameter has its default.
    pub(crate) fn prime_watches(&self, state: &mut [u32], work: &mut Workspace) {
        self.rehearse(state, work, false, |_| ());
        for &(Watch::Node { address, .. } | Watch::Curve { address, .. }) in &self.watches {
            state[address] = work.spare[address];
        }
    }

    /// Calls `report` with what each of `nodes` is doing on one character.
    pub fn statuses(
        &self,
        state: &[u32],
        nodes: impl IntoIterator<Item = NodeId>,
        work: &mut Workspace,
        mut report: impl FnMut(NodeId, NodeStatus),
    ) {
        self.rehearse(state, work, true, |step| nodes.into_iter().for_each(|node| report(node, step.status(node))));
    }
}
