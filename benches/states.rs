//! That cost follows what is active: a state machine of 5 states against one of 200.
//!
//! Each state has its own masked layer, and characters are spread over the states at random. The crowds take turns
//! frame by frame, so that a machine whose speed drifts slows all alike; criterion would time one after the other.

mod common;

use std::time::Instant;
use throng::model::{Branch, Clip, Control, GraphDef, Layer, Layers, Mask, Node, ParameterType};
use throng::model::{StateMachine, Transition, TwoBoneIk};
use throng::{Backend, Crowd, CrowdOptions, Graph};

const FRAMES: usize = 300;
const CHARACTERS: usize = 10_000;
/// Both machines draw on the same clips, as many as five states use, so that they differ in nothing but their size.
const CLIPS: usize = 10;

/// With `ik`, every fourth state has a control of its own.
fn machine(states: usize, ik: bool) -> GraphDef {
    let mut machine = StateMachine::default();
    for state in 0..states {
        let clip = |offset| Clip::new(format!("c{}", (2 * state + offset) % CLIPS)).start_phase("phase");
        let branch = Branch::new(format!("j{}", state % 2)).weight(1.0 - state as f32 / 400.0);
        let layer = Layer::new(clip(1)).weight(0.7).mask(Mask::default().branches([branch]));
        let onward = Transition::new(format!("s{}", (state + 1) % states)).from(&*format!("s{state}")).when("next");
        let limb = Control::from(TwoBoneIk::new("j2", "j3", "j4").offset([0.0, 0.05, 0.0]));
        let pose = Node::new(Layers::new(clip(0)).layer(layer))
            .controls(Vec::from_iter((ik && state % 4 == 0).then_some(limb)));
        machine = machine.state(format!("s{state}"), pose).transition(onward);
    }
    GraphDef::new("machine").node("machine", machine).parameter("phase", 0.0).parameter("next", ParameterType::Trigger)
}

fn crowd(graph: &Graph, states: usize, options: CrowdOptions) -> Crowd {
    let mut crowd = Crowd::with_options(graph, options).unwrap();
    for character in 0..CHARACTERS {
        let (id, state) = (crowd.spawn(), (common::scatter(character) * states as f32) as usize);
        crowd.set(id, graph.parameter("phase").unwrap(), common::scatter(CHARACTERS + character)).unwrap();
        crowd.enter(id, graph.node("machine").unwrap(), graph.name(&format!("s{state}")).unwrap(), 0.0).unwrap();
    }
    crowd
}

fn main() {
    let asset = common::rig(CLIPS);
    let mut cases = [("5 states", 5, false), ("200 states", 200, false), ("200 states, 50 with IK", 200, true)].map(
        |(name, states, ik)| {
            let graph = Graph::compile(&machine(states, ik), &asset).unwrap();
            (name, common::checked(Backend::default(), |options| crowd(&graph, states, options)), Vec::new())
        },
    );
    for _ in 0..FRAMES {
        for (_, crowd, times) in &mut cases {
            let start = Instant::now();
            crowd.update(common::DT).unwrap();
            times.push(start.elapsed().as_nanos() as f64 / CHARACTERS as f64);
        }
    }
    cases.iter_mut().for_each(|(.., times)| times.sort_by(f64::total_cmp));
    for (name, crowd, times) in &cases {
        let (median, bytes) = (times[FRAMES / 2], crowd.graph().state_bytes());
        println!(
            "{name:24} {median:6.0} ns and {bytes} bytes a character, {:.2} times the first",
            median / cases[0].2[FRAMES / 2]
        );
    }
}
