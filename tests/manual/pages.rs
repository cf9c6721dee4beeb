//! Reads the manual's Markdown, for the tests of the library and of the command.

use std::path::{Path, PathBuf};

/// The workspace's folder.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().find(|folder| folder.join("docs").is_dir()).unwrap()
}

pub struct Page {
    /// From the workspace's folder, such as `docs/ik.md`.
    pub name: String,
    /// The lines outside fences.
    pub prose: Vec<String>,
    pub blocks: Vec<Block>,
}

/// What stands between two fences.
pub struct Block {
    /// What follows the first fence, such as `rust,no_run`.
    pub tag: String,
    pub text: String,
}

impl Page {
    pub fn read(name: &str) -> Self {
        let text = std::fs::read_to_string(root().join(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        let (mut prose, mut blocks, mut open) = (Vec::new(), Vec::new(), None::<Block>);
        for line in text.lines() {
            match (line.trim_start().strip_prefix("```"), &mut open) {
                (Some(_), Some(_)) => blocks.extend(open.take()),
                (Some(tag), None) => open = Some(Block { tag: tag.to_owned(), text: String::new() }),
                (None, Some(block)) => block.text.extend([line, "\n"]),
                (None, None) => prose.push(line.to_owned()),
            }
        }
        assert!(open.is_none(), "{name}: a fence is not closed");
        Self { name: name.to_owned(), prose, blocks }
    }

    /// The README and all of `docs`.
    pub fn all() -> Vec<Self> {
        let files = std::fs::read_dir(root().join("docs")).unwrap().map(|file| file.unwrap().file_name());
        let docs = files.map(|file| format!("docs/{}", file.display())).filter(|name| name.ends_with(".md"));
        docs.chain(["README.md".to_owned()]).map(|name| Self::read(&name)).collect()
    }

    pub fn folder(&self) -> PathBuf {
        root().join(&self.name).parent().unwrap().to_owned()
    }

    /// The texts of the blocks in one language.
    pub fn code<'a>(&'a self, language: &'a str) -> impl Iterator<Item = &'a str> {
        self.blocks.iter().filter(move |block| block.tag.split(',').next() == Some(language)).map(|block| &*block.text)
    }
}

/// Whether a block of TOML is a script rather than a graph.
pub fn is_script(block: &str) -> bool {
    block.lines().any(|line| line == "[[steps]]" || line.starts_with("steps = "))
}
