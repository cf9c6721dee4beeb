//! Handles, and setting parameters through them.

use crate::assert_refused;
use crate::common::*;
use throng::ErrorKind::{Argument, UnknownName};
use throng::{Crowd, Graph, Value};

fn graph() -> Graph {
    let text = "output = 'move'
        parameters = { speed = 0.0, gait = 'int', armed = true, aim = [1, 2, 3], facing = 'quat' }
        expressions.double = 'speed * 2'
        nodes.move = { type = 'blend_1d', x = 'speed', points = [{ at = 0, pose = 'walk' }, { at = 6, pose = 'run' }] }";
    compile(&point([held("walk", 0.0), held("run", 6.0)]), text)
}

#[test]
fn two_characters_of_one_graph_blend_by_their_own_speeds() {
    let graph = graph();
    let mut crowd = Crowd::new(&graph);
    let ids = [crowd.spawn(), crowd.spawn()];
    crowd.set(ids[1], graph.parameter("speed").unwrap(), 6.0).and_then(|()| crowd.update(0.1)).unwrap();
    assert_eq!(ids.map(|id| crowd.status(id, graph.node("move/run").unwrap()).unwrap().weight), [0.0, 1.0]);
}

#[test]
fn every_type_starts_at_its_default_and_reads_back_what_was_set() {
    let mut actor = Actor::of(&graph());
    let get = |actor: &Actor, name| actor.crowd.get::<Value>(actor.id, actor.graph.parameter(name).unwrap()).unwrap();
    let cases: [(_, Value, Value, Value); 5] = [
        ("speed", 0.0.into(), 3.into(), 3.0.into()),
        ("gait", 0.into(), (-7).into(), (-7).into()),
        ("armed", true.into(), false.into(), false.into()),
        ("aim", [1.0, 2.0, 3.0].into(), [4.0, 1e-40, 6.0].into(), [4.0, 0.0, 6.0].into()),
        ("facing", [0.0, 0.0, 0.0, 1.0].into(), [0.0, 2.0, 0.0, 0.0].into(), [0.0, 1.0, 0.0, 0.0].into()),
    ];
    for (name, default, given, kept) in cases {
        assert_eq!(get(&actor, name), default);
        assert_eq!(get(actor.set(name, given), name), kept);
    }
    assert_eq!(get(actor.step(0.0), "double"), Value::Float(6.0));
}

#[test]
fn a_look_up_names_the_nearest_or_the_right_type() {
    let graph = graph();
    assert_refused(graph.parameter::<f32>("sped"), UnknownName, "there is no parameter `sped`; did you mean `speed`?");
    assert_refused(graph.parameter::<bool>("speed"), Argument, "parameter `speed` is of type float, not `bool`");
    assert_refused(graph.parameter::<f32>("gait"), Argument, "parameter `gait` is of type int, not `f32`");
    assert_refused(graph.node("mvoe"), UnknownName, "there is no node `mvoe`; did you mean `move`?");
}

#[test]
fn a_bad_value_is_refused_and_the_old_one_stays() {
    let Actor { graph, mut crowd, id } = Actor::of(&graph());
    let cases: [(_, Value, _); 7] = [
        ("speed", f32::NAN.into(), "Float(NaN) is not finite"),
        ("speed", f32::NEG_INFINITY.into(), "Float(-inf) is not finite"),
        ("speed", true.into(), "it is of type float, which Bool(true) is not"),
        ("gait", i32::MIN.into(), "-2147483648 is over 16777216 from zero"),
        ("aim", [0.0, f32::NAN, 0.0].into(), "Vec3([0.0, NaN, 0.0]) is not finite"),
        ("facing", [0.0; 4].into(), "Quat([0.0, 0.0, 0.0, 0.0]) is not a rotation"),
        ("double", 1.0.into(), "it is an expression, which cannot be set"),
    ];
    for (name, value, cause) in cases {
        let parameter = graph.parameter(name).unwrap();
        let before = crowd.get(id, parameter).unwrap();
        assert_refused(crowd.set(id, parameter, value), Argument, &format!("parameter `{name}`: {cause}"));
        assert_eq!(crowd.get(id, parameter).unwrap(), before);
    }
}

