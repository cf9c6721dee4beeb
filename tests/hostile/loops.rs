//! States that form a loop of instant transitions.

use crate::common::{Actor, assert_near, held, point};
use crate::support::DT;
use throng::EventKind;
use throng::asset::Clip;

/// Goes round three states by a rule while `spin` holds, and otherwise stays.
fn carousel(clips: [&str; 3], rule: &str) -> Actor {
    let [p, q, r] = clips.map(|clip| format!("{{ clip = '{clip}', loop = {} }}", clip != "once"));
    let way = |from, to| format!("{{ from = '{from}', to = '{to}', when = 'spin', blend = 0{rule} }}");
    let ways = [way("p", "q"), way("q", "r"), way("r", "p")].join(", ");
    let text = format!(
        "output = 'machine'
        parameters.spin = true
        expressions.age = 'time'
        [nodes.machine]
        type = 'state_machine'
        states = {{ p = {p}, q = {q}, r = {r} }}
        transitions = [{ways}]"
    );
    let [once, still] = ["once", "still"].map(|name| Clip::new(name, 0.0));
    Actor::new(&point([held("zero", 0.0), held("one", 1.0), held("two", 2.0), once, still]), &text)
}

#[test]
fn a_machine_goes_round_by_one_state_a_frame_and_stops_when_told() {
    let mut actor = carousel(["zero", "one", "two"], "");
    for frame in 1..=10 {
        assert_near(actor.step(if frame > 5 { 0.0 } else { DT }).x(), (frame % 3) as f32);
    }
    assert_eq!(actor.events(), ["exited p", "entered q"]);
    assert!(actor.set("spin", false).steps(5, DT).is_empty());
    assert_near(actor.x(), 1.0);
}

#[test]
fn a_clip_of_no_length_is_over_at_once_whether_it_loops_or_not() {
    for clip in ["once", "still"] {
        let mut actor = carousel([clip, "one", "two"], ", exit = 1");
        assert_eq!(actor.steps(8, DT), ["entered p", "exited p", "entered q"], "{clip}");
        assert!(actor.graph.warnings().is_empty());
        assert_eq!(carousel([clip, "one", "two"], ", exit = 2").graph.warnings().len(), 1, "{clip}");
    }
    let text = "output = { type = 'random', repick = 'end', choices = [{ pose = 'still', chance = 'odds' }, 'one'] }
        parameters.odds = 1e9";
    let mut actor = Actor::new(&point([Clip::new("still", 0.0), held("one", 1.0)]), text);
    assert_near(actor.step(DT).x(), 0.0);
    actor.set("odds", 0.0).steps(32, DT);
    assert_near(actor.x(), 1.0);
}

#[test]
fn an_hour_in_such_a_loop_is_bounded_and_loses_no_time() {
    for rule in ["", ", after = 1e-4", ", after = 1e-30", ", exit = 1", ", exit = 1e-4"] {
        for clips in [["zero", "one", "two"], ["once"; 3], ["still"; 3]] {
            let mut actor = carousel(clips, rule);
            let events = actor.step(3600.0).crowd.events();
            assert!(events.iter().filter(|event| event.kind() != EventKind::Overflow).count() <= 256, "{rule}");
            assert_eq!(actor.crowd.get(actor.id, actor.graph.parameter::<f32>("age").unwrap()).unwrap(), 3600.0);
            assert!(actor.set("spin", false).steps(3, DT).is_empty(), "{rule}");
        }
    }
}
