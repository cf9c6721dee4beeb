//! Seeded random graphs over every kind of node, an asset for them, and timelines of what a host might do.

#![allow(dead_code, reason = "each test crate uses its own part")]

use crate::common::dice::Dice;
use crate::common::{rig, x_turn, y_turn};
use throng::asset::{Asset, Clip, ClipEvent, Track};
use throng::model::GraphDef;
use throng::{CharacterId, Crowd, Driven, Graph, PlayOptions, Result, Transform, Value};

/// The asset's clips and their seconds. The last is a still pose.
pub const CLIPS: [(&str, f32); 5] = [("a", 1.0), ("b", 1.3), ("c", 2.0), ("d", 0.25), ("still", 0.0)];
/// The first of the joints whose y is a weight: one for each clip, then one for the rest pose.
pub const GAUGES: usize = 4;
/// The seconds of the shortest fade in a [`Style::Smooth`] graph and its timeline.
pub const SHORTEST_FADE: f32 = 0.25;
/// How deeply nodes nest, not counting clips.
pub const DEPTH: usize = 3;

/// The first five need no jump of any weight. The last two cannot be part of an additive layer.
const KINDS: [&str; 12] = [
    "select",
    "state_machine",
    "slot",
    "random",
    "layers",
    "blend",
    "blend_1d",
    "blend_2d",
    "mirror",
    "recipe",
    "aim_offset",
    "host_pose",
];

/// Controls for nodes. Saves hold all that these keep.
const CONTROLS: [&str; 7] = [
    "type = 'two_bone_ik', start = 'hip', middle = 'knee', end = 'foot', offset = [0, 'x', 0]",
    "type = 'aim', joint = 'knee', target = ['x', 'y', 1], chain = 2, upright = true, yaw_limits = 50",
    "type = 'chain_ik', start = 'hip', end = 'foot', target = ['x', 'y', 0], max_angle = 60, iterations = 10",
    "type = 'joint', joint = 'knee', add_rotation = 'euler(40 * x, 0, 0)', scale = 1.2, active = 'on'",
    "type = 'twist', joint = 'knee', source = 'hip', factor = 'y'",
    "type = 'spline', start = 'hip', end = 'foot', weight = 'x'",
    "type = 'turret', joint = 'hip', pitch_joint = 'knee', yaw = '200 * x', pitch = '40 * y', frozen = 'on'",
];

/// Controls that remember poses, which snapshots hold and saves do not.
const REMEMBERING: &str = "controls = [
    { type = 'foot_placement', legs = [{ end = 'foot' }], lock = {}, body = { joint = 'hip' }, airborne = 'on' },
    { type = 'hug_ground', joint = 'foot', max_speed = 1, weight = 'y' },
    { type = 'aim', joint = 'foot', target = ['x', 'y', 1], smooth = 0.1, dead_zone = 3, spring = {} },
    { type = 'trail', start = 'hip', end = 'foot', stiffness = 80, weight = 'x' },
]";

const PREAMBLE: &str = r#"
[parameters]
x = 0.0
y = 0.0
i = "int"
j = "int"
on = false
hit = "trigger"

[expressions]
eased = "smooth(x, 0.1)"

[groups.feet]

[aim_profiles.look]
clips = { center = "a", left = "b", up = "c" }
joints = ["hip"]

[recipes.hurried]
arguments = ["pose"]
output = { type = "blend", inputs = [{ pose = "pose" }], rate = 2 }

[sets.other.clips]
a = "b"
d = "c"

[nodes]
"#;

