//! Where a name is looked up, and where an error points.

use crate::document::KeyPath;
use crate::model::{Argument, Emit, GraphDef, Input, Mask, Node, Origin, Recipe};
use indexmap::IndexMap;
use std::sync::Arc;
use throng_core::{Error, ErrorKind};

/// A value in a graph or recipe.
#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    /// The scope whose names it uses. The graph's own is 0.
    pub scope: usize,
    pub origin: Origin,
    pub path: KeyPath,
    /// The use of a recipe that it is part of.
    pub within: Option<Arc<Use>>,
}

/// One use of a recipe.
#[derive(Debug)]
pub(crate) struct Use {
    pub recipe: String,
    /// Whether a `node` or a `control` uses it, and that one's name.
    pub user: &'static str,
    pub node: String,
    pub caller: Place,
    pub is_shipped: bool,
    /// The recipe has a text of its own, at whose top its paths start.
    pub is_file: bool,
}

impl Place {
    pub(crate) fn key(&self, key: &str) -> Self {
        Self { path: self.path.key(key), ..self.clone() }
    }

    pub(crate) fn index(&self, index: usize) -> Self {
        Self { path: self.path.index(index), ..self.clone() }
    }

    /// Its path as a pack has it, with every recipe written in the graph. Random streams and saves go by this, so that
    /// packing changes neither.
    pub(crate) fn name(&self) -> String {
        match self.within.as_deref() {
            Some(Use { is_file: true, recipe, .. }) => KeyPath::default().key("recipes").key(recipe).join(&self.path),
            _ => self.path.clone(),
        }
        .to_string()
    }

    /// The way here from a table that holds it. That goes through the key `recipe` of each use in between.
    pub(crate) fn path_from(&self, top: &Self) -> Option<KeyPath> {
        if self.within.as_ref().map(Arc::as_ptr) == top.within.as_ref().map(Arc::as_ptr) {
            return self.path.after(&top.path);
        }
        let Use { recipe, caller, is_file, .. } = self.within.as_deref()?;
        let start = if *is_file { KeyPath::default() } else { KeyPath::default().key("recipes").key(recipe) };
        Some(caller.path_from(top)?.join(&self.path.after(&start)?))
    }

    pub(crate) fn locate(&self, error: Error) -> Error {
        match self.within.as_deref() {
            _ if error.is_placed() => error,
            // A line of a recipe that is inside throng would mean nothing to the user.
            Some(Use { is_shipped: true, recipe, caller, .. }) => {
                caller.locate(error.within(format_args!("recipe `{recipe}`")))
            }
            Some(Use { user, node, .. }) if error.kind() != ErrorKind::Limit => {
                self.origin.locate(&self.path, error.within(format_args!("{user} `{node}`")))
            }
            _ => self.origin.locate(&self.path, error),
        }
    }
}

/// What an argument stands for in one use of a recipe.
#[derive(Clone)]
pub(super) struct Binding<'m> {
    pub value: &'m Argument,
    /// Where that was written.
    pub place: Place,
    /// The caller gave it, rather than leaving it to its default.
    pub is_given: bool,
}

impl Binding<'_> {
    /// The error for an argument that is not what the recipe uses it as.
    pub(super) fn refuse(&self, name: &str, wanted: &str) -> Error {
        self.place.locate(Error::invalid(format!("`{name}` must be {wanted}")))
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
    pub arguments: IndexMap<&'m str, Binding<'m>>,
}

impl<'m> Scope<'m> {
    pub(super) fn of_graph(graph: &'m GraphDef) -> Self {
        let GraphDef { nodes, masks, expressions, emit, .. } = graph;
        let place = Place { origin: graph.origin.clone(), ..Place::default() };
        Self { place, prefix: String::new(), nodes, masks, expressions, emit, arguments: IndexMap::new() }
    }

    pub(super) fn of_recipe(
        recipe: &'m Recipe,
        place: Place,
        prefix: String,
        arguments: IndexMap<&'m str, Binding<'m>>,
    ) -> Self {
        let Recipe { nodes, masks, expressions, emit, .. } = recipe;
        Self { place, prefix, nodes, masks, expressions, emit, arguments }
    }
}
