use crate::common::*;
use crate::support::*;
use glam::Vec3;
use throng::asset::Curve;
use throng::{Crowd, CrowdOptions, Output, Target, Transform, Work};

/// The late control is listed first, and still runs last.
const REACH: &str = "output = 'pose'
    sockets.hand = { joint = 'j2' }
    controls = [
        { type = 'two_bone_ik', start = 'j0', middle = 'j1', end = 'j2', offset = [0, 0, 0.2], stage = 'after_physics' },
        { type = 'two_bone_ik', start = 'j0', middle = 'j1', end = 'j2', target = [1, 1, 0] },
    ]";

fn arm() -> Actor {
    let mut asset = rope(2, [0.0, 1.0, 0.0], &[(1, x_turn(20.0))]);
    asset.add_curve(Curve::new("blink", 0.0)).unwrap();
    actor(&asset, &format!("{REACH}\nclips.pose.curves.blink = [[0, 0], [1, 1]]"))
}

#[test]
fn late_controls_act_on_the_joints_that_the_host_wrote() {
    let mut actor = arm();
    assert_at(actor.step(0.25).position(2), [1.0, 1.0, 0.0]);
    let mut pose = actor.crowd.local(actor.id).unwrap().to_vec();
    pose[0] =
        Transform { translation: [0.0, 0.0, 5.0], rotation: (z_turn(90.0) * actor.rotation(0)).into(), ..pose[0] };
    actor.crowd.evaluate_after_physics(&[actor.id], &[Some(&pose)]).unwrap();
    assert_at(actor.position(2), [-1.0, 1.0, 5.2]);
    assert_at(socket(&actor, "hand").translation, [-1.0, 1.0, 5.2]);
    assert_near(actor.crowd.curves(actor.id).unwrap()[0], 0.25);
    assert_at(actor.step(0.25).position(2), [1.0, 1.0, 0.0]);
}

#[test]
fn the_hosts_own_curves_outlast_physics() {
    let (mut actor, mut curves) = (arm(), [0.0_f32]);
    let (ids, pose) = ([actor.id], [Transform::IDENTITY; 3]);
    let mut targets = [Target::new(Output::Curves, &mut curves, 4)];
    actor.crowd.run(Work::update(0.25).to(&mut targets)).unwrap();
    actor.crowd.run(Work::evaluate_after_physics(&ids, &[Some(&pose)]).to(&mut targets)).unwrap();
    assert_near(curves[0], 0.25);
}

#[test]
fn physics_gives_a_new_character_no_motion_vector() {
    let mut crowd = Crowd::with_options(arm().crowd.graph(), CrowdOptions::default().keep_previous(true)).unwrap();
    let id = crowd.spawn();
    let mut frame = |height| {
        let pose = [Transform::from_translation([0.0, height, 0.0]); 3];
        crowd.update(0.1).and_then(|()| crowd.evaluate_after_physics(&[id], &[Some(&pose)])).unwrap();
        [crowd.previous_skinning(id, 0), crowd.skinning(id, 0)].map(|skin| skin.unwrap()[0].translation()[1])
    };
    assert_eq!([frame(2.0), frame(3.0)], [[2.0, 2.0], [2.0, 3.0]]);
}

#[test]
fn characters_with_and_without_physics_share_a_call() {
    let mut actor = arm();
    let mut ids: Vec<_> = (0..20).map(|_| actor.crowd.spawn()).collect();
    ids.reverse();
    let animated = actor.step(0.1).crowd.local(ids[0]).unwrap().to_vec();
    let lifted = |height| [Transform { translation: [0.0, height, 0.0], ..animated[0] }, animated[1], animated[2]];
    let poses: Vec<_> = (0..20).map(|place| (place % 3 > 0).then(|| lifted(place as f32))).collect();
    let given: Vec<_> = poses.iter().map(|pose| pose.as_ref().map(|pose| &pose[..])).collect();
    actor.crowd.evaluate_after_physics(&ids, &given).unwrap();
    for (place, id) in ids.into_iter().enumerate() {
        let height = if place % 3 > 0 { place as f32 } else { 0.0 };
        assert_at(actor.crowd.model(id).unwrap()[2].translation(), Vec3::new(1.0, 1.0 + height, 0.2));
    }
}

#[test]
fn misuse_is_refused() {
    let mut actor = arm();
    let mut refused = |poses: &[_]| actor.crowd.evaluate_after_physics(&[actor.id], poses).unwrap_err().to_string();
    let lost = [Transform::from_translation([f32::NAN; 3]); 3];
    assert_eq!(refused(&[]), "`characters` lists 1, but `poses` lists 0");
    assert_eq!(refused(&[Some(&lost[..2])]), "the skeleton has 3 joints, but the pose has 2");
    assert_eq!(refused(&[Some(&lost[..])]), "the transform of joint `j0` is not finite");

    let error = Actor::new(&fencer(), "output = 'idle'").crowd.evaluate_after_physics(&[], &[]).unwrap_err();
    assert_eq!(error.message(), "the graph has no control whose `stage` is `after_physics`");
    let inner = "output = { clip = 'idle', controls = [
        { type = 'trail', start = 'root', end = 'hand', stage = 'after_physics' }] }";
    assert_eq!(cause(&fencer(), inner), "only the graph's own `controls` can come after physics, not a node's");
}
