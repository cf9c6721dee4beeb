//! A glTF file's looks, kept whole for writing it again with other animations.

use super::data::Data;
use super::morphs::target_count;
use super::schema::BufferView;
use super::{container, parse, uri};
use crate::reading::Reading;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use throng_core::{Error, Result, text};

/// A glTF file less its animations, which needs no other file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GltfScene {
    /// The document, without `animations`. Nodes keep their indices.
    pub json: String,
    /// Buffer 0, which has all the data. What was compressed still is.
    pub buffer: Vec<u8>,
    /// Each node with morph targets, and how many. Their weights are the asset's first curves, in this order.
    pub morphs: Vec<(usize, usize)>,
    /// What was left out, in sentences for the user.
    pub warnings: Vec<String>,
}

const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// It concerns only animations.
const POINTER: &str = "KHR_animation_pointer";

pub(crate) fn read(bytes: &[u8], reading: &Reading) -> Result<GltfScene> {
    let (json, chunk) = container::split(bytes)?;
    let json = text::decode(json)?;
    let document = parse(&json)?;
    let data = Data::new(&document, chunk, reading);
    let mut tree: serde_json::Map<String, Value> =
        serde_json::from_str(&json).map_err(|cause| Error::invalid(cause.to_string()))?;
    let [_, _, accessors, views] =
        ["animations", "buffers", "accessors", "bufferViews"].map(|key| tree.shift_remove(key).unwrap_or_default());
    let mut tree = Value::Object(tree);

    let mut accessors = keep_used("accessor", &accessors, accessor_uses(&mut tree))?;
    let mut uses = Vec::new();
    accessors.iter_mut().map(|(_, accessor)| accessor).chain([&mut tree]).for_each(|part| view_uses(part, &mut uses));
    let mut store = Store { reading, buffer: Vec::new(), views: Vec::new(), expanded_bytes: 0, compression: None };
    for (index, view) in keep_used("buffer view", &views, uses)? {
        store
            .copy(view, &document.buffer_views[index], &data)
            .map_err(|error| error.within(format_args!("buffer view {index}")))?;
    }
    for (index, image) in items(&mut tree, "images").enumerate() {
        let Some(address) = image.get("uri").and_then(Value::as_str) else { continue };
        match uri::read(address, reading).and_then(|bytes| Ok((media_type(&bytes)?, bytes))) {
            Ok((kind, bytes)) => {
                (image["bufferView"], image["mimeType"]) = (json!(store.views.len()), json!(kind));
                let view = store.append(json!({}), &bytes)?;
                store.views.push(view);
                image.as_object_mut().map(|image| image.shift_remove("uri"));
            }
            Err(error) => reading.warn(format!("image {index} stays a reference: {error}")),
        }
    }
    let mut buffers = vec![json!({ "byteLength": store.buffer.len() })];
    if let Some(extension) = store.compression {
        buffers.push(json!({ "byteLength": store.expanded_bytes, "extensions": { extension: { "fallback": true } } }));
    }
    for key in ["extensionsUsed", "extensionsRequired"] {
        let is_kept = |name: &Value| name != POINTER && !MESHOPT.iter().any(|own| name == own);
        let kept = items(&mut tree, key).map(Value::take).filter(is_kept);
        let names = kept.chain(store.compression.map(Value::from)).collect();
        tree[key] = names;
    }
    tree["buffers"] = buffers.into();
    tree["accessors"] = accessors.into_iter().map(|(_, accessor)| accessor).collect();
    tree["bufferViews"] = store.views.into();

    let counts = document.nodes.iter().map(|node| target_count(&document, node)).enumerate();
    let morphs = counts.filter(|&(_, count)| count > 0).collect();
    Ok(GltfScene { json: tree.to_string(), buffer: store.buffer, morphs, warnings: reading.take_warnings() })
}

/// The new buffer views, and their data.
struct Store<'a> {
    reading: &'a Reading<'a>,
    buffer: Vec<u8>,
    views: Vec<Value>,
    /// Compressed views lie in buffer 1, which has this length and no data.
    expanded_bytes: usize,
    compression: Option<&'static str>,
}

