//! Blends, layers and additives.

use crate::common::*;
use glam::{Quat, Vec3};
use throng::Transform;
use throng::asset::{Asset, Clip, Joint, Skeleton, Track};

/// A clip that holds joint 0 at a transform.
fn posed(name: &str, translation: [f32; 3], rotation: Quat, scale: f32) -> Clip {
    let mut clip = turned(name, &[(0, rotation)]);
    clip.joint_mut(0).translation = Track::linear([(0.0, translation)]).ok();
    clip.joint_mut(0).scale = Track::linear([(0.0, [scale; 3])]).ok();
    clip
}

fn blended(terms: &[(Quat, f32)]) -> Quat {
    let clips = terms.iter().enumerate().map(|(index, term)| turned(&format!("c{index}"), &[(0, term.0)]));
    let input = |(index, (_, weight)): (usize, &(Quat, f32))| format!("{{ pose = 'c{index}', weight = {weight} }},");
    let inputs: String = terms.iter().enumerate().map(input).collect();
    Actor::new(&point(clips), &format!("output = {{ type = 'blend', inputs = [{inputs}] }}")).step(0.0).rotation(0)
}

/// A spine with a hand, and a leg. Each clip holds the x of all three.
fn body(clips: &[(&str, f32)]) -> Asset {
    let clip = |&(name, x): &(&str, f32)| {
        let mut clip = held(name, x);
        clip.joints.extend([1, 2].map(|joint| (joint, clip.joints[&0].clone())));
        clip
    };
    rig(&[("spine", None, [0.0; 3]), ("hand", Some(0), [0.0; 3]), ("leg", None, [0.0; 3])], clips.iter().map(clip))
}

fn xs(actor: &mut Actor) -> [f32; 3] {
    actor.step(0.1);
    [0, 1, 2].map(|joint| actor.local(joint).translation[0])
}

#[test]
fn a_blend_takes_the_shortest_path() {
    assert_turned(blended(&[(y_turn(170.0), 0.5), (y_turn(-170.0), 0.5)]), y_turn(180.0));
    assert_turned(blended(&[(y_turn(40.0), 0.5), (-y_turn(40.0), 0.5)]), y_turn(40.0));
}

#[test]
fn a_blend_is_the_same_in_any_order() {
    let axes = [(x_turn(90.0), 0.4), (y_turn(90.0), 0.5), (z_turn(90.0), 0.1)];
    let fan = [(y_turn(0.0), 0.1), (y_turn(100.0), 0.5), (y_turn(200.0), 0.4)];
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        assert_turned(blended(&order.map(|k| axes[k])), Quat::from_xyzw(0.33567, 0.41959, 0.08392, 0.83918));
        assert_turned(blended(&order.map(|k| fan[k])), y_turn(131.26));
    }
}

#[test]
fn a_missing_track_and_a_blend_without_weight_give_the_rest_value() {
    let asset = rig(&[("root", None, [7.0, 0.0, 0.0])], [held("one", 1.0), Clip::new("empty", 1.0)]);
    let text = "parameters = { a = 0.0, b = 0.0 }
        output = { type = 'blend', inputs = [{ pose = 'one', weight = 'a' }, { pose = 'empty', weight = 'b' }] }";
    let mut actor = Actor::new(&asset, text);
    for (a, b, x) in [(1.0, 0.0, 1.0), (0.5, 0.5, 4.0), (0.0, 1.0, 7.0), (1.0, 0.0, 1.0), (0.0, 0.0, 7.0)] {
        assert_near(actor.set("a", a).set("b", b).step(0.1).x(), x);
    }
}

