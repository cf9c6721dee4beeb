//! A primitive's normals, base colour and texture. A part that cannot be read is a warning, and is left out.

use super::data::Data;
use super::schema::{Primitive, item};
use super::uri;
use crate::Surface;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;
use throng_core::{Error, Result};

/// The images that have been read, by index, so that meshes share them.
pub type Images = BTreeMap<usize, Arc<[u8]>>;

pub fn read(name: &str, primitive: &Primitive, vertices: usize, data: &Data, images: &mut Images) -> Surface {
    let warn = |part: &str, error: Error| data.reading.warn(format!("`{name}` goes without its {part}: {error}"));
    let mut surface = Surface::default();
    match attribute(primitive, "NORMAL", vertices, data) {
        Ok(normals) => surface.normals = normals,
        Err(error) => warn("normals", error),
    }
    let Some(material) = index(&primitive.material) else { return surface };
    let material = &data.document.materials[material]["pbrMetallicRoughness"];
    surface.color = Some(numbers(&material["baseColorFactor"]).unwrap_or([1.0; 4]));

    let texture = &material["baseColorTexture"];
    let Some(source) = index(&texture["index"]).and_then(|at| index(&data.document.textures[at]["source"])) else {
        return surface;
    };
    match uvs(primitive, texture, vertices, data).and_then(|uvs| Ok((uvs, image(source, data, images)?))) {
        Ok((uvs, image)) => (surface.uvs, surface.image) = (uvs, Some(image)),
        Err(error) => warn("texture", error),
    }
    surface
}

/// Empty if the primitive has none.
fn attribute<const N: usize>(primitive: &Primitive, key: &str, vertices: usize, data: &Data) -> Result<Vec<[f32; N]>> {
    let Some(&accessor) = primitive.attributes.get(key) else { return Ok(Vec::new()) };
    let values = data.floats::<N>(accessor)?;
    if values.len() != vertices || !values.as_flattened().iter().all(|number| number.is_finite()) {
        return Err(Error::invalid(format!("`{key}` does not have finite numbers for each vertex")));
    }
    Ok(values)
}

fn uvs(primitive: &Primitive, texture: &Value, vertices: usize, data: &Data) -> Result<Vec<[f32; 2]>> {
    let key = format!("TEXCOORD_{}", index(&texture["texCoord"]).unwrap_or(0));
    // Quantised files keep the range of their coordinates here.
    let transform = &texture["extensions"]["KHR_texture_transform"];
    let offset = numbers(&transform["offset"]).unwrap_or([0.0; 2]);
    let scale = numbers(&transform["scale"]).unwrap_or([1.0; 2]);
    let mut uvs = attribute::<2>(primitive, &key, vertices, data)?;
    for uv in &mut uvs {
        *uv = [0, 1].map(|axis| (offset[axis] + scale[axis] * uv[axis]).clamp(f32::MIN, f32::MAX));
    }
    if uvs.is_empty() { Err(Error::invalid(format!("it has no `{key}`"))) } else { Ok(uvs) }
}

fn image(source: usize, data: &Data, images: &mut Images) -> Result<Arc<[u8]>> {
    if let Some(known) = images.get(&source) {
        return Ok(known.clone());
    }
    let image = &data.document.images[source];
    let bytes: Arc<[u8]> = match (image["uri"].as_str(), index(&image["bufferView"])) {
        (Some(uri), _) => uri::read(uri, data.reading)?.into(),
        (None, Some(view)) => {
            let length = item("buffer view", &data.document.buffer_views, view)?.byte_length;
            data.reading.reserve(length, 1)?;
            data.view(view)?.into()
        }
        (None, None) => return Err(Error::invalid(format!("image {source} has no data"))),
    };
    Ok(images.entry(source).or_insert(bytes).clone())
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

fn numbers<const N: usize>(list: &Value) -> Option<[f32; N]> {
    let finite = |number: &Value| Some(number.as_f64()? as f32).filter(|number| number.is_finite());
    list.as_array()?.iter().map(finite).collect::<Option<Vec<_>>>()?.try_into().ok()
}