/// A leg on a root that travels, and the gauges. Every clip but the last has a point event and a ranged one.
pub fn asset() -> Asset {
    let mut joints = vec![("root", None, [0.0; 3]), ("hip", Some(0), [0.0, 1.0, 0.0])];
    joints.extend([("knee", Some(1), [0.0, -0.5, 0.1]), ("foot", Some(2), [0.0, -0.5, -0.1])]);
    joints.extend(CLIPS.map(|(name, _)| (name, Some(0), [0.0; 3])));
    joints.push(("rest", Some(0), [0.0, 1.0, 0.0]));
    let clip = |(index, &(name, seconds)): (usize, &(&str, f32))| {
        let (mut clip, size) = (Clip::new(name, seconds), index as f32 + 1.0);
        clip.joint_mut(GAUGES + index).translation = Some(Track::linear([(0.0, [0.0, 1.0, 0.0])]).unwrap());
        clip.joint_mut(GAUGES + CLIPS.len()).translation = Some(Track::linear([(0.0, [0.0; 3])]).unwrap());
        if seconds > 0.0 {
            let turn =
                |from: glam::Quat, to: glam::Quat| Track::linear([(0.0, from.to_array()), (seconds, to.to_array())]);
            clip.joint_mut(0).translation =
                Some(Track::linear([(0.0, [0.0; 3]), (seconds, [0.1, 0.0, size])]).unwrap());
            clip.joint_mut(1).rotation = Some(turn(y_turn(10.0 * size), x_turn(-15.0 * size)).unwrap());
            clip.joint_mut(2).rotation = Some(turn(x_turn(5.0), x_turn(20.0 * size)).unwrap());
            clip.events.push(ClipEvent::new("step", 0.5 * seconds, None));
            clip.events.push(ClipEvent::new("swing", 0.2 * seconds, Some(0.7 * seconds)));
        }
        clip
    };
    rig(&joints, CLIPS.iter().enumerate().map(clip))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Every kind of node, option and command, with steps from none to many seconds.
    Wild,
    /// Weights move only by linear fades of [`SHORTEST_FADE`] or more, and nodes have channels to spare.
    Smooth,
}

/// A valid graph for [`asset`]. Every node in it has a name.
#[derive(Clone, Debug)]
pub struct RandomGraph {
    pub text: String,
    /// The name and `type` of each node. All of them lead to the output.
    pub nodes: Vec<(String, &'static str)>,
    style: Style,
}

impl RandomGraph {
    pub fn new(seed: u64, style: Style) -> Self {
        let graph = Self { text: String::new(), nodes: Vec::new(), style };
        let mut writer = Writer { dice: Dice::new(seed), graph, shareable: Vec::new() };
        let output = writer.node(DEPTH, false);
        let root = if writer.wild(2) { "root_motion = { translation = \"extract\" }\n" } else { "" };
        Self { text: format!("output = {output}\n{root}{PREAMBLE}{}", writer.graph.text), ..writer.graph }
    }

    /// With the controls that remember poses on its output.
    pub fn remembering(self) -> Self {
        Self { text: format!("{REMEMBERING}\n{}", self.text), ..self }
    }

    #[track_caller]
    pub fn compile(&self) -> Graph {
        let graph = GraphDef::parse(&self.text).and_then(|definition| Graph::compile(&definition, &asset()));
        graph.unwrap_or_else(|error| panic!("{error}\n{}", self.text))
    }

    /// What a host does in so many frames.
    pub fn timeline(&self, seed: u64, frames: usize) -> Vec<Frame> {
        let mut dice = Dice::new(!seed);
        let frame = |_| {
            let dt = match self.style {
                Style::Wild if dice.one_in(5) => dice.pick(&[0.0, 1e-6, 0.1, 0.25, 1.0, 7.3]),
                _ => dice.between(0.004, 0.04),
            };
            Frame { orders: (0..dice.below(3)).map(|_| self.order(&mut dice)).collect(), dt }
        };
        (0..frames).map(frame).collect()
    }

