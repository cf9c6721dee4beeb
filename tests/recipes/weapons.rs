//! The example `weapons`, on its rig.

use crate::common::{Actor, assert_near, assert_turned, shared, x_turn, y_turn};
use crate::{example, joint};
use std::collections::BTreeSet;
use throng::Graph;
use throng::model::GraphDef;

const GRAPH: &str = include_str!("../../examples/weapons/weapons.toml");
const RIG: &str = "kaykit/Knight.glb";
const IDLE: i32 = 0;
const ATTACK: i32 = 1;
const SPECIAL: i32 = 2;
const BLOCK: i32 = 3;

fn equip(actor: &mut Actor, weapon: &str, blend: f32) {
    actor.crowd.use_sets(actor.id, &[actor.graph.animation_set(weapon).unwrap()], blend).unwrap();
}

fn knight(weapon: &str) -> Option<Actor> {
    let mut actor = example(RIG, GRAPH)?;
    equip(&mut actor, weapon, 0.0);
    actor.step(0.25);
    Some(actor)
}

/// Asserts that the right arm is as a clip of the asset has it at some time.
#[track_caller]
fn assert_arm_plays(actor: &Actor, clip: &str, time: f32) {
    let mut alone = Actor::new(actor.graph.asset(), &format!("output = {{ clip = '{clip}', time = {time} }}"));
    alone.step(0.0);
    for name in ["chest", "upperarm.r", "lowerarm.r", "hand.r"] {
        assert_turned(actor.model_rotation(joint(actor, name)), alone.model_rotation(joint(actor, name)));
    }
}

#[test]
fn a_clip_comes_from_the_weapon_its_parent_or_empty_hands() {
    let cases = [
        ("default", ATTACK, "Unarmed_Melee_Attack_Punch_A"),
        ("sword", ATTACK, "1H_Melee_Attack_Chop"),
        ("greatsword", ATTACK, "2H_Melee_Attack_Chop"),
        ("greatsword", SPECIAL, "1H_Melee_Attack_Stab"),
        ("greatsword", BLOCK, "Blocking"),
    ];
    for (weapon, action, clip) in cases {
        let Some(mut actor) = knight(weapon) else { return };
        assert_arm_plays(actor.set("action", action).step(0.5), clip, 0.5);
    }
    assert_arm_plays(&knight("sword").unwrap(), "Unarmed_Idle", 0.25);
    assert_arm_plays(&knight("greatsword").unwrap(), "2H_Melee_Idle", 0.25);
}

#[test]
fn a_new_weapon_is_one_more_set() {
    let Some(mut actor) = example(RIG, &format!("{GRAPH}\n[sets.wand.clips]\nattack = 'Spellcast_Shoot'")) else {
        return;
    };
    equip(&mut actor, "wand", 0.0);
    assert_arm_plays(actor.set("action", ATTACK).step(0.5), "Spellcast_Shoot", 0.5);
}

#[test]
fn an_action_that_empty_hands_lack_is_refused() {
    let Some(path) = shared(&format!("assets/{RIG}")) else { return };
    let asset = throng::import::load(path, &Default::default()).unwrap().asset;
    let graph = GraphDef::parse(&GRAPH.replace("attack = \"Unarmed_Melee_Attack_Punch_A\"", "")).unwrap();
    assert_eq!(
        Graph::compile(&graph, &asset).unwrap_err().message(),
        "`attack` has no clip for a character without sets; add it to the set `default`"
    );
}

#[test]
fn an_attack_on_the_move_leaves_the_legs_alone() {
    let (Some(mut plain), Some(mut attacking)) = (knight("sword"), knight("sword")) else { return };
    attacking.set("action", ATTACK).set("pitch", 30.0);
    for _ in 0..8 {
        let [plain, attacking] = [&mut plain, &mut attacking].map(|actor| &*actor.set("forward", 1.0).step(0.1));
        for name in ["hips", "upperleg.l", "lowerleg.l", "foot.l", "upperleg.r", "lowerleg.r", "foot.r"] {
            assert_turned(attacking.model_rotation(joint(plain, name)), plain.model_rotation(joint(plain, name)));
        }
    }
}

#[test]
fn a_diagonal_mixes_two_cycles_in_phase() {
    let Some(mut actor) = knight("sword") else { return };
    actor.set("forward", -0.7).set("strafe", 0.7).step(0.3);
    let [back, right] = ["legs/Walking_Backwards", "legs/Running_Strafe_Right"].map(|node| actor.status(node));
    assert_near(back.weight, 0.5);
    assert_near(right.weight, 0.5);
    assert_near(back.phase, right.phase);
}

#[test]
fn a_new_weapon_starts_its_stance_from_the_beginning() {
    let Some(mut actor) = knight("sword") else { return };
    equip(&mut actor, "greatsword", 0.2);
    assert_arm_plays(actor.step(0.25), "2H_Melee_Idle", 0.25);
}

