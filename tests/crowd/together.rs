//! What takes several kinds of node, or nodes and expressions, to show.

use crate::common::*;
use throng::model::{GraphDef, Layer, Layers, StateMachine};
use throng::{Graph, Output, Target, Work};

#[test]
fn expressions_read_the_joints_of_the_last_evaluation() {
    let asset =
        rig(&[("root", None, [0.0; 3]), ("tip", Some(0), [0.0, 0.0, 2.0])], [turned("turn", &[(0, y_turn(90.0))])]);
    let mut actor =
        Actor::new(&asset, "output = 'turn'\n[expressions]\nat = 'pos(tip)'\nfacing = 'rot(tip) * [0, 0, 1]'");
    let read =
        |actor: &Actor, name| actor.crowd.get::<[f32; 3]>(actor.id, actor.graph.parameter(name).unwrap()).unwrap();
    actor.crowd.advance(0.1).unwrap();
    actor.crowd.advance(0.1).unwrap();
    assert_at(read(&actor, "at"), [0.0, 0.0, 2.0]);

    actor.crowd.run(Work::evaluate(&[actor.id]).to(&mut [Target::new(Output::Local, &mut [0.0_f32; 20], 80)])).unwrap();
    actor.crowd.advance(0.1).unwrap();
    assert_at(read(&actor, "at"), [2.0, 0.0, 0.0]);
    assert_at(read(&actor, "facing"), [1.0, 0.0, 0.0]);
    assert!(actor.crowd.skinning(actor.id, 1).is_err() && actor.graph.output_bytes(Output::Skinning(1)).is_err());
}

#[test]
fn a_shared_node_inertializes_without_a_jump() {
    let text = "
        output = { type = 'blend', inputs = [{ pose = 'pick' }, { pose = 'pick' }] }
        parameters.high = false
        nodes.pick = { type = 'select', index = 'high', poses = ['low', 'top'], inertial = true, blend = 1 }";
    let mut actor = Actor::new(&point([held("low", 0.0), held("top", 10.0)]), text);
    actor.steps(3, 0.01);
    assert_near(actor.set("high", true).step(0.01).x(), 0.0);
    actor.steps(100, 0.01);
    assert_near(actor.x(), 10.0);
}

#[test]
fn loops_keep_the_same_time_whether_or_not_anything_listens() {
    let asset = point([ramp("walk", 1.0), ramp("run", 0.5)]);
    let graph = |listener: &str| {
        let space =
            "type = 'blend_1d', x = 0.5, rate = -1.5, points = [{ at = 0, pose = 'walk' }, { at = 1, pose = 'run' }]";
        Actor::new(&asset, &format!("output = 'move'\nnodes.move = {{ {space} }}\n{listener}"))
    };
    let (mut quiet, mut heard) = (graph(""), graph("expressions.now = 'phase(move)'"));
    for step in 1..=100 {
        // A cycle lasts 0.75 s, and x is the mean of the two clips' times.
        let expected = (-1.5 * 0.033 * step as f32 / 0.75).rem_euclid(1.0) * 0.75;
        assert_near(quiet.step(0.033).x(), expected);
        assert_near(heard.step(0.033).x(), expected);
    }
}

#[test]
fn state_does_not_grow_with_the_number_of_states() {
    let asset = point([ramp("a", 1.0), ramp("b", 2.0)]);
    let bytes = |states: usize| {
        let state = |machine: StateMachine, index| {
            machine.state(format!("s{index}"), Layers::new("a").layer(Layer::new("b").mask("root")))
        };
        Graph::compile(&GraphDef::new((0..states).fold(StateMachine::default(), state)), &asset).unwrap().state_bytes()
    };
    assert_eq!(bytes(200), bytes(5));
}

#[test]
fn a_node_that_is_both_the_base_and_a_masked_layer_has_a_weight_of_one() {
    let text = "output = { type = 'layers', base = 'legs', layers = [{ pose = 'legs', mask = 'root' }] }\nnodes.legs.clip = 'a'";
    assert_eq!(Actor::new(&point([ramp("a", 1.0)]), text).step(0.1).weight("legs"), 1.0);
}

#[test]
fn an_additive_clip_brings_back_no_root_motion_that_is_taken_out() {
    let layers = "output = { type = 'layers', base = 'still', layers = [{ pose = 'roll', mode = 'additive' }] }";
    for (mode, x) in [("keep", 0.5), ("lock", 0.0), ("extract", 0.0)] {
        let text = format!("{layers}\nroot_motion.translation = '{mode}'");
        let mut actor = Actor::new(&point([held("still", 0.0), ramp("roll", 1.0)]), &text);
        assert_near(actor.step(0.5).x(), x);
        assert_eq!(actor.crowd.root_motion(actor.id).unwrap().translation, [0.0; 3]);
    }
}

#[test]
fn a_loop_that_is_picked_again_fires_each_event_once_a_lap() {
    let text = "
        output = { type = 'random', repick = 'end', choices = ['walk'] }
        clips.walk.events = [{ name = 'left', phase = 0 }, { name = 'right', phase = 0.5 }]";
    for (steps, dt) in [(195, 1.0 / 60.0), (13, 0.25), (1, 3.25)] {
        let events = Actor::new(&point([ramp("walk", 1.0)]), text).steps(steps, dt);
        assert_eq!(events.join(" "), "left right left right left right left");
    }
}

#[test]
fn a_name_that_nothing_plays_and_an_exit_that_is_never_reached_are_warned_of() {
    let asset = point([ramp("swing", 1.0), ramp("slash", 1.0)]);
    let warnings = |key: &str, once: bool| {
        let text = format!(
            "sets = {{ default.clips.attack = 'swing', sword.clips.{key} = 'slash' }}
output = {{ type = 'state_machine', states.a = {{ clip = 'attack', loop = {} }}, states.b = 'swing', transitions = [
{{ from = 'a', to = 'b', exit = 2 }}] }}",
            !once
        );
        Actor::new(&asset, &text).graph.warnings().to_vec()
    };
    assert_eq!(warnings("attack", false), [""; 0]);
    assert_eq!(
        warnings("atack", true),
        [
            "line 1, column 62: there is no node that plays `atack`; did you mean `attack`?",
            "line 3, column 32: this `exit` is never reached: it is over 1, and no state that it leaves loops"
        ]
    );
}

#[test]
fn a_forgotten_additive_mode_and_a_misspelt_marker_are_errors() {
    let asset = point([ramp("walk", 1.0)]);
    let layers =
        "output = { type = 'layers', base = 'walk', layers = [{ pose = { clip = 'walk', reference = 'rest' } }] }";
    let cause = "a clip with a `reference` is a difference; give its layer `mode = \"additive\"`";
    assert_eq!(refusal(&asset, layers), format!("line 1, column 10: {cause}"));
    let markers = "output = 'walk'\ngroups.feet.markers = ['lft']\nclips.walk.events = [{ name = 'left', phase = 0 }]";
    assert_eq!(refusal(&asset, markers), "line 2, column 24: there is no event `lft`; did you mean `left`?");
    assert_eq!(refusal(&asset, &format!("{markers}\ngroups.feet.feet = false")), refusal(&asset, markers));
}
