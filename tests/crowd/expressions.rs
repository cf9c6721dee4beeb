//! Expressions in a running crowd: what they read of a character, and what they remember for it.

use crate::common::*;
use throng::{CharacterId, Value};

fn get(actor: &Actor, id: CharacterId, name: &str) -> Value {
    actor.crowd.get(id, actor.graph.parameter(name).unwrap()).unwrap()
}

/// The expression `e` half a second after the parameter `v` has gone from zero to (0, 4, 8).
fn halfway(expression: &str) -> [f32; 3] {
    let text = format!("output = 'a'\nparameters.v = 'vec3'\nexpressions.e = '{expression}'");
    let mut actor = Actor::new(&point([held("a", 0.0)]), &text);
    actor.step(0.125).set("v", [0.0, 4.0, 8.0]).steps(4, 0.125);
    actor.crowd.get(actor.id, actor.graph.parameter("e").unwrap()).unwrap()
}

#[test]
fn each_character_reads_the_step_its_own_age_and_what_the_host_says_of_it() {
    let text = "output = 'a'
        expressions = { clock = '[dt, time, lod]', seen = 'visible', ahead = 'position + rotation * [0, 0, 2]' }";
    let mut actor = Actor::new(&point([held("a", 0.0)]), text);
    let (old, young) = (actor.id, actor.step(1.0).crowd.spawn());
    actor.set("lod", 2).set("visible", false).set("position", [1.0, 5.0, 0.0]).set("rotation", [0.0, 1.0, 0.0, 0.0]);
    actor.step(0.25);
    let read = |id| ["clock", "seen", "ahead"].map(|name| get(&actor, id, name));
    assert_eq!(read(old), [[0.25, 1.25, 2.0].into(), false.into(), [1.0, 5.0, -2.0].into()]);
    assert_eq!(read(young), [[0.25, 0.25, 0.0].into(), true.into(), [0.0, 0.0, 2.0].into()]);
}

#[test]
fn a_filter_remembers_for_each_character_and_each_place() {
    let text = "output = 'a'
        parameters.x = 0.0
        expressions.e = '[limit(x, 1), limit(-x, 2), integrate(x)]'";
    let mut actor = Actor::new(&point([held("a", 0.0)]), text);
    let first = actor.id;
    actor.id = actor.step(0.5).set("x", 4.0).step(0.5).crowd.spawn();
    actor.set("x", 6.0).step(0.5);
    assert_eq!(get(&actor, first, "e"), [1.0, -2.0, 4.0].into());
    assert_eq!(get(&actor, actor.id, "e"), [6.0, -6.0, 3.0].into());
}

#[test]
fn filters_take_vectors_and_rotations() {
    for (expression, share) in [
        ("tween(v, 2)", 0.25),
        ("smooth(v, 0.25)", 0.75),
        // Undamped, and a quarter of the way through a swing of two seconds.
        ("spring(v, 9.8696044, 0)", 1.0),
        ("integrate(v)", 0.5),
        ("deriv(v * time)", 1.0),
        ("delay(v, 0.25)", 1.0),
        ("delay(v, 0.75)", 0.0),
        ("hold(v, time < 0.2)", 0.0),
        ("hold(v, time < 0.3)", 1.0),
    ] {
        assert_at(halfway(expression), [0.0, 4.0 * share, 8.0 * share]);
    }
    for (filter, degrees) in [("tween(euler(0, v.z, 0), 2)", 2.0), ("smooth(euler(0, v.z, 0), 0.25)", 6.0)] {
        assert_at(halfway(&format!("angles({filter})")), [0.0, degrees, 0.0]);
    }
}

#[test]
fn a_named_expression_steps_once_for_all_its_users_and_also_while_they_are_inactive() {
    let text = "output = { type = 'select', index = 'on', blend = 0, poses = ['still', 'both'] }
        parameters.on = false
        expressions.sum = 'integrate(1)'
        [nodes.both]
        type = 'blend'
        inputs = [{ pose = { clip = 'ramp', time = 'sum' } }, { pose = { clip = 'ramp', time = '3 * sum' } }]";
    let mut actor = Actor::new(&point([held("still", 0.0), ramp("ramp", 9.0)]), text);
    actor.steps(4, 0.25);
    assert_near(actor.set("on", true).step(0.25).x(), (1.25 + 3.75) / 2.0);
    assert_eq!(get(&actor, actor.id, "sum"), 1.25.into());
}

#[test]
fn a_control_reads_a_joint_a_frame_late_unless_that_is_its_space() {
    let asset = rig(&[("hand", None, [0.0; 3]), ("prop", None, [0.0; 3])], [ramp("reach", 1.0)]);
    for (keys, x) in
        [("set_translation = 'pos(hand)', space = 'model'", 0.25), ("set_translation = [0, 0, 0], space = 'hand'", 0.5)]
    {
        let text = format!("output = 'reach'\ncontrols = [{{ type = 'joint', joint = 'prop', {keys} }}]");
        assert_at(Actor::new(&asset, &text).step(0.25).step(0.25).position(1), [x, 0.0, 0.0]);
    }
}
