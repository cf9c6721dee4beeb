use crate::common::dice::Dice;
use crate::hero::{TEXT, compile, crowd, nth, poke_all, snapshot, step};
use throng::{Crowd, PlayOptions};

fn delta(server: &mut Crowd) -> Vec<u8> {
    let mut delta = vec![1, 2, 3];
    server.take_delta(&mut delta);
    delta
}

fn server(characters: usize) -> Crowd {
    let mut server = crowd(&compile(TEXT), 0);
    server.record_deltas(true);
    (0..characters).for_each(|_| _ = server.spawn());
    server
}

#[test]
fn replicas_match_for_600_frames_and_so_does_one_that_joins_at_300() {
    let (mut server, mut replicas) = (server(4), vec![crowd(&compile(TEXT), 0)]);
    let look = server.graph().parameter("look").unwrap();
    for frame in 0..600 {
        poke_all(&mut server, frame);
        if frame == 300 {
            // In the middle of a frame's changes, some of which it will be sent as well.
            let (slot, wave) = (server.graph().node("upper").unwrap(), server.graph().name("wave").unwrap());
            server.play(nth(&server, 0), slot, wave, PlayOptions::default().restart(true)).unwrap();
            replicas.push(crowd(&compile(TEXT), 0));
            replicas[1].restore(&snapshot(&server)).unwrap();
        }
        match frame % 100 {
            0 => _ = server.spawn_seeded(frame as u32),
            30 => server.set_column(look, &vec![[frame as f32 / 600.0, 0.0, 1.0]; server.len()]).unwrap(),
            50 => server.despawn(nth(&server, 1)).unwrap(),
            _ => {}
        }
        let (delta, expected) = (delta(&mut server), step(&mut server));
        for replica in &mut replicas {
            replica.apply_delta(&delta).unwrap();
            assert_eq!(step(replica), expected);
        }
    }
    assert!(replicas.iter().all(|replica| snapshot(replica) == snapshot(&server)));
}

#[test]
fn a_replica_follows_a_late_start_a_rollback_a_load_and_a_reload() {
    let (mut server, mut replica) = (crowd(&compile(TEXT), 3), crowd(&compile(TEXT), 0));
    let (start, ids) = (snapshot(&server), server.characters().collect::<Vec<_>>());
    server.record_deltas(true);
    for frame in 0..100 {
        poke_all(&mut server, frame);
        match frame {
            20 => server.restore(&start).unwrap(),
            40 => _ = server.load_character(ids[0], &server.save_character(ids[1]).unwrap()).unwrap(),
            60 => {
                let edited = TEXT.replace("[parameters]", "[parameters]\nmore = 1.0");
                [&mut server, &mut replica].into_iter().for_each(|crowd| _ = crowd.reload(&compile(&edited)).unwrap());
            }
            _ => {}
        }
        replica.apply_delta(&delta(&mut server)).unwrap();
        assert_eq!(step(&mut replica), step(&mut server));
    }
}

#[test]
fn only_changes_are_sent_and_only_when_asked_for() {
    let mut server = server(100);
    let (speed, id) = (server.graph().parameter("speed").unwrap(), server.characters().last().unwrap());
    delta(&mut server);
    server.set_column(speed, &[0.0; 100]).unwrap();
    assert!(delta(&mut server).is_empty());
    server.set(id, speed, 2.0).unwrap();
    // Its number; a tag, a place, a parameter and a float; the checksum.
    assert_eq!(delta(&mut server).len(), 1 + (3 + 4) + 4);
    server.record_deltas(false);
    server.set(id, speed, 3.0).unwrap();
    assert!(delta(&mut server).is_empty());
}

#[test]
fn a_lost_or_damaged_delta_is_an_error_and_a_repeated_one_is_harmless() {
    let (mut server, mut replica) = (server(1), crowd(&compile(TEXT), 0));
    let first = delta(&mut server);
    server.spawn();
    let second = delta(&mut server);
    let refusal = |crowd: &mut Crowd, delta: &[u8]| crowd.apply_delta(delta).unwrap_err().to_string();
    let missing = "the delta cannot be applied: an earlier one is missing; apply that first, or restore a snapshot";
    let damaged = "the delta cannot be applied: it is damaged, or of another graph or release";
    assert_eq!(refusal(&mut replica, &second), missing);
    assert_eq!(refusal(&mut crowd(&compile("output = 'idle'"), 0), &first), damaged);
    (1..first.len()).for_each(|length| assert_eq!(refusal(&mut replica, &first[..length]), damaged));
    [&first, &first, &second, &first].into_iter().for_each(|delta| replica.apply_delta(delta).unwrap());
    assert_eq!(snapshot(&replica), snapshot(&server));

    replica.despawn(replica.characters().last().unwrap()).unwrap();
    server.despawn(server.characters().last().unwrap()).unwrap();
    assert_eq!(refusal(&mut replica, &delta(&mut server)), "the replica is out of step: there is no character 1");
}

#[test]
fn no_resealed_delta_panics_or_leaves_an_unsound_state() {
    let (mut server, mut replica, mut dice) = (server(3), crowd(&compile(TEXT), 0), Dice::new(4));
    let seed = u32::from_le_bytes(snapshot(&server)[4..8].try_into().unwrap());
    let mut applied = 0;
    delta(&mut server);
    for frame in 0..2000 {
        replica.restore(&snapshot(&server)).unwrap();
        poke_all(&mut server, frame);
        let mut bytes = delta(&mut server);
        server.advance(0.02).unwrap();
        let Some(length) = bytes.len().checked_sub(4) else { continue };
        bytes.truncate(length);
        bytes[dice.below(length)] = [dice.below(256), dice.below(12), 0x7f, 0xff][dice.below(4)] as u8;
        let mut hasher = crc32fast::Hasher::new_with_initial(seed);
        hasher.update(&bytes);
        bytes.extend(hasher.finalize().to_le_bytes());
        applied += usize::from(replica.apply_delta(&bytes).is_ok());
        step(&mut replica);
        replica.restore(&snapshot(&replica)).unwrap_or_else(|error| panic!("frame {frame}: {error}"));
    }
    assert!((200..900).contains(&applied), "{applied}");
}
