//! Children that restart whenever they are entered, and so can take turns in a few frames of state.

use super::fade::FadePlace;
use super::probe::ProbeId;
use super::walk::{Site, Step, Visit};
use super::{EventKind, EventRecord};
use crate::model::Ease;
use crate::node::Node;

/// The cross-fade and the frames of a state machine or a random node. A *channel* is a frame's number.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Turns {
    pub fade: FadePlace,
    /// Where the first frame is within the owner's words.
    pub frames: usize,
    /// The size of each.
    pub frame_words: usize,
}

/// What a fade's key stands for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Occupant {
    pub child: usize,
    pub channel: usize,
}

impl Occupant {
    #[inline(always)]
    pub(crate) fn of(key: u32) -> Self {
        Self { child: (key >> 8) as usize, channel: (key & 0xff) as usize }
    }

    pub(crate) fn key(self) -> u32 {
        (self.child << 8 | self.channel) as u32
    }
}

impl Turns {
    /// The child that was entered last.
    #[inline(always)]
    pub(crate) fn current(&self, state: &mut [u32], base: usize) -> Option<Occupant> {
        self.fade.target(state, base).map(Occupant::of)
    }

    #[inline(always)]
    pub(crate) fn frame(&self, base: usize, occupant: Occupant) -> usize {
        base + self.frames + occupant.channel * self.frame_words
    }

    /// The newest frame in which a child plays.
    pub(crate) fn frame_of(&self, state: &mut [u32], base: usize, child: usize) -> Option<usize> {
        let fade = self.fade.open(state, base);
        let mut occupants = fade.entries().iter().map(|entry| Occupant::of(entry.key));
        occupants.rfind(|occupant| occupant.child == child).map(|occupant| self.frame(base, occupant))
    }

    /// Starts a child from its beginning in a free channel, and fades to it. Returns its frame.
    ///
    /// With no channel free, a child that is in two gives up one, or else this child restarts in the one that it has.
    /// Both keep every child's weight. Only among more children than channels is the lightest dropped.
    pub(crate) fn enter(&self, state: &mut [u32], base: usize, child: usize, seconds: f32, curve: Ease) -> usize {
        let mut fade = self.fade.open(state, base);
        fade.freeze();
        let mut reused = None;
        if fade.is_full() {
            let entries = fade.entries();
            let same = |a: u32, b: u32| a != b && Occupant::of(a).child == Occupant::of(b).child;
            let twins =
                entries.iter().flat_map(|a| entries.iter().map(move |b| (a, b))).filter(|(a, b)| same(a.key, b.key));
            let own = entries.iter().map(|entry| Occupant::of(entry.key)).find(|occupant| occupant.child == child);
            match (twins.min_by_key(|(light, _)| light.weight.to_bits()).map(|(a, b)| (a.key, b.key)), own) {
                (Some((light, other)), _) => fade.merge(light, other),
                (None, Some(occupant)) => reused = Some(occupant),
                (None, None) => fade.drop_lightest(None),
            }
        }
        let is_free = |channel: &usize| fade.entries().iter().all(|entry| Occupant::of(entry.key).channel != *channel);
        let occupant =
            reused.unwrap_or_else(|| Occupant { child, channel: (0..self.fade.capacity).find(is_free).unwrap_or(0) });
        fade.start(occupant.key(), seconds, curve);
        let frame = self.frame(base, occupant);
        state[frame..][..self.frame_words].fill(0);
        frame
    }

    /// Advances the fade and visits the children in it. `adjust` sees each visit first; the current child's clips
    /// report to `probe`.
    #[inline(always)]
    pub(crate) fn visit(
        &self,
        step: &mut Step,
        (node, site): (&Node, Site),
        visit: &Visit,
        probe: ProbeId,
        adjust: impl Fn(&[u32], Visit) -> Visit,
    ) {
        let Some(occupant) = self.fade.settled(step.state, site.base).map(Occupant::of) else {
            return self.visit_fading(step, (node, site), visit, probe, adjust);
        };
        let visit = Visit { frame: self.frame(site.base, occupant) as u32, probe, ..*visit };
        step.visit(node.children[occupant.child], &adjust(step.state, visit));
    }

    #[inline(never)]
    fn visit_fading(
        &self,
        step: &mut Step,
        (node, site): (&Node, Site),
        visit: &Visit,
        probe: ProbeId,
        adjust: impl Fn(&[u32], Visit) -> Visit,
    ) {
        step.advance_fade(self.fade, site.base, site.snap);
        let (current, mut index) = (self.fade.open(step.state, site.base).target(), 0);
        while let Some((key, weight)) = self.fade.open(step.state, site.base).input(index) {
            let (occupant, probe) = (Occupant::of(key), if Some(key) == current { probe } else { ProbeId::NONE });
            step.play_part(visit, weight, |step, visit| {
                let visit = Visit { frame: self.frame(site.base, occupant) as u32, probe, ..visit };
                step.visit(node.children[occupant.child], &adjust(step.state, visit));
            });
            index += 1;
        }
    }
}

impl Step<'_> {
    /// Whether a node in this frame is in the current state of every node above it, rather than one that fades away.
    pub(crate) fn is_current(&mut self, node: &Node, frame: usize) -> bool {
        self.current_frame(node) == Some(frame)
    }

    fn current_frame(&mut self, node: &Node) -> Option<usize> {
        let Some((owner, child)) = node.home else { return Some(0) };
        let owner = self.graph.node(owner);
        let (turns, base) = (owner.kind.turns()?, self.current_frame(owner)? + owner.address as usize);
        turns
            .current(self.state, base)
            .filter(|occupant| occupant.child == child)
            .map(|occupant| turns.frame(base, occupant))
    }

    /// Tells the host that every state at or below a node is left, innermost first, unless it has heard so already.
    pub(crate) fn leave_states(&mut self, node: &Node, frame: usize, weight: f32) {
        if self.is_current(node, frame) {
            self.report_left(node, frame, weight);
        }
    }

    fn report_left(&mut self, node: &Node, frame: usize, weight: f32) {
        let (graph, base) = (self.graph, frame + node.address as usize);
        let Some(turns) = node.kind.turns() else {
            return node.children.iter().for_each(|&child| self.report_left(graph.node(child), frame, weight));
        };
        if let Some(occupant) = turns.current(self.state, base) {
            self.report_left(graph.node(node.children[occupant.child]), turns.frame(base, occupant), weight);
        }
        if let Some(name) = node.kind.state_name(self.state, base) {
            self.emit(EventRecord::new(EventKind::Exited, name, Some(node.id), weight));
        }
    }
}