#[test]
fn the_weights_of_nested_blends_multiply() {
    let text = "output = { type = 'blend', inputs = [{ pose = 'inner', weight = 0.5 }, { pose = 'c', weight = 0.5 }] }
        [nodes]
        inner = { type = 'blend', inputs = [{ pose = 'a', weight = 0.5 }, { pose = 'b', weight = 0.5 }] }
        a = { clip = 'four' }
        b = { clip = 'forty' }
        c = { clip = 'hundred' }";
    let mut actor = Actor::new(&point([held("four", 4.0), held("forty", 40.0), held("hundred", 100.0)]), text);
    assert_near(actor.step(0.1).x(), 61.0);
    assert_eq!(["a", "b", "c"].map(|node| actor.weight(node)), [0.25, 0.25, 0.5]);
}

#[test]
fn a_blend_space_weighs_the_two_poses_around_its_input() {
    let text = "output = 'move'\nparameters.speed = 0.0
        nodes.move = { type = 'blend_1d', x = 'speed', points = [{ at = 0, pose = 'walk' }, { at = 1, pose = 'run' }] }";
    let mut actor = Actor::new(&point([held("walk", 0.0), held("run", 8.0)]), text);
    for (speed, run) in [(0.5, 0.5), (0.75, 0.75), (-1.0, 0.0), (6.0, 1.0)] {
        assert_near(actor.set("speed", speed).step(0.1).x(), 8.0 * run);
        assert_eq!([actor.weight("move/walk"), actor.weight("move/run")], [1.0 - run, run]);
    }
}

#[test]
fn a_masks_weights_multiply_the_layers() {
    let text = "parameters.w = 1.0
        masks.soft.joints = { spine = 1, hand = 0.5, leg = 0 }
        output = { type = 'layers', base = 'one', layers = [{ pose = 'five', weight = 'w', mask = 'soft' }] }";
    let mut actor = Actor::new(&body(&[("one", 1.0), ("five", 5.0)]), text);
    assert_at(xs(&mut actor), [5.0, 3.0, 1.0]);
    assert_at(xs(actor.set("w", 0.5)), [3.0, 2.0, 1.0]);
}

#[test]
fn each_layer_overrides_those_before_it() {
    let text = "parameters.w = 0.0
        [output]
        type = 'layers'
        base = 'walk'
        layers = [{ pose = 'wave', mask = 'spine' }, { pose = 'fall', weight = 'w' }]";
    let mut actor = Actor::new(&body(&[("walk", 1.0), ("wave", 5.0), ("fall", 9.0)]), text);
    assert_at(xs(&mut actor), [5.0, 5.0, 1.0]);
    assert_at(xs(actor.set("w", 1.0)), [9.0; 3]);
}

#[test]
fn a_layer_keeps_the_bits_of_what_it_has_no_weight_on() {
    let swing = |name: &str, size: f32| {
        let mut clip = Clip::new(name, 1.0);
        for joint in 0..3 {
            let (tracks, size) = (clip.joint_mut(joint), size + joint as f32);
            let turn = y_turn(31.0 * size) * x_turn(17.0);
            tracks.rotation = Track::linear([(0.0, z_turn(size).into()), (1.0, turn.into())]).ok();
            tracks.translation = Track::linear([(0.0, [0.1, size, 0.3]), (1.0, [size, 0.7, -0.3])]).ok();
            tracks.scale = Track::linear([(0.0, [1.1; 3]), (1.0, [size, 0.9, 1.3])]).ok();
        }
        clip
    };
    let mut asset = body(&[]);
    asset.add_clip(swing("base", 0.7)).and(asset.add_clip(swing("top", 1.9))).unwrap();
    let bits = |actor: &Actor, joint| bytemuck::cast::<_, [u32; 10]>(actor.local(joint));
    for mode in ["override", "additive"] {
        let layer = format!("{{ pose = 'top', weight = 'w', mask = 'spine', mode = '{mode}' }}");
        let text = format!("parameters.w = 0.0\noutput = {{ type = 'layers', base = 'base', layers = [{layer}] }}");
        let [mut bare, mut off, mut on] = ["output = 'base'", &text, &text].map(|text| Actor::new(&asset, text));
        on.set("w", 0.6);
        for _ in 0..20 {
            [&mut bare, &mut off, &mut on].into_iter().for_each(|actor| _ = actor.step(0.043));
            assert_eq!([0, 1, 2].map(|joint| bits(&off, joint)), [0, 1, 2].map(|joint| bits(&bare, joint)));
            assert_eq!([0, 1, 2].map(|joint| bits(&on, joint) == bits(&bare, joint)), [false, false, true]);
        }
    }
}

