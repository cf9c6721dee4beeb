//! The graphs, scripts, packs, flags and outputs of version 1 mean what they did.
//!
//! The frozen poses were recorded from throng itself. They do not show that a pose is right, which the oracle does, but
//! that no release changes it unnoticed.

use crate::frozen::{self, assert_holds, assert_still_listed};
use crate::support::{Folder, throng};
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// The tip of every chain, and a joint within it, since some controls leave the tip where it is.
const JOINTS: &str = "neck,head,forearm_l,hand_l,forearm_r,hand_r,shin_l,foot_l,foot_r,tail_2,tail_4,goal";

/// A copy of the frozen files, since the commands write beside them.
fn folder() -> Folder {
    let files = frozen::folder().read_dir().unwrap().map(Result::unwrap);
    files.fold(Folder::new(), |folder, file| {
        folder.with(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap())
    })
}

/// The file `played` has a line for each frame that has events, or whose pose was kept.
#[track_caller]
fn assert_plays(graph: &str, script: &str, played: &str) {
    let frames = folder().run(&format!("run {graph} --script {script} --joints {JOINTS} --json")).json_lines();
    let lines: Vec<Value> = frozen::read(played).lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(lines[lines.len() - 1]["frame"], frames.len() - 1, "the script has another length");
    let quiet = json!({ "events": [] });
    for (index, found) in frames.iter().enumerate() {
        let line = lines.iter().find(|line| line["frame"] == index).unwrap_or(&quiet);
        assert_holds(line, found, &format!("{graph}, frame {index}: "));
    }
}

#[test]
fn a_graph_with_every_key_plays_as_it_did_under_a_script_with_every_action() {
    assert_plays("graph.toml", "script.toml", "played.jsonl");
}

#[test]
fn its_pack_plays_as_it_did() {
    assert_plays("graph.pack", "script.toml", "played.jsonl");
}

#[test]
fn a_graph_and_a_script_that_rely_on_defaults_play_as_they_did() {
    assert_plays("defaults.toml", "defaults-script.toml", "defaults-played.jsonl");
}

/// Lists the type of every value within one, by its path.
fn list_types(value: &Value, path: &str, lines: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(table) => {
            return table.iter().for_each(|(key, own)| list_types(own, &format!("{path}.{key}"), lines));
        }
        Value::Array(items) => return items.iter().for_each(|item| list_types(item, &format!("{path}[]"), lines)),
        Value::Null => "null",
        Value::Bool(_) => "bool",
        Value::Number(_) => "number",
        Value::String(_) => "text",
    };
    lines.insert(format!("{path} {kind}"));
}

#[test]
fn json_outputs_keep_their_keys_and_types() {
    let (folder, mut lines) = (folder(), BTreeSet::new());
    for (command, arguments) in [
        ("demo", "--characters 1 --frames 1"),
        ("info", "face.gltf"),
        ("sample", "face.gltf --clip smile --time 0"),
        ("check", "face.toml --bytecode"),
        ("run", "face.toml --frames 2 --joints all"),
        ("bake", "face.toml -o baked.ktx2"),
        ("bench", "face.toml --characters 1 --frames 2 --threads 1"),
        ("pack", "face.toml -o face.pack"),
    ] {
        let printed = folder.run(&format!("{command} {arguments} --json")).json_lines();
        printed.iter().for_each(|value| list_types(value, command, &mut lines));
    }
    list_types(&std::fs::read_to_string(folder.path("baked.json")).unwrap().parse().unwrap(), "index", &mut lines);
    assert_still_listed("outputs.txt", &lines);
}

/// The lines of a help text under a heading.
fn section<'a>(help: &'a str, heading: &str) -> impl Iterator<Item = &'a str> {
    help.lines().skip_while(move |&line| line != heading).skip(1).map(str::trim)
}

#[test]
fn commands_keep_their_flags_and_defaults() {
    let (top, mut lines) = (throng("-h"), BTreeSet::new());
    let commands = section(top.text(), "Commands:").map_while(|line| line.split_whitespace().next());
    for command in commands.filter(|&command| command != "help") {
        let (help, mut flag) = (throng(&format!("{command} -h")), "");
        for line in section(help.text(), "Options:") {
            for word in line.split_whitespace().take_while(|word| word.starts_with(['-', '<'])) {
                if word.starts_with('-') {
                    flag = word.trim_end_matches(',');
                    lines.insert(format!("{command} {flag}"));
                } else {
                    lines.insert(format!("{command} {flag} takes a value"));
                }
            }
            // A default of several words is a description.
            let default = line.split_once("[default: ").and_then(|(_, rest)| rest.split(']').next());
            lines.extend(default.filter(|own| !own.contains(' ')).map(|own| format!("{command} {flag} = {own}")));
        }
    }
    assert_still_listed("flags.txt", &lines);
}
