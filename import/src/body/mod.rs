//! A skeleton seen as a body: its parts, the way it faces, how it stands and when its feet are down.

mod anatomy;
mod contact;
mod leg;
pub(crate) mod roles;
mod timeline;

pub use anatomy::{Anatomy, anatomy};
pub use contact::{FootPlants, foot_plants};
pub(crate) use contact::{Footing, Footwork};
pub(crate) use leg::Leg;
pub(crate) use timeline::Timeline;

use crate::math::swing;
use glam::{DAffine3, DMat3, DQuat, DVec3};
use roles::{Role, Roles};
use throng_core::asset::{Asset, Clip, Skeleton};

/// The cosine of the most that a trunk may lean at rest and still count as upright.
const UPRIGHT: f64 = 0.8;

/// Poses here are in body space: model space, turned by quarters about Y so that the body faces +Z.
pub(crate) struct Body<'a> {
    pub skeleton: &'a Skeleton,
    pub roles: Roles,
    pub from_model: DAffine3,
    pub rest: Vec<DAffine3>,
    /// The left before the right, where there are both.
    pub legs: Vec<Leg>,
}

impl<'a> Body<'a> {
    /// It rests in the first frame of `rest_clip` if that is given.
    pub fn new(asset: &'a Asset, roles: Roles, rest_clip: Option<&Clip>) -> Self {
        let skeleton = asset.skeleton();
        let first_frame = |clip: &Clip| skeleton.to_model(|joint| clip.sample(skeleton, joint, 0.0));
        let rest = rest_clip.map_or_else(|| throng_core::asset::neutral_pose(asset), first_frame);
        let mut body = Self { skeleton, roles, from_model: DAffine3::IDENTITY, rest, legs: Vec::new() };
        if let Some(left) = body.left() {
            let x = if left.x.abs() >= left.z.abs() { DVec3::X * left.x.signum() } else { DVec3::Z * left.z.signum() };
            body.from_model = DAffine3::from_mat3(DMat3::from_cols(x, DVec3::Y, x.cross(DVec3::Y)).transpose());
            body.rest.iter_mut().for_each(|joint| *joint = body.from_model * *joint);
        }
        body.legs = (0..2).filter_map(|side| Leg::new(&body, side, asset)).collect();
        body
    }

    pub fn pose(&self, clip: &Clip, time: f64) -> Vec<DAffine3> {
        let mut pose = self.skeleton.to_model(|joint| clip.sample(self.skeleton, joint, time));
        pose.iter_mut().for_each(|joint| *joint = self.from_model * *joint);
        pose
    }

    /// From one joint to another, at rest.
    pub fn reach(&self, from: usize, to: usize) -> DVec3 {
        self.rest[to].translation - self.rest[from].translation
    }

    /// The point between the hip sockets, or the hips of a body without legs.
    pub fn pelvis(&self, pose: &[DAffine3]) -> DVec3 {
        match self.legs.len() {
            0 => self.roles.get(&Role::Hips).map_or(DVec3::ZERO, |&hips| pose[hips].translation),
            count => self.legs.iter().map(|leg| pose[leg.joints[0]].translation).sum::<DVec3>() / count as f64,
        }
    }

    /// The mean length of its legs.
    pub fn leg_length(&self) -> Option<f64> {
        self.legs.iter().map(|leg| leg.length / self.legs.len() as f64).reduce(|a, b| a + b)
    }

    /// The direction from the legs to the arms at rest, if that is far from straight up.
    pub fn lying_along(&self) -> Option<DVec3> {
        let [arms, legs] = [Role::Arm, Role::Leg].map(|role| self.both(role).map(|[left, right]| left + right));
        (arms? - legs?).try_normalize().filter(|trunk| trunk.y < UPRIGHT)
    }

    /// How the rest pose is turned from standing upright and facing +Z.
    pub fn attitude(&self) -> DQuat {
        let lean = swing(DVec3::Y, self.lying_along().unwrap_or(DVec3::Y));
        let left = (lean.inverse() * self.left().unwrap_or(DVec3::X)).with_y(0.0).normalize_or(DVec3::X);
        lean * DQuat::from_mat3(&DMat3::from_cols(left, DVec3::Y, left.cross(DVec3::Y)))
    }

    fn left(&self) -> Option<DVec3> {
        let [left, right] = self.both(Role::Leg).or_else(|| self.both(Role::Arm))?;
        (left - right).try_normalize()
    }

    /// Where a pair of limbs starts, at rest.
    fn both(&self, limb: fn(usize, usize) -> Role) -> Option<[DVec3; 2]> {
        let start = |side| self.roles.get(&limb(side, 0)).map(|&joint| self.rest[joint].translation);
        Some([start(0)?, start(1)?])
    }
}

/// For each joint, whether a skin uses it. Without skins, all count.
pub(crate) fn deforming(asset: &Asset) -> Vec<bool> {
    let mut deforms = vec![asset.skins().is_empty(); asset.skeleton().joints().len()];
    asset.skins().iter().flat_map(|skin| &skin.joints).for_each(|&joint| deforms[joint] = true);
    deforms
}
