//! glTF 2.0 and GLB, whose units and axes are ours already.

mod animation;
mod container;
mod data;
mod events;
mod mesh;
mod meshopt;
mod morphs;
mod rig;
pub(crate) mod scene;
mod schema;
mod surface;
mod uri;

pub(crate) use container::MAGIC;

use crate::Imported;
use crate::names::{or_numbered, unique};
use crate::reading::{Reading, check_count};
use data::Data;
use rig::Nodes;
use schema::Document;
use serde::Deserialize;
use throng_core::asset::Asset;
use throng_core::{Error, Result, text};

pub(crate) fn read(bytes: &[u8], reading: &Reading) -> Result<Imported> {
    let (json, binary_chunk) = container::split(bytes)?;
    let document = parse(&text::decode(json)?)?;
    for extension in document.extensions_required.iter().filter(|name| !is_harmless(name)) {
        reading.warn(format!("the file requires the extension `{extension}`, which is ignored"));
    }
    let data = Data::new(&document, binary_chunk, reading);
    let nodes = Nodes::new(&document)?;
    let mut asset = Asset::new(nodes.skeleton(&document, reading)?);
    for (index, skin) in document.skins.iter().enumerate() {
        asset.add_skin(nodes.skin(skin, &data).map_err(|error| error.within(format_args!("skin {index}")))?)?;
    }
    let morphs = morphs::add_curves(&mut asset, &document, reading)?;

    check_count("clips", document.animations.len())?;
    let names = document.animations.iter().enumerate().map(|(at, clip)| or_numbered(clip.name.as_deref(), "clip", at));
    for (animation, name) in document.animations.iter().zip(unique(names.collect())) {
        let clip = animation::read(&name, animation, asset.skeleton(), &nodes, &morphs, &data);
        asset.add_clip(clip.map_err(|error| error.within(format_args!("clip `{name}`")))?)?;
    }
    let meshes = if reading.options.meshes { mesh::read_all(&asset, &nodes, &data) } else { Vec::new() };
    Ok(Imported::new(asset, meshes))
}

fn parse(json: &str) -> Result<Document> {
    serde_json::from_str(json).map_err(|error| {
        if let Some(version) = old_version(json) {
            return Error::unsupported(format!("this is glTF {version}; only glTF 2 can be read"));
        }
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = if error.is_eof() { "the file is cut off: its JSON does not end" } else { cause };
        Error::invalid(cause).at(error.line(), error.column().max(1))
    })
}

/// glTF 1 has objects where glTF 2 has lists, which would otherwise be reported as a wrong type.
fn old_version(json: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Header {
        asset: serde_json::Value,
    }
    let header: Header = serde_json::from_str(json).ok()?;
    header.asset["version"].as_str().filter(|version| !version.starts_with('2')).map(str::to_owned)
}

/// Whether we read an extension, or know that it concerns only looks.
fn is_harmless(extension: &str) -> bool {
    const SUBJECTS: [&str; 7] =
        ["material", "texture", "light", "draco", "meshopt", "quantization", "animation_pointer"];
    SUBJECTS.iter().any(|subject| extension.contains(subject))
}
