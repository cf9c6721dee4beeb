//! `blend_2d` mixes the poses around a point of a plane.

mod grid;
mod mesh;

use super::space::BlendSpace;
use crate::decide::span::Position;
use crate::prelude::*;
use glam::DVec2;
use grid::Grid;
use mesh::Mesh;

/// Each step searches all the triangles.
const MAX_POINTS: usize = 1024;
/// Two points that are a `wrap` apart, to within this share of it, are at the same place on the circle.
const SEAM: f64 = 1e-6;

/// Poses placed on a plane. Their clips keep in step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Blend2d {
    /// Where to be, across. Outside the points, the nearest place on their outline holds.
    pub x: Input,
    /// Where to be, upward.
    pub y: Input,
    /// The poses, in any order. A full grid is mixed bilinearly, and anything else by triangles.
    pub points: Vec<Point2d>,
    /// Makes `x` go round a circle of this length, such as 360 for a direction.
    pub wrap: Option<Input>,
    /// While this is true, only the heaviest pose plays. `lod >= 2` saves sampling in the distance.
    pub nearest: Option<Input>,
    /// Where its cycle starts, from 0 to 1.
    pub start_phase: Option<Input>,
}

/// A pose and its place on the plane.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Point2d {
    /// Two constants: x and y.
    pub at: [Input; 2],
    /// What plays there.
    pub pose: Pose,
}

/// A point, with the index of its child.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Sample {
    at: DVec2,
    child: usize,
}

/// Children and their weights, which sum to 1.
type Weights = [(usize, f32); 4];

impl Blend2d {
    /// A plane without poses yet.
    pub fn new(x: impl Into<Input>, y: impl Into<Input>) -> Self {
        Self { x: x.into(), y: y.into(), points: Vec::new(), wrap: None, nearest: None, start_phase: None }
    }

    /// Adds a pose.
    pub fn point(mut self, at: [impl Into<Input>; 2], pose: impl Into<Pose>) -> Self {
        self.points.push(Point2d { at: at.map(Into::into), pose: pose.into() });
        self
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Kind> {
        let (x, y) = (cx.number("x", &self.x, 0.0)?, cx.number("y", &self.y, 0.0)?);
        if self.points.len() > MAX_POINTS {
            return Err(cx.locate("points", Error::limit(format!("the blend space has over {MAX_POINTS} points"))));
        }
        let mut samples: Vec<Sample> = Vec::new();
        cx.each("points", &self.points, |cx, child, point| {
            let [x, y] = point.at.each_ref().map(|at| cx.constant("at", at, Type::Float));
            // Adding zero turns -0 into 0, which would sort apart.
            let (x, y) = (x?[0] + 0.0, y?[0] + 0.0);
            let at = DVec2::new(x.into(), y.into());
            if samples.iter().any(|other| other.at == at) {
                return cx.fail("at", format!("there are two points at [{x}, {y}]"));
            }
            samples.push(Sample { at, child });
            cx.note_place(&[x, y]);
            cx.listed_child(Some("pose"), child, &point.pose)
        })?;
        // From here on, the order of the listing counts for nothing.
        samples.sort_by(|a, b| a.at.x.total_cmp(&b.at.x).then(a.at.y.total_cmp(&b.at.y)));
        let (Some(first), Some(last)) = (samples.first(), samples.last()) else {
            return cx.fail("points", "a blend space needs a point");
        };
        let (left, span) = (first.at.x, (last.at.x - first.at.x) as f32);
        let wrap = self.wrap.as_ref().map(|wrap| cx.constant("wrap", wrap, Type::Float)).transpose()?;
        if wrap.is_some_and(|[wrap, ..]| wrap <= 0.0 || wrap < span * (1.0 - SEAM as f32)) {
            return cx.fail("wrap", format!("`wrap` must be positive, and at least the {span} that the points span"));
        }
        let wrap = wrap.map(|[wrap, ..]| f64::from(wrap));
        let shape = match Grid::new(&samples, wrap) {
            Some(grid) => Shape::Grid(grid),
            None => Shape::Mesh(Mesh::new(&samples, wrap).map_err(|error| cx.locate("points", error))?),
        };
        let space = BlendSpace::resolve(cx, &self.start_phase, &self.nearest)?;
        Ok(Kind::Blend2d(Blend2dNode { x, y, left, wrap, shape, space }))
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Shape {
    Grid(Grid),
    Mesh(Mesh),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Blend2dNode {
    x: Operand,
    y: Operand,
    /// The least x of any point.
    left: f64,
    wrap: Option<f64>,
    shape: Shape,
    space: BlendSpace,
}

impl Behavior for Blend2dNode {
    const NAME: &str = "blend_2d";

    fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context) -> Result<Needs> {
        self.space.lower(cx, id, context, if matches!(self.shape, Shape::Grid(_)) { 4 } else { 3 })
    }

    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let site = node.site(visit);
        let mut at = DVec2::new(step.scalar(self.x, site).into(), step.scalar(self.y, site).into());
        if let Some(wrap) = self.wrap {
            at.x = self.left + wrap * Position::default().plus((at.x - self.left) / wrap).phase;
        }
        let mut weights = match &self.shape {
            Shape::Grid(grid) => grid.weights(at),
            Shape::Mesh(mesh) => mesh.weights(at),
        };
        // On a circle, one child can be on both sides. It must be visited once.
        for later in 1..weights.len() {
            if let Some(earlier) = (0..later).find(|&earlier| weights[earlier].0 == weights[later].0) {
                weights[earlier].1 += std::mem::take(&mut weights[later].1);
            }
        }
        self.space.visit(step, node, visit, weights);
    }
}
