//! One clip over time.

use crate::common::*;
use glam::Quat;
use throng::asset::{Clip, Interpolation, Track};

#[test]
fn a_looping_clip_of_no_length_holds_its_key() {
    let mut still = held("still", 3.0);
    still.duration = 0.0;
    let mut actor = Actor::new(&point([still]), "output = 'play'\nnodes.play = { clip = 'still' }");
    for _ in 0..10 {
        assert_eq!(actor.step(0.1).position(0).to_array(), [3.0, 0.0, 0.0]);
        let status = actor.status("play");
        assert_eq!(status.time, 0.0);
        assert!([status.phase, status.rate, status.duration, status.time_left].iter().all(|x| x.is_finite()));
    }
}

#[test]
fn a_track_holds_its_end_keys_for_the_rest_of_the_clip() {
    let mut clip = Clip::new("short", 2.0);
    clip.joint_mut(0).translation = Some(Track::linear([(0.5, [1.0, 0.0, 0.0]), (1.5, [3.0, 0.0, 0.0])]).unwrap());
    clip.joint_mut(1).translation = Some(Track::linear([(0.0, [0.0; 3]), (2.0, [0.0, 1.0, 0.0])]).unwrap());
    let asset = rig(&[("root", None, [0.0; 3]), ("other", None, [0.0; 3])], [clip]);
    let mut actor = Actor::new(&asset, "output = 'play'\nnodes.play = { clip = 'short', loop = false }");
    assert_near(actor.step(0.0).status("play").duration, 2.0);
    for (dt, x) in [(0.0, 1.0), (1.0, 2.0), (0.5, 3.0), (0.5, 3.0), (7.0, 3.0)] {
        assert_near(actor.step(dt).x(), x);
    }
}

#[test]
#[cfg(feature = "import")]
fn an_imported_clip_lasts_until_the_last_key_of_any_track() {
    use serde_json::json;
    // The first track's times and places, and then the second's.
    let floats = [[0.5, 1.5, 1.0, 0.0, 0.0, 3.0, 0.0, 0.0], [0.0, 2.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0_f32]];
    let accessors = [(0, "SCALAR"), (8, "VEC3"), (32, "SCALAR"), (40, "VEC3")].map(
        |(offset, shape)| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 2, "type": shape}),
    );
    let channels = [0, 1].map(|index| json!({"sampler": index, "target": {"node": index, "path": "translation"}}));
    let document = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"name": "root"}, {"name": "other"}],
        "buffers": [{"uri": "short.bin", "byteLength": 64}],
        "bufferViews": [{"buffer": 0, "byteLength": 64}],
        "accessors": accessors,
        "animations": [{"name": "short", "samplers": [{"input": 0, "output": 1}, {"input": 2, "output": 3}], "channels": channels}],
    });
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("short.gltf");
    std::fs::write(&path, document.to_string()).unwrap();
    let bytes = floats.as_flattened().iter().flat_map(|float| float.to_le_bytes());
    std::fs::write(path.with_extension("bin"), Vec::from_iter(bytes)).unwrap();
    let asset = throng::import::load(path, &Default::default()).unwrap().asset;
    assert_eq!(asset.clips()[0].duration, 2.0);
    let mut actor = Actor::new(&asset, "output = { clip = 'short', loop = false }");
    for (dt, x) in [(0.0, 1.0), (1.0, 2.0), (0.5, 3.0), (7.5, 3.0)] {
        assert_near(actor.step(dt).x(), x);
    }
}

#[test]
fn a_clock_keeps_its_precision_after_three_days() {
    let mut actor = Actor::new(&point([ramp("ramp", 1.0)]), "output = 'ramp'");
    actor.step(262_144.0).steps(10, 0.016);
    assert_near(actor.x(), 0.16);
}

#[test]
fn a_splines_tangents_are_scaled_by_the_gap_and_its_rotations_are_unit() {
    let (mut clip, zero, x) = (Clip::new("spline", 2.0), [0.0; 3], [1.0, 0.0, 0.0]);
    let turns = [[0.0; 4], Quat::IDENTITY.into(), [0.0; 4], [0.0; 4], y_turn(90.0).into(), [0.0; 4]];
    let tracks = clip.joint_mut(0);
    tracks.translation = Track::new(Interpolation::Cubic, vec![0.0, 2.0], vec![zero, zero, x, zero, x, zero]).ok();
    tracks.rotation = Track::new(Interpolation::Cubic, vec![0.0, 2.0], turns.into()).ok();
    let mut actor = Actor::new(&point([clip]), "output = 'spline'");
    assert_near(actor.step(1.0).x(), 0.75);
    assert_turned(actor.rotation(0), y_turn(45.0));
    assert!((actor.rotation(0).length() - 1.0).abs() < 1e-6);
}

#[test]
fn a_step_happens_at_its_key_and_not_before() {
    let mut clip = Clip::new("steps", 0.9);
    let values = [1.0, 2.0, 3.0, 4.0].map(|x| [x, 0.0, 0.0]);
    clip.joint_mut(0).translation = Track::new(Interpolation::Step, vec![0.0, 0.1, 0.7, 0.9], values.into()).ok();
    let mut actor = Actor::new(&point([clip]), "output = { clip = 'steps', time = 't' }\nparameters.t = 0.0");
    for (time, x) in [(0.0, 1.0), (0.09999, 1.0), (0.1, 2.0), (0.69999, 2.0), (0.7, 3.0), (0.89999, 3.0), (0.9, 4.0)] {
        assert_eq!(actor.set("t", time).step(0.0).x(), x, "at {time} s");
    }
}
