//! Compressed clips play within the error that was asked for.

use crate::common::{Actor, assert_at, assert_near, point, ramp, rig, x_turn, y_turn, z_turn};
use crate::support::{pack, scrubber, worst_error};
use glam::{Quat, Vec3};
use throng::asset::{Asset, Clip, ClipEvent, Curve, Interpolation, Joint, Skeleton, Track};
use throng::model::GraphDef;
use throng::{Backend, Crowd, CrowdOptions, Graph, Pack, PackOptions, Source, Transform};

#[track_caller]
fn assert_within(asset: &Asset, error: f32) -> Pack {
    let pack = pack(asset, &scrubber(asset), error);
    let found = worst_error(asset, &Graph::from_pack(&pack.bytes).unwrap(), 97);
    assert!(
        found <= error.into() && pack.worst_error.as_ref().unwrap().distance <= error,
        "{found} m, {:?}",
        pack.worst_error
    );
    pack
}

/// A chain of bones that waves in `wave`, and of which every third joint moves and stretches in `few`.
fn tail(joints: usize, bone: f32) -> Asset {
    let joint = |index: usize| {
        Joint::new(format!("j{index}"), index.checked_sub(1), Transform::from_translation([0.0, bone, 0.0]))
    };
    let mut asset = Asset::new(Skeleton::new((0..joints).map(joint).collect()).unwrap());
    let (mut wave, mut few) = (Clip::new("wave", 1.0), Clip::new("few", 1.0));
    let times = || (0..=20).map(|frame| frame as f32 / 20.0);
    for joint in 0..joints {
        let swing = |time: f32| (6.0 * time + joint as f32).sin();
        let turn = |time| (time, (x_turn(25.0 * swing(time)) * z_turn(15.0 * swing(2.0 * time))).to_array());
        wave.joint_mut(joint).rotation = Some(Track::linear(times().map(turn)).unwrap());
        if joint % 3 == 2 {
            let tracks = few.joint_mut(joint);
            tracks.rotation = wave.joints[&joint].rotation.clone();
            tracks.translation = Some(Track::linear(times().map(|t| (t, [0.1 * bone * swing(t), bone, 0.0]))).unwrap());
            tracks.scale = Some(Track::linear(times().map(|t| (t, [1.0, 1.0 + 0.05 * swing(t), 1.0]))).unwrap());
        }
    }
    asset.add_clip(wave).unwrap();
    asset.add_clip(few).unwrap();
    asset
}

#[test]
fn a_long_chain_keeps_each_error_and_a_looser_one_is_smaller() {
    let asset = tail(37, 0.05);
    let sizes = [1e-2, 1e-3, 1e-4, 2e-5].map(|error| assert_within(&asset, error).bytes.len());
    assert!(sizes.is_sorted_by(|a, b| a < b), "{sizes:?}");
}

#[test]
fn a_giant_and_a_long_walk_get_more_than_sixteen_bits() {
    assert_within(&tail(5, 4.0), 1e-4);
    assert_within(&point([ramp("walk", 150.0)]), 1e-4);
}

#[test]
fn a_small_move_under_a_large_scale_is_kept() {
    let armature = Joint::new("armature", None, Transform { scale: [100.0; 3], ..Transform::IDENTITY });
    let mut asset =
        Asset::new(Skeleton::new(vec![armature, Joint::new("hips", Some(0), Transform::IDENTITY)]).unwrap());
    let mut clip = Clip::new("bob", 1.0);
    clip.joint_mut(1).translation = Some(Track::linear([(0.0, [0.0; 3]), (1.0, [0.0, 0.0005, 0.0])]).unwrap());
    asset.add_clip(clip).unwrap();
    let mut actor = Actor::of(&Graph::from_pack(&assert_within(&asset, 1e-3).bytes).unwrap());
    let (start, end) = (actor.step(0.0).position(1), actor.set("at", 1.0).step(0.0).position(1));
    assert!((end - start).distance(Vec3::Y * 0.05) <= 1e-3);
}

#[test]
fn steps_splines_wide_turns_and_stills_keep_the_error() {
    let keys = |interpolation, times: &[f32], turns: &[Quat]| {
        Some(Track::new(interpolation, times.into(), turns.iter().map(|turn| turn.to_array()).collect()).unwrap())
    };
    let (mut mixed, mut still, flat) = (Clip::new("mixed", 2.0), Clip::new("still", 0.0), Quat::IDENTITY * 0.0);
    mixed.joint_mut(0).rotation = keys(Interpolation::Linear, &[0.0, 2.0], &[z_turn(-80.0), -z_turn(90.0)]);
    mixed.joint_mut(1).rotation =
        keys(Interpolation::Step, &[0.3, 1.1, 2.0], &[x_turn(9.0), x_turn(170.0), y_turn(5.0)]);
    mixed.joint_mut(2).rotation =
        keys(Interpolation::Cubic, &[0.5, 1.5], &[flat, x_turn(0.0), flat, flat, x_turn(70.0), flat]);
    still.joint_mut(0).rotation = keys(Interpolation::Linear, &[0.0, 1.0], &[x_turn(30.0), x_turn(60.0)]);
    let up = [0.0, 0.4, 0.0];
    let joints = [("a", None, up), ("b", Some(0), up), ("c", Some(1), up), ("d", Some(2), up)];
    assert_within(&rig(&joints, [mixed, still, Clip::new("empty", 1.0)]), 1e-4);
}

