//! Curves, and what expressions read of nodes.

use crate::support::*;
use throng::asset::Curve;

fn curve(actor: &Actor, name: &str) -> f32 {
    actor.crowd.curves(actor.id).unwrap()[actor.graph.asset().find_curve(name).unwrap()]
}

#[test]
fn curves_blend_as_poses_do() {
    let mut asset = point([ramp("plain", 1.0)]);
    let (morph, mut smile) = (asset.add_curve(Curve::new("morph", 0.5)).unwrap(), ramp("smile", 1.0));
    smile.curves.insert(morph, Track::linear([(0.0, [0.0]), (1.0, [2.0])]).unwrap());
    asset.add_clip(smile).unwrap();
    let keys = "type = 'blend'
        inputs = [{ pose = 'smile', weight = 0.6 }, { pose = 'plain', weight = 0.4 }]
        [clips.smile.curves]
        tag = 1
        rise = [[0, 0], [1, 10]]
        [expressions]
        tag = 'curve(tag)'
        rise = 'curve(rise)'";
    let mut actor = solo(&asset, keys);
    assert_near(curve(actor.step(0.5), "morph"), 0.6 * 1.0 + 0.4 * 0.5);
    assert_near(curve(&actor, "tag"), 0.6);
    assert_near(curve(&actor, "rise"), 3.0);
    assert_near(actor.step(0.0).number("tag"), 0.6);
    assert_near(actor.number("rise"), 3.0);
}

#[test]
fn layers_replace_or_add_to_the_curves_that_they_animate() {
    let asset = rig(&[("root", None, [0.0; 3]), ("head", Some(0), [0.0; 3])], [ramp("a", 1.0), ramp("b", 1.0)]);
    for (layer, both, base_only) in [("", 4.0, 1.0), (", mask = 'head'", 4.0, 2.0), (", mode = 'additive'", 3.0, 2.0)] {
        let keys = format!(
            "type = 'layers'
            base = 'a'
            layers = [{{ pose = 'b', weight = 0.5{layer} }}]
            [clips]
            a.curves = {{ both = 2, base_only = 2 }}
            b.curves.both = [[0, 4], [1, 8]]"
        );
        let mut actor = solo(&asset, &keys);
        assert_near(curve(actor.step(0.5), "both"), both);
        assert_near(curve(&actor, "base_only"), base_only);
    }
}

#[test]
fn expressions_read_the_last_steps_weights_and_times() {
    let keys = "type = 'blend'
        inputs = [{ pose = 'inner' }, { pose = 'two' }]
        [nodes]
        inner = { type = 'blend', inputs = [{ pose = 'a', weight = 3 }, { pose = 'two' }] }
        a = { clip = 'two', rate = 2, playing = 'go' }
        [parameters]
        go = true
        [expressions]
        final = 'weight(a)'
        within = 'weight(inner, a)'
        part = 'phase(inner)'
        seconds = 'time(a)'
        left = 'time_left(a)'";
    let mut actor = solo(&point([ramp("two", 2.0)]), keys);
    let read = |actor: &Actor| ["final", "within", "part", "seconds", "left"].map(|name| actor.number(name));
    assert_eq!(read(actor.step(0.25)), [0.375, 0.75, 0.0, 0.0, 1.0]);
    assert_eq!(read(actor.set("go", false).step(0.25)), [0.375, 0.75, 0.25, 0.5, 0.75]);
    assert_eq!(read(actor.step(0.25)), [0.375, 0.75, 0.25, 0.5, 1e9]);
}

#[test]
fn a_first_state_waits_for_its_time_left() {
    let keys = "type = 'state_machine'
        states = { first = 'a', second = 'one' }
        transitions = [{ from = 'first', to = 'second', when = 'time_left(a) < 0.3' }]
        [nodes.a]
        clip = 'one'";
    let mut actor = solo(&point([ramp("one", 1.0)]), keys);
    actor.steps(14, 0.05);
    assert_eq!(actor.state("n"), "first");
    actor.steps(2, 0.05);
    assert_eq!(actor.state("n"), "second");
}

#[test]
fn a_slope_is_the_same_in_advances_that_are_cut() {
    let text = "parameters = { v = 0.0, to = 'vec3', on = false }
        emit = [{ event = 'jolt', when = 'a > 3.1' }]
        [expressions]
        twice = '2 * v'
        a = 'deriv(v)'
        b = 'deriv(twice + to.y)'
        c = 'deriv(3 * time)'
        d = 'deriv(v, 360)'
        e = 'deriv(hold(v, true))'
        f = 'deriv(pos(root, world).x + v)'
        g = 'deriv(deriv(v * v))'
        edges = 'integrate((deriv(on) > 0) / dt)'
        [output]
        type = 'state_machine'
        states = { one = 'a', two = 'a' }
        transitions = [{ from = 'one', to = 'two', after = 0.042 }, { from = 'two', to = 'one', after = 0.042 }]";
    for dt in [0.03, 0.1] {
        let mut actor = Actor::new(&point([held("a", 0.0)]), text);
        actor.step(dt);
        for frame in 1..6 {
            let events = actor.set("v", 3.0 * dt * frame as f32).set("on", frame > 2).steps(1, dt);
            assert!(!events.contains(&"emitted jolt".into()), "{events:?}");
            [("a", 3.0), ("b", 6.0), ("c", 3.0), ("d", 3.0), ("e", 3.0), ("f", 3.0)]
                .iter()
                .for_each(|&(name, slope)| assert_near(actor.get(name), slope));
        }
        assert_near(actor.get("edges"), 1.0);
        assert_near(actor.get::<f32>("g") / 18.0, 1.0);
    }
}
