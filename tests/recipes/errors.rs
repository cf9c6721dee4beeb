//! Mistakes in recipes and in their use.

use crate::asset;
use crate::common::refusal;
use throng::Graph;
use throng::model::{GraphDef, NodeRecipe};

/// The error of a graph whose output, on line 2, uses a recipe with these arguments.
fn misuse(recipe: &str, with: &str) -> String {
    let own = "[recipes.own]
arguments = ['pose', 'amount']
defaults = { action = 'wave', part = 'hand' }
[recipes.own.output]
type = 'layers'
base = 'pose'
rate = '2 * amount'
layers = [{ pose.clip = 'action', mask = 'part', weight = 'amount' }]";
    refusal(&asset(), &format!("[output]\nrecipe = '{recipe}'\nwith = {{ {with} }}\ntype = 'recipe'\n{own}"))
}

#[test]
fn a_wrong_argument_is_reported_where_the_caller_wrote_it() {
    let cases = [
        ("", "line 3, column 8: recipe `own` needs the arguments `pose`, `amount`"),
        ("amuont = 1", "line 3, column 19: there is no argument `amuont`; did you mean `amount`?"),
        ("pose = 'wavy', amount = 1", "line 3, column 17: there is no node or clip `wavy`; did you mean `wave`?"),
        ("pose = 3, amount = 1", "line 3, column 17: `pose` must be one pose"),
        ("amount = [1, 2, 3], pose = 'a'", "line 3, column 19: expected a float, found a vec3"),
        ("amount = {clip='a'}, pose = 'a'", "line 3, column 19: `amount` must be a value, not a pose"),
        ("amount = '1 + x', pose = 'a'", "line 3, column 19: at character 5 of `1 + x`: there is no parameter `x`"),
        ("action = {clip='a'}, pose = 'a', amount = 1", "line 3, column 19: `action` must be the name of a clip"),
        ("part = 1, pose = 'a', amount = 1", "line 3, column 17: `part` must be the name of a mask or joint"),
        ("pose = [1, {clip='a'}]", "line 3, column 17: a list holds values or poses, not both"),
    ];
    assert_eq!(cases.map(|(with, _)| misuse("own", with)), cases.map(|(_, expected)| expected));
}

#[test]
fn a_fault_within_a_shipped_recipe_is_reported_at_its_use() {
    let expected = "recipe `flight`: there is no parameter `flying`";
    assert_eq!(misuse("flight", "ground = 'a', fly = 'b'"), format!("line 2, column 10: {expected}"));
    let built = GraphDef::new(NodeRecipe::new("flight").with("ground", "a").with("fly", "b"));
    assert_eq!(Graph::compile(&built, &asset()).unwrap_err().to_string(), format!("output.recipe: {expected}"));
    assert_eq!(misuse("fligth", ""), "line 2, column 10: there is no recipe `fligth`; did you mean `flight`?");
}

#[test]
fn a_misspelled_clip_is_refused_even_if_it_could_be_left_out() {
    assert_eq!(
        misuse("flight", "open = 'wavy', ground = 'a', fly = 'b', flying = true"),
        "line 3, column 17: there is no clip `wavy`; did you mean `wave`?"
    );
}

#[test]
fn a_fault_in_an_included_recipe_names_its_file_and_its_use() {
    let folder = tempfile::tempdir().unwrap();
    let [part, graph] = ["part.toml", "graph.toml"].map(|name| folder.path().join(name));
    std::fs::write(&part, "\noutput = 'wavy'").unwrap();
    std::fs::write(&graph, "include = ['part.toml']\noutput = 'arm'\nnodes.arm = { type = 'recipe', recipe = 'part' }")
        .unwrap();
    assert_eq!(
        Graph::compile(&GraphDef::read(graph).unwrap(), &asset()).unwrap_err().to_string(),
        format!("{}:2:10: node `arm`: there is no node or clip `wavy`; did you mean `wave`?", part.display())
    );
}

#[test]
fn a_recipe_must_name_its_arguments_soundly() {
    let error = |line| {
        refusal(&asset(), &format!("output = {{ type = 'recipe', recipe = 'r' }}\n[recipes.r]\n{line}\noutput = 'a'"))
    };
    assert_eq!(
        error("defaults = { x = 'y', y = 'x' }"),
        "line 3, column 18: node `output`: the default of `x` never comes to a value"
    );
    assert_eq!(
        error("defaults.x = 1\nnodes.x.clip = 'a'"),
        "line 3, column 14: node `output`: `x` is both an argument and one of the recipe's own names"
    );
    assert_eq!(
        error("defaults.time = 1"),
        "line 3, column 17: node `output`: `time` has a meaning of its own in expressions; choose another name"
    );
}

#[test]
fn recipes_that_use_each_other_are_refused() {
    let text = "output = { type = 'recipe', recipe = 'ping' }
recipes.ping.output = { type = 'recipe', recipe = 'pong' }
recipes.pong.output = { type = 'recipe', recipe = 'ping' }";
    assert_eq!(
        refusal(&asset(), text),
        "line 3, column 51: node `output`: recipes form a cycle: `ping` uses `pong` uses `ping`"
    );
}

/// Recipes that each use the next `uses` times, down to a clip with this `rate`.
fn tower(levels: usize, uses: usize, rate: &str) -> String {
    let level = |level| {
        let inputs = format!("{{ pose = {{ type = 'recipe', recipe = 'r{}' }} }},", level + 1).repeat(uses);
        format!("recipes.r{level}.output = {{ type = 'blend', inputs = [{inputs}] }}\n")
    };
    let text = format!(
        "output = {{ type = 'recipe', recipe = 'r0' }}\n{}recipes.r{levels}.output = {{ clip = 'a', rate = '{rate}' }}",
        (0..levels).map(level).collect::<String>()
    );
    Graph::compile(&GraphDef::parse(&text).unwrap(), &asset()).unwrap_err().message().to_owned()
}

#[test]
fn recipes_that_multiply_or_nest_without_end_meet_a_limit() {
    assert_eq!(tower(30, 2, "1"), "the graph uses recipes over 16384 times");
    assert_eq!(tower(500, 1, "1"), "nodes, recipes and named expressions nest over 100 deep");
    let long = format!("1{}", " ".repeat(10_000));
    assert_eq!(tower(12, 2, &long), "with its recipes inlined, and on this rig, the graph has over 4194304 parts");
}
