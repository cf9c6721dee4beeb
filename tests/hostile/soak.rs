//! A week of play, and a million lives.

use crate::common::{Actor, compile, point, ramp, y_turn};
use crate::counting::allocations_so_far;
use crate::random_graph::{self, RandomGraph, Style};
use crate::support::is_unit;
use throng::asset::{Clip, ClipEvent, Track};
use throng::{Crowd, CrowdOptions};

const HOURS: usize = 7 * 24;

/// The steps of an hour: so many uneven frames, and then the rest at once.
fn hour(frames: usize) -> impl Iterator<Item = f32> {
    let frames = (0..frames).map(|frame| 1.0 / (57 + frame % 7) as f32);
    frames.clone().chain([3600.0 - frames.sum::<f32>()])
}

/// Plays a week, and after every hour calls `check` with the seconds so far and the metres travelled along X.
fn week(actor: &mut Actor, mut check: impl FnMut(&mut Actor, f64, f64)) {
    let (mut seconds, mut metres) = (0.0, 0.0);
    for _ in 0..HOURS {
        for dt in hour(100) {
            actor.crowd.advance(dt).unwrap();
            seconds += f64::from(dt);
            metres += f64::from(actor.crowd.root_motion(actor.id).unwrap().translation[0]);
        }
        let behind = if actor.graph.level_count() > 1 { actor.crowd.detail(actor.id).unwrap().behind } else { 0.0 };
        if behind > 0.0 {
            actor.crowd.wake(actor.id).unwrap();
        }
        check(actor, seconds - f64::from(behind.min(0.0)), metres);
    }
}

#[track_caller]
fn assert_phase(found: f32, laps: f64, tolerance: f64) {
    let off = f64::from(found) - laps;
    assert!((off - off.round()).abs() <= tolerance, "{found} is not the phase of {laps} laps");
}

#[test]
fn clips_keep_their_phase_at_every_level() {
    let levels = "levels = [{}, { every = 7 }, { every = 4, smooth_motion = true }]";
    let graph = compile(
        &point([ramp("walk", 1.3)]),
        &format!("{levels}\noutput = 'it'\nnodes.it = {{ clip = 'walk', rate = -0.7 }}"),
    );
    for level in 0..3 {
        let mut actor = Actor::of(&graph);
        actor.crowd.set_lod(actor.id, level).unwrap();
        // A long step is rounded to an `f32`, and what that leaves over stays owed until the next.
        let tolerance = if level == 0 { 1e-6 } else { 2e-4 };
        week(&mut actor, |actor, seconds, _| {
            assert_phase(actor.status("it").phase, seconds * f64::from(-0.7_f32) / f64::from(1.3_f32), tolerance);
        });
    }
}

#[test]
fn a_blend_keeps_its_pace_and_its_clips_stay_in_step() {
    let text =
        "output = { type = 'blend_1d', x = 0.25, points = [{ at = 0, pose = 'slow' }, { at = 1, pose = 'fast' }] }
        nodes = { slow = { clip = 'walk' }, fast = { clip = 'run', sync_offset = 0.5 } }";
    let cycle = 0.75 * f64::from(1.3_f32) + 0.25 * f64::from(0.7_f32);
    week(&mut Actor::new(&point([ramp("walk", 1.3), ramp("run", 0.7)]), text), |actor, seconds, _| {
        assert_phase(actor.status("slow").phase, seconds / cycle, 1e-6);
        assert_phase(actor.status("fast").phase, seconds / cycle + 0.5, 1e-6);
    });
}

