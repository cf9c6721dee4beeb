//! The graphs under test: each node and control alone, with the host's values in all its inputs, and random graphs.

use crate::common::compile;
use crate::random_graph::{Frame, RandomGraph, Style, asset};
use crate::support::FRAMES;
use std::panic::catch_unwind;
use throng::Graph;

const RANDOM_GRAPHS: u64 = 16;

/// Each is the keys of a node.
const NODES: [&str; 17] = [
    "clip = 'a', rate = 'x', start_phase = 'y', notify = true",
    "clip = 'a', ping_pong = true, rate = 'x', sync_offset = 'y'",
    "clip = 'a', frame = 'x'",
    "type = 'blend', inputs = [{ pose = 'a', weight = 'x' }, { pose = 'b', weight = 'y' }, { pose = 'c', weight = 'x' }]",
    "type = 'blend_1d', x = 'x', start_phase = 'y', points = [{ at = 0, pose = 'a' }, { at = 1, pose = 'b' }], sync = 'feet'",
    "type = 'blend_1d', x = 'x', wrap = 2, points = [{ at = 0, pose = 'a' }, { at = 1, pose = 'b' }], rate = 'y'",
    "type = 'blend_2d', x = 'x', y = 'y', points = [
        { at = [0, 0], pose = 'a' }, { at = [1, 0], pose = 'b' }, { at = [0, 1], pose = 'c' }]",
    "type = 'blend_2d', x = 'x', y = 'y', wrap = 2, points = [
        { at = [0, 0], pose = 'a' }, { at = [1, 0], pose = 'b' },
        { at = [0, 1], pose = 'c' }, { at = [1, 1], pose = 'd' }]",
    "type = 'layers', base = 'a', layers = [
        { pose = 'b', weight = 'x', mask = 'knee', space = 'model' }, { pose = 'c', weight = 'y', mode = 'additive' }]",
    "type = 'aim_offset', pose = 'a', profiles = ['look'], profile = 'i', aim = ['x', 'y'], offset = ['y', 'x']",
    "type = 'mirror', pose = { clip = 'a', rate = 'x' }, active = 'on', plane = 'x', auto_pairs = false",
    "type = 'select', index = 'i', poses = ['a', 'b', 'c'], blend = 'x'",
    "type = 'select', index = 'i', poses = ['a', 'b', 'c'], blend = 'x', inertial = true",
    "type = 'slot', base = 'a', actions = ['b', 'd', { clip = 'c', loop = true }], index = 'i', rate = 'x'",
    "type = 'random', choices = [{ pose = 'a', chance = 'x', blend = 'y' }, { pose = 'a', chance = 'x' }], repick = 'end'",
    "type = 'state_machine', states = { p = 'a', q = 'b', r = 'c' }, rate = 'y', blend = 'x', transitions = [
        { to = 'q', when = 'i == 1', inertial = true }, { to = 'r', when = 'i == 2', after = 'y', exit = 0.1 }]",
    // Its states form a loop of instant transitions while `x` is large.
    "type = 'state_machine', states = { p = 'a', q = { clip = 'still', loop = false }, r = 'b' }, blend = 0,
        transitions = [
        { from = 'p', to = 'q', when = 'abs(x) > 100' }, { from = 'q', to = 'r', exit = 1 }, { from = 'r', to = 'p' }]",
];

/// Each is the keys of a control.
const CONTROLS: [&str; 19] = [
    "type = 'two_bone_ik', start = 'hip', middle = 'knee', end = 'foot', target = 'v', pole = 'v', twist = 'x', \
        soften = 'y', rotation = 'euler(v)'",
    "type = 'two_bone_ik', start = 'hip', middle = 'knee', end = 'foot', target = 'position + v', space = 'world', \
        pole_target = 'v', pole_space = 'parent', end_rotation = 'model', align = true, joint_scale = 'x'",
    "type = 'aim', joint = 'foot', target = 'position + v', space = 'world', chain = 3, upright = true, yaw_limits = 60, \
        offset = [0, 0.1, 0], beyond_limit = 'fade', smooth = 0.1",
    "type = 'aim', joint = 'knee', direction = 'v', space = 'parent', max_angle = 70, weight = 'y'",
    "type = 'aim', joint = 'foot', target = 'v', space = 'self', spring = { transfer = 0.5 }",
    "type = 'chain_ik', start = 'hip', end = 'foot', target = 'v', iterations = 12",
    "type = 'chain_ik', start = 'hip', end = 'foot', target = 'v', space = 'root', max_angle = 60, iterations = 12",
    "type = 'joint', joint = 'knee', amplify = 'x', add_translation = 'v', add_rotation = 'euler(v)', scale = 'x', \
        stretch = 'v', max_distance = 'y', max_angle = 'y'",
    "type = 'joint', joint = 'foot', set_translation = 'position + v', set_rotation = 'euler(v)', space = 'world', \
        axes = 'xz'",
    "type = 'joint', joint = 'foot', copy_translation = 'hip', copy_rotation = 'hip', add_translation = 'v', \
        space = 'knee'",
    "type = 'twist', joint = 'knee', source = 'foot', factor = 'x', active = 'on'",
    "type = 'spline', start = 'hip', end = 'foot', start_tension = 'x', end_tension = 'y'",
    "type = 'turret', joint = 'hip', pitch_joint = 'knee', yaw = 'x', pitch = 'y', roll = 'x', speed = '400 * y'",
    "type = 'turret', joint = 'hip', direction = 'v', speed = '400 * x', yaw_limits = [-100, 100]",
    "type = 'trail', start = 'hip', end = 'foot', relax = '20 * x', wind = 'v', max_stretch = 'y'",
    "type = 'trail', start = 'hip', end = 'foot', stiffness = '200 * x', damping = '60 * y', gravity = 'v', wind = 'v'",
    "type = 'hug_ground', joint = 'foot', height = 'x', max_distance = 'x', max_speed = '4 * y'",
    "type = 'foot_placement', legs = [{ end = 'foot', planted = 'on' }], lock = {}, body = { joint = 'hip' }, \
        conform = { joint = 'root' }, look_ahead = 0.1, velocity = 'v'",
    "type = 'foot_placement', legs = [{ end = 'foot' }], ray = 'along_leg', mode = 'plant', \
        floor = { position = 'v', rotation = 'euler(v)' }",
];

