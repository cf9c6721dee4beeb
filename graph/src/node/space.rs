//! What blend spaces share: a clock for their clips, and where it starts.

use super::prelude::*;
use crate::compile::tree::Clocking;
use crate::decide::clock::ClockPlace;
use crate::decide::quiet::Quiet;
use crate::decide::walk::settle;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Space {
    start: Option<Operand>,
    clock: ClockPlace,
    nearest: Option<Operand>,
    /// The children's clips, if all are quiet loops and no others follow their clock.
    quiet: Vec<Quiet>,
}

impl Space {
    pub(super) fn resolve<'m>(
        cx: &mut Resolver<'m>,
        start: &'m Option<Input>,
        nearest: &'m Option<Input>,
    ) -> Result<Self> {
        cx.draft().clocking = Clocking::Together;
        let (start, nearest) =
            (cx.optional("start", start, Type::Float)?, cx.optional("nearest", nearest, Type::Bool)?);
        Ok(Self { start, clock: ClockPlace::default(), nearest, quiet: Vec::new() })
    }

    /// Lowers the children, of which `most` can have weight at once.
    pub(super) fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context, most: usize) -> Result<Needs> {
        if self.start.is_some() {
            self.clock = context.clock.ok_or_else(|| Error::invalid("`start` needs the clips to be in sync"))?;
        }
        let needs = Needs::of_any(&cx.all_children(id, context)?, most);
        let quiet = |child: NodeId| match &cx.tree.drafts[child.index()].node {
            Node { kind: Kind::Clip(clip), watched: false, .. } if cx.inherits_clock(child) => clip.quiet(),
            _ => None,
        };
        if let Some(clock) = context.clock.filter(|_| cx.owns_clock(id)) {
            self.clock = clock;
            self.quiet = cx.children(id).into_iter().map(quiet).collect::<Option<_>>().unwrap_or_default();
        }
        Ok(needs)
    }

    /// Visits children by index and weight. The weights sum to 1.
    #[inline(always)]
    pub(super) fn visit<const N: usize>(
        &self,
        step: &mut Step,
        node: &Node,
        visit: &Visit,
        mut weights: [(usize, f32); N],
    ) {
        let site = node.site(visit);
        if let Some(start) = self.start
            && !step.clock_state(self.clock, visit).is_started()
        {
            let phase = step.scalar(start, site);
            step.clock_state(self.clock, visit).start(phase.into());
        }
        if self.nearest.is_some_and(|nearest| step.flag(nearest, site)) {
            let heaviest = (0..N).rev().max_by_key(|&index| weights[index].1.to_bits()).unwrap_or(0);
            weights = std::array::from_fn(|index| (weights[index].0, f32::from(index == heaviest)));
        }
        if !self.quiet.is_empty() && !step.tracing {
            let loops = std::array::from_fn::<_, N, _>(|index| (self.quiet[weights[index].0], weights[index].1));
            if step.play_quietly((visit.frame + self.clock.address) as usize, visit, loops) {
                return;
            }
        }
        for (child, weight) in weights {
            if settle(weight) > 0.0 {
                step.visit_blended(node.children[child], visit, weight);
            }
        }
    }
}
