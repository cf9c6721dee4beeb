//! A glTF document that is being added to, with its one buffer.

use crate::failure::{Failure, Result};
use serde_json::{Value, json};

/// glTF's codes for the types of components, and for what a buffer view is bound as.
pub const FLOAT: u32 = 5126;
pub const UNSIGNED_SHORT: u32 = 5123;
pub const UNSIGNED_INT: u32 = 5125;
pub const VERTICES: u32 = 34962;
pub const INDICES: u32 = 34963;

pub struct Document {
    pub json: Value,
    pub buffer: Vec<u8>,
}

/// A number that an accessor can hold.
pub trait Component: Copy {
    const CODE: u32;

    fn write(self, buffer: &mut Vec<u8>);
}

macro_rules! components {
    ($($type:ty = $code:ident),+) => {
        $(impl Component for $type {
            const CODE: u32 = $code;

            fn write(self, buffer: &mut Vec<u8>) {
                buffer.extend(self.to_le_bytes());
            }
        })+
    };
}
components!(f32 = FLOAT, u16 = UNSIGNED_SHORT, u32 = UNSIGNED_INT);

impl Document {
    /// Adds an item to one of the top-level lists, and returns its index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = if let Value::Array(items) = self.json[list].take() { items } else { Vec::new() };
        items.push(item);
        let index = items.len() - 1;
        self.json[list] = items.into();
        index
    }

    /// Adds an accessor with a buffer view of its own.
    pub fn accessor<T: Component, const N: usize>(&mut self, elements: &[[T; N]], target: Option<u32>) -> usize {
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        let mut view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": size_of_val(elements) });
        target.into_iter().for_each(|target| view["target"] = target.into());
        elements.as_flattened().iter().for_each(|component| component.write(&mut self.buffer));
        let shape = match N {
            1 => "SCALAR",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        let view = self.push("bufferViews", view);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": T::CODE, "count": elements.len(), "type": shape }),
        )
    }

    /// As [`Self::accessor`], with the bounds that positions and times must state.
    pub fn bounded<const N: usize>(&mut self, elements: &[[f32; N]], target: Option<u32>) -> usize {
        let index = self.accessor(elements, target);
        for (key, pick) in [("min", f32::min as fn(_, _) -> _), ("max", f32::max)] {
            let bound = |axis: usize| elements.iter().map(|element| element[axis]).reduce(pick);
            self.json["accessors"][index][key] = (0..N).filter_map(bound).collect();
        }
        index
    }

    pub fn into_glb(mut self) -> Result<Vec<u8>> {
        self.json["asset"]["generator"] = concat!("throng ", env!("CARGO_PKG_VERSION")).into();
        self.json["buffers"][0]["byteLength"] = self.buffer.len().into();
        // The format allows no empty list.
        let is_empty = |value: &Value| value.as_array().is_some_and(Vec::is_empty);
        self.json.as_object_mut().into_iter().for_each(|top| top.retain(|_, value| !is_empty(value)));

        let chunks = [(b"JSON", self.json.to_string().into_bytes(), b' '), (b"BIN\0", self.buffer, 0)];
        let length = 12 + chunks.iter().map(|(_, bytes, _)| 8 + bytes.len().next_multiple_of(4)).sum::<usize>();
        let length = u32::try_from(length).map_err(|_| Failure::about("GLB", "a file cannot hold over 4 GiB"))?;
        let mut glb = [*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].concat();
        for (kind, mut bytes, padding) in chunks {
            bytes.resize(bytes.len().next_multiple_of(4), padding);
            glb.extend([(bytes.len() as u32).to_le_bytes(), *kind].concat());
            glb.extend(bytes);
        }
        Ok(glb)
    }
}
