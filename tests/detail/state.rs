//! Levels, owed time and motion that is still to be handed out go wherever a character's state does.

use crate::common::dice::Dice;
use crate::hero::{self, snapshot};
use crate::support::*;

/// The hero, with a spring and a joint read, which remember their evaluations.
fn text() -> String {
    let control = "controls = [{ type = 'trail', start = 'root', end = 'hand' }]";
    format!("{LEVELS}\n{control}\n{}", hero::TEXT.replace("[expressions]", "[expressions]\nreach = 'pos(hand).y'"))
}

/// Changes levels, and gives the hero's inputs.
fn poke(crowd: &mut Crowd, frame: u64) {
    let mut dice = Dice::new(frame);
    for id in crowd.characters().collect::<Vec<_>>() {
        match dice.below(60) {
            level @ 0..7 => crowd.set_lod(id, level).unwrap(),
            7 => crowd.set_visible(id, dice.below(3) > 0).unwrap(),
            8 => crowd.set_importance(id, 1.0 + dice.below(9) as f32).unwrap(),
            9 => crowd.wake(id).unwrap(),
            10..30 => hero::poke(crowd, id, frame << 16 | id.index() as u64),
            _ => {}
        }
    }
}

/// Plays one frame. A hidden character's outputs are no part of its state.
fn step(crowd: &mut Crowd, frame: u64) -> Vec<String> {
    crowd.update_within(hero::DT, Budget::Steps(3 + frame as usize % 20)).unwrap();
    let visible = crowd.characters().filter(|&id| crowd.detail(id).unwrap().visible);
    visible.map(|id| hero::outcome(crowd, id)).collect()
}

fn play(crowd: &mut Crowd, frames: std::ops::Range<u64>) -> Vec<Vec<String>> {
    let frame = |frame| {
        poke(crowd, frame);
        step(crowd, frame)
    };
    frames.map(frame).collect()
}

#[test]
fn snapshots_saves_and_reloads_go_on_with_the_same_bits() {
    let graph = hero::compile(&text());
    let ways: [fn(&Crowd, &mut Crowd); 4] = [
        |from, to| to.restore(&snapshot(from)).unwrap(),
        |from, to| assert_eq!(to.load(&from.save()).unwrap(), []),
        |from, to| {
            to.restore(&snapshot(from)).unwrap();
            assert_eq!(to.reload(&hero::compile(&text())).unwrap(), []);
        },
        |from, to| {
            for (id, mut bytes) in from.characters().map(|id| (id, Vec::new())) {
                match id.index() % 2 {
                    0 => {
                        from.snapshot_character(id, &mut bytes).and_then(|()| to.restore_character(id, &bytes)).unwrap()
                    }
                    _ => assert_eq!(to.load_character(id, &from.save_character(id).unwrap()).unwrap(), []),
                }
            }
        },
    ];
    for (way, carry) in ways.iter().enumerate() {
        for start in [0, 23, 41] {
            let (mut original, mut copy) = (hero::crowd(&graph, 14), hero::crowd(&graph, 14));
            play(&mut original, 0..start);
            poke(&mut original, 999);
            carry(&original, &mut copy);
            for frame in start..start + 30 {
                let [expected, found] = [&mut original, &mut copy].map(|crowd| play(crowd, frame..frame + 1).concat());
                expected
                    .iter()
                    .zip(&found)
                    .for_each(|(a, b)| assert_eq!(a, b, "way {way}, from {start}, frame {frame}"));
            }
            assert_eq!(original.save(), copy.save());
        }
    }
}

#[test]
fn a_replica_stays_equal() {
    let graph = hero::compile(&text());
    let (mut server, mut replica, mut delta) = (hero::crowd(&graph, 14), hero::crowd(&graph, 0), Vec::new());
    server.record_deltas(true);
    for frame in 0..120 {
        poke(&mut server, frame);
        if frame % 25 == 24 {
            server.despawn(hero::nth(&server, 3)).unwrap();
            server.spawn();
        }
        server.take_delta(&mut delta);
        replica.apply_delta(&delta).unwrap();
        assert_eq!(step(&mut server, frame), step(&mut replica, frame));
        assert_eq!(server.events(), replica.events());
        assert!(snapshot(&server) == snapshot(&replica), "frame {frame}");
    }
}

#[test]
fn making_a_skipped_pose_again_changes_no_state() {
    let mut crowd = hero::crowd(&hero::compile(&text()), 14);
    for frame in 0..60 {
        play(&mut crowd, frame..frame + 1);
        let is_skipped = |&id: &CharacterId| crowd.detail(id).is_ok_and(|detail| detail.visible && !detail.stepped);
        let skipped: Vec<_> = crowd.characters().filter(is_skipped).collect();
        let position = crowd.graph().parameter("position").unwrap();
        skipped.iter().for_each(|&id| crowd.set(id, position, [frame as f32 / 10.0, 0.0, 0.0]).unwrap());
        let before = snapshot(&crowd);
        crowd.evaluate(&skipped).unwrap();
        assert!(snapshot(&crowd) == before);
    }
}

#[test]
fn no_time_is_lost_when_a_reload_changes_the_levels_or_takes_them_away() {
    for levels in ["", "levels = [{}]", "levels = [{}, { every = 3, interpolate = true }]"] {
        let mut actor = walking(3);
        let frames = 8 + actor.fall_behind(5);
        actor.steps(8, DT);
        actor.graph = compile(&walker(), &format!("{levels}\noutput = 'walk'"));
        actor.crowd.reload(&actor.graph).unwrap();
        actor.steps(2, DT);
        assert_near(actor.shown(), (frames + 2) as f32 * DT);
    }
}

#[test]
fn a_save_with_a_pace_out_of_range_loads_without_it() {
    let mut actor = walking(3);
    actor.fall_behind(2);
    let save: serde_json::Value = serde_json::from_str(&actor.crowd.save_character(actor.id).unwrap()).unwrap();
    for (key, value, dropped) in [("owed", -1e9, 1), ("to", 2.0, 1), ("importance", 0.0, 1), ("span", 0.0, 0)] {
        let mut save = save.clone();
        save["character"]["pace"][key] = value.into();
        save["character"]["pace"]["level"] = 200.into();
        assert_eq!(actor.crowd.load_character(actor.id, &save.to_string()).unwrap().len(), dropped, "{key}");
        actor.steps(10, DT);
        assert!(actor.shown() > 0.0);
    }
}
