//! What arguments stand for, and how the host sees a recipe's parts.

use crate::asset;
use crate::common::{Actor, assert_at, assert_near, rig};
use throng::model::{Blend1d, GraphDef, NodeRecipe, Recipe};
use throng::{Graph, PlayOptions, Value};

const MIX: &str = r#"
    [recipes.mix]
    arguments = ["from", "to"]
    defaults = { amount = 0.25 }
    output = { type = "blend_1d", x = "amount", points = [{ at = 0, pose = "from" }, { at = 1, pose = "to" }] }
"#;

fn with_mix(graph: &str) -> Actor {
    Actor::new(&asset(), &format!("{graph}\n{MIX}"))
}

#[test]
fn a_pose_argument_is_a_clip_a_named_node_or_a_node_in_place() {
    for to in [r#""e""#, r#""named""#, r#"{ clip = "e" }"#] {
        let mut actor = with_mix(&format!(
            r#"output = {{ type = "recipe", recipe = "mix", with = {{ from = "a", to = {to} }} }}
               nodes.named = {{ clip = "e" }}"#
        ));
        assert_near(actor.step(0.1).x(), 2.0);
    }
}

#[test]
fn an_argument_is_read_with_the_callers_names() {
    let mut actor = with_mix(
        r#"output = { type = "recipe", recipe = "mix", with = { from = "to", to = "from", amount = "amount * 2" } }
           parameters.amount = 0.125
           nodes = { to = { clip = "a" }, from = { clip = "e" } }"#,
    );
    assert_near(actor.step(0.1).x(), 2.0);
    assert_near(actor.set("amount", 0.5).step(0.1).x(), 5.0);
}

#[test]
fn nested_recipes_hand_arguments_on_and_an_argument_may_use_the_same_recipe() {
    let mut actor = with_mix(
        r#"output = "top"
           nodes.top = { type = "recipe", recipe = "twice", with = { low = "a", high = "e" } }
           [recipes.twice]
           arguments = ["low", "high"]
           [recipes.twice.output]
           type = "recipe"
           recipe = "mix"
           with.from = "low"
           with.to = { type = "recipe", recipe = "mix", with = { from = "low", to = "high", amount = 0.5 } }"#,
    );
    assert_near(actor.step(0.1).x(), 0.75 * 1.0 + 0.25 * 3.0);
    assert_near(actor.weight("top/to/to"), 0.125);
}

#[test]
fn a_default_is_another_argument_or_what_the_graph_has_of_that_name() {
    let mut actor = Actor::new(
        &asset(),
        r#"output = { type = "recipe", recipe = "r", with = { first = "b" } }
           parameters.amount = 0.5
           nodes.third = { clip = "e" }
           [recipes.r]
           arguments = ["first"]
           defaults = { second = "first", third = "third", amount = "amount", less = "amount / 2" }
           output = { type = "blend_1d", x = "less", points = [{ at = 0, pose = "second" }, { at = 1, pose = "third" }] }"#,
    );
    assert_near(actor.step(0.1).x(), 0.75 * 2.0 + 0.25 * 5.0);
}

#[test]
fn a_mask_argument_is_a_joint_or_one_of_the_callers_masks() {
    for (mask, expected) in [("spine", [1.0, 9.0, 9.0]), ("half_hand", [1.0, 0.0, 4.5])] {
        let mut actor = Actor::new(
            &asset(),
            &format!(
                r#"output = {{ type = "recipe", recipe = "r", with = {{ part = "{mask}", action = "wave" }} }}
                   masks.half_hand.joints = {{ hand = 0.5 }}
                   [recipes.r]
                   arguments = ["part", "action"]
                   output = {{ type = "layers", base = "a", layers = [{{ pose.clip = "action", mask = "part" }}] }}"#
            ),
        );
        actor.step(0.1);
        assert_at([0, 1, 2].map(|joint| actor.local(joint).translation[0]), expected);
    }
}

#[test]
fn a_recipes_controls_take_joints_and_vectors() {
    let up = [0.0, 1.0, 0.0];
    let arm = rig(&[("shoulder", None, [0.0; 3]), ("elbow", Some(0), up), ("wrist", Some(1), up)], []);
    let mut actor = Actor::new(
        &arm,
        r#"output = { type = "recipe", recipe = "reach", with = { a = "shoulder", b = "elbow", c = "wrist", at = [0, 1, "z"] } }
           parameters.z = 1.0
           [recipes.reach]
           arguments = ["a", "b", "c", "at"]
           output = { type = "host_pose" }
           controls = [{ type = "two_bone_ik", start = "a", middle = "b", end = "c", target = "at", hinge = [1, 0, 0] }]"#,
    );
    assert_at(actor.step(0.1).position(2), [0.0, 1.0, 1.0]);
}

