//! The limits on how many things an asset holds, and on how long it lasts.

use super::{assert_refused, project, repeat, rig};
use crate::support::Folder;
use serde_json::json;

#[test]
fn joints_skins_clips_and_curves() {
    let (mut skins, mut clips, mut curves) = (rig(4096), rig(1), rig(1));
    skins["skins"] = vec![json!({ "joints": [0] }); 300].into();
    skins["skins"][0]["joints"] = (0..4096).collect();
    clips["animations"] = vec![clips["animations"][0].clone(); 16_385].into();
    curves["nodes"][0] = json!({ "weights": vec![0; 100_000] });
    for (asset, words) in [
        (rig(100_000), "100000 joints; the limit is 4096"),
        (skins, "has 256 skins at most"),
        (clips, "16385 clips; the limit is 16384"),
        (curves, "the limit is 16384"),
    ] {
        assert_refused(&project(&asset, ""), "info rig.gltf", words);
    }
}

/// A chain of joints, of which the first moves a metre between two frames.
fn bvh(joints: usize, seconds: u32) -> String {
    let below = repeat(joints - 1, |at| format!("JOINT j{at}\n{{ OFFSET 0 1 0 CHANNELS 0\n"));
    let ends = "}\n".repeat(joints);
    format!(
        "HIERARCHY ROOT Hips\n{{ OFFSET 0 1 0 CHANNELS 1 Xposition\n{below}{ends}MOTION Frames: 2 Frame Time: {seconds}\n0\n1\n"
    )
}

#[test]
fn the_depth_and_the_length_of_a_take() {
    let folder = (Folder::new().with("deep.bvh", bvh(100_000, 1)).with("long.bvh", bvh(1, 86_401)))
        .with("day.bvh", bvh(50, 86_400))
        .with("graph.toml", "asset = 'day.bvh'\noutput = 'day'\n[[import]]\nfile = 'day.bvh'\nretarget = true");
    assert_refused(&folder, "info deep.bvh", "4096");
    assert_refused(&folder, "info long.bvh", "the limit is 86400 s");
    assert_refused(&folder, "check graph.toml", "too long to resample");
}
