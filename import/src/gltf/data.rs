//! Buffers, views and accessors. Each buffer is read when first needed, so unused ones may be missing.

use super::schema::{Accessor, Document, SparsePart, item};
use super::{meshopt, uri};
use crate::reading::Reading;
use std::array::from_fn;
use std::cell::OnceCell;
use throng_core::{Error, MinMax, Result};

pub struct Data<'a> {
    pub document: &'a Document,
    pub reading: &'a Reading<'a>,
    binary_chunk: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Result<Vec<u8>>>>,
    decompressed_views: Vec<OnceCell<Result<Vec<u8>>>>,
}

impl<'a> Data<'a> {
    pub fn new(document: &'a Document, binary_chunk: Option<&'a [u8]>, reading: &'a Reading) -> Self {
        let [buffers, decompressed_views] =
            [document.buffers.len(), document.buffer_views.len()].map(|count| vec![OnceCell::new(); count]);
        Self { document, reading, binary_chunk, buffers, decompressed_views }
    }

    /// An accessor's elements, which must have `N` components.
    pub fn floats<const N: usize>(&self, accessor: usize) -> Result<Vec<[f32; N]>> {
        self.elements(accessor, |value| value as f32)
    }

    pub fn integers<const N: usize>(&self, accessor: usize) -> Result<Vec<[u32; N]>> {
        self.elements(accessor, |value| value as u32)
    }

    pub fn scalars(&self, accessor: usize) -> Result<Vec<f32>> {
        Ok(self.floats::<1>(accessor)?.into_flattened())
    }

    fn elements<T: Copy, const N: usize>(&self, index: usize, convert: impl Fn(f64) -> T) -> Result<Vec<[T; N]>> {
        let accessor = item("accessor", &self.document.accessors, index)?;
        self.decode(accessor, convert).map_err(|error| error.within(format_args!("accessor {index}")))
    }

    fn decode<T: Copy, const N: usize>(&self, accessor: &Accessor, convert: impl Fn(f64) -> T) -> Result<Vec<[T; N]>> {
        let shape = match N {
            1 => "SCALAR",
            2 => "VEC2",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        if accessor.shape != shape {
            return Err(Error::invalid(format!("its type is `{}` where `{shape}` is needed", accessor.shape)));
        }
        let component = Component::new(accessor.component_type, accessor.normalized)?;
        let size = N * component.size;
        let element = |bytes: &[u8]| from_fn(|k| convert(component.read(&bytes[k * component.size..])));

        let rows = accessor.buffer_view.map(|view| self.rows(view, accessor.byte_offset, accessor.count, size));
        let rows = rows.transpose()?;
        self.reading.reserve(accessor.count, size_of::<[T; N]>())?;
        let mut elements: Vec<[T; N]> = match rows {
            Some(rows) => rows.map(element).collect(),
            None => vec![[convert(0.0); N]; accessor.count],
        };
        if let Some(sparse) = &accessor.sparse {
            if sparse.count > accessor.count {
                return Err(Error::invalid(format!("it replaces {} of {} elements", sparse.count, accessor.count)));
            }
            let index_type = Component::new(sparse.indices.component_type, false)?;
            let rows = |part: &SparsePart, size| self.rows(part.buffer_view, part.byte_offset, sparse.count, size);
            for (index, value) in rows(&sparse.indices, index_type.size)?.zip(rows(&sparse.values, size)?) {
                let index = index_type.read(index);
                if !(0.0..accessor.count as f64).contains(&index) {
                    return Err(Error::invalid(format!(
                        "sparse index {index} is past its {} elements",
                        accessor.count
                    )));
                }
                elements[index as usize] = element(value);
            }
        }
        Ok(elements)
    }

    /// `count` slices of a view, each at least `size` bytes long.
    fn rows(&self, view: usize, offset: usize, count: usize, size: usize) -> Result<impl Iterator<Item = &[u8]>> {
        let stated = item("buffer view", &self.document.buffer_views, view)?.byte_stride;
        let stride = stated.filter(|&stride| stride != 0).unwrap_or(size);
        if stride < size {
            return Err(Error::invalid(format!(
                "buffer view {view} has a stride of {stride} for {size}-byte elements"
            )));
        }
        let length = count.checked_sub(1).map_or(0, |gaps| gaps.saturating_mul(stride).saturating_add(size));
        let bytes = self.view(view)?.get(offset..).and_then(|rest| rest.get(..length));
        let overrun = || Error::invalid(format!("its {count} elements run past the end of buffer view {view}"));
        Ok(bytes.ok_or_else(overrun)?.chunks(stride))
    }

    /// # Panics
    /// If the file has no such view.
    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = &self.document.buffer_views[index];
        let Some(stream) = &view.extensions.meshopt else {
            return self.slice(view.buffer, view.byte_offset, view.byte_length);
        };
        let decompressed = self.decompressed_views[index].get_or_init(|| {
            let bytes = self.slice(stream.buffer, stream.byte_offset, stream.byte_length)?;
            self.reading.reserve(stream.count, stream.byte_stride)?;
            meshopt::decode(stream, bytes)
        });
        decompressed.as_deref().map_err(|error| error.clone().within(format_args!("buffer view {index}")))
    }

    pub fn slice(&self, index: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let bytes = match (&item("buffer", &self.document.buffers, index)?.uri, self.binary_chunk) {
            (Some(uri), _) => {
                let read = self.buffers[index].get_or_init(|| uri::read(uri, self.reading));
                read.as_deref().map_err(|error| error.clone().within(format_args!("buffer {index}")))?
            }
            (None, Some(chunk)) if index == 0 => chunk,
            (None, _) => return Err(Error::invalid(format!("buffer {index} has no data"))),
        };
        let (has, needed) = (bytes.len(), offset.saturating_add(length));
        let short =
            || Error::invalid(format!("buffer {index} is cut off: it has {has} bytes where {needed} are needed"));
        bytes.get(offset..needed).ok_or_else(short)
    }
}

/// How one number is stored.
#[derive(Clone, Copy)]
struct Component {
    size: usize,
    raw: fn(&[u8]) -> f64,
    /// For a normalised integer, the value that stands for 1.
    one: Option<f64>,
}

impl Component {
    fn new(code: u32, normalized: bool) -> Result<Self> {
        let new = |size, one: Option<f64>, raw| Ok(Self { size, raw, one: one.filter(|_| normalized) });
        match code {
            5120 => new(1, Some(127.0), |b| (b[0] as i8).into()),
            5121 => new(1, Some(255.0), |b| b[0].into()),
            5122 => new(2, Some(32767.0), |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => new(2, Some(65535.0), |b| u16::from_le_bytes([b[0], b[1]]).into()),
            5125 => new(4, None, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            5126 => new(4, None, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            _ => Err(Error::invalid(format!("{code} is no component type of glTF"))),
        }
    }

    fn read(self, bytes: &[u8]) -> f64 {
        let raw = (self.raw)(bytes);
        self.one.map_or(raw, |one| (raw / one).larger(-1.0))
    }
}
