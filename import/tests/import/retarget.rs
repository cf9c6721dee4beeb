//! Retargeting, on rigs whose right result is plain arithmetic.

use crate::rigs::{MIXAMO, animate, at, edited, humanoid, pairs, rig, turn, walker};
use crate::support::{assert_near, names, place, pose};
use glam::{Quat, Vec3};
use throng_core::asset::{Asset, Clip, Transform};
use throng_import::{TransferOptions, retarget};

const TALL: [f32; 3] = [0.45, 0.45, 0.1];

fn fitted(mut target: Asset, source: &Asset, transfer: TransferOptions) -> Asset {
    retarget(&mut target, source, &transfer).unwrap();
    target
}

#[track_caller]
fn assert_same_places(got: &Asset, expected: &Asset) {
    for time in [0.0, 0.3, 0.65, 1.0] {
        for (got, expected) in pose(got, 0, time).iter().zip(pose(expected, 0, time)) {
            assert_near(got.translation, expected.translation.into());
        }
    }
}

#[test]
fn travel_scales_with_the_hips_and_bones_keep_their_length() {
    let mut source = humanoid(MIXAMO, TALL);
    animate(
        &mut source,
        1.0,
        |name, rest, time| if name == "Hips" { at(0.0, 1.0 - 0.2 * time, 2.0 * time) } else { rest },
    );
    let target = fitted(humanoid(MIXAMO, [0.2, 0.2, 0.1]), &source, TransferOptions::default());
    assert_near(place(&target, "Hips", 1.0), [0.0, 0.4, 1.0]);
    assert_near(place(&target, "LeftLeg", 1.0) - place(&target, "LeftFoot", 1.0), [0.0, 0.2, 0.0]);
}

#[test]
fn bone_axes_do_not_matter() {
    let mut source = rig(&[("arm", "", Transform::IDENTITY), ("hand", "arm", at(1.0, 0.0, 0.0))]);
    animate(
        &mut source,
        0.0,
        |name, rest, _| if name == "arm" { Transform::from_rotation(turn(Vec3::Z, 45.0)) } else { rest },
    );
    let target =
        rig(&[("arm", "", Transform::from_rotation(turn(Vec3::Z, -90.0))), ("hand", "arm", at(0.0, 1.0, 0.0))]);
    let target = fitted(target, &source, TransferOptions::default());
    let local = target.clips()[0].sample(target.skeleton(), 0, 0.0).rotation;
    assert!(Quat::from_array(local).abs_diff_eq(Quat::from_array(turn(Vec3::Z, -45.0)), 1e-6));
    assert_near(place(&target, "hand", 0.0), [0.5_f64.sqrt(), 0.5_f64.sqrt(), 0.0]);
}

#[test]
fn the_common_namings_need_no_map() {
    let source = walker(true);
    for naming in [
        "pelvis spine_01 head thigh_{s} calf_{s} foot_{s} ball_{s} upperarm_{s} lowerarm_{s} hand_{s}",
        "DEF-spine DEF-spine.001 DEF-head DEF-thigh.{S} DEF-shin.{S} DEF-foot.{S} DEF-toe.{S} DEF-upper_arm.{S} DEF-forearm.{S} DEF-hand.{S}",
        "root thorax head {S}Femur {S}Tibia {S}Foot {S}Toes {S}Humerus {S}Radius {S}Wrist",
        "root thorax head {s}femur {s}tibia {s}foot {s}toes {s}humerus {s}radius {s}wrist",
        "Hips Chest Head {Side}Hip {Side}Knee {Side}Ankle {Side}Toe {Side}Shoulder {Side}Elbow {Side}Wrist",
        "Bip01_Pelvis Bip01_Spine Bip01_Head Bip01_{S}_Thigh Bip01_{S}_Calf Bip01_{S}_Foot Bip01_{S}_Toe0 Bip01_{S}_UpperArm Bip01_{S}_Forearm Bip01_{S}_Hand",
        "J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Head J_Bip_{S}_UpperLeg J_Bip_{S}_LowerLeg J_Bip_{S}_Foot J_Bip_{S}_ToeBase J_Bip_{S}_UpperArm J_Bip_{S}_LowerArm J_Bip_{S}_Hand",
    ] {
        let mut target = humanoid(naming, TALL);
        let report = retarget(&mut target, &source, &TransferOptions::default()).unwrap();
        assert_eq!(report.joints, pairs(&Vec::from_iter(names(&source).into_iter().zip(names(&target)))), "{naming}");
        assert_same_places(&target, &source);
    }
}

#[test]
fn an_a_pose_and_a_t_pose_agree_either_way() {
    let a_pose = edited(&humanoid(MIXAMO, TALL), |joint| match joint.name.as_str() {
        "LeftArm" => joint.rest.rotation = turn(Vec3::Z, -45.0),
        "RightArm" => joint.rest.rotation = turn(Vec3::Z, 45.0),
        _ => {}
    });
    let (t_pose, mut walking_a_pose) = (walker(true), a_pose.clone());
    walking_a_pose.add_clip(Clip::clone(&t_pose.clips()[0])).unwrap();
    assert_same_places(&fitted(a_pose, &t_pose, TransferOptions::default()), &t_pose);
    assert_same_places(&fitted(humanoid(MIXAMO, TALL), &walking_a_pose, TransferOptions::default()), &t_pose);
}

