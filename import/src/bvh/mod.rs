//! BVH motion capture: one skeleton and one take, in units and axes that the file does not state.

mod hierarchy;
mod motion;
mod words;

use crate::Imported;
use crate::math::floats;
use crate::names::{or_numbered, unique};
use crate::reading::Reading;
use glam::DVec3;
use std::path::Path;
use throng_core::asset::{Asset, Joint, Skeleton, Transform};
use throng_core::{Result, text};
use words::Words;

/// A skeleton that spans more units than this is unlikely to be in metres.
const PLAUSIBLE_METRES: f64 = 5.0;

pub(crate) fn read(bytes: &[u8], reading: &Reading) -> Result<Imported> {
    let text = text::decode(bytes)?;
    let mut words = Words::new(&text);
    let bones = hierarchy::read(&mut words)?;

    let given: Vec<_> = bones.iter().enumerate().map(|(at, bone)| or_numbered(Some(bone.name), "joint", at)).collect();
    let mut joints = Vec::new();
    for ((bone, given), name) in bones.iter().zip(&given).zip(unique(given.clone())) {
        if name != *given {
            reading.warn(format!("two joints are named `{given}`; the later is now `{name}`"));
        }
        joints.push(Joint::new(name, bone.parent, Transform::from_translation(floats(bone.offset))));
    }
    let mut asset = Asset::new(Skeleton::new(joints)?);

    let name = reading.path.and_then(Path::file_stem).map_or("clip_0".into(), |stem| stem.to_string_lossy());
    if let Some(clip) = motion::read(&mut words, &name, &bones, reading)? {
        asset.add_clip(clip)?;
    }
    if words.saw_decimal_comma {
        reading.warn("commas in numbers are read as decimal points".into());
    }
    let span = span(asset.skeleton());
    if span > PLAUSIBLE_METRES && reading.options.unit.is_none() && !reading.options.file_space {
        reading.warn(format!(
            "BVH states no unit, and as metres the skeleton spans {span:.1}; set `unit`, to 0.01 for centimetres"
        ));
    }
    Ok(Imported::new(asset, Vec::new()))
}

/// The longest side of the box around the rest pose.
fn span(skeleton: &Skeleton) -> f64 {
    let rest = skeleton.rest_model();
    let places = rest.iter().map(|joint| joint.translation);
    (places.clone().fold(DVec3::MIN, DVec3::max) - places.fold(DVec3::MAX, DVec3::min)).max_element()
}
