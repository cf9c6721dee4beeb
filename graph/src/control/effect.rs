//! What a control does with its strength.

use super::switch::Switch;
use super::turret::Drive;
use super::{Link, Resolved};
use crate::decide::pen::within_far;
use crate::decide::walk::settle;
use crate::model::{Control, ControlKind};
use crate::prelude::*;
use throng_core::control::{Edits, JointEdit};
use throng_core::program::{Builder, Instruction, Register};

/// Solvers come with their instructions, once those are emitted.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Effect {
    /// Runs groups of solvers, each group with operands of its own.
    Solve(Vec<(Resolved, Vec<u16>)>),
    Turret(Box<Drive>, Vec<u16>),
    /// Multiplies the strengths of a recipe's controls.
    Chain(Vec<Link>),
    /// Has several in turn.
    All(Vec<Self>),
    /// Fades to the one that has this index.
    Pick(Operand, Vec<(Switch, Self)>),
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

impl Effect {
    /// That of the control which is at this `index` of its chain.
    pub(super) fn resolve<'m>(cx: &mut Resolver<'m>, control: &'m Control, index: usize) -> Result<Self> {
        if control.for_each.is_empty() {
            return match control.pick {
                Some(_) => cx.fail("pick", "`pick` needs `for_each`, the joints that it picks among"),
                None => Self::resolve_once(cx, control, index),
            };
        }
        if matches!(control.kind, ControlKind::Turret(_) | ControlKind::Recipe(_)) {
            return cx
                .fail("for_each", "a turret or a recipe has names and events of its own; list one for each joint");
        }
        let effects = cx.for_each(&control.for_each, |cx| Self::resolve_once(cx, control, index))?;
        let Some(pick) = cx.optional("pick", &control.pick, Type::Int)? else { return Ok(Self::All(effects)) };
        let choices = effects.into_iter().map(|effect| Ok((Switch::resolve(cx, control)?, effect)));
        Ok(Self::Pick(pick, choices.collect::<Result<_>>()?))
    }

    fn resolve_once<'m>(cx: &mut Resolver<'m>, control: &'m Control, index: usize) -> Result<Self> {
        let effect = control.kind.resolve(cx, control.name.as_deref(), index)?;
        let Some(scale) = cx.optional("joint_scale", &control.joint_scale, Type::Float)? else { return Ok(effect) };
        let joints = control.kind.controlled(cx)?;
        if joints.is_empty() {
            return cx.fail("joint_scale", "the control has no joint of its own to scale");
        }
        let scaled = |joint| JointEdit::new(cx.asset.skeleton(), joint, Edits { scales: true, ..Edits::default() });
        let solvers = joints.into_iter().map(|joint| scaled(joint).into()).collect();
        Ok(Self::All(vec![effect, Resolved { solvers, inputs: vec![(1, scale)] }.into()]))
    }

    pub(super) fn emit(&mut self, builder: &mut Builder, pose: Register) -> Result<()> {
        let mut push = |control: &Resolved, instructions: &mut Vec<u16>| {
            let push = |control| builder.push(Instruction::Control { pose, other: None, control });
            control.solvers.iter().cloned().map(push).collect::<Result<_>>().map(|pushed| *instructions = pushed)
        };
        match self {
            Self::Solve(parts) => parts.iter_mut().try_for_each(|(part, instructions)| push(part, instructions)),
            Self::Turret(drive, instructions) => push(&drive.joints, instructions),
            Self::Chain(links) => links.iter_mut().try_for_each(|link| link.emit(builder, pose)),
            Self::All(effects) => effects.iter_mut().try_for_each(|effect| effect.emit(builder, pose)),
            Self::Pick(_, choices) => choices.iter_mut().try_for_each(|(_, effect)| effect.emit(builder, pose)),
        }
    }

    pub(super) fn needs(&self) -> Needs {
        let (none, add) = (Needs::default(), |needs, part: &Resolved| {
            part.solvers.iter().fold(needs, |needs: Needs, solver| needs + Needs::entry(solver.operands()))
        });
        match self {
            Self::Solve(parts) => parts.iter().map(|(part, _)| part).fold(none, add),
            Self::Turret(drive, _) => add(none, &drive.joints),
            Self::Chain(links) => links.iter().fold(none, |needs, link| needs + link.needs()),
            Self::All(effects) => effects.iter().fold(none, |needs, effect| needs + effect.needs()),
            Self::Pick(_, choices) => choices.iter().fold(none, |needs, (_, effect)| needs + effect.needs()),
        }
    }

    pub(super) fn describe(&self, out: &mut Description, label: &str) {
        match self {
            Self::Solve(_) => {}
            Self::Turret(drive, _) => drive.describe(out, label),
            Self::Chain(links) => links.iter().for_each(|link| link.describe(out)),
            Self::All(effects) => effects.iter().for_each(|effect| effect.describe(out, label)),
            Self::Pick(_, choices) => {
                for (index, (switch, _)) in choices.iter().enumerate() {
                    switch.describe(out, &format!("pick {label} {index}"));
                }
            }
        }
    }

    /// A turret turns, and fades go on, also while there is no strength or no pose.
    #[inline(never)]
    pub(super) fn act(&self, step: &mut Step, site: Site, strength: f32, posed: bool) {
        match self {
            Self::Solve(parts) => parts.iter().for_each(|part| write(step, site, part, strength, posed)),
            Self::Turret(drive, instructions) => {
                let rotations = drive.step(step, site);
                for (&instruction, [x, y, z, w]) in instructions.iter().zip(rotations) {
                    if strength > 0.0 && posed {
                        step.write(instruction, &[strength, x, y, z, w], 0);
                    }
                }
            }
            Self::Chain(links) => links.iter().for_each(|link| link.step_within(step, site, strength, posed)),
            Self::All(effects) => effects.iter().for_each(|effect| effect.act(step, site, strength, posed)),
            Self::Pick(pick, choices) => {
                let picked = step.scalar(*pick, site);
                for (index, (switch, effect)) in choices.iter().enumerate() {
                    let share = switch.follow(step, site, picked == index as f32);
                    effect.act(step, site, settle(strength * share), posed);
                }
            }
        }
    }
}

/// Puts solvers on the tape with their operands.
#[inline(always)]
pub(super) fn write(
    step: &mut Step,
    site: Site,
    (control, instructions): &(Resolved, Vec<u16>),
    strength: f32,
    posed: bool,
) {
    let Some((&first, others)) = instructions.split_first().filter(|_| strength > 0.0 && posed) else {
        return;
    };
    let operands = step.pen + 1;
    step.write(first, &[strength], 0);
    for &(words, input) in &control.inputs {
        let [x, y, z, w] = step.vector(input, site);
        step.write_operands([within_far(x), within_far(y), within_far(z), within_far(w)], words);
    }
    let operands = operands..step.pen;
    for &instruction in others {
        step.write(instruction, &[], 0);
        step.state.copy_within(operands.clone(), step.pen);
        step.pen += operands.len();
    }
}
