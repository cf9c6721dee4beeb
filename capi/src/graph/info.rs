//! What a graph tells of itself.

use super::Tables;
use super::handle::{ThrongNode, ThrongParameter, ThrongSocket};
use crate::asset::{ThrongAsset, joint_number};
use crate::lent::Lent;
use crate::math::ThrongTransform;
use crate::text::Text;
use crate::value::{ThrongType, ThrongValue};

/// A parameter or a named expression.
#[repr(C)]
pub struct ThrongParameterInfo {
    pub name: Text,
    pub handle: ThrongParameter,
    pub kind: ThrongType,
    /// The host sets it, rather than an expression.
    pub is_settable: bool,
    /// Its value in a new character.
    pub default_value: ThrongValue,
    /// The names of an int's values, from 0 up.
    pub value_names: *const Text,
    pub value_name_count: usize,
}

/// One of the nodes that a graph's output depends on.
#[repr(C)]
pub struct ThrongNodeInfo {
    pub name: Text,
    pub handle: ThrongNode,
    /// Its `type`, such as `select`.
    pub kind: Text,
    /// The nodes that it takes poses from.
    pub children: *const ThrongNode,
    pub child_count: usize,
}

/// A frame that a joint or the actor carries.
#[repr(C)]
pub struct ThrongSocketInfo {
    pub name: Text,
    pub handle: ThrongSocket,
    /// The joint that carries it, or THRONG_NO_JOINT if the actor does.
    pub joint: i32,
    /// Metres, or 0.
    pub radius: f32,
    /// The graph's text for the host. It may be empty.
    pub tag: Text,
}

/// What a graph holds. Each list is in the order of its handles' `index`.
#[repr(C)]
pub struct ThrongGraphInfo {
    /// The rig and clips, with the events and curves that the graph adds, and the importers' warnings.
    pub asset: *const ThrongAsset,
    pub parameters: *const ThrongParameterInfo,
    pub parameter_count: usize,
    pub nodes: *const ThrongNodeInfo,
    pub node_count: usize,
    /// The text of each ThrongName. The first is empty, so a null handle's `index` can be looked up too.
    pub names: *const Text,
    pub name_count: usize,
    /// The names of the animation sets.
    pub sets: *const Text,
    pub set_count: usize,
    pub sockets: *const ThrongSocketInfo,
    pub socket_count: usize,
    /// The names of the sweeps.
    pub sweeps: *const Text,
    pub sweep_count: usize,
    /// How many levels of detail it declares.
    pub level_count: usize,
    /// The bytes that the clips take, in the form that is played.
    pub clip_bytes: usize,
    /// The bytes that each character takes, without its outputs.
    pub state_bytes: usize,
    /// Where the model sits on your object.
    pub model_offset: ThrongTransform,
    /// It has controls that only THRONG_WORK_EVALUATE_AFTER_PHYSICS runs.
    pub waits_for_physics: bool,
}

/// The handles here are the graph's own, so no look-up is refused.
pub fn describe(tables: &Tables) -> (ThrongGraphInfo, Lent) {
    let (graph, mut lent) = (&tables.graph, Lent::default());
    let (parameters, parameter_count) = lent.list(graph.parameters().zip(0..), |lent, (parameter, index)| {
        let (value_names, value_name_count) = lent.texts(parameter.value_names);
        ThrongParameterInfo {
            name: lent.text(parameter.name),
            handle: ThrongParameter { graph: tables.id, index },
            kind: parameter.kind.into(),
            is_settable: parameter.is_settable,
            default_value: parameter.default_value.into(),
            value_names,
            value_name_count,
        }
    });
    let (nodes, node_count) = lent.list(graph.nodes(), |lent, node| {
        let children = graph.node_children(node).into_iter().flatten();
        let (children, child_count) = lent.list(children, |_, child| ThrongNode::of(tables, child));
        ThrongNodeInfo {
            name: lent.text(graph.node_name(node).unwrap_or_default()),
            handle: ThrongNode::of(tables, node),
            kind: lent.text(graph.node_kind(node).unwrap_or_default()),
            children,
            child_count,
        }
    });
    let (sockets, socket_count) = lent.list(graph.sockets(), |lent, socket| ThrongSocketInfo {
        name: lent.text(socket.name),
        handle: ThrongSocket::of(tables, socket.socket),
        joint: joint_number(socket.joint),
        radius: socket.radius,
        tag: lent.text(socket.tag),
    });
    let (names, name_count) = lent.texts(graph.names().map(|name| graph.text(name).unwrap_or_default()));
    let ((sets, set_count), (sweeps, sweep_count)) =
        (lent.texts(graph.animation_set_names()), lent.texts(graph.sweep_names()));
    let info = ThrongGraphInfo {
        asset: &tables.asset,
        parameters,
        parameter_count,
        nodes,
        node_count,
        names,
        name_count,
        sets,
        set_count,
        sockets,
        socket_count,
        sweeps,
        sweep_count,
        level_count: graph.level_count(),
        clip_bytes: graph.clip_bytes(),
        state_bytes: graph.state_bytes(),
        model_offset: bytemuck::cast(graph.model_offset()),
        waits_for_physics: graph.waits_for_physics(),
    };
    (info, lent)
}
