//! Every block of TOML, in its context.

use crate::contexts::{CONTEXTS, Context};
use crate::pages::{Page, is_script, root};
use crate::rig;
use throng::model::GraphDef;
use throng::{Crowd, Graph};

type Result = std::result::Result<(), Box<dyn std::error::Error>>;

fn step(graph: &Graph) -> Result {
    let mut crowd = Crowd::new(graph);
    crowd.spawn();
    Ok(crowd.update(0.1)?)
}

fn check(block: &str, context: &Context) -> Result {
    match *context {
        Context::After(start) => {
            let graph = Graph::compile(&GraphDef::parse(&format!("{start}\n{block}"))?, &rig::made_up())?;
            match graph.warnings().iter().next() {
                Some(warning) => Err(format!("warning: {warning}").into()),
                None => step(&graph),
            }
        }
        Context::File(path) if std::fs::read_to_string(root().join(path))? != block => {
            Err(format!("it differs from {path}").into())
        }
        Context::File(path) => step(&Graph::load(root().join(path))?),
        Context::Imports => {
            let folder = tempfile::tempdir()?;
            // Formats are told by content, so the names need not fit.
            std::fs::copy(root().join("examples/stick/stick.gltf"), folder.path().join("hero.glb"))?;
            std::fs::write(folder.path().join("run.fbx"), rig::take(1.0))?;
            std::fs::write(folder.path().join("capture.bvh"), rig::take(42.0))?;
            std::fs::write(folder.path().join("graph.toml"), block)?;
            step(&Graph::load(folder.path().join("graph.toml"))?)
        }
        Context::Script if is_script(block) => Ok(()),
        Context::Script => Err("the command's tests would not take it for a script".into()),
    }
}

#[test]
fn every_block_of_toml_works_in_its_context() {
    let (mut faults, mut unused) = (Vec::new(), CONTEXTS.iter().collect::<Vec<_>>());
    for page in Page::all() {
        for block in page.code("toml") {
            let found = unused.iter().position(|(name, mark, _)| *name == page.name && block.contains(mark));
            let outcome = match found {
                Some(index) => check(block, &unused.remove(index).2),
                None => Err("tests/manual/contexts.rs has no context for it".into()),
            };
            faults.extend(outcome.err().map(|error| format!("{}: {error}\n{block}", page.name)));
        }
    }
    faults.extend(unused.iter().map(|(name, mark, _)| format!("{name}: no block has `{mark}`")));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
