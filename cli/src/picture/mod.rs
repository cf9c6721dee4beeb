//! Drawing skeletons: a crowd in perspective, or one character's frames side by side.

mod canvas;
mod crowd;
mod figure;
mod strip;
mod world;

pub use canvas::check_path;
pub use crowd::{MAX_CROWD, crowd};
pub use figure::{Bone, figure};
pub use strip::Strip;

use glam::Vec3;
use throng::asset::Skeleton;

/// Where each joint is at rest, in model space.
pub fn rest_pose(skeleton: &Skeleton) -> Vec<Vec3> {
    skeleton.rest_model().iter().map(|matrix| matrix.translation.as_vec3()).collect()
}

/// The box around some points.
#[derive(Clone, Copy)]
pub struct Bounds {
    low: Vec3,
    high: Vec3,
}

impl Bounds {
    /// Points that are not finite are left out, and with none left it is the origin.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let corners = points.into_iter().filter(|point| point.is_finite()).map(|point| (point, point));
        let (low, high) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        Self { low, high }
    }

    pub fn centre(self) -> Vec3 {
        self.low.midpoint(self.high)
    }

    pub fn size(self) -> Vec3 {
        self.high - self.low
    }
}
