//! Turns a joint by a share of how far another has turned from rest about one axis.

use super::descent::frame;
use super::rest_frame::RestFrame;
use super::{Call, LineKind, Solver, Space};
use crate::asset::Skeleton;
use crate::bake::{Part, Varying};
use crate::kernel::Columns;
use crate::{Error, Result};
use glam::DVec3;
use throng_simd::{Lanes, Quat, Vec3, trig};

/// Directions in the model's space, as the rest pose has it. None may be zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TwistAxes {
    /// What the joint turns about. Default: the source's.
    pub own: Option<DVec3>,
    /// What the source's turn is measured about. Default: along the bone.
    pub source: Option<DVec3>,
    /// An axis of the source about which it may spin to no effect.
    pub ignored: Option<DVec3>,
}

/// Operands: the weight and the factor.
#[derive(Clone, Debug, PartialEq)]
pub struct Twist {
    joint: usize,
    source: usize,
    /// The joint's child on the way to the source, which is turned back so that the source stays as it is.
    kept: Option<usize>,
    source_rest: [f32; 4],
    /// In the joint's space.
    axis: [f32; 3],
    /// These two are in the space of the source's parent.
    source_axis: [f32; 3],
    ignored: Option<[f32; 3]>,
    /// The joint's space, for drawing.
    drawn: Space,
}

impl Twist {
    /// A solver for one joint. It fails if the ignored axis is the measured one.
    pub fn new(skeleton: &Skeleton, joint: usize, source: usize, axes: TwistAxes) -> Result<Self> {
        let measured = axes.source.unwrap_or_else(|| along_bone(skeleton, joint, source)).normalize();
        let ignored = axes.ignored.map(DVec3::normalize);
        if ignored.is_some_and(|ignored| ignored.cross(measured).length() < 1e-3) {
            return Err(Error::invalid("`ignore_axis` must not lie along the axis that is measured"));
        }
        let (own, rest) = (RestFrame::new(skeleton, joint), RestFrame::new(skeleton, source));
        let mut above_source = [source].into_iter().chain(skeleton.ancestors(source));
        Ok(Self {
            joint,
            source,
            kept: above_source.find(|&child| skeleton.joints()[child].parent == Some(joint)),
            source_rest: rest.rotation,
            axis: own.in_joint(own.axis(axes.own.unwrap_or(measured))),
            source_axis: rest.axis(measured),
            ignored: ignored.map(|ignored| rest.axis(ignored)),
            drawn: Space::joint(skeleton, Some(joint)),
        })
    }
}

/// The bone that `joint` lies along: the one that ends at the source, as a forearm does at the hand, or the one that
/// starts there if the joint hangs from it.
fn along_bone(skeleton: &Skeleton, joint: usize, source: usize) -> DVec3 {
    let (model, joints) = (skeleton.rest_model(), skeleton.joints());
    let from_source = |other: usize| model[other].translation - model[source].translation;
    let has_length = |bone: &DVec3| bone.length() > 1e-6;
    let children = (0..joints.len()).filter(|&child| joints[child].parent == Some(source));
    let below = children.map(from_source).filter(has_length).max_by(|a, b| a.length().total_cmp(&b.length()));
    let above = skeleton.ancestors(source).map(|above| -from_source(above)).find(has_length);
    let hangs = skeleton.is_below(joint, source);
    if hangs { below.or(above) } else { above.or(below) }.unwrap_or(DVec3::Y)
}

impl Solver for Twist {
    const MNEMONIC: &str = "twist";

    fn operands(&self) -> usize {
        2
    }

    fn joints(&self) -> Vec<usize> {
        self.drawn.joints().iter().copied().chain([self.source]).chain(self.kept).collect()
    }

    fn widen(&self, varying: &mut Varying) {
        varying.insert(self.joint, Part::Rotation);
        if let Some(child) = self.kept {
            varying.insert(child, Part::Rotation);
            varying.insert(child, Part::Translation);
        }
    }

    fn describe(&self, names: &[String]) -> String {
        format!("{:?} about {:.3?}, from {:?}", names[self.joint], self.axis, names[self.source])
    }

    #[inline(always)]
    fn solve<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>) {
        let departure = pose.rotation(self.source) * Quat::splat(self.source_rest).conjugate();
        let (measured, axis) = (Vec3::splat(self.source_axis), Vec3::splat(self.axis));
        let (sin, cos, times) = if let Some(ignored) = self.ignored {
            // Spinning about an axle leaves it where it is, so the axle shows the rest of the turn.
            let axle = Vec3::splat(ignored);
            let (from, to) = (axle.across(measured), departure.normalize_or(Quat::identity()).rotate(axle));
            (measured.dot(from.cross(to)), from.dot(to), 1.0)
        } else {
            (departure.vector().dot(measured).flip_by(departure.w), departure.w.abs(), 2.0)
        };
        let angle = trig::atan2(sin, cos) * L::splat(times) * call.operands[1] * call.operands[0];
        let turn = Quat::from_axis_angle(axis, angle).normalize();
        let rotation = pose.rotation(self.joint);
        if let Some(child) = self.kept {
            // The joint's scale stands between the turn and the child.
            let (place, scaled) =
                (pose.vector_to_parent(self.joint, pose.translation(child)), frame(pose, self.joint, turn));
            pose.set_rotation(
                child,
                scaled.conjugate() * frame(pose, self.joint, Quat::identity()) * pose.rotation(child),
            );
            pose.set_rotation(self.joint, rotation * turn);
            pose.set_translation(child, pose.vector_from_parent(self.joint, place));
        } else {
            pose.set_rotation(self.joint, rotation * turn);
        }
        if call.is_drawing() {
            const METRES: f32 = 0.25;
            let place = self.drawn.point(pose, call, Vec3::splat([0.0; 3]));
            let along = self.drawn.rotation(pose, call).rotate(axis);
            call.draw(LineKind::Forward, place, place + along * L::splat(METRES));
        }
    }
}
