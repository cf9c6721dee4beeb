//! Terrain as a grid of heights.

use super::{Ground, Hit, Ray};
use crate::{Error, Result};
use throng_simd::{MinMax, Vec3};

/// A slanting ray is followed in steps of half a cell, but in no more than this many.
const MAX_STEPS: f32 = 1024.0;
/// How often the step that crosses the ground is narrowed.
const REFINEMENTS: usize = 6;

/// Heights on a square grid in world space, with Y up and bilinear cells. Rays miss beyond its edges, and from below.
#[derive(Clone, Debug, PartialEq)]
pub struct HeightField {
    corner: [f32; 2],
    spacing: f32,
    columns: usize,
    heights: Vec<f32>,
}

impl HeightField {
    /// `heights` go row by row from the X and Z of `corner`. A row has `columns` of them along X, and they are
    /// `spacing` metres apart both ways.
    pub fn new(corner: [f32; 2], spacing: f32, columns: usize, heights: Vec<f32>) -> Result<Self> {
        if !(spacing > 0.0 && spacing.is_finite() && corner.iter().all(|value| value.is_finite())) {
            return Err(Error::argument("a height field needs a finite corner and a spacing above 0"));
        }
        let count = heights.len();
        if columns < 2 || count / columns < 2 || !count.is_multiple_of(columns) {
            return Err(Error::argument(format!(
                "a height field needs whole rows, at least 2 by 2, but has {count} heights in rows of {columns}"
            )));
        }
        match heights.iter().position(|height| !height.is_finite()) {
            Some(index) => Err(Error::argument(format!("height {index} is not finite"))),
            None => Ok(Self { corner, spacing, columns, heights }),
        }
    }

    /// The ground's height at a place, unless that is beyond the edges.
    pub fn height(&self, x: f32, z: f32) -> Option<f32> {
        self.surface(x, z).map(|(height, _)| height)
    }

    /// The height and a normal.
    fn surface(&self, x: f32, z: f32) -> Option<(f32, Vec3<f32>)> {
        let locate = |offset: f32, count: usize| {
            let at = offset / self.spacing;
            let cell = (at as usize).min(count - 2);
            (0.0..=(count - 1) as f32).contains(&at).then_some((cell, at - cell as f32))
        };
        let (column, u) = locate(x - self.corner[0], self.columns)?;
        let (row, v) = locate(z - self.corner[1], self.heights.len() / self.columns)?;
        let [near, far] = [row, row + 1].map(|row| &self.heights[row * self.columns + column..][..2]);
        let (near_rise, far_rise) = (near[1] - near[0], far[1] - far[0]);
        let (near, far) = (near[0] + near_rise * u, far[0] + far_rise * u);
        let normal = Vec3::new(-(near_rise + (far_rise - near_rise) * v), self.spacing, near - far);
        Some((near + (far - near) * v, normal))
    }

    fn hit(&self, ray: &Ray) -> Option<Hit> {
        // A distance along the ray, with the ray's height over the ground there.
        let clearance = |distance: f32| {
            let [x, y, z] = ray.at(distance);
            Some((distance, y - self.height(x, z)?))
        };
        let cells = (ray.direction[0].abs() + ray.direction[2].abs()) * ray.length / self.spacing;
        let steps = (2.0 * cells).smaller(MAX_STEPS) as usize + 1;
        let mut before = clearance(0.0);
        let (mut over, mut under) = (1..=steps).find_map(|step| {
            let here = clearance(ray.length * step as f32 / steps as f32);
            std::mem::replace(&mut before, here).zip(here).filter(|(over, under)| over.1 >= 0.0 && under.1 < 0.0)
        })?;
        let crossing = |over: (f32, f32), under: (f32, f32)| over.0 + (under.0 - over.0) * over.1 / (over.1 - under.1);
        // An upright ray sees one height, so its first crossing is exact.
        for _ in 0..if cells > 0.0 { REFINEMENTS } else { 0 } {
            let Some(between) = clearance(crossing(over, under)) else { break };
            if between.1 >= 0.0 { over = between } else { under = between }
        }
        let distance = crossing(over, under);
        let [x, _, z] = ray.at(distance);
        Some(Hit { distance, normal: self.surface(x, z)?.1.normalize().to_array() })
    }
}

impl Ground for HeightField {
    fn cast(&self, rays: &[Ray], hits: &mut [Option<Hit>]) {
        hits.iter_mut().zip(rays).for_each(|(hit, ray)| *hit = self.hit(ray));
    }
}