impl Store<'_> {
    /// Puts bytes in the buffer, and points a view or a meshopt stream at them.
    fn append(&mut self, mut table: Value, bytes: &[u8]) -> Result<Value> {
        self.reading.reserve(bytes.len(), 1)?;
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        let place = [("buffer", 0), ("byteOffset", self.buffer.len()), ("byteLength", bytes.len())];
        table
            .as_object_mut()
            .into_iter()
            .for_each(|table| table.extend(place.map(|(key, own)| (key.into(), own.into()))));
        self.buffer.extend(bytes);
        Ok(table)
    }

    fn copy(&mut self, mut view: Value, read: &BufferView, data: &Data) -> Result<()> {
        let extension = MESHOPT.into_iter().find(|&name| view["extensions"][name].is_object());
        if let Some((name, stream)) = extension.zip(read.extensions.meshopt.as_ref()) {
            let bytes = data.slice(stream.buffer, stream.byte_offset, stream.byte_length)?;
            view["extensions"][name] = self.append(view["extensions"][name].take(), bytes)?;
            (view["buffer"], view["byteOffset"]) = (json!(1), json!(self.expanded_bytes));
            self.reading.reserve(read.byte_length, 1)?;
            self.expanded_bytes += read.byte_length.next_multiple_of(4);
            self.compression = Some(name);
        } else {
            view = self.append(view, data.slice(read.buffer, read.byte_offset, read.byte_length)?)?;
        }
        self.views.push(view);
        Ok(())
    }
}

fn items<'a>(table: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    table.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn entries(table: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    table.as_object_mut().into_iter().flatten()
}

/// The items of `list` that `uses` index, each with its old index. The uses are renumbered to match.
fn keep_used(what: &str, list: &Value, uses: Vec<&mut Value>) -> Result<Vec<(usize, Value)>> {
    let (mut kept, mut places) = (Vec::new(), BTreeMap::new());
    for used in uses {
        let found = used.as_u64().and_then(|index| Some((index as usize, list.get(usize::try_from(index).ok()?)?)));
        let (index, item) = found.ok_or_else(|| Error::invalid(format!("there is no {what} {used}")))?;
        *used = json!(places.entry(index).or_insert_with(|| {
            kept.push((index, item.clone()));
            kept.len() - 1
        }));
    }
    Ok(kept)
}

/// Every index of an accessor outside the animations.
fn accessor_uses(tree: &mut Value) -> Vec<&mut Value> {
    let mut uses = Vec::new();
    for (key, list) in entries(tree) {
        for item in list.as_array_mut().into_iter().flatten() {
            match key.as_str() {
                "skins" => uses.extend(item.get_mut("inverseBindMatrices")),
                "meshes" => items(item, "primitives").for_each(|primitive| primitive_uses(primitive, &mut uses)),
                "nodes" => {
                    let instances = item.pointer_mut("/extensions/EXT_mesh_gpu_instancing/attributes");
                    uses.extend(instances.into_iter().flat_map(entries).map(|(_, index)| index));
                }
                _ => {}
            }
        }
    }
    uses
}

fn primitive_uses<'a>(primitive: &'a mut Value, uses: &mut Vec<&'a mut Value>) {
    for (key, value) in entries(primitive) {
        match key.as_str() {
            "indices" => uses.push(value),
            "attributes" => uses.extend(entries(value).map(|(_, index)| index)),
            "targets" => {
                uses.extend(value.as_array_mut().into_iter().flatten().flat_map(entries).map(|(_, index)| index));
            }
            _ => {}
        }
    }
}

/// The format and its extensions all call such an index `bufferView`. What is in `extras` is the author's own.
fn view_uses<'a>(part: &'a mut Value, uses: &mut Vec<&'a mut Value>) {
    match part {
        Value::Array(items) => items.iter_mut().for_each(|item| view_uses(item, uses)),
        Value::Object(table) => {
            for (key, value) in table.iter_mut().filter(|(key, _)| *key != "extras") {
                if key == "bufferView" { uses.push(value) } else { view_uses(value, uses) }
            }
        }
        _ => {}
    }
}

/// Judged by content, so that a file which is no image never ends up in the result.
fn media_type(image: &[u8]) -> Result<&'static str> {
    let marks: [(usize, &[u8], _); 5] = [
        (0, b"\x89PNG", "image/png"),
        (0, b"\xff\xd8\xff", "image/jpeg"),
        (8, b"WEBP", "image/webp"),
        (1, b"KTX 20", "image/ktx2"),
        (4, b"ftypavif", "image/avif"),
    ];
    let found = marks.into_iter().find(|(at, mark, _)| image.get(*at..).is_some_and(|rest| rest.starts_with(mark)));
    found.map(|(.., kind)| kind).ok_or_else(|| Error::invalid("it is not PNG, JPEG, WebP, KTX2 or AVIF"))
}
