//! What holds for any graph under any timeline.

use crate::common::Actor;
use crate::random_graph::{CLIPS, DEPTH, GAUGES, RandomGraph, SHORTEST_FADE, Style};
use std::collections::HashMap;
use throng::{Backend, Crowd, CrowdOptions, EventKind, Output};

const GRAPHS: u64 = 200;
const FRAMES: usize = 120;

/// The weight of each clip and of the rest pose, as the pose shows them.
fn gauges(actor: &Actor) -> Vec<f32> {
    (0..=CLIPS.len()).map(|gauge| actor.local(GAUGES + gauge).translation[1]).collect()
}

/// Plays random graphs. `check` sees each after every advance, with what it has kept for that graph.
fn play_all<T: Default>(style: Style, check: impl Fn(&mut Actor, &RandomGraph, f32, &mut T) -> Result<(), String>) {
    for seed in 0..GRAPHS {
        let graph = RandomGraph::new(seed, style);
        let (mut actor, mut kept) = (Actor::of(&graph.compile()), T::default());
        for (index, frame) in graph.timeline(seed, FRAMES).iter().enumerate() {
            frame.give(&mut actor.crowd, actor.id);
            if let Err(fault) = check(actor.step(frame.dt), &graph, frame.dt, &mut kept) {
                panic!("seed {seed}, frame {index}: {fault}\n{frame:?}\n{}", graph.text);
            }
        }
    }
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

#[test]
fn every_pose_is_finite_and_its_weights_sum_to_one() {
    play_all(Style::Wild, |actor, graph, _, (): &mut ()| {
        let matrices: &[f32] = bytemuck::cast_slice(actor.crowd.model(actor.id).unwrap());
        require(matrices.iter().all(|x| x.is_finite()), || format!("{matrices:?}"))?;
        // Inertialization treats each gauge apart, so it need not keep their sum.
        let weights = gauges(actor);
        let sums = (weights.iter().sum::<f32>() - 1.0).abs() < 1e-4 && weights.iter().all(|&weight| weight > -1e-4);
        require(sums || graph.text.contains("inertial"), || format!("{weights:?}"))
    });
}

#[test]
fn no_interruption_makes_a_weight_jump() {
    play_all(Style::Smooth, |actor, _, dt, before: &mut Vec<f32>| {
        // A weight is a product of one fade's weight for each level, so their slopes add at most.
        let (now, allowed) = (gauges(actor), DEPTH as f32 * dt / SHORTEST_FADE + 1e-4);
        let before = std::mem::replace(before, now.clone());
        let is_smooth = now.iter().zip(&before).all(|(now, before)| (now - before).abs() <= allowed);
        require(is_smooth, || format!("{before:?} became {now:?}"))
    });
}

#[test]
fn events_are_in_order_within_their_advance() {
    play_all(Style::Wild, |actor, _, dt, (): &mut ()| {
        let times: Vec<f32> = actor.crowd.events().iter().map(|event| event.time()).collect();
        require(times.is_sorted() && times.iter().all(|time| (0.0..=dt).contains(time)), || format!("{times:?}"))
    });
}

#[test]
fn a_machine_tells_of_leaving_each_state_before_it_tells_of_the_next() {
    play_all(Style::Wild, |actor, _, _, (current, has_lost_some): &mut (HashMap<_, _>, bool)| {
        *has_lost_some |= actor.crowd.events().iter().any(|event| event.kind() == EventKind::Overflow);
        for event in actor.crowd.events() {
            let is_in_turn = match event.kind() {
                EventKind::Entered => current.insert(event.node(), event.name()).is_none(),
                EventKind::Exited => current.remove(&event.node()) == Some(event.name()),
                _ => true,
            };
            require(is_in_turn || *has_lost_some, || format!("{event:?} among {:?}", actor.events()))?;
        }
        Ok(())
    });
}

#[test]
fn every_back_end_gives_the_same_bits_whoever_is_in_the_next_lane() {
    for seed in 0..GRAPHS / 5 {
        let random = RandomGraph::new(seed, Style::Wild).remembering();
        let (graph, timelines) = (random.compile(), [0, 1, 2].map(|own| random.timeline(3 * seed + own, FRAMES / 2)));
        let run = |backend, characters: usize| {
            let options = CrowdOptions::default().backend(backend).threads(1).outputs([Output::Model]);
            let mut crowd = Crowd::with_options(&graph, options).unwrap();
            crowd.set_ground(std::sync::Arc::new(throng::GroundPlane::level(0.1)));
            let ids: Vec<_> = (0..characters).map(|_| crowd.spawn()).collect();
            let mut bits = Vec::<u32>::new();
            for (index, frame) in timelines[0].iter().enumerate() {
                ids.iter().zip(&timelines).for_each(|(&id, own)| drop(own[index].give(&mut crowd, id)));
                crowd.update(frame.dt).unwrap();
                bits.extend(bytemuck::cast_slice(crowd.model(ids[0]).unwrap()));
            }
            bits
        };
        let alone = run(Backend::default(), 1);
        for backend in Backend::available() {
            assert!(run(backend, 3) == alone, "seed {seed} on {}\n{}", backend.name(), random.text);
        }
    }
}

#[test]
fn asking_what_nodes_do_changes_nothing() {
    for seed in 0..GRAPHS / 5 {
        let random = RandomGraph::new(seed, Style::Wild);
        let graph = random.compile();
        let (mut asked, mut left_alone) = (Actor::of(&graph), Actor::of(&graph));
        for frame in random.timeline(seed, FRAMES) {
            frame.give(&mut asked.crowd, asked.id);
            frame.give(&mut left_alone.crowd, left_alone.id);
            for throng::ActiveNode { node, status, .. } in asked.crowd.inspect(asked.id).unwrap() {
                assert!(
                    [status.weight, status.time, status.time_left].iter().all(|&x| x >= 0.0),
                    "seed {seed}: {node:?} has {status:?}"
                );
            }
            assert_eq!(asked.step(frame.dt).events(), left_alone.step(frame.dt).events(), "seed {seed}");
            assert_eq!(asked.crowd.local(asked.id).unwrap(), left_alone.crowd.local(left_alone.id).unwrap());
        }
    }
}
