//! The benchmark workloads do what they say.

#![cfg(feature = "import")]
#![allow(dead_code, reason = "the example uses the rest of its modules")]

#[path = "../common/mod.rs"]
mod common;
#[path = "../../examples/workloads/game.rs"]
mod game;
#[path = "../../examples/workloads/rigs.rs"]
mod rigs;
#[path = "../../examples/workloads/workload.rs"]
mod workload;

use game::Game;
use glam::Vec3;
use std::collections::BTreeSet;
use throng::asset::Asset;
use throng::{Crowd, CrowdOptions, EventKind, Graph, Output};
use workload::{DT, Workload};

fn library() -> Option<Asset> {
    Some(throng::import::load(common::shared("assets/ual/ual.gltf")?, &Default::default()).unwrap().asset)
}

fn crowd(workload: Workload, asset: &Asset, characters: usize) -> Crowd {
    workload.crowd(asset, characters, CrowdOptions::default().threads(1).outputs([Output::Model])).unwrap()
}

fn advance(game: &mut Game, crowd: &mut Crowd) {
    game.write(crowd).unwrap();
    crowd.advance(DT).unwrap();
    game.read(crowd).unwrap();
}

#[test]
fn a_tenth_of_the_game_is_in_a_cross_fade_and_its_requests_are_in_ratio() {
    let Some(asset) = library() else { return };
    let mut crowd = crowd(Workload::Game, &asset, 150);
    let (mut game, mut fading) = (Game::new(&crowd, 0..150).unwrap(), 0);
    for frame in 0..900 {
        advance(&mut game, &mut crowd);
        if frame >= 300 && frame % 15 == 0 {
            fading += game::count_fading(&mut crowd).unwrap();
        }
    }
    let share = fading as f32 / (150.0 * 40.0);
    assert!((0.085..0.115).contains(&share), "{share}");

    let tally = game.tally;
    let requests = [tally.crouch_toggles, tally.jumps, tally.rolls, tally.one_shots];
    for (count, eighths) in requests.into_iter().zip([4.0, 1.0, 1.0, 2.0]) {
        assert!((8.0 * count as f32 / requests.iter().sum::<usize>() as f32 - eighths).abs() < 0.3, "{tally:?}");
    }
    // The longest one-shot takes 2 s.
    for _ in 0..130 {
        crowd.advance(DT).unwrap();
        game.read(&crowd).unwrap();
    }
    assert_eq!(game.tally.one_shots_over, tally.one_shots);
    // A cycle has two steps and takes from 2/3 to 3 s, and characters are on their feet for most of the 15 s.
    assert!((150 * 8..150 * 45).contains(&tally.footsteps), "{tally:?}");
}

#[test]
fn a_jump_goes_through_its_states_on_time_with_foot_ik_off() {
    let Some(asset) = library() else { return };
    let mut crowd = crowd(Workload::Game, &asset, 1);
    let (graph, id) = (crowd.graph().clone(), crowd.characters().next().unwrap());
    crowd.advance(DT).unwrap();
    crowd.set(id, graph.parameter("jump").unwrap(), true).unwrap();
    let (mut entered, mut grounded) = (Vec::new(), Vec::new());
    for frame in 0..210 {
        crowd.advance(DT).unwrap();
        let events = crowd.events().iter().filter(|event| event.kind() == EventKind::Entered);
        entered.extend(events.map(|event| (graph.text(event.name()).unwrap(), frame as f32 * DT + event.time())));
        grounded.push(crowd.get(id, graph.parameter::<f32>("grounded").unwrap()).unwrap());
    }
    let [start, land] = [32.0 / 24.0, 30.0 / 24.0];
    let expected =
        [("jump_start", 0.0), ("jump_loop", start), ("jump_land", start + 0.5), ("stand", start + 0.5 + land)];
    assert_eq!(entered.len(), expected.len());
    for ((state, time), (expected_state, expected_time)) in entered.into_iter().zip(expected) {
        assert_eq!(state, expected_state);
        common::assert_near(time, expected_time);
    }
    for (frame, weight) in [(0, 1.0), (6, 0.5), (13, 0.0), (180, 0.0), (209, 1.0)] {
        common::assert_near(grounded[frame], weight);
    }
}

