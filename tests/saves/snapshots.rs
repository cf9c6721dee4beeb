use crate::common::dice::Dice;
use crate::common::sample::one_in;
use crate::common::*;
use crate::hero::{self, DT, TEXT, compile, crowd, outcome, play, poke, poke_all, snapshot};
use throng::PlayOptions;

/// In the middle of a transition, with a slot playing and its ranged event open.
pub fn busy_actor() -> Actor {
    let mut actor = Actor::new(&hero::asset(), TEXT);
    actor.steps(5, DT);
    actor.play("upper", "swing", PlayOptions::default());
    let events = actor.set("speed", 2.0).steps(15, DT);
    assert!(events.contains(&"range_begin hit".into()) && !events.contains(&"range_end hit".into()));
    assert!(actor.state("body") == "move" && actor.weight("fidget") == 0.0 && actor.status("fidget").active);
    actor
}

pub fn sixty_steps(actor: &mut Actor) -> Vec<String> {
    let id = actor.id;
    (0..60).map(|_| outcome(&actor.step(DT).crowd, id)).collect()
}

#[test]
fn a_character_restored_mid_fade_replays_to_the_same_bits() {
    let (mut actor, mut bytes) = (busy_actor(), Vec::new());
    actor.crowd.snapshot_character(actor.id, &mut bytes).unwrap();
    let first = sixty_steps(&mut actor);
    assert!(first.iter().any(|frame| frame.contains("RangeEnd, \"hit\"")));
    actor.crowd.restore_character(actor.id, &bytes).unwrap();
    assert_eq!(sixty_steps(&mut actor), first);
}

#[test]
fn a_crowd_rolled_back_at_any_frame_replays_to_the_same_bits() {
    let mut crowd = crowd(&compile(TEXT), 6);
    for frame in (0..400).step_by(10) {
        // Commands that are still to be heard of are part of it.
        poke_all(&mut crowd, 1000 + frame);
        let bytes = snapshot(&crowd);
        let first = play(&mut crowd, frame..frame + 10);
        crowd.restore(&bytes).unwrap();
        assert_eq!(snapshot(&crowd), bytes);
        assert_eq!(play(&mut crowd, frame..frame + 10), first);
    }
}

#[test]
fn a_rollback_brings_back_ids_free_places_and_seeds() {
    let mut crowd = crowd(&compile(TEXT), 4);
    let ids: Vec<_> = crowd.characters().collect();
    [ids[2], ids[0]].into_iter().for_each(|id| crowd.despawn(id).unwrap());
    let bytes = snapshot(&crowd);
    let future = |crowd: &mut throng::Crowd| {
        crowd.despawn(ids[1]).unwrap();
        ([(); 5].map(|()| crowd.spawn()), play(crowd, 0..30))
    };
    let first = future(&mut crowd);
    crowd.restore(&bytes).unwrap();
    assert_eq!(crowd.characters().collect::<Vec<_>>(), [ids[1], ids[3]]);
    let (outputs, stride) = crowd.buffer(throng::Output::Local).unwrap();
    assert!(outputs.len() == 4 * stride && outputs[..stride].iter().all(|&byte| byte == 0));
    assert_eq!(future(&mut crowd), first);
}

#[test]
fn a_restored_character_has_the_pending_events_of_its_snapshot_alone() {
    let (mut actor, mut bytes) = (busy_actor(), Vec::new());
    actor.play("upper", "wave", PlayOptions::default());
    actor.crowd.snapshot_character(actor.id, &mut bytes).unwrap();
    actor.play("upper", "swing", PlayOptions::default());
    actor.crowd.restore_character(actor.id, &bytes).unwrap();
    assert_eq!(actor.step(0.0).events(), ["interrupted swing"]);
}

#[test]
fn a_restored_character_can_be_evaluated_at_once_in_another_crowd() {
    let (actor, mut bytes) = (busy_actor(), Vec::new());
    actor.crowd.snapshot_character(actor.id, &mut bytes).unwrap();
    let mut other = crowd(&compile(TEXT), 3);
    let id = other.characters().last().unwrap();
    other.restore_character(id, &bytes).unwrap();
    other.evaluate_all();
    assert_eq!(other.local(id).unwrap(), actor.crowd.local(actor.id).unwrap());
}

