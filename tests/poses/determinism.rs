//! A character's bits depend on its own inputs alone.

use crate::common::dice::Dice;
use crate::random::{CONTROL_KINDS, Case, Scaling, Scene, for_cases};
use std::collections::BTreeMap;
use throng::{Backend, CrowdOptions};

/// Plays these characters, spawned in this order, and gives the bytes of all the outputs of each.
///
/// Parameters change in every frame up to the third, and then in every fiftieth.
fn play(scene: &Scene, options: CrowdOptions, characters: &[usize], frames: usize) -> BTreeMap<usize, Vec<u8>> {
    let mut crowd = scene.crowd(options);
    let ids: Vec<_> = characters.iter().map(|&character| (character, crowd.spawn_seeded(character as u32))).collect();
    for frame in 0..frames {
        for &(character, id) in ids.iter().filter(|_| frame < 3 || frame % 50 == 0) {
            for (name, value) in scene.parameters(character, frame) {
                crowd.set(id, scene.graph.parameter(name).unwrap(), value).unwrap();
            }
        }
        crowd.advance(scene.dt(frame)).unwrap();
        // The second evaluation finds the registers as the first left them.
        if frame == 0 || frame + 1 == frames {
            crowd.evaluate_all();
        }
    }
    let bytes_of = |place: usize| {
        let of_output = |output| {
            let (bytes, stride) = crowd.buffer(output).unwrap();
            &bytes[place * stride..][..stride]
        };
        scene.outputs().into_iter().map(of_output).collect::<Vec<_>>().concat()
    };
    ids.iter().map(|&(character, id)| (character, bytes_of(id.index()))).collect()
}

#[track_caller]
fn assert_same(found: &BTreeMap<usize, Vec<u8>>, expected: &BTreeMap<usize, Vec<u8>>, how: impl std::fmt::Debug) {
    for (character, bytes) in found {
        assert!(*bytes == expected[character], "character {character} differs with {how:?}");
    }
}

fn one_thread() -> CrowdOptions {
    CrowdOptions::default().threads(1)
}

#[test]
fn every_back_end_gives_the_same_bits() {
    for name in Backend::NAMES.iter().filter(|name| Backend::from_name(name).is_none()) {
        eprintln!("skipped: this processor has no {name}");
    }
    assert!(Backend::available().any(|backend| backend.lanes() == 16));
    for_cases(48, 4, |case| {
        let (scene, characters) = (Scene::new(case), Vec::from_iter(0..1 + case.seed as usize % 37));
        let expected = play(&scene, one_thread(), &characters, 3);
        for backend in Backend::available().skip(1) {
            assert_same(&play(&scene, one_thread().backend(backend), &characters, 3), &expected, backend);
        }
    });
}

#[test]
fn each_control_gives_the_same_bits_on_every_back_end_and_in_any_lane() {
    for kind in CONTROL_KINDS {
        for_cases(8, 8, |case| {
            let Some(scene) = Scene::of_control(case, kind) else { return };
            let expected = play(&scene, one_thread(), &Vec::from_iter(0..19), 2);
            for backend in Backend::available() {
                let found = play(&scene, one_thread().backend(backend), &Dice::new(case.seed).shuffled(19), 2);
                assert_same(&found, &expected, (kind, backend));
            }
        });
    }
}

#[test]
fn order_and_neighbours_change_no_bit() {
    for_cases(32, 5, |case| {
        let scene = Scene::new(case);
        let expected = play(&scene, one_thread(), &Vec::from_iter(0..35), 3);
        let shuffled = Dice::new(case.seed).shuffled(35);
        for characters in [&shuffled[..], &shuffled[3..20], &shuffled[..1]] {
            assert_same(&play(&scene, one_thread(), characters, 3), &expected, characters);
        }
    });
}

#[cfg(feature = "rayon")]
#[test]
fn the_number_of_threads_changes_no_bit() {
    // Enough for seven parts of 128.
    let characters = Vec::from_iter(0..907);
    for_cases(6, 6, |case| {
        let scene = Scene::new(Case { joints: case.joints.min(12), ..case });
        let expected = play(&scene, one_thread(), &characters, 2);
        for threads in [2, 7] {
            assert_same(&play(&scene, CrowdOptions::default().threads(threads), &characters, 2), &expected, threads);
        }
    });
}

#[test]
fn a_long_run_of_a_large_crowd_has_the_same_bits_however_it_is_run() {
    let has_much = |scene: &Scene| {
        let (listing, nodes) = (scene.graph.disassemble(), scene.graph.nodes().count());
        nodes < 9 && ["blend_1d", "additive", "two_bone_ik"].iter().all(|part| listing.contains(part))
    };
    let scene =
        (0..).map(|seed| Scene::new(Case { seed, joints: 5, scaling: Scaling::Negative })).find(has_much).unwrap();
    let (forward, backward) = (Vec::from_iter(0..1003), Vec::from_iter((0..1003).rev()));
    let expected = play(&scene, one_thread(), &forward, 600);
    let threads = if cfg!(feature = "rayon") { 8 } else { 1 };
    for backend in Backend::available() {
        let options = CrowdOptions::default().threads(threads).backend(backend);
        assert_same(&play(&scene, options, &backward, 600), &expected, backend);
    }
}
