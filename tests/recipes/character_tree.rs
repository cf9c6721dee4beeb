//! The example `character_tree`, on its rig.

use crate::common::{Actor, assert_near, assert_turned, y_turn};
use crate::{example, joint};
use throng::PlayOptions;

fn hero() -> Option<Actor> {
    example("ual/ual.gltf", include_str!("../../examples/character_tree/character.toml"))
}

fn runner() -> Option<Actor> {
    let mut actor = hero()?;
    actor.set("velocity", [0.0, 0.0, 3.0]).steps(5, 0.1);
    Some(actor)
}

#[test]
fn half_the_base_speed_runs_forward_at_half_rate() {
    let Some(mut actor) = runner() else { return };
    let run = actor.status("run/forward");
    assert_near(run.weight, 1.0);
    assert_near(run.rate, 0.5);
}

#[test]
fn crouching_keeps_the_phase() {
    let Some(mut actor) = runner() else { return };
    let before = actor.status("run/forward").phase;
    assert!(before > 0.2);
    actor.set("crouched", true).step(0.001);
    let [run, sneak] = ["run/forward", "sneak/forward"].map(|node| actor.status(node).phase);
    assert!((0.0..0.001).contains(&(sneak - before)), "{before} to {sneak}");
    assert_near(run, sneak);
}

#[test]
fn the_upper_slot_moves_the_arms_and_no_joint_of_the_legs() {
    let (Some(mut plain), Some(mut reloading)) = (runner(), runner()) else { return };
    reloading.play("upper_body", "Pistol_Reload", PlayOptions::default());
    for _ in 0..8 {
        let [plain, reloading] = [&mut plain, &mut reloading].map(|actor| &*actor.step(0.1));
        for name in ["hips", "thigh.L", "shin.L", "foot.L", "toe.L", "thigh.R", "shin.R", "foot.R", "toe.R"] {
            let leg = joint(plain, &format!("DEF-{name}"));
            assert_turned(reloading.model_rotation(leg), plain.model_rotation(leg));
        }
        let hand = joint(plain, "DEF-hand.R");
        assert!(reloading.position(hand).distance(plain.position(hand)) > 0.05);
    }
}

#[test]
fn every_mode_reaches_its_clips() {
    let Some(mut actor) = runner() else { return };
    let cases = [
        (1, false, 0, "swim_forward"),
        (2, false, 0, "fall"),
        (3, false, 0, "idle"),
        (3, true, 0, "car_seat"),
        (3, true, 1, "bus_seat"),
        (0, false, 0, "run_forward"),
    ];
    for (mode, driving, vehicle, clip) in cases {
        actor.set("mode", mode).set("driving", driving).set("vehicle", vehicle).steps(5, 0.1);
        let heaviest = actor.status("by_mode").clip.unwrap();
        assert_eq!(actor.graph.text(heaviest).unwrap(), clip);
    }
}

#[test]
fn the_mirror_swaps_the_hands_and_the_aim_comes_after_it() {
    let (Some(mut plain), Some(mut mirrored)) = (runner(), runner()) else { return };
    plain.step(0.1);
    mirrored.set("left_handed", true).step(0.1);
    let [left, right, head] = ["DEF-hand.L", "DEF-hand.R", "DEF-head"].map(|name| joint(&plain, name));
    assert!(mirrored.position(right).distance(plain.position(left) * glam::vec3(-1.0, 1.0, 1.0)) < 1e-3);

    plain.set("left_handed", true).steps(20, 0.1);
    mirrored.set("yaw", 90.0).steps(20, 0.1);
    assert_turned(mirrored.model_rotation(head), y_turn(-90.0) * plain.model_rotation(head));
}
