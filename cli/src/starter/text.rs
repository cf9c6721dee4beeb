//! Writes a starter graph, with comments for the person who will edit it.

use super::casting::{Action, Cast, Gait, Jump, rounded};
use super::rig::{Head, Rig};
use crate::print::{fixed, visible};
use glam::DVec3;

/// So that a crowd does not move in unison.
const RANDOM_START: &str = "start_phase = \"rand()\"";

/// The file as it grows. TOML wants its top-level keys first, and the parameters read best before their users.
#[derive(Default)]
struct File {
    parameters: Vec<String>,
    tables: Vec<String>,
}

pub(super) fn graph(cast: &Cast, rig: &Rig) -> String {
    let mut file = File::default();
    let movement = file.movement(cast, rig);
    let output = file.slots(cast, rig, movement);
    file.feet(rig, cast.jump.is_some());
    rig.head.iter().for_each(|head| file.head(head));
    rig.tail.into_iter().for_each(|tail| file.tail(tail));

    let mut text = format!("version = 1\noutput = {output}\n");
    if let Some(joint) = cast.travelling_joint {
        text += "\n# Travel is taken out of the clips, and reported for the host to apply.\n";
        text += &format!("root_joint = {}\n", quoted(joint));
        text += "root_motion = { translation = { x = \"extract\", z = \"extract\" } }\n";
    }
    if !file.parameters.is_empty() {
        text += &format!("\n[parameters]\n{}\n", file.parameters.join("\n"));
    }
    file.tables.iter().fold(text, |text, table| format!("{text}\n{table}\n"))
}

/// A TOML string. JSON's escapes are all TOML's too.
pub fn quoted(text: &str) -> String {
    visible(&serde_json::Value::from(text).to_string())
}

/// Spelled as a table, since a name alone could be taken for a node's.
fn clip(name: &str, options: &str) -> String {
    format!("{{ clip = {}{options} }}", quoted(name))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[\n{}]", items.into_iter().map(|item| format!("    {item},\n")).collect::<String>())
}

fn vector(vector: DVec3, decimals: usize) -> String {
    format!("[{}]", vector.as_vec3().to_array().map(|number| fixed(number, decimals)).join(", "))
}

impl File {
    /// Adds a node, and returns the pose that names it.
    fn node(&mut self, comment: &str, name: &str, kind: &str, keys: &[String]) -> String {
        self.tables.push(format!("# {comment}\n[nodes.{name}]\ntype = \"{kind}\"\n{}", keys.join("\n")));
        quoted(name)
    }

    /// The pose of standing, moving and jumping, if there is any clip for those.
    fn movement(&mut self, cast: &Cast, rig: &Rig) -> Option<String> {
        // Without gaits it may be any clip at all, which is better seen from its start.
        let start = if cast.gaits.is_empty() { String::new() } else { format!(", {RANDOM_START}") };
        let (idle, gait) = (cast.idle.map(|idle| clip(idle, &start)), self.gait(cast, rig));
        let ground = match (idle, gait) {
            (Some(idle), Some(gait)) => {
                let [stop, start] = [0.05, 0.1].map(|share| rounded(share * cast.gaits[0].speed));
                let transitions = list([
                    format!("{{ from = \"stand\", to = \"move\", when = \"speed > {start}\" }}"),
                    format!("{{ from = \"move\", to = \"stand\", when = \"speed < {stop}\" }}"),
                ]);
                let keys = [
                    format!("states = {{ stand = {idle}, move = {gait} }}"),
                    "blend = 0.25".into(),
                    format!("transitions = {transitions}"),
                ];
                self.node(
                    "It starts at a higher speed than it stops at, so that it cannot flicker.",
                    "movement",
                    "state_machine",
                    &keys,
                )
            }
            (idle, gait) => idle.or(gait)?,
        };
        Some(cast.jump.as_ref().map_or(ground.clone(), |jump| self.jump(jump, &ground)))
    }

