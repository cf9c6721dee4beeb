//! `recipe` inlines a recipe's controls into the chain that it is part of.

use crate::model::Argument;
use crate::prelude::*;

/// One use of a recipe that is made of controls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ControlRecipe {
    /// One of the graph's recipes, or one that comes with throng.
    pub recipe: String,
    /// The arguments.
    #[serde(default)]
    pub with: IndexMap<String, Argument>,
}

impl ControlRecipe {
    /// A use without arguments.
    pub fn new(recipe: impl Into<String>) -> Self {
        Self { recipe: recipe.into(), with: IndexMap::new() }
    }

    /// Gives an argument.
    pub fn with(mut self, name: impl Into<String>, value: impl Into<Argument>) -> Self {
        self.with.insert(name.into(), value.into());
        self
    }
}
