//! The arguments that name a graph, and reading it with its rig and clips.

use super::{ImportFlags, is_asset, is_demo};
use crate::{humanoid, print};
use clap::Args;
use std::path::{Path, PathBuf};
use throng::asset::Asset;
use throng::model::GraphDef;
use throng::unstable::{asset_options, is_pack, source_with_asset};
use throng::{Error, Graph, Result, Source, import};

/// Compiles what was read from `path`, and prints the compiler's warnings.
pub fn compile(source: &Source, path: &Path) -> Result<Graph> {
    let graph = source.compile().map_err(|error| if is_demo(path) { error } else { error.in_file(path) })?;
    // The importers' come first, and are printed already.
    graph.warnings().iter().skip(source.warnings.len()).for_each(|warning| print::remark("warning", warning));
    Ok(graph)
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
