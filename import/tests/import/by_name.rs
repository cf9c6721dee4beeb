//! Clips from another file of the same rig.

use crate::rigs::{animate, at, edited, pairs, rig, turn};
use crate::support::{assert_near, place, pose};
use glam::{DVec3, Vec3};
use throng_core::asset::{Asset, Clip, ClipEvent, Curve, Skin, Track, Transform};
use throng_import::{TransferOptions, transfer_clips};

/// In metres with Y up. In one second the hips travel 2 m and tip the spine over to +Z.
fn source() -> Asset {
    let mut asset = rig(&[
        ("mixamorig:Hips", "", at(0.0, 1.0, 0.0)),
        ("mixamorig:Spine1", "mixamorig:Hips", at(0.0, 0.5, 0.0)),
        ("mixamorig:Tail", "mixamorig:Hips", at(0.0, 0.0, -0.2)),
    ]);
    animate(&mut asset, 1.0, |name, rest, time| match name {
        "mixamorig:Hips" => Transform { rotation: turn(Vec3::X, 90.0 * time), ..at(2.0 * time, 1.0, 0.0) },
        "mixamorig:Tail" => Transform { rotation: turn(Vec3::Y, 20.0 * time), ..rest },
        _ => rest,
    });
    asset
}

fn target() -> Asset {
    rig(&[("spine_1", "mixamorig1_Hips", at(0.0, 0.5, 0.0)), ("mixamorig1_Hips", "", at(0.0, 1.0, 0.0))])
}

#[test]
fn names_match_whatever_their_prefix_and_the_rest_is_reported() {
    let mut target = target();
    let report = transfer_clips(&mut target, &source(), &TransferOptions::default()).unwrap();
    assert_near(place(&target, "spine_1", 1.0), [2.0, 1.0, 0.5]);
    assert_eq!(report.joints, pairs(&[("mixamorig:Spine1", "spine_1"), ("mixamorig:Hips", "mixamorig1_Hips")]));
    assert_eq!(report.warnings, ["nothing follows these animated joints: `mixamorig:Tail`"]);

    let again = transfer_clips(&mut target, &source(), &TransferOptions::default()).unwrap();
    assert_eq!(
        (again.clips, &*again.warnings[0]),
        (vec![1], "there is a clip `take` already; the new one is `take_2`")
    );
}

#[test]
fn a_rig_in_centimetres_under_a_turned_armature_plays_the_same() {
    let mut target = rig(&[
        ("Armature", "", Transform { rotation: turn(Vec3::X, 90.0), scale: [0.01; 3], ..Transform::IDENTITY }),
        ("Hips", "Armature", Transform { rotation: turn(Vec3::X, -90.0), ..at(0.0, 0.0, -100.0) }),
        ("Spine1", "Hips", at(0.0, 50.0, 0.0)),
    ]);
    target.add_skin(Skin::new("", vec![1, 2], vec![Default::default(); 2])).unwrap();
    assert_eq!(transfer_clips(&mut target, &source(), &TransferOptions::default()).unwrap().warnings.len(), 1);
    assert_near(place(&target, "Spine1", 0.0), [0.0, 1.5, 0.0]);
    assert_near(place(&target, "Spine1", 1.0), [2.0, 1.0, 0.5]);
}

#[test]
fn a_pose_left_to_the_sources_rest_comes_along_with_curves_and_events() {
    let mut source = edited(&source(), |joint| joint.rest.rotation = turn(Vec3::Z, 45.0));
    let morph = |owner: &str| {
        let mut curve = Curve::new(format!("{owner}.smile"), 0.0);
        curve.morph_of = Some(owner.into());
        curve
    };
    let mut clip = Clip::new("grin", 1.0);
    for curve in [Curve::new("glow", 0.0), morph("Head")] {
        clip.curves.insert(source.add_curve(curve).unwrap(), Track::linear([(0.0, [0.7])]).unwrap());
    }
    clip.events.push(ClipEvent::new("laugh", 0.5, None));
    source.add_clip(clip.clone()).unwrap();
    let mut target = target();
    target.add_curve(morph("Face")).unwrap();
    let report =
        transfer_clips(&mut target, &source, &TransferOptions::default().clips(pairs(&[("grin", "smirk")]))).unwrap();
    assert_near(pose(&target, 0, 0.0)[0].transform_vector3(DVec3::X), [0.0, 1.0, 0.0]);
    let added = &target.clips()[target.find_clip("smirk").unwrap()];
    assert_eq!((&added.events, added.curves[&0].sample(0.0)), (&clip.events, [0.7]));
    assert_eq!(report.unmatched_curves, ["glow"]);
}

#[test]
fn other_proportions_are_a_warning_and_no_match_is_an_error() {
    let mut short = edited(&target(), |joint| joint.rest.translation[1] /= 2.0);
    let report = transfer_clips(&mut short, &source(), &TransferOptions::default()).unwrap();
    assert_eq!(report.warnings[1], "the rigs differ in the length or axes of `spine_1`; retarget if that shows");

    let mut stranger = rig(&[("Wheel", "", Transform::IDENTITY)]);
    let mut error = |transfer| transfer_clips(&mut stranger, &source(), &transfer).unwrap_err().to_string();
    assert_eq!(
        error(TransferOptions::default()),
        "no joint of the source, such as `mixamorig:Spine1`, matches one of the target, such as `Wheel`; pair them in a joint map"
    );
    assert_eq!(
        error(TransferOptions::default().joints(pairs(&[("mixamorig:Hips", "Weel")]))),
        "in the target: there is no joint `Weel`; did you mean `Wheel`?"
    );
    assert!(stranger.clips().is_empty());
}
