//! Wraps a node that has controls. The graph's output is always wrapped, for the controls that come last.

use crate::control::Link;
use crate::decide::fold::Fold;
use crate::decide::pen::Stencil;
use crate::model::{Control, PhysicsStage};
use crate::prelude::*;
use throng_core::program::{Instruction, Register};

#[derive(Clone, Debug, PartialEq)]
struct Emitted {
    control: Link,
    /// Its weight and its entry, if it is no more than those.
    plain: Option<(Operand, Stencil)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Controlled {
    source: Fold,
    /// Those that come after physics are last.
    links: Vec<Emitted>,
    before_physics: usize,
    is_last: bool,
    inertialize: Option<u16>,
}

impl Controlled {
    /// The current node's only child is the source.
    pub(crate) fn resolve<'m>(cx: &mut Resolver<'m>, controls: &'m [Control], is_last: bool) -> Result<Self> {
        let resolve = |cx: &mut Resolver<'m>, index, control: &'m Control| {
            if control.stage == PhysicsStage::AfterPhysics && !is_last {
                return cx.fail("stage", "only the graph's own `controls` can come after physics, not a node's");
            }
            Ok((control.stage, Link::resolve(cx, index, control)?))
        };
        let mut links = cx.each("controls", controls, resolve)?;
        cx.note_controls(controls);
        links.sort_by_key(|&(when, _)| when);
        let before_physics = links.partition_point(|&(when, _)| when == PhysicsStage::BeforePhysics);
        let links = links.into_iter().map(|(_, control)| Emitted { control, plain: None }).collect();
        Ok(Self { source: Fold::default(), links, before_physics, is_last, inertialize: None })
    }

    fn emit(&mut self, cx: &mut Lowerer, pose: Register) -> Result<()> {
        for (index, link) in self.links.iter_mut().enumerate() {
            if index == self.before_physics {
                cx.builder.wait_for_physics();
            }
            link.control.emit(&mut cx.builder, pose)?;
            link.plain = link.control.stencil(&cx.tree.code);
        }
        Ok(())
    }

    /// Every step starts here, with a visit that is a constant.
    #[inline(always)]
    pub(crate) fn step_inline(&self, step: &mut Step, site: Site, visit: &Visit) {
        step.fold(&self.source, visit, &[]);
        if let Some(instruction) = self.inertialize {
            step.write_inertialize(instruction);
        }
        for Emitted { control, plain } in &self.links {
            match plain {
                Some((weight, stencil)) if visit.posed() => {
                    if let Some(strength) = step.some_weight(weight, site) {
                        stencil.write(step, strength);
                    }
                }
                _ => control.step(step, site, visit.posed()),
            }
        }
    }

    /// Ends the program.
    pub(crate) fn emit_last(&mut self, cx: &mut Lowerer) -> Result<()> {
        let inertializes = cx.tree.layout.inertia.is_some();
        self.inertialize = inertializes.then(|| cx.push(Instruction::Inertialize { pose: Register(0) })).transpose()?;
        cx.push(Instruction::Transpose)?;
        self.emit(cx, Register(0))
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
            self.emit(cx, context.register)?;
        } else if cx.tree.layout.inertia.is_some() {
            needs = needs + Needs::entry(Instruction::Inertialize { pose: Register(0) }.operands());
        }
        Ok(self.links.iter().fold(needs, |needs, link| needs + link.control.needs()))
    }

    #[inline(never)]
    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        self.step_inline(step, node.site(visit), visit);
    }

    fn describe(&self, out: &mut Description) {
        self.links.iter().for_each(|link| link.control.describe(out));
    }
}
