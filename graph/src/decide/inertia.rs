//! Asking for a jump of the pose to be hidden by inertialization.

use super::walk::{INSTANT, Step};
use crate::words::view;
use bytemuck::{Pod, Zeroable};
use throng_simd::MinMax;

/// The seconds of the longest decay. Only another inertial switch ends one early, and slopes grow with its length.
const LONGEST: f32 = 10.0;

/// The last request for inertialization.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Inertia {
    /// Counts the requests, wrapping.
    pub jumps: u32,
    pub elapsed: f32,
    pub duration: f32,
}

impl Step<'_> {
    /// The seconds that a transition cross-fades for: none if it is `inertial`, and its jump is to be hidden instead.
    pub(crate) fn cross_fade(&mut self, seconds: f32, inertial: bool) -> f32 {
        let Some(address) = self.graph.layout.inertia.filter(|_| inertial && seconds > 0.0) else { return seconds };
        let (inertia, seconds) = (view::<Inertia>(self.state, address), seconds.smaller(LONGEST));
        // Of the requests in one step, the longest holds.
        let duration = if inertia.elapsed == 0.0 { inertia.duration.larger(seconds) } else { seconds };
        *inertia = Inertia { jumps: inertia.jumps.wrapping_add(1), elapsed: 0.0, duration };
        0.0
    }

    /// Writes the instruction that inertializes. Its operands wait for the shared nodes, which may yet ask for it.
    pub(crate) fn write_inertialize(&mut self, instruction: u16) {
        self.inertia_operands = self.pen + 1;
        self.write(instruction, &[0.0; 4], 0);
    }

    #[inline(never)]
    pub(super) fn advance_inertia(&mut self, address: usize) {
        let inertia = view::<Inertia>(self.state, address);
        inertia.elapsed = (inertia.elapsed + self.dt as f32).smaller(inertia.duration);
        let progress =
            if inertia.elapsed + INSTANT < inertia.duration { inertia.elapsed / inertia.duration } else { 1.0 };
        let microseconds = (self.time * 1e6) as u64 as u32;
        let [jump, progress, duration] =
            [f32::from(inertia.jumps as u16), progress, inertia.duration].map(f32::to_bits);
        *view(self.state, self.inertia_operands) = [jump, progress, duration, microseconds];
    }
}
