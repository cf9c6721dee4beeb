//! One model, whether it comes from TOML, JSON or code.

use crate::common::*;
use crate::random::{Case, Scene, for_cases};
use throng::Graph;
use throng::model::*;

const TOML: &str = r#"
output = "body"
parameters = { speed = 0.5, lift = "float" }
masks.arm.branches = ["elbow"]

[nodes.move]
type = "blend_1d"
x = "speed"
points = [{ at = 0, pose = "walk" }, { at = 2, pose = { clip = "run", rate = 1.5 } }]

[nodes.body]
type = "layers"
base = "move"
layers = [{ pose = "wave", weight = 0.1, mask = "arm", mode = "additive", reference = "rest" }]

[[controls]]
type = "two_bone_ik"
start = "shoulder"
middle = "elbow"
end = "hand"
offset = [0, "lift", 0]
"#;

const JSON: &str = r#"{
    "output": "body",
    "parameters": { "speed": 0.5, "lift": "float" },
    "masks": { "arm": { "branches": [{ "from": "elbow" }] } },
    "nodes": {
        "move": {
            "type": "blend_1d",
            "x": "speed",
            "points": [{ "at": 0, "pose": "walk" }, { "at": 2, "pose": { "clip": "run", "rate": 1.5 } }]
        },
        "body": {
            "type": "layers",
            "base": "move",
            "layers": [{ "pose": "wave", "weight": 0.1, "mask": "arm", "mode": "additive", "reference": "rest" }]
        }
    },
    "controls": [
        { "type": "two_bone_ik", "start": "shoulder", "middle": "elbow", "end": "hand", "offset": [0, "lift", 0] }
    ]
}"#;

#[test]
fn toml_json_and_code_compile_to_the_same_program() {
    let wave = Layer::new("wave").weight(0.1).mask("arm").mode(LayerMode::Additive).reference(ReferencePose::Rest);
    let code = GraphDef::new("body")
        .parameter("speed", 0.5)
        .parameter("lift", ParameterType::Float)
        .mask("arm", Mask::branch("elbow"))
        .node("move", Blend1d::new("speed").point(0, "walk").point(2, Node::new(Clip::new("run")).rate(1.5)))
        .node("body", Layers::new("move").layer(wave))
        .control(TwoBoneIk::new("shoulder", "elbow", "hand").offset([Input::from(0), "lift".into(), 0.into()]));
    let joints =
        [("shoulder", None, [0.0; 3]), ("elbow", Some(0), [1.0, 0.0, 0.0]), ("hand", Some(1), [0.0, 1.0, 0.0])];
    let asset = rig(&joints, [ramp("walk", 1.0), ramp("run", 0.5), turned("wave", &[(1, y_turn(20.0))])]);
    let listing = |definition: &GraphDef| Graph::compile(definition, &asset).unwrap().disassemble();
    assert!(["blend_1d", "additive", "two_bone_ik"].iter().all(|part| listing(&code).contains(part)));
    for text in [TOML, JSON, &code.to_json()] {
        assert_eq!(listing(&GraphDef::parse(text).unwrap()), listing(&code));
    }
}

#[test]
fn states_planes_and_sets_play_alike_from_toml_json_and_code() {
    let toml = "output = 'body'
        parameters = { side = 0.25, ahead = 0.5, go = false }
        sets.heavy.clips.run = 'trudge'
        [nodes.body]
        type = 'state_machine'
        states = { stand = 'idle', move = 'plane' }
        transitions = [{ to = 'move', when = 'go', blend = 0.5 }]
        [nodes.plane]
        type = 'blend_2d'
        x = 'side'
        y = 'ahead'
        points = [{ at = [0, 0], pose = 'idle' }, { at = [1, 0], pose = 'strafe' }, { at = [0, 1], pose = 'run' }]";
    let body = StateMachine::default().state("stand", "idle").state("move", "plane");
    let code = GraphDef::new("body")
        .parameter("side", 0.25)
        .parameter("ahead", 0.5)
        .parameter("go", false)
        .sets([("heavy".into(), AnimationSet::default().clips([("run".into(), "trudge".into())]))])
        .node("body", body.transition(Transition::new("move").when("go").blend(0.5)))
        .node(
            "plane",
            Blend2d::new("side", "ahead").point([0, 0], "idle").point([1, 0], "strafe").point([0, 1], "run"),
        );
    let asset = point([held("idle", 0.0), held("strafe", 8.0), held("run", 20.0), held("trudge", 40.0)]);
    let built = Graph::compile(&code, &asset).unwrap();
    for graph in [compile(&asset, toml), compile(&asset, &code.to_json()), built.clone()] {
        assert_eq!(graph.disassemble(), built.disassemble());
        let plane = graph.outline().nodes.iter().find(|node| node.name == "plane").unwrap();
        let axes = plane.inputs.iter().map(|input| (&*input.key, input.parameter.as_deref()));
        assert_eq!(Vec::from_iter(axes), [("x", Some("side")), ("y", Some("ahead"))]);

        let mut actor = Actor::of(&graph);
        actor.crowd.use_sets(actor.id, &[graph.animation_set("heavy").unwrap()], 0.0).unwrap();
        assert_near(actor.step(0.1).set("go", true).step(0.25).x(), 0.5 * (0.25 * 8.0 + 0.5 * 40.0));
    }
}

#[test]
fn random_graphs_come_back_from_json_unchanged() {
    for_cases(64, 7, |case| {
        let definition = Scene::new(Case { joints: case.joints.min(6), ..case }).definition;
        assert_eq!(GraphDef::parse(&definition.to_json()).unwrap(), definition);
    });
}
