//! Blend spaces and layers, driven by expressions.

use crate::support::*;

/// A line between a pose at x = 0 and one at x = 1, so that x is the second's weight.
fn line(x: &str, [low, high]: [f32; 2], more: &str) -> Actor {
    let points = format!("[{{ at = {high}, pose = 'b' }}, {{ at = {low}, pose = 'a' }}]");
    let keys = format!("type = 'blend_1d'\nx = '{x}'\npoints = {points}\n{more}\n[parameters]\np = 0.0");
    solo(&point([held("a", 0.0), held("b", 1.0)]), &keys)
}

#[test]
fn a_line_is_clamped_at_its_ends() {
    for (ends, p, weight) in
        [([1., 5.], 0., 0.), ([1., 5.], 3., 0.5), ([1., 5.], 9., 1.), ([2., 6.], 3., 0.25), ([2., 6.], 3e38, 1.)]
    {
        assert_near(line("p", ends, "").set("p", p as f32).step(0.1).x(), weight);
    }
}

#[test]
fn a_tweened_blend_takes_its_time_unless_hidden() {
    let mut actor = line("tween(p, 0.5)", [0.0, 1.0], "snap_when_hidden = true");
    actor.step(0.1);
    for target in [1.0, 0.0, 1.0] {
        assert_near(actor.set("p", target).step(0.25).x(), 0.5);
        assert_near(actor.step(0.25).x(), target);
    }
    assert_near(actor.set("visible", false).set("p", 0.0).step(0.01).x(), 0.0);
}

#[test]
fn a_directional_blend_wraps_and_turns_the_short_way() {
    let asset = point(["front", "right", "back", "left"].map(|name| held(name, 0.0)));
    let keys = "type = 'blend_1d'
        x = 'limit(heading(velocity), 100, 360)'
        wrap = 360
        nearest = 'lod >= 2'
        points = [{ at = 0, pose = 'front' }, { at = 90, pose = 'right' }, { at = 180, pose = 'back' }, { at = -90, pose = 'left' }]
        [parameters]
        velocity = [0.0, 0.0, 1.0]";
    let toward = |degrees: f32| (y_turn(-degrees) * Vec3::Z).to_array();
    let mut actor = solo(&asset, keys);
    actor.set("velocity", toward(45.0)).step(1.0);
    assert_near(actor.weight("n/front"), 0.5);
    assert_near(actor.weight("n/right"), 0.5);
    assert_near(actor.set("lod", 2).set("velocity", toward(30.0)).step(1.0).weight("n/front"), 1.0);
    actor.set("lod", 0).set("velocity", toward(170.0)).step(2.0);
    assert_near(actor.set("velocity", toward(-170.0)).step(0.1).weight("n/back"), 1.0);
    assert_near(actor.step(0.1).weight("n/left"), 1.0 / 9.0);
}

#[test]
fn weights_are_normalised_and_none_gives_the_rest_pose() {
    let asset = rig(&[("root", None, [7.0, 0.0, 0.0])], [held("a", 1.0), held("b", 5.0)]);
    let keys = "type = 'blend'
        inputs = [{ pose = 'a', weight = 'p' }, { pose = 'b', weight = 'q' }]
        [parameters]
        p = 0.0
        q = 0.0";
    let mut actor = solo(&asset, keys);
    for (p, q, x) in [(0.0, 0.0, 7.0), (3.0, 1.0, 2.0), (-1.0, 0.5, 5.0), (3e38, 3e38, 3.0_f32)] {
        assert_near(actor.set("p", p as f32).set("q", q as f32).step(0.1).x(), x);
    }
}

/// A chain of four joints, with a clip `up` that holds each one's x at 1.
fn chain() -> Asset {
    let mut up = Clip::new("up", 1.0);
    (0..4).for_each(|joint| up.joint_mut(joint).translation = Some(Track::linear([(0.0, [1.0, 0.0, 0.0])]).unwrap()));
    let joints = [("a", None), ("b", Some(0)), ("c", Some(1)), ("d", Some(2))].map(|(n, parent)| (n, parent, [0.0; 3]));
    rig(&joints, [up, Clip::new("idle", 1.0), Clip::new("run", 1.0)])
}

fn xs(actor: &Actor) -> [f32; 4] {
    [0, 1, 2, 3].map(|joint| actor.local(joint).translation[0])
}

#[test]
fn a_layers_rule_reads_another_nodes_weights() {
    let keys = "type = 'layers'
        base = 'legs'
        [[nodes.n.layers]]
        pose = 'up'
        weight = 'tween(is_local and weight(legs, run) == 1, 0.25)'
        mask.branches = [{ from = 'a', ramp = 0.25 }]
        [nodes.legs]
        type = 'select'
        index = 'running'
        blend = 0
        poses = ['idle', 'run']
        [parameters]
        running = true
        is_local = true";
    for switch in ["running", "is_local"] {
        let mut actor = solo(&chain(), keys);
        assert_eq!(xs(actor.step(0.01)), [0.25, 0.5, 0.75, 1.0]);
        actor.set(switch, false).steps(5, 0.0625);
        assert_eq!(xs(&actor), [0.0; 4]);
    }
}