#[test]
fn a_roll_moves_a_character_as_far_as_the_clip_moves_its_root() {
    let Some(asset) = library() else { return };
    let mut crowd = crowd(Workload::Game, &asset, 1);
    let (mut game, id) = (Game::new(&crowd, 0..1).unwrap(), crowd.characters().next().unwrap());
    let graph = crowd.graph().clone();
    crowd.enter(id, graph.node("base").unwrap(), graph.name("roll").unwrap(), 0.0).unwrap();
    for _ in 0..120 {
        crowd.advance(DT).unwrap();
        game.read(&crowd).unwrap();
    }
    let (skeleton, roll) = (asset.skeleton(), &asset.clips()[asset.find_clip("Roll_RM").unwrap()]);
    let root = skeleton.find_joint("root").unwrap();
    let at = |time: f32| skeleton.to_model(|joint| roll.sample(skeleton, joint, time.into()))[root].translation;
    let travel = (at(roll.duration) - at(0.0)).as_vec3();
    assert!(travel.length() > 1.0);
    common::assert_at(game.places[0].position, travel);
}

#[test]
fn reading_the_time_of_nodes_changes_nothing_that_they_do() {
    // Clips whose time is read are listed in every step, and the others only when something happens to them.
    let Some(asset) = library() else { return };
    let plain = Workload::Game.definition(&asset).unwrap();
    let read = plain
        .clone()
        .expression("read", "phase(base) + phase(upper) + phase(pitching) + phase('aiming/Pistol_Idle_Loop')");
    let [mut first, mut second] = [plain, read].map(|definition| {
        let options = CrowdOptions::default().threads(1).outputs([Output::Model]);
        let crowd = Workload::Game.crowd_of(&Graph::compile(&definition, &asset).unwrap(), 0..24, options).unwrap();
        (Game::new(&crowd, 0..24).unwrap(), crowd)
    });
    for frame in 0..600 {
        let [own, other] = [&mut first, &mut second].map(|(game, crowd)| {
            advance(game, crowd);
            let text = |event: &throng::Event| crowd.graph().text(event.name()).unwrap().to_owned();
            crowd.events().iter().map(|event| (event.character(), event.kind(), text(event))).collect::<Vec<_>>()
        });
        assert_eq!(own, other, "frame {frame}");
        if frame % 20 == 0 {
            [&mut first.1, &mut second.1].into_iter().for_each(Crowd::evaluate_all);
            for id in first.1.characters() {
                let joints = first.1.model(id).unwrap().iter().zip(second.1.model(id).unwrap());
                joints.for_each(|(own, other)| common::assert_at(own.translation(), other.translation()));
            }
        }
    }
    assert!(first.0.tally.rolls > 0 && first.0.tally.jumps > 0 && first.0.tally.one_shots > 0);
}

#[test]
fn characters_are_small() {
    let Some(asset) = library() else { return };
    for (workload, most) in [(Workload::Layered, 256), (Workload::Game, 1024)] {
        let bytes = crowd(workload, &asset, 1).graph().state_bytes();
        assert!(bytes <= most, "{workload:?} takes {bytes} bytes");
    }
}

#[test]
fn the_variants_differ_as_they_say() {
    let Some(asset) = library() else { return };
    let mut all = crowd(Workload::AllClips, &asset, 400);
    all.advance(DT).unwrap();
    let (graph, ids) = (all.graph().clone(), all.characters().collect::<Vec<_>>());
    let clip = |id| graph.text(all.status(id, graph.node("move").unwrap()).unwrap().clip.unwrap()).unwrap();
    assert_eq!(ids.into_iter().map(clip).collect::<BTreeSet<_>>().len(), 46);

    let column = |asset: &Asset, joint: &str, column: usize| {
        let mut crowd = crowd(Workload::Single, asset, 1);
        crowd.update(DT).unwrap();
        let matrix =
            crowd.model(crowd.characters().next().unwrap()).unwrap()[asset.skeleton().find_joint(joint).unwrap()];
        Vec3::from(matrix.column(column))
    };
    common::assert_at(column(&rigs::resized(&asset, 0.5).unwrap(), "DEF-head", 3), 0.5 * column(&asset, "DEF-head", 3));
    let swell = column(&rigs::with_moving_scale(&asset).unwrap(), "DEF-spine.003", 2).length();
    assert!(1.01 < swell && swell <= 1.2, "{swell}");
}