#[test]
fn non_uniform_scale_shears_the_joints_below() {
    let joints = vec![
        Joint::new("parent", None, Transform { scale: [2.0, 1.0, 1.0], ..Transform::IDENTITY }),
        Joint::new("child", Some(0), Transform::IDENTITY),
        Joint::new("grandchild", Some(1), Transform::from_translation([1.0, 0.0, 0.0])),
    ];
    let mut asset = Asset::new(Skeleton::new(joints).unwrap());
    asset.add_clip(turned("lean", &[(1, z_turn(45.0))])).unwrap();
    let (mut actor, half) = (Actor::new(&asset, "output = 'lean'"), 0.5_f32.sqrt());
    assert_at(actor.step(0.0).position(2), [2.0 * half, half, 0.0]);
    let child = actor.crowd.model(actor.id).unwrap()[1];
    assert_at(child.column(0), [2.0 * half, half, 0.0]);
    assert_at(child.column(1), [-2.0 * half, half, 0.0]);
}

#[test]
fn an_additive_turns_in_the_bases_own_space() {
    let asset = point([turned("base", &[(0, y_turn(90.0))]), turned("nod", &[(0, x_turn(90.0))])]);
    let text = "output = { type = 'layers', base = 'base', layers = [{ pose = 'nod', mode = 'additive', reference = 'rest' }] }";
    assert_turned(Actor::new(&asset, text).step(0.0).rotation(0), Quat::from_xyzw(0.5, 0.5, -0.5, 0.5));
}

#[test]
fn an_additive_leads_from_its_reference_to_its_source() {
    let asset =
        point([posed("from", [1.0, 0.0, 0.0], y_turn(90.0), 2.0), posed("to", [1.0, 0.0, 1.0], y_turn(120.0), 3.0)]);
    let check = |actor: &mut Actor, translation: [f32; 3], degrees: f32, scale: f32| {
        assert_at(actor.step(0.0).local(0).translation, translation);
        assert_turned(actor.rotation(0), y_turn(degrees));
        assert_at(actor.local(0).scale, Vec3::splat(scale));
    };
    let difference = "output = { clip = 'to', reference = { clip = 'from' } }";
    check(&mut Actor::new(&asset, difference), [0.0, 0.0, 1.0], 30.0, 1.5);

    let text = "parameters.w = 0.0
        [output]
        type = 'layers'
        base = 'from'
        layers = [{ pose = 'to', weight = 'w', mode = 'additive', reference = { clip = 'from' } }]";
    let mut actor = Actor::new(&asset, text);
    for w in [0.0, 0.5, 1.0] {
        check(actor.set("w", w), [1.0, 0.0, w], 90.0 + 30.0 * w, 2.0 + w);
    }
}

#[test]
fn a_tall_pile_of_layers_keeps_its_rotation() {
    // Each turns by 89 degrees and shortens the quaternion to 0.71, which 300 times over is less than an f32 holds.
    let asset = point([turned("base", &[(0, Quat::IDENTITY)]), turned("about", &[(0, y_turn(178.0))])]);
    let layers = "{ pose = 'about', weight = 0.5, mode = 'additive', reference = 'rest' },".repeat(300);
    let text = format!("output = {{ type = 'layers', base = 'base', layers = [{layers}] }}");
    assert_turned(Actor::new(&asset, &text).step(0.0).rotation(0), y_turn(300.0 * 89.0 % 360.0));
}
