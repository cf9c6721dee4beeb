//! The host's job system, and several crowds in one hand-off.

use crate::assert_refused;
use crate::common::*;
use crate::counting::allocations_so_far;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use throng::ErrorKind::Argument;
use throng::asset::ClipEvent;
use throng::{Crowd, CrowdOptions, EventKind, Format, Ground, Hit, Layout, Output, Ray, Scheduler, Target, Work};

type Task<'a> = &'a (dyn Fn(usize) + Sync);

struct Host {
    threads: usize,
    calls: AtomicUsize,
    run: fn(usize, Task),
}

impl Scheduler for Host {
    fn threads(&self) -> usize {
        self.threads
    }

    fn run(&self, count: usize, task: Task) {
        assert!((2..=self.threads).contains(&count));
        self.calls.fetch_add(1, Relaxed);
        (self.run)(count, task);
    }
}

fn host(threads: usize, run: fn(usize, Task)) -> Arc<Host> {
    Arc::new(Host { threads, calls: AtomicUsize::new(0), run })
}

fn at_once(count: usize, task: Task) {
    std::thread::scope(|scope| (0..count).for_each(|index| _ = scope.spawn(move || task(index))));
}

fn backward(count: usize, task: Task) {
    (0..count).rev().for_each(task);
}

/// Character `i` plays a ramp of `seconds` at a rate of `i / 1024`, within a range and with a `step` at 0.25 s.
fn crowd(seconds: f32, characters: usize, options: CrowdOptions, more: &str) -> Crowd {
    let mut clip = ramp("ramp", seconds);
    clip.events = vec![ClipEvent::new("step", 0.25, None), ClipEvent::new("range", 0.0, Some(seconds - 0.125))];
    let text = format!("parameters.rate = 0.0\noutput = {{ clip = 'ramp', rate = 'rate' }}\n{more}");
    let graph = compile(&point([clip]), &text);
    let mut crowd = Crowd::with_options(&graph, options).unwrap();
    (0..characters).for_each(|_| _ = crowd.spawn());
    crowd.set_column_from(graph.parameter("rate").unwrap(), (0..characters).map(|i| i as f32 / 1024.0)).unwrap();
    crowd
}

/// Checks a crowd's poses and steps after an update that took it from 0 to half a second.
#[track_caller]
fn assert_updated(crowd: &Crowd) {
    for id in crowd.characters() {
        assert_eq!(crowd.skinning(id, 0).unwrap()[0].translation()[0], id.index() as f32 / 2048.0);
    }
    let steps = crowd.events().iter().filter(|event| event.kind() == EventKind::Point);
    let expected = crowd.characters().filter(|id| id.index() >= 512);
    assert_eq!(Vec::from_iter(steps.map(|event| event.character())), Vec::from_iter(expected));
}

#[test]
fn poses_and_events_are_the_same_whatever_the_scheduler_does() {
    let story = |options: CrowdOptions| {
        let mut crowd = crowd(1.0, 1003, options, "");
        crowd.update(0.5).unwrap();
        assert_updated(&crowd);
        let frame = |frame: usize| {
            crowd.despawn(Vec::from_iter(crowd.characters())[900 - frame]).unwrap();
            if frame.is_multiple_of(2) { crowd.update(0.3) } else { crowd.advance(0.3) }.unwrap();
            crowd.evaluate_all();
            let events = crowd.events().iter().map(|event| (event.character(), event.kind(), event.time()));
            (Vec::from_iter(events), crowd.buffer(Output::Skinning(0)).unwrap().0.to_vec())
        };
        Vec::from_iter((0..6).map(frame))
    };
    let alone = story(CrowdOptions::default().threads(1));
    let twice = |count, task: Task| (0..2).for_each(|_| at_once(count, task));
    for (index, host) in [host(5, at_once), host(3, backward), host(4, twice), host(2, |_, _| ())].iter().enumerate() {
        assert!(story(CrowdOptions::default().scheduler(host.clone())) == alone, "scheduler {index}");
        assert_eq!(host.calls.load(Relaxed), 13, "each call is one hand-off");
    }
    #[cfg(feature = "rayon")]
    assert!(story(CrowdOptions::default().scheduler(Arc::new(throng::ThreadPool::new(3).unwrap()))) == alone);
}

