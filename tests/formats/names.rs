//! A user's names and throng's own never stand in for each other.

use crate::common::{Actor, assert_at, assert_near, held, point, refusal, y_turn};
use throng::Value;
use throng::asset::Asset;

fn asset() -> Asset {
    point([held("a", 1.0), held("b", 2.0)])
}

#[test]
fn named_values_do_not_capture_what_the_engine_reads() {
    let text = "parameters.mode = { values = ['hidden', 'visible', 'lod', 'rotation', 'position'], default = 'lod' }
        expressions = { before = 'mode == lod', ahead = 'local([1, 0, 0])', at = 'pos(root, world)', shown = 'visible' }
        output = { type = 'layers', base = 'a', layers = [{ pose = 'b', off_at_lod = 2 }], snap_when_hidden = true }
        controls = [{ type = 'joint', joint = 'root', add_translation = [4, 0, 0], off_at_lod = 1, skip_when_hidden = true }]";
    let mut actor = Actor::new(&asset(), text);
    for (lod, visible, x) in [(0, true, 6.0), (1, true, 2.0), (2, true, 1.0), (0, false, 2.0)] {
        assert_near(actor.set("lod", lod).set("visible", visible).step(0.1).x(), x);
    }
    actor.set("rotation", y_turn(90.0).to_array()).set("position", [0.0, 5.0, 0.0]).step(0.1);
    let vector = |name| actor.crowd.get(actor.id, actor.graph.parameter::<[f32; 3]>(name).unwrap()).unwrap();
    assert_at(vector("ahead"), [0.0, 0.0, 1.0]);
    assert_at(vector("at"), [0.0, 5.0, -2.0]);
    // In what the user writes they are still the named values, although the engine has asked for its own first.
    let get = |name| actor.crowd.get(actor.id, actor.graph.parameter::<Value>(name).unwrap()).unwrap();
    assert_eq!(["before", "shown"].map(get), [Value::Bool(true), Value::Int(1)]);
}

#[test]
fn a_recipes_arguments_do_not_capture_what_the_engine_reads() {
    let text = "output = 'a'
        controls = [{ type = 'recipe', recipe = 'r' }]
        [recipes.r]
        defaults = { lod = 9, rotation = 9 }
        controls = [{ type = 'joint', joint = 'root', add_translation = 'local([lod, 0, 0])', off_at_lod = 1 }]";
    let mut actor = Actor::new(&asset(), text);
    assert_near(actor.step(0.1).x(), 10.0);
    assert_near(actor.set("lod", 1).step(0.1).x(), 1.0);
}

#[test]
fn a_built_in_parameter_of_another_type_is_named_where_it_is_needed() {
    let error = refusal(&asset(), "parameters.visible = 'vec3'\n[output]\nclip = 'a'\nsnap_when_hidden = true");
    assert!(error.starts_with("line 4, column 20: `visible`: "), "{error}");
}

#[test]
fn a_nodes_name_cannot_be_one_that_throng_gives() {
    let cause = "a node's name cannot have `/` or `#`, which are kept for the names that throng gives";
    for name in ["a/0", "a#2"] {
        let graph = format!("output = 'a'\nnodes.'{name}' = {{ clip = 'b' }}");
        assert_eq!(refusal(&asset(), &graph), format!("line 2, column 15: {cause}"));
        let recipe = format!("output = {{ type = 'recipe', recipe = 'r' }}\n[recipes.r]\n{graph}");
        assert_eq!(refusal(&asset(), &recipe), format!("line 4, column 15: node `output`: {cause}"));
    }
}

#[test]
fn no_shipped_recipe_uses_another_for_which_a_users_could_be_taken() {
    let files = Vec::from_iter(std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/graph/recipes")).unwrap());
    assert!(!files.is_empty());
    for path in files.into_iter().map(|file| file.unwrap().path()) {
        assert!(!std::fs::read_to_string(&path).unwrap().contains("\"recipe\""), "{}", path.display());
    }
}
