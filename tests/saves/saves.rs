//! Saves on the graph that they were made of.

use crate::common::dice::Dice;
use crate::common::*;
use crate::hero::{self, DT, TEXT, compile, crowd, nth, play, poke_all, snapshot};
use crate::snapshots::{busy_actor, sixty_steps};
use serde_json::{Value, json};
use throng::PlayOptions;

#[test]
fn a_character_loaded_mid_fade_replays_to_the_same_bits() {
    let (mut actor, mut fresh) = (busy_actor(), Actor::new(&hero::asset(), TEXT));
    let save = actor.crowd.save_character(actor.id).unwrap();
    assert_eq!(fresh.crowd.load_character(fresh.id, &save), Ok(vec![]));
    assert_eq!(sixty_steps(&mut fresh), sixty_steps(&mut actor));
}

#[test]
fn a_crowd_loaded_at_any_frame_replays_to_the_same_bits() {
    let (mut original, mut loaded) = (crowd(&compile(TEXT), 6), crowd(&compile(TEXT), 9));
    original.despawn(nth(&original, 2)).unwrap();
    for frame in (0..600).step_by(10) {
        poke_all(&mut original, 1000 + frame);
        let save = original.save();
        assert_eq!(loaded.load(&save), Ok(vec![]));
        assert_eq!(loaded.save(), save);
        assert_eq!(play(&mut loaded, frame..frame + 10), play(&mut original, frame..frame + 10));
    }
    assert_eq!(loaded.spawn(), original.spawn());
    assert_eq!(play(&mut loaded, 0..60), play(&mut original, 0..60));
}

#[test]
fn a_loaded_character_has_its_pose_before_any_advance() {
    let (actor, mut fresh) = (busy_actor(), Actor::new(&hero::asset(), TEXT));
    fresh.crowd.load_character(fresh.id, &actor.crowd.save_character(actor.id).unwrap()).unwrap();
    fresh.crowd.evaluate_all();
    assert_turned(fresh.rotation(1), actor.rotation(1));
}

const SMALL: &str = r#"
    output = "upper"
    parameters = { speed = 0.0, stance = { values = ["low", "high"] } }
    expressions.pace = "limit(speed, 2)"
    nodes.upper = { type = "slot", base = "body", actions = ["swing", "wave"], blend_in = 1 }
    nodes.body = { type = "state_machine", blend = 1, states = { rest = "idle", move = "gait" }, transitions = [
        { to = "move", when = "speed > 0" },
    ] }
    nodes.gait = { type = "select", index = "stance", poses = ["walk", "run"] }
"#;

/// The file was saved after these steps.
fn as_in_the_fixture() -> Actor {
    let mut actor = Actor::new(&hero::asset(), SMALL);
    actor.set("stance", 1).step(0.5).set("speed", 3.0).play("upper", "swing", PlayOptions::default());
    let (slot, wave) = (actor.node("upper"), actor.graph.name("wave").unwrap());
    actor.crowd.queue(actor.id, slot, wave, PlayOptions::default()).unwrap();
    actor.step(0.25);
    actor
}

#[test]
fn a_save_of_version_1_still_loads() {
    let mut actor = Actor::new(&hero::asset(), SMALL);
    assert_eq!(actor.crowd.load(include_str!("version_1.json")), Ok(vec![]));
    // Both fades are a quarter through. `swing` and `run` are at 0.25 s, and `idle` at 0.75 s.
    assert_near(actor.step(0.0).x(), 0.25 * 0.25 + 0.75 * (0.25 * 0.25 + 0.75 * 0.75));
    assert_eq!(actor.crowd.get(actor.id, actor.graph.parameter::<f32>("pace").unwrap()), Ok(0.5));
    let events = actor.steps(60, DT);
    assert!(events.contains(&"range_end hit".into()) && !events.contains(&"range_begin hit".into()));
    assert_eq!(events, as_in_the_fixture().steps(60, DT));
}

#[test]
fn a_field_that_is_no_longer_known_is_reported() {
    let mut actor = as_in_the_fixture();
    let dropped = actor.crowd.load(&actor.crowd.save().replace("\"draws\"", "\"rolls\"")).unwrap();
    assert_eq!(Vec::from_iter(dropped.iter().map(|dropped| &dropped.part)), ["life.rolls"]);
}

