//! Each limit lets through what is just within it, and refuses what is past it by name.
//!
//! The files that would exhaust the machine without their limit are in the command's tests, which run under a cap.

mod assets;
#[cfg(feature = "import")]
mod folders;
mod graphs;
mod state;

use throng::asset::{Asset, Clip, Joint, Skeleton};
use throng::{ErrorKind, Result, Transform};

/// A chain of joints, with one clip, `still`.
fn rig(joints: usize) -> Result<Asset> {
    let joint = |index: usize| Joint::new(format!("j{index}"), index.checked_sub(1), Transform::IDENTITY);
    let mut asset = Asset::new(Skeleton::new((0..joints).map(joint).collect())?);
    asset.add_clip(Clip::new("still", 1.0)).map(|_| asset)
}

#[track_caller]
fn assert_limit<T>(result: Result<T>, words: &str) {
    let Err(error) = result else { panic!("nothing was refused with `{words}`") };
    assert!(error.kind() == ErrorKind::Limit && error.message().contains(words), "{:?}: {error}", error.kind());
}

fn repeat(count: usize, between: &str, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(between)
}
