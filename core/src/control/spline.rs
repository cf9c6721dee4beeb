//! Lays the joints between two others on a cubic Hermite curve. The two stay as they are.
//!
//! It works in the space of the first one's parent. Each joint's place on the curve is its share of the chain's
//! length at rest, so a straight chain at rest does not move.

use super::descent::frame;
use super::{Call, LineKind, Solver, Space, chain};
use crate::asset::Skeleton;
use crate::bake::{Part, Varying};
use crate::kernel::Columns;
use crate::{Error, Result};
use glam::{DQuat, DVec3};
use throng_simd::{Lanes, Quat, Vec3};

/// What becomes of the rotations of the joints on the curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SplineTurn {
    /// Nothing.
    Keep,
    /// Each takes the shortest turn that points its axis along the curve.
    Along,
    /// Each turns from its rest by a blend of what the two ends have.
    Interpolate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Bead {
    joint: usize,
    /// Its place on the curve, from 0 to 1.
    share: f32,
    /// The direction of the chain in its own space.
    axis: [f32; 3],
    /// Its rotation at rest, in the space above the chain.
    rest: [f32; 4],
}

/// Operands: the weight; the tension at the start; that at the end.
#[derive(Clone, Debug, PartialEq)]
pub struct Spline {
    /// From the start to the end.
    beads: Vec<Bead>,
    turn: SplineTurn,
    /// The space above the chain, for drawing.
    above: Space,
}

impl Spline {
    /// A curve from `start` down to `end`. Without an `axis`, each joint's is where the chain runs at rest.
    pub fn new(
        skeleton: &Skeleton,
        [start, end]: [usize; 2],
        axis: Option<[f32; 3]>,
        turn: SplineTurn,
    ) -> Result<Self> {
        let joints = chain::between(skeleton, start, end)?;
        if joints.len() < 3 {
            return Err(Error::invalid("a spline needs a joint between its `start` and its `end`"));
        }
        let rest = |joint: usize| skeleton.joints()[joint].rest;
        let (mut matrix, mut rotation, mut length) = (rest(start).to_affine(), DQuat::IDENTITY, 0.0);
        let (mut beads, mut direction) = (Vec::new(), DVec3::Y);
        for (index, &joint) in joints.iter().enumerate() {
            rotation *= rest(joint).to_quat();
            let (share, given) = (length as f32, axis.map(|axis| matrix.matrix3 * DVec3::from(axis.map(f64::from))));
            if let Some(&child) = joints.get(index + 1) {
                let next = matrix * rest(child).to_affine();
                let bone = next.translation - matrix.translation;
                (matrix, length, direction) = (next, length + bone.length(), bone.normalize_or(direction));
            }
            let axis = (rotation.inverse() * given.unwrap_or(direction)).normalize_or_zero().as_vec3().to_array();
            beads.push(Bead { joint, share, axis, rest: rotation.as_quat().to_array() });
            rotation *= rest(joint).sign_turn();
        }
        for (index, bead) in beads.iter_mut().enumerate() {
            let even = index as f32 / (joints.len() - 1) as f32;
            bead.share = if length as f32 > 0.0 { bead.share / length as f32 } else { even };
        }
        Ok(Self { beads, turn, above: Space::joint(skeleton, skeleton.joints()[start].parent) })
    }
}

impl Solver for Spline {
    const MNEMONIC: &str = "spline";

    fn operands(&self) -> usize {
        3
    }

    fn joints(&self) -> Vec<usize> {
        self.above.joints().iter().copied().chain(self.beads.iter().map(|bead| bead.joint)).collect()
    }

    fn widen(&self, varying: &mut Varying) {
        for bead in &self.beads[1..] {
            varying.insert(bead.joint, Part::Translation);
            if self.turn != SplineTurn::Keep {
                varying.insert(bead.joint, Part::Rotation);
            }
        }
    }

    fn describe(&self, names: &[String]) -> String {
        format!("{:?}, {:?}", self.beads.iter().map(|bead| &names[bead.joint]).collect::<Vec<_>>(), self.turn)
    }

    #[inline(always)]
    fn solve<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>) {
        let [first, inner @ .., last] = &self.beads[..] else { return };
        let (operands, start, start_rotation) =
            (call.operands, pose.translation(first.joint), pose.rotation(first.joint));
        let start_frame = chain::local(pose, first.joint, start_rotation, start);
        let (mut end, mut end_rotation) = (pose.translation(last.joint), pose.rotation(last.joint));
        for bead in inner.iter().rev() {
            end = pose.vector_to_parent(bead.joint, end) + pose.translation(bead.joint);
            end_rotation = frame(pose, bead.joint, pose.rotation(bead.joint)) * end_rotation;
        }
        let below_start = frame(pose, first.joint, start_rotation);
        let (chord, end_rotation) = (chain::out_of(start_frame, end), below_start * end_rotation);
        let leaving = start_rotation.rotate(Vec3::splat(first.axis)) * (chord.length() * operands[1]);
        let arriving = end_rotation.rotate(Vec3::splat(last.axis)) * (chord.length() * operands[2]);
        let start_turn = start_rotation * Quat::splat(first.rest).conjugate();
        let end_turn = end_rotation * Quat::splat(last.rest).conjugate();

        // Strength blends in this space rather than joint by joint, which keeps the end still throughout.
        let (mut old_frame, mut old_rotation) = (start_frame, below_start);
        let (mut new_frame, mut new_rotation) = (start_frame, below_start);
        for bead in &self.beads[1..] {
            let (joint, t, u) = (bead.joint, bead.share, 1.0 - bead.share);
            let (mut rotation, translation) = (pose.rotation(joint), pose.translation(joint));
            old_frame = old_frame * chain::local(pose, joint, rotation, translation);
            old_rotation = old_rotation * rotation;
            if self.turn != SplineTurn::Keep {
                let wanted = if joint == last.joint {
                    old_rotation
                } else if self.turn == SplineTurn::Along {
                    let tangent = chord * L::splat(6.0 * t * u)
                        + leaving * L::splat(u * (u - 2.0 * t))
                        + arriving * L::splat(t * (t - 2.0 * u));
                    Quat::from_arc(old_rotation.rotate(Vec3::splat(bead.axis)), tangent) * old_rotation
                } else {
                    start_turn.nlerp(end_turn, L::splat(t)) * Quat::splat(bead.rest)
                };
                let blended = old_rotation.nlerp(wanted.normalize_or(old_rotation), operands[0]);
                (rotation, new_rotation) = (new_rotation.conjugate() * blended, frame(pose, joint, blended));
                pose.set_rotation(joint, rotation);
            }
            old_rotation = frame(pose, joint, old_rotation);
            let on_curve = start
                + chord * L::splat(t * t * (3.0 - 2.0 * t))
                + (leaving * L::splat(u) - arriving * L::splat(t)) * L::splat(t * u);
            let (from, to) = (chain::origin(new_frame), chain::origin(old_frame).lerp(on_curve, operands[0]));
            let translation = chain::into(new_frame, to - from, translation);
            pose.set_translation(joint, translation);
            new_frame = new_frame * chain::local(pose, joint, rotation, translation);
        }
        if call.is_drawing() {
            let third = L::splat(1.0 / 3.0);
            for (at, handle) in [(start, leaving * third), (start + chord, -arriving * third)] {
                let (from, to) = (self.above.point(pose, call, at), self.above.point(pose, call, at + handle));
                call.draw(LineKind::Forward, from, to);
            }
        }
    }
}
