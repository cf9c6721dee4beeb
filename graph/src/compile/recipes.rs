//! Inlining recipes, and those that come with throng.

use super::resolve::Resolver;
use super::scope::{Place, Scope};
use crate::document::Document;
use crate::model::{Argument, Recipe};
use crate::node::Kind;
use crate::node::modifier::Modifier;
use indexmap::IndexMap;
use std::sync::LazyLock;
use throng_core::{Error, Result};

macro_rules! shipped {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../recipes/", $name, ".toml")))),*]
    };
}

const SHIPPED_FILES: &[(&str, &str)] = shipped![];

static SHIPPED: LazyLock<IndexMap<&str, Recipe>> = LazyLock::new(|| {
    let parse = |text| Document::parse(text).and_then(Recipe::from_document).expect("tests read every shipped recipe");
    SHIPPED_FILES.iter().map(|&(name, text)| (name, parse(text))).collect()
});

impl<'m> Resolver<'m> {
    /// Makes the current node stand for one use of a recipe.
    pub(crate) fn inline(&mut self, name: &'m str, given: &'m IndexMap<String, Argument>) -> Result<Kind> {
        let (own, shipped) = (self.graph.recipes.get(name), || SHIPPED.get(name));
        let Some(recipe) = own.or_else(shipped) else {
            let known = self.graph.recipes.keys().map(String::as_str).chain(SHIPPED.keys().copied());
            return Err(self.locate("recipe", Error::unknown("recipe", name, known)));
        };
        let index = self.scopes.len();
        let place = match recipe.origin.0 {
            Some(_) => Place { scope: index, origin: recipe.origin.clone(), ..Place::default() },
            None => Place { scope: index, ..self.scopes[0].place.key("recipes").key(name) },
        };
        let mut scope = Scope::of_recipe(recipe, place.clone(), format!("{}/", self.draft().node.name));

        let known = || recipe.arguments.iter().chain(recipe.defaults.keys()).map(String::as_str);
        for (argument, value) in &recipe.defaults {
            scope.arguments.insert(argument, (value, place.key("defaults").key(argument)));
        }
        for (argument, value) in given {
            let at = self.place.key("with").key(argument);
            if known().all(|known| known != argument) {
                return Err(at.locate(Error::unknown("argument", argument, known())));
            }
            scope.arguments.insert(argument, (value, at));
        }
        if let Some(missing) = recipe.arguments.iter().find(|argument| !scope.arguments.contains_key(argument.as_str()))
        {
            return self.fail("with", format!("recipe `{name}` needs the argument `{missing}`"));
        }
        self.scopes.push(scope);

        let body = |cx: &mut Self| {
            let output = cx.child("output", "output", &recipe.output)?;
            cx.draft().node.inner = Some(output);
            Ok(Kind::Modifier(Modifier::default()))
        };
        let kind = self.at(place, |cx| cx.with_controls(&recipe.controls, body));
        let kind = kind.and_then(|kind| self.finish_scope(index).map(|()| kind));
        // A line of a recipe that is inside throng would mean nothing to the user.
        kind.map_err(|error| {
            match own.is_none()
                && error.file().is_none()
                && self.place.origin.0.as_ref().is_some_and(|d| d.file().is_some())
            {
                true => self.locate(
                    "recipe",
                    Error::new(error.kind(), error.message()).within(format_args!("recipe `{name}`")),
                ),
                false => error,
            }
        })
    }
}
