//! The parts of a rig that a graph's controls and masks are usually put on.

use super::Body;
use super::roles::{self, Role, Roles};
use crate::math::floats;
use crate::spelling::{is_number, words};
use glam::DVec3;
use throng_core::asset::Asset;

/// An animal's hands are forefeet if they rest under this share of its shoulders' height.
const FOREFOOT_HEIGHT: f64 = 0.3;

/// What could be recognised of a body, as indices into its skeleton.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Anatomy {
    /// The joint that the legs and the trunk start from.
    pub hips: Option<usize>,
    /// The lowest joint of the trunk that moves no leg.
    pub spine: Option<usize>,
    /// The joints between the chest and the head.
    pub neck: Vec<usize>,
    /// The joint that looks.
    pub head: Option<usize>,
    /// Hip, knee and ankle of the left and the right leg, and then of a quadruped's forelegs.
    pub legs: Vec<[usize; 3]>,
    /// The axis of model space, X or Z either way, that it faces at rest.
    pub forward: [f32; 3],
    /// Its trunk rests far from upright though it has two legs, as when the file's up axis is not the one assumed.
    pub lies_down: bool,
}

/// Finds a humanoid's or a quadruped's parts by their names and places.
pub fn anatomy(asset: &Asset) -> Anatomy {
    let body = Body::new(asset, roles_with_any_feet(asset), None);
    let role = |role| body.roles.get(&role).copied();
    let mut legs: Vec<[usize; 3]> = body.legs.iter().map(|leg| [0, 1, 2].map(|at| leg.joints[at])).collect();
    legs.truncate(legs.len() / 2 * 2);

    let foreleg = |side| {
        let arm = [role(Role::Arm(side, 0))?, role(Role::Arm(side, 1))?, role(Role::Arm(side, 2))?];
        let [shoulder, _, hand] = arm.map(|joint| body.rest[joint].translation.y);
        (0.0..FOREFOOT_HEIGHT * shoulder).contains(&hand).then_some(arm)
    };
    let is_level = body.lying_along().is_some();
    if let (Some(left), Some(right), 2, true) = (foreleg(0), foreleg(1), legs.len(), is_level) {
        legs.extend([left, right]);
    }
    let is_leg_below = |joint: &usize| legs.iter().any(|leg| body.skeleton.is_below(leg[0], *joint));
    Anatomy {
        hips: role(Role::Hips),
        spine: (0..).map_while(|at| role(Role::Spine(at))).find(|joint| !is_leg_below(joint)),
        neck: (0..).map_while(|at| role(Role::Neck(at))).collect(),
        head: role(Role::Head),
        forward: floats(body.from_model.inverse().transform_vector3(DVec3::Z)),
        lies_down: is_level && legs.len() < 4,
        legs,
    }
}

/// An animal's leg has no thigh and shin by name, so a foot under two joints of its own side will do.
fn roles_with_any_feet(asset: &Asset) -> Roles {
    let (skeleton, deforms, mut roles) = (asset.skeleton(), super::deforming(asset), roles::find(asset));
    let names: Vec<Vec<String>> = skeleton.joints().iter().map(|joint| words(&joint.name)).collect();
    let has = |joint: usize, any: &[&str]| names[joint].iter().any(|word| !is_number(word) && any.contains(&&**word));
    for (side, marks) in [["l", "left"], ["r", "right"]].iter().enumerate() {
        let is_leg = |joint: usize| has(joint, marks) && has(joint, &["leg"]);
        let is_foot = |&joint: &usize| {
            let legs_above = skeleton.ancestors(joint).take(2).filter(|&up| is_leg(up)).count();
            deforms[joint] && has(joint, marks) && has(joint, &["foot", "ankle", "paw"]) && legs_above == 2
        };
        if !roles.contains_key(&Role::Leg(side, 2))
            && let Some(foot) = skeleton.depth_first().iter().copied().find(is_foot)
        {
            roles::set_leg(&mut roles, side, skeleton, foot, |_| true);
        }
    }
    roles::with_trunk(asset, roles)
}
