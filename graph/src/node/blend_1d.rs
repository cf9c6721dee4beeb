//! `blend_1d` mixes the two poses on either side of a number.

use super::space::BlendSpace;
use crate::decide::span::Position;
use crate::decide::walk::settle;
use crate::prelude::*;
use std::collections::BTreeSet;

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
    pub start_phase: Option<Input>,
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
        Self { x: x.into(), points: Vec::new(), wrap: None, nearest: None, start_phase: None }
    }

    /// Adds a pose.
    pub fn point(mut self, at: impl Into<Input>, pose: impl Into<Pose>) -> Self {
        self.points.push(Point1d { at: at.into(), pose: pose.into() });
        self
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Kind> {
        let (x, wrap) = (cx.number("x", &self.x, 0.0)?, cx.constant_or("wrap", &self.wrap, Type::Float, 0.0)?);
        let (mut places, mut taken) = (Vec::new(), BTreeSet::new());
        cx.each("points", &self.points, |cx, index, point| {
            let at = cx.constant("at", &point.at, Type::Float)?[0];
            // Adding zero turns -0 into 0.
            if !taken.insert((at + 0.0).to_bits()) {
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
        if places.len() == 1 {
            places.push(first);
        }
        let segment = |ends: &[(f32, usize)]| {
            let [(low, below), (high, above)] = [ends[0], ends[1]];
            Segment { low, length: if below == above { f32::INFINITY } else { high - low }, below, above }
        };
        let segments = places.windows(2).map(segment).collect();
        Ok(Kind::Blend1d(Blend1dNode {
            x,
            segments,
            wrap,
            space: BlendSpace::resolve(cx, &self.start_phase, &self.nearest)?,
        }))
    }
}

/// The stretch from one point to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Segment {
    low: f32,
    /// Infinite if both ends have the same child, so that the second gets no weight.
    length: f32,
    below: usize,
    above: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Blend1dNode {
    x: Operand,
    /// In rising order. On a circle the last leads back to the first point.
    segments: Vec<Segment>,
    /// 0 for a line.
    wrap: f32,
    space: BlendSpace,
}

impl Blend1dNode {
    /// The same place on the circle, from the first point on.
    #[inline(never)]
    fn wrapped(&self, x: f32) -> f32 {
        let first = self.segments[0].low;
        first + self.wrap * Position::default().plus(f64::from(x - first) / f64::from(self.wrap)).phase as f32
    }
}

impl Behavior for Blend1dNode {
    const NAME: &str = "blend_1d";

    fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context) -> Result<Needs> {
        self.space.lower(cx, id, context, 2)
    }

    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        // `settle` below makes a weight of any number.
        let mut x = step.raw_scalar(&self.x, node.site(visit));
        if self.wrap > 0.0 {
            x = self.wrapped(x);
        }
        // This search has no branch to mispredict when every character is somewhere else.
        let index = self.segments[1..].partition_point(|segment| segment.low <= x);
        let Segment { low, length, below, above } = self.segments[index];
        let weight = settle((x - low) / length);
        self.space.visit(step, node, visit, [(below, 1.0 - weight), (above, weight)]);
    }
}
