//! From the nodes' descriptions to one of a whole character.

use super::shape::{Choices, Fields, Keys, Shape, record, unique};
use crate::Compiled;
use crate::attach::sensor::Sensor;
use crate::compiled::Assignment;
use crate::decide::clock::ClockState;
use crate::decide::events::{Open, Owner};
use crate::decide::inertia::Inertia;
use crate::decide::root_motion::Stored;
use crate::decide::sets::SET_FADE;
use crate::decide::state::{Header, List};
use crate::decide::status::{Reading, Watch};
use crate::decide::turns::Turns;
use crate::expr::Operand;
use crate::inputs::NodeInput;
use crate::node::{Node, NodeId};
use crate::words::words;
use fnv::FnvHasher;
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::hash::Hasher;

/// The key of a character's [`Header`].
const LIFE: &str = "life";

/// What each word of one graph's characters holds.
#[derive(Debug)]
pub struct StateMap {
    pub(super) root: Fields,
    /// Equal for two graphs whose poses are laid out alike.
    pub(super) rows: String,
    hash: u64,
}

impl StateMap {
    /// Asks every node of `graph` to describe its words.
    pub fn new(graph: &Compiled) -> Self {
        let mut mapper = Mapper { graph, homes: BTreeMap::new(), root: Fields::new() };
        for node in graph.nodes.iter().filter(|node| node.is_used) {
            mapper.homes.entry(node.home).or_default().push(node);
        }
        mapper.variables();
        mapper.services();
        for sweep in &graph.attachments.sweeps {
            for (part, address, shape) in sweep.shapes() {
                mapper.add(&["sweeps", &sweep.name, part], address, shape);
            }
        }
        let frame = mapper.frame(None);
        merge(&mut mapper.root, [("nodes".into(), (0, Shape::Group(frame)))].into());
        // Last, since they refer to clocks.
        mapper.open_events();

        let (root, program) = (mapper.root, graph.program());
        let nodes: Vec<&str> = graph.nodes.iter().map(|node| node.name.as_str()).collect();
        let clips: Vec<String> = (0..graph.library.len() as u32).map(|clip| clip_label(graph, clip)).collect();
        let (layout, names, sets) = (&graph.layout, &graph.names, &graph.sets);
        // Another release may do other things with the same words.
        let (release, pose) = (env!("CARGO_PKG_VERSION"), program.layout());
        let hash = hash_of(format_args!("{release}{root:?}{layout:?}{nodes:?}{clips:?}{names:?}{sets:?}{pose}"));
        let rows = hash_of(format_args!("{}", program.row_layout()));
        Self { root, rows: format!("{rows:016x}"), hash }
    }

    /// Whether a table has the part that a character's save has on every graph.
    pub fn is_save(table: &Map<String, Value>) -> bool {
        table.get(LIFE).is_some_and(Value::is_object)
    }

    /// Equal for two graphs whose characters' words mean the same, on any processor, within one release.
    pub fn hash(&self) -> u64 {
        self.hash
    }
}

/// FNV-1a of a text, which can be long and so is not kept.
fn hash_of(text: fmt::Arguments) -> u64 {
    struct Sink(FnvHasher);
    impl Write for Sink {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.write(text.as_bytes());
            Ok(())
        }
    }
    let mut sink = Sink(FnvHasher::default());
    _ = sink.write_fmt(text);
    sink.0.finish()
}

struct Mapper<'a> {
    graph: &'a Compiled,
    /// The nodes whose words are in each frame.
    homes: BTreeMap<Option<(NodeId, usize)>, Vec<&'a Node>>,
    /// What belongs to no frame.
    root: Fields,
}

/// Where one node lists its words. The filters of its inputs are listed for it.
pub(crate) struct Description<'a, 'm> {
    pub graph: &'a Compiled,
    pub node: &'a Node,
    mapper: &'m mut Mapper<'a>,
    /// What is in the node's frame so far.
    frame: &'m mut Fields,
}

impl Description<'_, '_> {
    /// Words at an offset from the node's own.
    pub(crate) fn own(&mut self, name: &str, offset: usize, shape: Shape) {
        self.in_frame(name, self.node.address as usize + offset, shape);
    }

    /// Words at an address within the node's frame. Several nodes may list the same, as clips in sync do their clock.
    pub(crate) fn in_frame(&mut self, name: &str, address: usize, shape: Shape) {
        insert(self.frame, &[label(self.node), self.node.kind.name(), name], address, shape);
    }

