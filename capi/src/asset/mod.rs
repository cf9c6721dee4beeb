//! Rigs and clips: the object, and what it tells of itself.

/// The value of a block that needs the importers, or else an error. So one header serves all builds.
macro_rules! with_importers {
    ($body:block) => {{
        #[cfg(feature = "import")]
        $body
        #[cfg(not(feature = "import"))]
        Err($crate::status::Failure::without("import"))
    }};
}

mod arrays;
pub mod files;
mod pack;
mod transfer;

use crate::lent::Lent;
use crate::math::{ThrongMatrix, ThrongTransform};
use crate::pointers::{create, put, required};
use crate::status::{Result, ThrongStatus, guard};
use crate::text::Text;
use std::mem::MaybeUninit;
use std::sync::OnceLock;
use throng::asset::Asset;

/// In place of the index of a joint, where there is none.
pub const THRONG_NO_JOINT: i32 = -1;

/// A skeleton with its skins, curves and clips, which graphs are compiled against.
pub struct ThrongAsset {
    pub(crate) asset: Asset,
    warnings: Vec<String>,
    info: OnceLock<(ThrongAssetInfo, Lent)>,
}

/// A bone, or a node above or between bones.
#[repr(C)]
pub struct ThrongJoint {
    /// Where names repeat, a look-up finds the first.
    pub name: Text,
    /// The index of a joint before or after this one, or THRONG_NO_JOINT.
    pub parent: i32,
    /// Its transform in clips that do not animate it.
    pub rest: ThrongTransform,
}

/// The joints that a mesh is bound to.
#[repr(C)]
pub struct ThrongSkin {
    /// It may be empty.
    pub name: Text,
    /// Indices into the skeleton, in the order that the mesh's vertices count them.
    pub joints: *const u32,
    /// For each of those, the matrix from the mesh's space to that joint's, in the bind pose.
    pub inverse_binds: *const ThrongMatrix,
    /// How many there are of both.
    pub joint_count: usize,
}

/// A named number that clips animate beside the joints.
#[repr(C)]
pub struct ThrongCurve {
    /// Unique within the asset.
    pub name: Text,
    /// Its value in clips that do not animate it.
    pub rest: f32,
    /// For a morph weight, the name of the node whose mesh it deforms. Otherwise null.
    pub morph_of: Text,
}

/// A named moment or stretch of a clip.
#[repr(C)]
pub struct ThrongClipEvent {
    /// What the host is told.
    pub name: Text,
    /// Seconds from the clip's start.
    pub time: f32,
    /// When a ranged event ends. For a point event, this equals `time`.
    pub end: f32,
}

/// One of an asset's clips.
#[repr(C)]
pub struct ThrongClipInfo {
    /// Unique within the asset.
    pub name: Text,
    /// Seconds.
    pub duration: f32,
    /// Keys a second, in its densest track.
    pub frame_rate: f32,
    pub events: *const ThrongClipEvent,
    pub event_count: usize,
}

/// What an asset holds. Outputs have joints and curves in this order.
#[repr(C)]
pub struct ThrongAssetInfo {
    pub joints: *const ThrongJoint,
    pub joint_count: usize,
    pub skins: *const ThrongSkin,
    pub skin_count: usize,
    pub curves: *const ThrongCurve,
    pub curve_count: usize,
    pub clips: *const ThrongClipInfo,
    pub clip_count: usize,
    /// What the importers found doubtful, left out or could not match, in sentences for the user.
    pub warnings: *const Text,
    pub warning_count: usize,
}

pub fn joint_number(joint: Option<usize>) -> i32 {
    joint.map_or(THRONG_NO_JOINT, |joint| joint as i32)
}

impl ThrongAsset {
    pub(crate) fn new(asset: Asset, warnings: Vec<String>) -> Self {
        Self { asset, warnings, info: OnceLock::new() }
    }

    /// The info is dropped only once a change has succeeded.
    fn change<T>(&mut self, change: impl FnOnce(&mut Asset) -> throng::Result<T>) -> Result<T> {
        let made = change(&mut self.asset)?;
        self.info.take();
        Ok(made)
    }