    fn order(&self, dice: &mut Dice) -> Order {
        let is_wild = self.style == Style::Wild;
        let fades: &[f32] = if is_wild { &[0.0, 0.05, 0.3, 2.0] } else { &[SHORTEST_FADE, 0.4] };
        let (clip, fade) = (dice.pick(&CLIPS[..if is_wild { 5 } else { 3 }]).0, dice.pick(fades));
        let takes_orders =
            |kind| ["slot", "state_machine"].contains(&kind) || is_wild && ["clip", "host_pose"].contains(&kind);
        let nodes: Vec<_> = self.nodes.iter().filter(|node| takes_orders(node.1)).collect();
        if nodes.is_empty() || dice.one_in(2) {
            return match dice.below(8) {
                0 | 1 => Order::Set(dice.pick(&["x", "y"]), Value::Float(dice.between(-0.5, 1.5))),
                2..=4 => Order::Set(dice.pick(&["i", "j"]), Value::Int(dice.below(6) as i32 - 1)),
                5 => Order::Set(if is_wild { dice.pick(&["on", "visible"]) } else { "on" }, dice.one_in(2).into()),
                6 if is_wild => Order::UseOtherSet(dice.one_in(2), fade),
                _ => Order::Set("hit", true.into()),
            };
        }
        let mut play = PlayOptions::default().restart(dice.one_in(2));
        (play.blend_in, play.blend_out) = (dice.sometimes(fades), dice.sometimes(fades));
        (play.looping, play.hold) = (dice.sometimes(&[false, true]), dice.sometimes(&[false, true]));
        if is_wild {
            (play.rate, play.from) = (dice.sometimes(&[-1.0, 0.0, 0.5, 4.0]), dice.sometimes(&[0.1, 0.5]));
            play.to = dice.sometimes(&[0.5, 0.9]);
        }
        let (node, kind) = dice.pick(&nodes);
        let command = match (*kind, dice.below(if is_wild { 11 } else { 5 })) {
            ("state_machine", _) => Command::Enter(dice.pick(&["s0", "s1"]), fade),
            ("host_pose", _) => Command::SetPose(dice.sometimes(&[0.0, 40.0, 170.0])),
            ("slot", 0..=2) => Command::Play(clip, play),
            ("slot", 3) => Command::Queue(clip, play),
            ("slot", 5) => Command::Drive(clip, dice.between(0.0, 1.0), dice.between(0.0, 1.0)),
            ("clip", 0..=3) => Command::Resume,
            (_, 4) => Command::Stop(fade),
            (_, 6) => Command::Replay,
            (_, 7) => Command::SetRate(dice.pick(&[-2.0, 0.0, 1.0, 3.0])),
            (_, 8) => Command::SetClip(clip),
            (_, 9) => Command::Scrub(dice.between(0.0, 2.0)),
            _ => Command::Seek(dice.between(0.0, 2.0)),
        };
        Order::Tell(node.clone(), command)
    }
}

struct Writer {
    dice: Dice,
    graph: RandomGraph,
    /// The finished nodes that give a whole pose, with how deep each may be.
    shareable: Vec<(String, usize)>,
}

impl Writer {
    /// True once in so many times, and only in a wild graph.
    fn wild(&mut self, times: usize) -> bool {
        self.graph.style == Style::Wild && self.dice.one_in(times)
    }

    /// Some of these keys, each after a comma. A smooth graph gets none.
    fn options(&mut self, keys: &[&str]) -> String {
        keys.iter().filter(|_| self.wild(4)).map(|key| format!(", {key}")).collect()
    }

    fn fade(&mut self) -> String {
        match self.wild(2) {
            true => self.dice.pick(&["0", "0.05", "1.5", "\"x\""]).into(),
            false => self.dice.pick(&[SHORTEST_FADE, 0.6]).to_string(),
        }
    }

    fn list(&mut self, mut item: impl FnMut(&mut Self, usize) -> String) -> String {
        (0..2 + self.dice.below(2)).map(|index| item(self, index)).collect::<Vec<_>>().join(", ")
    }

    /// Writes a node, or picks one that has a user already, and returns its name in quotes.
    fn node(&mut self, depth: usize, additive: bool) -> String {
        let fitting: Vec<_> = self.shareable.iter().filter(|node| node.1 <= depth).collect();
        if !additive && !fitting.is_empty() && self.dice.one_in(7) {
            return format!("{:?}", self.dice.pick(&fitting).0);
        }
        let kinds = match (self.graph.style, additive) {
            (Style::Smooth, _) => &KINDS[..5],
            _ if self.dice.one_in(2) => &KINDS[..5],
            (_, true) => &KINDS[..KINDS.len() - 2],
            (_, false) => &KINDS,
        };
        let kind = if depth == 0 || depth < DEPTH && self.dice.one_in(3) { "clip" } else { self.dice.pick(kinds) };
        let mut keys = self.keys(kind, depth.saturating_sub(1), additive);
        if self.wild(3) {
            let (rate, sync) = (self.dice.pick(&["-1", "0", "3", "\"y\""]), self.dice.pick(&["true", "\"feet\""]));
            keys += &self.options(&[&format!("rate = {rate}"), &format!("sync = {sync}"), "snap_when_hidden = true"]);
        }
        if !additive && self.wild(12) {
            keys += &format!(", controls = [{{ {} }}]", CONTROLS[self.graph.nodes.len() % CONTROLS.len()]);
        }
        let name = format!("n{}", self.graph.nodes.len());
        self.graph.text += &format!("{name} = {{ type = {kind:?}{keys} }}\n");
        self.graph.nodes.push((name.clone(), kind));
        self.shareable.extend((!additive).then(|| (name.clone(), depth)));
        format!("{name:?}")
    }

