//! Joints and their hierarchy.

use super::transform::has_no_length;
use super::{Matrix3x4, Skin, Transform, all_finite, check_near};
use crate::{Error, Result, find};
use glam::DAffine3;

/// A bone, or a node above or between bones.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Where names repeat, a look-up finds the first.
    pub name: String,
    /// An index into the skeleton, before or after this joint.
    pub parent: Option<usize>,
    /// The transform in clips that do not animate it.
    pub rest: Transform,
    /// The index of the node in the glTF file that it came from.
    pub node: Option<usize>,
}

impl Joint {
    /// A joint that came from no file.
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest, node: None }
    }
}

/// A forest of joints, in any order.
#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton {
    joints: Vec<Joint>,
    depth_first: Vec<usize>,
}

impl Skeleton {
    /// The most joints that a skeleton may have.
    pub const MAX_JOINTS: usize = 4096;

    /// Checks that the joints form a forest and that their rest transforms are usable.
    pub fn new(joints: Vec<Joint>) -> Result<Self> {
        let count = joints.len();
        if count == 0 {
            return Err(Error::invalid("a skeleton needs at least one joint"));
        }
        if count > Self::MAX_JOINTS {
            return Err(Error::limit(format!("the skeleton has {count} joints; the limit is {}", Self::MAX_JOINTS)));
        }
        let fault = |joint: &Joint, cause: &str| Err(Error::invalid(format!("joint `{}` {cause}", joint.name)));
        let (mut children, mut pending) = (vec![Vec::new(); count], Vec::new());
        for (index, joint) in joints.iter().enumerate().rev() {
            if !all_finite(bytemuck::cast_slice(&[joint.rest])) {
                return fault(joint, "has a rest transform that is not finite");
            }
            check_near(bytemuck::cast_slice(&[joint.rest]), format_args!("joint `{}`", joint.name))?;
            if has_no_length(&joint.rest.rotation) {
                return fault(joint, "has a rest rotation of zero length");
            }
            match joint.parent {
                Some(parent) if parent >= count => return fault(joint, "has a parent that is not in the skeleton"),
                Some(parent) => children[parent].push(index),
                None => pending.push(index),
            }
        }
        let mut depth_first = Vec::with_capacity(count);
        while let Some(joint) = pending.pop() {
            depth_first.push(joint);
            pending.append(&mut children[joint]);
        }
        // Only joints that no root leads to still have their children listed.
        match children.iter().position(|children| !children.is_empty()) {
            Some(joint) => fault(&joints[joint], "has a cycle among its ancestors"),
            None => Ok(Self { joints, depth_first }),
        }
    }

    /// The joints, in the order they were given.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// The index of the joint with this name.
    pub fn find_joint(&self, name: &str) -> Result<usize> {
        find("joint", name, self.joints.iter().map(|joint| joint.name.as_str()))
    }

    /// Every joint's index, each followed by its descendants.
    pub fn depth_first(&self) -> &[usize] {
        &self.depth_first
    }

    /// A joint's parent, grandparent and so on.
    ///
    /// # Panics
    /// If the skeleton has no such joint.
    pub fn ancestors(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.joints[joint].parent, |&joint| self.joints[joint].parent)
    }

    /// Whether `top` is among a joint's ancestors.
    #[doc(hidden)]
    pub fn is_below(&self, joint: usize, top: usize) -> bool {
        self.ancestors(joint).any(|above| above == top)
    }

    /// Each joint's matrix in model space, at rest.
    #[doc(hidden)]
    pub fn rest_model(&self) -> Vec<DAffine3> {
        self.to_model(|joint| self.joints[joint].rest)
    }

    /// A skin over every joint, bound in the rest pose. A joint whose rest scale is zero is bound at the origin.
    pub fn rest_skin(&self) -> Skin {
        let inverse = |model: DAffine3| Some(Matrix3x4::from_affine(model.inverse())).filter(|m| all_finite(&m.0));
        let binds = self.rest_model().into_iter().map(|m| inverse(m).unwrap_or_default());
        Skin::new("", (0..self.joints.len()).collect(), binds.collect())
    }

    /// Each joint's matrix in model space, given each joint's local transform. For load time: it is slow.
    #[doc(hidden)]
    pub fn to_model(&self, local: impl Fn(usize) -> Transform) -> Vec<DAffine3> {
        let mut model = vec![DAffine3::IDENTITY; self.joints.len()];
        for &joint in &self.depth_first {
            let parent = self.joints[joint].parent.map_or(DAffine3::IDENTITY, |parent| model[parent]);
            model[joint] = parent * local(joint).to_affine();
        }
        model
    }
}