    fn describe(&self) -> (ThrongAssetInfo, Lent) {
        let (asset, mut lent) = (&self.asset, Lent::default());
        let (joints, joint_count) = lent.list(asset.skeleton().joints(), |lent, joint| ThrongJoint {
            name: lent.text(&joint.name),
            parent: joint_number(joint.parent),
            rest: bytemuck::cast(joint.rest),
        });
        let (skins, skin_count) = lent.list(asset.skins(), |lent, skin| ThrongSkin {
            name: lent.text(&skin.name),
            joints: lent.list(&skin.joints, |_, &joint| joint as u32).0,
            inverse_binds: lent.list(&skin.inverse_binds, |_, &matrix| bytemuck::cast(matrix)).0,
            joint_count: skin.joints.len(),
        });
        let (curves, curve_count) = lent.list(asset.curves(), |lent, curve| ThrongCurve {
            name: lent.text(&curve.name),
            rest: curve.rest,
            morph_of: curve.morph_of.as_ref().map_or(Text::NULL, |node| lent.text(node)),
        });
        let (clips, clip_count) = lent.list(asset.clips(), |lent, clip| {
            let (events, event_count) = lent.list(&clip.events, |lent, event| ThrongClipEvent {
                name: lent.text(&event.name),
                time: event.time,
                end: event.end.unwrap_or(event.time),
            });
            let (name, duration, frame_rate) = (lent.text(&clip.name), clip.duration, clip.frame_rate());
            ThrongClipInfo { name, duration, frame_rate, events, event_count }
        });
        let (warnings, warning_count) = lent.texts(&self.warnings);
        let info = ThrongAssetInfo {
            joints,
            joint_count,
            skins,
            skin_count,
            curves,
            curve_count,
            clips,
            clip_count,
            warnings,
            warning_count,
        };
        (info, lent)
    }
}

/// Makes another asset with the same content. They share the memory of their clips.
#[unsafe(no_mangle)]
pub extern "C" fn throng_asset_copy(
    asset: Option<&ThrongAsset>,
    copy: Option<&mut MaybeUninit<Option<Box<ThrongAsset>>>>,
) -> ThrongStatus {
    create(copy, "copy", || {
        required(asset, "asset").map(|own| ThrongAsset::new(own.asset.clone(), own.warnings.clone()))
    })
}

/// Destroys an asset. Graphs that were compiled against it do not need it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_asset_destroy(asset: Option<Box<ThrongAsset>>) {
    drop(asset);
}

/// Lends a description, until the asset is changed or destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn throng_asset_info(
    asset: Option<&ThrongAsset>,
    info: Option<&mut MaybeUninit<*const ThrongAssetInfo>>,
) -> ThrongStatus {
    guard(|| {
        let asset = required(asset, "asset")?;
        put(info, "info", || Ok(&raw const asset.info.get_or_init(|| asset.describe()).0))
    })
}

fn find(
    asset: Option<&ThrongAsset>,
    name: Text,
    index: Option<&mut MaybeUninit<u32>>,
    search: fn(&Asset, &str) -> throng::Result<usize>,
) -> ThrongStatus {
    guard(|| put(index, "index", || Ok(search(&required(asset, "asset")?.asset, name.read("name")?)? as u32)))
}

/// The index of the joint of this name.
#[unsafe(no_mangle)]
pub extern "C" fn throng_asset_find_joint(
    asset: Option<&ThrongAsset>,
    name: Text,
    index: Option<&mut MaybeUninit<u32>>,
) -> ThrongStatus {
    find(asset, name, index, |asset, name| asset.skeleton().find_joint(name))
}

/// The index of the curve of this name.
#[unsafe(no_mangle)]
pub extern "C" fn throng_asset_find_curve(
    asset: Option<&ThrongAsset>,
    name: Text,
    index: Option<&mut MaybeUninit<u32>>,
) -> ThrongStatus {
    find(asset, name, index, Asset::find_curve)
}

/// The index of the clip of this name.
#[unsafe(no_mangle)]
pub extern "C" fn throng_asset_find_clip(
    asset: Option<&ThrongAsset>,
    name: Text,
    index: Option<&mut MaybeUninit<u32>>,
) -> ThrongStatus {
    find(asset, name, index, Asset::find_clip)
}
