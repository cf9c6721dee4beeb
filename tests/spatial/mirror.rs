use crate::body::*;
use crate::common::*;
use glam::{Affine3A, Quat, Vec3};
use throng::Transform;
use throng::asset::{Asset, Clip, Curve, Joint, Skeleton, Track};

fn mirror(pose: &str) -> String {
    format!("{{ type = 'mirror', pose = {pose} }}")
}

/// Two hands on a root. `reach` moves the first to (0.3, 1, 0.2), and `walk` takes the root to (1, 0, 2), turning it.
fn hands(names: [&str; 2]) -> Asset {
    let (mut reach, mut walk) = (Clip::new("reach", 1.0), Clip::new("walk", 1.0));
    reach.joint_mut(1).translation = Some(Track::linear([(0.0, [0.3, 1.0, 0.2])]).unwrap());
    walk.joint_mut(0).translation = Some(Track::linear([(0.0, [0.0; 3]), (1.0, [1.0, 0.0, 2.0])]).unwrap());
    walk.joint_mut(0).rotation =
        Some(Track::linear([(0.0, [0.0, 0.0, 0.0, 1.0]), (1.0, y_turn(30.0).into())]).unwrap());
    let joints =
        [("root", None, [0.0; 3]), (names[0], Some(0), [0.5, 1.0, 0.0]), (names[1], Some(0), [-0.5, 1.0, 0.0])];
    rig(&joints, [reach, walk, ramp("ramp", 10.0)])
}

#[test]
fn hands_trade_places_however_they_are_paired() {
    for (names, keys) in [
        (["LeftHand", "RightHand"], ""),
        (["sword", "shield"], "pairs = [['shield', 'sword']]"),
        (["main_g", "main_d"], "pairs = [['*_g', '*_d']]\nauto_pairs = false"),
    ] {
        let mut actor = Actor::new(&hands(names), &format!("[output]\ntype = 'mirror'\npose = 'reach'\n{keys}"));
        assert_at(actor.step(0.0).position(2), [-0.3, 1.0, 0.2]);
        assert_at(actor.position(1), [0.5, 1.0, 0.0]);
    }
}

#[test]
fn the_skin_is_reflected_whatever_the_joints_axes_and_scales() {
    // Some rigs make one side from the other with a negative scale.
    for scales in [&[][..], &[(0, [0.5; 3]), (3, [2.0; 3])], &[(5, [-1.0; 3])], &[(CHEST, [1.0, -1.0, 1.0])]] {
        let asset = body(scales);
        let [rest, plain, mirrored] = ["'still'", "'a'", &mirror("'a'")].map(|output| model(&asset, output));
        let found: Vec<_> = (0..7).map(|joint| deformation(&mirrored, &rest, joint)).collect();
        assert_same(&found, &PARTNERS.map(|partner| reflected(deformation(&plain, &rest, partner))));
        assert_at(mirrored[HANDS[1]].translation, Vec3::from(plain[HANDS[0]].translation) * Vec3::new(-1.0, 1.0, 1.0));
        assert_same(&model(&asset, &mirror("'still'")), &rest);
        assert_same(&model(&asset, &mirror(&mirror("'a'"))), &plain);
    }
}

#[test]
fn a_stretch_goes_to_the_partners_matching_axis() {
    let place = |x: f32, turn: Quat| Transform { rotation: turn.into(), ..Transform::from_translation([x, 0.0, 0.0]) };
    let joints = [("l", place(1.0, Quat::IDENTITY)), ("r", place(-1.0, z_turn(90.0)))];
    let mut asset = Asset::new(Skeleton::new(joints.map(|(name, rest)| Joint::new(name, None, rest)).into()).unwrap());
    let mut clip = Clip::new("stretch", 1.0);
    clip.joint_mut(0).scale = Some(Track::linear([(0.0, [2.0, 1.0, 3.0])]).unwrap());
    asset.add_clip(clip).unwrap();
    let mut actor = Actor::new(&asset, &format!("output = {}", mirror("'stretch'")));
    assert_at(actor.step(0.0).local(1).scale, [1.0, 2.0, 3.0]);
    assert_at(actor.local(0).scale, [1.0; 3]);
}

