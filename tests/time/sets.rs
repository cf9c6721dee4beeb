//! Animation sets.

use crate::support::*;

fn asset() -> Asset {
    let poses = (0..6).map(|x| held(&format!("x{x}"), x as f32));
    point(poses.chain([marked("short", 1.0, &[("a", 0.5)]), marked("long", 4.0, &[("a", 2.0)])]))
}

const SETS: &str = "[sets]
    default.clips = { idle = 'x0', attack = 'x0', move = 'short' }
    weapon.clips = { attack = 'x1' }
    melee = { parent = 'weapon', clips = { attack = 'x2', block = 'x5' } }
    katana = { parent = 'melee', clips = { idle = 'x3' } }
    sword.clips = { attack = 'x4' }
    heavy.clips = { attack = 'x5', move = 'long' }";

fn armed(keys: &str) -> Actor {
    solo(&asset(), &format!("{keys}\n{SETS}"))
}

fn shown(clip: &str, sets: &[&str]) -> f32 {
    armed(&format!("clip = '{clip}'")).equip(sets, 1.0).step(0.1).x()
}

#[test]
fn one_name_gives_each_weapon_its_clip() {
    let sets: [&[&str]; 5] = [&[], &["weapon"], &["melee"], &["sword"], &["heavy"]];
    assert_eq!(sets.map(|sets| shown("attack", sets)), [0.0, 1.0, 2.0, 4.0, 5.0]);
}

#[test]
fn a_name_falls_back_through_parents_the_stack_and_the_default() {
    assert_eq!(shown("attack", &["katana"]), 2.0);
    assert_eq!([shown("attack", &["sword"]), shown("idle", &["sword"]), shown("idle", &[])], [4.0, 0.0, 0.0]);
    assert_eq!([shown("attack", &["sword", "katana"]), shown("idle", &["sword", "katana"])], [4.0, 3.0]);
    assert_eq!(shown("x1", &["katana"]), 1.0);
}

#[test]
fn incomplete_and_circular_sets_are_refused() {
    let error = refusal(&asset(), &format!("output = 'block'\n{SETS}"));
    assert!(error.ends_with("`block` has no clip for a character without sets; add it to the set `default`"));
    let error = refusal(&asset(), "output = 'x0'\nsets = { a.parent = 'b', b.parent = 'a' }");
    assert!(error.ends_with("set `a` is among its own parents"), "{error}");
}

#[test]
fn an_optional_clip_waits_for_a_set_that_has_it() {
    let mut actor = armed("clip = 'block'\noptional = true\nloop = false");
    assert_near(actor.step(0.5).x(), 0.0);
    assert_near(actor.equip(&["katana"], 0.5).step(0.3).x(), 3.0);
    assert_near(actor.status("n").time, 0.3);
}

#[test]
fn a_change_fades_between_clips_of_different_lengths_in_phase() {
    let mut actor = armed("clip = 'move'");
    // Halfway, the cycle takes 2.5 s.
    let phase = 0.125 + 0.5 / 2.5;
    assert_near(actor.step(0.125).equip(&["heavy"], 1.0).step(0.5).x(), 0.5 * phase + 0.5 * 4.0 * phase);
    assert_eq!(actor.steps(20, 0.1), ["a"]);
    assert_near(actor.status("n").duration, 4.0);
}

#[test]
fn a_change_can_be_interrupted() {
    let mut actor = armed("clip = 'attack'");
    assert_near(actor.step(0.1).equip(&["sword"], 1.0).step(0.5).x(), 2.0);
    assert_near(actor.equip(&["weapon"], 1.0).step(0.0).x(), 2.0);
    assert_near(actor.step(0.5).x(), 1.5);
}

#[test]
fn a_fading_clip_notifies_once() {
    let mut actor = armed("clip = 'move'\nloop = false\nnotify = true\nevents = false");
    assert_eq!(actor.step(0.0).equip(&["heavy"], 20.0).steps(30, 0.1), ["started move", "finished move"]);
}

#[test]
fn a_shown_time_is_each_clips_own() {
    assert_near(armed("clip = 'move'\ntime = 0.5").step(0.0).equip(&["heavy"], 1.0).step(0.5).x(), 0.5);
}

#[test]
fn notes_under_a_sets_name_for_a_clip_point_to_the_assets() {
    let text =
        "output = 'strike'\nsets.default.clips.strike = 'jab'\nclips.strike.events = [{ name = 'hit', time = 0 }]";
    let expected = "events and curves go by the asset's names of clips; in set `default`, `strike` is `jab`";
    let found = refusal(&point([held("jab", 0.0)]), text);
    assert!(found.ends_with(expected), "{found}");
}

#[test]
fn the_status_has_the_graphs_name_for_a_clip_and_the_clip_that_a_set_gives() {
    let text =
        "output = 'n'\nnodes.n.clip = 'strike'\nsets = { default.clips.strike = 'jab', armed.clips.strike = 'cut' }";
    let mut actor = Actor::new(&point([held("jab", 0.0), held("cut", 0.0)]), text);
    assert_eq!(actor.step(0.1).status("n").asset_clip, Some(0));
    let status = actor.equip(&["armed"], 0.0).step(0.1).status("n");
    assert_eq!((status.clip, status.asset_clip), (actor.graph.name("strike").ok(), Some(1)));
}
