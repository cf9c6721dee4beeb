//! Graph files, with the files that they name.

use crate::mutate::{schema, text, tree};
use crate::{Dice, Target, fixtures, play};
use throng::model::GraphDef;
use throng::{Result, Source};

/// An input is TOML or JSON.
pub const TARGET: Target = Target { name: "graph", run: |input| super::taken(run(input)), seeds, words, mutate };

const IMPORTING: &str = "asset = 'stick.gltf'
include = ['rolling.toml']
output = { type = 'blend', inputs = [{ pose = 'Step' }, { pose = 'Half' }], sync = 'feet' }
groups.feet.feet = true
controls = [{ type = 'recipe', recipe = 'rolling', with = { joint = 'Head', speed = 1 } }]
import = [
    { file = 'take.bvh', name = 'Step', retarget = true, unit = 1 },
    { clips.Half = { clip = 'Walk', from = 0.25, to = 0.75 } },
]";

fn run(input: &[u8]) -> Result<()> {
    let source = fixtures::gather(GraphDef::read_confined(fixtures::as_file(input))?)?;
    let graph = source.compile()?;
    match input.len() % 16 {
        0 => play::packed(&source, &graph, input.len()),
        1 | 2 => {
            let written = GraphDef::parse(&source.definition.to_json()).expect("what is written can be read");
            let again = Source::new(written, source.asset).and_then(|source| source.compile());
            assert_eq!(again.expect("what is written compiles").disassemble(), graph.disassemble());
        }
        _ => {}
    }
    play::graph(&graph, input.len());
    Ok(())
}

/// The graphs of the tests, the examples and the manual, and one for each recipe.
pub(super) fn seeds() -> Vec<Vec<u8>> {
    let files = ["examples", "tests", "cli/src"].map(|folder| fixtures::project_files(folder, ".toml")).concat();
    let recipes = fixtures::project_files("graph/recipes", ".toml").into_iter().map(|recipe| user_of(&recipe));
    let foreign = files.into_iter().chain(fixtures::manual_examples()).chain(recipes).map(adapted);
    let own = fixtures::GRAPHS.iter().step_by(3).cloned().chain([IMPORTING.into()]);
    own.chain(foreign).map(String::into_bytes).collect()
}

/// A graph that holds a recipe and uses it.
fn user_of(recipe: &str) -> String {
    use serde_json::{Value, json};
    let recipe: Value = throng::unstable::Document::parse(recipe).and_then(|text| text.deserialize()).unwrap();
    let given = |name: &str| match name {
        "joint" | "mask" => json!("knee"),
        "poses" => json!(["a", "b"]),
        "bounds" => json!([0, 1, 2]),
        "directions" => json!([[0, 1, 0], [0, 0, 1]]),
        "distance" => json!([0, 1, 0]),
        "jump" => json!("look"),
        _ => json!("a"),
    };
    let names = recipe["arguments"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let with: Value = names.map(|name| (name, given(name))).collect();
    let mut graph = json!({
        "output": "a",
        "parameters": { "x": 0.0, "y": 0.0, "on": false, "velocity": "vec3", "up": "vec3", "mode": "int" },
        "expressions": {
            "turn": "90 * x", "yaw": "90 * x", "pitch": "90 * y", "speed": "y", "travel": "y", "damage": "90 * x",
            "flying": "on", "airborne": "on", "driven": "on", "fire": "on",
        },
        "aim_profiles": { "look": "look.toml" },
    });
    match recipe.get("output") {
        Some(_) => graph["output"] = json!({ "type": "recipe", "recipe": "own", "with": with }),
        None => graph["controls"] = json!([{ "type": "recipe", "recipe": "own", "with": with }]),
    }
    graph["recipes"] = json!({ "own": recipe });
    graph.to_string()
}

/// A graph with the names of the rig in place of those that its errors are about, as far as that goes.
fn adapted(mut text: String) -> String {
    if !text.contains("output") {
        text.insert_str(0, "output = 'a'\n");
    }
    let (mut joints, mut clips) = (["hip", "knee", "foot"].into_iter().cycle(), ["a", "b", "c"].into_iter().cycle());
    for _ in 0..64 {
        let compiled = GraphDef::read_confined(fixtures::as_file(text.as_bytes())).and_then(fixtures::gather);
        let Err(error) = compiled.and_then(|source| source.compile()) else { break };
        let Some((what, rest)) = error.message().split_once("there is no ").and_then(|own| own.1.split_once(" `"))
        else {
            break;
        };
        let (old, names) =
            (rest.split('`').next().unwrap(), if what.contains("joint") { &mut joints } else { &mut clips });
        let renamed = text.replace(&format!("\"{old}\""), &format!("\"{}\"", names.next().unwrap()));
        let renamed = renamed.replace(&format!("\n{old}."), &format!("\n# {old}."));
        if std::mem::replace(&mut text, renamed) == text {
            break;
        }
    }
    text
}

fn words() -> Vec<String> {
    let keys = schema::TEXT.lines().filter(|line| !line.contains("\"description\""));
    text::names(keys.chain([fixtures::EVERYTHING, IMPORTING]))
}

pub(super) fn mutate(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    let change = if dice.one_in(3) { tree::change } else { schema::add };
    tree::mutate_with(input, dice, change)
}
