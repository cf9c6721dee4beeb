//! Assets from files and packs.

#![cfg_attr(not(feature = "import"), allow(unused, reason = "the arguments are for the importers"))]

use super::ThrongAsset;
use crate::pointers::{Options, array, choice, create, defaults, options_or_defaults};
use crate::status::{Result, ThrongStatus};
use crate::text::Text;
use bytemuck::CheckedBitPattern;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use throng::Source;
#[cfg(feature = "import")]
use throng::import;

/// A file's up axis.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "C makes its values")]
pub enum ThrongUp {
    /// As the format or file says. BVH says nothing, and is taken as Y up.
    Stated,
    Y,
    Z,
}

/// How a BVH joint's position channels combine with its offset.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "C makes its values")]
pub enum ThrongBvhPositions {
    /// The first frame decides.
    Detect,
    Replace,
    Add,
}

/// How to read a glTF, FBX or BVH file.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ThrongImportOptions {
    pub size: usize,
    /// Metres in one of the file's units. Default: 0, for what the format or file says.
    pub unit: f64,
    /// Default: THRONG_UP_STATED.
    pub up: MaybeUninit<ThrongUp>,
    /// Default: THRONG_BVH_POSITIONS_DETECT.
    pub bvh_positions: MaybeUninit<ThrongBvhPositions>,
    /// The most bytes to read, buffers included. Default: 2 GiB.
    pub max_bytes: u64,
    /// An asset may decode to 64 MiB plus this many times the bytes read. Default: 64.
    pub max_expansion: u32,
    /// Keeps the file's own units and axes.
    pub file_space: bool,
    /// Lets a glTF file name buffers outside its own folder.
    pub allow_outside_folder: bool,
}

impl Default for ThrongImportOptions {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            unit: 0.0,
            up: MaybeUninit::new(ThrongUp::Stated),
            bvh_positions: MaybeUninit::new(ThrongBvhPositions::Detect),
            max_bytes: 2 << 30,
            max_expansion: 64,
            file_space: false,
            allow_outside_folder: false,
        }
    }
}

// SAFETY: it begins with its size.
unsafe impl Options for ThrongImportOptions {
    const DEFAULTS: &str = "throng_import_defaults";
}

#[cfg(feature = "import")]
impl ThrongImportOptions {
    pub(crate) fn read(self) -> Result<import::Options> {
        let mut options = import::Options::default()
            .max_bytes(self.max_bytes)
            .max_expansion(self.max_expansion)
            .file_space(self.file_space)
            .allow_outside_folder(self.allow_outside_folder);
        options.unit = Some(self.unit).filter(|&unit| unit != 0.0);
        options.up = match choice(self.up, "up")? {
            ThrongUp::Stated => None,
            ThrongUp::Y => Some(import::Up::Y),
            ThrongUp::Z => Some(import::Up::Z),
        };
        options.bvh_positions = match choice(self.bvh_positions, "bvh_positions")? {
            ThrongBvhPositions::Detect => None,
            ThrongBvhPositions::Replace => Some(import::BvhPositions::Replace),
            ThrongBvhPositions::Add => Some(import::BvhPositions::Add),
        };
        Ok(options)
    }
}

impl From<Source> for ThrongAsset {
    fn from(source: Source) -> Self {
        Self::new(source.asset, source.warnings)
    }
}

/// Fills options for reading files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_import_defaults(options: *mut ThrongImportOptions, size: usize) -> ThrongStatus {
    // SAFETY: the contract for options.
    unsafe { defaults(options, size) }
}

/// Reads a pack's rig and clips or, with the importers, a glTF, GLB, FBX or BVH file. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_asset_load(
    path: Text,
    options: *const ThrongImportOptions,
    asset: Option<&mut MaybeUninit<Option<Box<ThrongAsset>>>>,
) -> ThrongStatus {
    create(asset, "asset", || {
        // SAFETY: the contract for options.
        let (path, options) = (path.path()?, unsafe { options_or_defaults(options) }?);
        if throng::unstable::is_pack(path) {
            return Ok(Source::load(path)?.into());
        }
        with_importers!({
            let imported = import::load(path, &options.read()?)?;
            Ok(ThrongAsset::new(imported.asset, imported.warnings))
        })
    })
}

/// Reads a glTF, GLB, FBX or BVH file that is in memory. It opens no file, so a glTF must hold its own buffers.
/// `options` may be null. It needs the importers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_asset_from_bytes(
    data: *const c_void,
    size: usize,
    options: *const ThrongImportOptions,
    asset: Option<&mut MaybeUninit<Option<Box<ThrongAsset>>>>,
) -> ThrongStatus {
    create(asset, "asset", || {
        // SAFETY: the contract for arrays and options.
        let (data, options) = unsafe { (array(data.cast::<u8>(), size, "data")?, options_or_defaults(options)?) };
        with_importers!({
            let imported = import::from_bytes(data, &options.read()?)?;
            Ok(ThrongAsset::new(imported.asset, imported.warnings))
        })
    })
}

/// Reads the rig and clips of a pack that is in memory, at any address.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_asset_from_pack(
    data: *const c_void,
    size: usize,
    asset: Option<&mut MaybeUninit<Option<Box<ThrongAsset>>>>,
) -> ThrongStatus {
    // SAFETY: the contract for arrays.
    create(asset, "asset", || Ok(Source::from_pack(unsafe { array(data.cast(), size, "data") }?)?.into()))
}
