//! Inlining recipes, what their arguments stand for, and the recipes that come with throng.

use super::parts::BYTES_PER_PART;
use super::resolve::Resolver;
use super::scope::{Binding, Place, Scope, Use};
use super::variables::check_name;
use crate::Compiled;
use crate::document::Document;
use crate::model::{Argument, Input, Recipe};
use crate::node::Kind;
use indexmap::IndexMap;
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};
use throng_core::{Error, Result};

/// The most uses of recipes that a graph may have, counting those within recipes.
const MAX_USES: usize = 1 << 14;

macro_rules! shipped {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../recipes/", $name, ".toml")))),*]
    };
}

/// None uses another, so that a user's recipe of the same name as one changes no other.
const SHIPPED_FILES: &[(&str, &str)] = shipped![
    "aim_grid",
    "bank",
    "by_joint_direction",
    "by_movement_mode",
    "by_speed_band",
    "damage",
    "directional",
    "engine_tilt",
    "flap",
    "flight",
    "jump",
    "jump_lean",
    "lean_by_tilt",
    "lean_by_turn",
    "loose_hinge",
    "loose_spring",
    "oscillate",
    "propeller",
    "recoil",
    "spin",
    "suspension",
    "turn_in_place",
    "vibration",
    "weapon_fire",
    "wheel",
];

static SHIPPED: LazyLock<IndexMap<&str, Recipe>> = LazyLock::new(|| {
    let parse = |text| Document::parse(text).and_then(Recipe::from_document).expect("tests read every shipped recipe");
    SHIPPED_FILES.iter().map(|&(name, text)| (name, parse(text))).collect()
});

impl Compiled {
    /// The recipes that come with throng that it uses, by name.
    pub fn shipped_recipes(&self) -> impl Iterator<Item = (String, Recipe)> {
        self.shipped.iter().map(|&name| (name.into(), SHIPPED[name].clone()))
    }
}

impl<'m> Resolver<'m> {
    /// Makes the current node the output of one use of a recipe.
    pub(crate) fn inline(&mut self, name: &'m str, given: &'m IndexMap<String, Argument>) -> Result<Kind> {
        let node = self.draft().node.name.clone();
        let (recipe, place) = self.open_recipe(name, given, "node", node)?;
        let Some(output) = &recipe.output else {
            return self.fail("recipe", format!("recipe `{name}` has no `output`; use it among `controls`"));
        };
        let scope = place.scope;
        self.at(place, |cx| {
            cx.deeper(|cx| {
                let output = |cx: &mut Self| cx.within("output", |cx| cx.define_as(output));
                let kind = cx.with_controls(&recipe.controls, output)?;
                cx.finish_scope(scope).map(|()| kind)
            })
        })
    }

    /// Makes the scope for one use of a recipe, by the node or control that is named `node`.
    pub(super) fn open_recipe(
        &mut self,
        name: &'m str,
        given: &'m IndexMap<String, Argument>,
        user: &'static str,
        node: String,
    ) -> Result<(&'m Recipe, Place)> {
        let own = self.graph.recipes.get(name);
        let Some(recipe) = own.or_else(|| SHIPPED.get(name)) else {
            let known = self.graph.recipes.keys().map(String::as_str).chain(SHIPPED.keys().copied());
            return Err(self.locate("recipe", Error::unknown("recipe", name, known)));
        };
        self.tree.shipped.extend(SHIPPED.get_key_value(name).filter(|_| own.is_none()).map(|(&name, _)| name));
        self.check_expansion(name).map_err(|error| self.locate("recipe", error))?;
        let size = || serde_json::to_vec(recipe).map_or(0, |text| text.len() / BYTES_PER_PART);
        let parts = *self.recipe_parts.entry(name).or_insert_with(size);
        self.count_copy(&node);
        self.spend(parts)?;

        let (scope, caller) = (self.scopes.len(), self.place.key("recipe"));
        let (is_shipped, is_file) = (own.is_none(), recipe.origin.0.is_some());
        let within = Some(Arc::new(Use { recipe: name.into(), user, node: node.clone(), caller, is_shipped, is_file }));
        let place = match is_file {
            true => Place { scope, within, origin: recipe.origin.clone(), ..Place::default() },
            false => Place { scope, within, ..self.scopes[0].place.key("recipes").key(name) },
        };
        self.at(place.clone(), |cx| cx.check_version("recipe", recipe.version))?;
        check_arguments(recipe, &place)?;
        let arguments = self.bind(name, recipe, &place, given)?;
        self.scopes.push(Scope::of_recipe(recipe, place.clone(), format!("{node}/"), arguments));
        Ok((recipe, place))
    }

    /// Refuses a recipe that uses itself, and recipes that multiply beyond reason.
    fn check_expansion(&self, name: &str) -> Result<()> {
        let uses = std::iter::successors(self.place.within.as_deref(), |inner| inner.caller.within.as_deref());
        let mut cycle: Vec<&str> = uses.map(|outer| &*outer.recipe).collect();
        if let Some(first) = cycle.iter().position(|&outer| outer == name) {
            cycle.truncate(first + 1);
            cycle.reverse();
            return Err(Error::invalid(format!("recipes form a cycle: `{}` uses `{name}`", cycle.join("` uses `"))));
        }
        if self.scopes.len() > MAX_USES {
            return Err(Error::limit(format!("the graph uses recipes over {MAX_USES} times")));
        }
        Ok(())
    }

