//! Opening the assets and graphs that a command line names.

use crate::{humanoid, print};
use clap::{Args, ValueEnum};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use throng::asset::Asset;
use throng::model::GraphDef;
use throng::unstable::{asset_options, is_pack, source_with_asset};
use throng::{Error, Graph, Result, Source, import};

/// Whether a path means the built-in rig or graph. A file of that name comes first.
pub fn is_demo(path: &Path) -> bool {
    path.as_os_str() == "demo" && !path.is_file()
}

/// Whether a file is one that tools save a rig in, by its name or else by its first bytes.
pub fn is_asset(path: &Path) -> bool {
    let (extension, mut start) = (path.extension().unwrap_or_default(), Vec::new());
    // Only a plain file, since a look at a pipe would use up its bytes.
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(16).read_to_end(&mut start));
    }
    ["gltf", "glb", "fbx", "bvh"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        || ["glTF\x02", "Kaydara FBX", "HIERARCHY"].iter().any(|magic| start.starts_with(magic.as_bytes()))
}

/// Compiles what was read from `path`, and prints the compiler's warnings.
pub fn compile(source: &Source, path: &Path) -> Result<Graph> {
    let graph = source.compile().map_err(|error| if is_demo(path) { error } else { error.in_file(path) })?;
    // The importers' come first, and are printed already.
    graph.warnings().iter().skip(source.warnings.len()).for_each(|warning| print::remark("warning", warning));
    Ok(graph)
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Reading the asset")]
pub struct ImportFlags {
    /// Keep the file's own units and axes, rather than convert to metres with Y up
    #[arg(long, conflicts_with_all = ["unit", "up"])]
    file_space: bool,
    /// Metres in one of the file's units, such as 0.01 for centimetres
    #[arg(long, value_name = "METRES", value_parser = unit)]
    unit: Option<f64>,
    /// The axis that points up in the file
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    up: Option<Up>,
    /// Whether a BVH file's position channels replace a joint's offset or add to it [default: by the first frame]
    #[arg(long, value_name = "MODE", ignore_case = true)]
    bvh_positions: Option<BvhPositions>,
    /// Let a glTF file name buffers outside its own folder
    #[arg(long)]
    allow_outside_folder: bool,
    /// The most to read for one asset
    #[arg(long, value_name = "N", default_value_t = import::Options::default().max_bytes)]
    max_bytes: u64,
    /// An asset may decode to 64 MiB plus this many times its size
    #[arg(long, value_name = "TIMES", default_value_t = import::Options::default().max_expansion)]
    max_expansion: u32,
    #[arg(skip)]
    meshes: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Up {
    Y,
    Z,
}

#[derive(Clone, Copy, ValueEnum)]
enum BvhPositions {
    Replace,
    Add,
}

fn unit(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|unit: &f64| unit.is_finite() && *unit > 0.0).ok_or("expected a number over 0")
}

impl ImportFlags {
    /// The asset that an argument names. It prints the importer's warnings.
    pub fn load(&self, path: &Path) -> Result<Asset> {
        Ok(self.load_with_meshes(path)?.0)
    }

    /// There are meshes only after [`GraphSource::with_meshes`].
    pub fn load_with_meshes(&self, path: &Path) -> Result<(Asset, Vec<import::Mesh>)> {
        if is_demo(path) {
            return Ok((humanoid::asset()?, Vec::new()));
        }
        if is_pack(path) {
            return Ok((self.load_pack(path)?.asset, Vec::new()));
        }
        let imported = import::load(path, &self.options())?;
        for warning in &imported.warnings {
            print::remark("warning", format_args!("{}: {warning}", path.display()));
        }
        Ok((imported.asset, imported.meshes))
    }

    fn load_pack(&self, path: &Path) -> Result<Source> {
        if self.options().meshes(false) != import::Options::default() {
            print::remark(
                "warning",
                format_args!("{}: the flags for reading assets do nothing to a pack", path.display()),
            );
        }
        Source::load(path)
    }

    pub fn options(&self) -> import::Options {
        let mut options = import::Options::default();
        options.file_space = self.file_space;
        options.unit = self.unit;
        options.meshes = self.meshes;
        options.allow_outside_folder = self.allow_outside_folder;
        (options.max_bytes, options.max_expansion) = (self.max_bytes, self.max_expansion);
        options.up = self.up.map(|up| match up {
            Up::Y => import::Up::Y,
            Up::Z => import::Up::Z,
        });
        options.bvh_positions = self.bvh_positions.map(|positions| match positions {
            BvhPositions::Replace => import::BvhPositions::Replace,
            BvhPositions::Add => import::BvhPositions::Add,
        });
        options
    }
}

#[derive(Args, Clone)]
pub struct GraphSource {
    /// A TOML or JSON graph file, a pack, or `demo`
    pub graph: PathBuf,
    /// Use this file's rig and clips in place of the graph's `asset`
    #[arg(long, value_name = "FILE")]
    pub asset: Option<PathBuf>,
    /// Keep the graph and the script from naming files outside their own folders
    #[arg(long)]
    pub confine: bool,
    #[command(flatten)]
    pub import: ImportFlags,
}

/// A graph that is ready to run.
pub struct Loaded {
    pub graph: Graph,
    /// With the clips' keys, which a graph from a pack does not keep.
    pub asset: Asset,
}

impl GraphSource {
    /// The files that the graph at `path` is made from. If it cannot be read, it names no others.
    pub fn files(&self, path: &Path) -> Vec<PathBuf> {
        let is_text = path.is_file() && !is_pack(path) && !is_asset(path);
        let named = is_text.then(|| GraphDef::files_named_by(path, self.confine).unwrap_or_default());
        [path.into()].into_iter().chain(self.asset.clone()).chain(named.into_iter().flatten()).collect()
    }

    /// The file with the rig, and how it is read. A pack and the built-in rig have none.
    pub fn asset_file(&self) -> Result<Option<(PathBuf, import::Options)>> {
        let (flags, is_own_format) = (self.import.options(), |path: &Path| is_demo(path) || is_pack(path));
        Ok(match &self.asset {
            Some(path) => (!is_own_format(path)).then(|| (path.clone(), flags)),
            None if is_own_format(&self.graph) => None,
            None => {
                let definition = self.definition(&self.graph)?;
                definition.asset_path().zip(definition.asset.as_ref().map(|file| asset_options(file, &flags)))
            }
        })
    }

    /// Reads a graph file, but not its assets.
    pub fn definition(&self, path: &Path) -> Result<GraphDef> {
        if path.exists() && is_asset(path) {
            return Err(
                Error::invalid("this is an asset and not a graph; `throng init` writes one for it").in_file(path)
            );
        }
        if self.confine { GraphDef::read_confined(path) } else { GraphDef::read(path) }
    }

    /// Makes [`GraphSource::read`] read the asset's meshes too.
    pub fn with_meshes(mut self) -> Self {
        self.import.meshes = true;
        self
    }

    pub fn load(&self) -> Result<Loaded> {
        self.load_from(&self.graph)
    }

    /// Compiles any graph file or pack, with the asset that these flags choose for it.
    pub fn load_from(&self, path: &Path) -> Result<Loaded> {
        let source = self.read(path)?;
        Ok(Loaded { graph: compile(&source, path)?, asset: source.asset })
    }

    /// Gathers a graph's rig and clips, and prints the warnings.
    pub fn read(&self, path: &Path) -> Result<Source> {
        let definition = match (is_pack(path), &self.asset) {
            (true, None) => return self.import.load_pack(path),
            (true, Some(_)) => Source::load(path)?.definition,
            _ if is_demo(path) => GraphDef::parse(humanoid::GRAPH)?,
            _ => self.definition(path)?,
        };
        let source = match &self.asset {
            Some(asset) => {
                let (asset, meshes) = self.import.load_with_meshes(asset)?;
                let mut source = source_with_asset(definition, asset, &self.import.options())?;
                source.meshes = meshes;
                source
            }
            None if definition.asset.is_some() => Source::import(definition, &self.import.options())?,
            None => {
                if !is_demo(path) {
                    let note = "names no `asset`, so it runs on the built-in rig; `--asset FILE` chooses another";
                    print::remark("note", format_args!("{} {note}", path.display()));
                }
                source_with_asset(definition, humanoid::asset()?, &self.import.options())?
            }
        };
        source.warnings.iter().for_each(|warning| print::remark("warning", warning));
        Ok(source)
    }
}
