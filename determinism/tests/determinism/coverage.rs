//! The scenario leaves nothing out. The lists come from the schema and the table of functions, so a new node, control
//! or function fails here until it has a part that plays.

use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};
use throng::model::GraphDef;
use throng::{EventKind, Graph, Value};
use throng_determinism::{Actor, Cast, FRAMES, Setup, Troupe};

/// Each `type` of a `Node` or a `Control`, with the keys that it can have.
fn kinds(of: &str) -> BTreeMap<String, Vec<String>> {
    let schema: Json = GraphDef::schema().parse().unwrap();
    let kind = |branch: &Json| {
        let keys = branch["then"]["properties"].as_object().unwrap().keys().cloned().collect();
        (branch["if"]["properties"]["type"]["const"].as_str().unwrap().into(), keys)
    };
    let kinds: BTreeMap<_, _> = schema["definitions"][of]["allOf"].as_array().unwrap().iter().map(kind).collect();
    assert!(kinds.len() > 10);
    kinds
}

fn definition(cast: Cast) -> Json {
    cast.source().unwrap().definition.to_json().parse().unwrap()
}

fn for_each_control(json: &mut Json, act: &mut impl FnMut(&mut Json)) {
    for (key, value) in json.as_object_mut().into_iter().flatten() {
        match value.as_array_mut().filter(|_| key == "controls") {
            Some(controls) => controls.iter_mut().for_each(&mut *act),
            None => for_each_control(value, act),
        }
    }
}

fn troupe(graph: &Graph, cast: Cast) -> Troupe {
    Troupe::new(graph, cast.seeds(), Setup::default()).unwrap()
}

#[track_caller]
fn assert_none(missing: impl IntoIterator<Item = impl std::fmt::Debug>) {
    let missing = Vec::from_iter(missing);
    assert!(missing.is_empty(), "the scenario makes no use of {missing:?}");
}

#[test]
fn every_node_gets_weight_and_every_kind_of_event_fires() {
    let graph = Cast::Hero.source().unwrap().compile().unwrap();
    let (mut troupe, mut weighted, mut events) = (troupe(&graph, Cast::Hero), Vec::new(), Vec::new());
    let (blade, mut has_swept, mut has_moved) = (graph.sweep("blade").unwrap(), false, false);
    for frame in 0..FRAMES / 2 {
        troupe.play(frame).unwrap();
        events.extend(troupe.crowd.events().iter().map(|event| event.kind()));
        let id = troupe.actors[frame as usize % troupe.actors.len()].id;
        let nodes = troupe.crowd.inspect(id).unwrap().into_iter();
        weighted.extend(nodes.filter(|active| active.status.weight > 0.0).map(|active| active.node));
        has_swept |= troupe.crowd.sweep(id, blade).unwrap().next().is_some();
        has_moved |= troupe.crowd.root_motion(id).unwrap().translation != [0.0; 3];
    }
    let outline = &graph.outline().nodes;
    assert_none(graph.nodes().zip(outline).filter(|(node, _)| !weighted.contains(node)).map(|(_, node)| &node.name));
    assert_none(kinds("Node").keys().filter(|&kind| !outline.iter().any(|node| node.kind == kind)));
    assert_none(EventKind::ALL.into_iter().filter(|kind| *kind != EventKind::Overflow && !events.contains(kind)));
    assert!(has_swept && has_moved && troupe.is_finite());
}

#[test]
fn every_control_is_there_with_each_of_its_keys() {
    let mut written = BTreeSet::new();
    for_each_control(&mut definition(Cast::Giant), &mut |control| {
        let kind = control["type"].as_str().unwrap();
        written.extend(control.as_object().unwrap().keys().map(|key| (kind.to_owned(), key.clone())));
    });
    let kinds = kinds("Control");
    let is_common = |key: &String| key != "type" && kinds.values().all(|keys| keys.contains(key));
    let is_written = |&(kind, key): &(&String, &String)| {
        written.iter().any(|own| own.1 == *key && (own.0 == *kind || is_common(key)))
    };
    assert_none(
        kinds.iter().flat_map(|(kind, keys)| keys.iter().map(move |key| (kind, key))).filter(|it| !is_written(it)),
    );
}

#[test]
fn switching_off_any_one_control_changes_a_hash() {
    let (mut json, mut controls) = (definition(Cast::Hero), Vec::new());
    json["parameters"]["muted"] = json!(-1.0);
    for_each_control(&mut json, &mut |control| {
        let weight = control["weight"].as_str().unwrap_or("1");
        control["weight"] = format!("({weight}) * (muted != {})", controls.len()).into();
        controls.push(control.to_string());
    });
    let asset = Cast::Hero.source().unwrap().asset;
    let graph = Graph::compile(&GraphDef::parse(&json.to_string()).unwrap(), &asset).unwrap();
    let hashes = |muted: f32| {
        let mut troupe = troupe(&graph, Cast::Hero);
        troupe.crowd.set_column(graph.parameter("muted").unwrap(), &vec![muted; troupe.actors.len()]).unwrap();
        (0..100).map(move |frame| {
            troupe.play(frame).unwrap();
            Vec::from_iter(troupe.actors.iter().map(Actor::hash))
        })
    };
    let plain = Vec::from_iter(hashes(-1.0));
    let is_idle = |index: usize| hashes(index as f32).eq(plain.iter().cloned());
    assert!(is_idle(controls.len()));
    assert_none((0..controls.len()).filter(|&index| is_idle(index)).map(|index| &controls[index]));
}

#[test]
fn every_function_gives_a_hashed_value_that_changes() {
    let (json, graph) = (definition(Cast::Sums), Cast::Sums.source().unwrap().compile().unwrap());
    // The outermost function of each named expression. A recipe's goes by `user/name`.
    let function_of = |name: &str| {
        let own = name.rsplit('/').next()?;
        let mut owners = json["recipes"].as_object()?.values().chain([&json]);
        Some(owners.find_map(|owner| owner["expressions"][own].as_str())?.split_once('(')?.0)
    };
    let calls = graph.parameters().filter_map(|it| Some((function_of(it.name)?, graph.parameter(it.name).unwrap())));
    let (calls, mut troupe) = (Vec::from_iter(calls), troupe(&graph, Cast::Sums));
    let mut values = BTreeMap::<&str, BTreeSet<String>>::new();
    for frame in 0..FRAMES {
        troupe.play(frame).unwrap();
        for &(function, parameter) in calls.iter().filter(|_| frame % 10 == 9) {
            let value: Value = troupe.crowd.get(troupe.actors[0].id, parameter).unwrap();
            values.entry(function).or_default().insert(format!("{value:?}"));
        }
    }
    // More than one value for each call, so that some call has changed. `given` is a constant in each.
    let changes = |function: &str| {
        let least = if function == "given" { 1 } else { calls.iter().filter(|call| call.0 == function).count() };
        values.get(function).is_some_and(|values| values.len() > least)
    };
    assert_none(throng_graph::expr::function_names().into_iter().filter(|function| !changes(function)));
}

#[test]
fn the_giant_has_the_other_hierarchy_and_stays_finite() {
    let [hero, giant] = [Cast::Hero, Cast::Giant].map(|cast| cast.source().unwrap().compile().unwrap());
    assert!(hero.disassemble().contains("rigid hierarchy") && giant.disassemble().contains("affine hierarchy"));
    let mut troupe = troupe(&giant, Cast::Giant);
    for frame in 0..FRAMES {
        troupe.play(frame).unwrap();
        assert!(troupe.is_finite(), "frame {frame}");
    }
}
