//! The one list in which events of every origin arrive.

use crate::common::*;

const NOISY: &str = "output = 'body'
    parameters = { go = false, at = [1, 2, 3] }
    emit = [{ event = 'shout', when = 'go', values = ['at', 7] }]
    controls = [{ type = 'turret', name = 'gun', joint = 'root', yaw = 'go * 90', speed = 10 }]
    clips.walk.events = [{ name = 'step', time = 0.03125 }, { name = 'cut', time = 0.015625, end = 0.046875 }]
    [nodes.body]
    type = 'state_machine'
    states = { stand = 'idle', move = 'walk' }
    transitions = [{ to = 'move', when = 'go', blend = 0 }]";

#[test]
fn clips_nodes_controls_and_expressions_share_one_list_by_character_and_time() {
    let mut actor = Actor::new(&point([held("idle", 0.0), ramp("walk", 1.0)]), NOISY);
    let [first, _, last] = [actor.id, actor.crowd.spawn(), actor.crowd.spawn()];
    actor.step(0.0625);
    for id in [last, first] {
        actor.crowd.set(id, actor.graph.parameter("go").unwrap(), true).unwrap();
    }
    let texts = actor.step(0.0625).events();
    let found = texts.iter().zip(actor.crowd.events()).map(|(text, event)| {
        let node = event.node().map(|node| actor.graph.node_name(node).unwrap());
        (event.character(), (text.as_str(), node, event.time(), event.values()))
    });
    let expected = [
        ("emitted shout", None, 0.0, [1.0, 2.0, 3.0, 7.0]),
        ("exited stand", Some("body"), 0.0, [0.0; 4]),
        ("entered move", Some("body"), 0.0, [0.0; 4]),
        // 10 degrees a second, for 1/16 s.
        ("emitted gun/started", None, 0.0, [0.625, 0.0, 0.0, 0.0]),
        ("range_begin cut", Some("body/move"), 0.015625, [0.0; 4]),
        ("step", Some("body/move"), 0.03125, [0.0; 4]),
        ("range_end cut", Some("body/move"), 0.046875, [0.0; 4]),
    ];
    assert_eq!(Vec::from_iter(found), [first, last].map(|id| expected.map(|event| (id, event))).concat());
    assert_eq!(actor.step(0.0625).events(), [""; 0]);
}
