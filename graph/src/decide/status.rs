//! What expressions and the host read of nodes, once a step's probes have reported.

use super::Workspace;
use super::clock::Player;
use super::probe::{Main, Purpose};
use super::walk::Step;
use crate::node::NodeId;
use crate::words::view;
use crate::{Compiled, NameId};
use throng_core::bake::Phase;
use throng_simd::MinMax;

/// The seconds that an expression is told are left of a clip which stands still before its end.
const NEVER: f32 = 1e9;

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

/// What a node is doing. `throng::NodeStatus` describes the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct NodeStatus {
    pub active: bool,
    pub weight: f32,
    pub state: Option<NameId>,
    pub clip: Option<NameId>,
    pub asset_clip: Option<usize>,
    pub time: f32,
    pub phase: f32,
    pub group_phase: f32,
    pub rate: f32,
    pub duration: f32,
    pub time_left: f32,
}

impl Step<'_> {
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
            asset_clip: clip.source,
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
