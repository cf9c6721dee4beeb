//! Probes: how a node, an expression or the host learns what the clips beneath a node did.
//!
//! A probe is made during the walk and handed down. After the tick it knows the heaviest clip beneath it, leaving
//! out overlaid layers and states that are fading away.

use super::Workspace;
use super::clock::Player;
use super::span::Mode;
use super::walk::{Step, Visit};
use crate::node::{Node, NodeId};
use crate::{Compiled, NameId};
use throng_core::bake::Phase;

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
    /// Expressions or the host read the node's weight and time.
    Watch,
    /// The node itself waits for its clip.
    Listen,
    /// It passes the clip of a shared node on to the node's users.
    Relay,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    node: NodeId,
    purpose: Purpose,
    base: usize,
    weight: f32,
    parent: ProbeId,
    /// The heaviest player so far, and its weight.
    main: Option<(usize, f32)>,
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
        let margin = if self.loops && self.speed > 0.0 { 2.0 * f32::EPSILON } else { 0.0 };
        Self { played: (self.played - margin).max(0.0), ..self }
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

impl Step<'_> {
    pub(crate) fn probe(&mut self, node: &Node, visit: &Visit, purpose: Purpose) -> ProbeId {
        let (base, weight, parent) = (node.site(visit).base, visit.weight, visit.probe);
        self.work.probes.push(Probe { node: node.id, purpose, base, weight, parent, main: None });
        ProbeId(self.work.probes.len() as u16 - 1)
    }

    #[cold]
    pub(super) fn watch(&mut self, node: &Node, visit: &Visit) -> ProbeId {
        self.probe(node, visit, Purpose::Watch)
    }

    fn offer(&mut self, probe: ProbeId, player: usize, weight: f32) {
        if let Some(probe) = self.work.probes.get_mut(usize::from(probe.0))
            && probe.main.is_none_or(|(_, heaviest)| weight > heaviest)
        {
            probe.main = Some((player, weight));
        }
    }

    pub(super) fn report_to_probes(&mut self) {
        if !self.work.probes.is_empty() {
            for index in 0..self.work.players.len() {
                self.offer(self.work.players[index].probe, index, self.work.players[index].weight);
            }
        }
        // A probe is made after the one that it reports to.
        for index in (0..self.work.probes.len()).rev() {
            let Probe { node, purpose, base, parent, main, .. } = self.work.probes[index];
            if let Some((player, weight)) = main {
                self.offer(parent, player, weight);
                for request in 0..if purpose == Purpose::Relay { self.work.requests.len() } else { 0 } {
                    let request = self.work.requests[request];
                    self.offer(
                        if request.node == node { request.visit.probe } else { ProbeId::NONE },
                        player,
                        request.visit.weight,
                    );
                }
            }
            if purpose == Purpose::Listen {
                let progress = main.map(|(player, _)| self.progress(player).understated());
                self.graph.node(node).kind.hear(self, base, progress);
            }
        }
        self.work.requests.clear();
        for watch in &self.graph.watches {
            let (address, value) = match *watch {
                Watch::Node { node, reading, address } => (address, self.read(node, reading)),
                Watch::Curve { curve, address } => (address, self.curve(curve)),
            };
            self.state[address] = value.to_bits();
        }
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
        let speed = self.speed_of(&self.work.players[player]);
        let loops = span.mode != Mode::Once;
        // A loop that sets out backward from its start wraps at once, with no lap behind it.
        let (played, wraps) = match (loops && span.first && span.from.phase == 0.0, span.wraps()) {
            (_, wraps) if speed >= 0.0 => (span.to.phase, wraps),
            (true, 0) => (0.0, 0),
            (sets_out, wraps) => (1.0 - span.to.phase, wraps - u64::from(sets_out)),
        };
        Progress { played: played as f32, wraps: wraps as f32, speed: speed.abs() as f32, loops }
    }

    fn watchers(&self, node: NodeId) -> impl Iterator<Item = &Probe> {
        self.work.probes.iter().filter(move |probe| probe.node == node && probe.purpose == Purpose::Watch)
    }

    fn read(&mut self, node: NodeId, reading: Reading) -> f32 {
        let weight = |node| self.watchers(node).fold(0.0, |sum, probe| sum + probe.weight);
        match reading {
            Reading::Weight => weight(node),
            Reading::Child(_) if weight(node) == 0.0 => 0.0,
            Reading::Child(index) => (weight(self.graph.node(node).children[index]) / weight(node)).min(1.0),
            Reading::Phase => self.status(node).phase,
            Reading::Time => self.status(node).time,
            Reading::TimeLeft => {
                let NodeStatus { clip, phase, duration, time_left, .. } = self.status(node);
                if clip.is_some() && duration == 0.0 && phase < 1.0 { NEVER } else { time_left }
            }
        }
    }

    fn curve(&self, curve: usize) -> f32 {
        let part = |(index, player): (usize, &Player)| {
            let (track, span) = (self.graph.library[player.clip as usize].curves[curve].as_ref()?, self.span_of(index));
            Some(track.sample(Phase::new(span.phase_at(span.to))) * player.weight)
        };
        self.work.players.iter().enumerate().filter_map(part).fold(0.0, |sum, part| sum + part)
    }

    /// What a watched node did in this step.
    pub(crate) fn status(&mut self, node: NodeId) -> NodeStatus {
        let weight = self.watchers(node).fold(0.0, |sum, probe| sum + probe.weight);
        let (newest, inner) = (self.watchers(node).last().copied(), self.graph.innermost(node));
        let mut status = NodeStatus { active: newest.is_some(), weight, ..NodeStatus::default() };
        let listener =
            self.work.probes.iter().rfind(|probe| probe.node == inner.id && probe.purpose == Purpose::Listen);
        status.state = listener.and_then(|probe| inner.kind.state_name(self.state, probe.base));
        let main = match inner.slot() {
            Some(slot) => slot.main_player(self),
            None => newest.and_then(|probe| probe.main).map(|(player, _)| player),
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
