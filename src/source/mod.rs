//! A graph together with its rig and clips: gathered from the files that tools save, or read from a pack.

#[cfg(feature = "import")]
mod files;
#[cfg(feature = "import")]
mod foot_markers;
mod pack;

#[cfg(feature = "import")]
pub use files::{asset_options, source_with_asset};
pub use pack::{Deviation, Pack, PackOptions, is_pack};

use crate::asset::Asset;
use crate::model::GraphDef;
use crate::{Graph, Result};
use std::path::Path;

/// All that a [`Graph`] is compiled from, and that a [`Pack`] is made of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// The graph, less the keys that name files.
    pub definition: GraphDef,
    /// The rig, with every clip. Those from a pack are quantised in any graph that is compiled with them.
    pub asset: Asset,
    /// What the importers found doubtful, left out or could not match, in sentences that begin with the file's name.
    pub warnings: Vec<String>,
    /// Those of the graph's `asset`, if [`Source::import`] was asked for them. No pack keeps them.
    #[cfg(feature = "import")]
    pub meshes: Vec<crate::import::Mesh>,
}

impl Source {
    /// Reads a pack, or a graph file and the files that it names. The latter needs the `import` feature.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if is_pack(path) {
            return pack::read_file(path)
                .and_then(|bytes| Self::from_pack(&bytes))
                .map_err(|error| error.in_file(path));
        }
        let definition = GraphDef::read(path)?;
        #[cfg(feature = "import")]
        return Self::import(definition, &Default::default());
        #[cfg(not(feature = "import"))]
        Err(definition.locate("asset", without_importers()))
    }

    /// A graph with a rig that is at hand, in place of its `asset`. Its `import` and its groups' `feet` are applied.
    pub fn new(mut definition: GraphDef, asset: Asset) -> Result<Self> {
        definition.asset = None;
        let source = Self::bare(definition, asset);
        #[cfg(feature = "import")]
        let source = source.gather(&Default::default())?;
        #[cfg(not(feature = "import"))]
        if !source.definition.import.is_empty() {
            return Err(source.definition.locate("import", without_importers()));
        }
        Ok(source)
    }

    fn bare(definition: GraphDef, asset: Asset) -> Self {
        Self {
            definition,
            asset,
            warnings: Vec::new(),
            #[cfg(feature = "import")]
            meshes: Vec::new(),
        }
    }

    /// Checks the graph against the asset and compiles it.
    pub fn compile(&self) -> Result<Graph> {
        let mut graph = Graph::compile(&self.definition, &self.asset)?;
        graph.warnings = self.warnings.iter().chain(&*graph.warnings).cloned().collect();
        Ok(graph)
    }
}

/// The refusal of a graph that names a file of clips.
#[cfg(not(feature = "import"))]
pub fn without_importers() -> crate::Error {
    crate::Error::unsupported("throng was built without its `import` feature, so it reads assets only from packs")
}
