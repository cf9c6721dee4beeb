//! From a file of any format to an asset.

use crate::reading::Reading;
use crate::{Options, gltf};
use std::path::Path;
use throng_core::Result;
use throng_core::asset::Asset;

/// What a file held.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Imported {
    /// The skeleton, skins, curves and clips.
    pub asset: Asset,
    /// What was doubtful or left out, in sentences for the user.
    pub warnings: Vec<String>,
}

/// Reads a glTF or GLB file.
pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Imported> {
    let path = path.as_ref();
    let reading = Reading::new(Some(path), options);
    reading.read_file(path).and_then(|bytes| read(&bytes, &reading)).map_err(|error| error.in_file(path))
}

/// As [`load`], for a file that is in memory. It opens no file, so a glTF must hold its own buffers.
pub fn from_bytes(bytes: &[u8], options: &Options) -> Result<Imported> {
    let reading = Reading::new(None, options);
    reading.count_input(bytes.len() as u64)?;
    read(bytes, &reading)
}

fn read(bytes: &[u8], reading: &Reading) -> Result<Imported> {
    let asset = gltf::read(bytes, reading)?;
    Ok(Imported { asset, warnings: reading.take_warnings() })
}
