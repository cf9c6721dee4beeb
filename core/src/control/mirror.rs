//! Swaps left and right.
//!
//! A joint departs from a symmetric reference pose as its partner does, reflected. All that depends on the two
//! joints' axes is worked out beforehand, so this needs no walk of the hierarchy, and bones keep their own lengths.

use super::{Call, Solver};
use crate::asset::{Matrix3x4, Skeleton, Transform, rotation_and_scale};
use crate::bake::{Part, Role, Varying};
use crate::kernel::Columns;
use glam::{DAffine3, DMat3, DQuat, DVec3};
use std::array::from_fn;
use throng_simd::{Affine, Lanes, Quat, Vec3};

/// What is known of a rig's left and right.
#[derive(Clone, Debug, PartialEq)]
pub struct Symmetry {
    /// The axis of the model that is reversed.
    pub axis: usize,
    /// Joints that trade places. One that is its own mirror image is paired with itself.
    pub joints: Vec<[usize; 2]>,
    /// Curves that trade values.
    pub curves: Vec<[usize; 2]>,
    /// Each joint's local transform in a symmetric pose.
    pub reference: Vec<Transform>,
}

/// It has no operands.
#[derive(Clone, Debug, PartialEq)]
pub struct Mirror {
    pairs: Vec<[Reflection; 2]>,
    curves: Vec<[usize; 2]>,
    role: Role,
}

/// How a joint's local transform is made from its partner's.
#[derive(Clone, Debug, PartialEq)]
struct Reflection {
    joint: usize,
    /// A row-major matrix for the translation.
    translation: [f32; 12],
    /// What the rotation is multiplied by, on the left and on the right.
    rotation: [[f32; 4]; 2],
    /// For each axis of the scale, the partner's axis and a factor.
    scale: [(usize, f32); 3],
}

/// A joint in the reference pose.
#[derive(Clone, Copy)]
struct Frame {
    local: Transform,
    /// Its parent's matrix in model space.
    parent: DMat3,
    /// Its own axes before its scale, of unit length, and left-handed below a negative scale.
    axes: DMat3,
}

impl Mirror {
    /// A mirror for poses, or for local differences from poses.
    pub fn new(skeleton: &Skeleton, symmetry: &Symmetry, role: Role) -> Self {
        let unscaled = |local: Transform| Transform { scale: local.scale.map(f32::signum), ..local };
        let model = skeleton.to_model(|joint| symmetry.reference[joint]);
        let rigid = skeleton.to_model(|joint| unscaled(symmetry.reference[joint]));
        let frame = |joint: usize| {
            let (local, parent) = (symmetry.reference[joint], skeleton.joints()[joint].parent);
            let [scaled, rigid] =
                [&model, &rigid].map(|all| parent.map_or(DMat3::IDENTITY, |parent| all[parent].matrix3));
            let parent = if scaled.determinant().abs() > 1e-30 { scaled } else { rigid };
            Frame { local, parent, axes: rigid * DMat3::from_quat(local.to_quat()) }
        };
        let flip = DMat3::from_diagonal(DVec3::ONE - 2.0 * DVec3::AXES[symmetry.axis]);
        let side = |to: usize, from: usize| Reflection::new(to, frame(to), frame(from), flip, role);
        let pairs = symmetry.joints.iter().map(|&[a, b]| [side(a, b), side(b, a)]).collect();
        Self { pairs, curves: symmetry.curves.clone(), role }
    }

    /// A mirror for differences whose turns are in model space.
    pub fn of_model_turns(skeleton: &Skeleton, symmetry: &Symmetry) -> Self {
        let mut mirror = Self::new(skeleton, symmetry, Role::Delta);
        let half_turn = DQuat::from_vec4(DVec3::AXES[symmetry.axis].extend(0.0));
        mirror.pairs.iter_mut().flatten().for_each(|side| side.rotation = floats([half_turn, half_turn.conjugate()]));
        mirror
    }
}

fn floats(rotations: [DQuat; 2]) -> [[f32; 4]; 2] {
    rotations.map(|rotation| rotation.as_quat().to_array())
}

