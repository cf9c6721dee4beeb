//! Who is stepped when, and that no time, event or trigger is lost meanwhile.

use crate::common::dice::Dice;
use crate::support::*;

#[test]
fn a_character_is_stepped_at_every_nth_advance_by_all_the_time_that_has_passed() {
    for (level, every) in [(0, 1), (1, 2), (2, 4), (3, 8)] {
        let (mut actor, mut steps) = (walking(level), vec![]);
        for frame in 1..=64 {
            steps.extend(actor.step(DT).detail().stepped.then_some(frame));
            assert_near(actor.shown(), *steps.last().unwrap() as f32 * DT);
            assert_near(actor.shown() + actor.detail().behind, frame as f32 * DT);
        }
        assert!(steps[1..].windows(2).all(|pair| pair[1] - pair[0] == every), "{steps:?}");
        assert!(steps[0] == 1 && steps[1] <= 1 + every, "{steps:?}");
    }
}

#[test]
fn the_first_level_gives_the_bits_of_a_graph_without_levels() {
    use crate::hero::*;
    let [plain, levelled] = [TEXT.to_owned(), format!("{LEVELS}\n{TEXT}")].map(|text| compile(&text));
    assert_eq!(play(&mut crowd(&plain, 5), 0..150), play(&mut crowd(&levelled, 5), 0..150));
}

#[test]
fn turns_are_spread_evenly_whichever_characters_have_the_level() {
    for (stride, level) in [(1, 3), (2, 3), (8, 3), (20, 3), (1, SMOOTH)] {
        let levels = (0..400 * stride).map(|index| if index % stride == 0 { level } else { 0 });
        let (mut crowd, _) = walkers(levels, keeping([]));
        for frame in 0..40 {
            crowd.advance(DT).unwrap();
            let count = stepped(&crowd).into_iter().filter(|index| index % stride == 0).count();
            assert!(frame < 16 || (45..=55).contains(&count), "every {stride}th: {count} in frame {frame}");
        }
    }
}

#[test]
fn turns_are_spread_among_characters_that_are_spawned_one_a_frame() {
    let (mut crowd, _) = walkers([], keeping([]));
    for _ in 0..400 {
        let id = crowd.spawn();
        crowd.set_lod(id, 3).and_then(|()| crowd.advance(DT)).unwrap();
    }
    for _ in 0..8 {
        crowd.advance(DT).unwrap();
        assert!((45..=55).contains(&stepped(&crowd).len()), "{}", stepped(&crowd).len());
    }
}

#[test]
fn whatever_the_levels_each_event_comes_once_with_its_true_time_and_all_travel_arrives() {
    for seed in 0..20 {
        let (mut actor, mut dice) = (walking(0), Dice::new(seed));
        let (mut now, mut ticks, mut travelled) = (0.0, vec![], 0.0);
        for frame in 0..240 {
            match if frame < 200 { dice.below(30) } else { 0 } {
                level @ 0..7 => _ = actor.level(level),
                7 => actor.crowd.wake(actor.id).unwrap(),
                8 => actor.crowd.set_visible(actor.id, dice.below(2) == 0).unwrap(),
                _ => {}
            }
            let dt = DT * [0.0, 0.5, 1.0, 1.0, 1.3, 3.0][if frame < 200 { dice.below(6) } else { 2 }];
            travelled += actor.step(dt).moved().0.z;
            let points = actor.crowd.events().iter().filter(|event| event.kind() == throng::EventKind::Point);
            ticks.extend(points.map(|event| now + event.time()));
            now += dt;
        }
        assert_eq!(ticks.len(), ((now + 0.05) * 10.0) as usize);
        ticks.iter().enumerate().for_each(|(tenth, &time)| assert_near(time, 0.05 + tenth as f32 / 10.0));
        assert_near(travelled / 2.0, now);
        actor.crowd.evaluate(&[actor.id]).unwrap();
        assert_near(actor.shown(), now);
    }
}

#[test]
fn one_whose_level_changes_in_every_frame_is_still_stepped() {
    for seed in 0..16 {
        let (mut crowd, _) = walkers([], keeping([]));
        let id = crowd.spawn_seeded(seed);
        for frame in 0..64 {
            crowd.set_lod(id, 2 + frame % 2).and_then(|()| crowd.advance(DT)).unwrap();
            assert!(crowd.detail(id).unwrap().behind < 8.0 * DT);
        }
    }
}

#[test]
fn every_trigger_is_seen_once_in_the_next_advance() {
    let graph = graph("output = 'walk'\nparameters.fire = 'trigger'\nemit = [{ event = 'bang', when = 'fire' }]");
    let fire = graph.parameter::<bool>("fire").unwrap();
    for level in [3, SMOOTH, INTERPOLATED] {
        let mut actor = Actor::of(&graph);
        for frame in 0..60 {
            let fires = [11, 12, 14, 30].contains(&frame);
            actor.level(level).crowd.set_column(fire, &[fires]).unwrap();
            let bangs = actor.step(DT).events().iter().filter(|name| name.ends_with("bang")).count();
            assert_eq!(bangs, usize::from(fires), "frame {frame} at level {level}");
        }
    }
}

