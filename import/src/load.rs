//! From a file of any format to an asset.

use crate::reading::Reading;
use crate::{GltfScene, Mesh, Options, bvh, gltf, space};
use std::path::Path;
use throng_core::asset::Asset;
use throng_core::{Error, Result};

/// What a file held.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Imported {
    /// The skeleton, skins, curves and clips.
    pub asset: Asset,
    /// Empty unless [`Options::meshes`] asks for them.
    pub meshes: Vec<Mesh>,
    /// What was doubtful or left out, in sentences for the user.
    pub warnings: Vec<String>,
}

impl Imported {
    pub(crate) fn new(asset: Asset, meshes: Vec<Mesh>) -> Self {
        Self { asset, meshes, warnings: Vec::new() }
    }
}

/// Reads a glTF, GLB, FBX or BVH file. Its content tells which, whatever it is named.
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

/// A glTF or GLB file's nodes, meshes, materials and images, or `None` for a file of another format.
pub fn gltf_scene(path: impl AsRef<Path>, options: &Options) -> Result<Option<GltfScene>> {
    let reading = Reading::new(Some(path.as_ref()), options);
    let read = |bytes: Vec<u8>| match Format::of(&bytes, reading.path)? {
        Format::Gltf => gltf::scene::read(&bytes, &reading).map(Some),
        Format::Bvh | Format::Fbx => Ok(None),
    };
    reading.read_file(path.as_ref()).and_then(read).map_err(|error| error.in_file(path.as_ref()))
}

fn read(bytes: &[u8], reading: &Reading) -> Result<Imported> {
    if let Some(unit) = reading.options.unit.filter(|unit| !(1e-9..=1e9).contains(unit)) {
        return Err(Error::argument(format!("`unit` is {unit}, which is no usable number of metres")));
    }
    let mut imported = match Format::of(bytes, reading.path)? {
        Format::Gltf => space::convert(gltf::read(bytes, reading)?, reading.options)?,
        Format::Bvh => space::convert(bvh::read(bytes, reading)?, reading.options)?,
        #[cfg(feature = "fbx")]
        Format::Fbx => crate::fbx::read(bytes, reading)?,
        #[cfg(not(feature = "fbx"))]
        Format::Fbx => return Err(Error::unsupported("this is FBX, and throng was built without its `fbx` feature")),
    };
    imported.warnings = reading.take_warnings();
    Ok(imported)
}

enum Format {
    Gltf,
    Bvh,
    Fbx,
}

impl Format {
    fn of(bytes: &[u8], path: Option<&Path>) -> Result<Self> {
        if bytes.starts_with(gltf::MAGIC) {
            return Ok(Self::Gltf);
        }
        // Keeping only ASCII sees through byte order marks and UTF-16.
        let ascii = bytes.iter().take(4096).filter(|byte| byte.is_ascii_graphic());
        let start: String = ascii.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
        let extension = path.and_then(Path::extension).unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            _ if bytes.is_empty() => Err(Error::invalid("the file is empty")),
            _ if start.starts_with("versionhttps://git-lfs") => {
                Err(Error::invalid("this is a Git LFS pointer and not the asset; `git lfs pull` fetches that"))
            }
            _ if start.starts_with('{') => Ok(Self::Gltf),
            _ if start.starts_with("kaydarafbx") || start.contains("fbxheaderextension") => Ok(Self::Fbx),
            _ if start.contains("hierarchyroot") => Ok(Self::Bvh),
            // The format's own reader has more to say about what is wrong.
            Some("gltf") => Ok(Self::Gltf),
            Some("bvh") => Ok(Self::Bvh),
            Some("fbx") => Ok(Self::Fbx),
            _ => Err(Error::invalid("the file is not glTF, GLB, FBX or BVH")),
        }
    }
}
