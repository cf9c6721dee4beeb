//! Compiling graphs from files, text and packs.

use super::ThrongGraph;
use crate::asset::ThrongAsset;
use crate::asset::files::ThrongImportOptions;
use crate::pointers::{Options, array, create, defaults, options_or_defaults, required};
use crate::status::{Result, ThrongStatus};
use crate::text::Text;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::path::Path;
use throng::asset::Asset;
use throng::model::GraphDef;
use throng::{Graph, Source, unstable};

/// How to read a graph file and the files that it names.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ThrongLoadOptions {
    pub size: usize,
    /// Stands in for the asset that the graph names, or that a pack holds. Default: null, for that one.
    pub asset: *const ThrongAsset,
    /// What these set overrules what the graph says about its `asset`, and their `max_bytes` and `max_expansion` hold
    /// for each import too. Default: null.
    pub import_options: *const ThrongImportOptions,
    /// For a graph that you do not trust: every file that it names must be in its own folder.
    pub confine: bool,
}

impl Default for ThrongLoadOptions {
    fn default() -> Self {
        Self { size: size_of::<Self>(), asset: std::ptr::null(), import_options: std::ptr::null(), confine: false }
    }
}

// SAFETY: it begins with its size.
unsafe impl Options for ThrongLoadOptions {
    const DEFAULTS: &str = "throng_load_defaults";
}

impl ThrongLoadOptions {
    fn load(&self, path: &Path) -> Result<Source> {
        // SAFETY: the contract for pointers and options.
        let (asset, import) = unsafe { (self.asset.as_ref(), options_or_defaults(self.import_options)?) };
        let definition = match (unstable::is_pack(path), asset) {
            (true, None) => return Ok(Source::load(path)?),
            (true, Some(_)) => Source::load(path)?.definition,
            _ if self.confine => GraphDef::read_confined(path)?,
            _ => GraphDef::read(path)?,
        };
        gather(definition, asset.map(|own| own.asset.clone()), import)
    }
}

#[cfg(feature = "import")]
fn gather(definition: GraphDef, asset: Option<Asset>, import: ThrongImportOptions) -> Result<Source> {
    Ok(match asset {
        Some(asset) => unstable::source_with_asset(definition, asset, &import.read()?)?,
        None => Source::import(definition, &import.read()?)?,
    })
}

#[cfg(not(feature = "import"))]
fn gather(definition: GraphDef, asset: Option<Asset>, _: ThrongImportOptions) -> Result<Source> {
    let asset = asset.ok_or_else(|| definition.locate("asset", unstable::without_importers()))?;
    Ok(Source::new(definition, asset)?)
}

/// Fills options for loading a graph.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_load_defaults(options: *mut ThrongLoadOptions, size: usize) -> ThrongStatus {
    // SAFETY: the contract for options.
    unsafe { defaults(options, size) }
}

/// Reads a pack, or a graph file and the files that it names, and compiles it. `options` may be null. A graph file's
/// `asset` and `import` need the importers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_graph_load(
    path: Text,
    options: *const ThrongLoadOptions,
    graph: Option<&mut MaybeUninit<Option<Box<ThrongGraph>>>>,
) -> ThrongStatus {
    create(graph, "graph", || {
        // SAFETY: the contract for options.
        let (path, options) = (path.path()?, unsafe { options_or_defaults(options) }?);
        ThrongGraph::new(options.load(path)?.compile().map_err(|error| error.in_file(path))?)
    })
}

/// Compiles the text of a graph file, in TOML or JSON, against an asset. Paths in it start from the working directory,
/// and it is never confined.
#[unsafe(no_mangle)]
pub extern "C" fn throng_graph_from_text(
    text: Text,
    asset: Option<&ThrongAsset>,
    graph: Option<&mut MaybeUninit<Option<Box<ThrongGraph>>>>,
) -> ThrongStatus {
    create(graph, "graph", || {
        let definition = GraphDef::parse(text.read("text")?)?;
        ThrongGraph::new(Source::new(definition, required(asset, "asset")?.asset.clone())?.compile()?)
    })
}

/// Compiles a pack that is in memory, at any address.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_graph_from_pack(
    data: *const c_void,
    size: usize,
    graph: Option<&mut MaybeUninit<Option<Box<ThrongGraph>>>>,
) -> ThrongStatus {
    // SAFETY: the contract for arrays.
    create(graph, "graph", || ThrongGraph::new(Graph::from_pack(unsafe { array(data.cast(), size, "data") }?)?))
}