    fn keys(&mut self, kind: &str, below: usize, additive: bool) -> String {
        let is_smooth = self.graph.style == Style::Smooth;
        let channels = if is_smooth { 10 } else { 2 + self.dice.below(3) };
        let ease = format!("ease = {:?}", self.dice.pick(&["cubic", "sine", "ease2", "ease5"]));
        match kind {
            "clip" => {
                let clip = self.dice.pick(&CLIPS[..if is_smooth { 3 } else { 5 }]).0;
                let mode = self.dice.pick(&["loop = true", "loop = false", "ping_pong = true"]);
                let options =
                    self.options(&["notify = true", "start_phase = 0.3", "playing = \"on\"", "alternatives = [\"b\"]"]);
                format!(", clip = {clip:?}, {mode}{options}")
            }
            "select" => {
                let (poses, index) = (self.list(|own, _| own.node(below, additive)), self.dice.pick(&["i", "j", "on"]));
                let (blend, restart) = (self.fade(), self.dice.one_in(2));
                let options = self.options(&[&ease, "inertial = true", "blend_down = 0.1"]);
                format!(", index = {index:?}, poses = [{poses}], blend = {blend}, restart = {restart}{options}")
            }
            "state_machine" => {
                let count = 2 + self.dice.below(3);
                let states: Vec<_> =
                    (0..count).map(|index| format!("s{index} = {}", self.node(below, additive))).collect();
                let transitions: Vec<_> = (0..count + 2).map(|_| self.transition(count, &ease)).collect();
                let (states, transitions) = (states.join(", "), transitions.join(", "));
                format!(", states = {{ {states} }}, transitions = [{transitions}], max_fading = {channels}")
            }
            "slot" => {
                let base = if self.dice.one_in(4) {
                    String::new()
                } else {
                    format!(", base = {}", self.node(below, additive))
                };
                let mut action = |clip| {
                    let options = if self.wild(2) {
                        self.options(&["loop = true", "hold = true", "reference = \"first_frame\""])
                    } else {
                        String::new()
                    };
                    format!("{{ clip = {clip:?}{options} }}")
                };
                let actions = CLIPS.map(|(clip, _)| action(clip)).join(", ");
                let options =
                    self.options(&["default = \"b\"", "index = \"j\"", "end_event = \"fade_out\"", "max_queued = 1"]);
                let fades = format!("blend_in = {SHORTEST_FADE}, blend_out = {SHORTEST_FADE}");
                format!("{base}, actions = [{actions}], {fades}, max_fading = {channels}{options}")
            }
            "random" => {
                let choices = self.list(|own, _| {
                    let options =
                        own.options(&["chance = \"x\"", "repeats = [0, 2]", "rate = [0.5, 2]", "still = true"]);
                    format!("{{ pose = {}, blend = {}{options} }}", own.node(below, additive), own.fade())
                });
                format!(
                    ", choices = [{choices}], repick = {:?}, max_fading = {channels}",
                    self.dice.pick(&["entry", "end"])
                )
            }
            "layers" => {
                let layers = self.list(|own, _| {
                    let (adds, weight) =
                        (own.wild(3), if own.wild(2) { own.dice.pick(&["\"x\"", "\"on\"", "1"]) } else { "0.5" });
                    let (mode, mask) = (if adds { "additive" } else { "override" }, own.options(&["mask = \"knee\""]));
                    format!(
                        "{{ pose = {}, weight = {weight}, mode = {mode:?}{mask} }}",
                        own.node(below, additive || adds)
                    )
                });
                format!(", base = {}, layers = [{layers}]", self.node(below, additive))
            }
            "blend" => {
                let inputs = self.list(|own, _| {
                    format!(
                        "{{ pose = {}, weight = {:?} }}",
                        own.node(below, additive),
                        own.dice.pick(&["x", "y", "eased", "on"])
                    )
                });
                format!(", inputs = [{inputs}]")
            }
            "blend_1d" => {
                let points = self.list(|own, index| {
                    format!("{{ pose = {}, at = {} }}", own.node(below, additive), index as f32 / 2.0)
                });
                format!(", x = {:?}, points = [{points}]", self.dice.pick(&["x", "eased", "tween(y, 0.3)"]))
            }
            "blend_2d" => {
                let point = |at| format!("{{ pose = {}, at = {at:?} }}", self.node(below, additive));
                format!(", x = 'x', y = 'y', points = [{}]", [[0, 0], [1, 0], [0, 1]].map(point).join(", "))
            }
            "mirror" => {
                format!(", pose = {}, active = 'on', plane = 'x', auto_pairs = false", self.node(below, additive))
            }
            "recipe" => format!(", recipe = 'hurried', with = {{ pose = {} }}", self.node(below, additive)),
            "aim_offset" => format!(", pose = {}, profiles = ['look'], aim = ['x', 'y']", self.node(below, additive)),
            _ => String::new(),
        }
    }