    fn gait(&mut self, cast: &Cast, rig: &Rig) -> Option<String> {
        let slowest = cast.gaits.first()?.speed;
        let (speed, least_rate) = if cast.idle.is_some() { (0.0, 0.4) } else { (slowest, 0.0) };
        self.parameters.push(format!("speed = {speed:?}  # metres a second"));
        let mut keys = vec![RANDOM_START.to_owned()];
        if let ([left, right, ..], true) = (&rig.legs[..], cast.steps_in_turn) {
            let feet = [left[2], right[2]].map(quoted).join(", ");
            self.tables
                .push(format!("# The gaits keep in step by when these feet land.\n[groups.steps]\nfeet = [{feet}]"));
            keys.push("sync = \"steps\"".into());
        }
        Some(match rig.is_quadruped() && cast.gaits.len() > 1 {
            true => self.gaits_in_turn(&cast.gaits, least_rate, &keys),
            false => self.mixed_gaits(cast, least_rate, keys),
        })
    }

    fn mixed_gaits(&mut self, cast: &Cast, least_rate: f32, more_keys: Vec<String>) -> String {
        let (slowest, fastest) = (cast.gaits[0].speed, cast.gaits[cast.gaits.len() - 1].speed);
        let rate = format!("rate = \"clamp(speed / {slowest}, {least_rate}, 1) * max(speed / {fastest}, 1)\"");
        let point = |gait: &Gait| format!("{{ at = {}, pose = {} }}", gait.speed, clip(gait.clip, ""));
        let points = format!("points = {}", list(cast.gaits.iter().map(point)));
        let comment = match cast.speeds_are_measured {
            true => {
                "Each clip sits at the speed at which its feet cover the ground. Beyond the ends, the rate follows."
            }
            false => "These speeds are guesses. Put each clip at the speed at which its feet cover the ground.",
        };
        self.node(comment, "gait", "blend_1d", &[vec!["x = \"speed\"".into(), rate], more_keys, vec![points]].concat())
    }

    fn gaits_in_turn(&mut self, gaits: &[Gait], least_rate: f32, clip_keys: &[String]) -> String {
        let changes = gaits.windows(2).map(|pair| rounded(pair[0].speed.midpoint(pair[1].speed)));
        let bounds = [0.0].into_iter().chain(changes).chain([gaits[gaits.len() - 1].speed]);
        let bounds = bounds.map(|bound| bound.to_string()).collect::<Vec<_>>().join(", ");
        let pose = |gait: &Gait| {
            clip(
                gait.clip,
                &format!(", rate = \"max(speed / {}, {least_rate})\", {}", gait.speed, clip_keys.join(", ")),
            )
        };
        let keys = [
            format!("index = \"band(speed, [{bounds}], 0.1)\""),
            "blend = 0.25".into(),
            format!("poses = {}", list(gaits.iter().map(pose))),
        ];
        let comment =
            "Four feet land in another order in each gait, so one plays at a time, at the rate for the speed.";
        self.node(comment, "gait", "select", &keys)
    }

    fn jump(&mut self, &Jump { start, air, air_loops, land }: &Jump, ground: &str) -> String {
        self.parameters.push("airborne = false".into());
        let once = |name| clip(name, ", loop = false");
        let air = if air_loops { clip(air, "") } else { once(air) };
        let states =
            [("ground", Some(ground.into())), ("rise", start.map(once)), ("air", Some(air)), ("land", land.map(once))];
        let mut keys: Vec<String> =
            states.into_iter().filter_map(|(name, pose)| Some(format!("states.{name} = {}", pose?))).collect();

        let (first, last) = (start.map_or("air", |_| "rise"), land.map_or("ground", |_| "land"));
        let down = land.map_or("\"ground\"", |_| "[\"ground\", \"land\"]");
        let up = start.map_or("\"air\"", |_| "[\"rise\", \"air\"]");
        let transitions = [
            Some(format!("{{ from = {down}, to = \"{first}\", when = \"airborne\" }}")),
            Some(format!("{{ from = {up}, to = \"{last}\", when = \"not airborne\" }}")),
            start.map(|_| "{ from = \"rise\", to = \"air\", exit = 0.9 }".into()),
            land.map(|_| "{ from = \"land\", to = \"ground\", exit = 0.6, blend = 0.25 }".into()),
        ];
        keys.extend(["blend = 0.1".into(), format!("transitions = {}", list(transitions.into_iter().flatten()))]);
        self.node("The host's physics says when it is in the air.", "jump", "state_machine", &keys)
    }

