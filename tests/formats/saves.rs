//! Saves of version 1 load whole, and go on as they did.
//!
//! What they go on to was recorded from throng itself, to guard against change between releases.

use crate::frozen::{self, assert_holds};
use serde_json::{Map, Value, json};
use std::sync::Arc;
use throng::{CharacterId, Crowd, CrowdOptions, Dropped, Graph, GroundPlane, Output};

fn crowd() -> Crowd {
    let graph = Graph::load(frozen::folder().join("graph.toml")).unwrap();
    let mut crowd = Crowd::with_options(&graph, CrowdOptions::default().threads(1).outputs([Output::Sockets])).unwrap();
    crowd.set_ground(Arc::new(GroundPlane { point: [0.0, 0.08, 0.0], normal: [0.15, 1.0, -0.1] }));
    crowd
}

fn observe(crowd: &Crowd, id: CharacterId) -> Value {
    let graph = crowd.graph();
    let value = |name: &str| match crowd.get(id, graph.parameter(name).unwrap()).unwrap() {
        throng::Value::Bool(flag) => json!(flag),
        throng::Value::Int(number) => json!(number),
        throng::Value::Float(number) => json!(number),
        throng::Value::Vec3(vector) => json!(vector),
        throng::Value::Quat(rotation) => json!(rotation),
        other => panic!("version 1 has no {other:?}"),
    };
    let node = |own: throng::ActiveNode| {
        (graph.node_name(own.node).unwrap().to_owned(), json!([own.status.weight, own.status.time]))
    };
    let segments = crowd.sweep(id, graph.sweep("blade").unwrap()).unwrap();
    json!({
        "place": id.index(),
        "parameters": Map::from_iter(graph.parameters().map(|own| (own.name.to_owned(), value(own.name)))),
        "nodes": Map::from_iter(crowd.inspect(id).unwrap().into_iter().map(node)),
        "root_motion": crowd.root_motion(id).unwrap().translation,
        "sockets": Vec::from_iter(crowd.sockets(id).unwrap().iter().map(|matrix| matrix.0)),
        "sweep": Vec::from_iter(segments.map(|own| json!([own.swing, own.point, own.from, own.to]))),
    })
}

/// Loads a frozen save, takes a step, and compares with the frozen file `resumed`.
fn assert_resumes(save: &str, resumed: &str, load: impl Fn(&mut Crowd, &str) -> Vec<Dropped>) {
    let save = frozen::read(save);
    let lost: Vec<Dropped> = load(&mut crowd(), &save).into_iter().filter(|own| own.part != "history").collect();
    assert_eq!(lost, []);

    // A later release may drop the history, so what follows must not depend on it.
    let mut crowd = crowd();
    load(&mut crowd, &save.replace("\"history\"", "\"forgotten\""));
    crowd.update(0.03).unwrap();
    let text = |event: &throng::Event| crowd.graph().text(event.name()).unwrap();
    let events = crowd.events().iter().map(|own| json!([own.character().index(), own.kind().name(), text(own)]));
    let characters = crowd.characters().map(|id| observe(&crowd, id));
    let found = json!({ "events": Vec::from_iter(events), "characters": Vec::from_iter(characters) });
    println!("{resumed}: {found}");
    assert_holds(&frozen::read(resumed).parse().unwrap(), &found, resumed);
}

#[test]
fn a_crowd_goes_on_as_it_did() {
    assert_resumes("crowd.json", "crowd-resumed.json", |crowd, save| crowd.load(save).unwrap());
}

#[test]
fn a_character_goes_on_as_it_did() {
    assert_resumes("character.json", "character-resumed.json", |crowd, save| {
        let id = crowd.spawn();
        crowd.load_character(id, save).unwrap()
    });
}

#[test]
fn a_crowd_that_is_between_poses_goes_on_as_it_did() {
    assert_resumes("unposed.json", "unposed-resumed.json", |crowd, save| crowd.load(save).unwrap());
}
