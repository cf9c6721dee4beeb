//! What stays the same until the next reload, as the page is told of it. `page/protocol.js` has the same shapes.

mod bones;
mod meshes;
mod targets;

use super::packet::Packet;
use super::report::show;
use super::stage::{POSITION, ROTATION};
use super::subject::{Kind, Subject};
use super::{DT, MAX_CHARACTERS};
use crate::shown::Shown;
use glam::{Mat4, Quat};
use serde::Serialize;
use throng::model::ParameterType;
use throng::outline::Outline;

#[derive(Serialize)]
struct Scene<'a> {
    number: u64,
    kind: Kind,
    title: &'a str,
    dt: f64,
    max_characters: usize,
    outline: &'a Outline,
    overridable: bool,
    parameters: Vec<Parameter<'a>>,
    targets: Vec<targets::Target<'a>>,
    sets: Vec<&'a str>,
    curves: Vec<&'a str>,
    /// Names and seconds.
    clips: Vec<(&'a str, f32)>,
    joints: usize,
    /// From the model to the actor, as a row-major 3x4 matrix.
    model_offset: &'a [f32],
    /// A character's longest side, and the middle and the bottom of its box.
    size: f32,
    centre: [f32; 3],
    lowest: f32,
    bones: Vec<bones::Bone>,
    #[serde(flatten)]
    meshes: meshes::Meshes<'a>,
}

#[derive(Serialize)]
struct Parameter<'a> {
    name: &'a str,
    kind: &'static str,
    /// Neither an expression nor the stage sets it.
    editable: bool,
    default: Option<Shown<'static>>,
    values: &'a [String],
}

impl<'a> From<throng::ParameterInfo<'a>> for Parameter<'a> {
    fn from(own: throng::ParameterInfo<'a>) -> Self {
        let throng::ParameterInfo { name, kind, is_settable, default_value, value_names: values, .. } = own;
        let is_placing = matches!((name, kind), (POSITION, ParameterType::Vec3) | (ROTATION, ParameterType::Quat));
        Self { name, kind: kind.name(), editable: is_settable && !is_placing, default: show(default_value), values }
    }
}

pub fn packet(subject: &Subject, number: u64) -> Vec<u8> {
    let (graph, definition, mut packet) = (&subject.graph, &subject.source.definition, Packet::default());
    let (asset, offset) = (graph.asset(), graph.model_offset());
    let offset = Mat4::from_rotation_translation(Quat::from_array(offset.rotation), offset.translation.into());
    let scene = Scene {
        number,
        kind: subject.kind,
        title: &subject.title,
        dt: DT,
        max_characters: MAX_CHARACTERS,
        outline: graph.outline(),
        overridable: definition.overridable,
        parameters: graph.parameters().map(Parameter::from).collect(),
        targets: targets::find(subject),
        sets: graph.animation_set_names().collect(),
        curves: asset.curves().iter().map(|curve| curve.name.as_str()).collect(),
        clips: asset.clips().iter().map(|clip| (clip.name.as_str(), clip.duration)).collect(),
        joints: asset.skeleton().joints().len(),
        model_offset: &offset.transpose().to_cols_array()[..12],
        size: subject.size(),
        centre: subject.bounds.centre().into(),
        lowest: subject.bounds.centre().y - subject.bounds.size().y / 2.0,
        bones: bones::of(subject),
        meshes: meshes::add(&subject.source.meshes, &mut packet),
    };
    packet.finish(&scene)
}
