//! Asking what a character is doing, and debugging it.

use super::ThrongCharacter;
use super::access::{CrowdMut, Inner, ThrongCrowd, reading};
use crate::graph::Tables;
use crate::graph::handle::{ThrongName, ThrongNode};
use crate::lent::Lent;
use crate::pointers::{fill, put, required};
use crate::status::ThrongStatus;
use crate::text::Text;
use crate::value::ThrongValue;
use std::mem::MaybeUninit;
use throng::{DebugLine, LineKind, NodeStatus};

/// What a node is doing.
#[repr(C)]
pub struct ThrongNodeStatus {
    /// Whether it is being advanced.
    pub active: bool,
    /// Its weight in the final pose, where no mask applies.
    pub weight: f32,
    /// The current state of a state machine, or null.
    pub state: ThrongName,
    /// The heaviest clip beneath it, or a slot's newest action, as the graph names it, or null. The fields below are
    /// about that clip.
    pub clip: ThrongName,
    /// The index among the asset's clips of the one that the character's animation sets give for that name, or -1.
    pub asset_clip: i32,
    /// Seconds from the clip's start.
    pub time: f32,
    /// That as a fraction of the clip.
    pub phase: f32,
    /// The phase of its sync group.
    pub group_phase: f32,
    /// The seconds of the clip that play in a second, with every rate and any sync counted.
    pub rate: f32,
    /// The seconds that one lap takes at that rate, or 0 if the clip stands still.
    pub duration: f32,
    /// The seconds until the lap ends at that rate.
    pub time_left: f32,
}

impl ThrongNodeStatus {
    fn of(tables: &Tables, status: NodeStatus) -> Self {
        let NodeStatus { active, weight, time, phase, group_phase, rate, duration, time_left, .. } = status;
        let (state, clip) = (ThrongName::of(tables, status.state), ThrongName::of(tables, status.clip));
        let asset_clip = status.asset_clip.map_or(-1, |clip| clip as i32);
        Self { active, weight, state, clip, asset_clip, time, phase, group_phase, rate, duration, time_left }
    }
}

/// One of a node's inputs.
#[repr(C)]
pub struct ThrongInput {
    /// Such as `layers[0].weight`.
    pub key: Text,
    pub value: ThrongValue,
}

/// One of the nodes that throng_crowd_inspect lists.
#[repr(C)]
pub struct ThrongActiveNode {
    pub node: ThrongNode,
    pub status: ThrongNodeStatus,
    pub inputs: *const ThrongInput,
    pub input_count: usize,
}

/// What a debug line stands for.
/// cbindgen:rename-all=ScreamingSnakeCase
#[repr(u32)]
#[expect(clippy::enum_variant_names, reason = "C has one scope for all constants")]
pub enum ThrongLineKind {
    /// From a joint to the point that it reaches for or aims at.
    ThrongLineTarget,
    /// From the middle of a limb toward its pole.
    ThrongLinePole,
    /// The axis that aims.
    ThrongLineForward,
    /// The axis that is kept upright.
    ThrongLineUp,
    /// An edge of the region that a joint is limited to.
    ThrongLineLimit,
    /// A ray to the ground.
    ThrongLineRay,
    /// An axis of a socket, across its sphere if it has one.
    ThrongLineSocket,
}

/// A line that shows what a control is doing, in model space.
#[repr(C)]
pub struct ThrongDebugLine {
    pub kind: ThrongLineKind,
    pub from: [f32; 3],
    pub to: [f32; 3],
    /// The red, green and blue that it is usually drawn in.
    pub color: [u8; 3],
}

impl From<DebugLine> for ThrongDebugLine {
    fn from(line: DebugLine) -> Self {
        let kind = match line.kind {
            LineKind::Target => ThrongLineKind::ThrongLineTarget,
            LineKind::Pole => ThrongLineKind::ThrongLinePole,
            LineKind::Forward => ThrongLineKind::ThrongLineForward,
            LineKind::Up => ThrongLineKind::ThrongLineUp,
            LineKind::Limit => ThrongLineKind::ThrongLineLimit,
            LineKind::Ray => ThrongLineKind::ThrongLineRay,
            LineKind::Socket => ThrongLineKind::ThrongLineSocket,
            other => unreachable!("{other:?} has no form in C"),
        };
        Self { kind, from: line.from, to: line.to, color: line.kind.color() }
    }
}

