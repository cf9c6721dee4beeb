//! The points that controls reach for, where a parameter gives them: these can be dragged.

use crate::view::stage::settable;
use crate::view::subject::Subject;
use serde::Serialize;
use serde_json::Value;

/// The keys of a control that take a point, each with the key that names its space.
const KEYS: [(&str, &str); 2] = [("target", "space"), ("pole_target", "pole_space")];

#[derive(Serialize)]
pub struct Target<'a> {
    parameter: &'a str,
    space: Space,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Space {
    Model,
    Actor,
    World,
    #[serde(untagged)]
    Joint(usize),
}

pub fn find(subject: &Subject) -> Vec<Target<'_>> {
    let (graph, mut targets) = (&subject.graph, Vec::<Target>::new());
    let written = serde_json::to_value(&subject.source.definition).unwrap_or_default();
    for input in graph.outline().nodes.iter().flat_map(|node| &node.inputs) {
        let keys = KEYS.into_iter().find(|&(key, _)| input.key.rsplit('.').next() == Some(key));
        let (Some((key, space_key)), Some(parameter)) = (keys, input.parameter.as_deref()) else { continue };
        let space = match table_with(&written, key, &input.text).and_then(|control| control[space_key].as_str()) {
            None | Some("model") => Space::Model,
            Some("actor") => Space::Actor,
            Some("world") => Space::World,
            // `parent` and `self` are spaces from before the control ran, which the page never sees.
            Some(other) => match graph.asset().skeleton().find_joint(other) {
                Ok(joint) => Space::Joint(joint),
                Err(_) => continue,
            },
        };
        let is_known = targets.iter().any(|known| known.parameter == parameter);
        if !is_known && settable::<[f32; 3]>(graph, parameter).is_some() {
            targets.push(Target { parameter, space });
        }
    }
    targets
}

/// The first table, at any depth, that has this text under this key.
fn table_with<'a>(value: &'a Value, key: &str, text: &str) -> Option<&'a Value> {
    match value {
        Value::Object(_) if value[key] == text => Some(value),
        Value::Object(table) => table.values().find_map(|inner| table_with(inner, key, text)),
        Value::Array(list) => list.iter().find_map(|inner| table_with(inner, key, text)),
        _ => None,
    }
}
