//! What a graph may say, but to no effect. These are warnings, since the graph still runs.

use super::resolve::Resolver;
use crate::model::Sweep;
use crate::node::{Kind, NodeId};
use throng_core::Error;
use throng_core::asset::ClipEvent;

/// Of each kind. Wording a warning and finding its line take time that grows with the file.
const MAX_DOUBTS: usize = 100;

impl Resolver<'_> {
    pub(super) fn doubts(&self) -> Vec<String> {
        self.unplayed_names()
            .chain(self.unreachable_exits())
            .chain(self.empty_swings())
            .map(|doubt| doubt.to_string())
            .collect()
    }

    /// A misspelt name in a set would otherwise only show as the clip of the set beneath.
    fn unplayed_names(&self) -> impl Iterator<Item = Error> {
        let played = &self.played_names;
        let keys = self.graph.sets.iter().flat_map(|(set, own)| own.clips.keys().map(move |name| (set, name)));
        keys.filter(|(_, name)| !played.contains(name.as_str())).take(MAX_DOUBTS).map(|(set, name)| {
            let doubt = Error::unknown("node that plays", name, played.iter().copied());
            self.place.key("sets").key(set).key("clips").key(name).locate(doubt)
        })
    }

    /// A sweep's event that one clip has as a point would otherwise only show as a weapon that never hits.
    fn empty_swings(&self) -> impl Iterator<Item = Error> {
        let of_sweep = |(name, sweep): (&String, &Sweep)| {
            let is_point = |event: &ClipEvent| event.end.is_none() && event.name == sweep.event;
            let clip = &self.asset.clips().iter().find(|clip| clip.events.iter().any(is_point))?.name;
            let doubt = format!("in clip `{clip}`, `{}` has no `end`, so nothing is swept there", sweep.event);
            Some(self.place.key("sweeps").key(name).key("event").locate(Error::invalid(doubt)))
        };
        self.graph.sweeps.iter().filter_map(of_sweep).take(MAX_DOUBTS)
    }

    /// A state plays more than one lap only if a clip that it waits for loops.
    fn unreachable_exits(&self) -> Vec<Error> {
        let (mut doubts, mut known) = (Vec::new(), vec![None; self.tree.drafts.len()]);
        for draft in &self.tree.drafts {
            let Kind::StateMachine(machine) = &draft.node.kind else { continue };
            let loops: Vec<bool> = draft.node.children.iter().map(|&state| self.may_loop(state, &mut known)).collect();
            for index in machine.exits_beyond_reach(&loops) {
                if doubts.len() == MAX_DOUBTS {
                    return doubts;
                }
                let doubt =
                    Error::invalid("this `exit` is never reached: it is over 1, and no state that it leaves loops");
                doubts.push(draft.place.key("transitions").index(index).key("exit").locate(doubt));
            }
        }
        doubts
    }

    /// Whether any clip loops that a state made of this node could wait for.
    fn may_loop(&self, id: NodeId, known: &mut [Option<bool>]) -> bool {
        if let Some(loops) = known[id.index()] {
            return loops;
        }
        let node = &self.tree.drafts[id.index()].node;
        let loops = match &node.kind {
            Kind::Clip(clip) => clip.loops(self.asset),
            Kind::Layers(_) => self.may_loop(node.children[0], known),
            _ => node.children.iter().any(|&child| self.may_loop(child, known)),
        };
        *known[id.index()].insert(loops)
    }
}