#[test]
fn a_column_goes_to_the_living_in_order_and_is_set_wholly_or_not_at_all() {
    let graph = graph();
    let (mut crowd, speed) = (Crowd::new(&graph), graph.parameter::<f32>("speed").unwrap());
    let [a, gone, b, c] = [(); 4].map(|()| crowd.spawn());
    crowd.despawn(gone).and_then(|()| crowd.set_column(speed, &[1.5, 3.0, 4.5])).unwrap();
    assert_refused(crowd.set_column(speed, &[0.0; 4]), Argument, "the crowd has 3 characters, but there are 4 values");
    let last_is_bad = crowd.set_column(speed, &[0.0, 0.0, f32::NAN]);
    assert_refused(last_is_bad, Argument, "value 2: parameter `speed`: Float(NaN) is not finite");
    crowd.update(0.1).unwrap();
    assert_at([a, b, c].map(|id| crowd.skinning(id, 0).unwrap()[0].translation()[0]), [1.5, 3.0, 4.5]);
}

#[test]
fn handles_serve_their_graph_and_its_clones_alone() {
    let (own, other) = (graph(), graph());
    let mut crowd = Crowd::new(&own.clone());
    let id = crowd.spawn();
    crowd.set(id, own.parameter("speed").unwrap(), 1.0).unwrap();
    let (speed, node, name) =
        (other.parameter("speed").unwrap(), other.node("move").unwrap(), other.name("run").unwrap());
    for result in [
        crowd.set(id, speed, 1.0),
        crowd.set_column(speed, &[1.0]),
        crowd.get(id, speed).map(drop),
        crowd.status(id, node).map(drop),
        crowd.seek(id, node, 0.0),
        crowd.set_clip(id, own.node("move/run").unwrap(), name),
        own.node_name(node).map(drop),
        own.text(name).map(drop),
    ] {
        assert_refused(result, Argument, "the handle belongs to another graph");
    }
}

#[test]
fn columns_come_from_the_hosts_own_records_for_everyone_or_for_some() {
    let graph = graph();
    let (mut crowd, speed, aim) =
        (Crowd::new(&graph), graph.parameter("speed").unwrap(), graph.parameter("aim").unwrap());
    let agents = [1.0_f32, 2.0, 3.0].map(|number| (crowd.spawn(), number, [number, 0.0, -number]));
    crowd.set_column_from(aim, agents.iter().map(|agent| agent.2)).unwrap();
    crowd.set_each(speed, agents[1..].iter().rev().map(|agent| (agent.0, agent.1))).unwrap();

    let gone = crowd.spawn();
    crowd.despawn(gone).unwrap();
    let stale = crowd.set_each(speed, [(agents[0].0, 9.0), (gone, 9.0)]);
    assert_refused(stale, throng::ErrorKind::StaleCharacter, "value 1: character 3 has been despawned");
    let infinite = crowd.set_each(speed, [(agents[0].0, 9.0), (agents[1].0, f32::INFINITY)]);
    assert_refused(infinite, Argument, "value 1: parameter `speed`: Float(inf) is not finite");
    assert_refused(
        crowd.set_column_from(speed, [9.0; 2]),
        Argument,
        "the crowd has 3 characters, but there are 2 values",
    );
    assert_eq!(crowd.set_column_from(speed, std::iter::repeat(9.0)).unwrap_err().kind(), Argument);

    assert_eq!(agents.map(|agent| crowd.get(agent.0, speed).unwrap()), [0.0, 2.0, 3.0]);
    assert_eq!(agents.map(|agent| crowd.get(agent.0, aim).unwrap()), agents.map(|agent| agent.2));
}

#[test]
fn handles_are_equal_only_for_one_parameter_of_one_graph() {
    use crate::common::{Actor, point, ramp};
    let text = "output = 'ramp'\nparameters = { a = 0.0, b = 0.0 }";
    let [one, other] = [(); 2].map(|()| Actor::new(&point([ramp("ramp", 1.0)]), text).graph);
    let handles = [(&one, "a"), (&one, "a"), (&one, "b"), (&other, "a")];
    let handles = handles.map(|(graph, name)| graph.parameter::<f32>(name).unwrap());
    assert_eq!(handles.map(|handle| handle == handles[0]), [true, true, false, false]);
    assert_eq!(std::collections::HashSet::from(handles).len(), 3);
    assert!(one.names().enumerate().all(|(position, name)| name.index() == position));
}

#[test]
fn parameters_are_listed_with_their_kinds() {
    use throng::model::ParameterType::{Float, Int, Trigger};
    let text = "output = 'a'
        parameters = { speed = 2.0, jump = 'trigger', gait.values = ['walk', 'run'] }
        expressions.double = '2 * speed'";
    let graph = compile(&point([held("a", 0.0)]), text);
    let found = Vec::from_iter(graph.parameters().map(|own| (own.name, own.kind, own.is_settable)));
    assert_eq!(found, [("speed", Float, true), ("jump", Trigger, true), ("gait", Int, true), ("double", Float, false)]);
    assert_eq!(graph.parameters().find(|own| own.kind == Int).unwrap().value_names, ["walk", "run"]);
}
