//! Wraps a node that has a `rate` or snaps when hidden, so that other nodes pay nothing for those.

use crate::model;
use crate::prelude::*;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Modifier {
    rate: Option<Operand>,
    /// Whether the character is visible, if that matters.
    visible: Option<Operand>,
}

/// The fastest that clips play, as a multiple of their own speed.
pub(crate) const MAX_RATE: f32 = 1e6;

impl Modifier {
    pub(crate) fn resolve<'m>(cx: &mut Resolver<'m>, node: &'m model::Node) -> Result<Self> {
        let visible = node.snap_when_hidden.then(|| cx.is_visible("snap_when_hidden"));
        Ok(Self { rate: cx.optional("rate", &node.rate, Type::Float)?, visible: visible.transpose()? })
    }
}

impl Behavior for Modifier {
    const NAME: &str = "modifier";

    fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context) -> Result<Needs> {
        cx.node(cx.children(id)[0], context)
    }

    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let snap = visit.snap || self.visible.is_some_and(|visible| !step.flag(visible, Site::GLOBAL));
        let rate = self.rate.map_or(1.0, |rate| step.scalar(rate, Site { snap, ..node.site(visit) }));
        step.visit(node.children[0], &Visit { rate: (visit.rate * rate).clamp(-MAX_RATE, MAX_RATE), snap, ..*visit });
    }
}