#[test]
fn a_rig_saved_in_mid_stride_is_judged_by_its_bind_pose() {
    let walker = walker(true);
    let (skeleton, clip) = (walker.skeleton(), &walker.clips()[0]);
    let mut posed = edited(&walker, |joint| {
        joint.rest = clip.sample(skeleton, skeleton.find_joint(&joint.name).unwrap(), 0.1);
        if joint.name == "Spine" {
            joint.rest.rotation = turn(Vec3::X, 25.0);
        }
    });
    posed.add_skin(skeleton.rest_skin()).unwrap();
    assert_same_places(&fitted(posed.clone(), &walker, TransferOptions::default()), &walker);
    posed.add_clip(Clip::clone(clip)).unwrap();
    assert_same_places(&fitted(humanoid(MIXAMO, TALL), &posed, TransferOptions::default()), &walker);
}

#[test]
fn a_target_that_faces_away_walks_its_own_way_forwards() {
    let away = edited(&humanoid(MIXAMO, TALL), |joint| {
        joint.rest.rotation = turn(Vec3::Y, if joint.parent.is_none() { 180.0 } else { 0.0 })
    });
    let target = fitted(away, &walker(true), TransferOptions::default());
    assert_near(place(&target, "Hips", 1.0), [0.0, 0.9, -1.0]);
    assert_near(place(&target, "LeftFoot", 0.25), [-0.1, 0.1, -0.55]);
}

#[test]
fn a_skeleton_that_is_no_pose_can_rest_in_its_first_frame() {
    let mut source = edited(&humanoid(MIXAMO, TALL), |joint| joint.rest.rotation = turn(Vec3::Z, 70.0));
    animate(&mut source, 1.0, |name, rest, time| Transform {
        rotation: turn(Vec3::X, if name == "Spine" { 40.0 * time } else { 0.0 }),
        ..rest
    });
    assert_same_places(
        &fitted(humanoid(MIXAMO, TALL), &source, TransferOptions::default().rest_in_first_frame(true)),
        &source,
    );
}

/// How far the left foot strays, from 0.25 s to 0.85 s, from where it landed.
fn slide(asset: &Asset, foot: &str) -> f64 {
    (15..=51)
        .map(|frame| place(asset, foot, f64::from(frame) / 60.0).distance(place(asset, foot, 0.25)))
        .fold(0.0, f64::max)
}

#[test]
fn planted_feet_stay_put_on_other_legs_with_or_without_known_names() {
    const FRENCH: &str = "bassin dos tête cuisse{S} jambe{S} pied{S} orteil{S} bras{S} coude{S} main{S}";
    let lopsided = [0.15, 0.45, 0.1];
    let fit = |transfer| fitted(humanoid(MIXAMO, lopsided), &walker(true), transfer);
    assert!(slide(&fit(TransferOptions::default().plant_feet(false)), "LeftFoot") > 0.02);
    let planted = slide(&fit(TransferOptions::default()), "LeftFoot");
    assert!(planted < 1e-3, "{planted}");

    let (known, french) = (walker(true), humanoid(FRENCH, lopsided));
    let map = TransferOptions::default().joints(pairs(&Vec::from_iter(names(&known).into_iter().zip(names(&french)))));
    assert!(slide(&fitted(french.clone(), &known, map), "piedL") < 1e-3);

    let mut unknown = humanoid(FRENCH, TALL);
    unknown.add_clip(Clip::clone(&known.clips()[0])).unwrap();
    let report = retarget(&mut french.clone(), &unknown, &TransferOptions::default()).unwrap();
    assert_eq!(
        report.warnings,
        ["no legs were recognised, so feet may slide; name the `feet` or pair the legs' joints"]
    );
    assert!(
        slide(
            &fitted(french, &unknown, TransferOptions::default().feet(["piedL", "piedR"].map(String::from))),
            "piedL"
        ) < 1e-3
    );
}

#[test]
fn a_very_long_clip_of_few_keys_is_refused() {
    let mut source = humanoid(MIXAMO, TALL);
    source.add_clip(Clip::new("wait", 80_000.0)).unwrap();
    let error = retarget(&mut source.clone(), &source, &TransferOptions::default()).unwrap_err();
    assert_eq!(error.to_string(), "0 keys span 80000 s, which is too long to resample; cut out a part");
}

#[test]
fn a_loop_still_closes() {
    let target = fitted(humanoid(MIXAMO, [0.15, 0.45, 0.1]), &walker(false), TransferOptions::default());
    for (start, end) in pose(&target, 0, 0.0).iter().zip(pose(&target, 0, 1.0)) {
        assert_near(end.translation, start.translation.into());
    }
}

#[test]
fn any_joint_map_and_any_degenerate_joint_give_a_clip() {
    let target = humanoid(MIXAMO, TALL);
    let (names, mut source) = (names(&target), target.clone());
    source.add_clip(throng_import::cut(&walker(true).clips()[0], "step", 0.2..0.3).unwrap()).unwrap();
    for (index, name) in names.iter().enumerate() {
        let scrambled = TransferOptions::default().joints(pairs(&[(name, names[(5 * index + 3) % names.len()])]));
        assert_eq!(fitted(target.clone(), &source, scrambled).clips().len(), 1);
        for rest in [
            Transform::IDENTITY,
            Transform { scale: [0.0; 3], ..at(0.0, 0.1, 0.0) },
            Transform { scale: [-1.0, 2.0, 1.0], ..at(0.1, 0.0, 0.0) },
        ] {
            let odd = edited(&target, |joint| joint.rest = if joint.name == *name { rest } else { joint.rest });
            let odd = fitted(odd, &source, TransferOptions::default());
            assert_eq!(fitted(target.clone(), &odd, TransferOptions::default()).clips().len(), 1);
        }
    }
}
