//! What a step does around the walk and the tick, in a graph that needs it.

use super::walk::{Site, Step};
use super::{EventKind, EventRecord};
use crate::compiled::Assignment;
use crate::expr::math::finite_word;
use crate::node::slot::SlotNode;
use crate::words::{stretch, view};

impl Step<'_> {
    #[inline(always)]
    pub(super) fn before_walk(&mut self) {
        let graph = self.graph;
        for &Assignment { address, words, value: ref operand } in if self.frozen { &[][..] } else { &graph.assignments }
        {
            if words == 1 {
                *view(self.state, address) = finite_word(self.raw_scalar(operand, Site::GLOBAL));
            } else {
                let value = self.vector(*operand, Site::GLOBAL).map(f32::to_bits);
                stretch(self.state, address, words).copy_from_slice(&value[..words]);
            }
        }
        if !graph.emitters.is_empty() {
            self.run_emitters();
        }
        if !graph.layout.turrets.is_empty() {
            self.note_moving_turrets();
        }
        if let Some(address) = graph.layout.sets {
            self.fade_sets(address);
        }
        self.work.busy_slots.clear();
        self.work.played.clear();
        self.work.weighed.clear();
        for &id in &graph.slots {
            if let Some(slot) = graph.node(id).slot() {
                slot.update(self);
            }
        }
    }

    #[inline(always)]
    pub(super) fn after_walk(&mut self) {
        if !self.work.requests.is_empty() {
            // So that events of one moment keep the order of the walk.
            if !self.graph.layout.turrets.is_empty() {
                self.report_turrets(false);
            }
            self.run_shared();
        }
        if !self.graph.layout.turrets.is_empty() {
            self.report_turrets(true);
        }
        if let Some(address) = self.graph.layout.inertia {
            self.advance_inertia(address);
        }
        self.for_busy_slots(|slot, step| slot.keep_time(step));
    }

    /// The events from `first_event` on are this step's.
    #[inline(always)]
    pub(super) fn after_tick(&mut self, first_event: usize) {
        let graph = self.graph;
        if !graph.layout.strengths.is_empty() {
            self.zero_unreached_strengths();
        }
        if graph.layout.open_events.count > 0 {
            self.close_stale_events(first_event);
        }
        self.for_busy_slots(|slot, step| slot.report_ends(step, true));
        if !self.work.probes.is_empty() {
            self.report_to_probes();
        }
        if !self.work.requests.is_empty() {
            self.finish_shared();
        }
        self.update_watches();
        graph.layout.triggers.iter().for_each(|&trigger| *view(self.state, trigger) = 0_u32);
    }

    #[inline(always)]
    fn for_busy_slots(&mut self, act: impl Fn(&SlotNode, &mut Self)) {
        let (graph, mut index) = (self.graph, 0);
        while let Some(slot) = self.work.busy_slots.get(index).and_then(|&id| graph.node(id).slot()) {
            act(slot, self);
            index += 1;
        }
    }

    /// Keeps one of the layout's `strengths` from being zeroed after this step.
    #[inline(always)]
    pub(crate) fn keep_strength(&mut self, address: usize) {
        if !self.work.strengths.contains(&address) {
            self.work.strengths.push(address);
        }
    }

    #[inline(never)]
    fn zero_unreached_strengths(&mut self) {
        let unreached = self.graph.layout.strengths.iter().filter(|address| !self.work.strengths.contains(address));
        unreached.for_each(|&address| self.state[address] = 0);
        self.work.strengths.clear();
    }

    #[inline(never)]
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
