//! A graph with every kind of state, inputs for it, and a record of all that it gives.

use crate::common::dice::Dice;
use crate::common::*;
use throng::asset::{Asset, ClipEvent, Track};
use throng::model::GraphDef;
use throng::{CharacterId, Crowd, CrowdOptions, Graph, Output, PlayOptions, Transform, Value};

pub const TEXT: &str = include_str!("hero.toml");
pub const DT: f32 = 1.0 / 60.0;

/// In every clip the root's x is the clip's time. `swing` has `hit` open from 0.2 s to 0.8 s.
pub fn asset() -> Asset {
    let clips = [("idle", 1.3), ("walk", 1.1), ("run", 0.7), ("swing", 1.0), ("wave", 0.6), ("fall", 0.9)];
    let clips = clips.map(|(name, seconds)| {
        let mut clip = ramp(name, seconds);
        let keys = [(0.0, z_turn(20.0 * seconds).to_array()), (seconds, x_turn(60.0 * seconds).to_array())];
        clip.joint_mut(1).rotation = Some(Track::linear(keys).unwrap());
        clip.events.push(match name {
            "swing" => ClipEvent::new("hit", 0.2, Some(0.8)),
            "walk" | "run" => ClipEvent::new("contact", 0.1, Some(0.4)),
            _ => ClipEvent::new("tick", 0.3, None),
        });
        clip
    });
    rig(&[("root", None, [0.0; 3]), ("arm", Some(0), [0.0, 1.0, 0.0]), ("hand", Some(1), [0.0, 1.0, 0.0])], clips)
}

#[track_caller]
pub fn compile(text: &str) -> Graph {
    Graph::compile(&GraphDef::parse(text).unwrap(), &asset()).unwrap()
}

pub fn crowd(graph: &Graph, characters: usize) -> Crowd {
    let options = CrowdOptions::default().threads(1).outputs([Output::Local]);
    let mut crowd = Crowd::with_options(graph, options).unwrap();
    (0..characters).for_each(|_| _ = crowd.spawn());
    crowd
}

/// Gives a character what input follows from `seed`, often none. A command that does not apply just now is refused.
pub fn poke(crowd: &mut Crowd, id: CharacterId, seed: u64) {
    let (graph, mut dice) = (crowd.graph().clone(), Dice::new(seed));
    let (node, name) = (|name| graph.node(name).unwrap(), |text| graph.name(text).unwrap());
    let (choice, number, flag) = (dice.below(100), dice.below(1000) as f32 / 1000.0, dice.below(2) == 0);
    let mut set = |name, value: Value| crowd.set(id, graph.parameter(name).unwrap(), value);
    let action = name(["swing", "wave", "idle"][dice.below(3)]);
    _ = match choice {
        0..=3 => set("speed", (5.0 * number * f32::from(flag)).into()),
        4..=5 => set("stance", i32::from(flag).into()),
        6..=7 => set("jump", true.into()),
        8 => set("limp", flag.into()),
        9 => set("look", [number, 0.0, 1.0].into()),
        10..=11 => {
            crowd.play(id, node("upper"), action, PlayOptions::default().rate(0.5 + number).restart(flag)).map(drop)
        }
        12..=13 => crowd.queue(id, node("upper"), action, PlayOptions::default().from(number / 4.0)).map(drop),
        14 => crowd.stop(id, node("upper"), number),
        15 => crowd.use_sets(id, &[graph.animation_set("hurt").unwrap()][..usize::from(flag)], number),
        16..=17 => crowd.enter(id, node("body"), name(if flag { "air" } else { "move" }), number),
        18 => crowd.set_rate(id, node("leap"), 2.0 * number),
        19 => crowd.set_clip(id, node("leap"), name(if flag { "wave" } else { "swing" })),
        20 => crowd.scrub(id, node("walk"), number),
        21 => crowd.drive(id, node("upper"), &[throng::Driven::new(action, number, 0.7)]),
        22 => {
            let local = Transform { rotation: y_turn(90.0 * number).to_array(), ..Transform::IDENTITY };
            crowd.set_pose(id, node("ragdoll"), flag.then_some(&[local; 3]))
        }
        _ => Ok(()),
    };
}

/// Pokes every character for one frame.
pub fn poke_all(crowd: &mut Crowd, frame: u64) {
    for id in crowd.characters().collect::<Vec<_>>() {
        poke(crowd, id, frame << 16 | id.index() as u64);
    }
}

/// A character's pose, root motion and events. Floats are printed so that they differ if their bits do.
pub fn outcome(crowd: &Crowd, id: CharacterId) -> String {
    let graph = crowd.graph();
    let events = crowd.events().iter().filter(|event| event.character() == id).map(|event| {
        let node = event.node().map(|node| graph.node_name(node).unwrap());
        (event.kind(), graph.text(event.name()).unwrap(), node, event.weight(), event.time(), event.values())
    });
    format!("{:?}", (crowd.local(id).unwrap(), crowd.root_motion(id).unwrap(), events.collect::<Vec<_>>()))
}

/// Advances one frame, and returns every character's id and outcome.
pub fn step(crowd: &mut Crowd) -> Vec<(CharacterId, String)> {
    crowd.update(DT).unwrap();
    crowd.characters().map(|id| (id, outcome(crowd, id))).collect()
}

/// Plays some frames with their inputs.
pub fn play(crowd: &mut Crowd, frames: std::ops::Range<u64>) -> Vec<(CharacterId, String)> {
    let frame = |frame| {
        poke_all(crowd, frame);
        step(crowd)
    };
    frames.flat_map(frame).collect()
}

pub fn snapshot(crowd: &Crowd) -> Vec<u8> {
    let mut bytes = Vec::new();
    crowd.snapshot(&mut bytes);
    bytes
}

pub fn nth(crowd: &Crowd, index: usize) -> CharacterId {
    crowd.characters().nth(index).unwrap()
}
