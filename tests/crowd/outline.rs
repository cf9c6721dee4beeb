//! A graph's structure, as tools read it.

use crate::common::*;
use serde_json::{Value, json};

/// The outline as JSON, with a table of the nodes by name, and names in place of their indices.
fn outline(text: &str) -> Value {
    let graph = Actor::new(&point([held("a", 0.0), held("b", 1.0), held("c", 2.0)]), text).graph;
    let names: Vec<&str> = graph.nodes().map(|node| graph.node_name(node).unwrap()).collect();
    let name = |index: &Value| json!(names[index.as_u64().unwrap() as usize]);
    let mut outline = json!(graph.outline());
    outline["output"] = name(&outline["output"]);
    let nodes = outline["nodes"].take();
    assert_eq!(nodes.as_array().unwrap().iter().map(|node| &node["name"]).collect::<Vec<_>>(), names);
    for (own, mut node) in names.iter().zip(nodes.as_array().unwrap().clone()) {
        node["children"].as_array_mut().unwrap().iter_mut().for_each(|child| child["node"] = name(&child["node"]));
        outline["nodes"][own] = node;
    }
    outline
}

#[test]
fn a_state_machine_has_its_states_and_transitions() {
    let outline = outline(
        "output = 'top'
        parameters = { speed = 0, hit = 'trigger' }
        [nodes.top]
        type = 'state_machine'
        states = { stand = 'a', move = 'b', fall = { clip = 'c', alternatives = ['a'] } }
        initial = 'move'
        rate = 2
        transitions = [{ from = ['stand', 'fall'], to = 'move', when = 'speed > 1', exit = 0.5 }, { to = 'fall', when = 'hit' }]",
    );
    let top = &outline["nodes"]["top"];
    assert_eq!(
        [&outline["output"], &top["kind"], &top["initial"]],
        [&json!("top"), &json!("state_machine"), &json!(1)]
    );
    assert_eq!(top["children"][2], json!({ "node": "top/fall", "label": "fall", "at": [] }));
    assert_eq!(outline["nodes"]["top/fall"]["clips"], json!(["c", "a"]));
    assert_eq!(
        top["transitions"],
        json!([{ "from": [0, 2], "to": 1, "condition": "speed > 1, exit 0.5" }, { "from": null, "to": 2, "condition": "hit" }])
    );
    assert_eq!(top["inputs"][2], json!({ "key": "rate", "text": "2", "parameter": null }));
}

#[test]
fn ranges_come_from_the_inputs_that_follow_a_parameter() {
    let outline = outline(
        "output = { type = 'layers', base = 'plane', layers = [{ pose = 'line', weight = 'aim' }, { pose = 'pick', weight = 'on' }] }
        parameters = { side = 0, ahead = -2, scaled = 0, aim = 0, on = false, choice = 'int' }
        nodes.plane = { type = 'blend_2d', x = 'smooth(side, 0.1)', y = 'ahead', points = [
            { at = [2, 0], pose = 'a' }, { at = [-1, 0], pose = 'b' }, { at = [0, '1 + 2'], pose = 'c' }] }
        nodes.line = { type = 'blend_1d', x = 'scaled / 2', points = [{ at = 5, pose = 'a' }, { at = 1, pose = 'b' }] }
        nodes.pick = { type = 'select', index = 'choice', poses = ['a', 'b', 'line'] }",
    );
    assert_eq!(
        outline["ranges"],
        json!({ "side": [-1., 2.], "ahead": [-2., 3.], "aim": [0., 1.], "choice": [0., 2.] })
    );
    assert_eq!(outline["nodes"]["plane"]["children"][2]["at"], json!([0., 3.]));
    assert_eq!(outline["nodes"]["line"]["children"][0]["at"], json!([5.]));
    assert_eq!(outline["nodes"]["pick"]["children"][2]["node"], "line");
}

#[test]
fn recipes_slots_and_controls_show_as_they_were_written() {
    let outline = outline(
        "output = { type = 'slot', base = 'used', mask = 'root', actions = ['b', 'c'] }
        parameters = { speed = 0, lift = 0 }
        controls = [{ type = 'joint', joint = 'root', set_translation = [0, 1, 0], name = 'raise', weight = 'lift' }]
        nodes.used = { type = 'recipe', recipe = 'pair', with = { by = 'speed' } }
        [recipes.pair]
        arguments = ['by']
        output = 'mix'
        nodes.mix = { type = 'blend_1d', x = 'by', points = [{ at = 0, pose = 'a' }, { at = 4, pose = 'b' }] }",
    );
    let [slot, used, mix] = ["output", "used", "used/mix"].map(|name| &outline["nodes"][name]);
    assert_eq!(
        [&slot["kind"], &slot["clips"], &slot["children"][0]["node"]],
        [&json!("slot"), &json!(["b", "c"]), &json!("used")]
    );
    assert_eq!([&used["kind"], &used["children"][0]["node"]], ["recipe", "used/mix"]);
    assert_eq!(mix["inputs"], json!([{ "key": "x", "text": "speed", "parameter": "speed" }]));
    assert_eq!(outline["controls"], json!([{ "kind": "joint", "name": "raise" }]));
    assert_eq!(slot["inputs"][1], json!({ "key": "graph.controls[0].weight", "text": "lift", "parameter": "lift" }));
    assert_eq!(outline["ranges"], json!({ "speed": [0., 4.], "lift": [0., 1.] }));
}

#[test]
fn a_parameter_that_is_sorted_into_bands_ranges_over_their_bounds() {
    let text = "parameters.speed = 1.0
        output = { type = 'select', index = 'delay(band(smooth(speed, 0.1), [0.5, 2, 6], 0.1), 1)', poses = ['a', 'a'] }";
    let actor = Actor::new(&point([held("a", 0.0)]), text);
    assert_eq!(actor.graph.outline().ranges["speed"], [0.5, 6.0]);
}