#[test]
fn text_that_is_no_save_of_this_kind_is_refused_with_the_reason() {
    let mut actor = busy_actor();
    let (before, one) = (snapshot(&actor.crowd), actor.crowd.save_character(actor.id).unwrap());
    let of_crowd = |generations, free, character: &str| {
        let places = format!(r#""spawned": 0, "generations": {generations}, "free": {free}"#);
        format!(r#"{{ "version": 1, "crowd": {{ {places}, "characters": [{character}] }} }}"#)
    };
    let deep = format!(r#"{{ "nodes": {}{} }}"#, "[".repeat(100_000), "]".repeat(100_000));
    let cases = [
        (r#"{ "version": 2, "crowd": "of another form" }"#.into(), "it has version 2, but throng reads version 1"),
        ("{}".into(), "missing field `version` at line 1 column 2"),
        ("".into(), "EOF while parsing a value at line 1 column 0"),
        (one, "it is not of a whole crowd"),
        (of_crowd("[1, 1]", "[]", "{}"), "it has 2 ids, but 1 characters"),
        (of_crowd("[1]", "[0]", "{}"), "the list of free places is wrong"),
        (of_crowd("[1]", "[]", &deep), "character 0: recursion limit exceeded at line 1 column 138"),
    ];
    for (text, cause) in cases {
        assert_eq!(actor.crowd.load(&text).unwrap_err().to_string(), format!("the save cannot be loaded: {cause}"));
        assert_eq!(snapshot(&actor.crowd), before);
    }
    assert_eq!(actor.crowd.load(r#"{ "version": 2 }"#).unwrap_err().kind(), throng::ErrorKind::Unsupported);
}

#[test]
fn deeply_nested_machines_are_saved_and_loaded() {
    let machine =
        |depth| format!("nodes.m{depth} = {{ type = 'state_machine', max_fading = 2, states.s = 'm{}' }}\n", depth + 1);
    let text = format!("output = 'm0'\n{}nodes.m12.clip = 'idle'", (0..12).map(machine).collect::<String>());
    let (mut actor, mut fresh) = (Actor::new(&hero::asset(), &text), Actor::new(&hero::asset(), &text));
    assert_eq!(fresh.crowd.load(&actor.step(0.5).crowd.save()), Ok(vec![]));
    assert_near(fresh.step(0.25).x(), 0.75);
}

/// The pointers of all the values within one.
fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    match value {
        Value::Object(table) => table.iter().for_each(|(key, value)| {
            pointers(value, format!("{at}/{}", key.replace('/', "~1")), all);
        }),
        Value::Array(items) => (0..).zip(items).for_each(|(index, item)| pointers(item, format!("{at}/{index}"), all)),
        _ => {}
    }
    all.push(at);
}

#[test]
fn a_save_with_any_value_changed_loads_to_a_sound_state() {
    let (graph, mut dice) = (compile(TEXT), Dice::new(3));
    let (mut base, mut target) = (crowd(&graph, 1), crowd(&graph, 1));
    let id = base.characters().next().unwrap();
    let others =
        [json!(null), json!(0), json!(-1), json!(2), json!(1e39), json!(0.3), json!("swing"), json!([]), json!({})];
    for frame in 0..1500 {
        play(&mut base, frame..frame + 1);
        let (mut save, mut all) =
            (serde_json::from_str::<Value>(&base.save_character(id).unwrap()).unwrap(), Vec::new());
        pointers(&save["character"], "/character".into(), &mut all);
        all.pop();
        let (place, twin) = (&all[dice.below(all.len())], save.pointer(&all[dice.below(all.len())]).cloned());
        *save.pointer_mut(place).unwrap() = others.get(dice.below(others.len() + 2)).cloned().or(twin).unwrap();
        target.load_character(id, &save.to_string()).unwrap_or_else(|error| panic!("{place}: {error}"));
        target.restore(&snapshot(&target)).unwrap_or_else(|error| panic!("{place}: {error}"));
        play(&mut target, frame..frame + 3);
    }
}

#[test]
fn the_last_events_of_a_despawned_character_are_kept_in_their_order() {
    let mut actor = busy_actor();
    let other = actor.crowd.spawn();
    actor.crowd.enter(other, actor.node("body"), actor.graph.name("air").unwrap(), 0.0).unwrap();
    actor.crowd.despawn(actor.id).unwrap();
    let [mut restored, mut loaded] = [(); 2].map(|()| crowd(&actor.graph, 0));
    restored.restore(&snapshot(&actor.crowd)).unwrap();
    loaded.load(&actor.crowd.save()).unwrap();
    assert!(actor.step(0.0).events().contains(&"range_end hit".into()));
    for mut crowd in [restored, loaded] {
        crowd.advance(0.0).unwrap();
        assert_eq!(crowd.events(), actor.crowd.events());
    }
}
