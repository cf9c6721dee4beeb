//! Reading and overriding nodes' inputs.

use crate::common::*;
use crate::hero::{TEXT, compile, crowd, play};
use throng::Value;

const MIX: &str = r#"
    overridable = true
    output = "mix"
    parameters.amount = 1.0
    nodes.mix = { type = "blend_1d", x = "amount", points = [{ at = 0, pose = "a" }, { at = 1, pose = "b" }] }
"#;

fn mixer(text: &str) -> Actor {
    Actor::new(&point([held("a", 0.0), held("b", 10.0)]), text)
}

fn replace(actor: &mut Actor, node: &str, key: &str, value: Option<Value>) -> Result<(), String> {
    actor.crowd.override_input(actor.id, actor.node(node), key, value).map_err(|error| error.to_string())
}

fn input(actor: &Actor, node: &str, key: &str) -> Value {
    let active = actor.crowd.inspect(actor.id).unwrap().into_iter().find(|active| active.node == actor.node(node));
    active.unwrap().inputs.iter().find(|(own, _)| own == key).unwrap().1
}

#[test]
fn an_override_shows_in_the_pose_and_the_dump_until_it_is_taken_away() {
    let mut actor = mixer(MIX);
    let other = actor.crowd.spawn();
    replace(&mut actor, "mix", "x", Some(0.3.into())).unwrap();
    assert_near(actor.step(0.1).x(), 3.0);
    assert_near(actor.crowd.local(other).unwrap()[0].translation[0], 10.0);
    let line = |active: throng::ActiveNode| {
        let (name, kind) = (actor.graph.node_name(active.node).unwrap(), actor.graph.node_kind(active.node).unwrap());
        format!("{name} {kind} {:.4} {:?}", active.status.weight, active.inputs)
    };
    let dump: Vec<String> = actor.crowd.inspect(actor.id).unwrap().into_iter().map(line).collect();
    assert_eq!(dump, [r#"mix blend_1d 1.0000 [("x", Float(0.3))]"#, "mix/a clip 0.7000 []", "mix/b clip 0.3000 []"]);
    replace(&mut actor, "mix", "x", None).unwrap();
    assert_near(actor.step(0.1).x(), 10.0);
}

#[test]
fn a_filtered_input_within_a_state_is_shown_without_opting_in() {
    let text = MIX.replace("overridable = true", "").replace("x = \"amount\"", "x = 'limit(amount, 1)'");
    let mut actor = mixer(&text.replace("output = \"mix\"", "output = { type = 'state_machine', states.s = 'mix' }"));
    actor.step(0.1).set("amount", 0.0).step(0.25);
    assert_eq!(input(&actor, "mix", "x"), Value::Float(0.75));
    let refusal = "node `mix`: inputs can be overridden only in a graph with `overridable = true`";
    assert_eq!(replace(&mut actor, "mix", "x", None).unwrap_err(), refusal);
}

#[test]
fn the_weight_of_a_control_can_be_overridden_though_it_was_left_out() {
    let joints = [("hip", None, [0.0; 3]), ("knee", Some(0), [0.0, 1.0, 0.0]), ("foot", Some(1), [0.0, 1.0, 0.0])];
    let text = r#"
        overridable = true
        output = "a"
        controls = [{ type = "two_bone_ik", start = "hip", middle = "knee", end = "foot", target = [1, 1, 0] }]
    "#;
    let mut actor = Actor::new(&rig(&joints, [held("a", 0.0)]), text);
    assert_at(actor.step(0.1).position(2), [1.0, 1.0, 0.0]);
    replace(&mut actor, "output", "graph.controls[0].target", Some([0.0, 1.0, 1.0].into())).unwrap();
    assert_at(actor.step(0.1).position(2), [0.0, 1.0, 1.0]);
    replace(&mut actor, "output", "graph.controls[0].weight", Some(0.into())).unwrap();
    assert_at(actor.step(0.1).position(2), [0.0, 2.0, 0.0]);
    assert_eq!(input(&actor, "output", "graph.controls[0].weight"), Value::Float(0.0));
}

#[test]
fn a_wrong_key_or_value_is_refused() {
    let mut actor = mixer(MIX);
    let mut refusal = |key, value: Value| replace(&mut actor, "mix", key, Some(value)).unwrap_err();
    assert_eq!(refusal("y", 0.0.into()), "node `mix`: there is no input `y`; expected one of `x`");
    assert_eq!(refusal("x", true.into()), "node `mix`: input `x`: it is of type float, which Bool(true) is not");
    assert_eq!(refusal("x", f32::NAN.into()), "node `mix`: input `x`: Float(NaN) is not finite");
}

#[test]
fn an_override_is_saved_and_replicated() {
    let (mut actor, mut replica, mut loaded, mut delta) = (mixer(MIX), mixer(MIX), mixer(MIX), Vec::new());
    actor.crowd.record_deltas(true);
    replace(&mut actor, "mix", "x", Some(0.3.into())).unwrap();
    actor.crowd.take_delta(&mut delta);
    replica.crowd.apply_delta(&delta).unwrap();
    loaded.crowd.load(&actor.crowd.save()).unwrap();
    [replica, loaded].iter_mut().for_each(|other| assert_near(other.step(0.1).x(), 3.0));
}

#[test]
fn opting_in_changes_nothing_by_itself() {
    let (plain, open) = (compile(TEXT), compile(&format!("overridable = true\n{TEXT}")));
    assert_eq!(play(&mut crowd(&open, 4), 0..300), play(&mut crowd(&plain, 4), 0..300));
}

#[test]
fn each_item_of_a_list_is_an_input_of_its_own() {
    let select = "output = { type = 'select', index = 'which', poses = ['a', 'b'], blends = [0, 0] }";
    let mut actor = mixer(&format!("overridable = true\nparameters.which = false\n{select}"));
    replace(&mut actor, "output", "blends[1]", Some(2.0.into())).unwrap();
    assert_near(actor.step(0.1).set("which", true).step(0.5).x(), 2.5);

    let profile = "profiles = [{ offsets.root.up.translation = [4, 0, 0] }]";
    let mut actor = mixer(&format!("overridable = true\noutput = {{ type = 'aim_offset', pose = 'a', {profile} }}"));
    replace(&mut actor, "output", "aim[1]", Some(0.5.into())).unwrap();
    assert_near(actor.step(0.1).x(), 2.0);
    assert_eq!(input(&actor, "output", "aim[0]"), Value::Float(0.0));
}

/// Three joints at the origin, none below another.
fn loose_joints(text: &str) -> Actor {
    let joints = ["root", "left", "right"].map(|name| (name, None, [0.0; 3]));
    Actor::new(&rig(&joints, [held("a", 0.0)]), &format!("overridable = true\n{text}"))
}

/// Those of the output, which must all differ.
fn keys(actor: &Actor) -> Vec<String> {
    let keys = Vec::from_iter(actor.crowd.inspect(actor.id).unwrap().remove(0).inputs.into_iter().map(|(key, _)| key));
    assert_eq!(std::collections::BTreeSet::from_iter(&keys).len(), keys.len(), "{keys:?}");
    keys
}

#[test]
fn one_override_serves_every_joint_of_a_for_each() {
    let text = "output = 'a'
        controls = [{ type = 'joint', joint = 'own', add_translation = [0, 1, 0], for_each.own = ['left', 'right'] }]";
    let (mut actor, mut loaded) = (loose_joints(text), loose_joints(text));
    let key = "graph.controls[0].add_translation";
    assert!(keys(&actor).contains(&key.into()));
    replace(&mut actor, "output", key, Some([0.0, 0.0, 3.0].into())).unwrap();
    assert_eq!(loaded.crowd.load(&actor.crowd.save()).unwrap(), []);
    for actor in [&mut actor, &mut loaded] {
        [1, 2].into_iter().for_each(|joint| assert_at(actor.step(0.1).position(joint), [0.0, 0.0, 3.0]));
    }
}

#[test]
fn each_use_of_a_recipe_has_keys_of_its_own() {
    let mut actor = loose_joints(
        "recipes.lift = { arguments = ['own'], controls = [{ type = 'joint', joint = 'own', add_translation = [0, 1, 0] }] }
        [output]
        clip = 'a'
        controls = [
            { type = 'recipe', recipe = 'lift', with.own = 'left' },
            { type = 'recipe', recipe = 'lift', with.own = 'right' },
        ]",
    );
    let key = "controls[1].recipe.controls[0].weight";
    assert!(keys(&actor).contains(&key.into()));
    replace(&mut actor, "output", key, Some(0.25.into())).unwrap();
    assert_at(actor.step(0.1).position(1), [0.0, 1.0, 0.0]);
    assert_at(actor.position(2), [0.0, 0.25, 0.0]);
}

#[test]
fn a_recipes_output_and_the_node_that_uses_it_keep_their_inputs_apart() {
    let lift = |joint| format!("controls = [{{ type = 'joint', joint = '{joint}', add_translation = [0, 1, 0] }}]");
    let [root, left, right] = ["root", "left", "right"].map(lift);
    let actor = loose_joints(&format!(
        "recipes.own = {{ output = {{ clip = 'a', playing = true, rate = 2, {root} }}, {left} }}
        output = {{ type = 'recipe', recipe = 'own', rate = 3, {right} }}"
    ));
    for key in ["controls[0].weight", "recipe.controls[0].weight", "recipe.output.controls[0].weight", "playing"] {
        assert!(keys(&actor).contains(&key.into()), "{key}");
    }
    assert_eq!(["rate", "recipe.output.rate"].map(|key| input(&actor, "output", key)), [3.0, 2.0].map(Value::Float));

    let bare =
        loose_joints("recipes.own.output = { clip = 'a', rate = 2 }\noutput = { type = 'recipe', recipe = 'own' }");
    assert_eq!(input(&bare, "output", "recipe.output.rate"), Value::Float(2.0));
}
