use crate::hero::TEXT;
use serde_json::{Value, json};
use throng::model::GraphDef;

#[test]
fn the_committed_schema_is_that_of_the_model() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/graph.schema.json");
    if std::env::var_os("THRONG_UPDATE").is_some() {
        std::fs::write(path, GraphDef::schema()).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n") == GraphDef::schema();
    assert!(is_current, "the model has changed: run `THRONG_UPDATE=1 cargo test --test saves schema`");
}

#[test]
fn a_type_picks_the_keys_beside_it_and_no_others_are_allowed() {
    let schema: Value = serde_json::from_str(&GraphDef::schema()).unwrap();
    let branches = schema["definitions"]["Node"]["allOf"].as_array().unwrap();
    let branch = |word| branches.iter().find(|branch| branch["if"]["properties"]["type"]["const"] == word).unwrap();
    assert_eq!(
        [&branch("clip")["if"]["required"], &branch("select")["if"]["required"]],
        [&json!([]), &json!(["type"])]
    );
    assert_eq!(schema["definitions"]["Control"]["required"], json!(["type"]));
    let select = &branch("select")["then"];
    assert_eq!([&select["required"], &select["properties"]["rate"]], [&json!(["index", "poses"]), &json!(true)]);
    assert!(select["properties"]["index"]["description"].is_string() && select["properties"]["clip"].is_null());
    assert!(select["additionalProperties"] == false && schema["additionalProperties"] == false);
}

#[test]
fn json_leaves_out_defaults_but_not_what_is_needed() {
    let written = json!({
        "version": 1,
        "output": { "type": "layers", "base": { "type": "clip", "clip": "idle" }, "layers": [] },
        "nodes": { "m": { "type": "state_machine", "states": { "a": "idle" }, "transitions": [{ "from": [], "to": "a" }] } },
    });
    let text = GraphDef::parse(&written.to_string()).unwrap().to_json();
    assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), written);
    let hero = GraphDef::parse(TEXT).unwrap();
    assert_eq!(GraphDef::parse(&hero.to_json()).unwrap(), hero);
    assert!(["null", "[]", "{}"].iter().all(|empty| !hero.to_json().contains(empty)));
}
