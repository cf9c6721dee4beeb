//! That cost follows what is active: a state machine of 5 states against one of 200.
//!
//! Each state has a blend of its own clips under its own mask, and characters are spread over the states at random.

#![allow(missing_docs, reason = "criterion's macros make public functions")]

mod common;

use criterion::{Criterion, criterion_group, criterion_main};
use throng::model::{Branch, Clip, GraphDef, Layer, Layers, Mask, ParameterType, StateMachine, Transition};
use throng::{Backend, Crowd, Graph};

const CHARACTERS: usize = 10_000;
/// Both machines draw on the same clips, as many as five states use, so that they differ in nothing but their size.
const CLIPS: usize = 10;

fn machine(states: usize) -> GraphDef {
    let mut machine = StateMachine::default();
    for state in 0..states {
        let clip = |offset| Clip::new(format!("c{}", (2 * state + offset) % CLIPS)).start("phase");
        let branch = Branch::new(format!("j{}", state % 2)).weight(1.0 - state as f32 / 400.0);
        let layer = Layer::new(clip(1)).weight(0.7).mask(Mask::default().branches([branch]));
        let onward = Transition::new(format!("s{}", (state + 1) % states)).from(&*format!("s{state}")).when("next");
        machine = machine.state(format!("s{state}"), Layers::new(clip(0)).layer(layer)).transition(onward);
    }
    GraphDef::new("machine").node("machine", machine).parameter("phase", 0.0).parameter("next", ParameterType::Trigger)
}

fn states(criterion: &mut Criterion) {
    let (asset, mut group) = (common::rig(CLIPS), criterion.benchmark_group("states"));
    for states in [5, 200] {
        let graph = Graph::compile(&machine(states), &asset).unwrap();
        eprintln!("{states} states: {} bytes a character", graph.state_bytes());
        let make = |options| {
            let mut crowd = Crowd::with_options(&graph, options).unwrap();
            for character in 0..CHARACTERS {
                let (id, state) = (crowd.spawn(), (common::scatter(character) * states as f32) as usize);
                crowd.set(id, graph.parameter("phase").unwrap(), common::scatter(CHARACTERS + character)).unwrap();
                crowd
                    .enter(id, graph.node("machine").unwrap(), graph.name(&format!("s{state}")).unwrap(), 0.0)
                    .unwrap();
            }
            crowd
        };
        common::time(&mut group, &states.to_string(), Backend::default(), make, |crowd| {
            crowd.update(common::DT).unwrap()
        });
    }
}

criterion_group!(benches, states);
criterion_main!(benches);
