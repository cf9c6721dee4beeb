//! One frame, as the page is told of it. `page/protocol.js` has the same shapes.

use super::packet::{Packet, Span};
use super::stage::Floor;
use super::timeline::Timeline;
use crate::shown::Shown;
use indexmap::IndexMap;
use serde::Serialize;
use std::collections::HashMap;
use throng::{ActiveNode, Error, Graph, Result, Value};

const MAX_EVENTS: usize = 50;

/// The steps for which a sweep leaves a trail.
const TRAIL: u64 = 24;

/// The characters of a line at fault that are shown.
const MAX_EXCERPT: usize = 240;

/// What the session says of itself.
#[derive(Serialize)]
pub struct Status {
    /// These count up: when a graph is loaded, and when anything at all changes.
    pub scene: u64,
    pub revision: u64,
    pub paused: bool,
    pub speed: f64,
    /// Why the files as they are now do not load.
    pub fault: Option<Fault>,
    /// Warnings from the last load.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Fault {
    /// With its file, line and column.
    message: String,
    position: Option<(usize, usize)>,
    /// The line at fault.
    excerpt: Option<String>,
}

impl Fault {
    pub fn new(error: Error) -> Self {
        let excerpt = error.file().zip(error.position()).and_then(|(file, (line, _))| {
            let text = std::fs::read_to_string(file).ok()?;
            Some(text.lines().nth(line.checked_sub(1)?)?.chars().take(MAX_EXCERPT).collect())
        });
        Self { message: error.to_string(), position: error.position(), excerpt }
    }
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    status: &'a Status,
    /// Why a command that came with the question was not carried out.
    refusal: Option<String>,
    frame: u64,
    reach: [u64; 2],
    step_ms: f64,
    backend: &'static str,
    characters: usize,
    floor: Floor,
    poses: Span,
    /// The rest is about the character with this index.
    inspected: usize,
    /// In the order of the scene's parameters, and of its curves.
    values: Vec<Option<Shown<'static>>>,
    curves: &'a [f32],
    nodes: Vec<Node<'a>>,
    /// The newest first.
    events: Vec<Event<'a>>,
    /// In model space, and in the world.
    lines: Vec<Line>,
    sweeps: Vec<Line>,
}

/// One that is active.
#[derive(Serialize)]
struct Node<'a> {
    /// Into the outline's nodes.
    index: usize,
    weight: f32,
    state: Option<&'a str>,
    clip: Option<&'a str>,
    time: f32,
    phase: f32,
    rate: f32,
    inputs: IndexMap<String, Option<Shown<'static>>>,
}

#[derive(Serialize)]
struct Event<'a> {
    frame: u64,
    kind: &'static str,
    name: &'a str,
    node: Option<&'a str>,
}

#[derive(Serialize)]
struct Line {
    from: [f32; 3],
    to: [f32; 3],
    color: [u8; 3],
}

pub fn packet(timeline: &Timeline, status: &Status, refusal: Option<&Error>, poses: &[f32]) -> Result<Vec<u8>> {
    let (stage, mut packet) = (&timeline.stage, Packet::default());
    let (crowd, graph, id) = (&stage.crowd, stage.crowd.graph(), stage.actors[timeline.inspected()].id);
    let value = |name| Ok(show(crowd.get(id, graph.parameter::<Value>(name)?)?));
    let events = timeline.traces().flat_map(|(frame, trace)| trace.events.iter().rev().map(move |own| (frame, own)));
    let trail = timeline.traces().take_while(|(frame, _)| frame + TRAIL > timeline.frame());
    let report = Report {
        status,
        refusal: refusal.map(|error| error.message().to_owned()),
        frame: timeline.frame(),
        reach: timeline.reach().into_inner().into(),
        step_ms: timeline.cost.as_secs_f64() * 1e3,
        backend: crowd.backend().name(),
        characters: stage.actors.len(),
        floor: stage.floor(),
        poses: packet.add(poses),
        inspected: timeline.inspected(),
        values: graph.parameters().map(|own| value(own.name)).collect::<Result<_>>()?,
        curves: crowd.curves(id)?,
        nodes: nodes(graph, crowd.inspect(id)?)?,
        events: events.take(MAX_EVENTS).map(|(frame, own)| event(graph, frame, own)).collect::<Result<_>>()?,
        lines: (crowd.debug_lines(id)?.iter())
            .map(|line| Line { from: line.from, to: line.to, color: line.kind.color() })
            .collect(),
        sweeps: (trail.flat_map(|(_, trace)| &trace.segments))
            .map(|segment| Line { from: segment.from, to: segment.to, color: [255, 140, 60] })
            .collect(),
    };
    Ok(packet.finish(&report))
}

fn nodes(graph: &Graph, active: Vec<ActiveNode>) -> Result<Vec<Node<'_>>> {
    let indices: HashMap<_, _> = graph.nodes().zip(0..).collect();
    let describe = |ActiveNode { node, status, inputs, .. }| {
        Ok(Node {
            index: indices[&node],
            weight: status.weight,
            state: status.state.map(|name| graph.text(name)).transpose()?,
            clip: status.clip.map(|name| graph.text(name)).transpose()?,
            time: status.time,
            phase: status.phase,
            rate: status.rate,
            inputs: inputs.into_iter().map(|(key, value)| (key, show(value))).collect(),
        })
    };
    active.into_iter().map(describe).collect()
}

fn event<'a>(graph: &'a Graph, frame: u64, event: &throng::Event) -> Result<Event<'a>> {
    let node = event.node().map(|node| graph.node_name(node)).transpose()?;
    Ok(Event { frame, kind: event.kind().name(), name: graph.text(event.name())?, node })
}

/// The page has the names of ints' values already.
pub fn show(value: Value) -> Option<Shown<'static>> {
    Shown::new(value, &[])
}