impl Reflection {
    fn new(joint: usize, to: Frame, from: Frame, flip: DMat3, role: Role) -> Self {
        let [own, partner] = [to, from].map(|frame| if role == Role::Pose { frame.local } else { Transform::IDENTITY });
        let place = |local: Transform| DAffine3::from_translation(local.to_affine().translation);
        let moved =
            place(own) * DAffine3::from_mat3(to.parent.inverse() * flip * from.parent) * place(partner).inverse();

        // From the partner's axes to the joint's. A matrix and its negative carry rotations over alike.
        let axes = to.axes.transpose() * flip * from.axes;
        let carry = rotation_and_scale(axes * axes.determinant().signum()).0;
        let stretch = |axis: usize| {
            let source = axes.row(axis).abs().max_position();
            (source, Some(own.scale[axis] / partner.scale[source]).filter(|ratio| ratio.is_normal()).unwrap_or(1.0))
        };
        Self {
            joint,
            translation: Matrix3x4::from_affine(moved).0,
            rotation: floats([own.to_quat() * carry * partner.to_quat().conjugate(), carry.conjugate()]),
            scale: from_fn(stretch),
        }
    }

    #[inline(always)]
    fn translation<L: Lanes>(&self, partner: Vec3<L>) -> Vec3<L> {
        Affine::splat(&self.translation).point(partner)
    }

    #[inline(always)]
    fn rotation<L: Lanes>(&self, partner: Quat<L>) -> Quat<L> {
        Quat::splat(self.rotation[0]) * partner * Quat::splat(self.rotation[1])
    }

    #[inline(always)]
    fn scale<L: Lanes>(&self, partner: [L; 3]) -> Vec3<L> {
        let [x, y, z] = self.scale;
        Vec3::new(partner[x.0], partner[y.0], partner[z.0]).scale(Vec3::splat([x.1, y.1, z.1]))
    }
}

impl Solver for Mirror {
    const MNEMONIC: &str = "mirror";

    fn operands(&self) -> usize {
        0
    }

    fn joints(&self) -> Vec<usize> {
        let mut joints: Vec<usize> = self.pairs.iter().flatten().map(|side| side.joint).collect();
        joints.dedup();
        joints
    }

    fn curves(&self) -> Vec<usize> {
        self.curves.concat()
    }

    fn widen(&self, varying: &mut Varying) {
        for (to, from) in self.pairs.iter().flat_map(|[a, b]| [(a, b), (b, a)]) {
            if self.role == Role::Pose {
                let Transform { translation, rotation, scale } = varying.constant(from.joint);
                let reflected = Transform {
                    translation: to.translation(translation.into()).to_array(),
                    rotation: to.rotation(rotation.into()).to_array(),
                    scale: to.scale(scale).to_array(),
                };
                varying.admit(to.joint, reflected);
            }
            for part in [Part::Translation, Part::Rotation, Part::Scale] {
                if varying.contains(from.joint, part) {
                    varying.insert(to.joint, part);
                }
            }
        }
        for &[a, b] in &self.curves {
            let either = *varying.curve_mut(a) || *varying.curve_mut(b);
            *varying.curve_mut(a) = either;
            *varying.curve_mut(b) = either;
        }
    }

    fn describe(&self, _: &[String]) -> String {
        let pairs = self.pairs.iter().filter(|[a, b]| a.joint != b.joint).count();
        format!("{pairs} pairs, {} single joints", self.pairs.len() - pairs)
    }

    #[inline(always)]
    fn solve<L: Lanes>(&self, pose: &mut Columns<L>, _: &mut Call<L>) {
        for [a, b] in &self.pairs {
            // A part varies in both joints of a pair or in neither, unless a level of detail has dropped one.
            let (a_channels, b_channels) = (pose.channels(a.joint), pose.channels(b.joint));
            if a_channels.rotation.varies() || b_channels.rotation.varies() {
                let rotations = (pose.rotation(a.joint), pose.rotation(b.joint));
                pose.set_rotation(a.joint, a.rotation(rotations.1));
                pose.set_rotation(b.joint, b.rotation(rotations.0));
            }
            if a_channels.translation.varies() || b_channels.translation.varies() {
                let translations = (pose.translation(a.joint), pose.translation(b.joint));
                pose.set_translation(a.joint, a.translation(translations.1));
                pose.set_translation(b.joint, b.translation(translations.0));
            }
            if a_channels.scale.varies() || b_channels.scale.varies() {
                let scales = (pose.read(&a_channels.scale), pose.read(&b_channels.scale));
                pose.set_scale(a.joint, a.scale(scales.1));
                pose.set_scale(b.joint, b.scale(scales.0));
            }
        }
        for &pair in &self.curves {
            pose.swap_curves(pair);
        }
    }
}
