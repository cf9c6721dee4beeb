//! Graphs, and the tables behind their handles.

mod info;
mod load;

pub(crate) mod handle;

use crate::asset::ThrongAsset;
use crate::bytes::{self, ThrongBytes};
use crate::lent::Lent;
use crate::pointers::{put, required};
use crate::status::{Result, ThrongStatus, guard};
use crate::value::Typed;
use indexmap::IndexSet;
use info::ThrongGraphInfo;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use throng::{AnimationSet, Graph, Name, Node, Socket, Sweep};

/// A graph that is checked against its asset and ready to run. It never changes.
#[derive(Clone)]
pub struct ThrongGraph(pub(crate) Arc<Tables>);

/// A graph, and what each of its handles stands for.
pub struct Tables {
    /// Tells it from all others in the process. It is never 0.
    pub id: u32,
    pub graph: Graph,
    pub parameters: Vec<Typed>,
    pub nodes: IndexSet<Node>,
    pub names: IndexSet<Name>,
    pub sets: IndexSet<AnimationSet>,
    pub sockets: IndexSet<Socket>,
    pub sweeps: IndexSet<Sweep>,
    asset: ThrongAsset,
    info: OnceLock<(ThrongGraphInfo, Lent)>,
}

// SAFETY: its raw pointers are those of the descriptions, which point into it and are only read.
unsafe impl Send for Tables {}
// SAFETY: as above.
unsafe impl Sync for Tables {}

impl ThrongGraph {
    pub(crate) fn new(graph: Graph) -> Result<Self> {
        static COUNT: AtomicU32 = AtomicU32::new(1);
        let typed = |own: throng::ParameterInfo| Typed::new(&graph, own.name, own.kind);
        Ok(Self(Arc::new(Tables {
            id: COUNT.fetch_add(1, Ordering::Relaxed),
            parameters: graph.parameters().map(typed).collect::<throng::Result<_>>()?,
            nodes: graph.nodes().collect(),
            names: graph.names().collect(),
            sets: graph.animation_set_names().map(|name| graph.animation_set(name)).collect::<throng::Result<_>>()?,
            sockets: graph.sockets().map(|info| info.socket).collect(),
            sweeps: graph.sweep_names().map(|name| graph.sweep(name)).collect::<throng::Result<_>>()?,
            asset: ThrongAsset::new(graph.asset().clone(), graph.warnings().to_vec()),
            info: OnceLock::new(),
            graph,
        })))
    }
}

/// Destroys a graph. Crowds that run it keep it, and its handles, alive.
#[unsafe(no_mangle)]
pub extern "C" fn throng_graph_destroy(graph: Option<Box<ThrongGraph>>) {
    drop(graph);
}

/// Lends a description, until the graph is destroyed and no crowd runs it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_graph_info(
    graph: Option<&ThrongGraph>,
    info: Option<&mut MaybeUninit<*const ThrongGraphInfo>>,
) -> ThrongStatus {
    guard(|| {
        let tables = &required(graph, "graph")?.0;
        put(info, "info", || Ok(&raw const tables.info.get_or_init(|| info::describe(tables)).0))
    })
}

/// The table of nodes and the pose bytecode, as text for people. Its form may change in any release.
#[unsafe(no_mangle)]
pub extern "C" fn throng_graph_disassemble(
    graph: Option<&ThrongGraph>,
    text: Option<&mut ThrongBytes>,
) -> ThrongStatus {
    guard(|| bytes::replace(text, "text", required(graph, "graph")?.0.graph.disassemble()))
}

/// The graph's structure as its author wrote it, as JSON, for tools that draw it: nodes with their inputs, children,
/// transitions and controls.
#[unsafe(no_mangle)]
pub extern "C" fn throng_graph_outline(graph: Option<&ThrongGraph>, json: Option<&mut ThrongBytes>) -> ThrongStatus {
    guard(|| {
        let text = serde_json::to_string(&required(graph, "graph")?.0.graph.outline());
        bytes::replace(json, "json", text.expect("an outline's keys are text"))
    })
}
