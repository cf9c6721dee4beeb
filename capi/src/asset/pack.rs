//! Writing packs.

#![cfg_attr(not(feature = "import"), allow(unused, reason = "the arguments are for the importers"))]

use super::ThrongAsset;
use crate::bytes::{self, ThrongBytes};
use crate::pointers::{Options, defaults, options_or_defaults, required};
use crate::status::{ThrongStatus, guard};
use crate::text::Text;
use throng::model::GraphDef;
use throng::{PackOptions, Source};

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
