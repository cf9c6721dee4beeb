//! Moves, turns and scales one joint.
//!
//! Its translation and its rotation each go the same way: copied, amplified, set or added to, kept to some axes,
//! kept near the animated value, and mixed in by the weight.

use super::rest_frame::RestFrame;
use super::{Call, LineKind, Solver, Space};
use crate::asset::Skeleton;
use crate::bake::{Part, Varying};
use crate::kernel::Columns;
use glam::DVec3;
use throng_simd::{Lanes, Quat, Vec3, trig};

/// What a value is given in.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum EditSpace {
    /// The model's axes at rest, carried by the joint's parent. Zero is the joint's rest pose.
    #[default]
    Rest,
    /// The parent's space.
    Parent,
    /// Any other.
    Other(Space),
}

/// What is done with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditMode {
    /// It replaces the joint's.
    Set,
    /// It is added to the joint's.
    Add,
}

/// What is done to a joint's translation, or to its rotation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    /// The space of a joint to take it from.
    pub copy: Option<Space>,
    /// With this, there is a value among the operands.
    pub mode: Option<EditMode>,
    /// Of the value and the axes.
    pub space: EditSpace,
    /// The components, or the angles of `euler`, that may change. `None` is all.
    pub axes: Option<[bool; 3]>,
    /// With this, the operands have the most that it may change, in metres of the model or degrees.
    pub is_capped: bool,
}

/// All that is done to a joint.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Edits {
    /// Multiplies the departure from rest.
    pub amplifies: bool,
    pub translation: Edit,
    pub rotation: Edit,
    /// Multiplies the scale by a number.
    pub scales: bool,
    /// Multiplies it by a vector.
    pub stretches: bool,
}

/// Operands: the weight, then those of these that it has: the amplification; the translation and its cap; the rotation
/// and its cap; the scale; the stretch.
#[derive(Clone, Debug, PartialEq)]
pub struct JointEdit {
    joint: usize,
    edits: Edits,
    parent: Space,
    rest: RestFrame,
    /// The model's +Z at rest in the joint's space, for drawing.
    forward: [f32; 3],
}

impl Edit {
    fn has_value(&self) -> bool {
        self.copy.is_some() || self.mode.is_some()
    }

    /// Given the floats of its value.
    fn operands(&self, floats: usize) -> usize {
        usize::from(self.mode.is_some()) * floats + usize::from(self.is_capped)
    }

    fn spaces(&self) -> impl Iterator<Item = &Space> {
        self.copy.iter().chain(if let EditSpace::Other(space) = &self.space { Some(space) } else { None })
    }

    fn describe(&self, part: &str, names: &[String]) -> String {
        let space = match &self.space {
            EditSpace::Rest => "rest".into(),
            EditSpace::Parent => "parent".into(),
            EditSpace::Other(space) => space.describe(names),
        };
        let copy = self.copy.iter().map(|source| format!(", copy {part} of {}", source.describe(names)));
        let verb = |mode| if mode == EditMode::Set { "set" } else { "add" };
        copy.chain(self.mode.map(|mode| format!(", {} {part} in {space}", verb(mode)))).collect()
    }
}

impl JointEdit {
    /// A solver for one joint.
    pub fn new(skeleton: &Skeleton, joint: usize, edits: Edits) -> Self {
        let (parent, rest) = (Space::joint(skeleton, skeleton.joints()[joint].parent), RestFrame::new(skeleton, joint));
        Self { joint, edits, parent, forward: rest.in_joint(rest.direction(DVec3::Z)), rest }
    }

    fn moves(&self) -> bool {
        self.edits.amplifies || self.edits.translation.has_value()
    }

    fn turns(&self) -> bool {
        self.edits.amplifies || self.edits.rotation.has_value()
    }

    fn spaces(&self) -> impl Iterator<Item = &Space> {
        self.edits.translation.spaces().chain(self.edits.rotation.spaces())
    }

    /// Takes a point or, without `POINT`, a vector from the translation's space to the parent's.
    #[inline(always)]
    fn lower<L: Lanes, const POINT: bool>(&self, pose: &Columns<L>, call: &Call<L>, value: Vec3<L>) -> Vec3<L> {
        match &self.edits.translation.space {
            EditSpace::Rest if POINT => self.rest.vector_to_parent(value) + Vec3::splat(self.rest.translation),
            EditSpace::Rest => self.rest.vector_to_parent(value),
            EditSpace::Parent => value,
            EditSpace::Other(space) => {
                self.parent.out_of_model::<L, POINT>(pose, call, space.to_model::<L, POINT>(pose, call, value))
            }
        }
    }

