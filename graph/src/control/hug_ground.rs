//! `hug_ground` keeps one joint at a height over the ground.

use super::Resolved;
use super::constants::size;
use crate::prelude::*;
use throng_core::control::{self, ModelJoint};

/// Moves a joint up or down so that it keeps a height over the host's ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct HugGround {
    /// The joint to move.
    pub joint: String,
    /// Metres over the ground. Default: the joint's height at rest.
    pub height: Option<Input>,
    /// The most metres up or down from where it is animated. Default: 0.5.
    pub max_distance: Option<Input>,
    /// The most metres a second that it rises or sinks by. Default: no limit.
    pub max_speed: Option<Input>,
    /// The joint that `horizontal` and `vertical` are measured from.
    pub anchor: Option<String>,
    /// A fixed distance from the anchor, across the ground.
    pub horizontal: Option<Input>,
    /// A fixed distance over or under the anchor, which the ground then has no say in.
    pub vertical: Option<Input>,
}

impl HugGround {
    /// Keeps a joint as high over the ground as it rests.
    pub fn new(joint: impl Into<String>) -> Self {
        let joint = joint.into();
        Self {
            joint,
            height: None,
            max_distance: None,
            max_speed: None,
            anchor: None,
            horizontal: None,
            vertical: None,
        }
    }

    pub(super) fn controlled<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Vec<usize>> {
        Ok(vec![cx.joint("joint", &self.joint)?])
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Resolved> {
        let (joint, skeleton) = (cx.joint("joint", &self.joint)?, cx.asset.skeleton());
        let distances = [size(cx, "horizontal", &self.horizontal)?, size(cx, "vertical", &self.vertical)?];
        let anchor = match &self.anchor {
            Some(name) if distances != [None; 2] => {
                Some((ModelJoint::new(skeleton, cx.joint("anchor", name)?), distances))
            }
            None if distances == [None; 2] => None,
            _ => return cx.fail("anchor", "an `anchor` goes with a `horizontal` or `vertical` distance from it"),
        };
        let rest = skeleton.rest_model()[joint].translation.y as f32;
        let inputs = vec![
            (1, cx.number("height", &self.height, rest)?),
            (1, cx.number("max_distance", &self.max_distance, 0.5)?),
            (1, cx.number("max_speed", &self.max_speed, 0.0)?),
        ];
        let (joint, has_speed) = (ModelJoint::new(skeleton, joint), self.max_speed.is_some());
        Ok(Resolved {
            solvers: vec![control::HugGround { joint, world: cx.world()?, has_speed, anchor }.into()],
            inputs,
        })
    }
}