#[test]
fn the_report_names_the_worst_clip_joint_and_time() {
    let mut clip = Clip::new("nudge", 1.0);
    // A move that is too small to keep: all of it is the error.
    clip.joint_mut(1).translation =
        Some(Track::linear([(0.0, [0.0; 3]), (0.25, [5e-5, 0.0, 0.0]), (1.0, [0.0; 3])]).unwrap());
    let asset = rig(&[("root", None, [0.0; 3]), ("tip", Some(0), [0.0; 3])], [Clip::new("rest", 1.0), clip]);
    let worst = pack(&asset, "output = 'nudge'", 1e-3).worst_error.unwrap();
    assert_eq!((&*worst.clip, &*worst.joint, worst.time), ("nudge", "tip", 0.25));
    assert!((worst.distance - 5e-5).abs() < 1e-9);
}

#[test]
fn an_error_that_cannot_be_met_or_is_no_distance_is_refused() {
    let source = Source::new(GraphDef::new("far"), point([ramp("far", 3000.0)])).unwrap();
    for error in [0.0, -1.0, f32::NAN] {
        let expected = format!("the error must be from 0.0000001 to 1000 metres, not {error}");
        assert_eq!(source.pack(&PackOptions::default().max_error(error)).unwrap_err().to_string(), expected);
    }
    let refusal = Source::new(GraphDef::new("wave"), tail(5, 400.0))
        .unwrap()
        .pack(&PackOptions::default().max_error(1e-6))
        .unwrap_err()
        .to_string();
    assert!(
        refusal.starts_with("clip `wave`: joint `j") && refusal.ends_with("however fine the steps; allow more error")
    );
}

#[test]
fn every_back_end_gives_the_same_bits() {
    let text = "output = { type = 'layers', base = 'mix', layers = [
        { pose = 'few', weight = 0.4, mask = 'j20' }, { pose = 'wave', weight = 0.5, mode = 'additive' }] }
        nodes.mix = { type = 'blend_1d', x = 0.3, points = [{ at = 0, pose = 'wave' }, { at = 1, pose = 'few' }] }";
    let graph = Graph::from_pack(&pack(&tail(37, 0.05), text, 1e-4).bytes).unwrap();
    let bits = |backend| {
        let mut crowd = Crowd::with_options(&graph, CrowdOptions::default().threads(1).backend(backend)).unwrap();
        let id = crowd.spawn();
        let frame =
            |_| crowd.update(0.13).map(|()| bytemuck::cast_slice::<_, u32>(crowd.skinning(id, 0).unwrap()).to_vec());
        (0..9).map(frame).collect::<Result<Vec<_>, _>>().unwrap()
    };
    let all: Vec<_> = Backend::available().map(bits).collect();
    assert!(all.len() > 1 && all.iter().all(|own| *own == all[0]) && all[0][0] != all[0][1]);
}

#[test]
fn root_motion_events_curves_and_frame_numbers_survive() {
    let mut asset = point([]);
    let blink = asset.add_curve(Curve::new("blink", 0.0)).unwrap();
    let mut walk = ramp("walk", 2.0);
    walk.events.push(ClipEvent::new("step", 0.25, None));
    walk.curves.insert(blink, Track::linear([(0.0, [0.0]), (2.0, [1.0])]).unwrap());
    // Keys that compression drops still set the frame rate, at 10 a second.
    walk.joint_mut(0).scale = Some(Track::linear((0..=20).map(|frame| (frame as f32 / 10.0, [1.0; 3]))).unwrap());
    asset.add_clip(walk).unwrap();

    let text =
        "output = 'walk'\nroot_motion.translation = 'extract'\nclips.walk.events = [{ name = 'noted', time = 0.4 }]";
    let mut actor = Actor::of(&Graph::from_pack(&pack(&asset, text, 1e-4).bytes).unwrap());
    assert_eq!(actor.steps(1, 0.5), ["step", "noted"]);
    assert_at(actor.position(0), Vec3::ZERO);
    assert_at(actor.crowd.root_motion(actor.id).unwrap().translation, Vec3::X * 0.5);
    assert_near(actor.crowd.curves(actor.id).unwrap()[0], 0.25);

    let fifth = pack(&asset, "output = { clip = 'walk', frame = 5 }", 1e-4);
    assert_near(Actor::of(&Graph::from_pack(&fifth.bytes).unwrap()).step(0.0).x(), 0.5);
}

#[test]
fn a_packs_asset_serves_other_graphs_but_a_graphs_own_has_no_keys() {
    let bytes = pack(&point([ramp("a", 1.0), ramp("b", 2.0)]), "output = 'a'", 1e-4).bytes;
    let source = Source::from_pack(&bytes).unwrap();
    assert_near(Actor::new(&source.asset, "output = 'b'").step(1.5).x(), 1.5);
    assert_eq!(
        Graph::compile(&GraphDef::new("b"), source.compile().unwrap().asset()).unwrap_err().to_string(),
        "clip `b`: a graph from a pack keeps no keys; take the asset from the pack's `Source`"
    );
}