    /// Pairs each argument with what the caller gave, or else with its default.
    fn bind(
        &mut self,
        name: &str,
        recipe: &'m Recipe,
        place: &Place,
        given: &'m IndexMap<String, Argument>,
    ) -> Result<IndexMap<&'m str, Binding<'m>>> {
        self.spend(recipe.defaults.len() + given.len())?;
        let mut bindings = IndexMap::new();
        for (argument, value) in &recipe.defaults {
            // `speed = "speed"` can only mean the graph's own.
            let scope = if value.as_name() == Some(argument) { 0 } else { place.scope };
            let place = Place { scope, ..place.key("defaults").key(argument) };
            bindings.insert(argument.as_str(), Binding { value, place, is_given: false });
        }
        let required: BTreeSet<&String> = recipe.arguments.iter().collect();
        for (argument, value) in given {
            let place = self.place.key("with").key(argument);
            if !recipe.defaults.contains_key(argument) && !required.contains(argument) {
                let known = recipe.arguments.iter().chain(recipe.defaults.keys()).map(String::as_str);
                return Err(place.locate(Error::unknown("argument", argument, known)));
            }
            // What a recipe only hands on is given if its own caller gave it.
            let handed_on = value.as_name().and_then(|name| self.scopes[place.scope].arguments.get(name));
            let is_given = handed_on.is_none_or(|outer| outer.is_given);
            bindings.insert(argument.as_str(), Binding { value, place, is_given });
        }
        let missing: Vec<&str> =
            recipe.arguments.iter().map(String::as_str).filter(|argument| !bindings.contains_key(argument)).collect();
        match missing[..] {
            [] => Ok(bindings),
            [one] => self.fail("with", format!("recipe `{name}` needs the argument `{one}`")),
            _ => self.fail("with", format!("recipe `{name}` needs the arguments `{}`", missing.join("`, `"))),
        }
    }

    /// Follows a name through the arguments of recipes, to what was written and where.
    pub(super) fn follow<'n>(&self, mut name: &'n str, mut place: Place) -> (&'n str, Place)
    where
        'm: 'n,
    {
        while let Some(binding) = self.scopes[place.scope].arguments.get(name)
            && let Some(given) = binding.value.as_name()
        {
            self.count(1);
            (name, place) = (given, binding.place.clone());
        }
        (name, place)
    }

    /// The argument that a name at the present place comes to, if that is anything but another name.
    pub(super) fn argument(&self, name: &str) -> Option<Binding<'m>> {
        let (name, place) = self.follow(name, self.place.clone());
        self.scopes[place.scope].arguments.get(name).cloned()
    }

    /// As [`Resolver::follow`], where nothing but a name will do.
    pub(super) fn name_of(&self, what: &str, name: &'m str, place: Place) -> Result<(&'m str, Place)> {
        let (name, place) = self.follow(name, place);
        match self.scopes[place.scope].arguments.get(name) {
            Some(binding) => Err(binding.refuse(name, &format!("the name of {what}"))),
            None => Ok((name, place)),
        }
    }

    /// What a name stands for, if it is an argument of a recipe, and otherwise the name.
    pub(crate) fn argument_text(&self, name: &'m str) -> &'m str {
        self.follow(name, self.place.clone()).0
    }

    /// As [`Resolver::follow`], for a name from within an expression.
    pub(super) fn follow_text(&self, name: &str, place: &Place) -> (String, Place) {
        let (name, place) = self.follow(name, place.clone());
        (name.into(), place)
    }
}

/// Every argument must have a name of its own that expressions can spell, and no default may lead back to itself.
fn check_arguments(recipe: &Recipe, place: &Place) -> Result<()> {
    let check = |name: &String| match recipe.nodes.contains_key(name) || recipe.expressions.contains_key(name) {
        true => Err(Error::invalid(format!("`{name}` is both an argument and one of the recipe's own names"))),
        false => check_name(name),
    };
    for (index, name) in recipe.arguments.iter().enumerate() {
        check(name).map_err(|error| place.key("arguments").index(index).locate(error))?;
    }
    let next = |&name: &&str| recipe.defaults.get(name)?.as_name().filter(|&next| next != name);
    // A walk stops at a name that an earlier one has followed to its end.
    let mut settled = BTreeSet::new();
    for name in recipe.defaults.keys() {
        let walk = std::iter::successors(Some(name.as_str()), next).take_while(|name| !settled.contains(name));
        let way: Vec<&str> = walk.take(recipe.defaults.len() + 2).collect();
        settled.extend(way.iter().copied());
        let checked = match way.get(recipe.defaults.len() + 1) {
            Some(_) => Err(Error::invalid(format!("the default of `{name}` never comes to a value"))),
            None => check(name),
        };
        checked.map_err(|error| place.key("defaults").key(name).locate(error))?;
    }
    Ok(())
}

impl Argument {
    fn as_name(&self) -> Option<&str> {
        if let Self::Value(Input::Text(name)) = self { Some(name) } else { None }
    }
}
