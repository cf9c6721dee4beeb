//! What a turret with a name tells expressions and the host: its readings, and when it starts and stops.

use crate::NameId;
use crate::control::ControlReading;
use crate::decide::{EventKind, EventRecord};
use crate::prelude::*;

const READINGS: usize = ControlReading::OF_TURRETS.len();

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reports {
    /// Of each of [`ControlReading::OF_TURRETS`].
    addresses: [usize; READINGS],
    /// Stopped, and started.
    events: [NameId; 2],
}

impl Reports {
    pub(super) fn new(cx: &mut Resolver, name: &str) -> Self {
        let name = cx.full_name(name);
        let addresses = ControlReading::OF_TURRETS.map(|reading| cx.claim_reading(reading, &name));
        let events = ["stopped", "started"].map(|event| cx.intern(&format!("{name}/{event}")));
        let reports = Self { addresses, events };
        // Like a strength, it is zeroed by a step that does not reach the turret.
        cx.tree.layout.strengths.push(reports.moving());
        cx.tree.layout.turrets.push(reports);
        reports
    }

    fn moving(&self) -> usize {
        let [.., moving] = self.addresses;
        moving
    }

    /// Whether the last step both reached it and found it moving.
    pub(super) fn is_moving(&self, step: &Step) -> bool {
        step.state[self.moving()] != 0
    }

    pub(super) fn write(&self, step: &mut Step, values: [f32; READINGS]) {
        for (address, value) in self.addresses.into_iter().zip(values) {
            step.state[address] = value.to_bits();
        }
        step.keep_strength(self.moving());
    }
}

impl Step<'_> {
    #[inline(never)]
    pub(crate) fn note_moving_turrets(&mut self) {
        self.work.were_moving.clear();
        self.work.were_moving.extend(self.graph.layout.turrets.iter().map(|own| self.state[own.moving()] != 0));
    }

    /// Fires the events of the turrets that have started or stopped since [`Step::note_moving_turrets`]. Once the walk
    /// is over, one that it has not reached has stopped.
    #[inline(never)]
    pub(crate) fn report_turrets(&mut self, is_walk_over: bool) {
        let graph = self.graph;
        for (index, reports) in graph.layout.turrets.iter().enumerate() {
            let is_reached = self.work.strengths.contains(&reports.moving());
            let is_moving = is_reached && self.state[reports.moving()] != 0;
            if is_moving != self.work.were_moving[index] && (is_reached || is_walk_over) && !self.frozen {
                self.work.were_moving[index] = is_moving;
                let [yaw, pitch, roll, ..] = reports.addresses.map(|address| f32::from_bits(self.state[address]));
                let event = EventRecord::new(EventKind::Emitted, reports.events[usize::from(is_moving)], None, 1.0);
                self.emit(EventRecord { values: [yaw, pitch, roll, 0.0], ..event });
            }
        }
    }
}
