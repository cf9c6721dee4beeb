//! Levels of detail.

use super::OneOrMany;
use super::prelude::*;

/// What characters do without while their parameter `lod` is this level's index.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(default)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Level {
    /// The metres from the nearest viewer at which it begins. Without this, only the host chooses it.
    pub from: Option<f32>,
    /// Characters are stepped at every so many advances, up to 240. Default: 1.
    pub every: Option<u32>,
    /// Characters are stepped ahead of time, so that each advance gets its share of root motion.
    pub smooth_motion: bool,
    /// As `smooth_motion`, and each advance also gets a pose between those of two steps.
    pub interpolate: bool,
    /// Joints that stay at rest with their descendants, at this level and all later ones.
    pub drop: Option<OneOrMany>,
    /// As `drop`, for only the descendants of these joints.
    pub drop_below: Option<OneOrMany>,
}
