//! Wraps a node that has controls. The graph's output is always wrapped, for the controls that come last.

use super::prelude::*;
use crate::control::Resolved;
use crate::decide::fold::Fold;
use crate::model::Control;
use throng_core::program::{Builder, Instruction, Register};
use throng_simd::Lanes;

/// Targets are clamped to this many metres, so that their squares stay finite.
const FAR: f32 = 1e8;

#[derive(Clone, Debug, PartialEq)]
struct Stage {
    control: Resolved,
    weight: Operand,
    instruction: u16,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Controlled {
    source: Fold,
    stages: Vec<Stage>,
    is_last: bool,
    inertialize: Option<u16>,
}

impl Controlled {
    /// The current node's only child is the source.
    pub(crate) fn resolve<'m>(cx: &mut Resolver<'m>, controls: &'m [Control], is_last: bool) -> Result<Self> {
        let stages = cx.each("controls", controls, |cx, _, control| {
            Ok(Stage {
                control: control.kind.resolve(cx)?,
                weight: cx.number("weight", &control.weight, 1.0)?,
                instruction: 0,
            })
        })?;
        Ok(Self { source: Fold::default(), stages, is_last, inertialize: None })
    }

    fn emit(&mut self, builder: &mut Builder, pose: Register) -> Result<()> {
        for stage in &mut self.stages {
            stage.instruction =
                builder.push(Instruction::Control { pose, other: None, control: stage.control.solver.clone() })?;
        }
        Ok(())
    }

    /// Ends the program.
    pub(crate) fn emit_last(&mut self, builder: &mut Builder, inertializes: bool) -> Result<()> {
        self.inertialize =
            inertializes.then(|| builder.push(Instruction::Inertialize { pose: Register(0) })).transpose()?;
        builder.push(Instruction::Transpose)?;
        self.emit(builder, Register(0))
    }
}

impl Behavior for Controlled {
    const NAME: &str = "controls";
    const ENDS_FOLD: bool = true;

    fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context) -> Result<Needs> {
        if context.treatment.additive {
            return Err(Error::invalid("controls need a pose, but an additive layer holds only differences"));
        }
        let (source, mut needs) = cx.fold(cx.children(id)[0], context)?;
        self.source = source;
        if !self.is_last {
            self.emit(&mut cx.builder, context.register)?;
        } else if cx.tree.layout.inertia.is_some() {
            needs = needs + Needs::entry(Instruction::Inertialize { pose: Register(0) }.operands());
        }
        Ok(self.stages.iter().fold(needs, |needs, stage| needs + Needs::entry(stage.control.solver.operands())))
    }

    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        step.fold(&self.source, visit, &[]);
        if let Some(instruction) = self.inertialize {
            step.write_inertialize(instruction);
        }
        let site = node.site(visit);
        for stage in &self.stages {
            let weight = step.weight(stage.weight, site);
            if weight == 0.0 || !visit.posed() {
                continue;
            }
            step.write(stage.instruction, &[weight], 0);
            for &(words, input) in &stage.control.inputs {
                let [x, y, z, w] = step.vector(input, site);
                let near = |value: f32| value.at_most(FAR).at_least(-FAR);
                step.write_operands([near(x), near(y), near(z), near(w)], words);
            }
        }
    }
}
