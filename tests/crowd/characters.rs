//! Spawning, despawning and time.

use crate::assert_refused;
use crate::common::*;
use throng::ErrorKind::{Argument, Limit, StaleCharacter};
use throng::{CharacterId, Crowd, CrowdOptions, Graph, Output, Target, Work};

fn graph() -> Graph {
    compile(
        &point([ramp("ramp", 1.0)]),
        "output = 'play'\nparameters.rate = 1.0\nnodes.play = { clip = 'ramp', rate = 'rate' }",
    )
}

fn x(crowd: &Crowd, id: CharacterId) -> f32 {
    crowd.skinning(id, 0).unwrap()[0].translation()[0]
}

#[test]
fn each_character_has_its_own_time_and_parameters() {
    let graph = graph();
    let mut crowd = Crowd::new(&graph);
    let first = crowd.spawn();
    crowd.update(0.25).unwrap();
    let second = crowd.spawn();
    crowd.update(0.25).unwrap();
    assert_eq!([x(&crowd, first), x(&crowd, second)], [0.5, 0.25]);
    crowd.set(first, graph.parameter("rate").unwrap(), -1.0).unwrap();
    crowd.update(0.125).unwrap();
    assert_eq!([x(&crowd, first), x(&crowd, second)], [0.375, 0.375]);
}

#[test]
fn a_stale_id_is_refused_even_once_its_place_is_taken() {
    let graph = graph();
    let (mut crowd, rate, node) = (Crowd::new(&graph), graph.parameter("rate").unwrap(), graph.node("play").unwrap());
    let [_, gone] = [crowd.spawn(), crowd.spawn()];
    crowd.despawn(gone).unwrap();
    for _ in 0..2 {
        assert!(!crowd.contains(gone));
        for result in [
            crowd.despawn(gone),
            crowd.set(gone, rate, 2.0),
            crowd.get(gone, rate).map(drop),
            crowd.evaluate(&[gone]),
            crowd.run(Work::evaluate(&[gone]).to(&mut [Target::new(Output::Model, &mut [0_u8; 48], 48)])),
            crowd.skinning(gone, 0).map(drop),
            crowd.root_motion(gone).map(drop),
            crowd.status(gone, node).map(drop),
            crowd.inspect(gone).map(drop),
            crowd.seek(gone, node, 0.5),
            crowd.use_sets(gone, &[], 0.0),
        ] {
            assert_refused(result, StaleCharacter, "character 1 has been despawned");
        }
        crowd.spawn();
    }
}

#[test]
fn a_reused_place_keeps_nothing_of_its_last_character() {
    let graph = graph();
    let (mut crowd, rate) = (Crowd::new(&graph), graph.parameter("rate").unwrap());
    let [first, gone, last] = [(); 3].map(|()| crowd.spawn());
    crowd.set(gone, rate, 2.0).unwrap();
    crowd.update(0.25).unwrap();
    crowd.despawn(gone).unwrap();
    crowd.update(0.25).unwrap();
    assert_eq!((crowd.len(), Vec::from_iter(crowd.characters())), (2, vec![first, last]));
    let (bytes, stride) = crowd.buffer(Output::Skinning(0)).unwrap();
    assert_eq!(bytes[stride..2 * stride], [0; 64]);

    let new = crowd.spawn();
    assert!(new != gone && new.index() == gone.index());
    crowd.update(0.25).unwrap();
    assert_eq!([first, new, last].map(|id| x(&crowd, id)), [0.75, 0.25, 0.75]);
}

#[test]
fn gaps_in_a_crowd_that_is_split_between_threads_disturb_no_one() {
    let (graph, threads) = (graph(), if cfg!(feature = "rayon") { 3 } else { 1 });
    let mut crowd = Crowd::with_options(&graph, CrowdOptions::default().threads(threads)).unwrap();
    let rate_of = |id: CharacterId| id.index() as f32 / 1024.0;
    for id in [(); 1000].map(|()| crowd.spawn()) {
        crowd.set(id, graph.parameter("rate").unwrap(), rate_of(id)).unwrap();
        if id.index() % 7 == 0 || (300..500).contains(&id.index()) {
            crowd.despawn(id).unwrap();
        }
    }
    crowd.update(0.5).unwrap();
    assert!(crowd.characters().all(|id| x(&crowd, id) == rate_of(id) / 2.0));

    let some: Vec<_> = Vec::from_iter(crowd.characters()).into_iter().rev().filter(|id| id.index() % 5 != 0).collect();
    crowd.advance(0.5).and_then(|()| crowd.evaluate(&some)).unwrap();
    assert!(crowd.characters().all(|id| x(&crowd, id) == rate_of(id) / if id.index() % 5 == 0 { 2.0 } else { 1.0 }));
    let mut matrices = vec![throng::Matrix3x4::IDENTITY; some.len()];
    crowd.run(Work::evaluate(&some).to(&mut [Target::new(Output::Model, &mut matrices, 48)])).unwrap();
    assert!(some.iter().zip(&matrices).all(|(&id, matrix)| matrix.translation()[0] == rate_of(id)));
}

#[test]
fn an_empty_crowd_runs() {
    let graph = graph();
    let mut crowd = Crowd::new(&graph);
    for places in 0..2 {
        crowd.set_column::<f32>(graph.parameter("rate").unwrap(), &[]).unwrap();
        crowd.update(0.1).and_then(|()| crowd.evaluate(&[])).unwrap();
        crowd.run(Work::evaluate(&[]).to(&mut [Target::new::<u8>(Output::Model, &mut [], 48)])).unwrap();
        assert!(crowd.is_empty() && crowd.events().is_empty());
        assert_eq!(crowd.buffer(Output::Skinning(0)).unwrap().0.len(), 64 * places);
        let id = crowd.spawn();
        crowd.despawn(id).unwrap();
    }
}

#[test]
fn a_character_has_its_first_pose_before_any_advance() {
    let mut actor = Actor::new(&point([ramp("ramp", 1.0)]), "output = { clip = 'ramp', start_phase = 0.25 }");
    actor.crowd.evaluate_all();
    assert_eq!(actor.x(), 0.25);
    assert_eq!(actor.step(0.25).x(), 0.5);
}

#[test]
fn a_bad_dt_is_refused_and_changes_nothing() {
    let mut actor = Actor::of(&graph());
    for dt in [-0.5, f32::NAN, f32::INFINITY, 1e9] {
        assert_refused(actor.crowd.update(dt), Argument, &format!("dt must be from 0 to 40000000 seconds, not {dt}"));
    }
    assert_eq!(actor.step(0.25).x(), 0.25);
}

#[test]
fn bad_options_are_refused() {
    let (crowd, options) = (|options| Crowd::with_options(&graph(), options), CrowdOptions::default);
    let most = if cfg!(feature = "rayon") { 1024 } else { 1 };
    assert_refused(crowd(options().threads(0)), Argument, &format!("the number of threads must be from 1 to {most}"));
    assert_refused(crowd(options().outputs([Output::Model; 9])), Limit, "a crowd keeps 8 outputs at most, not 9");
    let second_skin = options().outputs([Output::Skinning(1)]);
    assert_refused(crowd(second_skin), Argument, "there is no skin 1; the asset has 1");
}
