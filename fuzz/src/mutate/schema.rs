//! Additions to a graph that its JSON Schema allows, so that every key is reached, whichever the seeds have.

use super::{expression, number};
use crate::Dice;
use serde_json::{Map, Value, json};
use std::sync::LazyLock;

pub const TEXT: &str = include_str!("../../../docs/graph.schema.json");
static SCHEMA: LazyLock<Value> = LazyLock::new(|| serde_json::from_str(TEXT).expect("the schema is JSON"));

/// How deeply what is made nests.
const DEPTH: usize = 5;
/// Names in the rig and the graphs of `fixtures`.
const JOINTS: [&str; 6] = ["root", "hip", "knee", "foot", "arm_l", "arm_r"];
const CLIPS: [&str; 6] = ["a", "b", "c", "d", "still", "grow"];
const OTHERS: [&str; 14] =
    ["x", "y", "on", "step", "swing", "blink", "feet", "look", "toe", "world", "parent", "actor", "rest", "xz"];

/// Gives some table or list of a graph a new item.
pub fn add(graph: &mut Value, dice: &mut Dice) {
    descend(&SCHEMA, "", graph, dice);
}

fn descend(schema: &'static Value, key: &str, value: &mut Value, dice: &mut Dice) {
    let forms = forms(schema);
    let form = |kind: &str| forms.iter().copied().find(|form| form["type"] == kind);
    match (value, form("object"), form("array")) {
        (Value::Object(table), Some(form), _) => {
            let nested: Vec<_> = table.iter().filter(|own| own.1.is_object() || own.1.is_array()).collect();
            // The tables at the top have most of the keys below them.
            let key = match nested.is_empty() || dice.one_in(if key.is_empty() { 5 } else { 2 }) {
                true => new_key(variant(form, table), dice),
                false => dice.pick(&nested).0.clone(),
            };
            descend(property(form, table, &key), &key, table.entry(&key).or_insert(Value::Null), dice);
        }
        (Value::Array(items), _, Some(form)) => {
            let at = dice.below(2 * items.len() + 1) / 2;
            items.resize(items.len().max(at + 1), Value::Null);
            descend(&form["items"], key, &mut items[at], dice);
        }
        (value, ..) => *value = make(schema, key, DEPTH, dice),
    }
}

/// The plain schemas among which one chooses.
fn forms(schema: &'static Value) -> Vec<&'static Value> {
    if let Some(path) = schema["$ref"].as_str() {
        return SCHEMA.pointer(&path[1..]).map(forms).unwrap_or_default();
    }
    match ["anyOf", "oneOf", "allOf"].iter().find_map(|key| schema[key].as_array()) {
        Some(choices) if schema["type"].is_null() => choices.iter().flat_map(forms).collect(),
        _ => Vec::from_iter((schema["type"] != "null").then_some(schema)),
    }
}

/// The keys of a table whose `type` chooses among several.
fn variant(form: &'static Value, table: &Map<String, Value>) -> &'static Value {
    let is_chosen =
        |own: &&Value| table.get("type").is_none_or(|kind| own["if"]["properties"]["type"]["const"] == *kind);
    form["allOf"].as_array().and_then(|all| all.iter().find(is_chosen)).map_or(form, |own| &own["then"])
}

fn property(form: &'static Value, table: &Map<String, Value>, key: &str) -> &'static Value {
    let found = [&variant(form, table)["properties"][key], &form["properties"][key]];
    found.into_iter().find(|own| own.is_object()).unwrap_or(&form["additionalProperties"])
}

fn new_key(form: &Value, dice: &mut Dice) -> String {
    match form["properties"].as_object().filter(|keys| !keys.is_empty()) {
        Some(keys) => dice.pick(&keys.keys().collect::<Vec<_>>()).clone(),
        None => name("", dice),
    }
}

fn make(schema: &'static Value, key: &str, depth: usize, dice: &mut Dice) -> Value {
    let (forms, Some(depth)) = (forms(schema), depth.checked_sub(1)) else { return name(key, dice).into() };
    let form = if forms.is_empty() { schema } else { dice.pick(&forms) };
    if let Some(constant) = form.get("const") {
        return constant.clone();
    }
    let is_input = ["number", "string"].iter().all(|&kind| forms.iter().any(|form| form["type"] == kind));
    match form["type"].as_str().or(form["type"][0].as_str()) {
        Some("boolean") => dice.one_in(2).into(),
        Some("integer") if dice.one_in(2) => dice.below(5).into(),
        Some("integer" | "number") => number(dice).parse().unwrap_or_default(),
        Some("string") if is_input => expression::make(dice.pick(&["x", "x", "when", "v", "q"]), 1, dice).into(),
        Some("array") if is_input => json!([(); 3].map(|()| number(dice).parse::<Value>().unwrap_or_default())),
        Some("array") => {
            let count = form["minItems"].as_u64().unwrap_or_else(|| 1 + dice.below(3) as u64);
            (0..count).map(|_| make(&form["items"], key, depth, dice)).collect()
        }
        Some("object") => {
            let mut table = Map::new();
            if form["allOf"].is_array() {
                table.insert("type".into(), make(&form["properties"]["type"], "type", DEPTH, dice));
            }
            let variant = variant(form, &table);
            let required = variant["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
            for key in required.map(String::from).chain([new_key(variant, dice)]) {
                let value = make(property(form, &table, &key), &key, depth, dice);
                table.entry(key).or_insert(value);
            }
            table.into()
        }
        _ => name(key, dice).into(),
    }
}

/// A name that is likely to suit a key.
fn name(key: &str, dice: &mut Dice) -> String {
    let mentions = |words: &[&str]| words.iter().any(|word| key.contains(word));
    let names: &[&str] = match key {
        "start" => &["root", "hip"],
        "middle" => &["knee"],
        "end" => &["foot"],
        _ if mentions(&["joint", "mask", "drop", "copy", "branch"]) => &JOINTS,
        _ if mentions(&["clip", "pose", "base", "action", "choice", "alternative", "reference"]) => &CLIPS,
        _ => dice.pick(&[&JOINTS[..], &CLIPS, &OTHERS]),
    };
    dice.pick(names).into()
}