    fn transition(&mut self, states: usize, ease: &str) -> String {
        let from =
            if self.dice.one_in(3) { String::new() } else { format!(", from = \"s{}\"", self.dice.below(states)) };
        let rule = self.dice.pick(&[
            "when = \"hit\"",
            "when = \"i == 1\", after = 0.1",
            "when = \"delay(on, 0.1)\", after = 0.2",
            "exit = 1, after = 0.05",
            "exit = 0.4, when = \"j > 1\", after = 0.05",
            "after = 0.45",
        ]);
        let rule =
            if self.wild(3) { self.dice.pick(&["exit = 1", "when = \"on\"", "when = \"x > 0.5\""]) } else { rule };
        let options = self.options(&[ease, "inertial = true", "interruptible = false", "priority = 1"]);
        format!("{{ to = \"s{}\"{from}, {rule}, blend = {}{options} }}", self.dice.below(states), self.fade())
    }
}

/// What the host does before one advance, and that advance's seconds.
#[derive(Clone, Debug)]
pub struct Frame {
    pub orders: Vec<Order>,
    pub dt: f32,
}

impl Frame {
    /// Gives a character the orders. Some are refused, such as one for a node whose state is not playing.
    pub fn give(&self, crowd: &mut Crowd, id: CharacterId) -> Vec<Result<()>> {
        self.orders.iter().map(|order| order.give(crowd, id)).collect()
    }
}

#[derive(Clone, Debug)]
pub enum Order {
    Set(&'static str, Value),
    /// With the seconds to fade for.
    UseOtherSet(bool, f32),
    Tell(String, Command),
}

/// Each is the method of [`Crowd`] with that name.
#[derive(Clone, Copy, Debug)]
pub enum Command {
    Play(&'static str, PlayOptions),
    Queue(&'static str, PlayOptions),
    /// With a time and a weight.
    Drive(&'static str, f32, f32),
    Stop(f32),
    Resume,
    Replay,
    Seek(f32),
    Scrub(f32),
    SetRate(f32),
    SetClip(&'static str),
    Enter(&'static str, f32),
    /// The rest pose with the knee bent by so many degrees, or none.
    SetPose(Option<f32>),
}

impl Order {
    pub fn give(&self, crowd: &mut Crowd, id: CharacterId) -> Result<()> {
        let graph = crowd.graph().clone();
        let (node, command) = match *self {
            Self::Set(name, value) => return crowd.set(id, graph.parameter(name)?, value),
            Self::UseOtherSet(uses, fade) => {
                return crowd.use_sets(id, &[graph.animation_set("other")?][..uses.into()], fade);
            }
            Self::Tell(ref node, command) => (graph.node(node)?, command),
        };
        match command {
            Command::Play(clip, options) => crowd.play(id, node, graph.name(clip)?, options).map(drop),
            Command::Queue(clip, options) => crowd.queue(id, node, graph.name(clip)?, options).map(drop),
            Command::Drive(clip, time, weight) => {
                crowd.drive(id, node, &[Driven::new(graph.name(clip)?, time, weight)])
            }
            Command::Stop(fade) => crowd.stop(id, node, fade),
            Command::Resume => crowd.resume(id, node),
            Command::Replay => crowd.replay(id, node),
            Command::Seek(time) => crowd.seek(id, node, time),
            Command::Scrub(time) => crowd.scrub(id, node, time),
            Command::SetRate(rate) => crowd.set_rate(id, node, rate),
            Command::SetClip(clip) => crowd.set_clip(id, node, graph.name(clip)?),
            Command::Enter(state, fade) => crowd.enter(id, node, graph.name(state)?, fade),
            Command::SetPose(bend) => {
                let mut pose: Vec<Transform> =
                    graph.asset().skeleton().joints().iter().map(|joint| joint.rest).collect();
                pose[2].rotation = x_turn(bend.unwrap_or(0.0)).to_array();
                crowd.set_pose(id, node, bend.map(|_| &pose[..]))
            }
        }
    }
}