    /// Words that belong to no frame.
    pub(crate) fn global(&mut self, name: &str, address: usize, shape: Shape) {
        insert(&mut self.mapper.root, &["nodes", label(self.node), self.node.kind.name(), name], address, shape);
    }

    /// The filters of an input that belongs to no frame.
    pub(crate) fn global_input(&mut self, key: &str, input: Operand) {
        self.mapper.filters(&["nodes", label(self.node), "inputs", key], input);
    }

    /// The fade among the node's children, and their frames, each of which begins with a record `start` if given.
    pub(crate) fn turns(&mut self, turns: &Turns, start: Option<Shape>) {
        let frame = |child| {
            let nodes = ("nodes".into(), (0, Shape::Group(self.mapper.frame(Some((self.node.id, child))))));
            start.clone().map(|start| ("start".into(), (0, start))).into_iter().chain([nodes]).collect()
        };
        let frames = (0..self.node.children.len()).map(frame).collect();
        self.own("fade", 0, Shape::Turns(turns.clone(), self.children(), frames));
    }

    /// The indices of the node's children.
    pub(crate) fn children(&self) -> Choices {
        (0..).zip(&self.node.labels).collect()
    }

    /// One of these indices into the graph's library.
    pub(crate) fn clips(&self, clips: impl IntoIterator<Item = u32>) -> Shape {
        Shape::Choice(clips.into_iter().map(|clip| (clip, clip_label(self.graph, clip))).collect())
    }
}

impl Shape {
    /// A [`ClockState`].
    pub(crate) fn clock() -> Self {
        let flags = Self::Flags(&["started", "moved", "stopped", "sought"]);
        Self::Clock(Box::new(record!(ClockState { phase: Self::Wide(0.0, 1.0), lap: Self::Signed, flags: flags })))
    }
}

impl<'a> Mapper<'a> {
    fn frame(&mut self, home: Option<(NodeId, usize)>) -> Fields {
        let (graph, mut frame) = (self.graph, Fields::new());
        for node in self.homes.remove(&home).unwrap_or_default() {
            node.kind.describe(&mut Description { graph, node, mapper: self, frame: &mut frame });
            for NodeInput { key, ty, operand, flag, is_repeat } in &node.inputs {
                add_filters(graph, &mut frame, &[label(node), "inputs", key], node.address as usize, *operand);
                if let Some(flag) = flag.filter(|_| !is_repeat) {
                    self.add(&["overrides", label(node), key], flag, Shape::Floats(1 + ty.words()));
                }
            }
        }
        frame
    }

    fn add(&mut self, path: &[&str], address: usize, shape: Shape) {
        insert(&mut self.root, path, address, shape);
    }

    fn filters(&mut self, path: &[&str], input: Operand) {
        add_filters(self.graph, &mut self.root, path, 0, input);
    }

    fn variables(&mut self) {
        let graph = self.graph;
        let header = record!(Header {
            time: Shape::Wide(0.0, f32::MAX.into()),
            step: Shape::Count,
            seed: Shape::Count,
            draws: Shape::Count,
            deadline: Shape::SECONDS,
        });
        self.add(&[LIFE], 0, header);
        for variable in &graph.variables {
            let (name, address) = (variable.name.as_str(), variable.address);
            if variable.is_parameter {
                self.add(&["parameters", name], address, Shape::Parameter(variable.kind, variable.values.clone()));
            } else if let Some(&Assignment { words, value: input, .. }) =
                graph.assignments.iter().find(|own| own.address == address)
            {
                self.add(&["expressions", name, "value"], address, Shape::Floats(words));
                self.filters(&["expressions", name], input);
            } else if variable.is_reading {
                self.add(&["watched", name], address, Shape::Floats(variable.kind.words()));
            }
        }
        for sensor in &graph.layout.sensors {
            self.add(&["ground", &sensor.label, "ray"], sensor.address, Shape::Floats(Sensor::WORDS));
            for &Assignment { value: input, .. } in
                graph.assignments.iter().filter(|own| sensor.inputs().contains(&own.address))
            {
                self.filters(&["ground", &sensor.label], input);
            }
        }
        for watch in &graph.watches {
            let (path, address) = match *watch {
                Watch::Curve { address, .. } => (vec!["watched", "curve"], address),
                Watch::Node { node, reading, address } => {
                    let node = graph.node(node);
                    let reading = match reading {
                        Reading::Weight => &["weight"][..],
                        Reading::Child(index) => &["children", &node.labels[index]],
                        Reading::Phase => &["phase"],
                        Reading::Time => &["time"],
                        Reading::TimeLeft => &["time_left"],
                    };
                    ([&["watched", "nodes", label(node)], reading].concat(), address)
                }
            };
            self.add(&path, address, Shape::FINITE);
        }
        for emitter in &graph.emitters {
            let name = graph.name(emitter.name);
            self.add(&["emit", name, "held"], emitter.address, Shape::Count);
            self.filters(&["emit", name, "when"], emitter.when);
            emitter.values.iter().for_each(|&(_, value)| self.filters(&["emit", name, "values"], value));
        }
    }

