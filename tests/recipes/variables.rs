//! Named values, named expressions and emitted events.

use crate::asset;
use crate::common::{Actor, refusal};
use throng::Value;

const WEAPONS: &str = "parameters.weapon = { values = ['fists', 'sword', 'rifle'], default = 'sword' }";

#[test]
fn named_values_are_known_bare_by_parameter_and_through_arguments() {
    let mut actor = Actor::new(
        &asset(),
        &format!(
            "{WEAPONS}
             output = {{ type = 'recipe', recipe = 'r', with.held = 'weapon' }}
             [recipes.r]
             arguments = ['held']
             output = {{ type = 'select', blend = 0, poses = ['a', 'b', 'c'], index = '(held == held.rifle) + 2 * (held == sword)' }}"
        ),
    );
    assert_eq!(actor.step(0.1).x(), 3.0);
    assert_eq!([0, 2].map(|weapon| actor.set("weapon", weapon).step(0.1).x()), [1.0, 2.0]);
}

#[test]
fn named_values_are_known_to_the_host_through_other_names_and_beside_their_parameter() {
    let mut actor = Actor::new(
        &asset(),
        &format!(
            "{WEAPONS}
             parameters.drawn.values = ['rifle', 'sword']
             expressions = {{ held = 'weapon', index = '(held == held.rifle) + (rifle == weapon) + (drawn != rifle)' }}
             output = {{ type = 'select', blend = 0, poses = ['a', 'b', 'c'], index = 'index' }}"
        ),
    );
    let [weapon, held] = ["weapon", "held"].map(|name| actor.graph.parameter::<i32>(name).unwrap());
    assert_eq!([weapon, held].map(|handle| actor.graph.value(handle, "rifle").unwrap()), [2, 2]);
    assert_eq!([0, 2].map(|weapon| actor.set("weapon", weapon).step(0.1).x()), [1.0, 3.0]);
    let error = actor.graph.value(weapon, "rifel").unwrap_err().to_string();
    assert_eq!(error, "parameter `weapon`: there is no value `rifel`; did you mean `rifle`?");
}

#[test]
fn the_host_reads_named_expressions_of_this_step_whatever_their_order() {
    let mut actor = Actor::new(
        &asset(),
        "output = 'a'
         parameters.velocity = [0, 0, 0]
         expressions = { fast = 'speed > top / 2', speed = 'len(velocity)', top = 8, back = '-velocity' }",
    );
    actor.set("velocity", [3.0, 0.0, 4.0]).step(0.1);
    let handle = |name| actor.graph.parameter::<Value>(name).unwrap();
    assert_eq!(
        ["fast", "speed", "top", "back"].map(|name| actor.crowd.get(actor.id, handle(name)).unwrap()),
        [Value::Bool(true), Value::Float(5.0), Value::Int(8), Value::Vec3([-3.0, 0.0, -4.0])]
    );
    assert_eq!(
        actor.crowd.set(actor.id, handle("speed"), Value::Float(1.0)).unwrap_err().to_string(),
        "parameter `speed`: it is an expression, which cannot be set"
    );
}

#[test]
fn an_event_is_emitted_at_each_rising_edge_and_for_every_trigger() {
    let mut actor = Actor::new(
        &asset(),
        "output = 'a'
         parameters = { health = 1.0, hit = 'trigger' }
         emit = [{ event = 'down', when = 'health <= 0' }, { event = 'ouch', when = 'hit' }]",
    );
    let downs = [0.5, 0.0, -1.0, 1.0, 0.0].map(|health| actor.set("health", health).step(0.1).events().len());
    assert_eq!(downs, [0, 1, 0, 0, 1]);
    assert_eq!([true, true, false].map(|hit| actor.set("hit", hit).step(0.1).events().len()), [1, 1, 0]);
}

#[test]
fn mistakes_in_names_are_reported_in_the_expression_that_has_them() {
    let cases = [
        (
            "expressions.x = 'weapon.rifel'",
            "line 1, column 17: at character 8 of `weapon.rifel`: there is no value `rifel`; did you mean `rifle`?",
        ),
        (
            "expressions.x = '1 + y'\nexpressions.y = '2 * x'",
            "line 2, column 17: at character 5 of `2 * x`: expressions form a cycle: `x` uses `y` uses `x`",
        ),
        ("expressions.weapon = 1", "line 1, column 22: `weapon` is a parameter already"),
        ("parameters.p.values = ['a', 'a']", "line 1, column 12: there are two values named `a`"),
        (
            "expressions.x = 'sword'\nparameters.drawn.values = ['sword']",
            "line 1, column 17: several parameters have a value `sword`; write `drawn.sword`",
        ),
    ];
    let found = cases.map(|(lines, _)| refusal(&asset(), &format!("{lines}\n{WEAPONS}\noutput = 'a'")));
    assert_eq!(found, cases.map(|(_, expected)| expected));
}

#[test]
fn random_numbers_differ_by_place_and_outlast_edits_elsewhere() {
    let draws = |edit: &str| {
        let mut actor = Actor::new(
            &asset(),
            &format!(
                "{edit}
                 output = {{ type = 'blend', inputs = [{{ pose = 'first' }}, {{ pose = 'second' }}] }}
                 nodes.first = {{ type = 'recipe', recipe = 'r' }}
                 nodes.second = {{ type = 'recipe', recipe = 'r' }}
                 recipes.r = {{ output = {{ clip = 'one', phase = 'rand()' }}, expressions.luck = 'rand()' }}"
            ),
        );
        actor.step(0.1);
        ["first", "second"].map(|name| {
            let luck = actor.crowd.get::<f32>(actor.id, actor.graph.parameter(&format!("{name}/luck")).unwrap());
            [luck.unwrap(), actor.status(name).phase]
        })
    };
    let mut plain = draws("");
    assert_eq!(draws("parameters.new = 'vec3'\nexpressions.other = 'noise(1)'"), plain);
    plain.as_flattened_mut().sort_by(f32::total_cmp);
    assert!(plain.as_flattened().is_sorted_by(|a, b| a < b), "{plain:?}");
}