const TABLES: &str = "
[parameters]
x = 0.0
y = 0.0
i = 'int'
on = false

[expressions]

[groups.feet]
markers = ['step']
rate = 'y'

[aim_profiles.look]
clips = { center = 'a', left = 'b', up = 'c' }
joints = ['hip']
";

const SOCKETS: &str = "
[sockets]
toe = { joint = 'foot', translation = [0, 0, 0.1] }

[sweeps.kick]
socket = 'toe'
event = 'swing'
points = [[0, 0, 0.2]]
";

const LEVELS: &str =
    "levels = [{}, { every = 2, smooth_motion = true }, { every = 2, interpolate = true, drop = 'rest' }]";

/// What a character that has had bad inputs comes to share with one that has not.
#[derive(Clone, Copy, PartialEq)]
pub enum Recovers {
    Pose,
    /// Its clips' weights and pace, but not their phases.
    Weights,
    /// It may have taken other transitions, so only its size.
    Size,
}

#[derive(Clone)]
pub struct Subject {
    name: String,
    pub text: String,
    /// The level of detail for characters, if it has levels.
    pub level: Option<usize>,
    pub recovers: Recovers,
    /// The commands of each frame, if it takes any.
    pub timeline: Vec<Frame>,
}

impl Subject {
    fn new(name: &str, text: &str, recovers: Recovers) -> Self {
        let text = text.replacen("[parameters]\n", "[parameters]\nv = 'vec3'\n", 1) + SOCKETS;
        Self { name: name.chars().take(90).collect(), text, level: None, recovers, timeline: Vec::new() }
    }

    fn with_levels(&self, level: usize) -> Self {
        let (name, text) = (format!("level {level} of {}", self.name), format!("{LEVELS}\n{}", self.text));
        Self { name, text, level: Some(level), ..self.clone() }
    }

    /// With parameters that scale the root, the hip and the knee before the other controls run.
    pub fn scalable(&self) -> Self {
        let first = "controls = [{ type = 'joint', scalable = ['root', 'hip', 'knee'] }, ";
        Self { text: self.text.replacen("controls = [", first, 1), ..self.clone() }
    }

    /// With `x`, `y` and `v` as quotients of the parameters `top` and `bottom`.
    pub fn dividing(&self) -> Self {
        let quotients = "[expressions]\nx = 'top / bottom'\ny = 'top % bottom'\nv = '[top, -top, top] / bottom'\n";
        let text = self.text.replacen("v = 'vec3'\nx = 0.0\ny = 0.0\n", "top = 0.0\nbottom = 0.0\n", 1);
        Self { text: text.replacen("[expressions]\n", quotients, 1), ..self.clone() }
    }

    /// Without the springy trail of a random graph, which its switches whip about, so that any rounding grows.
    pub fn without_whip(&self) -> Self {
        let lines = self.text.split_inclusive('\n').filter(|line| !line.contains("stiffness = 80"));
        Self { text: lines.collect(), ..self.clone() }
    }

    pub fn compile(&self) -> Graph {
        compile(&asset(), &self.text)
    }
}

/// Every graph, with levels and without.
pub fn all() -> Vec<Subject> {
    let graph = |node: &str, control: &str| {
        let extract = "root_motion = { translation = 'extract' }";
        format!("output = 'top_node'\n{extract}\ncontrols = [{control}]\n{TABLES}\n[nodes]\ntop_node = {{ {node} }}\n")
    };
    let nodes = NODES.map(|node| Subject::new(node, &graph(node, ""), Recovers::Weights));
    let controls =
        CONTROLS.map(|keys| Subject::new(keys, &graph("clip = 'a'", &format!("{{ {keys} }}")), Recovers::Pose));
    let random = (0..RANDOM_GRAPHS).map(|seed| {
        let graph = RandomGraph::new(seed, Style::Wild).remembering();
        Subject {
            timeline: graph.timeline(seed, FRAMES),
            ..Subject::new(&format!("seed {seed}"), &graph.text, Recovers::Size)
        }
    });
    let all = nodes.into_iter().chain(controls).chain(random).enumerate();
    all.flat_map(|(index, subject)| [subject.with_levels(1 + index % 2), subject]).collect()
}

/// Runs a check on every graph, and names all that fail it.
pub fn for_all(check: fn(&Subject)) {
    let fails =
        |subject: &Subject| catch_unwind(|| check(subject)).inspect_err(|_| eprintln!("in {}", subject.name)).is_err();
    assert_eq!(all().into_iter().filter(fails).count(), 0, "so many graphs failed");
}
