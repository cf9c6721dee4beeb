//! What is left once every node is lowered: the last controls, the rest of the state, and linking the program.

use super::lower::Lowerer;
use super::needs::Needs;
use super::tree::Tree;
use crate::decide::events::{MAX_OPEN, Open};
use crate::decide::fold::Fold;
use crate::decide::playable::{Mark, MarkKind};
use crate::decide::root_motion;
use crate::decide::state::{Layout, List};
use crate::node::shared::Shared;
use crate::node::{Kind, NodeId};
use crate::words::words;
use crate::{Compiled, Variable};
use throng_core::Result;

fn by_name(variables: &[Variable]) -> Vec<u32> {
    let mut order: Vec<u32> = (0..variables.len() as u32).collect();
    order.sort_by_key(|&index| &variables[index as usize].name);
    order
}

impl Lowerer<'_> {
    /// The graph's own controls come after everything, shared nodes included.
    fn finish_controls(&mut self, output: NodeId) -> Result<()> {
        let mut kind = std::mem::take(&mut self.tree.drafts[output.index()].node.kind);
        let emitted = if let Kind::Controlled(controlled) = &mut kind { controlled.emit_last(self) } else { Ok(()) };
        self.tree.drafts[output.index()].node.kind = kind;
        emitted
    }

    /// Lays out the parts of the state that follow the root frame.
    fn finish_layout(&mut self, needs: Needs) -> Result<Layout> {
        let is_ranged = |mark: &&Mark| mark.kind == MarkKind::End;
        let most_ranged =
            self.library.iter().map(|clip| clip.marks.iter().filter(is_ranged).count()).max().unwrap_or(0);
        // Twice, since what a step opens is listed before what it has left is closed.
        let open = (2 * needs.visits * (most_ranged + self.notifying.min(1))).min(MAX_OPEN);
        let mut layout = std::mem::take(&mut self.tree.layout);
        layout.open_events = List { address: self.allocate(open * words::<Open>()), count: open };
        if self.library.iter().any(|clip| clip.root.is_some()) {
            layout.root_motion = Some(self.allocate(words::<root_motion::Stored>()));
        }
        self.check_size(needs)?;
        (layout.tape, layout.words) = (self.allocate(1 + needs.tape), self.next_word);
        Ok(layout)
    }

    pub(super) fn assemble(mut self, output: Fold, shared: Vec<Shared>, needs: Needs) -> Result<Compiled> {
        self.finish_controls(output.node)?;
        let layout = self.finish_layout(needs)?;
        let Tree {
            drafts,
            code,
            variables,
            assignments,
            emitters,
            watches,
            joint_reads,
            attachments,
            groups,
            names,
            sets,
            warnings,
            shipped,
            max_events,
            ..
        } = self.tree;
        self.builder.read_back(joint_reads.iter().flat_map(|read| read.joints()));
        attachments.emit(&mut self.builder);
        layout.levels.iter().for_each(|levels| levels.emit(&mut self.builder));
        let nodes: Vec<_> = drafts.into_iter().map(|draft| draft.node).collect();
        let slots: Vec<NodeId> =
            nodes.iter().filter(|node| node.is_used && node.slot().is_some()).map(|node| node.id).collect();
        let lists = [
            assignments.len(),
            emitters.len(),
            watches.len(),
            shared.len(),
            layout.triggers.len(),
            layout.strengths.len(),
            layout.open_events.count,
        ];
        Ok(Compiled {
            has_services: self.has_deadlines
                || layout.sets.or(layout.inertia).is_some()
                || lists.iter().any(|&length| length > 0),
            has_deadlines: self.has_deadlines,
            has_clip_events: self.notifying > 0 || self.library.iter().any(|clip| !clip.marks.is_empty()),
            // Slots keep time even while nothing visits them.
            max_visits: needs.visits
                + slots.iter().filter_map(|id| nodes[id.index()].slot()).map(|slot| slot.channels()).sum::<usize>(),
            program: self.builder.finish()?,
            asset: self.asset.without_packed_keys(),
            library: self.library,
            template: Vec::new(),
            outline: Default::default(),
            variables_by_name: by_name(&variables),
            max_events,
            nodes,
            output,
            code,
            variables,
            assignments,
            emitters,
            watches,
            joint_reads,
            attachments,
            slots,
            shared,
            groups,
            names,
            sets,
            warnings,
            shipped,
            layout,
        })
    }
}
