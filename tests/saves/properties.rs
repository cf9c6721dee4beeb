//! Over random graphs and timelines: poses, events and root motion replay to the same bits.

use crate::hero::{crowd, nth, outcome, snapshot};
use crate::random_graph::{Frame, RandomGraph, Style};
use throng::Crowd;

const GRAPHS: u64 = 150;
const STRETCH: usize = 8;

fn give(crowd: &mut Crowd, frame: &Frame) {
    frame.give(crowd, nth(crowd, 0));
}

/// The first frame's orders have been given.
fn play(crowd: &mut Crowd, frames: &[Frame]) -> Vec<String> {
    let id = crowd.characters().next().unwrap();
    let frame = |(index, frame): (usize, &Frame)| {
        if index > 0 {
            give(crowd, frame);
        }
        crowd.update(frame.dt).unwrap();
        outcome(crowd, id)
    };
    frames.iter().enumerate().map(frame).collect()
}

/// Every few frames, `copy` makes a second crowd what the first is.
fn copies_replay(vary: fn(RandomGraph) -> RandomGraph, copy: impl Fn(&Crowd, &mut Crowd) -> throng::Result<()>) {
    for seed in 0..GRAPHS {
        let random = vary(RandomGraph::new(seed, Style::Wild));
        let graph = random.compile();
        let mut original = crowd(&graph, 1);
        for frames in random.timeline(seed, 8 * STRETCH).chunks(STRETCH) {
            let mut other = crowd(&graph, 0);
            give(&mut original, &frames[0]);
            copy(&original, &mut other).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{}", random.text));
            assert!(play(&mut other, frames) == play(&mut original, frames), "seed {seed}:\n{}", random.text);
        }
    }
}

#[test]
fn a_restored_snapshot_replays_to_the_same_bits() {
    copies_replay(RandomGraph::remembering, |original, other| other.restore(&snapshot(original)));
}

#[test]
fn a_loaded_save_replays_to_the_same_bits() {
    copies_replay(|graph| graph, |original, other| other.load(&original.save()).map(|dropped| assert_eq!(dropped, [])));
}

#[test]
fn a_replica_stays_equal_to_its_server() {
    for seed in 0..GRAPHS {
        let (random, mut delta) = (RandomGraph::new(seed, Style::Wild), Vec::new());
        let (mut server, mut replica) = (crowd(&random.compile(), 1), crowd(&random.compile(), 0));
        server.record_deltas(true);
        for frame in random.timeline(seed, 8 * STRETCH).chunks(1) {
            give(&mut server, &frame[0]);
            server.take_delta(&mut delta);
            replica.apply_delta(&delta).unwrap();
            assert!(play(&mut replica, frame) == play(&mut server, frame), "seed {seed}:\n{}", random.text);
        }
    }
}

#[test]
fn a_reload_into_any_other_graph_leaves_a_sound_state() {
    let mut crowd = crowd(&RandomGraph::new(0, Style::Wild).compile(), 1);
    for seed in 0..2 * GRAPHS {
        // Random graphs have their nodes' names in common, and little else.
        let random = RandomGraph::new(seed, Style::Wild);
        crowd.reload(&random.compile()).unwrap();
        crowd.restore(&snapshot(&crowd)).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        play(&mut crowd, &random.timeline(seed, STRETCH));
    }
}
