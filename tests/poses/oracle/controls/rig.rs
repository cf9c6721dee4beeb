//! A local pose in f64, and the spaces that it sets up, as matrices.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use throng::asset::Skeleton;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Local {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

#[derive(Clone)]
pub struct Rig<'a> {
    skeleton: &'a Skeleton,
    pub local: Vec<Local>,
    /// From each of these spaces to the model's.
    pub actor: DAffine3,
    pub world: DAffine3,
}

impl<'a> Rig<'a> {
    pub fn at_rest(skeleton: &'a Skeleton) -> Self {
        let local = skeleton.joints().iter().map(|joint| {
            let [translation, scale] = [joint.rest.translation, joint.rest.scale].map(|v| v.map(f64::from).into());
            Local { translation, rotation: joint.rest.to_quat(), scale }
        });
        Self { skeleton, local: local.collect(), actor: DAffine3::IDENTITY, world: DAffine3::IDENTITY }
    }

    pub fn rest(&self) -> Self {
        Self::at_rest(self.skeleton)
    }

    pub fn find(&self, name: &str) -> usize {
        self.skeleton.find_joint(name).unwrap()
    }

    pub fn parent(&self, joint: usize) -> Option<usize> {
        self.skeleton.joints()[joint].parent
    }

    /// A joint and then its ancestors.
    pub fn lineage(&self, joint: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(joint, |&joint| self.parent(joint))
    }

    /// The joints from `start` down to `end`.
    pub fn chain(&self, start: &str, end: &str) -> Vec<usize> {
        let top = self.parent(self.find(start));
        let upward: Vec<_> = self.lineage(Some(self.find(end))).take_while(|&joint| Some(joint) != top).collect();
        upward.into_iter().rev().collect()
    }

    /// From one joint's space to that of one above it. `None` is the model's.
    pub fn between(&self, top: Option<usize>, bottom: Option<usize>) -> DAffine3 {
        self.lineage(bottom).take_while(|&joint| Some(joint) != top).fold(DAffine3::IDENTITY, |below, joint| {
            let Local { translation, rotation, scale } = self.local[joint];
            DAffine3::from_scale_rotation_translation(scale, rotation, translation) * below
        })
    }

    pub fn model(&self, joint: usize) -> DAffine3 {
        self.between(None, Some(joint))
    }

    /// From the space of a joint's parent to the model's.
    pub fn above(&self, joint: usize) -> DAffine3 {
        self.between(None, self.parent(joint))
    }

    pub fn place(&self, joint: usize) -> DVec3 {
        self.model(joint).translation
    }

    /// From a space, as a control on `joint` names it, to the model's.
    pub fn space(&self, name: &Option<String>, joint: usize) -> DAffine3 {
        match name.as_deref().unwrap_or("model") {
            "model" => DAffine3::IDENTITY,
            "actor" => self.actor,
            "world" => self.world,
            "parent" => self.above(joint),
            "self" => self.model(joint),
            other => self.model(self.find(other)),
        }
    }

    /// The axes of a joint's space if every scale were 1 or -1.
    pub fn axes(&self, joint: Option<usize>) -> DMat3 {
        self.lineage(joint).fold(DMat3::IDENTITY, |below, joint| {
            let Local { rotation, scale, .. } = self.local[joint];
            DMat3::from_quat(rotation) * DMat3::from_diagonal(scale.signum()) * below
        })
    }

    /// The same before the joint's own scale.
    pub fn orientation(&self, joint: usize) -> DMat3 {
        self.axes(self.parent(joint)) * DMat3::from_quat(self.local[joint].rotation)
    }

    /// The axes that a rotation for `joint` is given in.
    pub fn axes_for(&self, name: &Option<String>, joint: usize) -> DMat3 {
        match name.as_deref().unwrap_or("model") {
            "model" | "actor" | "world" => self.space(name, joint).matrix3,
            "parent" => self.axes(self.parent(joint)),
            own if own == "self" || self.find(own) == joint => self.orientation(joint),
            other => self.axes(Some(self.find(other))),
        }
    }

    /// The local rotation that gives a joint an orientation or, failing that, its Y and Z axes.
    pub fn rotation_for(&self, joint: usize, orientation: DMat3) -> DQuat {
        let DMat3 { y_axis, z_axis, .. } = self.axes(self.parent(joint)).transpose() * orientation;
        DQuat::from_mat3(&DMat3::from_cols(y_axis.cross(z_axis), y_axis, z_axis))
    }

    /// Takes a joint some of the way to a local rotation, along the chord.
    pub fn blend(&mut self, joint: usize, rotation: DQuat, weight: f64) {
        self.local[joint].rotation = self.local[joint].rotation.lerp(rotation, weight);
    }

    /// Turns a joint in its parent's space.
    pub fn turn(&mut self, joint: usize, turn: DQuat) {
        self.local[joint].rotation = (turn * self.local[joint].rotation).normalize();
    }

    /// Moves a joint in model space.
    pub fn shift(&mut self, joint: usize, by: DVec3) {
        let by = self.above(joint).inverse().transform_vector3(by);
        self.local[joint].translation += by;
    }
}

/// The shortest turn. `glam`'s own rounds small ones to none.
pub fn arc(from: DVec3, to: DVec3) -> DQuat {
    let normal = from.cross(to);
    DQuat::from_scaled_axis(normal.normalize_or(DVec3::X) * normal.length().atan2(from.dot(to)))
}

/// A turn's axis times its radians, the short way round.
pub fn radians(turn: DQuat) -> DVec3 {
    turn.xyz().normalize_or_zero() * turn.w.signum() * 2.0 * turn.xyz().length().atan2(turn.w.abs())
}

/// A turn, cut short at so many radians.
pub fn capped(turn: DQuat, most: f64) -> DQuat {
    DQuat::from_scaled_axis(radians(turn).clamp_length_max(most))
}

/// The right-handed angle from one vector to another, seen along a unit axis.
pub fn angle_about(axis: DVec3, from: DVec3, to: DVec3) -> f64 {
    axis.dot(from.cross(to)).atan2(from.reject_from(axis).dot(to))
}
