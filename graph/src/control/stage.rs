//! One control of a chain: what all kinds share, which is how strongly and when it acts.

use super::Resolved;
use super::turret::Drive;
use crate::decide::fade::ease;
use crate::decide::walk::{INSTANT, settle};
use crate::model::{Control, Ease};
use crate::node::DEFAULT_BLEND;
use crate::node::prelude::*;
use crate::persist::record;
use throng_core::program::{Builder, Instruction, Register};
use throng_simd::Lanes;

/// Inputs are clamped to this many metres, so that their squares stay finite.
const FAR: f32 = 1e8;

/// How a control that has `active` fades in and out.
#[derive(Clone, Debug, PartialEq)]
struct Switch {
    active: Operand,
    /// Seconds out, and in.
    blends: [Operand; 2],
    ease: Ease,
    /// The offset of its [`Level`].
    level: usize,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Level {
    stamp: u32,
    /// From 0 for off to 1 for on, before easing.
    progress: f32,
}

impl Switch {
    fn strength(&self, step: &mut Step, site: Site) -> f32 {
        let (on, was_active) = (step.flag(self.active, site), step.was_active(site.base + self.level));
        let (seconds, dt) = (step.scalar(self.blends[usize::from(on)], site), step.dt as f32);
        let (progress, goal) = (&mut view::<Level>(step.state, site.base + self.level).progress, f32::from(on));
        let arrives = !was_active || site.snap || (goal - *progress).abs() * seconds <= dt + INSTANT;
        *progress = if arrives { goal } else { *progress + (dt / seconds).flip_by(goal - *progress) };
        ease(self.ease as u32, *progress)
    }
}

/// What a control does with its strength. Solvers come with their instructions, once those are emitted.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Effect {
    /// Runs groups of solvers, each group with operands of its own.
    Solve(Vec<(Resolved, Vec<u16>)>),
    Turret(Box<Drive>, Vec<u16>),
    /// Multiplies the strengths of a recipe's controls.
    Chain(Vec<ControlStage>),
}

impl From<Vec<Resolved>> for Effect {
    fn from(parts: Vec<Resolved>) -> Self {
        let has_solvers = |part: &Resolved| !part.solvers.is_empty();
        Self::Solve(parts.into_iter().filter(has_solvers).map(|part| (part, Vec::new())).collect())
    }
}

