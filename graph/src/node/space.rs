//! What blend spaces share: a clock for their clips, and where it starts.

use crate::compile::tree::Clocking;
use crate::decide::clock::ClockPlace;
use crate::decide::direct::{DirectClip, Run};
use crate::decide::span::Mode;
use crate::decide::walk::{FAINT, NEGLIGIBLE, scale};
use crate::prelude::*;
use throng_core::program::tape::Term;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct BlendSpace {
    start: Option<Operand>,
    clock: ClockPlace,
    nearest: Option<Operand>,
    /// The children's clips, if it can play them all in their place and no others follow their clock.
    direct: Vec<DirectClip>,
    /// How they all end.
    mode: Mode,
}

impl BlendSpace {
    pub(super) fn resolve<'m>(
        cx: &mut Resolver<'m>,
        start: &'m Option<Input>,
        nearest: &'m Option<Input>,
    ) -> Result<Self> {
        cx.draft().clocking = Clocking::Together;
        let (start, nearest) =
            (cx.optional("start_phase", start, Type::Float)?, cx.optional("nearest", nearest, Type::Bool)?);
        Ok(Self { start, clock: ClockPlace::default(), nearest, direct: Vec::new(), mode: Mode::Loop })
    }

    /// Lowers the children, of which `most` can have weight at once.
    pub(super) fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context, most: usize) -> Result<Needs> {
        if self.start.is_some() {
            self.clock = context.clock.ok_or_else(|| Error::invalid("`start_phase` needs the clips to be in sync"))?;
        }
        let needs = Needs::of_any(&cx.all_children(id, context)?, most);
        let follower = |child: NodeId| match &cx.tree.drafts[child.index()].node {
            Node { kind: Kind::Clip(clip), watched: false, .. } if cx.inherits_clock(child) => clip.follower(),
            _ => None,
        };
        if let Some(clock) = context.clock.filter(|_| cx.owns_clock(id)) {
            self.clock = clock;
            let clips: Vec<_> = cx.children(id).into_iter().map(follower).collect::<Option<_>>().unwrap_or_default();
            if let Some(&(_, mode)) = clips.first().filter(|first| clips.iter().all(|clip| clip.1 == first.1)) {
                (self.direct, self.mode) = (clips.into_iter().map(|clip| clip.0).collect(), mode);
            }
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
        if self.nearest.is_some_and(|nearest| step.flag(nearest, node.site(visit))) {
            let heaviest = heaviest(&weights);
            weights = std::array::from_fn(|index| (weights[index].0, f32::from(index == heaviest)));
        }
        if self.direct.is_empty() || visit.hold >= 0.0 || !self.play_directly(step, visit, weights) {
            self.visit_children(step, node, visit, weights);
        }
    }

    #[inline(always)]
    fn play_directly<const N: usize>(&self, step: &mut Step, visit: &Visit, weights: [(usize, f32); N]) -> bool {
        let clips: [_; N] = std::array::from_fn(|index| (&self.direct[weights[index].0], weights[index].1));
        let (mut leader, mut seconds) = (clips[0], clips[0].0.seconds * f64::from(clips[0].1));
        for &(clip, weight) in &clips[1..] {
            seconds += clip.seconds * f64::from(weight);
            leader = std::hint::select_unpredictable(weight > leader.1, (clip, weight), leader);
        }
        let (address, speed) = ((visit.frame + self.clock.address) as usize, f64::from(visit.rate) / seconds);
        let (marks, weight) = (&leader.0.marks[..], scale(visit.weight, leader.1));
        let run = Run { address, speed, mode: self.mode, marks, probe: visit.probe, weight };
        let Some(phase) = step.run_directly(run) else { return false };
        for (&DirectClip { clip, .. }, weight) in clips {
            if visit.share * weight >= FAINT {
                step.write_term(Term { clip, phase: phase.0, weight: visit.share * weight });
            }
        }
        true
    }

    #[inline(never)]
    fn visit_children<const N: usize>(&self, step: &mut Step, node: &Node, visit: &Visit, weights: [(usize, f32); N]) {
        if let Some(start) = self.start
            && !step.clock_state(self.clock, visit).is_started()
        {
            let phase = step.scalar(start, node.site(visit));
            step.clock_state(self.clock, visit).start(phase.into());
        }
        for (child, weight) in weights {
            if weight >= NEGLIGIBLE {
                step.visit_blended(node.children[child], visit, weight);
            }
        }
    }
}

/// The place of the first of the heaviest.
fn heaviest(weights: &[(usize, f32)]) -> usize {
    (0..weights.len()).rev().max_by_key(|&index| weights[index].1.to_bits()).unwrap_or(0)
}
