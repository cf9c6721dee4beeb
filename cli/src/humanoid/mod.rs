//! The built-in rig: a person 1.76 m tall who faces +Z, with the clips `idle`, `walk`, `run` and `wave`.
//!
//! A clip is a function from its phase to a [`Posture`], which says where the feet are and how the rest is turned. The
//! legs are solved from that, so a planted foot stays put. All trigonometry is `libm`'s, and so the clips have the same
//! bits on every machine.

mod gait;
mod posture;
mod skeleton;
mod standing;

pub use skeleton::flesh;

use posture::Posture;
use throng::Result;
use throng::asset::{Asset, Clip, ClipEvent, Skeleton, Track};

/// The demo's graph file.
pub const GRAPH: &str = include_str!("graph.toml");

/// Metres a second.
pub const WALK_SPEED: f32 = gait::WALK.speed as f32;
pub const RUN_SPEED: f32 = gait::RUN.speed as f32;

/// The spans between a clip's keys.
const SPANS: u32 = 60;

pub fn asset() -> Result<Asset> {
    let skeleton = skeleton::skeleton()?;
    let mut asset = Asset::new(skeleton.clone());
    asset.add_skin(skeleton.rest_skin())?;
    asset.add_clip(record(&skeleton, "idle", 4.0, standing::idle)?)?;
    for (name, gait) in [("walk", gait::WALK), ("run", gait::RUN)] {
        let mut clip = record(&skeleton, name, gait.seconds, |phase| gait.posture(phase))?;
        clip.events =
            vec![ClipEvent::new("step_left", 0.0, None), ClipEvent::new("step_right", clip.duration / 2.0, None)];
        asset.add_clip(clip)?;
    }
    asset.add_clip(record(&skeleton, "wave", 1.6, standing::wave)?)?;
    Ok(asset)
}

/// Keys one cycle.
fn record(skeleton: &Skeleton, name: &str, seconds: f64, posture: impl Fn(f64) -> Posture) -> Result<Clip> {
    let phases = (0..=SPANS).map(|key| f64::from(key) / f64::from(SPANS));
    let keys: Vec<_> = phases.map(|phase| ((phase * seconds) as f32, posture(phase).solve())).collect();
    let mut clip = Clip::new(name, seconds as f32);
    for (index, joint) in skeleton.joints().iter().enumerate() {
        let locals = || keys.iter().map(|(time, pose)| (*time, pose[index]));
        if locals().any(|(_, local)| local.translation != joint.rest.translation) {
            clip.joint_mut(index).translation = Some(Track::linear(locals().map(|(time, at)| (time, at.translation)))?);
        }
        if locals().any(|(_, local)| local.rotation != joint.rest.rotation) {
            clip.joint_mut(index).rotation = Some(Track::linear(locals().map(|(time, at)| (time, at.rotation)))?);
        }
    }
    Ok(clip)
}

/// Whether a skeleton is the built-in one.
pub fn is_rig(other: &Skeleton) -> bool {
    skeleton::skeleton().is_ok_and(|own| own == *other)
}
