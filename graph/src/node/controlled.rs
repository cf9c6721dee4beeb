//! Wraps a node that has controls. The graph's output is always wrapped, for the controls that come last.

use super::prelude::*;
use crate::control::ControlStage;
use crate::decide::fold::Fold;
use crate::model::Control;
use throng_core::program::{Builder, Instruction, Register};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Controlled {
    source: Fold,
    stages: Vec<ControlStage>,
    is_last: bool,
    inertialize: Option<u16>,
}

impl Controlled {
    /// The current node's only child is the source.
    pub(crate) fn resolve<'m>(cx: &mut Resolver<'m>, controls: &'m [Control], is_last: bool) -> Result<Self> {
        let stages = cx.each("controls", controls, ControlStage::resolve)?;
        Ok(Self { source: Fold::default(), stages, is_last, inertialize: None })
    }

    fn emit(&mut self, builder: &mut Builder, pose: Register) -> Result<()> {
        self.stages.iter_mut().try_for_each(|stage| stage.emit(builder, pose))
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
        Ok(self.stages.iter().fold(needs, |needs, stage| needs + stage.needs()))
    }

    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        step.fold(&self.source, visit, &[]);
        if let Some(instruction) = self.inertialize {
            step.write_inertialize(instruction);
        }
        let site = node.site(visit);
        for stage in &self.stages {
            stage.step(step, site, visit.posed());
        }
    }

    fn describe(&self, out: &mut Description) {
        self.stages.iter().for_each(|stage| stage.describe(out));
    }
}
