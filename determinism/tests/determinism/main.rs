//! The scenario has its pinned hash however this machine plays it. `.ci/determinism` takes it to other platforms.

mod coverage;

use std::sync::LazyLock;
use throng::Backend;
use throng_determinism::{Cast, FRAMES, Progress, Setup, Troupe, play, start};

const PINNED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/hash");

static START: LazyLock<Progress> = LazyLock::new(|| start().unwrap());
/// On the fastest back end, with one thread.
static PLAIN: LazyLock<u64> = LazyLock::new(|| hash(Setup::default()));

fn hash(setup: Setup) -> u64 {
    play(&START, FRAMES, setup).unwrap().hash()
}

#[test]
fn the_hash_is_the_pinned_one() {
    let found = format!("{:016x}", *PLAIN);
    if std::env::var_os("THRONG_UPDATE").is_some() {
        std::fs::write(PINNED, format!("{found}\n")).unwrap();
    }
    let pinned = std::fs::read_to_string(PINNED).unwrap();
    assert_eq!(found, pinned.trim(), "if results were meant to change, run this test with THRONG_UPDATE=1");
}

#[test]
fn every_back_end_gives_it() {
    for name in Backend::NAMES.iter().filter(|name| Backend::from_name(name).is_none()) {
        eprintln!("skipped: this processor or build has no {name}");
    }
    for backend in Backend::available().skip(1) {
        assert_eq!(hash(Setup { backend, ..Setup::default() }), *PLAIN, "on {backend}");
    }
}

#[cfg(feature = "threads")]
#[test]
fn two_threads_give_it() {
    assert_eq!(hash(Setup { other_threads: 1, ..Setup::default() }), *PLAIN);
}

#[cfg(feature = "threads")]
#[test]
fn two_halves_with_seven_threads_add_up_to_it() {
    let [even, odd] = [0, 1].map(|half| hash(Setup { other_threads: 6, half: Some(half), ..Setup::default() }));
    assert_eq!(even.wrapping_add(odd), *PLAIN);
}

#[test]
fn crowds_that_are_shuffled_and_take_over_from_snapshots_give_it() {
    let mut progress = START.clone();
    for until in [281, 1100, FRAMES] {
        let next = play(&progress, until, Setup { shuffle: Some(until), ..Setup::default() }).unwrap();
        progress = Progress::from_bytes(&next.to_bytes()).unwrap();
    }
    assert_eq!(progress.hash(), *PLAIN);
}

#[test]
fn the_last_bit_of_one_input_changes_that_characters_hash_and_no_other() {
    let graph = Cast::Hero.source().unwrap().compile().unwrap();
    let rotation = graph.parameter::<[f32; 4]>("rotation").unwrap();
    let [plain, nudged] = [0.5, 0.5_f32.next_up()].map(|y| {
        let mut troupe = Troupe::new(&graph, 0..3, Setup::default()).unwrap();
        troupe.crowd.set(troupe.actors[1].id, rotation, [0.0, y, 0.0, 0.75]).unwrap();
        (0..100).for_each(|frame| troupe.play(frame).unwrap());
        Vec::from_iter(troupe.actors.iter().map(|actor| actor.hash()))
    });
    assert_eq!([0, 1, 2].map(|actor| plain[actor] == nudged[actor]), [true, false, true]);
}
