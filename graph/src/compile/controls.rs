//! What controls look up: spaces, and one another's names.

use super::resolve::Resolver;
use super::scope::Place;
use crate::control::ControlReading;
use crate::expr::{Expr, Names, Operand, Type};
use crate::model::ParameterType;
use indexmap::IndexMap;
use throng_core::control::Space;
use throng_core::{Error, Result};

/// The spaces that are no joint's.
const SPACES: [&str; 5] = ["world", "actor", "model", "parent", "self"];

/// The names of controls that were given or read, each with what is read of it.
pub(super) type ControlNames = IndexMap<(String, ControlReading), ControlName>;

/// Where that reading is.
pub(super) struct ControlName {
    address: usize,
    /// Where it was first read, until a control takes it.
    unclaimed: Option<Place>,
}

impl<'m> Resolver<'m> {
    /// Looks up the space named at `key`, or else the `default` one, for a control on `joint`.
    pub(crate) fn space(
        &mut self,
        key: &str,
        name: &'m Option<String>,
        default: &'m str,
        joint: usize,
    ) -> Result<Space> {
        let (name, place) = self.stood_for(name.as_deref().unwrap_or(default), key);
        let ((name, place), skeleton) = (self.follow_text(name, &place), self.asset.skeleton());
        let known = SPACES.into_iter().chain(skeleton.joints().iter().map(|joint| joint.name.as_str()));
        Ok(match name.as_str() {
            "world" => self.world()?,
            "actor" => Space::actor(self.model_offset()),
            "model" => Space::MODEL,
            "parent" => Space::joint(skeleton, skeleton.joints()[joint].parent),
            "self" => Space::joint(skeleton, Some(joint)),
            _ => Space::joint(
                skeleton,
                Some(
                    skeleton
                        .find_joint(&name)
                        .map_err(|_| place.locate(Error::unknown("space or joint", &name, known)))?,
                ),
            ),
        })
    }

    /// Does `work` for each place in these lists, with their names standing in for the joints there.
    pub(crate) fn for_each<T>(
        &mut self,
        lists: &'m IndexMap<String, Vec<String>>,
        mut work: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (table, count) = (self.place.key("for_each"), lists.values().map(Vec::len).max().unwrap_or(0).max(1));
        if let Some((name, _)) = lists.iter().find(|(_, list)| list.len() != count) {
            let message = "each list needs as many joints as the longest, and at least one";
            return Err(table.key(name).locate(Error::invalid(message)));
        }
        let once = |index: usize| {
            self.spend(lists.len())?;
            let stand_in = |(name, list): (&'m String, &'m Vec<String>)| {
                (name.as_str(), (list[index].as_str(), table.key(name).index(index)))
            };
            self.stand_ins = lists.iter().map(stand_in).collect();
            work(self)
        };
        let results = (0..count).map(once).collect();
        self.stand_ins.clear();
        results
    }

    /// The joint that the name at `key` stands in for, or else that name, and where it was written.
    pub(super) fn stood_for(&self, name: &'m str, key: &str) -> (&'m str, Place) {
        self.stand_ins.get(name).cloned().unwrap_or_else(|| (name, self.place.key(key)))
    }

    /// The parameter `scale(joint)`, which the graph has from then on.
    pub(crate) fn scale_parameter(&mut self, joint: usize) -> Operand {
        let name = format!("scale({})", self.asset.skeleton().joints()[joint].name);
        let known = self.parameter(&name).map(|parameter| parameter.address);
        let address =
            known.unwrap_or_else(|| self.declare(name, ParameterType::Float, true, [1.0, 0.0, 0.0, 0.0]).address);
        self.compile_global(&Expr::global(Type::Float, address), &self.place.clone())
    }

    /// The world's space. Asking for it gives the graph the parameters `position` and `rotation`.
    pub(crate) fn world(&mut self) -> Result<Space> {
        if self.tree.layout.world.is_some() {
            return Ok(Space::world(self.model_offset()));
        }
        let mut address = |name: &str, kind: ParameterType| {
            self.built_in(name)?;
            let variable = self.tree.variables.iter().find(|variable| variable.name == name && variable.kind == kind);
            let clash = || {
                Error::invalid(format!("`{name}` places the character in the world, so it must be a {}", kind.name()))
            };
            variable.map(|variable| variable.address).ok_or_else(|| self.place.locate(clash()))
        };
        let addresses = [address("position", ParameterType::Vec3)?, address("rotation", ParameterType::Quat)?];
        self.tree.layout.world = Some(addresses);
        Ok(Space::world(self.model_offset()))
    }

    /// What the host knows a name of the present scope as.
    pub(crate) fn full_name(&self, name: &str) -> String {
        let full_name = format!("{}{name}", self.scopes[self.place.scope].prefix);
        self.count_copy(&full_name);
        full_name
    }

    /// Gives the present control a name, and returns the address of its strength.
    pub(crate) fn name_control(&mut self, name: &str) -> Result<usize> {
        let index = self.control_name(ControlReading::Strength, self.full_name(name));
        match self.control_names[index].unclaimed.take() {
            Some(_) => Ok(self.control_names[index].address),
            None => self.fail("name", format!("there are two controls named `{name}`")),
        }
    }

    /// The address of something else that can be read of the control with this full name.
    pub(crate) fn claim_reading(&mut self, reading: ControlReading, name: &str) -> usize {
        let index = self.control_name(reading, name.into());
        self.control_names[index].unclaimed = None;
        self.control_names[index].address
    }

    /// The expression for a reading of the control with this name in the present scope.
    pub(super) fn read_control(&mut self, reading: ControlReading, name: &str) -> Expr {
        let (name, place) = self.follow_text(name, &self.place);
        let index = self.control_name(reading, format!("{}{name}", self.scopes[place.scope].prefix));
        Expr::global(reading.ty(), self.control_names[index].address)
    }

    fn control_name(&mut self, reading: ControlReading, name: String) -> usize {
        let key = (name, reading);
        self.control_names.get_index_of(&key).unwrap_or_else(|| {
            let address = self.declare_reading(format!("{}({})", reading.function(), key.0), reading.ty(), [0.0; 4]);
            self.tree.layout.strengths.extend((reading == ControlReading::Strength).then_some(address));
            self.control_names.insert_full(key, ControlName { address, unclaimed: Some(self.place.clone()) }).0
        })
    }

    /// Checks that every control that is read exists.
    pub(super) fn check_control_names(&self) -> Result<()> {
        let fault = |((name, reading), read): (&(String, ControlReading), &ControlName)| {
            let place = read.unclaimed.as_ref()?;
            let claimed =
                self.control_names.iter().filter(|(key, known)| known.unclaimed.is_none() && key.1 == *reading);
            let what = if *reading == ControlReading::Strength { "control" } else { "turret" };
            Some(place.locate(Error::unknown(what, name, claimed.map(|(key, _)| key.0.as_str()))))
        };
        self.control_names.iter().find_map(fault).map_or(Ok(()), Err)
    }
}
