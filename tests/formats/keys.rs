//! The keys of graph files, and the recipes that come with throng, keep what version 1 had.

use crate::common::{held, point, refusal};
use crate::frozen::assert_still_listed;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use throng::model::GraphDef;

fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Lists a definition's keys with their defaults, those that it needs, and its words.
fn list_definition(owner: &str, schema: &Value, lines: &mut BTreeSet<String>) {
    for (key, field) in entries(&schema["properties"]) {
        lines.insert(format!("{owner}.{key}"));
        lines.extend(field.get("default").map(|default| format!("{owner}.{key} = {default}")));
        list_definition(&format!("{owner}.{key}"), field, lines);
    }
    if schema.get("properties").is_some() {
        lines.insert(format!("{owner} needs {}", schema.get("required").unwrap_or(&json!([]))));
    }
    lines.extend(items(&schema["enum"]).chain(schema.get("const")).map(|word| format!("{owner} takes {word}")));
    items(&schema["oneOf"]).chain(items(&schema["anyOf"])).for_each(|form| list_definition(owner, form, lines));
}

#[test]
fn every_key_and_word_stays_with_its_default_and_no_key_becomes_required() {
    let (schema, mut lines) = (GraphDef::schema().parse::<Value>().unwrap(), BTreeSet::new());
    list_definition("GraphDef", &schema, &mut lines);
    entries(&schema["definitions"]).for_each(|(owner, definition)| list_definition(owner, definition, &mut lines));
    assert_still_listed("keys.txt", &lines);
}

#[test]
fn shipped_recipes_keep_their_arguments_defaults_and_names() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/graph/recipes")).unwrap();
    let graph = json!({ "output": "a", "include": Vec::from_iter(files.map(|file| file.unwrap().path())) });
    let graph: Value = GraphDef::parse(&graph.to_string()).unwrap().to_json().parse().unwrap();
    let mut lines = BTreeSet::new();
    for (name, recipe) in entries(&graph["recipes"]) {
        let bare_use = format!("output = {{ type = 'recipe', recipe = '{name}' }}");
        let error = refusal(&point([held("a", 0.0)]), &bare_use);
        assert!(error.contains("needs the argument"), "`{name}` is not shipped: {error}");

        lines.insert(format!("{name} needs {}", recipe["arguments"]));
        lines.extend(entries(&recipe["defaults"]).map(|(key, default)| format!("{name}.{key} = {default}")));
        let nodes = entries(&recipe["nodes"]).map(|(_, node)| node).chain([&recipe["output"]]);
        let states = nodes.flat_map(|node| entries(&node["states"]));
        let names = entries(&recipe["nodes"]).chain(entries(&recipe["expressions"])).chain(states);
        let controls = items(&recipe["controls"]).filter_map(|control| control["name"].as_str());
        lines.extend(names.map(|(own, _)| own.as_str()).chain(controls).map(|own| format!("{name} has {own}")));
    }
    assert_still_listed("recipes.txt", &lines);
}
