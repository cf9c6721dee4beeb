//! `trail` makes a chain of joints lag or swing behind its head.

use super::Resolved;
use crate::prelude::*;
use throng_core::control::{self, TrailSettings};

/// Makes the joints below `start` lag behind it in the world, or swing on springs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Trail {
    /// The head of the chain, which turns but stays in its place.
    pub start: String,
    /// The tip, somewhere below `start`.
    pub end: String,
    /// Per second, how fast joints return to the animation, without swinging. Default: 10, unless it has `stiffness`.
    pub relax: Option<Input>,
    /// Per second squared, the strength of a spring on each joint, in place of `relax`.
    pub stiffness: Option<Input>,
    /// Per second, how fast the air slows a joint on a spring. Default: 10.
    pub damping: Option<Input>,
    /// The acceleration of joints on springs, in the world. Default: none.
    pub gravity: Option<Input>,
    /// The velocity of the air, in metres a second. Default: none.
    pub wind: Option<Input>,
    /// Where `wind` is given: `world`, `actor`, `model`, the start's `parent` or `self`, or a joint. Default: `world`.
    pub space: Option<String>,
    /// Metres by which each bone may grow or shrink. Default: 0.
    pub max_stretch: Option<Input>,
    /// A head that moves more metres than this in one frame takes the chain along as it is. Default: 3.
    pub teleport: Option<Input>,
}

impl Trail {
    /// A chain that relaxes.
    pub fn new(start: impl Into<String>, end: impl Into<String>) -> Self {
        Self {
            start: start.into(),
            end: end.into(),
            relax: None,
            stiffness: None,
            damping: None,
            gravity: None,
            wind: None,
            space: None,
            max_stretch: None,
            teleport: None,
        }
    }

    pub(super) fn controlled<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Vec<usize>> {
        Ok(vec![cx.joint("end", &self.end)?])
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Resolved> {
        let (start, end) = (cx.joint("start", &self.start)?, cx.joint("end", &self.end)?);
        let swings = self.stiffness.is_some();
        if swings && self.relax.is_some() {
            return cx.fail("relax", "a trail has either `relax` or `stiffness`, not both");
        }
        for (key, input) in [("damping", &self.damping), ("gravity", &self.gravity)] {
            if input.is_some() && !swings {
                return cx.fail(key, format!("`{key}` acts on springs, so it needs `stiffness`"));
            }
        }
        let teleport = cx.constant_or("teleport", &self.teleport, Type::Float, 3.0)?;
        if teleport <= 0.0 {
            return cx.fail("teleport", "`teleport` must be above 0");
        }
        let (pull_key, pull) = if swings { ("stiffness", &self.stiffness) } else { ("relax", &self.relax) };
        let inputs = vec![
            (1, cx.number(pull_key, pull, 10.0)?),
            (1, cx.number("damping", &self.damping, 10.0)?),
            (1, cx.number("max_stretch", &self.max_stretch, 0.0)?),
            (3, cx.input("wind", &self.wind, Type::Vec3, 0.0)?),
            (3, cx.input("gravity", &self.gravity, Type::Vec3, 0.0)?),
        ];
        let (world, wind) = (cx.world()?, cx.space("space", &self.space, "world", start)?);
        let settings = TrailSettings { swings, stretches: self.max_stretch.is_some(), teleport, world, wind };
        let solver = control::Trail::new(cx.asset.skeleton(), start, end, settings);
        Ok(Resolved { solvers: vec![solver.map_err(|error| cx.locate("end", error))?.into()], inputs })
    }
}
