//! Each harness takes its seeds, and the same mutations of them in every run.

use throng_fuzz::{Target, harness};

/// Runs so many of a target's seeds, and a chain of `changes` mutations from each.
fn survives(target: &Target, count: usize, changes: u64) {
    let (seeds, mut taken) = ((target.seeds)(), [0, 0]);
    let chosen: Vec<_> = seeds.iter().enumerate().step_by(seeds.len().div_ceil(count)).collect();
    for &(index, seed) in &chosen {
        let mut input = seed.clone();
        for change in 0..=changes {
            let next = if change == 0 { input.clone() } else { target.mutated(&input, (index as u64) << 16 | change) };
            let outcome = std::panic::catch_unwind(|| (target.run)(&next));
            if outcome.unwrap_or_else(|_| panic!("seed {index}, change {change}: {}", next.escape_ascii())) {
                taken[usize::from(change > 0)] += 1;
                input = next;
            }
        }
    }
    // A harness whose inputs stop at the loader tests little. Some seeds are fragments from the manual, which do stop.
    println!("{}: {taken:?} of {}", target.name, chosen.len());
    assert!(taken[0] * 3 > chosen.len() && taken[1] * 5 > chosen.len() * changes as usize, "{taken:?} were taken");
}

macro_rules! survive {
    ($($name:ident: $count:literal x $changes:literal),+) => {
        $(#[test]
        fn $name() {
            survives(&harness::$name::TARGET, $count, $changes);
        })+
    };
}

survive!(bvh: 11 x 10, calls: 40 x 2, expression: 60 x 3, gltf: 10 x 10, graph: 30 x 3, oracle: 4 x 2, pack: 10 x 10, script: 12 x 8, state: 24 x 6);
