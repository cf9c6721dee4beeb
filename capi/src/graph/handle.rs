//! Handles as C holds them: a graph's number and an index, which are checked on every use.

use super::{Tables, ThrongGraph};
use crate::pointers::{put, required};
use crate::status::{Failure, Result, ThrongStatus, guard};
use crate::text::Text;
use crate::value::{ThrongType, Typed};
use std::mem::MaybeUninit;
use throng::{AnimationSet, Name, Node, Socket, Sweep};

/// A parameter or a named expression.
///
/// This and the other handles are looked up once, and only crowds of the same graph take them. One whose fields are
/// zero is null. Two of one graph are the same if their `index` is, which is their place in ThrongGraphInfo's list.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ThrongParameter {
    pub graph: u32,
    pub index: u32,
}

/// A handle to one of a graph's nodes.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ThrongNode {
    pub graph: u32,
    pub index: u32,
}

/// A handle to the name of a clip, an event or a state.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ThrongName {
    pub graph: u32,
    pub index: u32,
}

/// A handle to an animation set.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ThrongAnimationSet {
    pub graph: u32,
    pub index: u32,
}

/// A handle to a socket.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ThrongSocket {
    pub graph: u32,
    pub index: u32,
}

/// A handle to a sweep.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ThrongSweep {
    pub graph: u32,
    pub index: u32,
}

/// What the handle of graph `owner` stands for, among the `items` of `tables`.
#[inline]
fn resolve<T>(tables: &Tables, owner: u32, item: Option<T>, what: &str) -> Result<T> {
    item.filter(|_| owner == tables.id).ok_or_else(|| refusal(owner, tables.id, what))
}

#[cold]
fn refusal(owner: u32, graph: u32, what: &str) -> Failure {
    let cause = match owner {
        0 => "is null",
        _ if owner == graph => "is not one that the graph gave",
        _ => "belongs to another graph",
    };
    Failure::argument(format!("the {what} handle {cause}"))
}

impl ThrongParameter {
    #[inline]
    pub fn resolve(self, tables: &Tables) -> Result<&Typed> {
        resolve(tables, self.graph, tables.parameters.get(self.index as usize), "parameter")
    }

    #[cold]
    pub fn is_not(self, kind: ThrongType, tables: &Tables) -> Failure {
        let given = match kind {
            ThrongType::Float => "float",
            ThrongType::Int => "int",
            ThrongType::Bool => "bool",
            ThrongType::Trigger => "trigger",
            ThrongType::Vec3 => "vec3",
            ThrongType::Quat => "quat",
        };
        let own = tables.graph.parameters().nth(self.index as usize);
        let (name, kind) = own.map(|own| (own.name, own.kind.name())).unwrap_or_default();
        Failure::argument(format!("parameter `{name}` is of type {kind}, not {given}"))
    }
}

macro_rules! handles {
    ($($handle:ident: $own:ty, in $table:ident, called $what:literal;)+) => {
        $(impl $handle {
            /// Null for `None`.
            pub fn of(tables: &Tables, own: impl Into<Option<$own>>) -> Self {
                let index = own.into().and_then(|own| tables.$table.get_index_of(&own));
                index.map_or(Self::default(), |index| Self { graph: tables.id, index: index as u32 })
            }

            pub fn resolve(self, tables: &Tables) -> Result<$own> {
                resolve(tables, self.graph, tables.$table.get_index(self.index as usize).copied(), $what)
            }
        })+
    };
}

handles! {
    ThrongNode: Node, in nodes, called "node";
    ThrongName: Name, in names, called "name";
    ThrongAnimationSet: AnimationSet, in sets, called "animation set";
    ThrongSocket: Socket, in sockets, called "socket";
    ThrongSweep: Sweep, in sweeps, called "sweep";
}

fn find<T>(
    graph: Option<&ThrongGraph>,
    name: Text,
    handle: Option<&mut MaybeUninit<T>>,
    search: fn(&Tables, &str) -> throng::Result<T>,
) -> ThrongStatus {
    guard(|| put(handle, "handle", || Ok(search(&required(graph, "graph")?.0, name.read("name")?)?)))
}

/// The parameter, or named expression, of this name.
#[unsafe(no_mangle)]
pub extern "C" fn throng_graph_find_parameter(
    graph: Option<&ThrongGraph>,
    name: Text,
    handle: Option<&mut MaybeUninit<ThrongParameter>>,
) -> ThrongStatus {
    find(graph, name, handle, |tables, name| {
        tables.graph.parameter::<throng::Value>(name)?;
        let index = tables.graph.parameters().take_while(|own| own.name != name).count();
        Ok(ThrongParameter { graph: tables.id, index: index as u32 })
    })
}

/// The number that one of an int parameter's named values stands for.
#[unsafe(no_mangle)]
pub extern "C" fn throng_graph_find_value(
    graph: Option<&ThrongGraph>,
    parameter: ThrongParameter,
    name: Text,
    value: Option<&mut MaybeUninit<i32>>,
) -> ThrongStatus {
    guard(|| {
        let tables = &required(graph, "graph")?.0;
        match *parameter.resolve(tables)? {
            Typed::Int(typed) => put(value, "value", || Ok(tables.graph.value(typed, name.read("name")?)?)),
            _ => Err(parameter.is_not(ThrongType::Int, tables)),
        }
    })
}

/// The node of this name. One that was written in place is named after its parent, as in `body/idle`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_graph_find_node(
    graph: Option<&ThrongGraph>,
    name: Text,
    handle: Option<&mut MaybeUninit<ThrongNode>>,
) -> ThrongStatus {
    find(graph, name, handle, |tables, name| Ok(ThrongNode::of(tables, tables.graph.node(name)?)))
}

/// The handle for the name of a clip, event or state that the graph uses.
#[unsafe(no_mangle)]
pub extern "C" fn throng_graph_find_name(
    graph: Option<&ThrongGraph>,
    name: Text,
    handle: Option<&mut MaybeUninit<ThrongName>>,
) -> ThrongStatus {
    find(graph, name, handle, |tables, name| Ok(ThrongName::of(tables, tables.graph.name(name)?)))
}

/// The animation set of this name.
#[unsafe(no_mangle)]
pub extern "C" fn throng_graph_find_animation_set(
    graph: Option<&ThrongGraph>,
    name: Text,
    handle: Option<&mut MaybeUninit<ThrongAnimationSet>>,
) -> ThrongStatus {
    find(graph, name, handle, |tables, name| Ok(ThrongAnimationSet::of(tables, tables.graph.animation_set(name)?)))
}

/// The socket of this name.
#[unsafe(no_mangle)]
pub extern "C" fn throng_graph_find_socket(
    graph: Option<&ThrongGraph>,
    name: Text,
    handle: Option<&mut MaybeUninit<ThrongSocket>>,
) -> ThrongStatus {
    find(graph, name, handle, |tables, name| Ok(ThrongSocket::of(tables, tables.graph.socket(name)?)))
}

/// The sweep of this name.
#[unsafe(no_mangle)]
pub extern "C" fn throng_graph_find_sweep(
    graph: Option<&ThrongGraph>,
    name: Text,
    handle: Option<&mut MaybeUninit<ThrongSweep>>,
) -> ThrongStatus {
    find(graph, name, handle, |tables, name| Ok(ThrongSweep::of(tables, tables.graph.sweep(name)?)))
}
