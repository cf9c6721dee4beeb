//! Where a name is looked up, and where an error points.

use crate::document::KeyPath;
use crate::model::{Argument, Emit, GraphDef, Input, Mask, Node, Origin, Recipe};
use indexmap::IndexMap;
use throng_core::Error;

/// A value in a graph or recipe.
#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    /// The scope whose names it uses. The graph's own is 0.
    pub scope: usize,
    pub origin: Origin,
    pub path: KeyPath,
}

impl Place {
    pub(crate) fn key(&self, key: &str) -> Self {
        Self { path: self.path.key(key), ..self.clone() }
    }

    pub(crate) fn index(&self, index: usize) -> Self {
        Self { path: self.path.index(index), ..self.clone() }
    }

    pub(crate) fn locate(&self, error: Error) -> Error {
        self.origin.locate(&self.path, error)
    }
}

/// The names of the graph, or of one use of a recipe.
pub(super) struct Scope<'m> {
    /// The table that holds its `nodes` and the rest.
    pub place: Place,
    /// What the host writes before its names.
    pub prefix: String,
    pub nodes: &'m IndexMap<String, Node>,
    pub masks: &'m IndexMap<String, Mask>,
    pub expressions: &'m IndexMap<String, Input>,
    pub emit: &'m [Emit],
    /// Each with the place where it was given.
    pub arguments: IndexMap<&'m str, (&'m Argument, Place)>,
}

impl<'m> Scope<'m> {
    pub(super) fn of_graph(graph: &'m GraphDef) -> Self {
        let GraphDef { nodes, masks, expressions, emit, .. } = graph;
        let place = Place { origin: graph.origin.clone(), ..Place::default() };
        Self { place, prefix: String::new(), nodes, masks, expressions, emit, arguments: IndexMap::new() }
    }

    pub(super) fn of_recipe(recipe: &'m Recipe, place: Place, prefix: String) -> Self {
        let Recipe { nodes, masks, expressions, emit, .. } = recipe;
        Self { place, prefix, nodes, masks, expressions, emit, arguments: IndexMap::new() }
    }
}