impl From<Resolved> for Effect {
    fn from(control: Resolved) -> Self {
        vec![control].into()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ControlStage {
    /// Its name, or else its place in the list.
    label: String,
    effect: Effect,
    weight: Operand,
    switch: Option<Switch>,
    /// While this holds, it does nothing.
    skips: Option<Operand>,
    /// The address that expressions and the host read its strength from, if it has a name.
    strength: Option<usize>,
}

impl ControlStage {
    /// Resolves the control that is at this place in its list.
    pub(crate) fn resolve<'m>(cx: &mut Resolver<'m>, index: usize, control: &'m Control) -> Result<Self> {
        let switch = cx.optional("active", &control.active, Type::Bool)?.map(|active| {
            let blends = [
                cx.number("blend_out", &control.blend_out, DEFAULT_BLEND)?,
                cx.number("blend_in", &control.blend_in, DEFAULT_BLEND)?,
            ];
            Ok(Switch { active, blends, ease: control.ease, level: cx.reserve(words::<Level>()) })
        });
        if switch.is_none() && (control.blend_in.is_some() || control.blend_out.is_some()) {
            return cx.fail("active", "`blend_in` and `blend_out` need `active`, the flag that they follow");
        }
        let far = control.off_at_lod.map(|level| format!("lod >= {level}"));
        let skips = far
            .into_iter()
            .chain(control.skip_when_hidden.then(|| "not visible".into()))
            .reduce(|a, b| format!("{a} or {b}"));
        Ok(Self {
            label: cx.full_name(&control.name.clone().unwrap_or_else(|| index.to_string())),
            effect: control.kind.resolve(cx, control.name.as_deref(), index)?,
            weight: cx.number("weight", &control.weight, 1.0)?,
            switch: switch.transpose()?,
            skips: skips.map(|text| cx.global_input("off_at_lod", &text.into(), Type::Bool)).transpose()?,
            strength: control.name.as_ref().map(|name| cx.name_control(name)).transpose()?,
        })
    }

    /// Emits its instructions, which change the pose in a register.
    pub(crate) fn emit(&mut self, builder: &mut Builder, pose: Register) -> Result<()> {
        let mut push = |control: &Resolved, instructions: &mut Vec<u16>| {
            let push = |control| builder.push(Instruction::Control { pose, other: None, control });
            control.solvers.iter().cloned().map(push).collect::<Result<_>>().map(|pushed| *instructions = pushed)
        };
        match &mut self.effect {
            Effect::Solve(parts) => parts.iter_mut().try_for_each(|(part, instructions)| push(part, instructions)),
            Effect::Turret(drive, instructions) => push(&drive.joints, instructions),
            Effect::Chain(stages) => stages.iter_mut().try_for_each(|stage| stage.emit(builder, pose)),
        }
    }

    pub(crate) fn needs(&self) -> Needs {
        let add = |needs, part: &Resolved| {
            part.solvers.iter().fold(needs, |needs: Needs, solver| needs + Needs::entry(solver.operands()))
        };
        match &self.effect {
            Effect::Solve(parts) => parts.iter().map(|(part, _)| part).fold(Needs::default(), add),
            Effect::Turret(drive, _) => add(Needs::default(), &drive.joints),
            Effect::Chain(stages) => stages.iter().fold(Needs::default(), |needs, stage| needs + stage.needs()),
        }
    }

    pub(crate) fn describe(&self, out: &mut Description) {
        if let Some(switch) = &self.switch {
            let level = record!(Level { stamp: Shape::Count, progress: Shape::Float(0.0, 1.0) });
            out.own(&format!("active {}", self.label), switch.level, level);
        }
        match &self.effect {
            Effect::Solve(_) => {}
            Effect::Turret(drive, _) => drive.describe(out, &self.label),
            Effect::Chain(stages) => stages.iter().for_each(|stage| stage.describe(out)),
        }
    }

    /// Works out its strength and, if it has any and is `posed`, puts it on the tape.
    #[inline(always)]
    pub(crate) fn step(&self, step: &mut Step, site: Site, posed: bool) {
        let mut strength = step.weight(self.weight, site);
        if self.switch.is_some() || self.skips.is_some() || self.strength.is_some() {
            strength = self.limit(step, site, strength);
        }
        match &self.effect {
            Effect::Solve(parts) if parts.len() == 1 => write(step, site, &parts[0], strength, posed),
            _ => self.act(step, site, strength, posed),
        }
    }

    /// A turret turns, and a recipe's controls fade, also while there is no strength or no pose.
    #[inline(never)]
    fn act(&self, step: &mut Step, site: Site, strength: f32, posed: bool) {
        match &self.effect {
            Effect::Solve(parts) => parts.iter().for_each(|part| write(step, site, part, strength, posed)),
            Effect::Turret(drive, instructions) => {
                let rotations = drive.step(step, site);
                for (&instruction, [x, y, z, w]) in instructions.iter().zip(rotations) {
                    if strength > 0.0 && posed {
                        step.write(instruction, &[strength, x, y, z, w], 0);
                    }
                }
            }
            Effect::Chain(stages) => {
                for stage in stages {
                    let weight = strength * step.weight(stage.weight, site);
                    let strength = stage.limit(step, site, weight);
                    stage.act(step, site, strength, posed);
                }
            }
        }
    }

    #[inline(never)]
    fn limit(&self, step: &mut Step, site: Site, weight: f32) -> f32 {
        let strength = settle(weight * self.switch.as_ref().map_or(1.0, |switch| switch.strength(step, site)));
        let strength = if self.skips.is_some_and(|skips| step.flag(skips, Site::GLOBAL)) { 0.0 } else { strength };
        if let Some(address) = self.strength {
            step.state[address] = strength.to_bits();
            if !step.work.strengths.contains(&address) {
                step.work.strengths.push(address);
            }
        }
        strength
    }
}

/// Puts solvers on the tape with their operands.
#[inline(always)]
fn write(step: &mut Step, site: Site, (control, instructions): &(Resolved, Vec<u16>), strength: f32, posed: bool) {
    let Some((&first, others)) = instructions.split_first().filter(|_| strength > 0.0 && posed) else {
        return;
    };
    let operands = step.pen + 1;
    step.write(first, &[strength], 0);
    for &(words, input) in &control.inputs {
        let [x, y, z, w] = step.vector(input, site);
        let near = |value: f32| value.at_most(FAR).at_least(-FAR);
        step.write_operands([near(x), near(y), near(z), near(w)], words);
    }
    let operands = operands..step.pen;
    for &instruction in others {
        step.write(instruction, &[], 0);
        step.state.copy_within(operands.clone(), step.pen);
        step.pen += operands.len();
    }
}