#[test]
fn a_layer_is_on_for_all_weapons_but_one() {
    let keys = "type = 'layers'
        base = 'idle'
        layers = [{ pose = 'up', weight = 'weapon != weapon.rifle' }]
        [parameters]
        weapon = { type = 'int', values = ['rifle', 'pistol', 'dual', 'rocket', 'stinger'] }";
    let mut actor = solo(&chain(), keys);
    assert_eq!([0, 1, 2, 3, 4].map(|weapon| actor.set("weapon", weapon).step(0.1).x()), [0.0, 1.0, 1.0, 1.0, 1.0]);
}

#[test]
fn two_masks_trade_weight() {
    let keys = "type = 'layers'
        base = 'idle'
        layers = [
            { pose = 'up', weight = 'tween(chosen == 0, 0.25)', mask.joints.b = 1 },
            { pose = 'up', weight = 'tween(chosen == 1, 0.25)', mask.joints.d = 1 },
        ]
        [parameters]
        chosen = { type = 'int' }";
    assert_eq!(xs(solo(&chain(), keys).step(0.1).set("chosen", 1).step(0.125)), [0.0, 0.5, 0.0, 0.5]);
}

#[test]
fn an_additive_layer_tweens_in_and_out() {
    let asset = point([turned("base", &[(0, y_turn(20.0))]), turned("more", &[(0, y_turn(40.0))])]);
    let keys = "type = 'layers'
        base = 'base'
        layers = [{ pose = 'more', mode = 'additive', reference = 'rest', weight = 'tween(on, 0.25)' }]
        [parameters]
        on = false";
    let mut actor = solo(&asset, keys);
    let base = actor.step(0.1).local(0);
    assert_turned(actor.set("on", true).step(0.125).rotation(0), y_turn(40.0));
    assert_turned(actor.step(0.125).rotation(0), y_turn(60.0));
    assert_eq!(actor.step(1.75).set("on", false).step(0.25).local(0), base);
}

#[test]
fn a_blend_of_additives_is_additive() {
    // Each holds x at its reference's plus 2 or 6.
    let asset =
        point([held("base", 100.0), held("a", 3.0), held("from_a", 1.0), held("b", 16.0), held("from_b", 10.0)]);
    let keys = "type = 'layers'
        base = 'base'
        layers = [{ pose = 'mix', mode = 'additive', weight = 0.5 }]
        [nodes.mix]
        type = 'blend_1d'
        x = 0.25
        points = [
            { at = 0, pose = { clip = 'a', reference = { clip = 'from_a' } } },
            { at = 1, pose = { clip = 'b', reference = { clip = 'from_b' } } },
        ]";
    assert_near(solo(&asset, keys).step(0.1).x(), 100.0 + 0.5 * (0.75 * 2.0 + 0.25 * 6.0));
}

#[test]
fn a_masks_branches_apply_in_order_and_then_its_joints() {
    for (mask, expected) in [
        ("branches = [{ from = 'a', weight = 0.5, ramp = 0.5 }, { from = 'd', weight = 0 }]", [0.25, 0.5, 0.5, 0.0]),
        ("branches = ['b', { from = 'c', weight = 0.25 }], joints.d = 0.75", [0.0, 1.0, 0.25, 0.75]),
    ] {
        let keys = format!(
            "type = 'layers'\nbase = 'idle'\nlayers = [{{ pose = 'up', mask = 'm' }}]\n[masks]\nm = {{ {mask} }}"
        );
        assert_eq!(xs(solo(&chain(), &keys).step(0.1)), expected);
    }
}

#[test]
fn a_blend_without_weight_does_not_run_and_catches_up_when_it_returns() {
    let keys = "type = 'layers'
        base = 'a'
        layers = [{ pose = 'line', weight = 'on' }]
        [nodes.line]
        type = 'blend_1d'
        x = 'limit(p, 1)'
        points = [{ at = 0, pose = 'a' }, { at = 1, pose = 'b' }]
        [parameters]
        on = true
        p = 0.0";
    let mut actor = solo(&point([held("a", 0.0), held("b", 1.0)]), keys);
    assert_near(actor.step(0.05).set("p", 1.0).step(0.05).x(), 0.05);
    assert!(!actor.set("on", false).step(0.05).status("line").active);
    assert_near(actor.set("on", true).step(0.05).x(), 1.0);
}