#[test]
fn lists_of_poses_are_spliced_and_lists_of_values_serve_functions() {
    for poses in [r#"["b", "c"]"#, r#"["b", { clip = "c" }]"#] {
        let text = format!(
            r#"output = {{ type = "recipe", recipe = "outer", with = {{ list = {poses}, order = [3, "i", 2, 0] }} }}
               parameters.i.type = "int"
               [recipes.outer]
               arguments = ["list", "order"]
               output = {{ type = "recipe", recipe = "inner", with = {{ some = "list", map = "order" }} }}
               [recipes.inner]
               arguments = ["some", "map"]
               output = {{ type = "select", index = "table(i, map)", blend = 0, poses = ["a", "some", "d"] }}"#
        );
        let definition = GraphDef::parse(&text).unwrap();
        assert_eq!(GraphDef::parse(&definition.to_json()).unwrap(), definition);
        let mut actor = Actor::new(&asset(), &text);
        assert_eq!([0, 1, 2, 3].map(|i| actor.set("i", i).step(0.1).x()), [4.0, 2.0, 3.0, 1.0]);
    }
}

#[test]
fn given_tells_an_argument_from_its_default_through_recipes_that_hand_it_on() {
    for (with, expected) in [("{}", 1.0), ("{ x = 0 }", 2.0)] {
        let text = format!(
            r#"output = {{ type = "recipe", recipe = "outer", with = {with} }}
               [recipes.outer]
               defaults.x = 0
               output = {{ type = "recipe", recipe = "inner", with.y = "x" }}
               [recipes.inner]
               defaults.y = 0
               output = {{ type = "select", index = "given(y)", poses = ["a", "b"] }}"#
        );
        assert_near(Actor::new(&asset(), &text).step(0.1).x(), expected);
    }
}

#[test]
fn commands_reach_a_recipes_output_by_the_name_of_its_node() {
    for output in [r#"{ type = "slot", base = "a" }"#, r#""own""#] {
        let mut actor = Actor::new(
            &asset(),
            &format!(
                r#"output = "top"
                   nodes.top = {{ type = "recipe", recipe = "r", rate = 1 }}
                   expressions.busy = "playing(top)"
                   recipes.r = {{ output = {output}, nodes.own = {{ type = "slot", base = "a" }} }}"#
            ),
        );
        assert_eq!(actor.graph.node_kind(actor.node("top")).unwrap(), "slot");
        actor.play("top", "e", PlayOptions::default().blend_in(0.0));
        assert_near(actor.step(0.1).step(0.1).x(), 5.0);
        assert!(actor.crowd.get::<bool>(actor.id, actor.graph.parameter("busy").unwrap()).unwrap());
    }
}

#[test]
fn each_use_has_nodes_expressions_and_events_of_its_own() {
    let mut actor = Actor::new(
        &asset(),
        r#"output = { type = "blend", inputs = [{ pose = "slow" }, { pose = "fast" }] }
           nodes.slow = { type = "recipe", recipe = "timer", with = { pace = 1, bell = "slow_done" } }
           nodes.fast = { type = "recipe", recipe = "timer", with = { pace = 4, bell = "fast_done" } }
           [recipes.timer]
           arguments = ["pace", "bell"]
           output = "player"
           nodes.player = { clip = "two", rate = "pace" }
           expressions = { total = "integrate(pace)", seen = "time(player)" }
           emit = [{ event = "bell", when = "total >= 1", values = ["pace"] }]"#,
    );
    assert_eq!(actor.step(0.25).events(), ["emitted fast_done"]);
    assert_eq!(actor.crowd.events()[0].values(), [4.0, 0.0, 0.0, 0.0]);
    actor.crowd.seek(actor.id, actor.node("slow/player"), 1.0).unwrap();
    assert_near(actor.step(0.125).x(), (1.125 + 1.5) / 2.0);
    let get = |name| actor.crowd.get(actor.id, actor.graph.parameter::<Value>(name).unwrap()).unwrap();
    assert_eq!(["slow/total", "fast/total", "fast/seen"].map(get), [0.375, 1.5, 1.0].map(Value::Float));
    assert_eq!(actor.steps(8, 0.25), ["emitted slow_done"]);
}

#[test]
fn an_included_file_is_a_recipe_named_after_it_and_replaces_a_shipped_one() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("parts")).unwrap();
    std::fs::write(folder.path().join("parts/jump.toml"), "arguments = ['pose']\noutput = 'pose'").unwrap();
    let graph = "include = ['parts\\jump.toml']\noutput = { type = 'recipe', recipe = 'jump', with.pose = 'c' }";
    std::fs::write(folder.path().join("graph.toml"), graph).unwrap();
    let read = GraphDef::read(folder.path().join("graph.toml")).unwrap();
    for definition in [GraphDef::parse(&read.to_json()).unwrap(), read] {
        assert_near(Actor::of(&Graph::compile(&definition, &asset()).unwrap()).step(0.1).x(), 3.0);
    }
}

#[test]
fn a_recipe_built_in_code_costs_nothing_over_its_nodes_written_out() {
    let blend = |x: &str| Blend1d::new(x).point(0, "a").point(1, "e");
    let plain = GraphDef::new(blend("0.5"));
    let mut inlined = GraphDef::new(NodeRecipe::new("r").with("x", 0.5));
    inlined.recipes.insert("r".into(), Recipe::new(blend("x")).arguments(["x".into()]));
    let [plain, inlined] = [plain, inlined].map(|graph| Graph::compile(&graph, &asset()).unwrap().disassemble());
    assert_eq!(inlined, plain);
}
