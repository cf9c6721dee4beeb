//! Modules of the tests and of the command line, which has no library. Each expects the others at the crate's root.

#![allow(dead_code, unused_imports, reason = "their own crates use the rest")]

#[path = "../../tests/common/mod.rs"]
pub mod common;
#[path = "../../tests/poses/compare.rs"]
pub mod compare;
#[path = "../../tests/poses/oracle/mod.rs"]
pub mod oracle;
#[path = "../../tests/poses/random/mod.rs"]
pub mod random;
#[path = "../../tests/common/random_graph.rs"]
pub mod random_graph;
#[path = "../../cli/src/script/mod.rs"]
pub mod script;
#[path = "../../tests/hostile/subjects.rs"]
pub mod subjects;
#[path = "../../tests/hostile/support.rs"]
pub mod support;

/// In place of the command line's, which waits for the disk.
pub mod output {
    pub fn replace(path: &std::path::Path, bytes: &[u8]) -> throng::Result<()> {
        std::fs::write(path, bytes).map_err(|cause| throng::Error::io(path, &cause))
    }
}

/// In place of the command line's, which prints.
pub mod print {
    pub fn remark(_kind: &str, text: impl std::fmt::Display) {
        text.to_string();
    }
}

/// In place of the command line's, which comes with its flags.
pub mod source {
    use std::path::Path;
    use throng::asset::Asset;
    use throng::{Graph, Result};

    pub struct GraphSource {
        pub confine: bool,
    }

    pub struct Loaded {
        pub graph: Graph,
        pub asset: Asset,
    }

    impl GraphSource {
        pub fn load_from(&self, path: &Path) -> Result<Loaded> {
            let source = crate::fixtures::gather(throng::model::GraphDef::read_confined(path)?)?;
            Ok(Loaded { graph: source.compile()?, asset: source.asset })
        }
    }
}
