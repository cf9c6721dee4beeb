//! What several test files share.

use glam::{DAffine3, DVec3};
use throng_core::asset::Asset;

/// Each joint's matrix in model space.
pub fn pose(asset: &Asset, clip: usize, time: f64) -> Vec<DAffine3> {
    asset.skeleton().to_model(|joint| asset.clips()[clip].sample(asset.skeleton(), joint, time))
}

/// Where a joint of the first clip is in model space.
pub fn place(asset: &Asset, joint: &str, time: f64) -> DVec3 {
    pose(asset, 0, time)[asset.skeleton().find_joint(joint).unwrap()].translation
}

#[track_caller]
pub fn assert_near(got: DVec3, expected: [f64; 3]) {
    assert!(got.abs_diff_eq(expected.into(), 1e-4), "{got} for {expected:?}");
}

pub fn names(asset: &Asset) -> Vec<&str> {
    asset.skeleton().joints().iter().map(|joint| joint.name.as_str()).collect()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