    /// Puts the actions over `base`, and returns the graph's output.
    fn slots(&mut self, cast: &Cast, rig: &Rig, base: Option<String>) -> String {
        let action = |action: &Action| match action {
            Action { holds: true, .. } => clip(action.clip, ", hold = true"),
            Action { loops: true, .. } => clip(action.clip, ", loop = true"),
            _ => quoted(action.clip),
        };
        let Some(mut pose) = base else {
            return self.node(
                "The asset has no clips, so this is the rest pose until the host sets another.",
                "pose",
                "host_pose",
                &[],
            );
        };
        if let Some(spine) = rig.spine.filter(|_| !cast.gestures.is_empty()) {
            let actions = list(cast.gestures.iter().map(|name| quoted(name)));
            let keys = [format!("base = {pose}"), format!("mask = {}", quoted(spine)), format!("actions = {actions}")];
            pose = self.node("These play on the upper body, while the legs go on.", "upper", "slot", &keys);
        }
        if !cast.actions.is_empty() {
            let keys = [format!("base = {pose}"), format!("actions = {}", list(cast.actions.iter().map(action)))];
            pose = self.node("The host plays these over the whole body, with `Crowd::play`.", "actions", "slot", &keys);
        }
        pose
    }

    fn feet(&mut self, rig: &Rig, can_jump: bool) {
        if rig.legs.is_empty() {
            return;
        }
        // A biped stands with straight knees, which softening would bend.
        let soften = if rig.is_quadruped() { ", soften = 0.95" } else { "" };
        let leg = |leg: &[&str; 3]| {
            let [start, middle, end] = leg.map(quoted);
            format!("{{ start = {start}, middle = {middle}, end = {end}{soften} }}")
        };
        let mut lines = vec![
            "# Feet follow uneven ground, once the host answers their rays.\n[[controls]]\ntype = \"foot_placement\""
                .into(),
            format!("legs = {}\nbody = {{}}", list(rig.legs.iter().map(leg))),
        ];
        let pivot = rig.root.map_or(String::new(), |root| format!("joint = {}, ", quoted(root)));
        lines.extend(rig.is_quadruped().then(|| format!("conform = {{ {pivot}roll = 0.4 }}")));
        lines.extend(can_jump.then(|| "airborne = \"airborne\"".into()));
        self.tables.push(lines.join("\n"));
    }

    fn tail(&mut self, ends: [&str; 2]) {
        let [start, end] = ends.map(quoted);
        self.tables.push(format!(
            "# The tail lags behind turns, once the host sets `position` and `rotation`.\n[[controls]]\ntype = \"trail\"\n\
             start = {start}\nend = {end}\nrelax = 20"
        ));
    }

    fn head(&mut self, head: &Head) {
        self.parameters.push("looking = false".into());
        self.parameters.push(format!("look_at = {}  # in model space", vector(head.ahead, 2)));
        let forward = head.forward.map_or(String::new(), |forward| format!("forward = {}\n", vector(forward, 3)));
        self.tables.push(format!(
            "[[controls]]\ntype = \"aim\"\njoint = {}\n{forward}chain = {}\ntarget = \"look_at\"\nactive = \"looking\"\n\
             yaw_limits = 70\npitch_limits = 40\nsmooth = 0.08",
            quoted(head.joint),
            head.chain
        ));
    }
}