    /// The joint's new translation. `operands` begin with the translation's.
    #[inline(always)]
    fn translate<L: Lanes>(&self, pose: &Columns<L>, call: &Call<L>, operands: &[L]) -> Vec3<L> {
        let (edit, animated) = (&self.edits.translation, pose.translation(self.joint));
        let mut wanted = animated;
        if let Some(source) = &edit.copy {
            wanted = self.parent.out_of_model::<L, true>(pose, call, source.point(pose, call, Vec3::splat([0.0; 3])));
        }
        if self.edits.amplifies {
            let rest = Vec3::splat(self.rest.translation);
            wanted = rest + (wanted - rest) * call.operands[1];
        }
        let value = Vec3::new(operands[0], operands[1], operands[2]);
        match edit.mode {
            Some(EditMode::Set) => wanted = self.lower::<L, true>(pose, call, value),
            Some(EditMode::Add) => wanted = wanted + self.lower::<L, false>(pose, call, value),
            None => {}
        }
        let (mut change, mut share) = (wanted - animated, call.operands[0]);
        if let Some([x, y, z]) = edit.axes {
            let in_space = match &edit.space {
                EditSpace::Rest => self.rest.vector_from_parent(change),
                EditSpace::Parent => change,
                EditSpace::Other(space) => {
                    space.out_of_model::<L, false>(pose, call, self.parent.vector(pose, call, change))
                }
            };
            let kept = Vec3::splat([f32::from(x), f32::from(y), f32::from(z)]);
            change = self.lower::<L, false>(pose, call, in_space.scale(kept));
        }
        if edit.is_capped {
            let cap = operands[edit.operands(3) - 1].at_least(L::splat(0.0));
            let distance = self.parent.vector(pose, call, change).length();
            share = share * L::select(cap.less(distance), cap / distance, L::splat(1.0));
        }
        animated + change * share
    }

    /// The joint's new rotation. `operands` begin with the rotation's.
    #[inline(always)]
    fn rotate<L: Lanes>(&self, pose: &Columns<L>, call: &Call<L>, operands: &[L]) -> Quat<L> {
        // Inside a graph, a blend leaves rotations short of unit length.
        let animated = pose.rotation(self.joint).normalize_or(Quat::identity());
        let (edit, rest) = (&self.edits.rotation, Quat::splat(self.rest.rotation));
        // A rotation `r` of the space is the local rotation `space * r * zero`.
        let (space, zero) = match &edit.space {
            EditSpace::Rest => {
                let space = Quat::splat(self.rest.orientation);
                (space, space.conjugate() * rest)
            }
            EditSpace::Parent => (Quat::identity(), Quat::identity()),
            EditSpace::Other(space) => space.axes_for(pose, call, self.joint).within(self.parent.axes(pose, call)),
        };
        let mut wanted = animated;
        if let Some(source) = &edit.copy {
            let (turn, flip) = source.orientation(pose, call).within(self.parent.axes(pose, call));
            wanted = turn * flip;
        }
        if self.edits.amplifies {
            let (axis, angle) = axis_angle(wanted * rest.conjugate());
            wanted = Quat::from_axis_angle(axis, angle * call.operands[1]) * rest;
        }
        if let Some(mode) = edit.mode {
            let value = Quat::new(operands[0], operands[1], operands[2], operands[3]);
            wanted = space * value * if mode == EditMode::Set { zero } else { space.conjugate() * wanted };
        }
        if let Some(axes) = edit.axes {
            let mut chosen = [L::splat(0.0); 3];
            for (is_wanted, rotation) in [(false, animated), (true, wanted)] {
                let angles = angles(space.conjugate() * rotation * zero.conjugate());
                for axis in 0..3 {
                    if axes[axis] == is_wanted {
                        chosen[axis] = angles[axis];
                    }
                }
            }
            wanted = zero;
            for (axis, direction) in [(2, [0.0, 0.0, 1.0]), (0, [1.0, 0.0, 0.0]), (1, [0.0, 1.0, 0.0])] {
                wanted = Quat::from_axis_angle(Vec3::splat(direction), chosen[axis]) * wanted;
            }
            wanted = space * wanted;
        }
        let (axis, mut angle) = axis_angle(wanted * animated.conjugate());
        if edit.is_capped {
            let degrees = operands[edit.operands(4) - 1].at_least(L::splat(0.0));
            angle = angle.at_most(degrees * L::splat(std::f32::consts::PI / 180.0));
        }
        (Quat::from_axis_angle(axis, angle * call.operands[0]) * animated).normalize()
    }
}