/// What one instruction adds to evaluating a crowd. Its text may change in any release.
#[repr(C)]
pub struct ThrongInstructionCost {
    /// Its number in throng_graph_disassemble.
    pub index: usize,
    /// Such as `blend` or `two_bone_ik`.
    pub name: Text,
    /// Its registers, mask or joints.
    pub arguments: Text,
    /// How often it runs, over all characters.
    pub runs: usize,
    /// For all of those. It is zero where it is lost in the noise.
    pub seconds: f64,
}

/// Where the time of evaluating a crowd goes.
#[repr(C)]
pub struct ThrongProfile {
    /// With no instruction at all: forming batches, transposing them, and working out the crowd's outputs.
    pub base_seconds: f64,
    /// Those that any character runs, lent until the crowd is inspected, profiled again or destroyed.
    pub instructions: *const ThrongInstructionCost,
    pub instruction_count: usize,
}

/// What one of a character's nodes is doing. It costs about as much as advancing that character.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_status(
    crowd: CrowdMut,
    character: ThrongCharacter,
    node: ThrongNode,
    status: Option<&mut MaybeUninit<ThrongNodeStatus>>,
) -> ThrongStatus {
    crowd.changing(|Inner { crowd, graph, .. }| {
        let found = crowd.status(character.id(), node.resolve(&graph.0)?)?;
        put(status, "status", || Ok(ThrongNodeStatus::of(&graph.0, found)))
    })
}

/// Lends a list of a character's active nodes and their inputs, until the crowd is inspected again, profiled or destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_inspect(
    crowd: CrowdMut,
    character: ThrongCharacter,
    nodes: Option<&mut MaybeUninit<*const ThrongActiveNode>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    crowd.changing(|Inner { crowd, graph, inspected, .. }| {
        let (nodes, count) = (required(nodes, "nodes")?, required(count, "count")?);
        let active = crowd.inspect(character.id())?;
        *inspected = Lent::default();
        let list = inspected.list(active, |lent, active| {
            let (inputs, input_count) = lent
                .list(active.inputs, |lent, (key, value)| ThrongInput { key: lent.text(&key), value: value.into() });
            let (node, status) = (ThrongNode::of(&graph.0, active.node), ThrongNodeStatus::of(&graph.0, active.status));
            ThrongActiveNode { node, status, inputs, input_count }
        });
        nodes.write(list.0);
        count.write(list.1);
        Ok(())
    })
}

/// Puts a value in place of one of a node's inputs or, with null, gives the input back. The graph must have
/// `overridable = true`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_override_input(
    crowd: CrowdMut,
    character: ThrongCharacter,
    node: ThrongNode,
    key: Text,
    value: Option<&ThrongValue>,
) -> ThrongStatus {
    crowd.changing(|Inner { crowd, graph, .. }| {
        let value = value.map(ThrongValue::read).transpose()?;
        Ok(crowd.override_input(character.id(), node.resolve(&graph.0)?, key.read("key")?, value)?)
    })
}

/// Lists the lines that show a character's controls and sockets, in the pose of its last advance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_debug_lines(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    lines: *mut ThrongDebugLine,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading(crowd, |own| {
        let list = own.crowd.debug_lines(character.id())?.into_iter().map(Into::into);
        // SAFETY: the contract for arrays.
        unsafe { fill((lines, capacity), "lines", count, list) }
    })
}

/// Measures what each instruction costs in evaluating everyone, as the best of `rounds`. It takes an evaluation for each
/// instruction and round, and leaves the crowd as throng_crowd_evaluate_all does.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_profile(
    crowd: CrowdMut,
    rounds: usize,
    profile: Option<&mut MaybeUninit<ThrongProfile>>,
) -> ThrongStatus {
    crowd.changing(|Inner { crowd, inspected, .. }| {
        put(profile, "profile", || {
            let measured = crowd.profile(rounds);
            *inspected = Lent::default();
            let (instructions, instruction_count) = inspected.list(measured.instructions, |lent, cost| {
                let (name, arguments, seconds) =
                    (lent.text(cost.name), lent.text(&cost.arguments), cost.time.as_secs_f64());
                ThrongInstructionCost { index: cost.index, name, arguments, runs: cost.runs, seconds }
            });
            Ok(ThrongProfile { base_seconds: measured.base.as_secs_f64(), instructions, instruction_count })
        })
    })
}
