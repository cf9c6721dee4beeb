//! What all controls share.

use crate::common::*;
use glam::Vec3;
use throng::LineKind;
use throng::asset::{Asset, Clip};

/// A bent arm under a turned chest, and a prop beside it.
fn arm() -> Asset {
    let joints = [
        ("chest", None, [0.0, 1.0, 0.0]),
        ("shoulder", Some(0), [0.0; 3]),
        ("elbow", Some(1), [1.0, 0.0, 0.5]),
        ("hand", Some(2), [1.0, 0.0, -0.5]),
        ("prop", None, [3.0, 0.0, 0.0]),
    ];
    rig(&joints, [turned("pose", &[(0, y_turn(90.0)), (4, z_turn(90.0))]), Clip::new("rest", 1.0)])
}

fn reaching(top: &str, keys: &str) -> Actor {
    let limb = "type = 'two_bone_ik'\nstart = 'shoulder'\nmiddle = 'elbow'\nend = 'hand'";
    Actor::new(&arm(), &format!("{top}\n[[controls]]\n{limb}\n{keys}"))
}

fn strength(actor: &Actor) -> f32 {
    actor.crowd.get(actor.id, actor.graph.parameter("strength(reach)").unwrap()).unwrap()
}

#[test]
fn one_point_given_in_any_space_gives_one_pose() {
    // The model's (1, 1, -1). The elbow is at (0.5, 1, -1) and the hand at (0, 1, -2), both turned Y(90).
    let top = "output = 'pose'\nmodel_offset = { translation = [0, -1, 0], rotation = [0, 1, 0, 0] }";
    let given = [
        ("model", "[1, 1, -1]"),
        ("actor", "[-1, 0, 1]"),
        ("world", "[101, 0, 1]"),
        ("parent", "[0, 0, 0.5]"),
        ("self", "[-1, 0, 1]"),
        ("prop", "[1, 2, -1]"),
    ];
    for (space, point) in given {
        let mut actor = reaching(top, &format!("space = '{space}'\ntarget = {point}"));
        actor.crowd.advance(0.1).unwrap();
        if space == "world" {
            // After the advance, as a host that applies root motion does.
            actor.set("position", [100.0, 0.0, 0.0]).set("rotation", y_turn(90.0).to_array());
        }
        actor.crowd.evaluate_all();
        assert!(actor.position(3).distance(Vec3::new(1.0, 1.0, -1.0)) < 1e-4, "{space}: {}", actor.position(3));
    }
}

#[test]
fn a_control_fades_with_its_flag_along_each_curve() {
    let quarter = [
        ("linear", 0.25),
        ("cubic", 0.15625),
        ("sine", 0.146447),
        ("ease2", 0.125),
        ("ease3", 0.0625),
        ("ease4", 0.03125),
        ("ease5", 0.015625),
    ];
    for (ease, expected) in quarter {
        let keys = format!(
            "name = 'reach'\ntarget = [1, 1, 0]\nactive = 'on'\nblend_in = 1\nblend_out = 0.5\nease = '{ease}'"
        );
        let mut actor = reaching("output = 'rest'\nparameters.on = false", &keys);
        assert_at(actor.step(0.1).position(3), [2.0, 1.0, 0.0]);
        assert_near(strength(actor.set("on", true).step(0.25)), expected);
        assert_at(actor.step(0.75).position(3), [1.0, 1.0, 0.0]);
        assert_near(strength(actor.set("on", false).step(0.25)), 0.5);
        assert_eq!(strength(actor.step(0.25)), 0.0);
    }
}

#[test]
fn a_control_is_skipped_in_the_distance_and_when_hidden() {
    let mut actor = reaching("output = 'rest'", "target = [1, 1, 0]\noff_at_lod = 2\nskip_when_hidden = true");
    for (lod, visible, x) in [(1, true, 1.0), (2, true, 2.0), (0, false, 2.0), (0, true, 1.0)] {
        assert_near(actor.set("lod", lod).set("visible", visible).step(0.1).position(3).x, x);
    }
}

#[test]
fn strength_can_follow_nodes_and_curves() {
    let top = "
        output = 'mix'
        clips.pose.curves.tag = 1
        nodes.a.clip = 'pose'
        nodes.b.clip = 'rest'
        nodes.mix = { type = 'blend', inputs = [{ pose = 'a', weight = 3 }, { pose = 'b', weight = 4 }, { pose = 'rest', weight = 3 }] }";
    for (weight, expected) in [("min(weight(a) + weight(b), 1)", 0.7), ("curve(tag)", 0.3), ("1 - curve(tag)", 0.7)] {
        let mut actor = reaching(top, &format!("name = 'reach'\ntarget = [1, 1, 0]\nweight = '{weight}'"));
        assert_near(strength(actor.step(0.1).step(0.1)), expected);
    }
    for (weight, expected) in [("curve(tag)", 0.0), ("1 - curve(tag)", 1.0)] {
        let keys = format!("name = 'reach'\ntarget = [1, 1, 0]\nweight = '{weight}'");
        assert_eq!(strength(reaching("output = 'rest'\nclips.pose.curves.tag = 1", &keys).step(0.1)), expected);
    }
}

#[test]
fn a_control_in_a_state_that_does_not_play_has_no_strength() {
    let text = "
        output = { type = 'select', index = 'on', blend = 0, poses = ['rest', 'reaching'] }
        parameters.on = true
        [nodes.reaching]
        clip = 'rest'
        controls = [{ type = 'two_bone_ik', name = 'reach', start = 'shoulder', middle = 'elbow', end = 'hand', target = [1, 1, 0] }]";
    let mut actor = Actor::new(&arm(), text);
    assert_eq!(strength(actor.step(0.1)), 1.0);
    assert_eq!(strength(actor.set("on", false).step(0.1)), 0.0);
    let misspelt = refusal(&arm(), &text.replace("index = 'on'", "index = 'strength(raech) > 0'"));
    assert!(misspelt.ends_with("there is no control `raech`; did you mean `reach`?"), "{misspelt}");
}

#[test]
fn debug_lines_show_the_target_and_the_pole_of_a_control_that_runs() {
    let mut actor =
        reaching("output = 'rest'\nparameters.w = 1.0", "target = [1, 1, 0]\npole = [0, 2, 0]\nweight = 'w'");
    actor.step(0.1);
    let lines = actor.crowd.debug_lines(actor.id).unwrap();
    assert_eq!(lines.iter().map(|line| line.kind).collect::<Vec<_>>(), [LineKind::Target, LineKind::Pole]);
    let strongest = |kind: LineKind| (0..3).max_by_key(|&channel| kind.color()[channel]);
    assert_eq!([LineKind::Pole, LineKind::Up, LineKind::Forward].map(strongest), [0, 1, 2].map(Some));
    assert_at(lines[0].to, [1.0, 1.0, 0.0]);
    assert_at((Vec3::from(lines[1].to) - Vec3::from(lines[1].from)).normalize(), Vec3::Y);
    actor.set("w", 0.0).step(0.1);
    assert_eq!(actor.crowd.debug_lines(actor.id).unwrap(), []);
}