/// The axis and the radians of a turn, the short way round. It need not have unit length.
#[inline(always)]
fn axis_angle<L: Lanes>(turn: Quat<L>) -> (Vec3<L>, L) {
    let (vector, sign) = (turn.vector(), L::splat(1.0).flip_by(turn.w));
    let half = trig::atan2(vector.length(), turn.w.abs());
    (vector.normalize_or(Vec3::splat([1.0, 0.0, 0.0])) * sign, half + half)
}

/// The radians about X, Y and Z of a turn that is made about Z, then X, then Y.
#[inline(always)]
fn angles<L: Lanes>(turn: Quat<L>) -> [L; 3] {
    let [top, middle, bottom] = turn.normalize().to_rows();
    let level = (middle.x * middle.x + middle.y * middle.y).sqrt();
    // Straight up or down, Y and Z are one axis, and Y takes it all.
    let is_steep = level.less(L::splat(1e-4));
    let y = trig::atan2(L::select(is_steep, -bottom.x, top.z), L::select(is_steep, top.x, bottom.z));
    [trig::atan2(-middle.z, level), y, L::select(is_steep, L::splat(0.0), trig::atan2(middle.x, middle.y))]
}

impl Solver for JointEdit {
    const MNEMONIC: &str = "joint";

    fn operands(&self) -> usize {
        let Edits { amplifies, translation, rotation, scales, stretches } = &self.edits;
        let scaling = usize::from(*scales) + 3 * usize::from(*stretches);
        1 + usize::from(*amplifies) + translation.operands(3) + rotation.operands(4) + scaling
    }

    fn joints(&self) -> Vec<usize> {
        self.spaces().chain([&self.parent]).flat_map(Space::joints).copied().chain([self.joint]).collect()
    }

    fn needs_world(&self) -> bool {
        self.spaces().any(Space::is_world)
    }

    fn widen(&self, varying: &mut Varying) {
        let scales = self.edits.scales || self.edits.stretches;
        let parts = [(self.moves(), Part::Translation), (self.turns(), Part::Rotation), (scales, Part::Scale)];
        parts.into_iter().filter(|part| part.0).for_each(|(_, part)| varying.insert(self.joint, part));
    }

    fn describe(&self, names: &[String]) -> String {
        let Edits { amplifies, translation, rotation, scales, stretches } = &self.edits;
        format!(
            "{:?}{}{}{}{}",
            names[self.joint],
            if *amplifies { ", amplify" } else { "" },
            translation.describe("translation", names),
            rotation.describe("rotation", names),
            if *scales || *stretches { ", scale" } else { "" }
        )
    }

    #[inline(always)]
    fn solve<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>) {
        let (edits, joint, operands) = (&self.edits, self.joint, call.operands);
        let translation_at = 1 + usize::from(edits.amplifies);
        let rotation_at = translation_at + edits.translation.operands(3);
        let scale_at = rotation_at + edits.rotation.operands(4);

        let animated = pose.translation(joint);
        if self.moves() {
            let translation = self.translate(pose, call, &operands[translation_at..]);
            pose.set_translation(joint, translation);
        }
        if self.turns() {
            let rotation = self.rotate(pose, call, &operands[rotation_at..]);
            pose.set_rotation(joint, rotation);
        }
        if edits.scales || edits.stretches {
            let (one, stretch) = (Vec3::splat([1.0; 3]), &operands[scale_at + usize::from(edits.scales)..]);
            let factors = if edits.stretches { Vec3::new(stretch[0], stretch[1], stretch[2]) } else { one };
            let factors = if edits.scales { factors * operands[scale_at] } else { factors };
            let scale = pose.scaled(joint, one * (L::splat(1.0) - operands[0]) + factors * operands[0]);
            pose.set_scale(joint, scale);
        }
        if call.is_drawing() {
            let place = self.parent.point(pose, call, pose.translation(joint));
            if self.moves() {
                let before = self.parent.point(pose, call, animated);
                call.draw(LineKind::Target, before, place);
            }
            if self.turns() {
                const METRES: f32 = 0.25;
                let facing = self.parent.vector(pose, call, pose.rotation(joint).rotate(Vec3::splat(self.forward)));
                call.draw(LineKind::Forward, place, place + facing.normalize_or(facing) * L::splat(METRES));
            }
        }
    }
}