#[test]
fn differences_are_mirrored_as_poses_are() {
    let asset = body(&[]);
    for space in ["local", "model"] {
        let add = |base: &str, pose: &str| {
            let layer = format!("{{ pose = {pose}, mode = 'additive', space = '{space}', reference = 'rest' }}");
            format!("{{ type = 'layers', base = {base}, layers = [{layer}] }}")
        };
        let whole = model(&asset, &mirror(&add("'a'", "'b'")));
        assert_same(&model(&asset, &add(&mirror("'a'"), &mirror("'b'"))), &whole);
    }
}

#[test]
fn a_posed_rig_is_mirrored_by_its_bind_pose_or_a_reference() {
    let upright = body(&[]);
    let mut joints = upright.skeleton().joints().to_vec();
    joints[3].rest.rotation = (Quat::from_array(joints[3].rest.rotation) * x_turn(50.0) * z_turn(40.0)).into();
    let mut posed = Asset::new(Skeleton::new(joints).unwrap());
    let neutral = turned("neutral", &[(3, Quat::from_array(upright.skeleton().joints()[3].rest.rotation))]);
    for clip in [neutral, (*upright.clips()[1]).clone()] {
        posed.add_clip(clip).unwrap();
    }
    let expected = model(&upright, &mirror("'a'"));
    assert_same(&model(&posed, &mirror("'a', reference = { clip = 'neutral' }")), &expected);
    posed.add_skin(upright.skeleton().rest_skin()).unwrap();
    // The root's axes are scrambled, but the skin lies along the model's.
    assert_same(&model(&posed, &mirror("'a'")), &expected);
}

#[test]
fn the_plane_is_found_from_the_pairs() {
    let mut reach = Clip::new("reach", 1.0);
    reach.joint_mut(0).translation = Some(Track::linear([(0.0, [1.0, 2.0, 3.0])]).unwrap());
    let asset = rig(&[("fin_l", None, [0.0, 0.0, 1.0]), ("fin_r", None, [0.0, 0.0, -1.0])], [reach]);
    assert_at(model(&asset, &mirror("'reach'"))[1].translation, [1.0, 2.0, -3.0]);
}

#[test]
fn root_motion_is_mirrored() {
    let travel = |output: &str| {
        let text = format!(
            "root_motion = {{ translation = 'extract', rotation = 'extract' }}\noutput = {output}\n\
             nodes.both = {{ type = 'clip', clip = 'walk' }}"
        );
        let mut actor = Actor::new(&hands(["l", "r"]), &text);
        let id = actor.id;
        actor.step(1.0).crowd.root_motion(id).unwrap()
    };
    let mirrored = travel(&mirror("'walk'"));
    assert_at(mirrored.translation, [-1.0, 0.0, 2.0]);
    assert_turned(Quat::from_array(mirrored.rotation), y_turn(-30.0));
    assert_at(travel(&mirror(&mirror("'walk'"))).translation, [1.0, 0.0, 2.0]);
    assert_at(travel(&mirror("'walk', active = false")).translation, [1.0, 0.0, 2.0]);
    assert_at(travel(&mirror("'walk', plane = 'z'")).translation, [1.0, 0.0, -2.0]);
    // One node, seen plainly and through a mirror.
    let layer = format!("{{ pose = {}, weight = 0.25 }}", mirror("'both'"));
    assert_at(
        travel(&format!("{{ type = 'layers', base = 'both', layers = [{layer}] }}")).translation,
        [0.5, 0.0, 2.0],
    );
}

#[test]
fn toggling_leaves_the_clips_time_unbroken() {
    let text = format!("parameters.on = true\noutput = {}", mirror("'ramp', active = 'on'"));
    let mut actor = Actor::new(&hands(["l", "r"]), &text);
    assert_near(actor.step(1.0).x(), -1.0);
    assert_near(actor.step(1.0).set("on", false).step(1.0).x(), 3.0);
    assert_near(actor.step(1.0).set("on", true).step(1.0).x(), -5.0);
}