#[test]
fn triggers_and_commands_start_from_now_and_not_from_the_last_step() {
    let text = "output = 'top'\nparameters.go = 'trigger'
        nodes.top = { type = 'slot', base = 'body', actions = ['wave'] }
        [nodes.body]
        type = 'state_machine'
        blend = 0
        states = { walking = 'walk', waving = 'wave' }
        transitions = [{ to = 'waving', when = 'go' }]";
    let mut actor = Actor::of(&graph(text));
    actor.level(3).fall_behind(5);
    assert_near(actor.set("go", true).step(DT).shown(), DT);

    let mut actor = Actor::of(&graph(text));
    actor.level(3).fall_behind(5);
    actor.play("top", "wave", PlayOptions::default().blend_in(0.0));
    assert_near(actor.step(DT).shown(), DT);
}

#[test]
fn one_that_is_despawned_delivers_the_events_that_it_was_behind_with() {
    let mut actor = walking(3);
    actor.step(DT);
    while actor.step(0.0).detail().behind != 0.0 || !actor.detail().stepped {}
    assert!(actor.steps(5, DT).is_empty());
    actor.crowd.despawn(actor.id).unwrap();
    assert_eq!(actor.step(DT).events(), ["tick", "range_begin glow", "range_end glow"]);
}

#[test]
fn a_hidden_character_only_decides_and_is_up_to_date_as_it_is_shown() {
    let mut actor = walking(0);
    actor.step(DT).set("visible", false);
    assert_eq!(actor.steps(3, DT), ["tick"]);
    assert_near(actor.moved().0.z, 2.0 * DT);
    assert_near(actor.shown(), DT);
    let frames = 4 + actor.level(3).fall_behind(3);
    assert_near(actor.set("visible", true).step(DT).shown(), (frames + 1) as f32 * DT);
}

#[test]
fn the_state_of_one_that_is_not_due_stays_as_it_is() {
    let mut actor = walking(3);
    let saved = |actor: &Actor| {
        let mut save: serde_json::Value = serde_json::from_str(&actor.crowd.save_character(actor.id).unwrap()).unwrap();
        save["character"].as_object_mut().unwrap().remove("pace").unwrap();
        save
    };
    actor.fall_behind(1);
    let before = saved(&actor);
    for _ in 0..20 {
        if actor.step(DT).detail().stepped {
            return assert_ne!(saved(&actor), before);
        }
        assert_eq!(saved(&actor), before);
    }
    panic!("it was never stepped");
}

#[test]
fn levels_follow_the_nearest_viewer_and_do_not_flicker() {
    let (mut crowd, ids) = walkers([0], keeping([]));
    let viewers = [[0.0; 3], [0.0, 0.0, 200.0]];
    for (z, level) in
        [(9.9, 0), (10.0, 1), (9.1, 1), (8.9, 0), (100.0, 3), (37.0, 3), (35.0, 2), (185.0, 1), (-1e30, 3)]
    {
        crowd.set_lod_by_distance(&viewers, &[[0.0, 0.0, z]]).unwrap();
        assert_eq!(crowd.detail(ids[0]).unwrap().lod, level, "at {z}");
        assert_eq!(crowd.get(ids[0], crowd.graph().parameter::<i32>("lod").unwrap()).unwrap(), level as i32);
    }
    assert_eq!([0.0, 19.0, 20.0, f32::INFINITY, f32::NAN].map(|metres| crowd.graph().lod_at(metres)), [0, 1, 2, 3, 0]);
}

#[test]
fn the_parameter_lod_is_the_level_and_past_the_last_means_the_last() {
    let mut actor = walking(0);
    for (lod, level) in [(2, 2), (99, 6), (-1, 0)] {
        assert_eq!(actor.set("lod", lod).detail().lod, level);
    }
    actor.level(0);
    assert_eq!(actor.crowd.get(actor.id, actor.graph.parameter::<i32>("lod").unwrap()).unwrap(), 0);
}

#[test]
fn layers_and_aim_offsets_are_switched_off_by_level() {
    let asset = point([held("base", 1.0), held("over", 3.0)]);
    let layer = "type = 'layers'\nbase = 'base'\nlayers = [{ pose = 'over', weight = 0.5, off_at_lod = 2 }]";
    let offset = "type = 'aim_offset'\npose = 'base'\naim = [1, 0]\noff_at_lod = 2
        profiles = [{ offsets.root.right.translation = [1, 0, 0] }]";
    for node in [layer, offset] {
        let mut actor = Actor::new(&asset, &format!("[output]\n{node}"));
        for (lod, x) in [(1, 2.0), (2, 1.0), (3, 1.0), (0, 2.0)] {
            assert_near(actor.set("lod", lod).step(DT).x(), x);
        }
    }
}
