use crate::support::{Folder, Outcome, items, throng};
use serde_json::{Value, json};
use std::process::Command;

#[test]
fn nodes_places_states_and_controls_are_drawn() {
    let outcome = throng("check demo --dot");
    let id = |label: &str| {
        let line =
            outcome.text().lines().find(|line| line.contains(&format!(" [label=\"{label}")) && !line.contains("->"));
        line.unwrap_or_else(|| panic!("no `{label}` in {}", outcome.stdout)).split_whitespace().next().unwrap()
    };
    for line in [
        format!("{} -> {} [label=\"3.8\"]", id("run\""), id("gait (blend_1d)\\nx = speed")),
        format!("{} -> {} [label=\"move\"]", id("gait"), id("legs (state_machine)")),
        format!("{} -> {} [label=\"speed > 0.2\"]", id("stand\""), id("move\"")),
        format!("{} -> {}", id("body (layers)"), id("output\\n+ two_bone_ik\\n+ two_bone_ik")),
    ] {
        assert!(outcome.text().lines().any(|own| own.trim() == line), "no {line} in {}", outcome.stdout);
    }
}

#[test]
fn graphviz_shows_names_as_they_are() {
    let names = [r#"a"] ; x -> y ["#, r"back\", r"\N\l\G", "<b>&amp;</b>", "{left|right}", "腕\n"];
    let states: serde_json::Map<_, _> = names.iter().map(|&name| (name.into(), json!("walk"))).collect();
    let graph = json!({ "output": { "type": "state_machine", "states": states } });
    let folder = Folder::new().with("odd.json", graph.to_string());
    std::fs::write(folder.path("odd.dot"), folder.run("check odd.json --dot").text()).unwrap();
    if Command::new("dot").arg("-V").output().is_err() {
        return eprintln!("skipped: Graphviz is not installed");
    }
    let drawn = Outcome::of(Command::new("dot").arg("-Tjson").arg(folder.path("odd.dot"))).json();
    let is_state = |object: &&Value| object["name"].as_str().unwrap().starts_with('s');
    let text = |state: &Value| items(&state["_ldraw_"]).iter().find_map(|step| step["text"].as_str().map(String::from));
    let shown: Vec<String> = items(&drawn["objects"]).iter().filter(is_state).filter_map(text).collect();
    assert_eq!(shown, names.map(|name| name.replace('\n', r"\u000a")));
    // The cluster, the machine, the output, and a clip and a state for each name.
    assert_eq!(items(&drawn["objects"]).len(), 3 + 2 * names.len());
}
