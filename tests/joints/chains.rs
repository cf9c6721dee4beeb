//! Recipes that are used as controls.

use crate::*;

const LIFT: &str = "
[recipes.lift]
arguments = ['joints']
defaults = { by = 1, space = 'rest' }
expressions = { twice = '2 * by' }
emit = [{ event = 'high', when = 'twice > 5' }]
controls = [{ type = 'joint', name = 'up', joint = 'joints', space = 'space', add_translation = [0, 'twice', 0], weight = 0.5 }]";

fn lifting(parameters: &str, keys: &str) -> Actor {
    let control = format!("{{ type = 'recipe', recipe = 'lift', {keys} }}");
    Actor::new(&body(&[(SPINE, z_turn(90.0))]), &(graph(parameters, &control) + LIFT))
}

#[test]
fn a_recipes_controls_expressions_and_events_join_the_chain() {
    let mut actor =
        lifting("h = 1.0, w = 0.5", "name = 'a', weight = 'w', with = { joints = ['arm', 'hand'], by = 'h' }");
    assert_at(actor.step(0.1).position(HAND), [-1.0, 3.0, 0.0]);
    assert_eq!(["a/twice", "strength(a)", "strength(a/up)"].map(|name| actor.get::<f32>(name)), [2.0, 0.5, 0.25]);
    assert_eq!(actor.set("w", 0.0).set("h", 3.0).step(0.1).events(), ["emitted high"]);
    assert_at(actor.position(HAND), [0.0, 3.0, 0.0]);
}

#[test]
fn a_space_can_be_an_argument() {
    assert_at(lifting("", "with = { joints = 'hand', space = 'model' }").step(0.1).position(HAND), [0.0, 4.0, 0.0]);
}

#[test]
fn a_recipe_compiles_to_the_program_of_its_controls_written_out() {
    let written =
        actor(&[(SPINE, z_turn(90.0))], "", "{ type = 'joint', joint = 'hand', add_translation = [0, 2, 0] }");
    let instructions = |actor: Actor| {
        let text = actor.graph.disassemble();
        ["transpose", "add translation in rest"].map(|part| text.matches(part).count())
    };
    assert_eq!(instructions(written), [1, 1]);
    assert_eq!(instructions(lifting("", "with = { joints = 'hand' }")), [1, 1]);
}

#[test]
fn mistakes_are_named() {
    let fails = |text: &str, expected: &str| {
        let found = refusal(&body(&[]), text);
        assert!(found.ends_with(&format!(": {expected}")), "{found}");
    };
    let used = |keys: &str| graph("", &format!("{{ type = 'recipe', {keys} }}"));
    fails(&used("recipe = 'spin'"), "recipe `spin` needs the argument `joint`");
    fails(&used("recipe = 'spin', with = { joint = ['arm', 3] }"), "expected the name of a joint");
    fails(
        &used("recipe = 'spin', with = { joint = ['arm', 'hnad'] }"),
        "there is no joint `hnad`; did you mean `hand`?",
    );
    fails(
        &(used("recipe = 'r'") + "\nrecipes.r.output = 'rest'"),
        "recipe `r` gives a pose; use it in a `recipe` node",
    );
    fails(
        "output = { type = 'recipe', recipe = 'spin', with = { joint = 'arm' } }",
        "recipe `spin` has no `output`; use it among `controls`",
    );
    fails(
        &(used("recipe = 'r'") + "\nrecipes.r.controls = [{ type = 'recipe', recipe = 'r' }]"),
        "control `r#0`: recipes form a cycle: `r` uses `r`",
    );
}

#[test]
fn a_recipe_comes_after_physics_only_as_a_whole() {
    let text = |outer: &str, inner: &str| {
        let recipe = format!("recipes.grow.controls = [{{ type = 'joint', joint = 'prop', scale = 2{inner} }}]");
        format!("{}\n{recipe}", graph("", &format!("{{ type = 'recipe', recipe = 'grow'{outer} }}")))
    };
    let stage = ", stage = 'after_physics'";
    assert!(Actor::new(&body(&[]), &text(stage, "")).graph.waits_for_physics());
    let refused = refusal(&body(&[]), &text("", stage));
    assert!(
        refused.starts_with("line 4,") && refused.ends_with("put `stage` on the control that uses it"),
        "{refused}"
    );
}

#[test]
fn a_control_always_names_its_type() {
    for keys in ["legs = [{ end = 'hand' }], eaze = {}", "joint = 'hand', scale = 2"] {
        assert!(cause(&format!("{{ {keys} }}")).starts_with("the key `type` is missing"), "{keys}");
    }
}