#[test]
fn a_group_keeps_its_markers_together() {
    let marked = |name, seconds, right| {
        let mut clip = ramp(name, seconds);
        clip.events.extend([ClipEvent::new("left", 0.0, None), ClipEvent::new("right", right, None)]);
        clip
    };
    let text = "output = { type = 'blend', inputs = [{ pose = 'slow' }, { pose = 'fast' }], sync = 'feet' }
        groups.feet.markers = ['left', 'right']
        nodes = { slow = { clip = 'walk' }, fast = { clip = 'run' } }";
    // The two strides last the means of 0.5 and 0.25 s, and of 1.5 and 0.25 s.
    let ([first, second], asset) = ([0.375, 0.875], point([marked("walk", 2.0, 0.5), marked("run", 0.5, 0.25)]));
    week(&mut Actor::new(&asset, text), |actor, seconds, _| {
        let at = seconds % (first + second);
        let (early, late) = ((at / first).min(1.0), ((at - first) / second).max(0.0));
        assert_phase(actor.status("slow").phase, 0.25 * early + 0.75 * late, 1e-6);
        assert_phase(actor.status("fast").phase, 0.5 * early + 0.5 * late, 1e-6);
    });
}

#[test]
fn states_that_hand_over_and_root_motion_keep_time_to_a_millionth() {
    let text = "output = 'machine'
        root_motion = { translation = 'extract' }
        [nodes.machine]
        type = 'state_machine'
        states = { p = { clip = 'short', loop = false }, q = 'long' }
        blend = 0
        transitions = [{ from = 'p', to = 'q', exit = 1 }, { from = 'q', to = 'p', exit = 1 }]";
    week(&mut Actor::new(&point([ramp("short", 100.0), ramp("long", 130.0)]), text), |actor, seconds, metres| {
        let start = if actor.state("machine") == "p" { 0.0 } else { 100.0 };
        assert_phase((start + actor.status("machine").time) / 230.0, seconds / 230.0, 1e-6 * seconds / 230.0);
        assert!((metres - seconds).abs() <= 1e-6 * seconds, "{metres} m in {seconds} s");
    });
}

#[test]
fn rotations_keep_their_length() {
    let mut asset = random_graph::asset();
    let mut circle = Clip::new("circle", 0.9);
    circle.joint_mut(0).rotation =
        Some(Track::linear([(0.0, y_turn(0.0).into()), (0.9, y_turn(70.0).into())]).unwrap());
    asset.add_clip(circle).unwrap();
    let text = "output = { type = 'select', index = 'on', poses = ['circle', 'b'], inertial = true, blend = 1 }
        root_motion = { rotation = 'extract' }
        parameters.on = false
        expressions.turn = 'smooth(euler(77 * time, 131 * time, 0), 5000)'
        controls = [
            { type = 'joint', joint = 'hip', add_rotation = 'turn' },
            { type = 'aim', joint = 'foot', target = [1, 1, 1], smooth = 0.1, spring = {} },
            { type = 'trail', start = 'hip', end = 'foot', stiffness = 80 },
        ]";
    let mut actor = Actor::new(&asset, text);
    let turn = actor.graph.parameter::<[f32; 4]>("turn").unwrap();
    for (step, dt) in (0..HOURS).flat_map(|_| hour(20)).enumerate() {
        let Actor { crowd, id, .. } = actor.set("on", step % 8 < 3).step(dt);
        let others = [crowd.root_motion(*id).unwrap().rotation, crowd.get(*id, turn).unwrap()];
        assert!(crowd.local(*id).unwrap().iter().map(|local| local.rotation).chain(others).all(is_unit), "step {step}");
    }
}

#[test]
fn a_million_lives_allocate_nothing() {
    let graph = RandomGraph::new(1, Style::Smooth).remembering().compile();
    let mut crowd = Crowd::with_options(&graph, CrowdOptions::default().threads(1)).unwrap();
    let mut ids = [(); 8].map(|()| crowd.spawn());
    crowd.update(0.3).unwrap();
    let before = allocations_so_far();
    for life in 0..1_000_000 {
        let id = &mut ids[life % 8];
        crowd.despawn(*id).unwrap();
        *id = crowd.spawn();
        if life % 10_000 == 0 {
            crowd.update(0.3).unwrap();
        }
    }
    assert_eq!(allocations_so_far(), before);
    assert!(ids.iter().all(|id| id.index() < 8));
}
