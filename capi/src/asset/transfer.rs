//! Clips from other assets, and parts of clips.

#![cfg_attr(not(feature = "import"), allow(unused, reason = "the arguments are for the importers"))]

use super::ThrongAsset;
use crate::pointers::{Options, array, defaults, options_or_defaults, required};
use crate::status::{Failure, Result, ThrongStatus, guard};
use crate::text::Text;
#[cfg(feature = "import")]
use throng::import;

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