    fn services(&mut self) {
        let (graph, layout) = (self.graph, &self.graph.layout);
        for group in &graph.groups {
            self.add(&["groups", &group.name, "clock"], group.address, Shape::clock());
            self.add(&["groups", &group.name, "stamp"], group.address + words::<ClockState>(), Shape::Count);
            self.filters(&["groups", &group.name, "rate"], group.rate);
        }
        for shared in &graph.shared {
            self.add(&["nodes", label(graph.node(shared.fold.node)), "stamp"], shared.stamp, Shape::Count);
        }
        if let Some(address) = layout.sets {
            self.add(&["sets"], address, Shape::Fade(SET_FADE, Keys::Sets));
        }
        if let Some(address) = layout.root_motion {
            self.add(&["root_motion"], address, Shape::Floats(words::<Stored>()));
        }
        if let Some(levels) = &layout.levels {
            self.add(&["pace"], levels.pace, crate::detail::Pace::shape());
            self.add(&["carried_motion"], levels.carried, Shape::Floats(words::<Stored>()));
        }
        if let Some(address) = layout.inertia {
            let inertia = record!(Inertia { jumps: Shape::Count, elapsed: Shape::SECONDS, duration: Shape::SECONDS });
            self.add(&["inertia"], address, inertia);
        }
    }

    fn open_events(&mut self) {
        let (graph, List { address, count }) = (self.graph, self.graph.layout.open_events);
        let clips = (0..graph.library.len() as u32).map(|clip| clip_label(graph, clip));
        let clip = Shape::choice(0, [String::new()].into_iter().chain(clips));
        // A part comes after the node that wraps it, and it is the part that plays clips.
        let nodes = graph.nodes.iter().rev().filter(|node| node.is_used && node.inner.is_none());
        let open = record!(Open {
            owner: record!(Owner { clock: Shape::ClockAddress, clip: clip }),
            name: Shape::choice(0, &graph.names),
            node: Shape::Choice(nodes.map(|node| (node.id.index() as u32, label(node))).collect()),
            is_clip: Shape::Count,
        });
        self.add(&["open_events"], address, Shape::OpenEvents(count, Box::new(open.optional())));
    }
}

/// Only the node that holds the graph's own controls has no name.
fn label(node: &Node) -> &str {
    if node.name.is_empty() { "(graph)" } else { &node.name }
}

/// What the graph calls a clip of the library and, where that differs, what the asset does.
fn clip_label(graph: &Compiled, clip: u32) -> String {
    let clip = &graph.library[clip as usize];
    let (name, source) = (graph.name(clip.name), clip.source.map_or("", |source| &graph.asset.clips()[source].name));
    if name == source { name.into() } else { format!("{name}={source}") }
}

fn add_filters(graph: &Compiled, fields: &mut Fields, path: &[&str], base: usize, input: Operand) {
    for (name, words) in graph.code.filters(input) {
        let memory = ("memory".into(), (1, Shape::Floats(words.len() - 1)));
        let fields_of_filter = [("stamp".into(), (0, Shape::Count)), memory].into();
        let filter = Shape::Record { words: words.len(), fields: fields_of_filter, optional: false };
        insert(fields, &[path, &[name]].concat(), base + words.start, filter);
    }
}

/// Adds a part within nested groups. If its name is taken, it is numbered.
fn insert(fields: &mut Fields, path: &[&str], address: usize, shape: Shape) {
    let (name, groups) = path.split_last().expect("a part has a name");
    let part = Fields::from([(name.to_string(), (address, shape))]);
    merge(fields, groups.iter().rev().fold(part, |part, name| [(name.to_string(), (0, Shape::Group(part)))].into()));
}

fn merge(fields: &mut Fields, more: Fields) {
    for (name, part) in more {
        match (fields.get_mut(&name), part) {
            (Some((0, Shape::Group(own))), (0, Shape::Group(more))) => merge(own, more),
            (_, part) => _ = fields.insert(unique(&name, |name| fields.contains_key(name)), part),
        }
    }
}
