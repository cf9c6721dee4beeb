use crate::common::*;
use crate::support::*;
use glam::Vec3;
use throng::{PlayOptions, Segment};

fn swordsman() -> Actor {
    let mut actor = actor(&fencer(), &format!("output = 'slash'{SWORD}"));
    actor.step(0.0);
    actor
}

fn segments(actor: &Actor) -> Vec<Segment> {
    actor.crowd.sweep(actor.id, actor.graph.sweep("blade").unwrap()).unwrap().collect()
}

fn hit(actor: &mut Actor, target: u64) -> bool {
    actor.crowd.hit(actor.id, actor.graph.sweep("blade").unwrap(), target).unwrap()
}

/// Where the last point is, 1.3 m from the shoulder, at a time of the clip.
fn tip(time: f32) -> Vec3 {
    Vec3::Y * 1.5 + y_turn(360.0 * time) * Vec3::X * 1.3
}

#[test]
fn each_point_has_a_segment_a_frame_joined_end_to_start_and_none_outside_the_window() {
    let (mut actor, mut before) = (swordsman(), Vec::<Segment>::new());
    for frame in 1..=60 {
        let found = segments(actor.step(1.0 / 60.0));
        assert_eq!(found.len(), if (16..=45).contains(&frame) { 4 } else { 0 }, "frame {frame}");
        for (point, (segment, earlier)) in found.iter().zip(&before).enumerate() {
            assert_eq!((segment.point, segment.swing, segment.from), (point, 1, earlier.to));
        }
        before = found;
    }
}

#[test]
fn a_fast_swing_is_an_arc_cut_to_its_window() {
    let mut actor = swordsman();
    // From 0.25 to 0.4 is 54 degrees, and from there to 0.75 is 126.
    for (from, to, pieces) in [(0.25, 0.4, 4), (0.4, 0.75, 9)] {
        let found: Vec<Segment> = segments(actor.step(0.4)).into_iter().filter(|segment| segment.point == 3).collect();
        assert_eq!(found.len(), pieces);
        for (piece, segment) in found.iter().enumerate() {
            let time = |cut: usize| from + (to - from) * cut as f32 / pieces as f32;
            assert_at(segment.from, tip(time(piece)));
            assert_at(segment.to, tip(time(piece + 1)));
        }
    }
}

#[test]
fn a_window_within_one_frame_is_swept() {
    let text = format!("output = 'slash'\nclips.slash.events = [{{ name = 'nick', time = 0.1, end = 0.125 }}]{SWORD}");
    let mut actor = actor(&fencer(), &text.replace("'cut'", "'nick'"));
    actor.step(0.0).crowd.advance(0.15).unwrap();
    let found = segments(actor.step(0.05));
    assert_eq!(found.len(), 4);
    assert_at(found[3].from, tip(0.1));
    assert_at(found[3].to, tip(0.125));
}

#[test]
fn the_path_is_in_the_world_and_a_teleport_or_a_long_gap_sweeps_nothing() {
    let mut actor = swordsman();
    actor.step(0.3).set("position", vector([0.0, 0.2, 0.0]));
    let found = segments(actor.step(0.025));
    assert_at(found[3].to, tip(0.325) + Vec3::Y * 0.2);
    actor.crowd.evaluate_all();
    assert_eq!(segments(&actor), found);
    assert_eq!(segments(actor.set("position", vector([100.0, 0.0, 0.0])).step(0.025)), []);
    assert_eq!(segments(actor.step(0.025)).len(), 4);
    assert_eq!(segments(actor.step(1.0)), []);
}

#[test]
fn a_target_counts_once_a_swing() {
    let mut actor = swordsman();
    assert!(!hit(&mut actor, 7));
    for swing in 1..=2 {
        actor.steps(3, 0.1);
        assert_eq!(segments(&actor)[0].swing, swing);
        assert_eq!((0..5).filter(|_| hit(actor.step(0.05), 7)).count(), 1);
        assert!(hit(&mut actor, 7 + (1 << 32)));
        assert_eq!((100..200).filter(|&target| hit(&mut actor, target)).count(), 14);
        actor.step(0.45);
    }
}

#[test]
fn an_interrupted_swing_ends() {
    let mut actor = actor(&fencer(), &format!("output = 'act'\nnodes.act = {{ type = 'slot', base = 'idle' }}{SWORD}"));
    actor.play("act", "slash", PlayOptions::default());
    actor.steps(4, 0.1);
    assert!(!segments(&actor).is_empty());
    actor.crowd.stop(actor.id, actor.node("act"), 0.0).unwrap();
    assert_eq!(segments(actor.step(0.1)), []);
}

