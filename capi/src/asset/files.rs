//! Assets from files and packs, clips from other assets, and writing packs.
//!
//! A build without the importers has the same functions, so that one header serves all builds.

#![cfg_attr(not(feature = "import"), allow(unused, reason = "the arguments are for the importers"))]

use super::ThrongAsset;
use crate::bytes::{self, ThrongBytes};
use crate::pointers::{Options, Text, array, choice, create, defaults, options_or_defaults, required};
use crate::status::{Failure, Result, ThrongStatus, guard};
use bytemuck::CheckedBitPattern;
use std::ffi::c_void;
use std::mem::MaybeUninit;
#[cfg(feature = "import")]
use throng::import;
use throng::model::GraphDef;
use throng::{PackOptions, Source};

/// The value of a block that needs the importers, or else an error.
macro_rules! with_importers {
    ($body:block) => {{
        #[cfg(feature = "import")]
        $body
        #[cfg(not(feature = "import"))]
        Err(Failure::without("import"))
    }};
}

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

/// A name in one asset, and a name in another.
#[repr(C)]
pub struct ThrongRenaming {
    pub from: Text,
    pub to: Text,
}

/// How to bring clips from one asset to another.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ThrongTransferOptions {
    pub size: usize,
    /// The clips to bring, and the names to give them. Default: all, under their own names.
    pub clips: *const ThrongRenaming,
    pub clip_count: usize,
    /// Joints of the source and those that follow them. They overrule and complete the automatic map.
    pub joints: *const ThrongRenaming,
    pub joint_count: usize,
    /// Fits the clips to a body of other proportions or bone axes. The fields below are for that.
    pub retarget: bool,
    /// Bends the legs so that planted feet stay put. Default: true.
    pub plant_feet: bool,
    /// Takes the first frame of the source's first clip as its rest pose.
    pub rest_in_first_frame: bool,
    /// The target's left and right ankle, where neither skeleton's names tell. Default: both null.
    pub feet: [Text; 2],
}

impl Default for ThrongTransferOptions {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            clips: std::ptr::null(),
            clip_count: 0,
            joints: std::ptr::null(),
            joint_count: 0,
            retarget: false,
            plant_feet: true,
            rest_in_first_frame: false,
            feet: [Text::NULL; 2],
        }
    }
}

// SAFETY: it begins with its size.
unsafe impl Options for ThrongTransferOptions {
    const DEFAULTS: &str = "throng_transfer_defaults";
}

#[cfg(feature = "import")]
impl ThrongTransferOptions {
    fn read(&self) -> Result<import::TransferOptions> {
        let pair = |pair: &ThrongRenaming| Ok((pair.from.read("from")?.into(), pair.to.read("to")?.into()));
        // SAFETY: the contract for arrays.
        let pairs = |pairs, count, name| unsafe { array(pairs, count, name) }?.iter().map(pair).collect::<Result<_>>();
        let mut transfer = import::TransferOptions::default()
            .clips(pairs(self.clips, self.clip_count, "clips")?)
            .joints(pairs(self.joints, self.joint_count, "joints")?)
            .plant_feet(self.plant_feet)
            .rest_in_first_frame(self.rest_in_first_frame);
        if !self.feet.into_iter().all(Text::is_null) {
            transfer.feet = Some([self.feet[0].read("feet[0]")?.into(), self.feet[1].read("feet[1]")?.into()]);
        }
        Ok(transfer)
    }
}

/// How to make a pack.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ThrongPackOptions {
    pub size: usize,
    /// The metres by which compression may move a point 3 cm from a joint. Default: 0.0001, which no one sees.
    pub max_error: f32,
}

impl Default for ThrongPackOptions {
    fn default() -> Self {
        Self { size: size_of::<Self>(), max_error: PackOptions::default().max_error }
    }
}

// SAFETY: it begins with its size.
unsafe impl Options for ThrongPackOptions {
    const DEFAULTS: &str = "throng_pack_defaults";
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

/// Fills options for bringing clips over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_transfer_defaults(options: *mut ThrongTransferOptions, size: usize) -> ThrongStatus {
    // SAFETY: the contract for options.
    unsafe { defaults(options, size) }
}

/// Adds the clips of another asset, matching joints by name. What did not match joins the asset's warnings. `options`
/// may be null. It needs the importers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_asset_transfer_clips(
    asset: *mut ThrongAsset,
    source: *const ThrongAsset,
    options: *const ThrongTransferOptions,
) -> ThrongStatus {
    guard(|| {
        if !asset.is_null() && std::ptr::eq(asset, source) {
            return Err(Failure::argument("`asset` and `source` are the same"));
        }
        // SAFETY: they are two live objects, and the options keep their contract.
        let (asset, source, options) = unsafe { (asset.as_mut(), source.as_ref(), options_or_defaults(options)?) };
        let (asset, source) = (required(asset, "asset")?, required(source, "source")?);
        with_importers!({
            let (bring, transfer) =
                (if options.retarget { import::retarget } else { import::transfer_clips }, options.read()?);
            let report = asset.change(|asset| bring(asset, &source.asset, &transfer))?;
            asset.warnings.extend(report.warnings);
            Ok(())
        })
    })
}

/// Adds the part of a clip between two times as a new clip. It needs the importers.
#[unsafe(no_mangle)]
pub extern "C" fn throng_asset_cut_clip(
    asset: Option<&mut ThrongAsset>,
    clip: Text,
    from: f32,
    to: f32,
    name: Text,
) -> ThrongStatus {
    guard(|| {
        let (asset, clip, name) = (required(asset, "asset")?, clip.read("clip")?, name.read("name")?);
        with_importers!({
            let part = import::cut(&asset.asset.clips()[asset.asset.find_clip(clip)?], name, from..to)?;
            asset.change(|asset| asset.add_clip(part).map(drop))
        })
    })
}

/// Fills options for making a pack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_pack_defaults(options: *mut ThrongPackOptions, size: usize) -> ThrongStatus {
    // SAFETY: the contract for options.
    unsafe { defaults(options, size) }
}

/// Packs an asset and the text of a graph. `options` may be null. It needs the importers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_asset_pack(
    asset: Option<&ThrongAsset>,
    graph: Text,
    options: *const ThrongPackOptions,
    pack: Option<&mut ThrongBytes>,
) -> ThrongStatus {
    guard(|| {
        let (asset, graph) = (required(asset, "asset")?, graph.read("graph")?);
        // SAFETY: the contract for options.
        let options = PackOptions::default().max_error(unsafe { options_or_defaults(options) }?.max_error);
        with_importers!({
            let source = Source::new(GraphDef::parse(graph)?, asset.asset.clone())?;
            bytes::replace(pack, "pack", source.pack(&options)?.bytes)
        })
    })
}
