//! How far a compressed clip moves the skin from where the original has it.

use crate::Result;
use crate::asset::{Asset, Clip};
use crate::bake::{Channels, Leverage, Phase, QuantisedClip, Role, SHELL, Strand, Take, Varying};
use crate::kernel::blend;
use crate::kernel::row::Shape;
use crate::kernel::sample::Stored;
use glam::DAffine3;
use throng_simd::{Line, MinMax};

/// Where a compressed clip is furthest from its original.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Deviation {
    /// Metres in model space.
    pub distance: f32,
    /// An index into the skeleton.
    pub joint: usize,
    /// Seconds from the clip's start.
    pub time: f32,
}

/// Compares `original` with what the kernel samples from `lossy`, at every key of either and halfway between.
pub(super) fn measure(
    asset: &Asset,
    original: &Clip,
    lossy: Clip,
    frames: &[f32],
    leverage: &Leverage,
    grain: f32,
) -> Result<Deviation> {
    let (skeleton, takes) = (asset.skeleton(), [Take { clip: lossy.into(), role: Role::Pose }]);
    let channels = Channels::new(asset, &takes, &Varying::of(asset, &takes), &Default::default());
    let quantised = QuantisedClip::new(asset, &takes[0], &channels, leverage, grain)?;
    let (shape, mut row) = (Shape::new::<f32>(&channels), vec![Line::default(); channels.lines()]);
    let shells: Vec<f64> = skeleton.rest_model().iter().map(shell).collect();

    let (duration, mut worst) = (f64::from(original.duration), Deviation::default());
    let mut frames = frames.to_vec();
    for strand in Strand::all(original) {
        if !frames.ends_with(strand.times()) {
            frames.extend(strand.times());
        }
    }
    frames.retain(|time| (0.0..=original.duration).contains(time));
    frames.sort_by(f32::total_cmp);
    frames.dedup();
    let middles = frames.windows(2).map(|gap| f64::from(gap[0]).midpoint(gap[1].into()));
    for time in frames.iter().map(|&time| f64::from(time)).chain(middles) {
        let phase = Phase::new(if duration > 0.0 { time / duration } else { 0.0 });
        blend::store::<f32>(shape, &mut row, &quantised.at(phase, shape));
        let found = skeleton.to_model(|joint| channels.read_joint(&row, joint));
        let exact = skeleton.to_model(|joint| original.sample(skeleton, joint, time));
        for joint in 0..shells.len() {
            let distance = distance(&found[joint], &exact[joint], shells[joint]) as f32;
            if distance > worst.distance || distance.is_nan() {
                worst = Deviation { distance, joint, time: time as f32 };
            }
        }
    }
    Ok(worst)
}

/// The length in a joint's own units that is [`SHELL`] in the model at rest.
fn shell(rest: &DAffine3) -> f64 {
    let scale = (0..3).map(|axis| rest.matrix3.col(axis).length()).fold(0.0, f64::larger);
    f64::from(SHELL) / if scale > 1e-6 { scale } else { 1.0 }
}

/// The furthest apart that two matrices put any of the six points at `shell` along the axes.
fn distance(a: &DAffine3, b: &DAffine3, shell: f64) -> f64 {
    let shift = a.translation - b.translation;
    let squared = |axis: usize| {
        let arm = (a.matrix3.col(axis) - b.matrix3.col(axis)) * shell;
        shift.length_squared() + arm.length_squared() + 2.0 * shift.dot(arm).abs()
    };
    squared(0).larger(squared(1)).larger(squared(2)).sqrt()
}