/// Has threads take turns, whatever the machine does: none casts a ray until another has begun a later block.
struct Turnstile(AtomicUsize);

impl Ground for Turnstile {
    fn cast(&self, rays: &[Ray], _: &mut [Option<Hit>]) {
        let (own, start) = (rays[0].character.unwrap(), std::time::Instant::now());
        self.0.fetch_max(own, Relaxed);
        while own < 800 && self.0.load(Relaxed) <= own {
            assert!(start.elapsed().as_secs() < 60, "no other thread is at work");
            std::thread::yield_now();
        }
    }
}

#[test]
fn events_that_threads_collect_in_turn_come_in_the_order_of_the_characters() {
    let options = CrowdOptions::default().scheduler(host(3, at_once));
    let mut crowd = crowd(1.0, 1500, options, "controls = [{ type = 'hug_ground', joint = 'root' }]");
    let ground = Arc::new(Turnstile(AtomicUsize::new(0)));
    crowd.set_ground(ground.clone());
    crowd.update(0.5).unwrap();
    assert_updated(&crowd);
    assert!(ground.0.load(Relaxed) > 1400);
}

#[test]
fn small_crowds_of_different_graphs_share_a_hand_off() {
    let host = host(3, at_once);
    let options = |index| {
        if index == 3 { CrowdOptions::default().threads(1) } else { CrowdOptions::default().scheduler(host.clone()) }
    };
    let sizes = [100, 0, 700, 600, 1, 33];
    let mut crowds =
        Vec::from_iter((0..6).map(|index| crowd([1.0, 2.0, 4.0][index % 3], sizes[index], options(index), "")));
    crowds[0].update(0.0).unwrap();
    assert_eq!(host.calls.load(Relaxed), 0, "so few are not worth a hand-off");
    Crowd::update_together(&mut crowds, 0.5).unwrap();
    crowds.iter().for_each(assert_updated);
    assert_eq!(host.calls.load(Relaxed), 1);

    let mut many = Vec::from_iter((0..70).map(|index| crowd(1.0, 20, options(index), "")));
    Crowd::update_together(&mut Vec::from_iter(&mut many), 0.5).unwrap();
    many.iter().for_each(assert_updated);
    Crowd::update_together(&mut [] as &mut [Crowd], 0.5).unwrap();
}

#[test]
fn crowds_that_run_together_each_do_their_own_work_or_none_does() {
    let options = CrowdOptions::default().scheduler(host(2, backward));
    let [mut first, mut second] = [1.0, 2.0].map(|seconds| crowd(seconds, 600, options.clone(), ""));
    let last = second.characters().last().unwrap();
    let twice = [last; 2];
    let refused = Crowd::run_together(&mut [(&mut first, Work::update(0.5)), (&mut second, Work::evaluate(&twice))]);
    assert_refused(refused, Argument, "crowd 1: character 599 is listed twice");

    let (mut matrices, format) = (vec![[0.0_f32; 16]; 600], Format::default().layout(Layout::Columns4x4));
    let before = allocations_so_far();
    let targets = &mut [Target::new(Output::Model, &mut matrices, 64).format(format)];
    Crowd::run_together(&mut [(&mut first, Work::update(0.5)), (&mut second, Work::update(1.0).to(targets))]).unwrap();
    assert_eq!(allocations_so_far(), before);
    assert_updated(&first);
    assert!(matrices.iter().enumerate().all(|(index, matrix)| matrix[12] == index as f32 / 1024.0));
}

#[test]
fn a_scheduler_without_threads_is_refused() {
    let options = CrowdOptions::default().scheduler(host(0, backward));
    let refused = Crowd::with_options(&compile(&point([ramp("ramp", 1.0)]), "output = 'ramp'"), options);
    assert_refused(refused, Argument, "the number of threads must be from 1 to 1024");
}
