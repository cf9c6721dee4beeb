//! Finding when feet land.

use crate::rigs::{MIXAMO, animate, edited, humanoid, walker};
use crate::shared::shared;
use throng_import::{Options, foot_plants, load};

#[test]
fn feet_land_at_the_same_times_travelling_or_on_the_spot() {
    for asset in [walker(true), walker(false)] {
        let plants = foot_plants(&asset, &asset.clips()[0], None).unwrap();
        let ([left], [right]) = (&plants.left[..], &plants.right[..]) else { panic!("{plants:?}") };
        assert!((left - 0.25).abs() < 0.02 && (right - 0.75).abs() < 0.02, "{plants:?}");
    }
}

#[test]
fn standing_feet_never_land() {
    for duration in [0.0, 1.0] {
        let mut asset = humanoid(MIXAMO, [0.45, 0.45, 0.1]);
        animate(&mut asset, duration, |_, rest, _| rest);
        assert_eq!(foot_plants(&asset, &asset.clips()[0], None), Ok(Default::default()));
    }
}

#[test]
fn feet_of_unknown_names_must_be_named() {
    let walker = walker(true);
    let (clip, renamed) =
        (&walker.clips()[0], edited(&walker, |joint| joint.name = joint.name.replace("Foot", "Pied")));
    assert_eq!(foot_plants(&renamed, clip, None).unwrap_err().to_string(), "the feet were not recognised; name them");
    assert_eq!(foot_plants(&renamed, clip, Some(["LeftPied", "RightPied"])), foot_plants(&walker, clip, None));
}

#[test]
fn real_gaits_land_each_foot_once_and_half_a_cycle_apart() {
    let Some(shared) = shared("") else { return };
    for (file, gaits) in [
        ("ual/ual.gltf", "Walk_Loop Walk_Formal_Loop Jog_Fwd_Loop Sprint_Loop Crouch_Fwd_Loop"),
        (
            "kaykit/Knight.glb",
            "Walking_A Walking_B Walking_C Walking_Backwards Running_A Running_B Running_Strafe_Left",
        ),
    ] {
        let asset = load(shared.join("assets").join(file), &Options::default()).unwrap().asset;
        for clip in gaits.split(' ').map(|name| &asset.clips()[asset.find_clip(name).unwrap()]) {
            let plants = foot_plants(&asset, clip, None).unwrap();
            let ([left], [right]) = (&plants.left[..], &plants.right[..]) else { panic!("{}: {plants:?}", clip.name) };
            assert!(((left - right).abs() / clip.duration - 0.5).abs() < 0.1, "{}: {plants:?}", clip.name);
        }
    }
}
