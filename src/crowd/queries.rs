//! Asking what a character is doing.

use super::{CharacterId, Crowd};
use crate::{Name, Node, Result, Value};
use throng_graph::decide;

/// One advance's travel, in the actor's space as that advance began.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RootMotion {
    /// Metres. It includes every whole loop that the advance crossed.
    pub translation: [f32; 3],
    /// The turn that follows, as x, y, z, w.
    pub rotation: [f32; 4],
}

/// No motion.
impl Default for RootMotion {
    fn default() -> Self {
        Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0] }
    }
}

/// What a node is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct NodeStatus {
    /// Whether it is being advanced.
    pub active: bool,
    /// Its weight in the final pose, where no mask applies.
    pub weight: f32,
    /// The current state of a state machine.
    pub state: Option<Name>,
    /// The heaviest clip beneath it, or a slot's newest action, as the graph names it. The fields below are about that
    /// clip, or else 0.
    pub clip: Option<Name>,
    /// The index among the asset's clips of the one that the character's animation sets give for that name.
    pub asset_clip: Option<usize>,
    /// Seconds from the clip's start.
    pub time: f32,
    /// That as a fraction of the clip.
    pub phase: f32,
    /// The phase of its sync group, which offsets and markers set apart from its own.
    pub group_phase: f32,
    /// The seconds of the clip that play in a second, with every rate and any sync counted.
    pub rate: f32,
    /// The seconds that one lap takes at that rate, or 0 if the clip stands still.
    pub duration: f32,
    /// The seconds until the lap ends at that rate.
    pub time_left: f32,
}

/// One of the nodes that [`Crowd::inspect`] lists.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActiveNode {
    /// Which it is.
    pub node: Node,
    /// What it is doing.
    pub status: NodeStatus,
    /// Its inputs by key, such as `layers[0].weight`. The graph's output also has those of the graph's own controls,
    /// as in `graph.controls[0].weight`.
    pub inputs: Vec<(String, Value)>,
}

impl Crowd {
    /// The root motion that a character's last advance extracted.
    #[inline]
    pub fn root_motion(&self, id: CharacterId) -> Result<RootMotion> {
        let (compiled, state) = (&self.graph.compiled, &self.states[self.words(id)?]);
        let motion = match &self.pacing {
            Some(pacing) => {
                debug_assert!(pacing.motions.holds(id.index(), compiled.root_motion(state)));
                pacing.entries[id.index()].pace.share_of(|| pacing.motions.get(id.index()))
            }
            None => compiled.root_motion(state),
        };
        let motion = compiled.model_place().map_or(motion, |place| motion.seen_from_outside(place));
        Ok(RootMotion { translation: motion.translation.to_array(), rotation: motion.rotation.to_array() })
    }

    /// What one of a character's nodes is doing, with the parameters as they are now.
    ///
    /// It costs about as much as advancing that character, and changes nothing.
    pub fn status(&mut self, id: CharacterId, node: Node) -> Result<NodeStatus> {
        let (words, node, mut found) = (self.words(id)?, self.graph.id.accept(node.0, node.1)?, None);
        self.graph
            .compiled
            .statuses(&self.states[words], [node], &mut self.workspace, |_, status| found = Some(status));
        Ok(found.map(|status| self.publish(status)).unwrap_or_default())
    }

    /// What each of a character's active nodes is doing, and what its inputs are, for debugging.
    pub fn inspect(&self, id: CharacterId) -> Result<Vec<ActiveNode>> {
        let (compiled, state, mut active) = (&self.graph.compiled, &self.states[self.words(id)?], Vec::new());
        let mut workspace = decide::Workspace::new(compiled);
        compiled.statuses(state, compiled.handles(), &mut workspace, |node, status| {
            active.extend(status.active.then_some((node, status)));
        });
        let inputs = compiled.input_values(state, active.iter().map(|&(node, _)| node), &mut workspace);
        let describe = |((node, status), inputs): (_, Vec<_>)| ActiveNode {
            node: Node(self.graph.id, node),
            status: self.publish(status),
            inputs: inputs.into_iter().map(|(key, kind, floats)| (key, Value::decode(kind, floats))).collect(),
        };
        Ok(active.into_iter().zip(inputs).map(describe).collect())
    }

    fn publish(&self, status: decide::NodeStatus) -> NodeStatus {
        let decide::NodeStatus {
            active, weight, asset_clip, time, phase, group_phase, rate, duration, time_left, ..
        } = status;
        let [state, clip] = [status.state, status.clip].map(|name| name.map(|name| Name(self.graph.id, name)));
        NodeStatus { active, weight, state, clip, asset_clip, time, phase, group_phase, rate, duration, time_left }
    }
}