#[test]
fn bytes_that_do_not_fit_are_refused_with_the_reason() {
    let (mut actor, mut one) = (busy_actor(), Vec::new());
    actor.crowd.snapshot_character(actor.id, &mut one).unwrap();
    let (all, other) = (snapshot(&actor.crowd), snapshot(&crowd(&compile("output = 'idle'"), 1)));
    let mut refusal = |bytes: &[u8]| actor.crowd.restore(bytes).unwrap_err().to_string();
    let because = |cause| format!("the snapshot cannot be restored: {cause}");
    assert_eq!(refusal(b"hello"), because("these bytes are no snapshot"));
    assert_eq!(refusal(&one), because("it is of one character, not of a whole crowd"));
    assert_eq!(refusal(&other), because("it is of another graph or release; only a save outlives those"));
    (4..all.len()).for_each(|length| assert_eq!(refusal(&all[..length]), because("it is damaged or cut short")));
    assert_eq!(snapshot(&actor.crowd), all);
}

/// Changes a few words, and makes the checksum right again.
fn tamper(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    words.pop();
    for _ in 0..=dice.below(3) {
        // Most words are zeros in parts that are not in use.
        let places = [(); 3].map(|()| 3 + dice.below(words.len() - 3));
        let place = places.into_iter().find(|&place| words[place] != 0).unwrap_or(places[0]);
        let float = [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e-40, 1e-30, -1.0, 0.5, 1.0, 1e9][dice.below(10)];
        let (own, other) = (words[place], words[dice.below(words.len())]);
        let changes =
            [float.to_bits(), own ^ 1 << dice.below(32), dice.below(6) as u32, own.wrapping_add(1), other, !0];
        words[place] = changes[dice.below(changes.len())];
    }
    let mut bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn no_resealed_character_panics_or_touches_another() {
    let (graph, mut dice) = (compile(TEXT), Dice::new(1));
    let (mut source, mut pair, mut bytes, mut accepted) = (crowd(&graph, 1), crowd(&graph, 2), Vec::new(), 0);
    let [neighbour, victim] = pair.characters().collect::<Vec<_>>()[..] else { panic!() };
    let run = |pair: &mut throng::Crowd, seed: u64| {
        pair.evaluate_all();
        [0.0, DT, 0.3, DT, 2.0].map(|dt: f32| {
            pair.update(dt).unwrap();
            (0..8).for_each(|turn| poke(pair, victim, seed ^ u64::from(dt.to_bits()) << 16 ^ turn << 56));
            outcome(pair, neighbour)
        })
    };
    let start = snapshot(&pair);
    let expected = run(&mut pair, 0);
    let frames = 6000 / one_in(100) as u64;
    for frame in 0..frames {
        play(&mut source, frame..frame + 1);
        source.snapshot_character(neighbour, &mut bytes).unwrap();
        pair.restore(&start).unwrap();
        if pair.restore_character(victim, &tamper(&bytes, &mut dice)).is_ok() {
            pair.inspect(victim).unwrap();
            assert_eq!(run(&mut pair, frame), expected);
            accepted += 1;
        } else {
            assert_eq!(snapshot(&pair), start);
        }
    }
    assert!((frames / 6..frames * 5 / 6).contains(&accepted), "{accepted}");
}

#[test]
fn no_resealed_crowd_gives_two_characters_one_place() {
    let (mut crowd, mut dice) = (crowd(&compile("output = 'idle'"), 5), Dice::new(2));
    crowd.characters().step_by(2).collect::<Vec<_>>().into_iter().for_each(|id| crowd.despawn(id).unwrap());
    let bytes = snapshot(&crowd);
    for _ in 0..3000 / one_in(30) {
        crowd.restore(&bytes).unwrap();
        if crowd.restore(&tamper(&bytes, &mut dice)).is_err() {
            assert_eq!(snapshot(&crowd), bytes);
        }
        let mut ids: Vec<_> = crowd.characters().collect();
        ids.extend([(); 4].map(|()| crowd.spawn()));
        ids.sort();
        assert_eq!((hero::step(&mut crowd).len(), crowd.characters().collect()), (crowd.len(), ids));
    }
}
