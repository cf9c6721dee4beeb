//! Barycentric weights, for points that are placed freely: a Delaunay triangulation and its outline.

use super::{SEAM, Sample, Weights};
use glam::DVec2;
use spade::{DelaunayTriangulation, Point2, Triangulation};
use throng_core::{Error, Result};
use throng_simd::MinMax;

/// A triangle on the outline that is lower than this share of its base is three points that were meant to be in line.
const SLIVER: f64 = 1e-3;
/// How far below zero rounding can take a weight on a triangle's side.
const ROUNDING: f64 = 1e-9;

type Edge = [usize; 2];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mesh {
    samples: Vec<Sample>,
    /// Each counter-clockwise.
    triangles: Vec<[usize; 3]>,
    /// The convex outline, and the same through the points that lie almost on it. A line is walked there and back.
    hull: Vec<Edge>,
    rim: Vec<Edge>,
    /// The corners of the box around the samples.
    bounds: [DVec2; 2],
    wraps: bool,
}

impl Mesh {
    /// Triangulates `samples`. Their order decides between equally good triangles, so they must be sorted.
    pub(super) fn new(samples: &[Sample], wrap: Option<f64>) -> Result<Self> {
        let corner = |pick: fn(DVec2, DVec2) -> DVec2| samples.iter().map(|s| s.at).reduce(pick).unwrap_or_default();
        let bounds = [corner(DVec2::min), corner(DVec2::max)];
        let samples = wrap.map_or_else(|| samples.to_vec(), |wrap| with_neighbouring_turns(samples, wrap));
        let mut delaunay = DelaunayTriangulation::<Point2<f64>>::new();
        for (index, &Sample { at, .. }) in samples.iter().enumerate() {
            // A slight skew settles ties alike in every turn of a circle, so that the weights meet at the seam.
            let at = if wrap.is_some() { DVec2::new(at.x + at.y * 1.1e-4, at.y * 1.00007) } else { at };
            let vertex = delaunay.insert(spade::mitigate_underflow(Point2::new(at.x, at.y)));
            if !vertex.is_ok_and(|vertex| vertex.index() == index) {
                return Err(Error::invalid("two of the points are too close to tell apart"));
            }
        }
        let triangles = delaunay.inner_faces().map(|face| face.vertices().map(|vertex| vertex.index())).collect();
        let hull: Vec<Edge> = delaunay.convex_hull().map(|edge| [edge.to().index(), edge.from().index()]).collect();
        let mut mesh = Self { samples, triangles, rim: hull.clone(), hull, bounds, wraps: wrap.is_some() };
        if !mesh.wraps {
            let mut first = Some(0);
            while let Some(edge) = first {
                first = mesh.peel_sliver(edge);
            }
        }
        Ok(mesh)
    }

    /// Takes the next sliver off the rim from its `first` edge on, if there is one, and says at which edge it was. It
    /// would hide its middle point from everything outside.
    fn peel_sliver(&mut self, first: usize) -> Option<usize> {
        // Measured in the samples' box, since the axes may have very different units.
        let at = |sample: usize| self.samples[sample].at / (self.bounds[1] - self.bounds[0]);
        let sliver_on = |(edge, &[a, b]): (usize, &Edge)| {
            let triangle = self.triangles.iter().position(|corners| corners.contains(&a) && corners.contains(&b))?;
            let apex = self.triangles[triangle].into_iter().find(|&corner| corner != a && corner != b)?;
            let (base, side) = (at(b) - at(a), at(apex) - at(a));
            let is_between = (0.0..base.length_squared()).contains(&base.dot(side));
            let is_flat = base.perp_dot(side).abs() < SLIVER * base.length_squared();
            (is_between && is_flat).then_some((edge, triangle, [a, apex, b]))
        };
        let (edge, triangle, [a, apex, b]) = self.rim.iter().enumerate().skip(first).find_map(sliver_on)?;
        self.triangles.remove(triangle);
        self.rim.splice(edge..=edge, [[a, apex], [apex, b]]);
        Some(edge)
    }

    pub(super) fn weights(&self, mut at: DVec2) -> Weights {
        if self.wraps {
            at.y = at.y.clamp(self.bounds[0].y, self.bounds[1].y);
        }
        for corners in &self.triangles {
            let [a, b, c] = corners.map(|corner| self.samples[corner]);
            let (ab, ac, to) = (b.at - a.at, c.at - a.at, at - a.at);
            let (area, b_area, c_area) = (ab.perp_dot(ac), to.perp_dot(ac), ab.perp_dot(to));
            let a_area = area - b_area - c_area;
            if area > 0.0 && a_area.smaller(b_area).smaller(c_area) >= -ROUNDING * area {
                let share = |sample: Sample, part: f64| (sample.child, (part / area).clamp(0.0, 1.0) as f32);
                return [share(a, a_area), share(b, b_area), share(c, c_area), (a.child, 0.0)];
            }
        }
        // Far from a dent in the rim, the nearest place would jump. The hull has no dents.
        if self.rim.len() > self.hull.len() {
            let ([a, b], along) = self.nearest(&self.hull, at);
            at = a.at.lerp(b.at, along);
        }
        let ([a, b], along) = self.nearest(&self.rim, at);
        [(a.child, (1.0 - along) as f32), (b.child, along as f32), (a.child, 0.0), (a.child, 0.0)]
    }

    /// The edge that is nearest to a point, and how far along it the nearest place is.
    fn nearest(&self, edges: &[Edge], at: DVec2) -> ([Sample; 2], f64) {
        let (mut best, mut best_place) = (([self.samples[0]; 2], 0.0), self.samples[0].at);
        for edge in edges {
            let [a, b] = edge.map(|end| self.samples[end]);
            let along = ((at - a.at).dot(b.at - a.at) / (b.at - a.at).length_squared()).clamp(0.0, 1.0);
            let place = a.at.lerp(b.at, along);
            // Which side of their bisector: unlike two distances, that stays exact however far away the point is.
            if (place - best_place).dot(at - place.midpoint(best_place)) > 0.0 {
                (best, best_place) = (([a, b], along), place);
            }
        }
        best
    }
}

/// The samples, and their copies in the two turns on either side: no triangle is wider than a turn.
fn with_neighbouring_turns(samples: &[Sample], wrap: f64) -> Vec<Sample> {
    let mut all = samples.to_vec();
    for turn in [-1.0, 1.0, -2.0, 2.0] {
        for sample in samples {
            let at = sample.at + DVec2::X * (turn * wrap);
            if !all.iter().any(|other| other.at.y == at.y && (other.at.x - at.x).abs() <= SEAM * wrap) {
                all.push(Sample { at, ..*sample });
            }
        }
    }
    all
}
