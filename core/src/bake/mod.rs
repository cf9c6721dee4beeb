//! Turning authored clips into what a frame reads.

mod channels;
mod clips;
pub mod delta;
mod frames;
mod grid;
mod mask;
mod quantised;
mod reduce;
mod root_motion;
mod rows;
mod series;
mod strand;
mod timeline;

pub use channels::{Channel, Channels, JointChannels, Part};
pub(crate) use channels::{TOLERANCE, Varying};
pub(crate) use clips::Clips;
pub(crate) use grid::Grid;
pub(crate) use mask::BakedMask;
pub use mask::Mask;
pub(crate) use quantised::{FINE, QuantisedClip, Span};
pub use reduce::JointSets;
pub use root_motion::{AxisMode, Motion, RootModes, RootTrack, split_root_motion};
pub(crate) use rows::BakedClip;
pub use series::CurveTrack;
pub(crate) use strand::{Leverage, SHELL, Strand, Target, Value, padded};
pub use timeline::Phase;

use crate::asset::{Asset, Clip, Transform};
use std::sync::Arc;

/// What a clip's values mean, and so what it holds where it has no track.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A pose, in which a joint without a track is at rest.
    Pose,
    /// A difference for an additive layer, in which a joint without a track is unchanged.
    Delta,
}

/// A clip that a program plays.
#[derive(Clone, Debug)]
pub struct Take {
    /// The tracks.
    pub clip: Arc<Clip>,
    /// What they mean.
    pub role: Role,
}

impl Take {
    fn joint_default(&self, asset: &Asset, joint: usize) -> Transform {
        let rest = asset.skeleton().joints()[joint].rest;
        match self.role {
            Role::Pose => Transform { rotation: rest.unit_rotation(), ..rest },
            Role::Delta => Transform::IDENTITY,
        }
    }

    fn curve_default(&self, asset: &Asset, curve: usize) -> f32 {
        if self.role == Role::Pose { asset.curves()[curve].rest } else { 0.0 }
    }
}
