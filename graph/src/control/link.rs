//! One control of a chain: what all kinds share, which is how strongly and when it acts.

use super::effect::{Effect, write};
use super::switch::Switch;
use crate::decide::pen::Stencil;
use crate::decide::walk::settle;
use crate::expr::Code;
use crate::model::Control;
use crate::prelude::*;
use throng_core::program::{Builder, Register};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Link {
    /// Its name, or else its place in the list.
    label: String,
    effect: Effect,
    weight: Operand,
    /// The flag `active`, and the fade that follows it.
    switch: Option<(Operand, Switch)>,
    /// While this holds, it does nothing.
    skips: Option<Operand>,
    /// The address that expressions and the host read its strength from, if it has a name.
    strength: Option<usize>,
}

impl Link {
    /// Resolves the control that is at this place in its list.
    pub(crate) fn resolve<'m>(cx: &mut Resolver<'m>, index: usize, control: &'m Control) -> Result<Self> {
        let active = cx.optional("active", &control.active, Type::Bool)?;
        let switch = active.map(|active| Ok((active, Switch::resolve(cx, control)?)));
        if active.is_none() && control.pick.is_none() && (control.blend_in.is_some() || control.blend_out.is_some()) {
            return cx.fail("active", "`blend_in` and `blend_out` need `active`, the flag that they follow");
        }
        Ok(Self {
            label: cx.full_name(&control.name.clone().unwrap_or_else(|| index.to_string())),
            effect: Effect::resolve(cx, control, index)?,
            weight: cx.number("weight", &control.weight, 1.0)?,
            switch: switch.transpose()?,
            skips: cx.is_skipped(control)?,
            strength: control.name.as_ref().map(|name| cx.name_control(name)).transpose()?,
        })
    }

    /// Emits its instructions, which change the pose in a register.
    pub(crate) fn emit(&mut self, builder: &mut Builder, pose: Register) -> Result<()> {
        self.effect.emit(builder, pose)
    }

    /// Its weight and its entry, if it has one solver and does no more than copy operands. It must have been emitted.
    pub(crate) fn stencil(&self, code: &Code) -> Option<(Operand, Stencil)> {
        let is_plain = self.switch.is_none() && self.skips.is_none() && self.strength.is_none();
        let Effect::Solve(parts) = &self.effect else { return None };
        let [(control, instructions)] = &parts[..] else { return None };
        let [instruction] = instructions[..] else { return None };
        Stencil::new(code, instruction, &control.inputs).filter(|_| is_plain).map(|stencil| (self.weight, stencil))
    }

    pub(crate) fn needs(&self) -> Needs {
        self.effect.needs()
    }

    pub(crate) fn describe(&self, out: &mut Description) {
        if let Some((_, switch)) = &self.switch {
            switch.describe(out, &format!("active {}", self.label));
        }
        self.effect.describe(out, &self.label);
    }

    /// Works out its strength and, if it has any and is `posed`, puts it on the tape.
    #[inline(never)]
    pub(crate) fn step(&self, step: &mut Step, site: Site, posed: bool) {
        let mut strength = step.weight(self.weight, site);
        if self.switch.is_some() || self.skips.is_some() || self.strength.is_some() {
            strength = self.limit(step, site, strength);
        }
        match &self.effect {
            Effect::Solve(parts) if parts.len() == 1 => write(step, site, &parts[0], strength, posed),
            _ => self.effect.act(step, site, strength, posed),
        }
    }

    /// As `step`, within a recipe that has some `share` of strength.
    pub(super) fn step_within(&self, step: &mut Step, site: Site, share: f32, posed: bool) {
        let weight = share * step.weight(self.weight, site);
        let strength = self.limit(step, site, weight);
        self.effect.act(step, site, strength, posed);
    }

    #[inline(never)]
    fn limit(&self, step: &mut Step, site: Site, weight: f32) -> f32 {
        let fade = self.switch.as_ref().map_or(1.0, |(active, switch)| {
            let on = step.flag(*active, site);
            switch.follow(step, site, on)
        });
        let strength = settle(weight * fade);
        let strength = if self.skips.is_some_and(|skips| step.flag(skips, Site::GLOBAL)) { 0.0 } else { strength };
        if let Some(address) = self.strength {
            step.state[address] = strength.to_bits();
            step.keep_strength(address);
        }
        strength
    }
}
