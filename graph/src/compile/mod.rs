//! The compiler. Each stage takes what the one before gave:
//!
//! | Stage | File | Does |
//! | --- | --- | --- |
//! | annotate | `annotate.rs` | adds the graph's events and curves to the asset |
//! | resolve | `resolve.rs`, `nodes.rs`, `inputs.rs` | looks up names, inlines recipes, compiles expressions: a [`Tree`](tree::Tree) |
//! | share | `tree.rs` | gives each node that is used twice a place of its own |
//! | watch | `watches.rs` | marks the nodes that expressions read |
//! | outline | `outline.rs` | keeps the structure as it was written, for tools |
//! | lower | `lower.rs`, `library.rs` | folds blends, lays out state, allocates registers, emits instructions |
//! | assemble | `assemble.rs` | adds the last controls and the rest of the state |
//! | link | core's `Builder` | drops constant channels, bakes clips, verifies |
//! | template | `Compiled::make_template` | works out the state of a new character |

mod aim_profiles;
mod annotate;
mod assemble;
mod chains;
pub(crate) mod clip_names;
mod controls;
mod doubts;
mod ground;
mod groups;
mod inputs;
mod joints;
mod levels;
pub(crate) mod library;
pub(crate) mod lower;
pub(crate) mod masks;
pub(crate) mod needs;
mod nodes;
mod outline;
mod parameters;
mod parts;
mod recipes;
pub(crate) mod resolve;
mod scope;
mod sockets;
pub(crate) mod tree;
mod variables;
mod watches;

use crate::Compiled;
use crate::document::{KeyPath, check_version};
use crate::model::{Feet, GraphDef, SyncGroup};
use throng_core::Result;
use throng_core::asset::Asset;

/// Checks a graph against an asset and compiles it.
pub fn compile(graph: &GraphDef, asset: &Asset) -> Result<Compiled> {
    check_version("graph", graph.version, GraphDef::VERSION).map_err(|error| graph.locate("version", error))?;
    if !graph.include.is_empty() {
        let error = throng_core::Error::invalid("only a file can include others; in code, add to `recipes`");
        return Err(graph.locate("include", error));
    }
    let finds_feet = |group: &SyncGroup| group.feet.as_ref().is_some_and(|feet| *feet != Feet::Humanoid(false));
    if let Some((name, _)) = graph.groups.iter().find(|(_, group)| finds_feet(group)) {
        let error = throng_core::Error::invalid("the importers find feet; compile this graph through `Source::new`");
        return Err(graph.locate_at(&KeyPath::default().key("groups").key(name).key("feet"), error));
    }
    let asset = annotate::annotate(graph, asset)?;
    let mut tree = resolve::resolve(graph, &asset)?;
    tree.share();
    tree.mark_watched();
    let outline = tree.outline();
    let mut compiled = lower::lower(tree, &asset)?;
    compiled.outline = outline;
    compiled.make_template();
    Ok(compiled)
}