#[test]
fn a_double_swing_has_two_windows_even_in_one_step_and_then_idles() {
    for (steps, dt) in [(120, 1.0 / 60.0), (1, 2.0)] {
        let Some(mut actor) = knight("two_swords") else { return };
        let events = actor.set("action", ATTACK).steps(steps, dt);
        assert_eq!(
            events,
            ["range_begin damage", "range_end damage", "range_begin damage", "range_end damage", "finished attack"]
        );
        assert_eq!(actor.status("arms").clip, Some(actor.graph.name("idle").unwrap()));
        assert_eq!(actor.set("action", IDLE).steps(20, 0.25), [""; 0]);
    }
}

#[test]
fn a_block_closes_the_window_of_the_blow_that_it_cuts_short_and_never_ends() {
    let Some(mut actor) = knight("greatsword") else { return };
    assert_eq!(actor.set("action", ATTACK).step(0.71).events(), ["range_begin damage"]);
    assert_eq!(actor.set("action", BLOCK).steps(16, 0.01), ["interrupted attack", "range_end damage"]);
    assert_eq!(actor.steps(20, 0.25), [""; 0]);
}

#[test]
fn an_attack_tilts_by_98_degrees_at_most_and_the_head_follows_the_camera() {
    let attack = |yaw: f32, pitch: f32| {
        let mut actor = knight("sword")?;
        actor.set("action", ATTACK).set("yaw", yaw).set("pitch", pitch).step(0.5);
        Some(["chest", "head"].map(|name| actor.model_rotation(joint(&actor, name))))
    };
    let Some([chest, head]) = attack(0.0, 0.0) else { return };
    assert_turned(attack(0.0, 120.0).unwrap()[0], x_turn(-98.0) * chest);
    assert_turned(attack(40.0, 0.0).unwrap()[1], y_turn(-40.0) * head);
}

#[test]
fn clients_keep_in_step_with_a_server_that_only_advances() {
    let Some(mut server) = example(RIG, GRAPH) else { return };
    let [mut alone, mut early, mut late] = [(); 3].map(|()| Actor::of(&server.graph));
    let (mut packet, mut blows) = (Vec::new(), 0);
    server.crowd.record_deltas(true);
    for frame in 0..600 {
        for actor in [&mut server, &mut alone] {
            actor.set("yaw", (frame % 90) as f32).set("strafe", (frame % 200) as f32 / 100.0 - 1.0);
            actor.set("action", [ATTACK, BLOCK, SPECIAL, IDLE, ATTACK][frame / 70 % 5]);
            if frame % 125 == 0 {
                equip(actor, ["sword", "two_swords", "greatsword", "crossbow", "default"][frame / 125], 0.2);
            }
        }
        server.crowd.take_delta(&mut packet);
        early.crowd.apply_delta(&packet).unwrap();
        if frame == 300 {
            server.crowd.snapshot(&mut packet);
            late.crowd.restore(&packet).unwrap();
        } else if frame > 300 {
            late.crowd.apply_delta(&packet).unwrap();
        }

        server.crowd.advance(1.0 / 60.0).unwrap();
        alone.step(1.0 / 60.0);
        blows += server.events().iter().filter(|event| *event == "range_begin damage").count();
        for client in [&mut early, &mut late].into_iter().take(if frame < 300 { 1 } else { 2 }) {
            assert_eq!(client.step(1.0 / 60.0).events(), server.events());
            assert_eq!(client.crowd.model(client.id).unwrap(), alone.crowd.model(alone.id).unwrap());
        }
    }
    assert!(blows >= 3, "{blows}");
}

#[test]
fn a_forearm_that_is_off_shrinks_into_its_elbow() {
    let Some(mut actor) = knight("sword") else { return };
    let [elbow, hand] = ["lowerarm.l", "hand.l"].map(|name| joint(&actor, name));
    assert!(actor.position(elbow).distance(actor.position(hand)) > 0.2);
    actor.set("maimed", true).step(0.1);
    assert_near(actor.position(elbow).distance(actor.position(hand)), 0.0);
}

#[test]
fn each_point_of_the_blade_is_swept_while_a_blow_can_do_damage() {
    let Some(mut actor) = knight("sword") else { return };
    let blade = actor.graph.sweep("blade").unwrap();
    let swept = |actor: &Actor| BTreeSet::from_iter(actor.crowd.sweep(actor.id, blade).unwrap().map(|own| own.point));
    assert_eq!(swept(actor.set("action", ATTACK).step(0.45)), [].into());
    assert_eq!(swept(actor.step(0.1)), [0, 1, 2, 3].into());
    assert_eq!(swept(actor.step(0.1).step(0.1)), [].into());
}
