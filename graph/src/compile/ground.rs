//! `ground(point, range)`: an expression's own ray.

use super::resolve::Resolver;
use crate::attach::sensor::{Sensor, SensorPlace};
use crate::compiled::Assignment;
use crate::expr::{Expr, Names, Type};
use std::mem::offset_of;
use throng_core::{Error, Result, find};

/// The most different rays that a graph's expressions may have.
const MAX_SENSORS: usize = 256;

/// What the members are, in terms of a [`Sensor`]'s fields. Each may use those above it.
///
/// The answer is a plane, so it is still right for a point that has moved along a steady slope since.
const FORMULAS: [(&str, &str); 4] = [
    ("rise", "dot(found - at, facing) / max(facing.y, 0.1)"),
    ("hit", "is_hit != 0 and abs(rise) <= range + 0.001"),
    ("point", "at + vec3(0, if(hit, rise, 0), 0)"),
    ("normal", "if(hit, facing, [0, 1, 0])"),
];

struct Fields(Vec<(&'static str, Expr)>);

impl Names for Fields {
    fn variable(&mut self, name: &str) -> Result<Expr> {
        Ok(self.0[find("field", name, self.0.iter().map(|field| field.0))?].1.clone())
    }

    fn member(&mut self, _: &str, _: &str) -> Result<Option<Expr>> {
        Ok(None)
    }

    fn read(&mut self, function: &str, _: &[&str]) -> Result<Expr> {
        Err(Error::unknown("function", function, []))
    }
}

impl Resolver<'_> {
    /// The expression for one member of `ground(point, range)`.
    pub(super) fn read_ground(&mut self, point: Expr, range: Expr, member: &str) -> Result<Expr> {
        find("member", member, FORMULAS[1..].iter().map(|formula| formula.0))?;
        let address = self.sensor([point, range])?;
        let field = |ty, bytes: usize| Expr::global(ty, address + bytes / size_of::<f32>());
        let mut fields = Fields(vec![
            ("at", field(Type::Vec3, offset_of!(Sensor, at))),
            ("range", field(Type::Float, offset_of!(Sensor, range))),
            ("is_hit", field(Type::Float, offset_of!(Sensor, is_hit))),
            ("found", field(Type::Vec3, offset_of!(Sensor, found))),
            ("facing", field(Type::Vec3, offset_of!(Sensor, facing))),
        ]);
        for (name, formula) in FORMULAS {
            let value = Expr::parse(formula, &mut fields)?;
            fields.0.push((name, value));
        }
        fields.variable(member)
    }

    /// The address of the sensor that has this point and range. Each step asks anew, before any node.
    fn sensor(&mut self, inputs: [Expr; 2]) -> Result<usize> {
        self.count_search(self.variables.sensed.len() * inputs.iter().map(Expr::size).sum::<usize>());
        if let Some(index) = self.variables.sensed.iter().position(|known| *known == inputs) {
            return Ok(self.tree.layout.sensors[index].address);
        }
        if self.variables.sensed.len() == MAX_SENSORS {
            return Err(Error::limit(format!("expressions ask for the ground in over {MAX_SENSORS} places")));
        }
        let place = self.place.clone();
        let label = format!("{}{}", self.scopes[place.scope].prefix, place.name());
        let sensor = SensorPlace { address: self.global(Sensor::WORDS), label };
        let asks = Expr::constant(Type::Float, [1.0; 4]);
        for (address, input) in sensor.inputs().into_iter().zip(inputs.iter().chain([&asks])) {
            let operand = self.compile_global(input, &place.index(address - sensor.address));
            self.tree.assignments.push(Assignment { address, words: input.ty().words(), value: operand });
        }
        let address = sensor.address;
        self.variables.sensed.push(inputs);
        self.tree.layout.sensors.push(sensor);
        Ok(address)
    }
}