#[test]
fn a_select_fades_between_a_node_and_its_mirror() {
    let text = format!(
        "parameters.on = false\nnodes.both.clip = 'ramp'\n\
         output = {{ type = 'select', index = 'on', blend = 1, poses = ['both', {}] }}",
        mirror("'both'")
    );
    let mut actor = Actor::new(&hands(["l", "r"]), &text);
    assert_near(actor.step(1.0).set("on", true).step(0.25).x(), 1.25 * (0.75 - 0.25));
    assert_near(actor.step(1.75).x(), -3.0);
}

#[test]
fn a_disabled_mirror_changes_no_bit() {
    let asset = body(&[]);
    // Two clips, so that every channel varies with the mirror and without it.
    let pose = "{ type = 'layers', base = 'a', layers = [{ pose = 'b', weight = 0.5 }] }";
    assert_eq!(model(&asset, &mirror(&format!("{pose}, active = false"))), model(&asset, pose));
}

#[test]
fn only_the_partners_of_moving_channels_are_added() {
    let (mut asset, mut wave) = (body(&[]), Clip::new("wave", 1.0));
    let keys = [(0.0, x_turn(10.0).into()), (1.0, x_turn(20.0).into())];
    wave.joint_mut(HANDS[0]).rotation = Some(Track::linear(keys).unwrap());
    asset.add_clip(wave).unwrap();
    let text = Actor::new(&asset, &format!("output = {}", mirror("'wave'"))).graph.disassemble();
    assert!(text.contains("with 2 rotations and 0 other floats"), "{text}");
}

#[test]
fn a_joint_of_one_hand_alone_rides_along() {
    let joints = [("l", None, [1.0, 0.0, 0.0]), ("r", None, [-1.0, 0.0, 0.0]), ("prop", Some(0), [0.0; 3])];
    let asset = rig(&joints, [turned("twirl", &[(2, y_turn(40.0))])]);
    assert_same(&model(&asset, &mirror("'twirl'"))[2..], &[Affine3A::from_rotation_translation(y_turn(40.0), Vec3::X)]);
}

#[test]
fn paired_curves_trade_values_through_a_mask() {
    let (mut asset, mut wink) = (hands(["l", "r"]), Clip::new("wink", 1.0));
    let [left, _] = ["blinkLeft", "blinkRight"].map(|name| asset.add_curve(Curve::new(name, 0.0)).unwrap());
    wink.curves.insert(left, Track::linear([(0.0, [0.75])]).unwrap());
    asset.add_clip(wink).unwrap();
    let text =
        format!("[output]\ntype = 'layers'\nbase = 'reach'\nlayers = [{{ pose = {}, mask = 'l' }}]", mirror("'wink'"));
    let mut actor = Actor::new(&asset, &text);
    actor.step(0.0);
    assert_eq!(actor.crowd.curves(actor.id).unwrap(), [0.0, 0.75]);
}

#[test]
fn faulty_pairs_are_refused() {
    let fault = |keys: &str| {
        refusal(&hands(["sword", "shield"]), &format!("[output]\ntype = 'mirror'\npose = 'reach'\n{keys}"))
    };
    assert_eq!(
        fault(""),
        "line 1, column 1: no joint's name says left or right; list the `pairs`, or set `auto_pairs` to false"
    );
    assert_eq!(
        fault("pairs = [['sword', 'sheild']]"),
        "line 4, column 10: there is no joint or curve `sheild`; did you mean `shield`?"
    );
    assert_eq!(
        fault("pairs = [['s*', 'shield']]"),
        "line 4, column 10: a pattern needs one `*` in each of its two names"
    );
    assert_eq!(
        fault("pairs = [['*_a', '*_b']]"),
        "line 4, column 10: no two joints or curves are named as `*_a` and `*_b`"
    );
    let nested = "[output]\ntype = 'mirror'\nplane = 'y'\npose = { type = 'mirror', pose = 'reach' }";
    assert_eq!(
        refusal(&hands(["l", "r"]), nested),
        "line 3, column 9: all the mirrors of a graph must have the same `plane`"
    );
}