#[test]
fn a_swing_survives_snapshots_and_saves() {
    let (mut original, mut bytes) = (swordsman(), Vec::new());
    assert!(hit(original.step(0.3), 7));
    original.crowd.snapshot_character(original.id, &mut bytes).unwrap();
    let (mut restored, mut loaded) = (swordsman(), swordsman());
    restored.crowd.restore_character(restored.id, &bytes).unwrap();
    let save = original.crowd.save_character(original.id).unwrap();
    assert!(loaded.crowd.load_character(loaded.id, &save).unwrap().is_empty());
    let expected = segments(original.step(0.1));
    assert_eq!(expected.len(), 12);
    for mut copy in [restored, loaded] {
        assert_eq!(segments(copy.step(0.1)), expected);
        assert_eq!([7, 8].map(|target| hit(&mut copy, target)), [false, true]);
    }
}

#[test]
fn faulty_sweeps_are_refused() {
    let refused = |from: &str, to: &str| cause(&fencer(), &format!("output = 'slash'{}", SWORD.replace(from, to)));
    let with = |key: &str| refused("event =", &format!("{key}, event ="));
    assert_eq!(refused("'sword'", "'swrd'"), "there is no socket `swrd`; did you mean `sword`?");
    assert_eq!(refused("'cut'", "'cutt'"), "there is no ranged event `cutt`; did you mean `cut`?");
    assert!(refused("'cut'", "'grunt'").starts_with("there is no ranged event `grunt`"));
    assert_eq!(refused("0.7", "7e9"), "a sweep needs a point or more, within 1000000 metres");
    assert_eq!(with("max_angle = 0"), "`max_angle` must be from 1 to 180");
    assert_eq!(with("max_targets = 0"), "`max_targets` must be from 1 to 256");
    assert_eq!(with("teleport = 0"), "`teleport` must be above 0");
}

#[test]
fn filling_the_outputs_of_a_restored_crowd_moves_no_sweep() {
    let mut first = actor(&fencer(), &format!("levels = [{{}}]\noutput = 'slash'{SWORD}"));
    let (mut second, mut snapshot) = (Actor::of(&first.graph), Vec::new());
    first.step(0.3).step(0.02).set("position", [0.5, 0.0, 0.0]).crowd.snapshot(&mut snapshot);
    second.crowd.restore(&snapshot).unwrap();
    // The first has its outputs already, so it is skipped.
    first.crowd.evaluate_all();
    second.crowd.evaluate_all();
    assert!(!segments(&first).is_empty());
    assert_eq!(segments(&second), segments(&first));
}

#[test]
fn a_replica_knows_what_a_swing_has_hit() {
    let (mut server, mut replica, mut delta) = (swordsman(), swordsman(), Vec::new());
    server.step(0.3).crowd.record_deltas(true);
    assert!(hit(&mut server, u64::MAX));
    server.crowd.take_delta(&mut delta);
    replica.crowd.apply_delta(&delta).unwrap();
    assert_eq!([hit(&mut replica, u64::MAX), hit(&mut replica, 7)], [false, true]);
}

#[test]
fn a_slots_event_weight_ends_the_swing_of_one_who_is_dying() {
    // The window is from 0.25 to 0.75 s, and the slot has lost half its weight 0.245 s after the death.
    for (keys, dies_at, expected) in
        [("", 0, 3), (", event_weight = 0.5", 0, 0), ("", 3, 5), (", event_weight = 0.5", 3, 3)]
    {
        let text = format!(
            "parameters.dead = false
            output = {{ type = 'select', index = 'dead', blend = 0.49, poses = ['arms', {{ clip = 'slash', events = false }}] }}
            nodes.arms = {{ type = 'slot', actions = ['slash'], blend_in = 0{keys} }}{SWORD}"
        );
        let mut actor = actor(&fencer(), &text);
        let (arms, slash) = (actor.step(0.0).node("arms"), actor.graph.name("slash").unwrap());
        actor.crowd.play(actor.id, arms, slash, PlayOptions::default()).unwrap();
        let swept = (0..7).filter(|&frame| !segments(actor.set("dead", frame >= dies_at).step(0.1)).is_empty());
        assert_eq!(swept.count(), expected, "{keys}, dying in frame {dies_at}");
    }
}

#[test]
fn a_sweeps_event_that_is_only_a_point_in_some_clip_is_warned_of() {
    let mut asset = fencer();
    asset.add_clip(throng::asset::Clip::new("jab", 1.0)).unwrap();
    let actor = actor(&asset, &format!("output = 'slash'\nclips.jab.events = [{{ name = 'cut', time = 0.5 }}]{SWORD}"));
    let [warning] = actor.graph.warnings() else { panic!("{:?}", actor.graph.warnings()) };
    assert!(warning.ends_with("in clip `jab`, `cut` has no `end`, so nothing is swept there"), "{warning}");
}
