//! Selects, state machines, random picks, slots, host poses and shared nodes, and the fades between poses.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/counting.rs"]
mod counting;
#[path = "../common/random_graph.rs"]
mod random_graph;

mod allocation;
mod host_pose;
mod inertia;
mod machine;
mod masked_slots;
mod properties;
mod random;
mod random_state;
mod select;
mod shared;
mod slot;
mod slot_commands;

use common::{Actor, assert_near, held, ramp, rig, turned, y_turn};
use throng::asset::{Asset, ClipEvent};

/// Two joints. `A` to `E` hold the root's x at 0, 10, 20, 30 and 40 for a second, and in `ramp1` to `ramp4` it is the
/// clip's time. `ramp2` has the event `half` at 1 s. `turn10` to `turn90` turn both joints about Y.
fn asset() -> Asset {
    let stills =
        ["A", "B", "C", "D", "E"].into_iter().zip(0u8..).map(|(name, tens)| held(name, 10.0 * f32::from(tens)));
    let mut ramps = [1.0, 2.0, 4.0].map(|seconds| ramp(&format!("ramp{seconds}"), seconds));
    ramps[1].events.push(ClipEvent::new("half", 1.0, None));
    let turns = [10.0, 20.0, 90.0].map(|by| turned(&format!("turn{by}"), &[(0, y_turn(by)), (1, y_turn(by))]));
    rig(&[("root", None, [0.0; 3]), ("arm", Some(0), [0.0, 1.0, 0.0])], stills.chain(ramps).chain(turns))
}

/// A graph whose output is the node `n`, with these keys and any tables after them.
fn graph(keys: &str) -> String {
    let parameters = "{ i = 'int', j = 'int', x = 0.0, on = false, hit = 'trigger', v = [0, 0, 0] }";
    format!("output = 'n'\nparameters = {parameters}\n[nodes.n]\n{keys}")
}

/// A character of [`graph`] that has taken a step of no length.
#[track_caller]
fn actor(keys: &str) -> Actor {
    let mut actor = Actor::new(&asset(), &graph(keys));
    actor.step(0.0);
    actor
}

#[track_caller]
fn refusal(keys: &str) -> String {
    common::refusal(&asset(), &graph(keys))
}

/// Asserts the root's x after each of several steps of `dt`.
#[track_caller]
fn assert_path(actor: &mut Actor, dt: f32, path: &[f32]) {
    for &x in path {
        assert_near(actor.step(dt).x(), x);
    }
}

/// The events of so many steps, each with the seconds from the first step's start, to a millisecond.
fn timed(actor: &mut Actor, steps: usize, dt: f32) -> Vec<String> {
    let mut all = Vec::new();
    for step in 0..steps {
        let events = actor.step(dt).events().into_iter().zip(actor.crowd.events());
        all.extend(events.map(|(text, event)| format!("{text} {:.3}", step as f32 * dt + event.time())));
    }
    all
}
