//! `blend_1d` mixes the two poses on either side of a number.

use super::prelude::*;
use super::space::Space;
use crate::decide::span::Position;

/// Poses placed along a line. Their clips keep in step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Blend1d {
    /// Where on the line to be. Past either end, the last pose holds.
    pub x: Input,
    /// The poses, in any order.
    pub points: Vec<Point1d>,
    /// Makes the line a circle of this length, such as 360 for a direction.
    pub wrap: Option<Input>,
    /// While this is true, only the nearest pose plays. `lod >= 2` saves sampling in the distance.
    pub nearest: Option<Input>,
    /// Where its cycle starts, from 0 to 1.
    pub start: Option<Input>,
}

/// A pose and its place on the line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Point1d {
    /// A constant.
    pub at: Input,
    /// What plays there.
    pub pose: Pose,
}

impl Blend1d {
    /// A line without poses yet.
    pub fn new(x: impl Into<Input>) -> Self {
        Self { x: x.into(), points: Vec::new(), wrap: None, nearest: None, start: None }
    }

    /// Adds a pose.
    pub fn point(mut self, at: impl Into<Input>, pose: impl Into<Pose>) -> Self {
        self.points.push(Point1d { at: at.into(), pose: pose.into() });
        self
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Kind> {
        let (x, wrap) = (cx.number("x", &self.x, 0.0)?, cx.constant_or("wrap", &self.wrap, Type::Float, 0.0)?);
        let mut places = Vec::new();
        cx.each("points", &self.points, |cx, index, point| {
            let at = cx.constant("at", &point.at, Type::Float)?[0];
            if places.iter().any(|&(other, _)| other == at) {
                return cx.fail("at", format!("there are two points at {at}"));
            }
            places.push((at, index));
            cx.note_place(&[at]);
            cx.listed_child(Some("pose"), index, &point.pose)
        })?;
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (Some(&first), Some(&last)) = (places.first(), places.last()) else {
            return cx.fail("points", "a blend space needs a point");
        };
        if self.wrap.is_some() && (wrap <= 0.0 || wrap < last.0 - first.0) {
            return cx.fail(
                "wrap",
                format!("`wrap` must be positive, and at least the {} that the points span", last.0 - first.0),
            );
        }
        if self.wrap.is_some() && first.0 + wrap > last.0 {
            places.push((first.0 + wrap, first.1));
        }
        Ok(Kind::Blend1d(Blend1dNode { x, places, wrap, space: Space::resolve(cx, &self.start, &self.nearest)? }))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Blend1dNode {
    x: Operand,
    /// In rising order, each with its child. On a circle the first comes again at the end.
    places: Vec<(f32, usize)>,
    /// 0 for a line.
    wrap: f32,
    space: Space,
}

impl Behavior for Blend1dNode {
    const NAME: &str = "blend_1d";

    fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context) -> Result<Needs> {
        self.space.lower(cx, id, context, 2)
    }

    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let (mut x, first) = (step.scalar(self.x, node.site(visit)), self.places[0].0);
        if self.wrap > 0.0 {
            x = first + self.wrap * Position::default().plus(f64::from(x - first) / f64::from(self.wrap)).phase as f32;
        }
        // Counting has no branch to mispredict when every character is somewhere else.
        let after = self.places.iter().filter(|place| place.0 <= x).count().max(1).min(self.places.len() - 1);
        let ((low, below), (high, above)) = (self.places[after.saturating_sub(1)], self.places[after]);
        let weight = if below == above { 0.0 } else { crate::decide::walk::settle((x - low) / (high - low)) };
        self.space.visit(step, node, visit, [(below, 1.0 - weight), (above, weight)]);
    }
}
