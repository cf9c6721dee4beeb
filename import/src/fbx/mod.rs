//! FBX, binary or ASCII. ufbx parses it, converts its space, and folds pivots and pre-rotations into plain transforms.

mod inherit;
mod mesh;
mod rig;
mod take;

use crate::Imported;
use crate::names::{or_numbered, unique};
use crate::reading::{Reading, check_count};
use glam::DAffine3;
use rig::Rig;
use take::Take;
use throng_core::asset::{Asset, Matrix3x4, Skeleton};
use throng_core::{Error, Result, text};
use ufbx::{AllocatorOpts, CoordinateAxes, ErrorType, LoadOpts, SceneRoot};

const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary";

pub(crate) fn read(bytes: &[u8], reading: &Reading) -> Result<Imported> {
    let scene = parse(bytes, reading)?;
    for warning in &scene.metadata.warnings {
        reading.warn(format!("ufbx warns: {}", warning.description));
    }
    check_count("clips", scene.anim_stacks.len())?;
    let names =
        scene.anim_stacks.iter().enumerate().map(|(at, stack)| or_numbered(Some(&stack.element.name), "clip", at));
    let takes = scene.anim_stacks.iter().zip(unique(names.collect())).map(|(stack, name)| {
        Take::bake(&scene, stack, &name, reading).map_err(|error| error.within(format_args!("clip `{name}`")))
    });
    let takes: Vec<Take> = takes.collect::<Result<_>>()?;

    let rig = Rig::new(&scene, &takes, reading)?;
    let mut asset = Asset::new(Skeleton::new(rig.joints(reading)?)?);
    for deformer in &scene.skin_deformers {
        asset.add_skin(rig.skin(deformer))?;
    }
    for (_, curve) in &rig.morphs {
        asset.add_curve(curve.clone())?;
    }
    for take in takes {
        let subject = format!("clip `{}`", take.name);
        asset.add_clip(rig.clip(take, reading).map_err(|error| error.within(subject))?)?;
    }
    let meshes = if reading.options.meshes { mesh::read_all(&scene, &rig, reading) } else { Vec::new() };
    crate::space::convert(Imported::new(asset, meshes), reading.options)
}

fn parse(bytes: &[u8], reading: &Reading) -> Result<SceneRoot> {
    let options = reading.options;
    let mut settings = LoadOpts {
        temp_allocator: allocator(reading),
        result_allocator: allocator(reading),
        file_format: ufbx::FileFormat::Fbx,
        ignore_embedded: true,
        node_depth_limit: Skeleton::MAX_JOINTS as u32,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        ..LoadOpts::default()
    };
    // What the caller overrides is converted afterwards, from the file's own numbers.
    if !options.file_space && options.unit.is_none() {
        settings.target_unit_meters = 1.0;
    }
    if !options.file_space && options.up.is_none() {
        settings.target_axes = CoordinateAxes::right_handed_y_up();
        settings.handedness_conversion_axis = ufbx::MirrorAxis::X;
    }
    // ufbx reads only plain 8-bit text. Old exporters use code pages, which it copes with and `decode` refuses.
    let text = if bytes.starts_with(BINARY_MAGIC) { None } else { text::decode(bytes).ok() };
    if text.as_deref().is_some_and(is_unfinished) {
        return Err(Error::invalid("the file is cut off: a section is unfinished or missing"));
    }
    ufbx::load_memory(text.as_ref().map_or(bytes, String::as_bytes), settings).map_err(|error| fault(&error, reading))
}

/// ufbx accepts text that ends early, and returns what it had read by then.
fn is_unfinished(text: &str) -> bool {
    let (mut depth, mut skip_to, mut closed) = (0_isize, None, false);
    for byte in text.bytes() {
        match (skip_to, byte) {
            (Some(end), _) => skip_to = Some(end).filter(|&end| end != byte),
            (None, b'"') => skip_to = Some(b'"'),
            (None, b';') => skip_to = Some(b'\n'),
            (None, b'{') => depth += 1,
            (None, b'}') => (depth, closed) = (depth - 1, true),
            (None, _) => closed &= !byte.is_ascii_graphic(),
        }
    }
    depth > 0 || !closed || !text.contains("Connections")
}

fn allocator(reading: &Reading) -> AllocatorOpts {
    // Zero would mean no limit.
    AllocatorOpts { memory_limit: reading.room().max(1), ..AllocatorOpts::default() }
}

fn fault(error: &ufbx::Error, reading: &Reading) -> Error {
    match error.type_ {
        ErrorType::MemoryLimit | ErrorType::AllocationLimit => reading.too_large(),
        ErrorType::NodeDepthLimit => {
            Error::limit(format!("nodes nest deeper than the limit of {}", Skeleton::MAX_JOINTS))
        }
        ErrorType::TruncatedFile | ErrorType::Io => Error::invalid("the file is cut off"),
        _ => Error::invalid(format!("the FBX data is damaged: {}", error.description.to_lowercase())),
    }
}

fn xyz(vector: ufbx::Vec3) -> [f32; 3] {
    [vector.x, vector.y, vector.z].map(|component| component as f32)
}

fn xyzw(rotation: ufbx::Quat) -> [f32; 4] {
    [rotation.x, rotation.y, rotation.z, rotation.w].map(|component| component as f32)
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}

fn matrix(matrix: &ufbx::Matrix) -> Matrix3x4 {
    Matrix3x4::from_affine(affine(matrix))
}

/// A node's position in `Scene::nodes`, where parents come before their children.
fn index(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}
