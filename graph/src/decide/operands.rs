//! The values of nodes' inputs.

use super::walk::{NEGLIGIBLE, Site, Step, settle};
use crate::expr::math::finite_word;
use crate::expr::{Env, Operand};

impl Step<'_> {
    #[inline(always)]
    fn env(&mut self, Site { base, snap }: Site) -> Env<'_> {
        let (dt, time, step, seed) = (self.dt, self.time, self.count, self.header().seed);
        let advance = if dt > 0.0 && self.elapsed == 0.0 { self.work.cut_advance.unwrap_or(dt) } else { 0.0 };
        Env { state: self.state, base, dt, advance, time, step, seed, snap, registers: &mut self.work.registers }
    }

    /// The value of a bool, int or float. It is finite.
    #[inline(always)]
    pub(crate) fn scalar(&mut self, operand: Operand, site: Site) -> f32 {
        finite_word(self.raw_scalar(&operand, site))
    }

    /// The same for a caller that turns any bits into a sound value by itself.
    #[inline(always)]
    pub(crate) fn raw_scalar(&mut self, operand: &Operand, site: Site) -> f32 {
        match operand.word(self.state).or_else(|| operand.as_constant()) {
            Some(value) => value,
            None => self.work_out(operand, site),
        }
    }

    #[inline(never)]
    fn work_out(&mut self, operand: &Operand, site: Site) -> f32 {
        self.graph.code.shortcut(operand, self.state).unwrap_or_else(|| self.run_code(operand, site))
    }

    #[inline(never)]
    fn run_code(&mut self, operand: &Operand, site: Site) -> f32 {
        let graph = self.graph;
        graph.code.scalar(*operand, &mut self.env(site))
    }

    #[inline(always)]
    pub(crate) fn flag(&mut self, operand: Operand, site: Site) -> bool {
        // Without its sign, so that either zero is false.
        self.raw_scalar(&operand, site).to_bits() << 1 != 0
    }

    /// The value of an input that is a weight: in `0..=1`, and exactly 0 or 1 if it is negligibly near.
    #[inline(always)]
    pub(crate) fn weight(&mut self, operand: Operand, site: Site) -> f32 {
        settle(self.raw_scalar(&operand, site))
    }

    /// The same, unless it is 0.
    #[inline(always)]
    pub(crate) fn some_weight(&mut self, operand: &Operand, site: Site) -> Option<f32> {
        match self.raw_scalar(operand, site) {
            weight if weight > 1.0 - NEGLIGIBLE => Some(1.0),
            weight => (weight >= NEGLIGIBLE).then_some(weight),
        }
    }

    /// The components of a value of any type, padded with zeros.
    #[inline(always)]
    pub(crate) fn vector(&mut self, operand: Operand, site: Site) -> [f32; 4] {
        match self.graph.code.plain_vector(operand, self.state) {
            Some(value) => value,
            None => self.work_out_vector(operand, site),
        }
    }

    #[inline(never)]
    fn work_out_vector(&mut self, operand: Operand, site: Site) -> [f32; 4] {
        let graph = self.graph;
        graph.code.vector(operand, &mut self.env(site))
    }
}
