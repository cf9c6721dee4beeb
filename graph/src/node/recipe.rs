//! `recipe` inlines a recipe. Nothing is left of it at run time but its name.

use crate::model::Argument;
use crate::prelude::*;

/// One use of a recipe that gives a pose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct NodeRecipe {
    /// One of the graph's recipes, or one that comes with throng.
    pub recipe: String,
    /// The arguments.
    #[serde(default)]
    pub with: IndexMap<String, Argument>,
}

impl NodeRecipe {
    /// A use without arguments.
    pub fn new(recipe: impl Into<String>) -> Self {
        Self { recipe: recipe.into(), with: IndexMap::new() }
    }

    /// Gives an argument.
    pub fn with(mut self, name: impl Into<String>, value: impl Into<Argument>) -> Self {
        self.with.insert(name.into(), value.into());
        self
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Kind> {
        cx.inline(&self.recipe, &self.with)
    }
}
