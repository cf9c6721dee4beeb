//! What the controls that edit joints look up, and recipes as links of a chain of controls.

use super::resolve::Resolver;
use super::scope::Binding;
use crate::control::Link;
use crate::model::{Argument, ControlRecipe, Input, OneOrMany, PhysicsStage};
use throng_core::control::EditSpace;
use throng_core::{Error, Result};

impl<'m> Resolver<'m> {
    /// The indices of the joints at `key`. An argument that is a list is spliced in.
    pub(crate) fn joint_list(&mut self, key: &str, names: &'m OneOrMany) -> Result<Vec<usize>> {
        let mut joints = Vec::new();
        for name in &names.0 {
            let Some(Binding { value: Argument::Value(Input::List(items)), place, .. }) = self.argument(name) else {
                joints.push(self.joint(key, name)?);
                continue;
            };
            for (index, item) in items.iter().enumerate() {
                let Input::Text(name) = item else {
                    return Err(place.index(index).locate(Error::invalid("expected the name of a joint")));
                };
                self.spend_on_solver()?;
                let (name, place) = self.name_of("a joint", name, place.index(index))?;
                joints.push(self.asset.skeleton().find_joint(name).map_err(|error| place.locate(error))?);
            }
        }
        Ok(joints)
    }

    /// As [`Resolver::space`], with `rest` as one more and as the default.
    pub(crate) fn edit_space(&mut self, key: &str, name: &'m Option<String>, joint: usize) -> Result<EditSpace> {
        Ok(match self.follow(name.as_deref().unwrap_or("rest"), self.place.key(key)).0 {
            "parent" => EditSpace::Parent,
            found if name.is_none() || found == "rest" => EditSpace::Rest,
            _ => EditSpace::Other(self.space(key, name, "model", joint)?),
        })
    }

    /// The controls of one use of a recipe, which is at this `index` of its chain.
    pub(crate) fn inline_controls(
        &mut self,
        used: &'m ControlRecipe,
        name: Option<&str>,
        index: usize,
    ) -> Result<Vec<Link>> {
        let node = self.draft().node.name.clone();
        let label = match name {
            Some(name) => self.full_name(name),
            None if node.is_empty() => self.full_name(&format!("{}#{index}", used.recipe)),
            None => self.full_name(&format!("{node}/{}#{index}", used.recipe)),
        };
        let (recipe, place) = self.open_recipe(&used.recipe, &used.with, "control", label)?;
        if recipe.output.is_some() {
            return self.fail("recipe", format!("recipe `{}` gives a pose; use it in a `recipe` node", used.recipe));
        }
        let scope = place.scope;
        self.at(place, |cx| {
            cx.deeper(|cx| {
                let links = cx.each("controls", &recipe.controls, |cx, index, control| match control.stage {
                    PhysicsStage::BeforePhysics => Link::resolve(cx, index, control),
                    _ => cx.fail("stage", "a recipe's controls run together; put `stage` on the control that uses it"),
                })?;
                cx.finish_scope(scope).map(|()| links)
            })
        })
    }
}
