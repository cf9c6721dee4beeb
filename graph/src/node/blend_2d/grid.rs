//! Bilinear weights, for points that fill a grid. Its lines need not be evenly spaced, and one row will do.

use super::{SEAM, Sample, Weights};
use glam::DVec2;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Grid {
    /// In rising order. On a circle the first column comes again at the end.
    columns: Vec<f64>,
    rows: Vec<f64>,
    /// Column by column.
    children: Vec<usize>,
}

impl Grid {
    /// The grid of `samples`, which are sorted by x and then y, if they fill one.
    pub(super) fn new(samples: &[Sample], wrap: Option<f64>) -> Option<Self> {
        let columns: Vec<&[Sample]> = samples.chunk_by(|a, b| a.at.x == b.at.x).collect();
        let heights = |column: &[Sample]| column.iter().map(|sample| sample.at.y).collect::<Vec<_>>();
        let rows = heights(columns.first()?);
        if columns.iter().any(|column| heights(column) != rows) {
            return None;
        }
        let mut columns: Vec<f64> = columns.iter().map(|column| column[0].at.x).collect();
        let mut children: Vec<usize> = samples.iter().map(|sample| sample.child).collect();
        if let Some(wrap) = wrap.filter(|wrap| columns[columns.len() - 1] - columns[0] < wrap * (1.0 - SEAM)) {
            columns.push(columns[0] + wrap);
            children.extend_from_within(..rows.len());
        }
        Some(Self { columns, rows, children })
    }

    pub(super) fn weights(&self, at: DVec2) -> Weights {
        let (across, upward) = (around(&self.columns, at.x), around(&self.rows, at.y));
        std::array::from_fn(|corner| {
            let ((column, x_weight), (row, y_weight)) = (across[corner / 2], upward[corner % 2]);
            (self.children[column * self.rows.len() + row], (x_weight * y_weight) as f32)
        })
    }
}

/// The lines on either side of `at`, with their weights.
fn around(lines: &[f64], at: f64) -> [(usize, f64); 2] {
    let above = lines.iter().filter(|&&line| line <= at).count().max(1).min(lines.len() - 1);
    let below = above.saturating_sub(1);
    let weight =
        if above == below { 0.0 } else { ((at - lines[below]) / (lines[above] - lines[below])).clamp(0.0, 1.0) };
    [(below, 1.0 - weight), (above, weight)]
}
