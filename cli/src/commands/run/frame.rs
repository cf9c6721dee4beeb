//! What is reported of one frame, as JSON or as a row of a table.

use crate::print::{fixed, numbers};
use crate::shown::{Joint, Shown};
use indexmap::IndexMap;
use serde::Serialize;
use throng::{CharacterId, Crowd, Graph, Result};

#[derive(Serialize)]
pub struct Frame<'a> {
    frame: u64,
    /// Seconds from the start of the run to the end of this frame.
    time: f64,
    parameters: IndexMap<&'a str, Shown<'a>>,
    /// These three are by node, and have only those that are active.
    states: IndexMap<&'a str, &'a str>,
    weights: IndexMap<&'a str, f32>,
    clips: IndexMap<&'a str, Playing<'a>>,
    events: Vec<Event<'a>>,
    root_motion: RootMotion,
    curves: IndexMap<&'a str, f32>,
    joints: Vec<Joint<'a>>,
    /// These two are in the world.
    sockets: IndexMap<&'a str, [f32; 12]>,
    sweeps: IndexMap<&'a str, Vec<Segment>>,
}

#[derive(Serialize)]
struct Playing<'a> {
    clip: &'a str,
    /// What the animation sets give for it.
    asset_clip: Option<&'a str>,
    time: f32,
    phase: f32,
    rate: f32,
    time_left: f32,
    #[serde(skip)]
    in_slot: bool,
}

#[derive(Serialize)]
struct Event<'a> {
    kind: &'a str,
    name: &'a str,
    node: Option<&'a str>,
    weight: f32,
    /// Seconds from the start of the frame.
    time: f32,
    values: [f32; 4],
}

#[derive(Serialize)]
struct Segment {
    swing: u32,
    point: usize,
    from: [f32; 3],
    to: [f32; 3],
}

#[derive(Serialize)]
struct RootMotion {
    translation: [f32; 3],
    rotation: [f32; 4],
}

impl Playing<'_> {
    fn label(&self) -> String {
        match self.asset_clip {
            Some(chosen) if chosen != self.clip => format!("{}={chosen}", self.clip),
            _ => self.clip.into(),
        }
    }
}

impl<'a> Event<'a> {
    fn new(event: &throng::Event, graph: &'a Graph) -> Result<Self> {
        Ok(Self {
            kind: event.kind().name(),
            name: graph.text(event.name())?,
            node: event.node().map(|node| graph.node_name(node)).transpose()?,
            weight: event.weight(),
            time: event.time(),
            values: event.values(),
        })
    }
}

impl<'a> Frame<'a> {
    pub const HEADINGS: [&'static str; 8] =
        [">frame", ">time", "states", "clips", ">root motion", "curves", "joints", "events"];

    pub fn new(frame: u64, dt: f64, crowd: &'a Crowd, id: CharacterId, joints: &[usize]) -> Result<Self> {
        let (graph, model, motion) = (crowd.graph(), crowd.model(id)?, crowd.root_motion(id)?);
        let (skeleton, curves) = (graph.asset().skeleton(), graph.asset().curves());
        let mut this = Self {
            frame,
            // To the nanosecond, so that three frames of 0.1 s do not end at 0.30000000000000004.
            time: ((frame + 1) as f64 * dt * 1e9).round() / 1e9,
            parameters: IndexMap::new(),
            states: IndexMap::new(),
            weights: IndexMap::new(),
            clips: IndexMap::new(),
            events: crowd.events().iter().map(|event| Event::new(event, graph)).collect::<Result<_>>()?,
            root_motion: RootMotion { translation: motion.translation, rotation: motion.rotation },
            curves: curves.iter().map(|curve| curve.name.as_str()).zip(crowd.curves(id)?.iter().copied()).collect(),
            joints: joints.iter().map(|&joint| Joint::new(&skeleton.joints()[joint], &model[joint])).collect(),
            sockets: graph.sockets().zip(crowd.sockets(id)?).map(|(socket, matrix)| (socket.name, matrix.0)).collect(),
            sweeps: IndexMap::new(),
        };
        for name in graph.sweep_names() {
            let shown = |throng::Segment { swing, point, from, to, .. }| Segment { swing, point, from, to };
            this.sweeps.insert(name, crowd.sweep(id, graph.sweep(name)?)?.map(shown).collect());
        }
        for parameter in graph.parameters() {
            let value = Shown::new(crowd.get(id, graph.parameter(parameter.name)?)?, parameter.value_names);
            this.parameters.extend(value.map(|value| (parameter.name, value)));
        }
        for throng::ActiveNode { node, status, .. } in crowd.inspect(id)? {
            let (name, kind) = (graph.node_name(node)?, graph.node_kind(node)?);
            this.weights.insert(name, status.weight);
            if let Some(state) = status.state {
                this.states.insert(name, graph.text(state)?);
            }
            if let (Some(clip), "clip" | "slot") = (status.clip, kind) {
                let throng::NodeStatus { time, phase, rate, time_left, .. } = status;
                let (clip, in_slot) = (graph.text(clip)?, kind == "slot");
                let asset_clip = status.asset_clip.map(|clip| graph.asset().clips()[clip].name.as_str());
                this.clips.insert(name, Playing { clip, asset_clip, time, phase, rate, time_left, in_slot });
            }
        }
        Ok(this)
    }

    /// The cells under [`Self::HEADINGS`]. What would show as zero is left out.
    pub fn row(&self) -> [String; 8] {
        fn list(items: impl Iterator<Item = String>) -> String {
            items.collect::<Vec<_>>().join(", ")
        }
        let clip = |(node, playing): (&&str, &Playing)| match self.weights[node] {
            ..0.005 => None,
            _ if playing.in_slot => Some(format!("{node}: {}", playing.label())),
            weight => Some(format!("{} {}", playing.label(), fixed(weight, 2))),
        };
        let event = |event: &Event| match event.kind {
            "point" => event.name.to_owned(),
            kind => format!("{kind} {}", event.name),
        };
        let travel = self.root_motion.translation;
        [
            self.frame.to_string(),
            format!("{:.3}", self.time),
            list(self.states.iter().map(|(node, state)| format!("{node}: {state}"))),
            list(self.clips.iter().filter_map(clip)),
            if travel == [0.0; 3] { String::new() } else { numbers(&travel) },
            list(
                self.curves
                    .iter()
                    .filter(|curve| curve.1.abs() >= 0.005)
                    .map(|(name, &x)| format!("{name} {}", fixed(x, 2))),
            ),
            list(self.joints.iter().map(|joint| format!("{} {}", joint.name, numbers(&joint.position())))),
            list(self.events.iter().map(event)),
        ]
    }
}
