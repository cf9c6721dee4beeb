//! Animations, with their keys as the file has them.

use super::data::Data;
use super::events;
use super::morphs::Morphs;
use super::rig::Nodes;
use super::schema::{Animation, Sampler, Target, item};
use crate::reading::check_duration;
use std::ops::Range;
use throng_core::asset::{Clip, Interpolation, Skeleton, Track};
use throng_core::{Error, MinMax, Result};

impl Target {
    /// The node and its property, if this is one that we animate. `KHR_animation_pointer` can name the same ones.
    pub fn resolve(&self) -> Option<(usize, &str)> {
        let (node, path) = if self.path == "pointer" {
            let pointer = self.extensions["KHR_animation_pointer"]["pointer"].as_str()?;
            let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
            (node.parse().ok()?, path)
        } else {
            (self.node?, self.path.as_str())
        };
        matches!(path, "translation" | "rotation" | "scale" | "weights").then_some((node, path))
    }
}

pub fn read(
    name: &str,
    animation: &Animation,
    skeleton: &Skeleton,
    nodes: &Nodes,
    morphs: &Morphs,
    data: &Data,
) -> Result<Clip> {
    let warn = |warning: String| data.reading.warn(format!("clip `{name}`: {warning}"));
    let mut clip = Clip::new(name, 0.0);
    for channel in &animation.channels {
        let Some((node, path)) = channel.target.resolve() else {
            warn("channels that animate neither a node's transform nor its morph weights are left out".into());
            continue;
        };
        let joint = nodes.joint(node);
        let subject = || format!("the {path} of `{}`", skeleton.joints()[joint].name);
        let mut add = || {
            let keys = Keys::new(item("sampler", &animation.samplers, channel.sampler)?, data)?;
            let Some(&last) = keys.times.last() else { return Ok(Some("has no keys")) };
            clip.duration = clip.duration.larger(last);
            let repeated = match (path, morphs.get(&node)) {
                ("translation", _) => clip.joint_mut(joint).translation.replace(keys.track(data)?).is_some(),
                ("rotation", _) => clip.joint_mut(joint).rotation.replace(keys.track(data)?).is_some(),
                ("scale", _) => clip.joint_mut(joint).scale.replace(keys.track(data)?).is_some(),
                (_, Some(curves)) => keys.add_weights(&mut clip, curves.clone(), data)?,
                (_, None) => return Ok(Some("is left out, since the node has no morph targets")),
            };
            Ok(repeated.then_some("replaces an earlier one"))
        };
        if let Some(doubt) = add().map_err(|error: Error| error.within(subject()))? {
            warn(format!("the channel for {} {doubt}", subject()));
        }
    }
    check_duration(clip.duration.into())?;
    clip.events = events::read(&animation.extras, clip.duration, warn);
    Ok(clip)
}

/// A sampler whose values are still to be read.
struct Keys {
    interpolation: Interpolation,
    times: Vec<f32>,
    output: usize,
}

impl Keys {
    fn new(sampler: &Sampler, data: &Data) -> Result<Self> {
        let interpolation = match sampler.interpolation.as_deref() {
            Some("STEP") => Interpolation::Step,
            Some("LINEAR") | None => Interpolation::Linear,
            Some("CUBICSPLINE") => Interpolation::Cubic,
            Some(other) => {
                let unknown = Error::unknown("interpolation", other, ["STEP", "LINEAR", "CUBICSPLINE"]);
                return Err(Error::invalid(unknown.message()));
            }
        };
        Ok(Self { interpolation, times: data.scalars(sampler.input)?, output: sampler.output })
    }

    fn track<const N: usize>(self, data: &Data) -> Result<Track<N>> {
        Track::new(self.interpolation, self.times, data.floats(self.output)?)
    }

    /// Splits the interleaved weights into a track for each curve. Returns whether they had tracks already.
    fn add_weights(self, clip: &mut Clip, curves: Range<usize>, data: &Data) -> Result<bool> {
        let values = data.scalars(self.output)?;
        let (keys, targets) = (self.times.len(), curves.len());
        let per_key = if self.interpolation == Interpolation::Cubic { 3 } else { 1 };
        let needed = keys.saturating_mul(per_key * targets);
        if values.len() != needed {
            let cause =
                format!("{keys} keys of {targets} targets need {needed} values, but there are {}", values.len());
            return Err(Error::invalid(cause));
        }
        data.reading.reserve(targets, size_of::<Track<1>>() + size_of_val(&self.times[..]))?;
        let repeated = clip.curves.contains_key(&curves.start);
        for (target, curve) in curves.enumerate() {
            let own = values[target..].iter().step_by(targets).map(|&value| [value]).collect();
            clip.curves.insert(curve, Track::new(self.interpolation, self.times.clone(), own)?);
        }
        Ok(repeated)
    }
}
